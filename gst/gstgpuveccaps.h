/* Translates between fixed caps and layouts. */
#pragma once

#include "engine/error.h"
#include "gstgpuvecformats.h"

/* Untyped caps, or NULL, give a layout of rank 0. */
gboolean gst_gpuvec_caps_to_layout (
    const GstCaps *caps, GvLayout *layout, GError **error);

/* The sample rate of audio caps, else 0. */
gint gst_gpuvec_caps_rate (const GstCaps *caps);

/* Reads a tensor's "dimensions" into @layout's shape. */
gboolean gst_gpuvec_parse_dimensions (const gchar *text, GvLayout *layout);

/* The ways to describe @output, best first, with what else @input says. */
GstCaps *gst_gpuvec_caps_for_output (
    const GvLayout *output, const GstCaps *input);

/* Fails if the next element, which takes @accepted, takes none of @offer. */
gboolean gst_gpuvec_caps_check_output (
    GstCaps *offer, GstCaps *accepted, GError **error);

/* Fixes @offer as the peer of @srcpad prefers, or by itself if @srcpad is NULL.
 * Fails if the peer takes none of it. */
GstCaps *gst_gpuvec_caps_fixate_output (
    GstCaps *offer, GstPad *srcpad, GError **error);
