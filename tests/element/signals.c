/* The times, events and queries of steps that change the item rate or keep
 * history. Sample N of a stream has the value N. */
#include "support.h"

#define MONO AUDIO (F32LE, 1)
#define SAMPLES(count) ((GstClockTime) (count) *GST_SECOND / 8000)
#define NONE GST_CLOCK_TIME_NONE

static GstBuffer *
new_samples (guint first, guint count, guint channels)
{
  const gsize values = (gsize) count * channels;
  gfloat *data = g_new (gfloat, values);
  GstBuffer *buffer;

  for (gsize i = 0; i < values; i++)
    data[i] = (gfloat) (first + (guint) (i / channels));
  buffer = gst_buffer_new_wrapped (data, values * sizeof *data);
  GST_BUFFER_PTS (buffer) = SAMPLES (first);
  GST_BUFFER_DURATION (buffer) = SAMPLES (count);
  GST_BUFFER_OFFSET (buffer) = first;
  GST_BUFFER_OFFSET_END (buffer) = first + count;
  return buffer;
}

static void
push_samples (GstHarness *harness, guint first, guint count, guint flags)
{
  GstBuffer *buffer = new_samples (first, count, 1);

  GST_BUFFER_FLAG_SET (buffer, flags);
  push_buffer (harness, buffer);
}

/* The stream is 60 samples from 8000 on. */
static const struct {
  const gchar *caps, *op;
  guint channels, values, hop, items;
} rates[] = {
    {MONO, "delay:3,fir:@h.npy", 1, 1, 1, 60},
    {MONO, "frame:8", 1, 8, 8, 7},
    {MONO, "frame:8:hop=3", 1, 8, 3, 18},
    {MONO, "frame:2:hop=13", 1, 2, 13, 5},
    {MONO, "frame:8:hop=3:pad=reflect", 1, 8, 3, 21},
    {MONO, "frame:4:hop=2,amax,frame:3:hop=5", 1, 3, 10, 6},
    {AUDIO (F32LE, 2), "frame:8:hop=3", 2, 16, 3, 18},
    {VECTORS (f32, 1), "frame:8:hop=3", 1, 8, 3, 18},
};
static const guint buffer_sizes[] = {1, 5, 20, 60};

/* Each buffer starts where the one before ends, and only the first is DISCONT.
 */
