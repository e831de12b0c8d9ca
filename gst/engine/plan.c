#include "engine/plan.h"

void
gv_source_clear (GvSource *source)
{
  g_clear_pointer (&source->table, gv_array_unref);
  g_clear_pointer (&source->params, g_free);
}

static void
clear_op (gpointer op)
{
  gv_source_clear (&((GvOp *) op)->operand);
}

static GArray *
new_ops (void)
{
  GArray *ops = g_array_new (FALSE, TRUE, sizeof (GvOp));

  g_array_set_clear_func (ops, clear_op);
  return ops;
}

static void
free_stage (gpointer data)
{
  GvStage *stage = data;

  g_array_unref (stage->before);
  g_array_unref (stage->after);
  if (stage->product) {
    g_clear_pointer (&stage->product->matrix, gv_array_unref);
    gv_source_clear (&stage->product->y);
    g_free (stage->product);
  }
  if (stage->kernel) {
    g_free (stage->kernel->path);
    g_free (stage->kernel->text);
    g_free (stage->kernel->name);
    g_array_unref (stage->kernel->operands);
    g_free (stage->kernel);
  }
  g_free (stage->label);
  g_free (stage);
}

GvStage *
gv_plan_add_stage (GvPlan *plan)
{
  GvStage *stage = g_new0 (GvStage, 1);

  stage->before = new_ops ();
  stage->after = new_ops ();
  g_ptr_array_add (plan->stages, stage);
  return stage;
}

GvPlan *
gv_plan_new (void)
{
  GvPlan *plan = g_atomic_rc_box_new0 (GvPlan);

  plan->stages = g_ptr_array_new_with_free_func (free_stage);
  return plan;
}

GvPlan *
gv_plan_ref (GvPlan *plan)
{
  return g_atomic_rc_box_acquire (plan);
}

static void
clear_plan (gpointer plan)
{
  g_ptr_array_unref (((GvPlan *) plan)->stages);
}

void
gv_plan_unref (GvPlan *plan)
{
  g_atomic_rc_box_release_full (plan, clear_plan);
}

static void
describe_port (GString *text, const GvPort *port)
{
  g_autofree gchar *layout = gv_layout_to_string (&port->layout);

  if (port->slot < GV_SLOT_OUTPUT)
    g_string_append_printf (text, "input %u", port->slot);
  else if (port->slot == GV_SLOT_OUTPUT)
    g_string_append (text, "output");
  else
    g_string_append_printf (text, "scratch %u", port->slot - GV_SLOT_SCRATCH);
  g_string_append_printf (text, ", %s", layout);
}

gchar *
gv_plan_to_string (const GvPlan *plan)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < plan->stages->len; i++) {
    const GvStage *stage = plan->stages->pdata[i];

    if (i > 0)
      g_string_append (text, "barrier\n");
    g_string_append_printf (text, "stage %u: %s [", i + 1, stage->label);
    describe_port (text, &stage->input);
    g_string_append (text, " -> ");
    describe_port (text, &stage->output);
    g_string_append (text, "]\n");
  }
  return g_string_free (text, FALSE);
}
