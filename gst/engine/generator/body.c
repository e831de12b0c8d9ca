#include "engine/generator/body.h"

#include "engine/generator/operand.h"
#include "engine/generator/ranges.h"
#include "engine/generator/sources.h"

void
gv_body_init (
    GvBody *body, GvRoutine *routine, guint run, guint length, gboolean fast)
{
  *body = (GvBody){routine, run, length, fast, g_string_new (NULL),
      g_string_new (NULL), .indent = 1, .values_fit = TRUE};
}

void
gv_body_clear (GvBody *body)
{
  g_string_free (body->loads, TRUE);
  g_string_free (body->code, TRUE);
  g_clear_error (&body->error);
}

void
gv_body_line (GvBody *body, const gchar *format, ...)
{
  va_list arguments;

  body->indent -= format[0] == '}';
  g_string_append_printf (body->code, "%*s", (gint) body->indent * 2, "");
  va_start (arguments, format);
  g_string_append_vprintf (body->code, format, arguments);
  va_end (arguments);
  body->indent += g_str_has_suffix (format, "{");
  g_string_append_c (body->code, '\n');
}

static const gchar *
convert_integer (GvBody *body, GvValue value, GvType type)
{
  const GvTypeInfo *held = &gv_types[value.held], *to = &gv_types[type];
  const gchar *suffix = value.held == GV_TYPE_I64 ? "L" : "";
  const gchar *text = value.text;

  if (!body->routine->plan->wrap && to->min > held->min) {
    text = gv_routine_format (body->routine, "max (%s, %" G_GINT64_FORMAT "%s)",
        text, to->min, suffix);
  }
  if (!body->routine->plan->wrap && to->max < held->max) {
    text = gv_routine_format (body->routine, "min (%s, %" G_GINT64_FORMAT "%s)",
        text, to->max, suffix);
  }
  return gv_routine_format (body->routine, "(%s) %s", to->opencl_name, text);
}

const gchar *
gv_body_convert (GvBody *body, GvValue value, GvType type)
{
  const gboolean to_integer = gv_type_is_integer (type);

  if (to_integer && gv_type_is_integer (value.held))
    return convert_integer (body, value, type);
  if (to_integer || (type == GV_TYPE_F16 && value.held == GV_TYPE_F64)) {
    return gv_routine_format (body->routine, "%s_to_%s (%s)",
        gv_types[value.held].opencl_name, gv_types[type].name, value.text);
  }
  /* An integer that a float rounds is infinite as f16 anyway. */
  if (value.held == gv_types[type].domain)
    return value.text;
  return gv_routine_format (body->routine, "(%s) %s",
      gv_types[gv_types[type].domain].opencl_name, value.text);
}

/* A variable for the ops from @first up to the next cast. */
static GvValue
declare (GvBody *body, const GArray *ops, guint first, const gchar *text,
    GvType type)
{
  GvValue value = {
      gv_routine_format (body->routine, "value%u", body->n_variables++), type,
      gv_types[type].domain};

  if (body->fast && gv_type_is_integer (type) &&
      gv_ops_may_be_narrow (ops, first, type)) {
    value.held = GV_TYPE_I32;
    body->values_fit &= gv_ops_are_narrow (ops, first, type);
  }
  gv_body_line (
      body, "%s %s = %s;", gv_types[value.held].opencl_name, value.text, text);
  return value;
}

static gboolean
is_corrected (const GvOp *op, const GvDeviceInfo *info)
{
  return gv_steps[op->step].corrected_code && op->domain == GV_TYPE_F32 &&
      !info->limits.exact_divide;
}

/* Defines the function for a row of the step table, and returns its name. */
static const gchar *
step_function (GvRoutine *routine, const GvOp *op, GvType held)
{
  const GvStepInfo *step = &gv_steps[op->step];
  const gchar *type = gv_types[held].opencl_name;
  const gchar *name =
      gv_routine_format (routine, "%s_%s", step->name, gv_types[held].name);
  g_autoptr (GString) code = g_string_new (
      gv_type_is_integer (held) ? step->integer_code : step->float_code);

  if (held == GV_TYPE_I32)
    g_string_replace (code, "long", "int", 0);
  if (is_corrected (op, routine->info)) {
    gv_routine_add_function (routine, gv_division_cl);
    g_string_assign (code, step->corrected_code);
  }
  gv_routine_add_function (routine,
      gv_routine_format (routine, "INLINE %s %s (%s a%s) { return %s; }\n",
          type, name, type,
          op->operand.kind == GV_SOURCE_NONE
              ? ""
              : gv_routine_format (routine, ", %s b", type),
          code->str));
  return name;
}

GvValue
gv_body_run_ops (
    GvBody *body, const GArray *ops, const gchar *text, GvType type)
{
  GvValue value = declare (body, ops, 0, text, type);

  for (guint i = 0; i < ops->len; i++) {
    const GvOp *op = &g_array_index (ops, GvOp, i);

    if (op->step == GV_STEP_CAST) {
      text = gv_body_convert (body, value, op->target);
      if (op->target == GV_TYPE_F16) {
        text = gv_routine_format (
            body->routine, "f16_from_bits (f16_to_bits (%s))", text);
      }
      value = declare (body, ops, i + 1, text, op->target);
    } else if (op->operand.kind == GV_SOURCE_NONE) {
      gv_body_line (body, "%s = %s (%s);", value.text,
          step_function (body->routine, op, value.held), value.text);
    } else {
      text = gv_operand_read (body, &op->operand, value.type);
      gv_body_line (body, "%s = %s (%s, (%s) %s);", value.text,
          step_function (body->routine, op, value.held), value.text,
          gv_types[value.held].opencl_name, text);
    }
  }
  return value;
}

GvValue
gv_body_finish_product (GvBody *body, const gchar *sum)
{
  const GvStage *stage = body->routine->stage;
  const GvProduct *product = stage->product;

  gv_body_line (body, "float result = %s * %s;",
      gv_operand_number (body, &product->alpha, GV_TYPE_F32), sum);
  if (product->y.kind != GV_SOURCE_NONE) {
    const gchar *beta = gv_operand_number (body, &product->beta, GV_TYPE_F32);

    gv_body_line (body, "if (%s != 0.0f) {", beta);
    gv_body_line (body, "  result = multiply_add (%s, (float) %s, result);",
        beta, gv_operand_read (body, &product->y, GV_TYPE_F32));
    gv_body_line (body, "}");
  }
  return gv_body_run_ops (body, stage->after, "result", GV_TYPE_F32);
}

guint
gv_ops_cost (const GArray *ops, const GvDeviceInfo *info)
{
  guint cost = 0;

  for (guint i = 0; i < ops->len; i++) {
    const GvOp *op = &g_array_index (ops, GvOp, i);

    if (op->step == GV_STEP_POW)
      cost += 32;
    else if (op->step > GV_STEP_SQRT && op->step != GV_STEP_CAST)
      cost += 12;
    else if (op->step == GV_STEP_DIV || op->step == GV_STEP_SQRT)
      cost += 4;
    else
      cost += 1;
    if (is_corrected (op, info))
      cost += 8;
    if (op->operand.kind > GV_SOURCE_NUMBER)
      cost += 3;
  }
  return cost;
}
