/* An operand's values: C order, host byte order. Reference counted, and not
 * changed once it is shared, so any thread may read it. */
#pragma once

#include "engine/error.h"
#include "engine/types.h"

/* Formats differ in how much they say about the shape. */
typedef enum {
  GV_ARRAY_SHAPED, /* the shape is exact */
  GV_ARRAY_RAW, /* rank 1; as a matrix it is as wide as the stream's vector */
  GV_ARRAY_TEXT, /* rank 2, i64 or f64; one row or column is also a vector */
} GvArrayOrigin;

typedef struct {
  GvType type;
  GvArrayOrigin origin;
  guint rank; /* 0 for a single number */
  gsize shape[GV_MAX_RANK];
  gsize count;
  gpointer data; /* from g_malloc */

  /* What the reader of a text file has to tell; otherwise NULL. */
  gchar *skipped; /* such as "lines 1-2, column 1 (an index)" */
  GStrv doubts; /* other readings that the file allows */
} GvArray;

/* The values are left for the caller to fill. Fails if memory is short. */
GvArray *gv_array_new (
    GvType type, guint rank, const gsize *shape, GError **error);
GvArray *gv_array_ref (GvArray *array);
void gv_array_unref (GvArray *array);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvArray, gv_array_unref)

gdouble gv_array_real (const GvArray *array, gsize index);
/* If @params is not NULL, it has a byte for each value, and a byte of N + 1
 * replaces that by pN. */
GvNumber gv_array_entry (
    const GvArray *array, const guint8 *params, gsize index);
/* Only for integer arrays. */
gint64 gv_array_integer (const GvArray *array, gsize index);
GvBounds gv_array_bounds (const GvArray *array);

/* @array as f32 or f64, by way of f64, or as the nearest integers of a type. If
 * the type is already right, another reference. */
GvArray *gv_array_convert (GvArray *array, GvType type, GError **error);
