/* Runs buffers through a runner's program: bind, submit, and hand on at once.
 * For the streaming thread. Failures are posted on the bus. */
#pragma once

#include "element/runner.h"

/* Whole items somewhere in a buffer. */
typedef struct {
  GstBuffer *buffer;
  gsize offset;
  gssize stride; /* of video rows */
} GstGpuvecSlice;

/* A buffer of @size undefined bytes that the device reads without a copy. */
GstBuffer *gst_gpuvec_job_new_buffer (
    GstGpuvecRunner *runner, gsize size, GError **error);

/* Starts the chain on @items of each input that the plan has. *@output has no
 * metadata; but if @may_overwrite, it may be input 0's buffer, whose reference
 * it then takes. */
GstFlowReturn gst_gpuvec_job_run (GstGpuvecRunner *runner,
    GstGpuvecSlice inputs[GV_MAX_INPUTS], gsize items, gboolean may_overwrite,
    GstBuffer **output);

/* Waits for all jobs. Not OK if any result is lost or an error was posted. */
GstFlowReturn gst_gpuvec_job_drain (GstGpuvecRunner *runner);
