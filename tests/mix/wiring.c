/* The pads and caps of gpuvecmix. */
#include "rig.h"

#define SINK "appsink name=out sync=false wait-on-eos=false"

static void
assert_request (GstElement *mix, const gchar *asked, const gchar *expected)
{
  g_autoptr (GstPad) pad = gst_element_request_pad_simple (mix, asked);

  ck_assert_str_eq (pad ? GST_PAD_NAME (pad) : "none", expected);
}

static void
release (GstElement *mix, const gchar *name)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (mix, name);

  gst_element_release_request_pad (mix, pad);
}

static void
assert_fails (GstElement *rig, const gchar *first, const gchar *second)
{
  g_autofree gchar *error = gv_test_play (rig);

  gv_assert_mentions (error, first, second);
  gv_test_stop (rig);
}

GST_START_TEST (an_unnamed_request_takes_the_lowest_free_pad)
{
  g_autoptr (GstElement) mix = gst_element_factory_make ("gpuvecmix", NULL);

  assert_request (mix, "sink_1", "sink_1");
  assert_request (mix, "sink_%u", "sink_0");
  assert_request (mix, "sink_%u", "sink_2");
  release (mix, "sink_1");
  assert_request (mix, "sink_%u", "sink_1");
  assert_request (mix, "sink_7", "sink_7");
  assert_request (mix, "sink_8", "none");
}
GST_END_TEST;

GST_START_TEST (an_unused_pad_is_an_error)
{
  GstElement *rig = RIG ("op=add:1", "", "");

  rig_push (rig, 0, RIG_UNTIMED, GV_VALUES (gint32, 1));
  rig_push (rig, 1, RIG_UNTIMED, GV_VALUES (gint32, 1));
  assert_fails (rig, "sink_1", "does not use");
}
GST_END_TEST;

GST_START_TEST (a_missing_pad_is_an_error)
{
  GstElement *rig = RIG ("op=add", "");

  rig_push (rig, 0, RIG_UNTIMED, GV_VALUES (gint32, 1));
  assert_fails (rig, "sink_1", "does not exist");
}
GST_END_TEST;

GST_START_TEST (an_unlinked_pad_is_an_error)
{
  GstElement *rig = RIG ("op=add", "");

  assert_request (gv_test_child (rig, "m"), "sink_1", "sink_1");
  rig_push (rig, 0, RIG_UNTIMED, GV_VALUES (gint32, 1));
  assert_fails (rig, "sink_1", "not linked");
}
GST_END_TEST;

static GstElement *
new_running_rig (void)
{
  GstElement *rig = RIG ("op=add", "", "");

  rig_push (rig, 0, RIG_UNTIMED, GV_VALUES (gint32, 1, 2));
  rig_push (rig, 1, RIG_UNTIMED, GV_VALUES (gint32, 10));
  gv_assert_bytes (rig_pull (rig), GV_VALUES (gint32, 11));
  return rig;
}

GST_START_TEST (releasing_a_pad_in_use_is_an_error)
{
  GstElement *rig = new_running_rig ();

  release (gv_test_child (rig, "m"), "sink_1");
  assert_fails (rig, "sink_1", "does not exist");
}
GST_END_TEST;

GST_START_TEST (unlinking_a_pad_in_use_is_an_error)
{
  GstElement *rig = new_running_rig ();
  g_autoptr (GstPad) source =
      gst_element_get_static_pad (gv_test_child (rig, "in1"), "src");
  g_autoptr (GstPad) sink = gst_pad_get_peer (source);

  gst_pad_unlink (source, sink);
  assert_fails (rig, "sink_1", "not linked");
}
GST_END_TEST;

