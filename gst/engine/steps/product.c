/* sgemv: a matrix times each vector. */
#include "engine/steps/function.h"
#include "engine/steps/operands.h"

enum {
  MATRIX,
  ALPHA,
  BETA,
  Y
};

static const GvParameter parameters[] = {
    [MATRIX] = {"@FILE", GV_TAKES_MATRIX, GV_OPTIONAL},
    [ALPHA] = {"alpha", GV_TAKES_NUMBER, GV_KEY},
    [BETA] = {"beta", GV_TAKES_NUMBER, GV_KEY},
    [Y] = {"y", GV_TAKES_VALUE, GV_KEY},
    {NULL},
};

static GvNumber
number_or_one (const GvStep *step, guint parameter)
{
  const GvOperand *operand = gv_step_operand (step, parameter);

  return operand->numbers ? gv_operand_number (operand, 0)
                          : gv_number_from_integer (1);
}

static gboolean
check_sgemv (const GvStep *step, GError **error)
{
  const GvNumber beta = number_or_one (step, BETA);

  if (gv_step_operand (step, BETA)->kind && !gv_step_operand (step, Y)->kind &&
      (beta.kind == GV_NUMBER_PARAM || beta.real != 0))
    return gv_fail (error, GV_ERROR_SETTINGS,
        "beta scales y, which is missing; add y=, or leave beta out");
  return TRUE;
}

/* A raw file is as wide as the vector. */
static gsize
count_columns (const GvArray *matrix, gsize length)
{
  if (matrix->origin == GV_ARRAY_RAW)
    return length;
  return matrix->rank ? matrix->shape[matrix->rank - 1] : 1;
}

static gboolean
shape_sgemv (const GvStep *step, GvForecast *forecast, GError **error)
{
  const GvArray *matrix = gv_step_operand (step, MATRIX)->array;
  const gsize columns =
      count_columns (matrix, gv_layout_length (&forecast->layout));

  if (matrix->origin != GV_ARRAY_RAW)
    gv_forecast_imply_length (forecast, columns);
  else if (columns == GV_SIDE_OF_INPUT (0))
    forecast->needs_length = step;
  gv_forecast_set_length (forecast,
      gv_side_is_known (columns) ? MAX (matrix->count / columns, 1)
                                 : GV_SIDE_UNKNOWN);
  if (gv_layout_is_plain_data (&forecast->layout) &&
      forecast->layout.type != GV_TYPE_F32)
    gv_forecast_set_type (forecast, GV_TYPE_F32);
  forecast->suits_integers = FALSE;
  return TRUE;
}

static void
check_matrix (GvBuilder *builder, const GvOperand *operand)
{
  const GvArray *array = operand->array;
  const gchar *name = operand->path ? operand->path : "the `matrix` property";
  const gsize length = gv_layout_length (&builder->before);
  const gsize columns = count_columns (array, length);

  if (array->rank > 2) {
    gv_build_fail (
        builder, "%s has %u axes; a matrix has one or two", name, array->rank);
  } else if (array->count % columns != 0) {
    gv_build_fail (builder,
        "%s holds %zu values, which do not make rows of %zu columns, the "
        "length of the vector; check the file and `length`",
        name, array->count, length);
  } else if (columns != length) {
    gv_build_fail (builder,
        "%s is %zu x %zu, but the vector has %zu elements; a matrix needs one "
        "column for each input element or channel, and one row for each output",
        name, array->count / columns, columns, length);
  }
}

/* Turns @count @sums into the step's value. With
 * @by_vector, each is an element of the vector. */
static void
finish (const GvStep *step, GvBuilder *builder, GvValue *sums, guint count,
    gboolean by_vector)
{
  const GvOperand *y = gv_step_operand (step, Y);
  const GvValue alpha =
      gv_build_number (builder, number_or_one (step, ALPHA), GV_TYPE_F32);
  const GvValue beta =
      gv_build_number (builder, number_or_one (step, BETA), GV_TYPE_F32);
  /* On audio, an alpha that is added later fades in from 1. */
  const gboolean scales = gv_step_operand (step, ALPHA)->kind || !by_vector ||
      builder->before.media != GV_MEDIA_VIDEO;

  for (guint i = 0; i < count; i++) {
    if (scales) {
      sums[i] =
          gv_build_math (builder, GV_MATH_MUL, (GvValue[]){sums[i], alpha});
    }
    if (y->kind) {
      const GvValue addend = gv_operand_load (builder, y, &builder->after,
          by_vector ? (gssize) i : GV_EACH, GV_TYPE_F32);

      sums[i] = gv_build_math (
          builder, GV_MATH_ADD_SCALED, (GvValue[]){addend, beta, sums[i]});
    }
    if (builder->after.type == GV_TYPE_F64)
      sums[i] = gv_build_cast (builder, sums[i], GV_TYPE_F64);
  }
  builder->value = gv_build_finish (builder, sums, count);
}

/* As plain arithmetic, which fuses with all around it. */
static void
write_small (const GvStep *step, GvBuilder *builder, guint matrix, gsize rows,
    gsize columns)
{
  GvValue x[GV_MAX_LANES], sums[GV_MAX_LANES] = {{0}};

  gv_build_open (builder, GV_STAGE_LOOP, gv_grid_over (&builder->after, TRUE));
  for (gsize k = 0; k < columns; k++) {
    x[k] = gv_build_cast (
        builder, gv_term_of_value (builder, (gssize) k).value, GV_TYPE_F32);
  }
  for (gsize row = 0; row < rows; row++) {
    for (gsize k = 0; k < columns; k++) {
      const GvValue weight = gv_build_load (
          builder, matrix, (GvIndex){(gint64) (row * columns + k)});

      sums[row] = gv_build_math (builder, k ? GV_MATH_MULADD : GV_MATH_MUL,
          (GvValue[]){x[k], weight, sums[row]});
    }
  }
  finish (step, builder, sums, (guint) rows, TRUE);
}

static void
write_large (const GvStep *step, GvBuilder *builder, guint matrix, gsize rows,
    gsize columns)
{
  const GvGrid grid = gv_grid_over (&builder->after, FALSE);

  gv_build_open (builder, GV_STAGE_PRODUCT, grid);
  builder->stage->rows = rows;
  builder->stage->columns = builder->stage->stride = columns;
  g_array_append_val (builder->stage->sources, builder->value);
  g_array_append_val (builder->stage->sources, matrix);

  GvValue sum = gv_build_op (builder,
      &(GvOp){GV_OP_RESULT, GV_TYPE_F32, .element = gv_index_flat (&grid)});
  finish (step, builder, &sum, 1, FALSE);
}

static void
write_sgemv (const GvStep *step, GvBuilder *builder)
{
  const GvOperand *operand = gv_step_operand (step, MATRIX);
  const gsize columns = gv_layout_length (&builder->before);
  const gsize rows = gv_layout_length (&builder->after);

  check_matrix (builder, operand);
  if (builder->error)
    return;
  (MAX (rows, columns) <= GV_MAX_LANES ? write_small : write_large) (step,
      builder, gv_operand_bind_constant (builder, operand, GV_TYPE_F32), rows,
      columns);
}

const GvStepInfo gv_product_steps[] = {
    {"sgemv", parameters, GV_STEP_MULTIPLIES_VECTORS, shape_sgemv, write_sgemv,
        .check = check_sgemv},
    {NULL},
};
