/* The header of NumPy's format: a magic string, a version, a length, and a
 * Python dictionary with the keys descr, fortran_order and shape. The values
 * follow it. Messages do not name the file. */
#pragma once

#include "engine/error.h"
#include "engine/types.h"

/* So many bytes tell how long the header is. */
#define GV_NPY_START_SIZE 12

typedef struct {
  gsize size; /* in bytes */
  GvType type; /* bool is u8 */
  gboolean is_bool;
  gint byte_order;
  gboolean fortran_order;
  guint rank;
  gsize shape[GV_MAX_RANK];
} GvNpyHeader;

/* @size is at least GV_NPY_START_SIZE, unless the file is shorter. So is
 * *@header_size. */
gboolean gv_npy_header_measure (
    const guint8 *start, gsize size, gsize *header_size, GError **error);
/* @size is what was measured. */
gboolean gv_npy_header_parse (
    const guint8 *bytes, gsize size, GvNpyHeader *header, GError **error);

/* Of its values; G_MAXSIZE if there are too many to count. */
gsize gv_npy_header_count (const GvNpyHeader *header);
/* Fails unless the file ends where its values do. */
gboolean gv_npy_header_check_size (
    const GvNpyHeader *header, guint64 file_size, GError **error);

/* Whether the values can be used as they lie, and else what makes them so. */
gboolean gv_npy_header_is_native (const GvNpyHeader *header);
void gv_npy_make_native (
    const GvNpyHeader *header, guint8 *values, gsize count);

/* For @items of @shape, little-endian and in C order. Its size does not depend
 * on @items. With -1 of them it is a stand-in that no reader accepts. */
GBytes *gv_npy_header_write (
    GvType type, guint rank, const gsize *shape, gint64 items);
