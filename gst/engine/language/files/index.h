/* pandas and R write a name or a number before each row, and show it only by
 * the shape of the header, or by quotes. */
#pragma once

#include "engine/language/files/table.h"

/* Comes after gv_table_find(), and may find that a row of numbers is a header.
 */
gboolean gv_table_find_index (
    GvTable *table, GvRemarks *remarks, GError **error);
