#include "rig.h"

#include <gst/allocators/allocators.h>

#define FRAME_RATE 25
/* The colorimetry is vivid's. */
#define SOURCE \
  "appsrc name=in%u format=time stream-type=seekable caps=video/x-raw," \
  "format=%s,width=%d,height=%d,framerate=%d/1,colorimetry=2:4:7:1 ! op. "

static gboolean
accept_seek (GstAppSrc *source, guint64 position, gpointer unused)
{
  return TRUE;
}

static GstPadProbeReturn
count_output (GstPad *pad, GstPadProbeInfo *info, gpointer outputs)
{
  g_atomic_int_inc ((gint *) outputs);
  return GST_PAD_PROBE_OK;
}

Rig *
rig_new (const gchar *props, const gchar *format, const gchar *operand_format)
{
  const gchar *formats[] = {format, operand_format};
  g_autoptr (GString) sources = g_string_new (NULL);
  g_autoptr (GstPad) pad = NULL;
  Rig *rig = g_new0 (Rig, 1);

  rig->inputs = operand_format ? 2 : 1;
  for (guint i = 0; i < rig->inputs; i++)
    g_string_append_printf (
        sources, SOURCE, i, formats[i], RIG_WIDTH, RIG_HEIGHT, FRAME_RATE);
  rig->pipeline =
      gv_test_parse ("%s %s ! appsink name=sink sync=false async=false %s",
          operand_format ? RIG_MIX " pairing=position" : RIG_OP, props,
          sources->str);
  rig->element = gv_test_child (rig->pipeline, "op");
  rig->sink = gv_test_child (rig->pipeline, "sink");
  for (guint i = 0; i < rig->inputs; i++) {
    rig->sources[i] = gv_test_child (rig->pipeline, i ? "in1" : "in0");
    g_signal_connect (
        rig->sources[i], "seek-data", G_CALLBACK (accept_seek), NULL);
  }

  pad = gst_element_get_static_pad (rig->element, "src");
  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER, count_output, &rig->outputs, NULL);
  /* Errors on the way to NULL would be lost. */
  gst_pipeline_set_auto_flush_bus (GST_PIPELINE (rig->pipeline), FALSE);
  if (!gst_element_set_state (rig->pipeline, GST_STATE_PLAYING))
    fail ("The pipeline does not start: %.900s",
        gv_test_message (rig->pipeline, GST_MESSAGE_ERROR));
  return rig;
}

Rig *
rig_new_reference (const gchar *format, const gchar *operand_format)
{
  return rig_new ("backend=cpu zero-copy=off", format, operand_format);
}

void
rig_free (Rig *rig)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (rig->pipeline);

  gst_bus_set_flushing (bus, TRUE);
  gv_test_stop (rig->pipeline);
  g_free (rig);
}

gsize
rig_part_size (const gchar *format, guint parts, guint index)
{
  GstVideoInfo info;

  gst_video_info_set_format (
      &info, gst_video_format_from_string (format), RIG_WIDTH, RIG_HEIGHT);
  return (index + 1 < parts ? info.offset[index + 1] : info.size) -
      info.offset[index];
}

GstBuffer *
rig_frame (const gchar *format, guint parts, const int *fds)
{
  g_autoptr (GstAllocator) allocator = gst_dmabuf_allocator_new ();
  GstBuffer *frame = gst_buffer_new ();

  for (guint i = 0; i < parts; i++)
    gst_buffer_append_memory (frame,
        gst_dmabuf_allocator_alloc_with_flags (allocator, fds[i],
            rig_part_size (format, parts, i), GST_FD_MEMORY_FLAG_DONT_CLOSE));
  gst_buffer_add_video_meta (frame, GST_VIDEO_FRAME_FLAG_NONE,
      gst_video_format_from_string (format), RIG_WIDTH, RIG_HEIGHT);
  return frame;
}

void
rig_paint (guint8 *data, gsize size)
{
  static guint32 noise = 1;

  for (gsize i = 0; i < size; i++) {
    noise = noise * 1664525 + 1013904223;
    data[i] = noise >> 24;
  }
}

void
rig_push (Rig *rig, GstBuffer *const *frames)
{
  for (guint i = 0; i < rig->inputs; i++) {
    GstBuffer *buffer = gst_buffer_copy (frames[i]);

    GST_BUFFER_PTS (buffer) = rig->time;
    GST_BUFFER_DURATION (buffer) = GST_SECOND / FRAME_RATE;
    fail_unless_equals_int (
        gst_app_src_push_buffer (GST_APP_SRC (rig->sources[i]), buffer),
        GST_FLOW_OK);
  }
  rig->time += GST_SECOND / FRAME_RATE;
}

GBytes *
rig_pull (Rig *rig)
{
  g_autoptr (GstSample) sample = NULL;

  while (!(sample = gst_app_sink_try_pull_sample (
               GST_APP_SINK (rig->sink), 100 * GST_MSECOND)))
    expect_no_complaint (rig->pipeline);
  return sample_bytes (sample);
}

GBytes *
rig_run (Rig *rig, GstBuffer *const *frames)
{
  rig_push (rig, frames);
  return rig_pull (rig);
}

void
assert_imported (GstElement *pipeline, guint frames)
{
  GstElement *element = gv_test_child (pipeline, "op");

  expect_no_complaint (pipeline);
  fail_unless_equals_uint64 (gv_test_stat (element, "frames-imported"), frames);
  fail_unless_equals_uint64 (gv_test_stat (element, "bytes-staged"), 0);
}

GBytes *
sample_bytes (GstSample *sample)
{
  gpointer data;
  gsize size;

  gst_buffer_extract_dup (
      gst_sample_get_buffer (sample), 0, G_MAXSIZE, &data, &size);
  return g_bytes_new_take (data, size);
}
