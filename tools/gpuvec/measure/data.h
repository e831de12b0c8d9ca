/* Random arrays, and files and blocks that hold them. */
#pragma once

#include "engine/array.h"
#include "engine/runtime/block.h"

/* Uniform from @low up to @high, and different in every call. @type is u8, i16,
 * u16, i32 or f32. @shape ends with 0. */
GvArray *gv_data_random (
    GvType type, const gsize *shape, gdouble low, gdouble high, GError **error);
/* @size random bytes. */
GvArray *gv_data_random_bytes (gsize size, GError **error);

static inline gsize
gv_data_size (const GvArray *array)
{
  return array->count * gv_types[array->type].size;
}

gboolean gv_data_save_npy (
    const GvArray *array, const gchar *path, GError **error);

/* Returns @size if @copy starts with that many bytes of @original, else 0. */
gsize gv_data_check_copy (
    const GvArray *original, gconstpointer copy, gsize size, GError **error);

/* A stream block of @size bytes that starts as a copy of @array, or with all
 * bits set if that is NULL. */
GvBlock *gv_data_to_block (
    GvDevice *device, const GvArray *array, gsize size, GError **error);