GST_START_TEST (the_element_restarts)
{
  GstElement *rig = new_running_rig ();

  gst_element_set_state (rig, GST_STATE_READY);
  gst_element_set_state (rig, GST_STATE_PLAYING);
  rig_push (rig, 0, RIG_UNTIMED, GV_VALUES (gint32, 5));
  rig_push (rig, 1, RIG_UNTIMED, GV_VALUES (gint32, 50));
  gv_assert_bytes (rig_output (rig), GV_VALUES (gint32, 55));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (caps_that_do_not_match_are_an_error)
{
  static const gchar *const cases[][3] = {
      {RIG_MONO,
          "audio/x-raw,format=S16LE,layout=interleaved,channels=2,rate=1000",
          "(2)"},
      {RIG_MONO,
          "audio/x-raw,format=S16LE,layout=interleaved,channels=1,rate=2000",
          "2000 Hz"},
      {RIG_GRAY, "video/x-raw,format=GRAY8,width=3,height=1,framerate=0/1",
          "(1, 3, 1)"},
      {RIG_GRAY, RIG_MONO, "audio"},
  };
  GstElement *rig = RIG ("op=add", cases[__i__][0], cases[__i__][1]);

  rig_push_frame (rig, 0, 0, 1);
  rig_push_frame (rig, 1, 0, 1);
  assert_fails (rig, "sink_1", cases[__i__][2]);
}
GST_END_TEST;

GST_START_TEST (converters_make_the_inputs_alike)
{
  static const gchar *const integers =
      "audio/x-raw,format=S16LE,rate=8000,channels=1 ! audioconvert";
  static const gchar *const floats =
      "audio/x-raw,format=F32LE,rate=8000,channels=1";
  GstElement *pipeline = gv_test_parse (
      "gpuvecmix name=m op=sub,abs ! " SINK
      " audiotestsrc num-buffers=1 wave=square volume=0.5 ! %s ! m.sink_0"
      " audiotestsrc num-buffers=1 wave=square volume=0.5 ! %s ! m.sink_1",
      __i__ ? integers : floats, __i__ ? floats : integers);

  gv_test_play_to_eos (pipeline);

  g_autoptr (GBytes) bytes =
      gv_test_appsink_bytes (gv_test_child (pipeline, "out"));
  const gfloat *differences = g_bytes_get_data (bytes, NULL);
  ck_assert_uint_eq (g_bytes_get_size (bytes), 1024 * sizeof (gfloat));
  for (guint i = 0; i < 1024; i++)
    fail_unless (differences[i] < 1e-4F);
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (both_videos_may_change_size)
{
  g_autoptr (GstCaps) wider = gst_caps_from_string (
      "video/x-raw,format=GRAY8,width=8,height=1,framerate=0/1");
  GstElement *rig = RIG ("op=add", RIG_GRAY, RIG_GRAY);

  for (guint input = 0; input < 2; input++) {
    rig_push_frame (rig, input, 0, 1);
    gst_app_src_set_caps (
        GST_APP_SRC (gv_test_child (rig, input ? "in1" : "in0")), wider);
    rig_push (
        rig, input, GST_SECOND, GV_VALUES (guint8, 1, 2, 3, 4, 5, 6, 7, 8));
  }
  gv_assert_bytes (rig_output (rig),
      GV_VALUES (guint8, 2, 2, 2, 2, 2, 4, 6, 8, 10, 12, 14, 16));
  gv_test_stop (rig);
}
GST_END_TEST;

static Suite *
mix_wiring_suite (void)
{
  Suite *suite = suite_create ("mix-wiring");
  TCase *all = gv_test_case (suite, "wiring");

  tcase_add_test (all, an_unnamed_request_takes_the_lowest_free_pad);
  tcase_add_test (all, an_unused_pad_is_an_error);
  tcase_add_test (all, a_missing_pad_is_an_error);
  tcase_add_test (all, an_unlinked_pad_is_an_error);
  tcase_add_test (all, releasing_a_pad_in_use_is_an_error);
  tcase_add_test (all, unlinking_a_pad_in_use_is_an_error);
  tcase_add_test (all, the_element_restarts);
  tcase_add_loop_test (all, caps_that_do_not_match_are_an_error, 0, 4);
  tcase_add_loop_test (all, converters_make_the_inputs_alike, 0, 2);
  tcase_add_test (all, both_videos_may_change_size);
  return suite;
}

GV_TEST_MAIN (mix_wiring)
