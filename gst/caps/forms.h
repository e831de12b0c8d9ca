/* Routes know plain streams, with one static tensor at most. This adds the
 * other forms to their caps: bundles, and bare bytes.
 *
 * Plain output becomes flexible or bare only for an element that has no use for
 * plain data of any size. Else a size that it asks for would bind no scaler,
 * and a length that it refuses would be misread. */
#pragma once

#include "caps/formats.h"
#include "caps/tensors.h"

/* gst_gpuvec_caps_of_kinds() and gst_gpuvec_template_caps(), with the other
 * forms. gpuvecmix takes no bundles. */
GstCaps *gst_gpuvec_forms_of_kinds (
    GstPadDirection direction, GstGpuvecKinds kinds, gboolean mixing);
GstCaps *gst_gpuvec_forms_template (GstPadDirection direction, gboolean mixing);

/* @results, and after them the other forms in which they can leave. */
GstCaps *gst_gpuvec_forms_widen_output (const GstCaps *results);

/* The other form of @offer for a next element that takes @accepted, if that
 * needs one and there is one; else NULL. */
GstCaps *gst_gpuvec_forms_fall_back (GstCaps *offer, GstCaps *accepted);

/* @caps on a pad of @direction, and the plain streams that they stand for. */
GstCaps *gst_gpuvec_forms_reveal (
    const GstCaps *caps, GstPadDirection direction);

/* Takes what routes through @chain make of @caps, and adds the bundles. */
GstCaps *gst_gpuvec_forms_route_bundles (GstCaps *routed, const GvChain *chain,
    GstPadDirection direction, const GstCaps *caps);

/* Flexible tensors at the frame rate of the first structure of @like. */
GstCaps *gst_gpuvec_forms_flexible (const GstCaps *like);
