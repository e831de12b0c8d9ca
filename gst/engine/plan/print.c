#include "engine/plan/print.h"

gchar *
gv_stage_label (const GvPlan *plan, const GvStage *stage)
{
  gchar **texts = (gchar **) plan->parts->pdata;
  GString *label = g_string_new (stage->first_part ? "" : "repack");
  guint part = stage->first_part;

  while (part > 0 && !texts[part - 1])
    part--;
  for (; part > 0 && part <= stage->last_part; part++) {
    if (texts[part - 1])
      g_string_append_printf (
          label, "%s%s", label->len ? "," : "", texts[part - 1]);
  }
  return g_string_free (label, FALSE);
}

static void
append_slot (GString *text, const GvPlan *plan, guint index)
{
  static const gchar *const kinds[] = {[GV_SLOT_STREAM] = "input",
      [GV_SLOT_SCRATCH] = "scratch",
      [GV_SLOT_CONSTANT] = "constant",
      [GV_SLOT_TABLE] = "table",
      [GV_SLOT_TERMS] = "terms",
      [GV_SLOT_STATE] = "state"};

  const guint later_plane = index - GV_N_STREAMS;

  if (index == GV_SLOT_OUTPUT)
    g_string_append (text, "output");
  else if (index == GV_SLOT_CURVES)
    g_string_append (text, "curves");
  else if (index >= GV_N_STREAMS && index < plan->n_stream_slots)
    g_string_append_printf (text, "plane %u of input %u",
        later_plane % (GV_MAX_PLANES - 1) + 1,
        later_plane / (GV_MAX_PLANES - 1));
  else
    g_string_append_printf (
        text, "%s %u", kinds[gv_plan_slot (plan, index)->kind], index);
}

static void
append_slot_with_shape (GString *text, const GvPlan *plan, guint index)
{
  const GvSlot *slot = gv_plan_slot (plan, index);
  g_autofree gchar *shape = index > GV_SLOT_OUTPUT
      ? g_strdup_printf ("%zu of %s", slot->count * MAX (slot->n_rows, 1),
            gv_types[slot->type].name)
      : gv_layout_to_string (
            index == GV_SLOT_OUTPUT ? &plan->output : &plan->inputs[index]);

  append_slot (text, plan, index);
  g_string_append_printf (text, ", %s", shape);
}

gchar *
gv_plan_to_string (const GvPlan *plan)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < plan->stages->len; i++) {
    const GvStage *stage = gv_plan_stage (plan, i);
    g_autofree gchar *label = gv_stage_label (plan, stage);
    const gchar *between = "";

    if (i > 0 && !gv_plan_runs_within (plan, gv_plan_stage (plan, i - 1)))
      g_string_append (text, "barrier\n");
    g_string_append_printf (text, "stage %u: %s [", i + 1, label);
    for (guint slot = 0; slot < plan->slots->len; slot++) {
      if (gv_plan_slot (plan, slot)->kind == GV_SLOT_CONSTANT ||
          !gv_stage_reads (stage, slot))
        continue;
      append_slot_with_shape (g_string_append (text, between), plan, slot);
      between = "; ";
    }
    append_slot_with_shape (g_string_append (text, *between ? " -> " : "-> "),
        plan, gv_stage_written_slot (stage));
    g_string_append (text, "]\n");
  }
  return g_string_free (text, FALSE);
}

static gchar
axis_letter (guint axis)
{
  return "nabcdefghijklmopqrstu"[axis];
}

static void
append_term (GString *text, gsize start, gint64 factor, gchar letter)
{
  if (text->len > start)
    g_string_append (text, factor < 0 ? " - " : " + ");
  else if (factor < 0)
    g_string_append_c (text, '-');
  if (!letter || ABS (factor) != 1)
    g_string_append_printf (text, "%" G_GINT64_FORMAT, ABS (factor));
  if (letter)
    g_string_append_c (text, letter);
}

static void
append_index (GString *text, const GvIndex *index, const GvGrid *grid)
{
  const gsize start = text->len;

  for (guint axis = 0; axis < grid->rank; axis++) {
    if (index->steps[axis] != 0 && (axis == 0 || grid->sides[axis] > 1))
      append_term (text, start, index->steps[axis], axis_letter (axis));
  }
  for (guint i = 0; i < index->n_variables; i++) {
    append_term (text, start, index->variables[i].factor, 'v');
    g_string_append_printf (text, "%u", index->variables[i].op);
  }
  if (index->first != 0 || text->len == start)
    append_term (text, start, index->first, 0);
}

