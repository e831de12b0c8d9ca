#pragma once

#include <gst/gst.h>

/* Registers gpuvecop and gpuvecmix. @plugin is NULL in a program that links
 * them statically. Touches no driver. */
gboolean gst_gpuvec_register (GstPlugin *plugin);

GType gst_gpuvec_op_get_type (void);
GType gst_gpuvec_mix_get_type (void);
