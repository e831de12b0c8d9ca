/* What lets decodebin open a .npy file. */
#pragma once

#include <gst/gst.h>

#define GST_GPUVEC_NPY_CAPS "application/x-npy"

gboolean gst_gpuvec_npy_register_typefinder (GstPlugin *plugin);

/* decodebin knows only audio, video and text as raw, and would look for a
 * decoder of vectors. If @parser is in one, this has it expose @parser's pad.
 */
void gst_gpuvec_npy_end_autoplugging (GstElement *parser);

/* Fails inside decodebin3, which would wait for ever for a stream that it
 * knows. */
gboolean gst_gpuvec_npy_check_bin (GstElement *parser, GError **error);

/* decodebin and parsebin drop the errors of an element that they have only just
 * started, and would then wait for ever. So in one of those, the bin posts it.
 */
void gst_gpuvec_npy_post_error (GstElement *parser, const GError *error);
