/* What the elements must do for, and with, their neighbours in a pipeline. */
#include "gvtest.h"

#define SINK "appsink name=out sync=false wait-on-eos=false"

static gint arrivals;

/* Holds each branch's first question to the mixer until the other has asked. */
static GstPadProbeReturn
meet_in_caps_query (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  const gint64 deadline = g_get_monotonic_time () + 30 * G_TIME_SPAN_SECOND;
  g_autoptr (GstEvent) started =
      gst_pad_get_sticky_event (pad, GST_EVENT_STREAM_START, 0);

  if (GST_QUERY_TYPE (info->data) != GST_QUERY_CAPS || !started)
    return GST_PAD_PROBE_OK;
  g_atomic_int_inc (&arrivals);
  while (g_atomic_int_get (&arrivals) < 2 && g_get_monotonic_time () < deadline)
    g_usleep (1000);
  return GST_PAD_PROBE_REMOVE;
}

GST_START_TEST (two_branches_negotiate_with_a_mixer_at_once)
{
  const gchar *file = gv_test_file ("a.i32", GV_VALUES (gint32, 1, 2));
  GstElement *pipeline = gv_test_parse (
      "gpuvecmix name=m op=add ! " SINK
      " filesrc location=%s ! gpuvecop name=a op=inc ! m.sink_0"
      " filesrc location=%s ! gpuvecop name=b op=mul:10 ! m.sink_1",
      file, file);

  for (guint i = 0; i < 2; i++) {
    g_autoptr (GstPad) pad = gst_element_get_static_pad (
        gv_test_child (pipeline, i ? "a" : "b"), "src");

    gst_pad_add_probe (pad,
        GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH,
        meet_in_caps_query, NULL, NULL);
  }
  gv_test_play_to_eos (pipeline);
  ck_assert_int_eq (g_atomic_int_get (&arrivals), 2);
  gv_assert_bytes (gv_test_appsink_bytes (gv_test_child (pipeline, "out")),
      GV_VALUES (gint32, 12, 23));
  gv_test_stop (pipeline);
}
GST_END_TEST;

static GBytes *
pass (GstElement *pipeline, gfloat value)
{
  gpointer data;
  gsize size;

  gst_app_src_push_buffer (GST_APP_SRC (gv_test_child (pipeline, "in")),
      gst_buffer_new_memdup (&value, sizeof value));

  g_autoptr (GstSample) sample = gst_app_sink_try_pull_sample (
      GST_APP_SINK (gv_test_child (pipeline, "out")), 60 * GST_SECOND);
  fail_unless (sample != NULL);
  gst_buffer_extract_dup (gst_sample_get_buffer (sample), 0, -1, &data, &size);
  return g_bytes_new_take (data, size);
}

GST_START_TEST (two_elements_change_their_shared_length_together)
{
  GstElement *pipeline = gv_test_parse (
      "appsrc name=in ! gpuvecop name=a op=sgemv matrix=<<1>,<2>>"
      " ! gpuvecop name=b op=sgemv matrix=<<1,1>> ! " SINK);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gv_assert_bytes (pass (pipeline, 1), GV_VALUES (gfloat, 3));
  gst_util_set_object_arg (
      G_OBJECT (gv_test_child (pipeline, "a")), "matrix", "<<1>,<2>,<4>>");
  gst_util_set_object_arg (
      G_OBJECT (gv_test_child (pipeline, "b")), "matrix", "<<1,1,1>>");
  gv_assert_bytes (pass (pipeline, 1), GV_VALUES (gfloat, 7));
  fail_if (gv_test_message (pipeline, GST_MESSAGE_WARNING));
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (a_file_of_frames_needs_no_parser)
{
  static const guint blocks[] = {3, 5, 4096};
  GstElement *pipeline =
      gv_test_parse ("filesrc location=%s blocksize=%u ! "
                     "video/x-raw,format=GRAY8,width=3,height=1,framerate=1/1"
                     " ! gpuvecop op=inc ! " SINK,
          gv_test_file ("frames.u8",
              GV_VALUES (guint8, 1, 2, 3, 9, 4, 5, 6, 9, 7, 8, 9, 9)),
          blocks[__i__]);

  gv_test_play_to_eos (pipeline);
  gv_assert_bytes (gv_test_appsink_bytes (gv_test_child (pipeline, "out")),
      GV_VALUES (guint8, 2, 3, 4, 0, 5, 6, 7, 0, 8, 9, 10, 0));
  gv_test_stop (pipeline);
}
GST_END_TEST;

static Suite *
neighbours_suite (void)
{
  Suite *suite = suite_create ("neighbours");
  TCase *all = gv_test_case (suite, "negotiation");

  tcase_add_test (all, two_branches_negotiate_with_a_mixer_at_once);
  tcase_add_test (all, two_elements_change_their_shared_length_together);
  tcase_add_loop_test (all, a_file_of_frames_needs_no_parser, 0, 3);
  return suite;
}

GV_TEST_MAIN (neighbours)
