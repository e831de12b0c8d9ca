/* From a file's bytes to UTF-8 text that may hold a table. */
#pragma once

#include "engine/error.h"
#include "engine/language/files/cells.h"

/* @text points into @bytes, or into @decoded, which is for g_free() even on
 * failure. */
gboolean gv_plain_text (const gchar *bytes, gsize size, GvSpan *text,
    gchar **decoded, GError **error);
