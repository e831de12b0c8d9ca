/* Binds buffers to one job of a program, and submits it. It keeps no state. */
#pragma once

#include "engine/runtime/program.h"
#include "stream/allocator.h"

typedef struct {
  gsize offset; /* of the first, from the slice's */
  gssize stride;
} GstGpuvecRows;

/* Whole items somewhere in a buffer. */
typedef struct {
  GstBuffer *buffer;
  gsize offset;
  GstGpuvecRows planes[GV_MAX_PLANES]; /* of video */
} GstGpuvecSlice;

/* Where an element's buffers come from, and who is charged for copies. */
typedef struct {
  GstElement *element;
  GstGpuvecAuthor *author;
  GstGpuvecAllocator *allocator;
  gboolean is_host; /* its device works on mapped memory of any kind */
  GvCounters *counters;
  gsize
      headroom; /* bytes to leave free before output, if that is on the host */
} GstGpuvecSupply;

/* A buffer of @size undefined bytes that the device reads without a copy. */
GstBuffer *gst_gpuvec_job_new_buffer (
    const GstGpuvecSupply *supply, gsize size, GError **error);

/* Fills @job's views and field flags from each input that the plan has, and
 * starts it. The views come as zeros, but for those of surfaces; *@output comes
 * as NULL, unless it is one.
 * *@output is the caller's, also after a failure, and stays NULL if the job
 * completes no frame. It has no metadata; but if
 * @may_overwrite, it may be input 0's buffer, whose reference it then takes. */
gboolean gst_gpuvec_job_submit (const GstGpuvecSupply *supply,
    GvProgram *program, GvJob *job, GstGpuvecSlice inputs[GV_MAX_INPUTS],
    gboolean may_overwrite, GstBuffer **output, GvTicket *ticket,
    GError **error);
