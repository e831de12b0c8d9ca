/* Why frames are copied, from the debug log. A program that uses this prints
 * that only if GST_DEBUG is set. */
#pragma once

#include <glib.h>

/* Starts to collect them, or starts again. */
void watch_reasons (void);
/* The latest for "input 0" or "the output", or NULL. */
const gchar *reason_for (const gchar *stream);
