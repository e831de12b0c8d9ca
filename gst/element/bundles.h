/* gpuvecop's input, while it has several or flexible tensors to a buffer. The
 * set-up meets flexible ones as caps that list them, whenever a buffer brings
 * others than the last. For the streaming thread; failures are posted. */
#pragma once

#include <gst/base/gstbasetransform.h>

#include "element/parts.h"

typedef struct {
  GstBaseTransform *base;
  GstBaseTransformClass *base_class;
  const GstGpuvecParts *parts;

  GstCaps *caps; /* NULL while the input is anything else */
  GArray *planned; /* the tensors that the plan is for, or NULL */
  GArray *tensors; /* of the latest buffer */
  GQueue held; /* events that must not come before the output's caps */
} GstGpuvecBundles;

/* Forgets the stream. */
void gst_gpuvec_bundles_reset (GstGpuvecBundles *self);
/* The input's new caps are not those of bundles. */
void gst_gpuvec_bundles_end (GstGpuvecBundles *self);
/* They are. */
gboolean gst_gpuvec_bundles_take_caps (GstGpuvecBundles *self, GstCaps *caps);

/* Gives any @event of the input to the base class, now or once the output has
 * caps. */
gboolean gst_gpuvec_bundles_pass_event (
    GstGpuvecBundles *self, GstEvent *event);

/* For any @buffer. Finds its tensors, and has a plan made for them. */
GstFlowReturn gst_gpuvec_bundles_admit (
    GstGpuvecBundles *self, GstBuffer *buffer);
/* Takes the @buffer that was admitted last. */
GstFlowReturn gst_gpuvec_bundles_run (
    GstGpuvecBundles *self, GstBuffer *buffer, GstBuffer **output);
