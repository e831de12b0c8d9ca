/* Flags, metas, strides and byte positions, where they do not line up with the
 * vectors. */
#include "gvtest.h"

#include <gst/audio/audio.h>
#include <gst/video/video.h>

#define STEREO \
  "audio/x-raw, format=F32LE, layout=interleaved, rate=8000, channels=2"

static GstBuffer *
push_flagged (GstHarness *harness, gsize size, GstBufferFlags flags)
{
  GstBuffer *buffer = gst_buffer_new_wrapped (g_malloc0 (size), size);

  GST_BUFFER_FLAG_SET (buffer, flags);
  return gst_harness_push_and_pull (harness, buffer);
}

GST_START_TEST (flags_stay_at_their_end_of_a_cut_buffer)
{
  const GstBufferFlags ends = GST_BUFFER_FLAG_RESYNC | GST_BUFFER_FLAG_MARKER;
  GstHarness *harness = gv_test_harness (STEREO, "gpuvecop op=inc");
  g_autoptr (GstBuffer) whole = push_flagged (harness, 8, ends);
  g_autoptr (GstBuffer) start = push_flagged (harness, 12, ends);
  g_autoptr (GstBuffer) end = push_flagged (harness, 4, 0);

  fail_unless_equals_int (GST_BUFFER_FLAGS (whole) & ends, ends);
  fail_unless_equals_int (
      GST_BUFFER_FLAGS (start) & ends, GST_BUFFER_FLAG_RESYNC);
  fail_unless_equals_int (
      GST_BUFFER_FLAGS (end) & ends, GST_BUFFER_FLAG_MARKER);
  gst_harness_teardown (harness);
}
GST_END_TEST;

/* Vectors of 12 bytes become vectors of 8. */
GST_START_TEST (a_seek_in_bytes_takes_in_each_vector_that_it_touches)
{
  GstHarness *harness = gv_test_harness (
      NULL, "gpuvecop op=sgemv matrix=\"<<1.0,0.0,0.0>,<0.0,1.0,1.0>>\"");
  g_autoptr (GstEvent) seek = NULL;
  gint64 start, stop;

  gv_test_push (harness, GV_VALUES (gfloat, 1, 2, 3));
  fail_unless (gst_harness_push_upstream_event (harness,
      gst_event_new_seek (1, GST_FORMAT_BYTES, GST_SEEK_FLAG_NONE,
          GST_SEEK_TYPE_SET, 8 + 7, GST_SEEK_TYPE_SET, 3 * 8 + 1)));
  do {
    gst_clear_event (&seek);
    seek = gst_harness_try_pull_upstream_event (harness);
    fail_unless (seek != NULL);
  } while (GST_EVENT_TYPE (seek) != GST_EVENT_SEEK);

  gst_event_parse_seek (seek, NULL, NULL, NULL, NULL, &start, NULL, &stop);
  fail_unless_equals_int64 (start, 12);
  fail_unless_equals_int64 (stop, 48);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (a_meta_about_channels_lasts_as_long_as_they_do)
{
  static const GstAudioChannelPosition stereo[] = {
      GST_AUDIO_CHANNEL_POSITION_FRONT_LEFT,
      GST_AUDIO_CHANNEL_POSITION_FRONT_RIGHT};
  static const GstAudioChannelPosition mono = GST_AUDIO_CHANNEL_POSITION_MONO;
  static const gfloat weights[] = {0.5f, 0.5f};
  const gfloat *matrix[] = {weights};
  const gboolean mixes = __i__;
  GstHarness *harness = gv_test_harness (STEREO, "gpuvecop %s",
      mixes ? "op=sgemv matrix=\"<<0.5,0.5>>\"" : "op=inc");
  GstBuffer *buffer = gst_buffer_new_memdup (GV_VALUES (gfloat, 1, 3));

  gst_buffer_add_audio_downmix_meta (buffer, stereo, 2, &mono, 1, matrix);

  g_autoptr (GstBuffer) result = gst_harness_push_and_pull (harness, buffer);
  fail_unless_equals_int (
      gst_buffer_get_audio_downmix_meta (result) == NULL, mixes);
  gst_harness_teardown (harness);
}
GST_END_TEST;

/* A GPU cannot load these pixels where they lie, though a CPU's driver can. */
GST_START_TEST (rows_in_device_memory_may_start_inside_a_pixel)
{
  static const guint16 rows[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};
  gsize offset[GST_VIDEO_MAX_PLANES] = {0};
  gint stride[GST_VIDEO_MAX_PLANES] = {sizeof rows[0] + 1};
  GstHarness *harness = gv_test_harness (
      "video/x-raw, format=GRAY16_LE, width=3, height=3, framerate=1/1",
      "gpuvecop op=inc");
  GstBuffer *frame = gst_buffer_make_writable (push_flagged (harness, 24, 0));
  const guint64 staged = gv_test_stat (harness->element, "bytes-staged");

  for (guint y = 0; y < G_N_ELEMENTS (rows); y++)
    gst_buffer_fill (frame, (gsize) y * stride[0], rows[y], sizeof rows[y]);
  gst_buffer_add_video_meta_full (frame, GST_VIDEO_FRAME_FLAG_NONE,
      GST_VIDEO_FORMAT_GRAY16_LE, 3, 3, 1, offset, stride);
  fail_unless_equals_int (gst_harness_push (harness, frame), GST_FLOW_OK);
  gv_assert_pull (
      harness, GV_VALUES (guint16, 2, 3, 4, 0, 5, 6, 7, 0, 8, 9, 10, 0));
  fail_unless (gv_test_on_cpu () ||
      gv_test_stat (harness->element, "bytes-staged") > staged);
  gst_harness_teardown (harness);
}
GST_END_TEST;

static Suite *
framing_suite (void)
{
  Suite *suite = suite_create ("framing");
  TCase *tests = gv_test_case (suite, "framing");

  tcase_add_test (tests, flags_stay_at_their_end_of_a_cut_buffer);
  tcase_add_test (tests, a_seek_in_bytes_takes_in_each_vector_that_it_touches);
  tcase_add_loop_test (
      tests, a_meta_about_channels_lasts_as_long_as_they_do, 0, 2);
  tcase_add_test (tests, rows_in_device_memory_may_start_inside_a_pixel);
  return suite;
}

GV_TEST_MAIN (framing)
