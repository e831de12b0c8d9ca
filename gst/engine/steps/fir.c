/* fir: filters along time. */
#include "engine/steps/function.h"
#include "engine/steps/operands.h"
#include "engine/steps/state.h"

#define MAX_TAPS 65536

/* A file as (OUT, IN, T). Unless it @mixes, OUT is 1, and IN is 1 or C. */
typedef struct {
  guint rank;
  gboolean mixes;
  gsize n_outputs, n_inputs, n_taps;
} Bank;

static Bank
bank_of (const GvStep *step)
{
  gsize shape[GV_MAX_RANK];
  const guint rank = gv_operand_own_shape (gv_step_operand (step, 0), shape);

  return (Bank){rank, rank > 2, rank > 2 ? shape[rank - 3] : 1,
      rank > 1 ? shape[rank - 2] : 1, rank > 0 ? shape[rank - 1] : 1};
}

static gboolean
implies_length (const Bank *bank)
{
  return bank->mixes || bank->n_inputs > 1;
}

static gboolean
shape_fir (const GvStep *step, GvForecast *forecast, GError **error)
{
  const Bank bank = bank_of (step);

  if (implies_length (&bank))
    gv_forecast_imply_length (forecast, bank.n_inputs);
  if (bank.mixes)
    gv_forecast_set_length (forecast, bank.n_outputs);
  forecast->remixes = TRUE;
  forecast->suits_integers = FALSE;
  return TRUE;
}

static void
check_bank (GvBuilder *builder, const Bank *bank, const gchar *path)
{
  const gsize length = gv_layout_length (&builder->before);

  if (bank->rank > 3) {
    gv_build_fail (builder,
        "%s has %u axes; taps have the shape (T), (C, T) or (OUT, IN, T)", path,
        bank->rank);
  } else if (bank->n_taps > MAX_TAPS) {
    gv_build_fail (builder,
        "%s has %zu taps, and a filter may have up to %d; shorten it", path,
        bank->n_taps, MAX_TAPS);
  } else if (implies_length (bank) && bank->n_inputs != length) {
    gv_build_fail (builder,
        "%s has %zu taps for each of %zu channels, but the vector has %zu "
        "elements; taps have the shape (T), (C, T) or (OUT, IN, T), with time "
        "last",
        path, bank->n_taps, bank->n_inputs, length);
  }
}

/* As (OUT, T, IN) with the oldest item's tap first, which is how items lie. */
static guint
bind_taps (GvBuilder *builder, const Bank *bank, const GvArray *file)
{
  GvArray *taps = gv_array_new (GV_TYPE_F32, 3,
      (gsize[]){bank->n_outputs, bank->n_taps, bank->n_inputs},
      gv_build_error (builder));

  for (gsize i = 0; taps && i < taps->count; i++) {
    const gsize input = i % bank->n_inputs, row = i / bank->n_inputs;
    const gsize age = bank->n_taps - 1 - row % bank->n_taps;
    const gsize filter = row / bank->n_taps * bank->n_inputs + input;

    ((gfloat *) taps->data)[i] =
        (gfloat) gv_array_real (file, filter * bank->n_taps + age);
  }
  return gv_build_constant (builder, taps, NULL);
}

/* The T vectors that each point of a frame or tensor has had, side by side. */
static guint
gather_past (GvBuilder *builder, const Bank *bank, const GvState *state)
{
  const GvSlot slot = *gv_plan_slot (builder->plan, state->present);
  const gint64 count = (gint64) slot.count, length = (gint64) bank->n_inputs;

  gv_build_open (builder, GV_STAGE_LOOP,
      (GvGrid){
          4, {1, slot.count / bank->n_inputs, bank->n_taps, bank->n_inputs}});
  return gv_build_copy (builder, state->present,
      (GvIndex){(gint64) (slot.lead - (bank->n_taps - 1) * slot.count),
          {count, length, count, 1}});
}

static void
open_over_past (GvBuilder *builder, GvStageKind kind, const Bank *bank,
    guint source, guint taps)
{
  const GvSlot slot = *gv_plan_slot (builder->plan, source);

  gv_build_open (builder, kind, gv_grid_over (&builder->after, FALSE));
  g_array_append_vals (builder->stage->sources, (guint[]){source, taps}, 2);
  if (slot.slides)
    builder->stage->start = slot.lead - (bank->n_taps - 1) * slot.count;
}

/* Filter and sum is a matrix that meets T vectors as one. */
static void
write_sums (GvBuilder *builder, const Bank *bank, guint taps, GvState state)
{
  const gsize columns = bank->n_taps * bank->n_inputs;
  const gboolean overlaps =
      gv_layout_elements (&builder->before) == bank->n_inputs;

  open_over_past (builder, GV_STAGE_PRODUCT, bank,
      overlaps ? state.present : gather_past (builder, bank, &state), taps);
  builder->stage->rows = bank->n_outputs;
  builder->stage->columns = columns;
  builder->stage->stride = overlaps ? bank->n_inputs : columns;

  const GvValue sum = gv_build_op (builder,
      &(GvOp){GV_OP_RESULT, GV_TYPE_F32,
          .element = gv_index_flat (&builder->stage->grid)});
  builder->value = gv_build_finish (builder, &sum, 1);
}

static void
write_each (GvBuilder *builder, const Bank *bank, guint taps, GvState state)
{
  open_over_past (builder, GV_STAGE_FIR, bank, state.present, taps);
  builder->stage->rows = bank->n_taps;
  builder->stage->columns = bank->n_inputs;
  builder->value = builder->stage->result = gv_build_scratch (
      builder, GV_TYPE_F32, gv_layout_elements (&builder->after));
  gv_build_close (builder);
}

static void
write_fir (const GvStep *step, GvBuilder *builder)
{
  const GvOperand *file = gv_step_operand (step, 0);
  const Bank bank = bank_of (step);

  check_bank (builder, &bank, file->path);
  gv_terms_domain (builder,
      &(GvTerm){{.type = gv_build_slot_type (builder, builder->value)}}, 1,
      FALSE);
  if (builder->error)
    return;

  const GvState state =
      gv_state_keep (builder, "fir", GV_TYPE_F32, bank.n_taps - 1);
  const guint taps = bind_taps (builder, &bank, file->array);
  if (builder->error)
    return;
  (bank.n_outputs * bank.n_inputs > 1 && bank.mixes ? write_sums : write_each) (
      builder, &bank, taps, state);
  builder->value =
      gv_build_convert (builder, builder->value, gv_build_float_type (builder));
}

static const GvParameter parameters[] = {
    {"@FILE", GV_TAKES_ARRAY},
    {NULL},
};

const GvStepInfo gv_fir_steps[] = {
    {"fir", parameters, 0, shape_fir, write_fir},
    {NULL},
};