GST_START_TEST (test_outputs_have_their_first_items_time)
{
  const guint size = buffer_sizes[__i__ % G_N_ELEMENTS (buffer_sizes)];
  const guint row = __i__ / G_N_ELEMENTS (buffer_sizes), hop = rates[row].hop;
  GstHarness *harness;
  GstBuffer *buffer;
  guint64 done = 0;

  write_npy ("h.npy", "f32 1 10", 2, 0);
  harness = gv_test_harness (rates[row].caps, "gpuvecop op=%s", rates[row].op);
  for (guint first = 0; first < 60; first += size) {
    buffer = new_samples (8000 + first, size, rates[row].channels);
    if (first == 0)
      GST_BUFFER_FLAG_SET (buffer, GST_BUFFER_FLAG_DISCONT);
    push_buffer (harness, buffer);
  }
  end_stream (harness);

  while ((buffer = gst_harness_try_pull (harness))) {
    const gsize items =
        gst_buffer_get_size (buffer) / sizeof (gfloat) / rates[row].values;

    fail_unless (items > 0);
    fail_unless_equals_uint64 (
        GST_BUFFER_PTS (buffer), SAMPLES (8000 + done * hop));
    fail_unless_equals_uint64 (
        GST_BUFFER_DURATION (buffer), SAMPLES (items * hop));
    fail_unless_equals_int (GST_BUFFER_IS_DISCONT (buffer), done == 0);
    fail_unless_equals_uint64 (GST_BUFFER_OFFSET (buffer),
        hop == 1 ? 8000 + done : GST_BUFFER_OFFSET_NONE);
    done += items;
    fail_unless_equals_uint64 (GST_BUFFER_OFFSET_END (buffer),
        hop == 1 ? 8000 + done : GST_BUFFER_OFFSET_NONE);
    gst_buffer_unref (buffer);
  }
  fail_unless_equals_uint64 (done, rates[row].items);
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST

static void
expect_frame (GstHarness *harness, GstClockTime time, gboolean discont,
    const gchar *values)
{
  g_autoptr (GstBuffer) buffer = gst_harness_try_pull (harness);
  gpointer data;
  gsize size;

  fail_unless (buffer != NULL, "%s does not come", values);
  gst_buffer_extract_dup (buffer, 0, G_MAXSIZE, &data, &size);
  expect_bytes (g_bytes_new_take (data, size), values);
  fail_unless_equals_uint64 (GST_BUFFER_PTS (buffer), time);
  fail_unless_equals_int (GST_BUFFER_IS_DISCONT (buffer), discont);
}

GST_START_TEST (test_a_frame_leaves_with_its_last_sample)
{
  GstHarness *harness = gv_test_harness (MONO, "gpuvecop op=frame:3:hop=2");

  for (guint sample = 0; sample < 8; sample++) {
    push_samples (harness, sample, 1, 0);
    fail_unless_equals_int (gst_harness_buffers_received (harness), sample / 2);
  }
  end_stream (harness);
  expect (harness, "f32 0 1 2 2 3 4 4 5 6");
  gst_harness_teardown (harness);
}
GST_END_TEST

/* 44100 Hz has no whole number of nanoseconds for a sample. */
GST_START_TEST (test_times_do_not_drift)
{
  GstHarness *harness = gv_test_harness (
      "audio/x-raw,layout=interleaved,rate=44100,format=F32LE,channels=1",
      "gpuvecop op=frame:5:hop=3,amax");
  guint64 frames = 0;

  for (guint first = 0; first < 20000; first += 8) {
    GstBuffer *input = new_samples (first, 8, 1);
    g_autoptr (GstBuffer) output = NULL;

    GST_BUFFER_PTS (input) = gst_util_uint64_scale (first, GST_SECOND, 44100);
    GST_BUFFER_DURATION (input) = gst_util_uint64_scale (8, GST_SECOND, 44100);
    output = gst_harness_push_and_pull (harness, input);
    fail_unless (
        ABS (GST_CLOCK_DIFF (GST_BUFFER_PTS (output),
            gst_util_uint64_scale (3 * frames, GST_SECOND, 44100))) <= 2);
    frames += gst_buffer_get_size (output) / sizeof (gfloat);
  }
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_frames_of_untimed_input_have_no_time)
{
  GstHarness *harness = gv_test_harness (NULL, "gpuvecop type=i16 op=frame:3");

  push (harness, "u8 1 0 2");
  push (harness, "u8 0 3 0 4 0");
  expect_frame (harness, NONE, FALSE, "f32 1 2 3");
  end_stream (harness);
  expect (harness, "f32");
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST

typedef enum {
  AT_DISCONT,
  AT_FLUSH,
  AT_NEW_STREAM,
  N_RESTARTS,
} Restart;

/* Returns the flags that the next buffer needs. */
static guint
restart (GstHarness *harness, Restart kind)
{
  if (kind == AT_FLUSH)
    flush (harness, GST_FORMAT_TIME);
  if (kind == AT_NEW_STREAM)
    gst_harness_push_event (harness, gst_event_new_stream_start ("another"));
  return kind == AT_DISCONT ? GST_BUFFER_FLAG_DISCONT : 0;
}

GST_START_TEST (test_all_state_restarts)
{
  GstHarness *harness;

  write_npy ("h.npy", "f32 1 10", 2, 0);
  harness =
      gv_test_harness (MONO, "gpuvecop op=delay:1,fir:@h.npy,frame:3:hop=2");
  for (Restart kind = 0; kind < N_RESTARTS; kind++) {
    push_samples (harness, 1, 2, restart (harness, kind));
    push_samples (harness, 3, 1, 0);
    push_samples (harness, 4, 3, 0);
    expect (harness, "f32 0 1 12 12 23 34");
  }
  gst_harness_teardown (harness);
}
GST_END_TEST

/* The buffer with the flag gives no frame, and the old stream ends in a gap
 * between two frames. */
GST_START_TEST (test_the_first_frame_after_a_gap_is_discont)
{
  GstHarness *harness = gv_test_harness (MONO, "gpuvecop op=frame:2:hop=9");

  push_samples (harness, 0, 4, 0);
  expect_frame (harness, 0, FALSE, "f32 0 1");
  push_samples (harness, 100, 1, GST_BUFFER_FLAG_DISCONT);
  push_samples (harness, 101, 1, 0);
  push_samples (harness, 102, 9, 0);
  expect_frame (harness, SAMPLES (100), TRUE, "f32 100 101");
  expect_frame (harness, SAMPLES (109), FALSE, "f32 109 110");
  gst_harness_teardown (harness);
}
GST_END_TEST

/* Only a flush throws the end of a stream away. */
GST_START_TEST (test_reflection_at_a_restart)
{
  GstHarness *harness =
      gv_test_harness (MONO, "gpuvecop op=frame:4:hop=3:pad=reflect");

  push_samples (harness, 0, 4, 0);
  expect (harness, "f32 2 1 0 1");
  push_samples (harness, 100, 3, restart (harness, __i__));
  if (__i__ != AT_FLUSH)
    expect_frame (harness, SAMPLES (3), FALSE, "f32 1 2 3 2");
  expect_frame (
      harness, SAMPLES (100), __i__ == AT_DISCONT, "f32 102 101 100 101");
  end_stream (harness);
  expect_frame (harness, SAMPLES (103), FALSE, "f32 101 102 101 100");
  expect (harness, "f32");
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_a_stream_without_a_frame_ends_quietly)
{
  GstHarness *harness = gv_test_harness (
      MONO, "gpuvecop op=frame:8%s", __i__ ? "" : ":pad=reflect");
  g_autoptr (GstEvent) end = NULL;

  if (__i__)
    push_samples (harness, 0, 7, 0);
  end_stream (harness);
  end = take_event (harness, GST_EVENT_EOS);
  fail_unless (end != NULL);
  fail_unless_equals_int (gst_harness_buffers_received (harness), 0);
  fail_if (gv_test_message (harness->element, GST_MESSAGE_ERROR));
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_other_channels_restart)
{
  GstHarness *harness = gv_test_harness (MONO, "gpuvecop op=delay:1,frame:2");

  push_samples (harness, 1, 3, 0);
  expect (harness, "f32 0 1");
  gst_harness_set_src_caps_str (harness, AUDIO (F32LE, 2));
  push_buffer (harness, new_samples (4, 2, 2));
  gv_assert_caps (harness, "other/tensors,types=float32");
  expect (harness, "f32 0 4 0 4");
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_video_keeps_its_past_at_discont)
{
  GstHarness *harness =
      gv_test_harness (VIDEO (GRAY8, 4, 1), "gpuvecop op=delay:1");
  GstBuffer *second = buffer_of ("u8 5 6 7 8");

  GST_BUFFER_FLAG_SET (second, GST_BUFFER_FLAG_DISCONT);
  push (harness, "u8 1 2 3 4");
  push_buffer (harness, second);
  expect (harness, "u8 0 0 0 0 1 2 3 4");
  gst_harness_teardown (harness);
}
GST_END_TEST

/* In samples: how long the first item of an output waits for its last. */
static const struct {
  const gchar *op;
  guint wait;
} latencies[] = {
    {"delay:100", 0},
    {"fir:@h.npy", 0},
    {"frame:400:hop=160", 400},
    {"frame:400:hop=160:pad=reflect", 200},
    {"frame:400:hop=160,amax,frame:10", 400 + 9 * 160},
};

GST_START_TEST (test_latency)
{
  const GstClockTime wait = SAMPLES (latencies[__i__].wait);
  GstHarness *harness;
  GstClockTime added;

  write_npy ("h.npy", "f32 1 10", 2, 0);
  harness = gv_test_harness (MONO, "gpuvecop op=%s", latencies[__i__].op);
  gst_harness_set_upstream_latency (harness, GST_SECOND);
  push_samples (harness, 0, 1, 0);
  added = gst_harness_query_latency (harness) - GST_SECOND;
  fail_unless (added + SAMPLES (1) >= wait && added <= wait + SAMPLES (1),
      "%s adds %" G_GUINT64_FORMAT " ns", latencies[__i__].op, added);
  gst_harness_teardown (harness);
}
GST_END_TEST

static guint
count_latency_messages (GstElement *element)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (element);
  GstMessage *message;
  guint count = 0;

  for (; (message = gst_bus_pop_filtered (bus, GST_MESSAGE_LATENCY)); count++)
    gst_message_unref (message);
  return count;
}

GST_START_TEST (test_a_new_frame_length_is_announced)
{
  GstHarness *harness = gv_test_harness (MONO, "gpuvecop op=frame:2");

  push_samples (harness, 0, 3, 0);
  expect_frame (harness, 0, FALSE, "f32 0 1");
  count_latency_messages (harness->element);
  g_object_set (harness->element, "op", "frame:4", NULL);
  push_samples (harness, 3, 4, 0);
  gv_assert_caps (harness, VECTORS (f32, 4));
  expect_frame (harness, SAMPLES (3), FALSE, "f32 3 4 5 6");
  fail_unless (count_latency_messages (harness->element) > 0);
  fail_unless (gst_harness_query_latency (harness) >= SAMPLES (3));
  gst_harness_teardown (harness);
}
GST_END_TEST

/* Samples 1 to 3 meet the first chain, and 4 to 6 the second. */
/* A whole gain keeps integers, and so what is remembered has another type. */
static const gchar *const retypings[][3] = {
    {"mul:1,delay:2", "mul:0.5,delay:2", "i16 0 0 10 20 30 20"},
    {"mul:0.25,delay:2", "mul:1,delay:2", "i16 0 0 2 5 8 40"},
    {"mul:1,sub:prev", "mul:0.5,sub:prev", "i16 0 10 10 -10 5 5"},
};

GST_START_TEST (test_state_outlasts_a_change_of_its_type)
{
  static const gint16 samples[] = {10, 20, 30, 40, 50, 60};
  const gchar *const *change = retypings[__i__];
  GstHarness *harness =
      gv_test_harness (AUDIO (S16LE, 1), "gpuvecop op=%s", change[0]);

  push_buffer (harness, gst_buffer_new_memdup (samples, sizeof samples / 2));
  g_object_set (harness->element, "op", change[1], NULL);
  push_buffer (
      harness, gst_buffer_new_memdup (samples + 3, sizeof samples / 2));
  expect (harness, change[2]);
  gst_harness_teardown (harness);
}
GST_END_TEST

static void
push_segment (GstHarness *harness, GstClockTime start, GstClockTime stop)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = segment.time = start;
  segment.stop = stop;
  fail_unless (
      gst_harness_push_event (harness, gst_event_new_segment (&segment)));
}

