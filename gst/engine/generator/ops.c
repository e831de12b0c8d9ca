#include "engine/generator/ops.h"

#include "engine/generator/address.h"
#include "engine/generator/sources.h"

#include <string.h>

#define CORRECTION_COST 8
/* So that a few loads are on their way at once. */
#define UNROLLED_TAPS 2

static const GvOp *
op_at (const GvBody *body, guint index)
{
  return gv_stage_op (body->routine->stage, index);
}

/* Only then are the two defined, so a miss here cannot compile. */
static gboolean
divides (const gchar *code)
{
  return strstr (code, "divide (") || strstr (code, "root (");
}

static gboolean
is_corrected (const GvRoutine *routine, const GvOp *op)
{
  return op->code == GV_OP_MATH && !routine->info.limits.exact_divide &&
      gv_op_domain (routine->stage, op) == GV_TYPE_F32 &&
      divides (gv_maths[op->math].float_code);
}

/* Defines the function for a row of math.def, and returns its name. */
static const gchar *
define_math (GvRoutine *routine, const GvOp *op, GvType type)
{
  const GvMathInfo *math = &gv_maths[op->math];
  const gchar *t = gv_types[type].opencl_name;
  const gchar *name =
      gv_routine_format (routine, "%s_%s", math->name, gv_types[type].name);
  const gchar *code =
      gv_type_is_integer (type) ? math->integer_code : math->float_code;
  g_autoptr (GString) text = g_string_new (NULL);

  g_string_append_printf (text, "INLINE %s\n%s (%s a",
      math->range == GV_RANGE_TRUTH ? "int" : t, name, t);
  for (guint i = 1; i < math->n_args; i++)
    g_string_append_printf (text, ", %s %c", t, 'a' + i);
  g_string_append (text, ")\n{\n");
  g_string_append_printf (text, "  typedef %s T;\n", t);
  if (gv_type_is_integer (type))
    g_string_append_printf (text, "  typedef u%s U;\n", t);

  if (is_corrected (routine, op))
    gv_routine_add_function (routine, gv_division_cl);
  if (divides (code)) {
    g_string_append (text,
        is_corrected (routine, op)
            ? "#define divide rounded_divide\n#define root rounded_sqrt\n"
            : "#define divide(a, b) ((a) / (b))\n#define root sqrt\n");
  }
  g_string_append_printf (text, "  %s;\n%s}\n\n", code,
      divides (code) ? "#undef divide\n#undef root\n" : "");
  gv_routine_add_function (routine, text->str);
  return name;
}

static gboolean
is_constant (const GvBody *body, const GvOp *op)
{
  return gv_op_reads (op) &&
      gv_plan_slot (body->routine->plan, op->slot)->kind == GV_SLOT_CONSTANT;
}

/* Constants are taken to be small, until their bounds say otherwise. */
static GvType
choose_math_type (GvBody *body, const GvOp *op)
{
  const GvType domain = gv_op_domain (body->routine->stage, op);
  gboolean fits = gv_bounds_fit (op->bounds, GV_TYPE_I32);

  if (domain != GV_TYPE_I64 || !body->fast)
    return domain;
  for (guint i = 0; i < gv_op_n_args (op); i++) {
    const GvOp *arg = op_at (body, op->args[i]);

    if (body->held[op->args[i]] != GV_TYPE_I32 && !is_constant (body, arg))
      return domain;
    fits &= gv_bounds_fit (arg->bounds, GV_TYPE_I32);
  }
  body->values_fit &= fits;
  return GV_TYPE_I32;
}

static const gchar *
math_text (GvBody *body, const GvOp *op, GvType *held)
{
  const GvType type = choose_math_type (body, op);
  g_autoptr (GString) args = g_string_new (NULL);

  for (guint i = 0; i < gv_op_n_args (op); i++) {
    g_string_append (args, i ? ", " : "");
    if (body->held[op->args[i]] != type)
      g_string_append_printf (args, "(%s) ", gv_types[type].opencl_name);
    g_string_append_printf (args, "v%u", op->args[i]);
  }
  if (op->type == GV_TYPE_I64)
    *held = type;
  return gv_routine_format (body->routine, "%s (%s)",
      define_math (body->routine, op, type), args->str);
}

/* A table that gives a short type is likewise taken to have small entries. */
static gboolean
narrows_entry (GvBody *body, guint from, GvType type)
{
  const GvOp *entry = op_at (body, from);

  if (!body->fast || gv_types[type].size > 2 || !is_constant (body, entry) ||
      !gv_op_has_variables (entry) ||
      !gv_routine_is_for_intel_gpu (body->routine))
    return FALSE;
  body->values_fit &= gv_bounds_fit (entry->bounds, GV_TYPE_I32);
  return TRUE;
}

