/* Shares a device between elements through the GstContext handshake. */
#pragma once

#include "engine/runtime/selection.h"
#include "stream/allocator.h"

/* Its structure has the field "allocator". */
#define GST_GPUVEC_CONTEXT_TYPE "gst.gpuvec.device"

/* A device for @request: a neighbour's or the application's if it suits, else a
 * new one, which is announced. If the request has @changed, a device that was
 * opened for the element's earlier one does not count. Posts messages. */
GstGpuvecAllocator *gst_gpuvec_context_obtain (GstElement *element,
    const GvRequest *request, gboolean changed, GError **error);

/* Answers a context query for our type, if @element has a device. */
gboolean gst_gpuvec_context_answer (GstElement *element, GstQuery *query);