/* The last frame has the time of the old segment. */
GST_START_TEST (test_padding_leaves_before_a_new_segment)
{
  GstHarness *harness =
      gv_test_harness (MONO, "gpuvecop op=frame:4:hop=3:pad=reflect");

  push_samples (harness, 0, 4, 0);
  push_segment (harness, 0, NONE);
  expect (harness, "f32 2 1 0 1");
  push_segment (harness, 5 * GST_SECOND, NONE);
  expect_frame (harness, SAMPLES (3), FALSE, "f32 1 2 3 2");
  gst_harness_teardown (harness);
}
GST_END_TEST

/* As from an MP4 file, or a seek with a stop. Samples that pass the stop
 * themselves are no reason to move a frame. */
GST_START_TEST (test_the_last_frame_stays_within_the_segment)
{
  const guint passes_stop = __i__;
  GstHarness *harness =
      gv_test_harness (MONO, "gpuvecop op=frame:4:hop=3:pad=reflect");

  push_segment (harness, 0, SAMPLES (3));
  push_samples (harness, 0, 3 + passes_stop, 0);
  end_stream (harness);
  gst_buffer_unref (gst_harness_pull (harness));

  g_autoptr (GstBuffer) last = gst_harness_pull (harness);
  fail_unless_equals_uint64 (GST_BUFFER_PTS (last), SAMPLES (3) - !passes_stop);
  gst_harness_teardown (harness);
}
GST_END_TEST