static const gchar *
integer_cast_text (GvBody *body, guint from, GvType type)
{
  const gboolean narrows = narrows_entry (body, from, type);
  const GvType source = narrows ? GV_TYPE_I32 : body->held[from];
  const GvTypeInfo *held = &gv_types[source], *to = &gv_types[type];
  const gchar *suffix = source == GV_TYPE_I64 ? "L" : "";
  const gchar *text =
      gv_routine_format (body->routine, "%sv%u", narrows ? "(int) " : "", from);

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

/* For f16 it is a float that is yet to be rounded. */
static const gchar *
cast_text (GvBody *body, const GvOp *op)
{
  const guint from = op->args[0];
  const GvType held = body->held[from];
  const gboolean to_integer = gv_type_is_integer (op->type);

  if (to_integer && gv_type_is_integer (held))
    return integer_cast_text (body, from, op->type);
  if (to_integer || (op->type == GV_TYPE_F16 && held == GV_TYPE_F64)) {
    return gv_routine_format (body->routine, "%s_to_%s (v%u)",
        gv_types[held].opencl_name, gv_types[op->type].name, from);
  }
  /* An integer that a float rounds is infinite as f16 anyway. */
  return gv_routine_format (body->routine, "(%s) v%u",
      gv_types[gv_types[op->type].domain].opencl_name, from);
}

const gchar *
gv_ops_stored_value (GvBody *body, const GvOp *store)
{
  const GvOp *value = op_at (body, store->args[0]);

  if (value->code == GV_OP_CAST)
    return cast_text (body, value);
  return gv_routine_format (body->routine, "v%u", store->args[0]);
}

/* -0 is the one start that changes no first term. */
static void
open_loop (GvBody *body, guint tap)
{
  for (guint i = tap; i < body->routine->stage->ops->len; i++) {
    if (op_at (body, i)->code == GV_OP_SUM)
      gv_body_line (body, "float v%u = -0.0f;", i);
  }
  gv_body_line (body, "_Pragma (\"unroll %d\")", UNROLLED_TAPS);
  gv_body_line (body, "for (int v%u = 0; v%u < %u; v%u++) {", tap, tap,
      op_at (body, tap)->n_taps, tap);
  body->held[tap] = GV_TYPE_I32;
  body->depth++;
}

static void
add_to_sum (GvBody *body, guint sum)
{
  gv_body_line (body, "v%u += v%u;", sum, op_at (body, sum)->args[0]);
  body->held[sum] = GV_TYPE_F32;
  if (op_at (body, sum + 1)->code != GV_OP_SUM) {
    body->depth--;
    gv_body_line (body, "}");
  }
}

void
gv_ops_write (GvBody *body, guint index)
{
  const GvOp *op = op_at (body, index);
  GvType held = gv_types[op->type].domain;
  const gchar *text = "sum";

  if (op->code == GV_OP_STORE) {
    gv_address_write (body, op, gv_ops_stored_value (body, op));
    return;
  }
  if (op->code == GV_OP_TAP || op->code == GV_OP_SUM) {
    (op->code == GV_OP_TAP ? open_loop : add_to_sum) (body, index);
    return;
  }

  if (body->fast && held == GV_TYPE_I64 &&
      (gv_types[op->type].size <= 2 || op->code == GV_OP_COORD))
    held = GV_TYPE_I32;
  if (op->code == GV_OP_MATH)
    text = math_text (body, op, &held);
  else if (op->code == GV_OP_CAST)
    text = cast_text (body, op);
  else if (op->code != GV_OP_RESULT)
    text = gv_address_read (body, op);
  if (op->code == GV_OP_CAST && op->type == GV_TYPE_F16)
    text = gv_routine_format (
        body->routine, "f16_from_bits (f16_to_bits (%s))", text);

  body->held[index] = held;
  gv_body_line (
      body, "const %s v%u = %s;", gv_types[held].opencl_name, index, text);
}

guint
gv_ops_cost (const GvRoutine *routine)
{
  guint cost = gv_stage_cost (routine->stage);

  for (guint i = 0; i < routine->stage->ops->len; i++) {
    if (is_corrected (routine, gv_stage_op (routine->stage, i)))
      cost += CORRECTION_COST;
  }
  return cost;
}
