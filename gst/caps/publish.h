/* Spells the caps of a query so that NNStreamer can read them. Its elements
 * look at the first structure, and warn unless that is tensors. They take
 * `types` and `dimensions` for strings that list `num_tensors` entries, or none
 * if that is open; a choice of dimensions is a critical warning. */
#pragma once

#include <gst/gst.h>

/* At least all that @caps allow, with tensors first. */
GstCaps *gst_gpuvec_caps_publish (const GstCaps *caps);

/* Gives the @given filter, which may be NULL, and replaces *@published, so that
 * they meet where the asker means the same: tensors that are listed without a
 * format are static, and their count may be unsigned. */
GstCaps *gst_gpuvec_caps_align (GstCaps **published, GstCaps *given);

/* Takes published @caps that a filter has narrowed, and spells them so again.
 */
GstCaps *gst_gpuvec_caps_republish (GstCaps *caps);
