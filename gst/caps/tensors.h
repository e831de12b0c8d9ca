/* NNStreamer's caps for several tensors to a buffer, and for flexible ones. A
 * buffer of either is a bundle. */
#pragma once

#include "tensors/buffer.h"

#define GST_GPUVEC_TENSORS "other/tensors"

/* Of fixed caps, which may be NULL. */
GstGpuvecForm gst_gpuvec_caps_form (const GstCaps *caps);
gboolean gst_gpuvec_caps_are_bundles (const GstCaps *caps);

/* The tensors that @caps list, whatever their format. */
GArray *gst_gpuvec_caps_to_tensors (const GstCaps *caps, GError **error);

/* Caps that list @tensors, with the format and all else of @like. */
GstCaps *gst_gpuvec_caps_for_tensors (
    const GArray *tensors, const GstCaps *like);

/* The ways to describe several static @tensors, with what else @input says.
 * They include those of @accepted, since caps compare the spelling. */
GstCaps *gst_gpuvec_caps_offer_tensors (
    const GArray *tensors, const GstCaps *input, const GstCaps *accepted);

/* How many tensors a `types` or `dimensions` string lists. */
guint gst_gpuvec_count_listed (const gchar *text);
