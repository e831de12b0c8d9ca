#include "engine/sources.h"

#include "engine/traits.h"

#include <string.h>

static gboolean
take_list (const GArray *numbers, gsize length, GvType domain, GvSource *source,
    GError **error)
{
  const gsize count = numbers->len;

  if (count != length)
    return gv_fail (error, GV_ERROR_STREAM,
        "the list has %zu numbers, but the vector has %zu elements; give one "
        "number, or one for each",
        count, length);
  if (!(source->table = gv_array_new (domain, 1, &count, error)))
    return FALSE;

  source->kind = GV_SOURCE_TABLE;
  source->repeat = 1;
  for (gsize i = 0; i < count; i++) {
    const GvNumber *number = &g_array_index (numbers, GvNumber, i);

    if (domain == GV_TYPE_I64)
      ((gint64 *) source->table->data)[i] = number->integer;
    else if (domain == GV_TYPE_F32)
      ((gfloat *) source->table->data)[i] = (gfloat) number->real;
    else
      ((gdouble *) source->table->data)[i] = number->real;

    if (number->kind == GV_NUMBER_PARAM) {
      if (!source->params)
        source->params = g_malloc0 (count);
      source->params[i] = (guint8) (number->param + 1);
    }
  }
  return TRUE;
}

/* Gives @sides the value's rank, with each side 1 or the value's own. */
static gboolean
align_shape (const GvOperand *operand, const GvLayout *value,
    gsize sides[GV_MAX_RANK], GError **error)
{
  gsize shape[GV_MAX_RANK];
  const guint rank = gv_operand_shape (operand->array, value->media, shape);
  gboolean fits = TRUE;

  for (guint depth = 1; depth <= MAX (rank, value->rank); depth++) {
    const gsize side = depth <= rank ? shape[rank - depth] : 1;

    if (depth > value->rank) {
      fits &= side == 1;
    } else {
      fits &= side == 1 || side == value->shape[value->rank - depth];
      sides[value->rank - depth] = side;
    }
  }
  if (fits)
    return TRUE;

  g_autofree gchar *has =
      gv_shape_to_string (operand->array->rank, operand->array->shape);
  g_autofree gchar *meets = gv_layout_to_string (value);
  return gv_fail (error, GV_ERROR_STREAM,
      "%s has the shape %s, which does not broadcast to %s; %s", operand->path,
      has, meets,
      value->media == GV_MEDIA_VIDEO
          ? "save it as (C), (H, W) or (H, W, C)"
          : "from the last axis on, each must be the same or 1");
}

/* Repeats @table along the axes of 1 that lie between its other axes. */
static GvArray *
fill_gaps (const GvArray *table, const gsize *sides, const gsize *shape,
    guint rank, GError **error)
{
  const gsize size = gv_types[table->type].size;
  GvArray *filled = gv_array_new (table->type, rank, shape, error);

  for (gsize i = 0; filled && i < filled->count; i++) {
    gsize rest = i, from = 0, stride = 1;

    for (guint axis = rank; axis-- > 0;) {
      from += rest % shape[axis] % sides[axis] * stride;
      rest /= shape[axis];
      stride *= sides[axis];
    }
    memcpy ((guint8 *) filled->data + i * size,
        (const guint8 *) table->data + from * size, size);
  }
  return filled;
}

static gboolean
take_array (const GvOperand *operand, const GvLayout *value, GvType domain,
    GvSource *source, GError **error)
{
  GvArray *array = operand->array;
  gsize sides[GV_MAX_RANK] = {0};

  if (!align_shape (operand, value, sides, error))
    return FALSE;
  if (array->count == 1) {
    source->kind = GV_SOURCE_NUMBER;
    source->number = gv_type_is_integer (array->type)
        ? gv_number_from_integer (gv_array_integer (array, 0))
        : (GvNumber){GV_NUMBER_REAL, .real = gv_array_real (array, 0)};
    return TRUE;
  }

  guint first = 0, end = value->rank;
  gsize period = 1;

  source->repeat = 1;
  while (sides[first] == 1)
    first++;
  while (sides[end - 1] == 1)
    source->repeat *= value->shape[--end];
  for (guint axis = first; axis < end; axis++)
    period *= value->shape[axis];

  g_autoptr (GvArray) table = gv_array_convert (
      array, domain == GV_TYPE_I64 ? array->type : domain, error);
  if (!table)
    return FALSE;
  source->kind = GV_SOURCE_TABLE;
  source->table = period == table->count
      ? g_steal_pointer (&table)
      : fill_gaps (
            table, sides + first, value->shape + first, end - first, error);
  return source->table != NULL;
}

static gboolean
take_number (const GvOperand *operand, GvSource *source)
{
  source->kind = GV_SOURCE_NUMBER;
  source->number = g_array_index (operand->numbers, GvNumber, 0);
  return TRUE;
}

gboolean
gv_source_broadcast (const GvOperand *operand, const GvLayout *value,
    GvType domain, GvSource *source, GError **error)
{
  if (operand->kind == GV_OPERAND_ARRAY)
    return take_array (operand, value, domain, source, error);
  if (operand->numbers->len == 1)
    return take_number (operand, source);
  return take_list (
      operand->numbers, gv_layout_length (value), domain, source, error);
}

gboolean
gv_source_whole (const GvOperand *operand, GvSource *source, GError **error)
{
  if (operand->kind == GV_OPERAND_NUMBERS)
    return take_number (operand, source);

  GvArray *array = operand->array;
  const GvType type = array->type == GV_TYPE_F64 ? GV_TYPE_F32 : array->type;

  source->kind = GV_SOURCE_TABLE;
  source->repeat = 1;
  source->table = gv_array_convert (array, type, error);
  return source->table != NULL;
}

gboolean
gv_product_set_matrix (
    GvProduct *product, const GvOperand *operand, gsize length, GError **error)
{
  GvArray *array = operand->array;
  const gchar *name = operand->path ? operand->path : "the `matrix` property";

  if (array->rank > 2)
    return gv_fail (error, GV_ERROR_STREAM,
        "%s has %u axes; a matrix has one or two", name, array->rank);
  if (array->origin == GV_ARRAY_RAW && array->count % length != 0)
    return gv_fail (error, GV_ERROR_STREAM,
        "%s holds %zu values, which do not make rows of %zu columns, the "
        "length "
        "of the vector; check the file and `length`",
        name, array->count, length);

  product->columns = array->origin == GV_ARRAY_RAW ? length
      : array->rank ? array->shape[array->rank - 1]
                    : 1;
  product->rows = array->count / product->columns;
  if (product->columns != length)
    return gv_fail (error, GV_ERROR_STREAM,
        "%s is %zu x %zu, but the vector has %zu elements; a matrix needs one "
        "column for each input element or channel, and one row for each output",
        name, product->rows, product->columns, length);
  product->matrix = gv_array_convert (array, GV_TYPE_F32, error);
  return product->matrix != NULL;
}