/* At the new segment's stop, it would hold up a sink until then. */
GST_START_TEST (test_a_frame_from_an_earlier_segment_keeps_its_time)
{
  GstHarness *harness = gv_test_harness (MONO, "gpuvecop op=frame:4");

  push_samples (harness, 8000, 2, 0);
  push_segment (harness, 0, SAMPLES (100));
  push_samples (harness, 0, 2, 0);
  expect_frame (harness, SAMPLES (8000), FALSE, "f32 8000 8001 0 1");
  gst_harness_teardown (harness);
}
GST_END_TEST

GST_START_TEST (test_a_message_has_its_frames_time_after_a_jump)
{
  GstHarness *harness =
      gv_test_harness (MONO, "gpuvecop op=frame:4,amin post-messages=true");
  g_autoptr (GstBus) bus = gst_element_get_bus (harness->element);
  guint64 time = 0;

  push_samples (harness, 0, 2, 0);
  push_samples (harness, 8002, 10, 0);
  expect (harness, "f32 0 8004 8008");

  g_autoptr (GstMessage) message =
      gst_bus_pop_filtered (bus, GST_MESSAGE_ELEMENT);
  gst_structure_get_uint64 (
      gst_message_get_structure (message), "timestamp", &time);
  fail_unless_equals_uint64 (time, SAMPLES (8008));
  gst_harness_teardown (harness);
}
GST_END_TEST

