/* Planar, YUV and Bayer video: where its samples lie and what they mean, as
 * libgstvideo has it. */
#pragma once

#include <gst/video/video.h>

#include "engine/error.h"
#include "engine/layout.h"

/* What a format says by itself, with sides of 1. */
GvLayout gst_gpuvec_planar_layout (GstVideoFormat format);
GvLayout gst_gpuvec_bayer_layout (
    const gchar *pattern, guint bits, gboolean is_big_endian);

/* Adds what fixed caps say to such a @layout, which has their sides. */
gboolean gst_gpuvec_encoding_read (
    const GstStructure *structure, GvLayout *layout, GError **error);

/* Of fixed YUV caps that have none. */
GstVideoColorimetry gst_gpuvec_default_colorimetry (gsize width, gsize height);

/* Fails unless each buffer is a frame with its rows in order. */
gboolean gst_gpuvec_check_interlacing (
    const GstStructure *structure, GError **error);
