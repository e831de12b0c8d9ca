/* delay: items that come late, after zeros. */
#include "engine/steps/state.h"
#include "engine/steps/step.h"

static gint64
delay_at (const GvStep *step, guint index)
{
  return gv_operand_number (step->operands->pdata[index], 0).integer;
}

static gboolean
shape_delay (const GvStep *step, GvForecast *forecast, GError **error)
{
  if (step->operands->len > 1)
    gv_forecast_imply_length (forecast, step->operands->len);
  /* An item of the wrong type would have the wrong size. */
  forecast->suits_integers = FALSE;
  return TRUE;
}

/* How late the point's element of the vector is. The delays are a table, so
 * that steering a beam compiles nothing. */
static GvIndex
load_lateness (const GvStep *step, GvBuilder *builder, gsize longest)
{
  const gsize count = step->operands->len;
  GvArray *delays =
      gv_array_new (GV_TYPE_I32, 1, &count, gv_build_error (builder));

  for (guint i = 0; delays && i < count; i++)
    ((gint32 *) delays->data)[i] = (gint32) delay_at (step, i);
  return gv_build_variable (
      gv_build_load (builder, gv_build_typed_constant (builder, delays),
          gv_index_along (builder->stage->grid.rank - 1)),
      longest + 1);
}

static void
write_delay (const GvStep *step, GvBuilder *builder)
{
  const guint count = step->operands->len;
  gsize longest = 0;

  if (count > 1 && count != gv_layout_length (&builder->before)) {
    gv_build_fail (builder,
        "it has %u delays, but the vector has %zu elements; write one for all "
        "elements or channels, or one for each",
        count, gv_layout_length (&builder->before));
    return;
  }
  for (guint i = 0; i < count; i++)
    longest = MAX (longest, (gsize) delay_at (step, i));

  const GvState state = gv_state_keep (
      builder, "delay", gv_build_slot_type (builder, builder->value), longest);
  if (builder->error)
    return;
  gv_build_open (builder, GV_STAGE_LOOP, gv_grid_over (&builder->after, FALSE));

  const GvIndex lateness = count > 1
      ? load_lateness (step, builder, state.depth)
      : (GvIndex){(gint64) longest};
  builder->value = gv_build_copy (
      builder, state.past, gv_state_index (builder, &state, lateness));
}

static const GvParameter parameters[] = {
    {"N", GV_TAKES_WHOLE, GV_REQUIRED, 0, GV_MAX_STATE_BYTES},
    {"N", GV_TAKES_WHOLE, GV_REPEATED, 0, GV_MAX_STATE_BYTES},
    {NULL},
};

const GvStepInfo gv_delay_steps[] = {
    {"delay", parameters, GV_STEP_ONLY_MOVES, shape_delay, write_delay},
    {NULL},
};
