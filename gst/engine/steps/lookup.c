/* lut: the value as an index into a table. */
#include "engine/steps/function.h"
#include "engine/steps/operands.h"

#include <string.h>

typedef struct {
  guint slot;
  GvIndex entry; /* of the point */
} Table;

static guint
bind_entries (GvBuilder *builder, const GvOperand *operand, const GvTerm *index)
{
  if (gv_term_is_integer (builder, index) &&
      gv_term_is_integer (builder, &(GvTerm){.operand = operand}))
    return gv_operand_bind_constant (builder, operand, GV_TYPE_I64);
  if (gv_value_is_wide (builder) && !builder->cast_follows) {
    gv_build_fail (builder,
        "%s has floats, which would be rounded to the input's type, %s; put "
        "cast:f32 after the step, or the cast that is meant",
        operand->path, gv_types[builder->before.type].name);
  }
  return gv_operand_bind_constant (
      builder, operand, gv_build_float_type (builder));
}

static Table
open_table (GvBuilder *builder, const GvOperand *operand, const GvTerm *index)
{
  gsize shape[GV_MAX_RANK] = {1};
  const gboolean is_integer = gv_term_is_integer (builder, index);
  Table table = {bind_entries (builder, operand, index)};

  gv_operand_own_shape (operand, shape);

  GvValue key = gv_term_bind (
      builder, index, is_integer ? GV_TYPE_I64 : gv_build_float_type (builder));
  if (!is_integer)
    key = gv_build_cast (builder, key, GV_TYPE_I32);
  table.entry = gv_build_variable (
      gv_build_clamp_index (builder, key, shape[0]), shape[0]);
  return table;
}

/* Element @column of the point's entry, which has @width. */
static GvValue
look_up (GvBuilder *builder, const Table *table, gsize width, GvIndex column)
{
  gv_index_add (&column, &table->entry, (gint64) width);
  return gv_build_load (builder, table->slot, column);
}

static GvTerm
compute_lut (GvBuilder *builder, const GvTerm *args)
{
  const GvOperand *operand = args[1].operand;

  if (gv_operand_own_shape (operand, (gsize[GV_MAX_RANK]){0}) > 1) {
    gv_build_fail (builder,
        "%s has more than one axis, and a function gives one number; write "
        "lut as a step",
        operand->path);
    return args[0];
  }

  const Table table = open_table (builder, operand, args);
  return (GvTerm){look_up (builder, &table, 1, (GvIndex){0})};
}

static gboolean
add_axis (GvForecast *forecast, GError **error)
{
  GvLayout *layout = &forecast->layout;

  if (layout->rank == GV_MAX_RANK) {
    if (gv_side_is_known (layout->shape[0]) && layout->shape[0] > 1)
      return gv_fail (error, GV_ERROR_STREAM,
          "the result would have more than %d axes; reshape the input",
          GV_MAX_RANK);
    memmove (layout->shape, layout->shape + 1, --layout->rank * sizeof (gsize));
  }
  layout->rank++;
  gv_forecast_make_tensor (forecast);
  return TRUE;
}

static gboolean
shape_lut (const GvStep *step, GvForecast *forecast, GError **error)
{
  const GvOperand *operand = gv_step_operand (step, 0);
  gsize shape[GV_MAX_RANK];
  const guint rank = gv_operand_own_shape (operand, shape);

  gv_function_forecast (step->info,
      (GvHint[]){GV_HINT_OF_VALUE, gv_hint_of_operand (operand)}, forecast);
  if (rank > 2)
    return gv_fail (error, GV_ERROR_STREAM,
        "%s has %u axes; a table is (N), or (N, K) for K results",
        operand->path, rank);
  if (rank < 2)
    return TRUE;
  if (!gv_forecast_has_length (forecast, 1) && !add_axis (forecast, error))
    return FALSE;
  gv_forecast_set_length (forecast, shape[1]);
  return TRUE;
}

static void
write_lut (const GvStep *step, GvBuilder *builder)
{
  const GvOperand *operand = gv_step_operand (step, 0);
  const gsize count = gv_layout_elements (&builder->before);
  const gsize width = gv_layout_elements (&builder->after) / count;
  const gboolean has_lanes = width <= GV_MAX_LANES;
  GvValue values[GV_MAX_LANES];

  gv_build_open (
      builder, GV_STAGE_LOOP, (GvGrid){3, {1, count, has_lanes ? 1 : width}});

  const GvTerm index = {gv_build_load (
      builder, builder->value, (GvIndex){0, {(gint64) count, 1}})};
  const Table table = open_table (builder, operand, &index);
  const guint n_values = has_lanes ? (guint) width : 1;
  for (guint k = 0; k < n_values; k++) {
    values[k] = look_up (
        builder, &table, width, has_lanes ? (GvIndex){k} : gv_index_along (2));
  }
  builder->value = gv_build_finish (builder, values, n_values);
}

static const GvParameter file[] = {{"@FILE", GV_TAKES_ARRAY}, {NULL}};

const GvStepInfo gv_lookup_steps[] = {
    {"lut", file, GV_STEP_FUNCTION | GV_STEP_EXACT | GV_STEP_LOOKS_UP,
        shape_lut, write_lut, .compute = compute_lut},
    {NULL},
};
