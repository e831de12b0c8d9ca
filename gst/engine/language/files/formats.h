/* The readers behind gv_file_read_array(). Their messages do not name the
 * file. A stream stands at its start and holds @size bytes. */
#pragma once

#include "engine/array.h"

#include <stdio.h>

#define GV_NPY_MAGIC "\x93NUMPY"
#define GV_NPY_MAGIC_SIZE (sizeof GV_NPY_MAGIC - 1)

GvArray *gv_npy_read (
    FILE *stream, gsize size, gsize max_values, GError **error);
GvArray *gv_raw_read (
    FILE *stream, gsize size, GvType type, gsize max_values, GError **error);
GvArray *gv_text_parse (
    const gchar *bytes, gsize size, gsize max_values, GError **error);

#define GV_SIGNATURE_SIZE 512

/* Fails if a file that starts with @start, which is up to GV_SIGNATURE_SIZE
 * bytes, is in a format that has to be converted first. @is_raw is
 * set if its name ends in a type. */
gboolean gv_refuse_foreign (
    const gchar *start, gsize size, gboolean is_raw, GError **error);

/* Whether @count values are at least one, and at most @max_values. */
gboolean gv_check_value_count (gsize count, gsize max_values, GError **error);

/* Reads exactly @size bytes. */
gboolean gv_read_bytes (
    FILE *stream, gpointer bytes, gsize size, GError **error);

/* Fills @array with values stored in @byte_order, such as G_BIG_ENDIAN. */
gboolean gv_read_values (
    FILE *stream, GvArray *array, gint byte_order, GError **error);
