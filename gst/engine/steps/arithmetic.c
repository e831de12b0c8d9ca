/* The element-wise steps that are one primitive or a few, and cast. */
#include "engine/steps/function.h"

static const GvParameter operand[] = {
    {"OPERAND", GV_TAKES_OPERAND, GV_OPTIONAL}, {NULL}};
static const GvParameter bounds[] = {
    {"LO", GV_TAKES_NUMBER}, {"HI", GV_TAKES_NUMBER}, {NULL}};
static const GvParameter choices[] = {
    {"A", GV_TAKES_VALUE}, {"B", GV_TAKES_VALUE}, {NULL}};
static const GvParameter type[] = {{"TYPE", GV_TAKES_TYPE}, {NULL}};

static GvTerm
apply (GvBuilder *builder, GvMath math, GvTerm a, GvTerm b)
{
  return gv_term_apply (builder, math, (GvTerm[]){a, b});
}

static GvTerm
compute_inc (GvBuilder *builder, const GvTerm *args)
{
  const GvTerm one = {gv_build_number (builder, gv_number_from_integer (1),
      gv_terms_domain (builder, args, 1, TRUE))};

  return apply (builder, GV_MATH_ADD, args[0], one);
}

static GvTerm
compute_addinc (GvBuilder *builder, const GvTerm *args)
{
  const GvTerm sum = apply (builder, GV_MATH_ADD, args[0], args[1]);

  return compute_inc (builder, &sum);
}

static GvTerm
compute_square (GvBuilder *builder, const GvTerm *args)
{
  return apply (builder, GV_MATH_MUL, args[0], args[0]);
}

static GvTerm
compute_clamp (GvBuilder *builder, const GvTerm *args)
{
  return apply (builder, GV_MATH_MIN,
      apply (builder, GV_MATH_MAX, args[0], args[1]), args[2]);
}

/* Without fusion it is two stages, with a barrier between them. */
static void
write_addinc (const GvStep *step, GvBuilder *builder)
{
  static const GvStepInfo add = {.math = GV_MATH_ADD};
  static const GvStepInfo inc = {.compute = compute_inc};

  gv_function_write (&(GvStep){&add, .operands = step->operands}, builder);
  gv_build_next_part (builder);
  gv_function_write (&(GvStep){&inc, .operands = &(GPtrArray){0}}, builder);
}

static gboolean
shape_cast (const GvStep *step, GvForecast *forecast, GError **error)
{
  gv_forecast_set_type (forecast, gv_step_operand (step, 0)->type);
  forecast->suits_integers = FALSE;
  return TRUE;
}

static void
write_cast (const GvStep *step, GvBuilder *builder)
{
  gv_build_open (builder, GV_STAGE_LOOP, gv_grid_over (&builder->after, FALSE));

  const GvValue value = gv_build_cast (
      builder, gv_term_of_value (builder, GV_EACH).value, builder->after.type);
  builder->value = gv_build_finish (builder, &value, 1);
}

#define EXACT GV_STEP_EXACT
#define OFFSET (GV_STEP_EXACT | GV_STEP_UNIT_SCALE_OPERAND)
#define COMPARISON (OFFSET | GV_STEP_COMPARES)
#define ROUNDING (GV_STEP_EXACT | GV_STEP_ROUNDS)
#define CURVE GV_STEP_UNIT_SCALE

/* clang-format off */
#define FUNCTION(name, parameters, flags, ...) \
  {name, parameters, GV_STEP_FUNCTION | (flags), gv_function_shape, \
      gv_function_write, __VA_ARGS__}

const GvStepInfo gv_arithmetic_steps[] = {
    FUNCTION ("add", operand, OFFSET | GV_STEP_DEFAULTS_TO_ZERO, GV_MATH_ADD),
    FUNCTION ("sub", operand, OFFSET, GV_MATH_SUB),
    FUNCTION ("mul", operand, EXACT | GV_STEP_SCALES, GV_MATH_MUL),
    FUNCTION ("div", operand, GV_STEP_SCALES, GV_MATH_DIV),
    FUNCTION ("min", operand, OFFSET | GV_STEP_CEILS, GV_MATH_MIN),
    FUNCTION ("max", operand, OFFSET | GV_STEP_FLOORS, GV_MATH_MAX),
    FUNCTION ("pow", operand, CURVE | GV_STEP_SCALES, GV_MATH_POW),
    FUNCTION ("floordiv", operand, EXACT | GV_STEP_SCALES, GV_MATH_FLOORDIV),
    FUNCTION ("truncdiv", operand, EXACT | GV_STEP_SCALES, GV_MATH_TRUNCDIV),
    FUNCTION ("mod", operand, EXACT, GV_MATH_MOD),
    FUNCTION ("gt", operand, COMPARISON, GV_MATH_GT),
    FUNCTION ("ge", operand, COMPARISON, GV_MATH_GE),
    FUNCTION ("lt", operand, COMPARISON, GV_MATH_LT),
    FUNCTION ("le", operand, COMPARISON, GV_MATH_LE),
    FUNCTION ("eq", operand, COMPARISON, GV_MATH_EQ),
    FUNCTION ("ne", operand, COMPARISON, GV_MATH_NE),
    {"addinc", operand, GV_STEP_FUNCTION | OFFSET | GV_STEP_DEFAULTS_TO_ZERO,
        gv_function_shape, write_addinc, .compute = compute_addinc},
    FUNCTION ("inc", NULL, EXACT, .compute = compute_inc, .alias = "increment"),
    FUNCTION ("neg", NULL, EXACT, GV_MATH_NEG),
    FUNCTION ("abs", NULL, EXACT, GV_MATH_ABS),
    FUNCTION ("square", NULL, EXACT, .compute = compute_square),
    FUNCTION ("floor", NULL, ROUNDING, GV_MATH_FLOOR),
    FUNCTION ("ceil", NULL, ROUNDING, GV_MATH_CEIL),
    FUNCTION ("trunc", NULL, ROUNDING, GV_MATH_TRUNC),
    FUNCTION ("round", NULL, ROUNDING, GV_MATH_ROUND),
    FUNCTION ("sqrt", NULL, CURVE, GV_MATH_SQRT),
    FUNCTION ("exp", NULL, CURVE, GV_MATH_EXP),
    FUNCTION ("log", NULL, CURVE, GV_MATH_LOG),
    FUNCTION ("log2", NULL, CURVE, GV_MATH_LOG2),
    FUNCTION ("log10", NULL, CURVE, GV_MATH_LOG10),
    FUNCTION ("sin", NULL, CURVE, GV_MATH_SIN),
    FUNCTION ("cos", NULL, CURVE, GV_MATH_COS),
    FUNCTION ("tanh", NULL, CURVE, GV_MATH_TANH),
    FUNCTION ("sigmoid", NULL, CURVE, GV_MATH_SIGMOID),
    FUNCTION ("clamp", bounds, OFFSET | GV_STEP_FLOORS | GV_STEP_CEILS,
        .compute = compute_clamp),
    FUNCTION ("atan2", operand, GV_STEP_ONLY_IN_FORMULAS, GV_MATH_ATAN2),
    FUNCTION ("where", choices,
        EXACT | GV_STEP_CHOOSES | GV_STEP_ONLY_IN_FORMULAS, GV_MATH_SELECT),
    {"cast", type, GV_STEP_CASTS, shape_cast, write_cast},
    {NULL},
};
/* clang-format on */
