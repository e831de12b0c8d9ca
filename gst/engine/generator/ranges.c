#include "engine/generator/ranges.h"

GvBounds
gv_array_bounds (const GvArray *array)
{
  GvBounds bounds = {G_MAXINT64, G_MININT64};

  for (gsize i = 0; i < array->count; i++) {
    const gint64 value = gv_array_integer (array, i);

    bounds.min = MIN (bounds.min, value);
    bounds.max = MAX (bounds.max, value);
  }
  return bounds;
}

static const GvOp *
op_before_cast (const GArray *ops, guint index)
{
  const GvOp *op = index < ops->len ? &g_array_index (ops, GvOp, index) : NULL;

  return op && op->step != GV_STEP_CAST ? op : NULL;
}

gboolean
gv_ops_may_be_narrow (const GArray *ops, guint first, GvType type)
{
  const GvOp *op;

  for (guint i = first; (op = op_before_cast (ops, i)); i++) {
    if (op->operand.kind == GV_SOURCE_STREAM &&
        gv_types[op->operand.stream.layout.type].size > 2)
      return FALSE;
  }
  return gv_types[type].size <= 2;
}

static GvBounds
type_bounds (GvType type)
{
  return (GvBounds){gv_types[type].min, gv_types[type].max};
}

static GvBounds
operand_bounds (const GvSource *source)
{
  switch (source->kind) {
    case GV_SOURCE_NUMBER:
      return (GvBounds){source->number.integer, source->number.integer};
    case GV_SOURCE_TABLE:
      return gv_array_bounds (source->table);
    case GV_SOURCE_STREAM:
      return type_bounds (source->stream.layout.type);
    default:
      return (GvBounds){0, 0};
  }
}

static GvBounds
product_bounds (GvBounds a, GvBounds b)
{
  const gint64 corners[] = {a.min * b.max, a.max * b.min, a.max * b.max};
  GvBounds bounds = {a.min * b.min, a.min * b.min};

  for (guint i = 0; i < G_N_ELEMENTS (corners); i++) {
    bounds.min = MIN (bounds.min, corners[i]);
    bounds.max = MAX (bounds.max, corners[i]);
  }
  return bounds;
}

/* @a and @b fit 32 bits, so nothing here overflows. */
static GvBounds
result_bounds (GvStepId step, GvBounds a, GvBounds b)
{
  switch (step) {
    case GV_STEP_ADD:
      return (GvBounds){a.min + b.min, a.max + b.max};
    case GV_STEP_SUB:
      return (GvBounds){a.min - b.max, a.max - b.min};
    case GV_STEP_MUL:
      return product_bounds (a, b);
    case GV_STEP_MIN:
      return (GvBounds){MIN (a.min, b.min), MIN (a.max, b.max)};
    case GV_STEP_MAX:
      return (GvBounds){MAX (a.min, b.min), MAX (a.max, b.max)};
    case GV_STEP_NEG:
      return (GvBounds){-a.max, -a.min};
    case GV_STEP_ABS:
      return (GvBounds){0, MAX (-a.min, a.max)};
    default:
      return type_bounds (GV_TYPE_I64);
  }
}

static gboolean
fits_32_bits (GvBounds bounds)
{
  return bounds.min >= G_MININT32 && bounds.max <= G_MAXINT32;
}

gboolean
gv_ops_are_narrow (const GArray *ops, guint first, GvType type)
{
  GvBounds value = type_bounds (type);
  const GvOp *op;

  for (guint i = first; (op = op_before_cast (ops, i)); i++) {
    const GvBounds operand = operand_bounds (&op->operand);

    if (!fits_32_bits (value) || !fits_32_bits (operand))
      return FALSE;
    value = result_bounds (op->step, value, operand);
  }
  return fits_32_bits (value);
}
