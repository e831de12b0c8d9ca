/* Binary values: a raw file, and the body of a .npy file. */
#pragma once

#include "engine/array.h"

#include <stdio.h>

/* @stream stands at its start and holds @size bytes. Messages do not name the
 * file. */
GvArray *gv_raw_read (
    FILE *stream, gsize size, GvType type, gsize max_values, GError **error);

/* Whether @count values are at least one, and at most @max_values. */
gboolean gv_check_value_count (gsize count, gsize max_values, GError **error);

/* Reads exactly @size bytes. */
gboolean gv_read_bytes (
    FILE *stream, gpointer bytes, gsize size, GError **error);

/* Says that a file ends too early. Returns FALSE. */
gboolean gv_fail_truncated (GError **error);

/* Reverses each of @count values of @size bytes, which need not be aligned. */
void gv_swap_bytes (guint8 *values, gsize count, gsize size);
