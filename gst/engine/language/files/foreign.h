/* Formats in which people keep arrays, and which are not read here. Renaming
 * such a file would load its header and its compressed bytes as values. */
#pragma once

#include "engine/error.h"

#define GV_SIGNATURE_SIZE 512

/* Fails if a file that starts with @start, which is up to GV_SIGNATURE_SIZE
 * bytes, is in a format that has to be converted first. @is_raw is
 * set if its name ends in a type. */
gboolean gv_refuse_foreign (
    const gchar *start, gsize size, gboolean is_raw, GError **error);
