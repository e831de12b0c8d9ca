/* Any GStreamer element as a contender. */
#pragma once

#include "race.h"

#include <gst/gst.h>

typedef struct {
  /* Floating, or NULL if it is not installed. With several inputs it has
   * request pads sink_%u. */
  GstElement *element;
  const gchar *gain; /* its property that a workload fades */
  const gchar *output_caps; /* NULL leaves them to the element */
  gdouble slack; /* as in gv_workload_check() */
  /* Stands in for gv_workload_check(), if the result has a form of its own. */
  gsize (*check) (const GvWorkload *workload, gconstpointer output, gsize size,
      gdouble slack, GError **error);

  /* FALSE times one push of a buffer that was just filled and is writable. TRUE
   * times a stream, in which a few filled buffers go round. */
  gboolean overlaps;
  gboolean with_queue; /* a queue follows the element */
  gboolean with_checksum; /* see GvContender */
} GvPipelineParams;

/* Input buffers come from the allocator that the element proposes. Each result
 * is mapped, and a word of each of its pages is read. */
GvContender *gv_pipeline_new (
    const GvWorkload *workload, const GvPipelineParams *params, GError **error);

/* For a contender that feeds or reads elements in its own way. The pad has no
 * parent, and takes any event. */
GstPad *gv_pipeline_new_pad (GstPadDirection direction, const gchar *caps_text);
void gv_pipeline_start_stream (GstPad *pad, GstCaps *caps);
