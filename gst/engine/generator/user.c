/* A user's kernel: its own unit, and one launch without bounds. */
#include "engine/generator/routine.h"
#include "engine/generator/signature.h"

#include <string.h>

#define LINE_DIRECTIVE "#line 1 \"kernel\"\n"

static const GvSource *
operand_at (const GvUserKernel *kernel, guint index)
{
  return &g_array_index (kernel->operands, GvSource, index);
}

static gboolean
find_grid (
    const GvRoutine *routine, gsize items, GvCommand *launch, GError **error)
{
  const GvUserKernel *kernel = routine->stage->kernel;
  const gsize most = routine->info->limits.max_group_size;
  const gsize x = kernel->local[0], y = x ? MAX (kernel->local[1], 1) : 0;

  *launch = (GvCommand){.code = routine->code,
      .dims = kernel->dims,
      .global = {kernel->width, kernel->height, 1},
      .local = {x, y, x ? 1 : 0}};
  if (kernel->dims == 1) {
    launch->global[0] =
        items * gv_layout_elements (&routine->stage->output.layout);
    launch->global[1] = 1;
  }
  if (x == 0)
    return TRUE;

  if (x > most || y > most / x) {
    return gv_fail (error, GV_ERROR_STREAM,
        "kernel %s: local=%zux%zu is more than the %zu work-items that a group "
        "can have on %s; choose a smaller one",
        kernel->name, x, y, most, routine->info->name);
  }
  if (launch->global[0] % x != 0 || launch->global[1] % y != 0) {
    return gv_fail (error, GV_ERROR_STREAM,
        "kernel %s: local=%zux%zu does not divide the grid of %zux%zu "
        "work-items; choose a divisor%s, or leave local out",
        kernel->name, x, y, launch->global[0], launch->global[1],
        kernel->dims == 1 ? " of the output vector's length" : "");
  }
  return TRUE;
}

/* The kernel takes bare pointers, which point at the start of a block. */
static gboolean
rebase (GvBatch *batch, guint slot, GError **error)
{
  return gv_batch_view (batch, slot)->offset == 0 ||
      gv_batch_rebase (batch, slot, error);
}

static gboolean
launch (GvRoutine *routine, GvBatch *batch, GError **error)
{
  const GvStage *stage = routine->stage;
  const GvJob *job = gv_batch_job (batch);
  guint n_tables = 0;
  GvCommand command;

  if (!find_grid (routine, job->items, &command, error) ||
      !rebase (batch, stage->input.slot, error))
    return FALSE;

  gv_batch_add_block (
      batch, gv_batch_view (batch, stage->input.slot)->block, FALSE);
  for (guint i = 0; i < stage->kernel->operands->len; i++) {
    const GvSource *source = operand_at (stage->kernel, i);
    GvBlock *block = NULL;

    if (source->kind == GV_SOURCE_NUMBER) {
      gv_batch_add_number (batch, &source->number, GV_TYPE_F32);
      continue;
    }
    if (source->kind == GV_SOURCE_TABLE) {
      block = gv_constant_block (routine->constants->pdata[n_tables++],
          gv_batch_device (batch), job->params, error);
    } else if (rebase (batch, source->stream.slot, error)) {
      block = gv_batch_view (batch, source->stream.slot)->block;
    }
    if (!block)
      return FALSE;
    gv_batch_add_block (batch, block, FALSE);
  }
  gv_batch_add_block (
      batch, gv_batch_view (batch, stage->output.slot)->block, TRUE);
  gv_batch_launch (batch, &command);
  return TRUE;
}

static gboolean
renumber (const GMatchInfo *match, GString *message, gpointer first_line)
{
  g_autofree gchar *line = g_match_info_fetch (match, 1);

  g_string_append_printf (message, "kernel:%" G_GINT64_FORMAT ":",
      g_ascii_strtoll (line, NULL, 10) - *(const gint *) first_line + 1);
  return FALSE;
}

void
gv_user_explain (const GvRoutine *routine, GError **error)
{
  /* NVIDIA and Oclgrind ignore #line, and give the whole text these names. */
  g_autoptr (GRegex) place =
      g_regex_new ("(?:<kernel>|input\\.cl):(\\d+):", 0, 0, NULL);
  const gchar *start = strstr (routine->text->str, LINE_DIRECTIVE);
  g_autofree gchar *message = NULL;
  gint first_line = 2;

  if (!error || !*error)
    return;
  for (const gchar *letter = routine->text->str; letter < start; letter++)
    first_line += *letter == '\n';
  message = (*error)->message;
  (*error)->message = g_regex_replace_eval (
      place, message, -1, 0, 0, renumber, &first_line, NULL);
  gv_signature_explain (routine->stage, error);
}

gboolean
gv_user_write (GvRoutine *routine, GError **error)
{
  static const gchar byte_order_mark[] = "\xef\xbb\xbf";
  const GvUserKernel *kernel = routine->stage->kernel;
  const gchar *source = kernel->text;
  GvCommand command;

  /* A frame's grid is known now. For vectors, only the group's size is. */
  if (!find_grid (routine,
          gv_layout_is_framed (&routine->plan->inputs[0]) ? 1 : 0, &command,
          error))
    return FALSE;

  routine->launch = launch;
  routine->kernels[0] = kernel->name;
  for (guint i = 0; i < kernel->operands->len; i++) {
    const GvSource *operand = operand_at (kernel, i);

    if (operand->kind == GV_SOURCE_TABLE) {
      g_ptr_array_add (
          routine->constants, gv_constant_new_array (operand->table, NULL));
    }
  }

  if (routine->plan->needs_fp64) {
    g_string_append (
        routine->text, "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
  }
  gv_routine_define (routine, "LENGTH", kernel->length);
  if (kernel->width) {
    gv_routine_define (routine, "WIDTH", kernel->width);
    gv_routine_define (routine, "HEIGHT", kernel->height);
  }
  if (g_str_has_prefix (source, byte_order_mark))
    source += strlen (byte_order_mark);
  g_string_append_printf (routine->text, LINE_DIRECTIVE "%s\n\n", source);
  gv_signature_write (routine->stage, routine->text);
  return TRUE;
}
