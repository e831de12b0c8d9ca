/* Translates between fixed caps and layouts. */
#pragma once

#include "caps/formats.h"
#include "engine/error.h"

/* NULL ones are too. */
gboolean gst_gpuvec_caps_are_untyped (const GstCaps *caps);

/* Untyped caps give a layout of rank 0. */
gboolean gst_gpuvec_caps_to_layout (
    const GstCaps *caps, GvLayout *layout, GError **error);

/* What a query's @filter, which may be NULL, leaves of @caps, in its order. */
GstCaps *gst_gpuvec_caps_narrow (GstCaps *caps, GstCaps *filter);

/* The sample rate of audio caps, else 0. */
gint gst_gpuvec_caps_rate (const GstCaps *caps);

/* Offers a tensor's shape as "dimensions", in every spelling. */
void gst_gpuvec_set_dimensions (
    GstStructure *structure, const GvLayout *layout);

/* The ways to describe @output, best first, with what else @input says. Of
 * that, a new picture has only the frame rate. */
GstCaps *gst_gpuvec_caps_for_output (
    const GvLayout *output, const GstCaps *input, gboolean is_new_picture);

/* New channels are whatever downstream calls them: adds to @offer the
 * same audio with the channel mask left open. */
void gst_gpuvec_caps_offer_any_mask (GstCaps *offer);

/* What to do about @caps that were refused, if they are unpositioned audio. */
const gchar *gst_gpuvec_caps_advise_on_mask (const GstCaps *caps);

/* What to do if the next element refuses @offer for being video, for being
 * none, or for not being YUV; else NULL. */
const gchar *gst_gpuvec_caps_advise_on_video (
    GstCaps *offer, GstCaps *accepted);

/* Fails if the next element, which takes @accepted, takes none of @offer. */
gboolean gst_gpuvec_caps_check_output (
    GstCaps *offer, GstCaps *accepted, GError **error);

/* Fixes @offer for a next element that takes @wanted, if it takes any. */
GstCaps *gst_gpuvec_caps_fixate_output (
    GstCaps *offer, GstCaps *wanted, GError **error);
