/* NumPy's format: a magic string, a version, the header's length, a Python
 * dictionary with the keys descr, fortran_order and shape, then the values. */
#pragma once

#include "engine/array.h"

#include <stdio.h>

/* @stream stands at its start and holds @size bytes. Messages do not name the
 * file. */
GvArray *gv_npy_read (
    FILE *stream, gsize size, gsize max_values, GError **error);
