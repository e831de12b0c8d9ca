/* Reads a whole .npy file. */
#pragma once

#include "engine/array.h"

#include <stdio.h>

/* @stream stands at its start and holds @size bytes. Messages do not name the
 * file. */
GvArray *gv_npy_read (
    FILE *stream, gsize size, gsize max_values, GError **error);
