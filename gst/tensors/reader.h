/* Finds the tensors in a buffer, and trusts none of its bytes. */
#pragma once

#include "tensors/headers.h"

/* A buffer, whose offsets run through all its memories. */
typedef struct {
  gpointer buffer;
  /* Only asked for bytes that are there. Gives how many it could read. */
  gsize (*extract) (gpointer buffer, gsize offset, gpointer to, gsize size);
  guint n_memories;
  gsize sizes[GST_GPUVEC_MAX_MEMORIES];
} GstGpuvecTensorSource;

/* Sets the offsets of @tensors, which the caps describe. */
gboolean gst_gpuvec_read_static_tensors (
    const GstGpuvecTensorSource *source, GArray *tensors, GError **error);

/* Replaces @tensors by those that the headers describe; at least one. */
gboolean gst_gpuvec_read_flexible_tensors (
    const GstGpuvecTensorSource *source, GArray *tensors, GError **error);
