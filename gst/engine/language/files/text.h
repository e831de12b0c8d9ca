/* A table of numbers in text. One pass checks and counts the cells, and a
 * second stores them, so memory is the text and 8 bytes a cell. */
#pragma once

#include "engine/array.h"

/* Messages do not name the file. */
GvArray *gv_text_parse (
    const gchar *bytes, gsize size, gsize max_values, GError **error);
