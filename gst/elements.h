#pragma once

#include <gst/gst.h>

/* Registers gpuvecop and gpuvecmix. @plugin is NULL in a program that links
 * them statically. Touches no driver. */
gboolean gst_gpuvec_register (GstPlugin *plugin);