static void
append_address (
    GString *text, const GvPlan *plan, const GvStage *stage, const GvOp *op)
{
  append_slot (text, plan, op->slot);
  g_string_append (text, " [");
  if (gv_plan_slot (plan, op->slot)->n_rows > 0) {
    append_index (text, &op->row, &stage->grid);
    g_string_append (text, "][");
  }
  append_index (text, &op->element, &stage->grid);
  g_string_append_c (text, ']');
}

static void
append_number (GString *text, const GvNumber *number)
{
  gchar digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (number->kind == GV_NUMBER_PARAM)
    g_string_append_printf (text, "p%u", number->param);
  else if (number->kind == GV_NUMBER_INTEGER)
    g_string_append_printf (text, "%" G_GINT64_FORMAT, number->integer);
  else
    g_string_append (
        text, g_ascii_formatd (digits, sizeof digits, "%.9g", number->real));
}

static void
append_op (GString *text, const GvPlan *plan, const GvStage *stage, guint index)
{
  const GvOp *op = gv_stage_op (stage, index);
  GvNumber number;

  if (op->code == GV_OP_STORE) {
    append_address (text, plan, stage, op);
    g_string_append_printf (text, " = v%u", op->args[0]);
    return;
  }

  g_string_append_printf (text, "%s v%u = ", gv_types[op->type].name, index);
  if (gv_plan_number (plan, op, &number)) {
    append_number (text, &number);
  } else if (gv_op_reads (op)) {
    append_address (text, plan, stage, op);
  } else if (op->code == GV_OP_COORD) {
    append_index (text, &op->element, &stage->grid);
  } else if (op->code == GV_OP_RESULT) {
    g_string_append (text, "result");
  } else if (op->code == GV_OP_TAP) {
    g_string_append_printf (text, "each tap < %u", op->n_taps);
  } else {
    g_string_append (text,
        op->code == GV_OP_MATH       ? gv_maths[op->math].name
            : op->code == GV_OP_CAST ? "cast"
                                     : "sum over the taps of");
    for (guint i = 0; i < gv_op_n_args (op); i++)
      g_string_append_printf (text, " v%u", op->args[i]);
  }
}

static void
append_fold (GString *text, const GvPlan *plan, const GvStage *stage)
{
  static const gchar *const names[] = {[GV_FOLD_SUM] = "sum",
      [GV_FOLD_MIN] = "least",
      [GV_FOLD_MAX] = "greatest",
      [GV_FOLD_ARGMIN] = "place of the least",
      [GV_FOLD_ARGMAX] = "place of the greatest"};
  const GvFold *fold = &stage->fold;

  append_slot (text, plan, stage->result);
  g_string_append_printf (text, " = %s", names[fold->combine]);
  if (fold->n_ranks > 1)
    g_string_append_printf (text, " %zu", fold->n_ranks);
  g_string_append_printf (text, " along the middle of (%zu, %zu, %zu) terms",
      fold->outer, fold->length, fold->inner);
  if (fold->n_spans > 1)
    g_string_append_printf (text, ", in %zu spans", fold->n_spans);
  g_string_append (text, "; ");
}

static void
append_fourier (GString *text, const GvFourier *fourier)
{
  static const gchar *const names[] = {[GV_SPECTRUM_COMPLEX] = "complex bins",
      [GV_SPECTRUM_POWER] = "powers",
      [GV_SPECTRUM_MAGNITUDE] = "magnitudes"};

  g_string_append_printf (text, "%zu %s of each %zu", fourier->length / 2 + 1,
      names[fourier->spectrum], fourier->length);
  for (guint i = 0; i < fourier->n_passes; i++)
    g_string_append_printf (
        text, "%s%u", i ? " x " : ", in passes of ", fourier->radices[i]);
  g_string_append (text, "; ");
}

