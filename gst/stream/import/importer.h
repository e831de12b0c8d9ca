/* Chooses for each frame of an element whether the device uses it where it
 * lies, or it is copied. For the streaming thread. */
#pragma once

#include "stream/job.h"

typedef enum {
  GST_GPUVEC_ZERO_COPY_AUTO,
  GST_GPUVEC_ZERO_COPY_REQUIRE,
  GST_GPUVEC_ZERO_COPY_OFF,
} GstGpuvecZeroCopy;

typedef struct GstGpuvecImporter GstGpuvecImporter;

/* @supply outlives it. */
GstGpuvecImporter *gst_gpuvec_importer_new (
    const GstGpuvecSupply *supply, GstGpuvecZeroCopy mode);
void gst_gpuvec_importer_free (GstGpuvecImporter *self);

/* A new program gets another try at what failed for the last. */
void gst_gpuvec_importer_retry (GstGpuvecImporter *self);

/* Takes downstream's pool from its answer to @query, if that has VA surfaces.
 */
void gst_gpuvec_importer_note_allocation (
    GstGpuvecImporter *self, GstQuery *query);

/* Sets @job's surfaces and their views, and adapts @program to them. If the
 * output is one, *@output becomes its buffer, which is the caller's also after
 * a failure. It waits for their fences. Call the end in any case. */
gboolean gst_gpuvec_importer_begin (GstGpuvecImporter *self, GvProgram *program,
    GvJob *job, const GstGpuvecSlice inputs[GV_MAX_INPUTS], GstBuffer **output,
    GError **error);
/* Waits for the job's @ticket if it has surfaces, since our kernels leave no
 * fence for others. @ticket is 0 if it has not started. */
gboolean gst_gpuvec_importer_end (
    GstGpuvecImporter *self, GvJob *job, GvTicket ticket, GError **error);
