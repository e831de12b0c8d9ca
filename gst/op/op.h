/* The instance of gpuvecop, for its own files. */
#pragma once

#include <gst/base/gstbasetransform.h>

#include "element/bundles.h"

typedef struct {
  GstBaseTransform parent;
  GstGpuvecParts parts;
  GstGpuvecFramer framer;
  GstGpuvecBundles bundles; /* which take the place of the framer */
  GstGpuvecByteCount sent; /* in a segment of bytes */
  GstPadChainFunction base_chain;
} GstGpuvecOp;

#define SELF(object) ((GstGpuvecOp *) (object))
#define PARENT \
  ((GstBaseTransformClass *) g_type_class_peek (GST_TYPE_BASE_TRANSFORM))