/* filesink goes to where each segment starts. */
GST_START_TEST (test_frames_of_joined_files_follow_each_other)
{
  static const gfloat values[] = {1, 2, 3, 4, 5};
  const gchar *input = gv_test_file ("in.f32", values, sizeof values);
  const gchar *output = gv_test_file ("out.f32", "", 0);
  GstElement *pipeline = gv_test_parse (
      "concat name=c ! %s op=frame:3:hop=2 ! filesink location=%s "
      "filesrc location=%s ! application/x-vectors,type=f32,length=1 ! c. "
      "filesrc location=%s ! application/x-vectors,type=f32,length=1 ! c.",
      __i__ ? "gpuvecmix" : "gpuvecop", output, input, input);
  gchar *bytes;
  gsize size;

  gv_test_play_to_eos (pipeline);
  gv_test_stop (pipeline);
  fail_unless (g_file_get_contents (output, &bytes, &size, NULL));
  expect_bytes (g_bytes_new_take (bytes, size), "f32 1 2 3 3 4 5 1 2 3 3 4 5");
}
GST_END_TEST

static const gchar *const changes[][3] = {
    {"mul:1.0,delay:2", "mul:10.0,delay:2", "f32 0 0 1 2 3 40"},
    {"delay:2", "delay:1", "f32 0 0 1 3 4 5"},
    {"fir:@h.npy", "fir:@g.npy", "f32 1 12 23 304 405 506"},
    {"frame:2,mul:1.0", "frame:2,mul:10.0", "f32 1 2 30 40 50 60"},
    {"mul:1.0,frame:2", "mul:10.0,frame:2", "f32 1 2 3 40 50 60"},
    {"frame:1:hop=4,add:0.0", "frame:1:hop=4,add:10.0", "f32 1 15"},
    {"frame:2,delay:1,mul:1.0", "frame:2,delay:1,mul:2.0", "f32 0 0 2 4 6 8"},
    {"frame:2", "frame:2,ema:0.5", "f32 1 2 3 4 4 5"},
};

GST_START_TEST (test_a_live_change_of_values_keeps_the_state)
{
  const gchar *const *change = changes[__i__];
  GstHarness *harness;

  write_npy ("h.npy", "f32 1 10", 2, 0);
  write_npy ("g.npy", "f32 1 100", 2, 0);
  harness = gv_test_harness (MONO, "gpuvecop op=%s", change[0]);
  push_samples (harness, 1, 3, 0);
  g_object_set (harness->element, "op", change[1], NULL);
  push_samples (harness, 4, 3, 0);
  expect (harness, change[2]);
  expect_no_complaint (harness->element);
  gst_harness_teardown (harness);
}
GST_END_TEST

