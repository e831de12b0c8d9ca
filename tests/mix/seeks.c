/* Seeks and loops on inputs of unequal length. Every item is a byte or a frame
 * that counts up: by 1 from 1 on sink_0, and by 10 from 10 on sink_1. */
#include "rig.h"

#define SINK "appsink name=out sync=false wait-on-eos=false"
#define TIMEOUT (60 * GST_SECOND)
#define MOST_ITEMS 12
#define FLUSH GST_SEEK_FLAG_FLUSH
#define SEGMENT GST_SEEK_FLAG_SEGMENT

/* An item a second. */
#define AS_VIDEO "rawvideoparse format=gray8 width=4 height=1 framerate=1/1"
/* A decoder clips to the segment. JPEG keeps the value of a whole flat block.
 */
#define SCALE "videoscale add-borders=false ! video/x-raw,"
#define ENCODE \
  " ! " SCALE "width=16,height=16 ! jpegenc quality=100 ! matroskamux"
#define DECODE "jpegdec ! " SCALE "width=4,height=1"
#define AS_AUDIO "rawaudioparse pcm-format=s16le sample-rate=1 num-channels=2"

static const gchar *
count_up (const gchar *name, guint items, guint8 step)
{
  guint8 values[MOST_ITEMS][4];

  for (guint i = 0; i < items; i++)
    memset (values[i], step * (guint8) (i + 1), sizeof values[i]);
  return gv_test_file (name, values, (gssize) (items * sizeof values[0]));
}

static const gchar *
encode (const gchar *name, guint items, guint8 step, const gchar *encoder)
{
  GstElement *pipeline =
      gv_test_parse ("filesrc location=%s ! %s ! filesink location=%s",
          count_up ("raw", items, step), encoder, gv_test_path (name));

  gv_test_play_to_eos (pipeline);
  gv_test_stop (pipeline);
  return gv_test_path (name);
}

/* A file for @parser, which is wavparse or begins with rawvideoparse. */
static const gchar *
make_input (const gchar *name, guint items, guint8 step, const gchar *parser)
{
  return g_str_has_prefix (parser, "wavparse")
      ? encode (name, items, step, AS_AUDIO " ! wavenc")
      : count_up (name, items, step);
}

static GstElement *
preroll (GstElement *pipeline)
{
  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  ck_assert_int_eq (gst_element_get_state (pipeline, NULL, NULL, TIMEOUT),
      GST_STATE_CHANGE_SUCCESS);
  return pipeline;
}

static GstElement *
open_files (const gchar *props, const gchar *first, const gchar *first_parser,
    const gchar *other, const gchar *other_parser)
{
  return preroll (gv_test_parse ("gpuvecmix name=m op=add %s ! " SINK
                                 " filesrc location=%s ! %s ! m.sink_0"
                                 " filesrc location=%s ! %s ! m.sink_1",
      props, first, first_parser, other, other_parser));
}

/* A @stop of 0 is none. */
static void
seek (GstElement *pipeline, GstSeekFlags flags, guint start, guint stop)
{
  fail_unless (gst_element_seek (pipeline, 1, GST_FORMAT_TIME,
      flags | GST_SEEK_FLAG_ACCURATE, GST_SEEK_TYPE_SET, start * GST_SECOND,
      GST_SEEK_TYPE_SET, stop ? stop * GST_SECOND : -1));
}

static void
await (GstElement *pipeline, GstMessageType type)
{
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  g_autoptr (GstMessage) message = gst_bus_timed_pop_filtered (
      GST_ELEMENT_BUS (pipeline), TIMEOUT, type | GST_MESSAGE_ERROR);
  fail_unless (message != NULL, "No %s", gst_message_type_get_name (type));
  g_autoptr (GError) error = NULL;
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    gst_message_parse_error (message, &error, NULL);
  fail_if (error != NULL, "%s", error ? error->message : "");
}

static GBytes *
play_out (GstElement *pipeline)
{
  await (pipeline, GST_MESSAGE_EOS);
  return rig_first_pixels (
      gv_test_appsink_bytes (gv_test_child (pipeline, "out")));
}

