/* Reads the files that a chain names. Messages name the file. */
#pragma once

#include "engine/array.h"

#define GV_MAX_TEXT_FILE_SIZE ((gsize) 256 << 20)

/* Reads a .npy, raw or text file, chosen by its name. The result has at least
 * one value; bool arrives as u8. A file with more than @max_values values is
 * refused, before memory is allocated for them where the format tells. */
GvArray *gv_file_read_array (
    const gchar *path, gsize max_values, GError **error);

/* The same for the @bytes of a .npy file, which messages call @name. */
GvArray *gv_bytes_read_array (
    const gchar *name, GBytes *bytes, gsize max_values, GError **error);

/* The whole of a regular file, with a NUL after it that @size does not count.
 * A file over @max_size is refused unread, and a FIFO does not block. */
gchar *gv_file_read (
    const gchar *path, gsize max_size, gsize *size, GError **error);
