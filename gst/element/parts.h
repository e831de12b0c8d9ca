/* What gpuvecop and gpuvecmix are both made of. The members never change after
 * the init, so any thread may read them; each part's header has its rules. */
#pragma once

#include "element/changes.h"

typedef struct {
  GstElement *element;
  GstPad *srcpad;
  gboolean mixing;

  /* Each uses only those before it. */
  GstGpuvecReporter *reporter;
  GstGpuvecRunner *runner;
  GstGpuvecStats *stats;
  GstGpuvecProperties *properties;
  GstGpuvecSetup *setup;
  GstGpuvecFollower *follower;
  GstGpuvecChanges *changes;
} GstGpuvecParts;

void gst_gpuvec_parts_init (GstGpuvecParts *parts, GstElement *element,
    GstPad *srcpad, gboolean mixing);
void gst_gpuvec_parts_clear (GstGpuvecParts *parts);

/* While no stream runs. A start that fails posts why, and stops again. */
gboolean gst_gpuvec_parts_start (const GstGpuvecParts *parts);
void gst_gpuvec_parts_stop (const GstGpuvecParts *parts);

/* Streaming. As gst_gpuvec_output_make (), with the numbers of these very
 * @items, which are at most gst_gpuvec_follower_max_items (). */
GstFlowReturn gst_gpuvec_parts_make_output (const GstGpuvecParts *parts,
    GstGpuvecFramer *framer, GstGpuvecSlice slices[GV_MAX_INPUTS], gsize items,
    GstBuffer **output);

/* Streaming. Posts *@output, which the runner has just made, if `post-messages`
 * asks for that, gives a flexible tensor its header, and keeps a padded frame
 * within @segment. @rate is that of audio, or 0. Unless the flow is OK, it
 * unrefs and clears *@output. */
GstFlowReturn gst_gpuvec_parts_post_result (const GstGpuvecParts *parts,
    const GstSegment *segment, gint rate, GstBuffer **output);

/* Adds the chain's part to what the base class has answered downstream. Returns
 * TRUE. */
gboolean gst_gpuvec_parts_amend_answer (
    const GstGpuvecParts *parts, GstQuery *query);
