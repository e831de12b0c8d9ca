/* stack: all inputs of gpuvecmix, along a new outermost axis. */
#include "engine/steps/operands.h"

#include <float.h>

#define HALF_DIGITS 11

/* A forecast gives tensor input all the axes that it could have, so the new one
 * may be any of those that are still open. */
static void
forget_outer_sides (GvLayout *layout)
{
  for (guint axis = 0; axis + 1 < layout->rank; axis++) {
    if (!gv_side_is_known (layout->shape[axis]))
      layout->shape[axis] = GV_SIDE_UNKNOWN;
  }
}

static gboolean
shape_stack (const GvStep *step, GvForecast *forecast, GError **error)
{
  const guint others = ~1U;
  GvLayout *layout = &forecast->layout;

  if (layout->rank < GV_MAX_RANK) {
    gv_layout_extend (layout, layout->rank + 1);
    layout->shape[0] = forecast->n_inputs;
  } else if (forecast->n_inputs == 0) {
    forget_outer_sides (layout);
  } else {
    return gv_fail (error, GV_ERROR_STREAM,
        "the value has %d axes, which is the most; put a reshape before it",
        GV_MAX_RANK);
  }
  forecast->peers |= forecast->has_first_scale ? others : 0;
  forecast->met |= others;
  forecast->infers = FALSE;
  gv_forecast_make_tensor (forecast);
  return TRUE;
}

/* Whether each value of @type is one of @holder too. */
static gboolean
holds (GvType holder, GvType type)
{
  static const gint digits[GV_N_TYPES] = {[GV_TYPE_F16] = HALF_DIGITS,
      [GV_TYPE_F32] = FLT_MANT_DIG,
      [GV_TYPE_F64] = DBL_MANT_DIG};

  if (gv_type_is_integer (holder))
    return gv_type_is_integer (type) &&
        gv_bounds_fit (gv_type_bounds (type), holder);
  return gv_type_is_integer (type)
      ? gv_types[type].max <= (gint64) 1 << digits[holder]
      : digits[type] <= digits[holder];
}

/* The smallest type that holds both, as NumPy promotes; or GV_TYPE_NONE. */
static GvType
promote (GvType a, GvType b)
{
  for (GvType type = GV_TYPE_I8; type < GV_N_TYPES; type++) {
    if (holds (type, a) && holds (type, b))
      return type;
  }
  return GV_TYPE_NONE;
}

static void
refuse_type (GvBuilder *builder, guint input)
{
  const GvType own = builder->feeds[input].layout.type;
  const GvType common = promote (builder->before.type, own);
  const GvType value = common == builder->before.type
      ? gv_build_slot_type (builder, builder->value)
      : builder->before.type;
  g_autofree gchar *advice = common == GV_TYPE_NONE
      ? g_strdup ("")
      : g_strdup_printf ("put cast:%s before it, or ", gv_types[common].name);

  gv_build_fail (builder,
      "sink_%u is %s and the value is %s, so one would lose range or digits; "
      "%sgive the inputs one type",
      input, gv_types[own].name, gv_types[value].name, advice);
}

/* What the batch is computed in, from the @count slots of its parts. */
static GvType
common_type (const GvBuilder *builder, const guint *slots, guint count)
{
  GvType common = gv_build_slot_type (builder, slots[0]);

  for (guint i = 1; i < count; i++) {
    const GvType type = gv_build_slot_type (builder, slots[i]);

    if (gv_type_is_integer (common) && gv_type_is_integer (type))
      common = promote (common, type);
    else if (type != common)
      common = gv_build_float_type (builder);
  }
  return common;
}

/* The batch leaves in the value's type, unless a later cast names another. */
static void
check_type (GvBuilder *builder, guint input, GvType common)
{
  const GvType own = builder->feeds[input].layout.type;
  const GvType value = builder->before.type;
  const gboolean converts_value =
      gv_type_is_integer (gv_build_slot_type (builder, builder->value)) &&
      !gv_type_is_integer (own);

  if (!holds (common, own) || (converts_value && !holds (common, value)) ||
      !(holds (value, own) || builder->cast_follows))
    refuse_type (builder, input);
}

static guint
bind_input (const GvStep *step, GvBuilder *builder, guint input)
{
  const gboolean had_failed = builder->error != NULL;
  const gboolean value_had_own_steps =
      step->number - 1 > builder->shared_steps->len;
  const guint slot = gv_operand_bind_stream (builder,
      &(GvOperand){.kind = GV_OPERAND_STREAM, .input = input},
      &builder->before);

  if (!had_failed && builder->error && value_had_own_steps) {
    g_autoptr (GError) cause = g_steal_pointer (&builder->error);

    gv_build_fail (builder,
        "%s. Steps before stack, other than colour steps and unit, act on "
        "sink_0 "
        "only; put them after stack, or in a gpuvecop before each input",
        cause->message);
  }
  return slot;
}

/* A point copies one element of each input, so all accesses run in order. */
static void
write_stack (const GvStep *step, GvBuilder *builder)
{
  const GvLayout *item = &builder->before;
  guint inputs[GV_MAX_INPUTS] = {0}, slots[GV_MAX_INPUTS] = {builder->value};
  guint count = 1;

  for (guint input = 1; input < GV_MAX_INPUTS; input++) {
    if (builder->plan->inputs[input].type == GV_TYPE_NONE)
      continue;
    inputs[count] = input;
    slots[count++] = bind_input (step, builder, input);
  }

  const GvType type = common_type (builder, slots, count);
  for (guint i = 1; i < count; i++)
    check_type (builder, inputs[i], type);

  const gsize elements = gv_layout_elements (item);
  const GvGrid grid = gv_grid_over (item, FALSE);
  const GvIndex from = gv_index_flat (&grid);
  const guint batch = gv_build_scratch (builder, type, count * elements);
  GvIndex to = from;

  to.steps[0] *= count;
  gv_build_open (builder, GV_STAGE_LOOP, grid);
  builder->stage->n_stacked = count;
  for (guint i = 0; i < count; i++, to.first += (gint64) elements)
    gv_build_store (
        builder, batch, to, gv_build_load (builder, slots[i], from));
  gv_build_close (builder);
  builder->value = batch;
}

const GvStepInfo gv_stack_steps[] = {
    {"stack", NULL, GV_STEP_STACKS, shape_stack, write_stack},
    {NULL},
};
