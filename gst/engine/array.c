#include "engine/array.h"

#include <math.h>

GvArray *
gv_array_new (GvType type, guint rank, const gsize *shape, GError **error)
{
  gsize count = 1;
  gboolean countable = TRUE;

  for (guint axis = 0; axis < rank; axis++)
    countable &= g_size_checked_mul (&count, count, shape[axis]);

  gpointer data =
      countable ? g_try_malloc_n (MAX (count, 1), gv_types[type].size) : NULL;
  if (!data) {
    gv_fail (error, GV_ERROR_MEMORY,
        "there is not enough memory for its values; use a smaller operand");
    return NULL;
  }

  GvArray *array = g_atomic_rc_box_new0 (GvArray);
  array->type = type;
  array->rank = rank;
  for (guint axis = 0; axis < rank; axis++)
    array->shape[axis] = shape[axis];
  array->count = count;
  array->data = data;
  return array;
}

GvArray *
gv_array_ref (GvArray *array)
{
  return g_atomic_rc_box_acquire (array);
}

static void
clear_array (gpointer data)
{
  GvArray *array = data;

  g_free (array->data);
  g_free (array->skipped);
  g_strfreev (array->doubts);
}

void
gv_array_unref (GvArray *array)
{
  g_atomic_rc_box_release_full (array, clear_array);
}

gint64
gv_array_integer (const GvArray *array, gsize index)
{
  switch (array->type) {
    case GV_TYPE_I8:
      return ((const gint8 *) array->data)[index];
    case GV_TYPE_U8:
      return ((const guint8 *) array->data)[index];
    case GV_TYPE_I16:
      return ((const gint16 *) array->data)[index];
    case GV_TYPE_U16:
      return ((const guint16 *) array->data)[index];
    case GV_TYPE_I32:
      return ((const gint32 *) array->data)[index];
    case GV_TYPE_U32:
      return ((const guint32 *) array->data)[index];
    default:
      return ((const gint64 *) array->data)[index];
  }
}

gdouble
gv_array_real (const GvArray *array, gsize index)
{
  switch (array->type) {
    case GV_TYPE_F16:
      return gv_half_to_float (((const guint16 *) array->data)[index]);
    case GV_TYPE_F32:
      return ((const gfloat *) array->data)[index];
    case GV_TYPE_F64:
      return ((const gdouble *) array->data)[index];
    default:
      return (gdouble) gv_array_integer (array, index);
  }
}

GvNumber
gv_array_entry (const GvArray *array, const guint8 *params, gsize index)
{
  if (params && params[index])
    return (GvNumber){GV_NUMBER_PARAM, .param = params[index] - 1U};
  if (gv_type_is_integer (array->type))
    return gv_number_from_integer (gv_array_integer (array, index));
  return (GvNumber){GV_NUMBER_REAL, .real = gv_array_real (array, index)};
}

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

static void
store_integer (GvArray *array, gsize index, gint64 value)
{
  switch (gv_types[array->type].size) {
    case 1:
      ((guint8 *) array->data)[index] = (guint8) value;
      break;
    case 2:
      ((guint16 *) array->data)[index] = (guint16) value;
      break;
    case 4:
      ((guint32 *) array->data)[index] = (guint32) value;
      break;
    default:
      ((gint64 *) array->data)[index] = value;
  }
}

/* Rounded and saturated as by a cast. */
static gint64
nearest_integer (const GvArray *array, gsize index, GvType type)
{
  const GvBounds range = gv_type_bounds (type);

  if (gv_type_is_integer (array->type))
    return CLAMP (gv_array_integer (array, index), range.min, range.max);

  const gdouble real = rint (gv_array_real (array, index));
  if (isnan (real))
    return 0;
  return real >= (gdouble) range.max ? range.max
                                     : (gint64) MAX (real, (gdouble) range.min);
}

GvArray *
gv_array_convert (GvArray *array, GvType type, GError **error)
{
  if (array->type == type)
    return gv_array_ref (array);

  GvArray *result = gv_array_new (type, array->rank, array->shape, error);
  if (!result)
    return NULL;
  result->origin = array->origin;
  for (gsize i = 0; i < array->count; i++) {
    if (type == GV_TYPE_F32)
      ((gfloat *) result->data)[i] = (gfloat) gv_array_real (array, i);
    else if (type == GV_TYPE_F64)
      ((gdouble *) result->data)[i] = gv_array_real (array, i);
    else
      store_integer (result, i, nearest_integer (array, i, type));
  }
  return result;
}
