/* Takes tensors out of buffers, and puts them in, as NNStreamer has them. */
#pragma once

#include <gst/gst.h>

#include "tensors/headers.h"

/* How vectors or tensors lie in the buffers of a stream. */
typedef enum {
  GST_GPUVEC_FORM_PLAIN, /* as the caps say */
  GST_GPUVEC_FORM_FLEXIBLE, /* each tensor after a header */
  GST_GPUVEC_FORM_BYTES, /* nothing but the values */
} GstGpuvecForm;

gboolean gst_gpuvec_buffer_fail_to_map (GError **error);

/* See reader.h. */
gboolean gst_gpuvec_buffer_read_tensors (
    GstBuffer *buffer, GstGpuvecForm form, GArray *tensors, GError **error);

/* The values of a tensor that has been read, or @with_header all of a flexible
 * one. It shares @buffer's memory. */
GstBuffer *gst_gpuvec_buffer_cut_tensor (
    GstBuffer *buffer, const GstGpuvecTensor *tensor, gboolean with_header);

/* Makes a writable buffer of values a flexible tensor. That waits for them, and
 * copies them unless their memory is writable and has room before it. */
gboolean gst_gpuvec_buffer_add_header (
    GstBuffer *buffer, const GstGpuvecTensor *tensor, GError **error);

/* Appends the memory of each of @parts, which are buffers that @tensors
 * describe, to the empty @buffer. Those that share the last are copied. */
gboolean gst_gpuvec_buffer_join_tensors (GstBuffer *buffer,
    const GPtrArray *parts, const GArray *tensors, GstGpuvecForm form,
    GError **error);