GST_START_TEST (the_last_frame_repeats_after_a_seek_beyond_it)
{
  const gboolean in_matroska = __i__ & 1;
  GstElement *pipeline = open_files (__i__ & 2 ? "pairing=position" : "",
      count_up ("a", 9, 1), AS_VIDEO,
      in_matroska ? encode ("b.mkv", 5, 10, AS_VIDEO ENCODE)
                  : count_up ("b", 5, 10),
      in_matroska ? "matroskademux ! " DECODE : AS_VIDEO);

  seek (pipeline, FLUSH, 7, 0);
  gv_assert_bytes (play_out (pipeline), GV_VALUES (guint8, 58, 59));
  seek (pipeline, FLUSH, 1, 3);
  gv_assert_bytes (play_out (pipeline), GV_VALUES (guint8, 22, 33));
  seek (pipeline, FLUSH, 6, 8);
  gv_assert_bytes (play_out (pipeline), GV_VALUES (guint8, 57, 58));
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (a_picture_outlasts_seeks_and_loops)
{
  GstElement *pipeline = open_files ("", count_up ("a", 4, 1), AS_VIDEO,
      encode ("b.png", 1, 10, AS_VIDEO " ! pngenc"),
      __i__ ? "decodebin ! videoconvert" : "pngdec");

  seek (pipeline, FLUSH, 2, 0);
  gv_assert_bytes (play_out (pipeline), GV_VALUES (guint8, 13, 14));
  seek (pipeline, FLUSH | SEGMENT, 3, 0);
  await (pipeline, GST_MESSAGE_SEGMENT_DONE);
  seek (pipeline, 0, 0, 2);
  gv_assert_bytes (play_out (pipeline), GV_VALUES (guint8, 14, 11, 12));
  gv_test_stop (pipeline);
}
GST_END_TEST;

/* Frame 2 starts at 67 ms and ends at 100.3, and frame 3 starts at 100. */
GST_START_TEST (a_rounded_frame_does_not_reach_beyond_a_seek)
{
  static const gchar *const parse =
      "rawvideoparse format=gray8 width=4 height=1 framerate=30/1";
  static const gchar *const decode = "matroskademux ! " DECODE;
  g_autofree gchar *mux = g_strconcat (parse, ENCODE, NULL);
  const gboolean rounds_first = __i__ & 1;
  GstElement *pipeline = open_files (__i__ & 2 ? "pairing=position" : "",
      rounds_first ? encode ("a", 5, 1, mux) : count_up ("a", 5, 1),
      rounds_first ? decode : parse,
      rounds_first ? count_up ("b", 5, 10) : encode ("b", 5, 10, mux),
      rounds_first ? parse : decode);

  fail_unless (gst_element_seek_simple (pipeline, GST_FORMAT_TIME,
      FLUSH | GST_SEEK_FLAG_ACCURATE, 100 * GST_MSECOND));
  gv_assert_bytes (play_out (pipeline), GV_VALUES (guint8, 44, 55));
  gv_test_stop (pipeline);
}
GST_END_TEST;

/* The queue drops SEGMENT_DONE when the decoder has passed the stop. */
GST_START_TEST (a_loop_ends_at_its_stop_behind_a_queue_and_a_decoder)
{
  GstElement *pipeline = open_files ("", count_up ("a", 9, 1), AS_VIDEO,
      encode ("b", 9, 10, AS_VIDEO ENCODE), "matroskademux ! queue ! " DECODE);

  seek (pipeline, FLUSH | SEGMENT, 1, 3);
  await (pipeline, GST_MESSAGE_SEGMENT_DONE);
  seek (pipeline, SEGMENT, 4, 5);
  await (pipeline, GST_MESSAGE_SEGMENT_DONE);
  seek (pipeline, 0, 0, 1);
  gv_assert_bytes (play_out (pipeline), GV_VALUES (guint8, 22, 33, 55, 11));
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (audio_is_zeros_after_a_seek_beyond_it)
{
  GstElement *pipeline = open_files ("", make_input ("a", 9, 1, "wavparse"),
      "wavparse", make_input ("b", 5, 10, "wavparse"), "wavparse");

  seek (pipeline, FLUSH, 7, 0);
  gv_assert_bytes (play_out (pipeline), GV_VALUES (guint8, 8, 9));
  gv_test_stop (pipeline);
}
GST_END_TEST;

static GstPadProbeReturn
count_segment_ends (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  if (GST_EVENT_TYPE (info->data) == GST_EVENT_SEGMENT_DONE)
    g_atomic_int_inc ((gint *) count);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (each_pass_of_a_loop_ends_with_sink_0)
{
  enum {
    PASSES = 4
  };
  static const struct {
    const gchar *parser, *other_parser;
    guint other_items;
    guint8 pass[3];
  } cases[] = {
      {AS_VIDEO, AS_VIDEO, 2, {22, 23, 24}},
      {AS_VIDEO, AS_VIDEO, 1, {12, 13, 14}},
      {AS_VIDEO, AS_VIDEO, MOST_ITEMS, {22, 33, 44}},
      {"wavparse", "wavparse", 2, {22, 3, 4}},
      {"wavparse", "wavparse", 1, {2, 3, 4}},
      {"wavparse", "wavparse", MOST_ITEMS, {22, 33, 44}},
      {AS_VIDEO,
          "rawvideoparse format=gray8 width=4 height=1 framerate=2/1"
          " ! gpuvecop op=tensor",
          5, {32, 53, 54}},
  };
  const guint which = __i__ / 2;
  const gchar *queue = __i__ % 2 ? " ! queue max-size-time=0" : "";
  g_autofree gchar *parser = g_strconcat (cases[which].parser, queue, NULL);
  g_autofree gchar *other_parser =
      g_strconcat (cases[which].other_parser, queue, NULL);
  GstElement *pipeline = open_files ("", make_input ("a", 4, 1, parser), parser,
      make_input ("b", cases[which].other_items, 10, other_parser),
      other_parser);
  g_autoptr (GstPad) out =
      gst_element_get_static_pad (gv_test_child (pipeline, "out"), "sink");
  guint8 expected[PASSES][3];
  gint ends = 0;

  gst_pad_add_probe (out, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM,
      count_segment_ends, &ends, NULL);
  for (guint pass = 0; pass < PASSES; pass++) {
    const gboolean is_last = pass == PASSES - 1;

    seek (pipeline, (pass ? 0 : FLUSH) | (is_last ? 0 : SEGMENT), 1, 0);
    if (!is_last)
      await (pipeline, GST_MESSAGE_SEGMENT_DONE);
    memcpy (expected[pass], cases[which].pass, sizeof expected[pass]);
  }
  gv_assert_bytes (play_out (pipeline), expected, sizeof expected);
  ck_assert_int_eq (g_atomic_int_get (&ends), PASSES - 1);
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (a_segment_ends_although_an_operand_is_endless)
{
  GstElement *pipeline = preroll (gv_test_parse (
      "gpuvecmix name=m op=add ! " SINK " filesrc location=%s ! " AS_VIDEO
      " ! m.sink_0  videotestsrc pattern=white ! video/x-raw,framerate=1/1"
      " ! gpuvecop op=min:10 ! %s ! m.sink_1",
      count_up ("a", 3, 1), __i__ ? "queue" : "identity"));

  seek (pipeline, FLUSH | SEGMENT, 1, 0);
  await (pipeline, GST_MESSAGE_SEGMENT_DONE);
  seek (pipeline, 0, 0, 0);
  gv_assert_bytes (play_out (pipeline), GV_VALUES (guint8, 12, 13, 11, 12, 13));
  gv_test_stop (pipeline);
}
GST_END_TEST;

/* The first has three frames. */
static const gchar *
mux_two_tracks (guint other_items)
{
  GstElement *pipeline =
      gv_test_parse ("matroskamux name=x ! filesink location=%s"
                     " filesrc location=%s ! " AS_VIDEO " ! x.video_0"
                     " filesrc location=%s ! " AS_VIDEO " ! x.video_1",
          gv_test_path ("a.mkv"), count_up ("a", 3, 1),
          count_up ("b", other_items, 10));

  gv_test_play_to_eos (pipeline);
  gv_test_stop (pipeline);
  return gv_test_path ("a.mkv");
}

GST_START_TEST (two_tracks_of_one_file_loop_together)
{
  static const guint8 expected[][5] = {
      {22, 23, 11, 22, 23}, {22, 33, 11, 22, 33}};
  GstElement *pipeline = preroll (gv_test_parse (
      "gpuvecmix name=m op=add ! " SINK " filesrc location=%s"
      " ! matroskademux name=d  d.video_0 ! queue max-size-time=0 ! m.sink_0"
      " d.video_1 ! queue max-size-time=0 ! m.sink_1",
      mux_two_tracks (__i__ ? 5 : 2)));

  seek (pipeline, FLUSH | SEGMENT, 1, 0);
  await (pipeline, GST_MESSAGE_SEGMENT_DONE);
  seek (pipeline, 0, 0, 0);
  gv_assert_bytes (play_out (pipeline), expected[__i__], sizeof expected[0]);
  gv_test_stop (pipeline);
}
GST_END_TEST;

static GstPadProbeReturn
hold_last_frame (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  return GST_BUFFER_PTS (info->data) == 4 * GST_SECOND ? GST_PAD_PROBE_OK
                                                       : GST_PAD_PROBE_PASS;
}

/* A queue stops for good if it meets EOS while it holds the next pass. */
GST_START_TEST (the_rest_of_a_track_may_come_after_the_next_seek)
{
  g_autofree gchar *first = __i__
      ? g_strdup_printf ("fakesink async=false filesrc location=%s ! " AS_VIDEO
                         " ! m.sink_0",
            count_up ("c", 3, 1))
      : g_strdup ("m.sink_0");
  GstElement *pipeline = preroll (gv_test_parse (
      "gpuvecmix name=m op=add ! " SINK " filesrc location=%s"
      " ! matroskademux name=d  d.video_0 ! queue max-size-time=0 ! %s"
      " d.video_1 ! queue name=q max-size-time=0 ! m.sink_1",
      mux_two_tracks (5), first));
  GstElement *out = gv_test_child (pipeline, "out");
  GstElement *queue = gv_test_child (pipeline, "q");
  g_autoptr (GstPad) entry = gst_element_get_static_pad (queue, "sink");
  g_autoptr (GstPad) outlet = gst_element_get_static_pad (queue, "src");

  seek (out, FLUSH | SEGMENT, 1, 0);
  const gulong hold = gst_pad_add_probe (outlet,
      GST_PAD_PROBE_TYPE_BLOCK | GST_PAD_PROBE_TYPE_BUFFER, hold_last_frame,
      NULL, NULL);
  await (pipeline, GST_MESSAGE_SEGMENT_DONE);
  seek (out, 0, 0, 0);
  while (!GST_OBJECT_FLAG_IS_SET (entry, GST_PAD_FLAG_EOS))
    g_usleep (1000);
  gst_pad_remove_probe (outlet, hold);
  gv_assert_bytes (play_out (pipeline), GV_VALUES (guint8, 22, 33, 11, 22, 33));
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (vectors_loop_although_the_operand_is_longer)
{
  GstElement *pipeline =
      preroll (gv_test_parse ("gpuvecmix name=m op=add type=u8 length=4 ! " SINK
                              " filesrc location=%s ! m.sink_0"
                              " filesrc location=%s blocksize=3 ! m.sink_1",
          count_up ("a", 3, 1), count_up ("b", MOST_ITEMS, 10)));

  fail_unless (
      gst_element_seek_simple (pipeline, GST_FORMAT_BYTES, FLUSH | SEGMENT, 4));
  await (pipeline, GST_MESSAGE_SEGMENT_DONE);
  fail_unless (gst_element_seek_simple (pipeline, GST_FORMAT_BYTES, 0, 0));
  gv_assert_bytes (play_out (pipeline), GV_VALUES (guint8, 22, 33, 11, 22, 33));
  gv_test_stop (pipeline);
}
GST_END_TEST;

GST_START_TEST (a_seek_without_a_flush_restarts_an_operand_that_has_ended)
{
  GstElement *pipeline = gv_test_parse (
      "gpuvecmix name=m op=add ! " SINK " max-buffers=1"
      " audiotestsrc wave=silence samplesperbuffer=1 ! m.sink_0"
      " filesrc location=%s ! rawaudioparse pcm-format=s8 sample-rate=1000"
      " num-channels=1 ! m.sink_1",
      gv_test_file ("b", GV_VALUES (guint8, 7)));

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gv_assert_bytes (rig_pull (pipeline), GV_VALUES (guint8, 7));
  gv_assert_bytes (rig_pull (pipeline), GV_VALUES (guint8, 0));
  g_object_set (gv_test_child (pipeline, "out"), "max-buffers", 0, NULL);
  fail_unless (gst_element_seek (pipeline, 1, GST_FORMAT_TIME, 0,
      GST_SEEK_TYPE_SET, 0, GST_SEEK_TYPE_SET, 2 * GST_MSECOND));
  await (pipeline, GST_MESSAGE_EOS);

  g_autoptr (GBytes) rest =
      gv_test_appsink_bytes (gv_test_child (pipeline, "out"));
  gv_assert_bytes (
      g_bytes_new_from_bytes (rest, g_bytes_get_size (rest) - 2, 2),
      GV_VALUES (guint8, 7, 0));
  gv_test_stop (pipeline);
}
GST_END_TEST;

static Suite *
mix_seeks_suite (void)
{
  Suite *suite = suite_create ("mix-seeks");
  TCase *all = gv_test_case (suite, "seeks");

  tcase_add_loop_test (
      all, the_last_frame_repeats_after_a_seek_beyond_it, 0, 4);
  tcase_add_loop_test (all, a_picture_outlasts_seeks_and_loops, 0, 2);
  tcase_add_loop_test (all, a_rounded_frame_does_not_reach_beyond_a_seek, 0, 4);
  tcase_add_test (all, a_loop_ends_at_its_stop_behind_a_queue_and_a_decoder);
  tcase_add_test (all, audio_is_zeros_after_a_seek_beyond_it);
  tcase_add_loop_test (all, each_pass_of_a_loop_ends_with_sink_0, 0, 14);
  tcase_add_loop_test (
      all, a_segment_ends_although_an_operand_is_endless, 0, 2);
  tcase_add_loop_test (all, two_tracks_of_one_file_loop_together, 0, 2);
  tcase_add_loop_test (
      all, the_rest_of_a_track_may_come_after_the_next_seek, 0, 2);
  tcase_add_test (all, vectors_loop_although_the_operand_is_longer);
  tcase_add_test (
      all, a_seek_without_a_flush_restarts_an_operand_that_has_ended);
  return suite;
}

GV_TEST_MAIN (mix_seeks)