gchar *
gv_sides_to_string (const gsize sides[3])
{
  GString *text = g_string_new (NULL);
  const guint count = sides[2] > 1 ? 3 : sides[1] > 1 ? 2 : 1;

  for (guint i = 0; i < count; i++)
    g_string_append_printf (text, "%s%zu", i ? "x" : "", sides[i]);
  return g_string_free (text, FALSE);
}

static void
append_range (GString *text, const GvUserKernel *kernel)
{
  g_autofree gchar *grid = gv_sides_to_string (kernel->grid);
  g_autofree gchar *local = gv_sides_to_string (kernel->local);

  if (kernel->grid[0])
    g_string_append_printf (text, "for each item a grid of %s", grid);
  else
    g_string_append (text, "a work-item for each result");
  if (kernel->local[0])
    g_string_append_printf (text, ", in groups of %s", local);
  g_string_append (text, "; ");
}

static void
append_heading (GString *text, const GvPlan *plan, const GvStage *stage)
{
  static const gchar *const kinds[] = {[GV_STAGE_PRODUCT] = "product of ",
      [GV_STAGE_KERNEL] = "kernel of ",
      [GV_STAGE_FOURIER] = "Fourier transform of ",
      [GV_STAGE_FIR] = "filter along time of ",
      [GV_STAGE_SCAN] = "running average of "};
  g_autofree gchar *label = gv_stage_label (plan, stage);

  g_string_append_printf (text, "  %s: ", label);
  if (stage->kind == GV_STAGE_FOLD)
    append_fold (text, plan, stage);
  if (stage->kind == GV_STAGE_KERNEL)
    append_range (text, stage->kernel);
  if (stage->kind == GV_STAGE_FOURIER)
    append_fourier (text, &stage->fourier);
  for (guint i = 0; i < stage->sources->len; i++) {
    g_string_append (text, i > 0 ? ", " : kinds[stage->kind]);
    append_slot (text, plan, gv_stage_source (stage, i));
  }
  if (stage->sources->len > 0 && stage->result)
    append_slot (g_string_append (text, " into "), plan, stage->result);
  if (stage->ops->len == 0)
    return;

  g_string_append (text, stage->sources->len ? "; for each n" : "for each n");
  for (guint axis = 1; axis < stage->grid.rank; axis++) {
    if (stage->grid.sides[axis] > 1)
      g_string_append_printf (
          text, ", %c < %zu", axis_letter (axis), stage->grid.sides[axis]);
  }
}

gchar *
gv_plan_ops_to_string (const GvPlan *plan)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < plan->stages->len; i++) {
    const GvStage *stage = gv_plan_stage (plan, i);

    append_heading (text, plan, stage);
    for (guint op = 0; op < stage->ops->len; op++)
      append_op (g_string_append (text, "\n    "), plan, stage, op);
    g_string_append_c (text, '\n');
  }
  return g_string_free (text, FALSE);
}

gchar *
gv_plan_memory_to_string (const GvPlan *plan)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i + 1 < plan->stages->len; i++) {
    const GvStage *stage = gv_plan_stage (plan, i);
    const guint index = gv_stage_written_slot (stage);
    const GvSlot *slot = gv_plan_slot (plan, index);

    append_slot_with_shape (g_string_append (text, "  "), plan, index);
    if (slot->kind == GV_SLOT_TABLE)
      g_string_append_printf (text, ": in memory, filled %s\n",
          gv_plan_reads_params (plan, stage) ? "when a pN changes" : "once");
    else if (slot->kind == GV_SLOT_STATE)
      g_string_append (text, ": in memory, kept for the next buffer\n");
    else if (!gv_plan_has_home (plan, index))
      g_string_append (text, ": in a work-group's local memory\n");
    else if (slot->n_kept_rows > 0)
      g_string_append_printf (text, ": %zu of its %zu rows at a time\n",
          slot->n_kept_rows, slot->n_rows);
    else if (slot->home != index)
      g_string_append_printf (
          text, ": in the memory of scratch %u\n", slot->home);
    else
      g_string_append_printf (
          text, ": in memory, %zu bytes for each item\n", slot->room);
  }
  g_string_append_printf (text,
      "  %s: in registers, or on the CPU in tiles that stay in its cache\n",
      text->len ? "the others" : "all");
  return g_string_free (text, FALSE);
}
