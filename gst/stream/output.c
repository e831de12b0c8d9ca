#include "stream/output.h"

#include <gst/audio/audio.h>
#include <gst/video/video.h>

#include "stream/frame.h"
#include "stream/geometry.h"
#include "stream/metas.h"

/* Silence plus one is not silence. */
#define FLAGS_NOT_KEPT \
  (GST_BUFFER_FLAG_GAP | GST_BUFFER_FLAG_TAG_MEMORY | \
      (GST_MINI_OBJECT_FLAG_LAST - 1))

#define FLAGS_OF_FIELDS \
  (GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF | \
      GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD)

static gboolean
has_geometry (const GvPlan *plan)
{
  return plan->mapping.kind != GV_MAPPING_NONE;
}

static gboolean
tag_still_holds (const GvPlan *plan, const gchar *tag)
{
  static const gchar *const of_frames[] = {GST_META_TAG_VIDEO_STR,
      GST_META_TAG_VIDEO_SIZE_STR, GST_META_TAG_VIDEO_ORIENTATION_STR, NULL};
  static const gchar *const of_samples[] = {
      GST_META_TAG_AUDIO_STR, GST_META_TAG_AUDIO_RATE_STR, NULL};

  if (plan->output.media == GV_MEDIA_VIDEO && has_geometry (plan))
    return g_str_equal (tag, GST_META_TAG_VIDEO_STR);
  if (plan->output.media == GV_MEDIA_VIDEO)
    return plan->keeps_pixels && g_strv_contains (of_frames, tag);
  if (plan->output.media != GV_MEDIA_AUDIO)
    return FALSE;
  return g_strv_contains (of_samples, tag) ||
      (g_str_equal (tag, GST_META_TAG_AUDIO_CHANNELS_STR) &&
          gv_layout_same_shape (&plan->inputs[0], &plan->output));
}

static gboolean
meta_still_holds (const GvPlan *plan, const GstMeta *meta)
{
  const GType api = meta->info->api;

  if (api == GST_AUDIO_LEVEL_META_API_TYPE || api == GST_AUDIO_META_API_TYPE ||
      api == GST_VIDEO_META_API_TYPE || api == GST_PARENT_BUFFER_META_API_TYPE)
    return FALSE;
  if (gst_gpuvec_geometry_is_meta (meta))
    return gst_gpuvec_geometry_passes (plan);
  /* It has no tags, although it has coordinates. */
  if (api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE &&
      (has_geometry (plan) ||
          (plan->output.media == GV_MEDIA_VIDEO && !plan->keeps_pixels)))
    return FALSE;
  if (api == GST_VIDEO_CROP_META_API_TYPE &&
      gst_gpuvec_crop_places_frame (
          (const GstVideoCropMeta *) meta, &plan->inputs[0]))
    return FALSE;
  for (const gchar *const *tag = gst_meta_api_type_get_tags (api); tag && *tag;
       tag++) {
    if (!tag_still_holds (plan, *tag))
      return FALSE;
  }
  return TRUE;
}

static void
copy_metas (const GvPlan *plan, GstBuffer *from, GstBuffer *to)
{
  gpointer state = NULL;
  GstMeta *meta;

  while ((meta = gst_buffer_iterate_meta (from, &state))) {
    if (meta_still_holds (plan, meta))
      gst_gpuvec_meta_copy (meta, from, to);
  }
}

static gboolean
all_metas_hold (const GvPlan *plan, GstBuffer *buffer)
{
  gpointer state = NULL;
  const GstMeta *meta;

  while ((meta = gst_buffer_iterate_meta (buffer, &state))) {
    if (!meta_still_holds (plan, meta))
      return FALSE;
  }
  return TRUE;
}

static void
apply_stamp (GstBuffer *buffer, const GstGpuvecStamp *stamp)
{
  GST_BUFFER_PTS (buffer) = stamp->pts;
  GST_BUFFER_DTS (buffer) = stamp->dts;
  GST_BUFFER_DURATION (buffer) = stamp->duration;
  GST_BUFFER_OFFSET (buffer) = stamp->offset;
  GST_BUFFER_OFFSET_END (buffer) = stamp->offset_end;
  GST_BUFFER_FLAG_UNSET (buffer, GST_BUFFER_FLAG_GAP);
  GST_BUFFER_FLAG_SET (buffer, stamp->flags & ~(guint) FLAGS_NOT_KEPT);
}

/* No meta of one buffer holds for frames, which are cut across buffers. */
static GstFlowReturn
make_frames (GstGpuvecRunner *runner, GstGpuvecFramer *framer,
    GstGpuvecSlice slices[GV_MAX_INPUTS], gsize items, GstBuffer **output)
{
  GstGpuvecTimeline *timeline = gst_gpuvec_runner_timeline (runner);
  GstGpuvecStamp stamp;

  slices[0] = items ? gst_gpuvec_framer_take (framer, items, &stamp)
                    : (GstGpuvecSlice){NULL};

  const GstFlowReturn flow =
      gst_gpuvec_runner_run (runner, slices, items, FALSE, output);
  const GvProgress progress = gst_gpuvec_runner_progress (runner);
  gst_clear_buffer (&slices[0].buffer);
  if (flow == GST_FLOW_OK && items > 0)
    gst_gpuvec_timeline_note (timeline, progress.input - items, items, &stamp);
  if (*output) {
    const GvPlan *plan = gst_gpuvec_runner_plan (runner);
    const gsize frames = gv_layout_is_framed (&plan->output)
        ? 1
        : gst_buffer_get_size (*output) / plan->item_size[GV_SLOT_OUTPUT];

    stamp =
        gst_gpuvec_timeline_stamp (timeline, progress.output - frames, frames);
    apply_stamp (*output, &stamp);
  }
  return flow;
}

GstFlowReturn
gst_gpuvec_output_make (GstGpuvecRunner *runner, GstGpuvecFramer *framer,
    GstGpuvecSlice slices[GV_MAX_INPUTS], gsize items, GstBuffer **output)
{
  const GvPlan *plan = gst_gpuvec_runner_plan (runner);
  GstGpuvecStamp stamp;

  if (plan->last_section > 0)
    return make_frames (runner, framer, slices, items, output);
  slices[0] = gst_gpuvec_framer_take (framer, items, &stamp);
  if (has_geometry (plan))
    stamp.flags &= ~(guint) FLAGS_OF_FIELDS;

  const GstFlowReturn flow = gst_gpuvec_runner_run (runner, slices, items,
      plan->allows_in_place && !has_geometry (plan) &&
          all_metas_hold (plan, slices[0].buffer),
      output);
  if (flow == GST_FLOW_OK) {
    apply_stamp (*output, &stamp);
    if (slices[0].buffer) {
      copy_metas (plan, slices[0].buffer, *output);
      if (gv_layout_is_framed (&plan->output))
        gst_gpuvec_geometry_add (
            plan, gst_gpuvec_runner_params (runner), slices[0].buffer, *output);
    }
  }
  gst_clear_buffer (&slices[0].buffer);
  return flow;
}