/* In a second of samples, which follow @header in a file. */
static void
seek_to_the_last_frames (gconstpointer header, gsize header_size,
    const gchar *parser, GstFormat format, gint64 place, gint64 duration)
{
  g_autoptr (GstBuffer) file = new_samples (0, 8000, 1);
  GstElement *pipeline;
  GstMapInfo map;
  gint64 answer = 0;

  if (header)
    file =
        gst_buffer_append (gst_buffer_new_memdup (header, header_size), file);
  fail_unless (gst_buffer_map (file, &map, GST_MAP_READ));
  pipeline = gv_test_parse ("filesrc location=%s %s ! gpuvecop "
                            "op=frame:30:hop=10,slice:0:2 "
                            "! appsink name=out sync=false wait-on-eos=false",
      gv_test_file ("count.f32", map.data, (gssize) map.size), parser);
  gst_buffer_unmap (file, &map);
  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  fail_unless_equals_int (gst_element_get_state (pipeline, NULL, NULL, NONE),
      GST_STATE_CHANGE_SUCCESS);

  fail_unless (gst_element_query_duration (pipeline, format, &answer));
  fail_unless_equals_int64 (answer, duration);
  fail_unless (
      gst_element_seek_simple (pipeline, format, GST_SEEK_FLAG_FLUSH, place));
  gv_test_play_to_eos (pipeline);
  expect_bytes (gv_test_appsink_bytes (gv_test_child (pipeline, "out")),
      "f32 7950 7951 7960 7961 7970 7971");
  gv_test_stop (pipeline);
}

GST_START_TEST (test_a_seek_in_time)
{
  /* Floats, one channel; and 4 bytes to a sample, of 32 bits. */
  const guint32 header[] = {GST_STR_FOURCC ("RIFF"), 32036,
      GST_STR_FOURCC ("WAVE"), GST_STR_FOURCC ("fmt "), 16, 3 | 1 << 16, 8000,
      32000, 4 | 32 << 16, GST_STR_FOURCC ("data"), 32000};

  seek_to_the_last_frames (header, sizeof header, "! wavparse", GST_FORMAT_TIME,
      SAMPLES (7950), GST_SECOND);
}
GST_END_TEST

GST_START_TEST (test_bytes_are_those_of_the_frames)
{
  const gint64 frame_size = 2 * sizeof (gfloat);

  seek_to_the_last_frames (
      NULL, 0, "", GST_FORMAT_BYTES, 795 * frame_size, 798 * frame_size);
}
GST_END_TEST

void
add_signal_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "signals");

  tcase_add_test (tests, test_all_state_restarts);
  tcase_add_loop_test (tests, test_state_outlasts_a_change_of_its_type, 0,
      gv_test_on_cpu () ? (gint) G_N_ELEMENTS (retypings) : 1);
  if (!gv_test_on_cpu () && !gv_test_long ())
    return;
  tcase_add_test (tests, test_padding_leaves_before_a_new_segment);
  tcase_add_loop_test (
      tests, test_the_last_frame_stays_within_the_segment, 0, 2);
  tcase_add_test (tests, test_a_frame_from_an_earlier_segment_keeps_its_time);
  tcase_add_test (tests, test_a_message_has_its_frames_time_after_a_jump);
  tcase_add_loop_test (
      tests, test_frames_of_joined_files_follow_each_other, 0, 2);
  tcase_add_loop_test (tests, test_outputs_have_their_first_items_time, 0,
      G_N_ELEMENTS (rates) * G_N_ELEMENTS (buffer_sizes));
  tcase_add_test (tests, test_a_frame_leaves_with_its_last_sample);
  tcase_add_test (tests, test_times_do_not_drift);
  tcase_add_test (tests, test_frames_of_untimed_input_have_no_time);
  tcase_add_test (tests, test_the_first_frame_after_a_gap_is_discont);
  tcase_add_loop_test (tests, test_reflection_at_a_restart, 0, N_RESTARTS);
  tcase_add_loop_test (tests, test_a_stream_without_a_frame_ends_quietly, 0, 2);
  tcase_add_test (tests, test_other_channels_restart);
  tcase_add_test (tests, test_video_keeps_its_past_at_discont);
  tcase_add_loop_test (tests, test_latency, 0, G_N_ELEMENTS (latencies));
  tcase_add_test (tests, test_a_new_frame_length_is_announced);
  tcase_add_loop_test (tests, test_a_live_change_of_values_keeps_the_state, 0,
      G_N_ELEMENTS (changes));
  tcase_add_test (tests, test_a_seek_in_time);
  tcase_add_test (tests, test_bytes_are_those_of_the_frames);
}
