/* pN that GstController drives, on audio. */
#include "tape.h"

#include <math.h>

#define MONO TAPE_AUDIO (F32LE, 1)
#define MS ((guint64) TAPE_RATE / 1000)

static const gchar *const elements[] = {"gpuvecop", "gpuvecmix"};

static Tape *
play_curve (const gchar *element, const gchar *property, gsize cut,
    GstControlSource *curve, guint64 end)
{
  Tape *tape = tape_new (MONO, cut, "%s%s", element,
      g_str_equal (element, "volume") ? "" : " op=mul:p0");

  tape_bind (tape, property, curve);
  tape_play_to (tape, end);
  return tape;
}

/* A fade of 100 ms, and later 10 ms of silence within one buffer. */
GST_START_TEST (test_a_gain_has_the_bits_of_volume)
{
  g_autoptr (GstControlSource) curve = CURVE (
      LINEAR, {0, 0}, {100, 1}, {110, 1}, {110.001, 0}, {120, 0}, {120.001, 1});
  g_autoptr (Tape) volume = play_curve ("volume", "volume", 1024, curve, 6500);
  const gsize cuts[] = {1024, 1000000, 441, 1};
  guint silent = 0;

  for (guint i = 0; i < G_N_ELEMENTS (cuts) - !gv_test_on_cpu (); i++) {
    g_autoptr (Tape) tape =
        play_curve (elements[__i__], "p0", cuts[i], curve, 6500);

    expect_same_sound (tape, volume, 0, 0);
  }
  for (guint i = 5 * 1024; i < 6 * 1024; i++)
    silent += tape_at (volume, i) == 0;
  fail_unless_equals_int (silent, 10 * MS);
}
GST_END_TEST

GST_START_TEST (test_other_bindings_are_followed_too)
{
  g_autoptr (GstControlSource) curve = CURVE (LINEAR, {5, 1}, {50, 0});
  g_autoptr (Tape) direct = play_curve ("gpuvecop", "p0", 1024, curve, 3000);
  g_autoptr (Tape) tape = tape_new (MONO, 500, "gpuvecop op=mul:p7");

  gst_object_add_control_binding (tape->element,
      gst_proxy_control_binding_new (
          tape->element, "p7", direct->element, "p0"));
  tape_play_to (tape, 3000);
  expect_same_sound (tape, direct, 0, 0);
}
GST_END_TEST

/* The other input's buffers cut sink_0's into several jobs. */
GST_START_TEST (test_two_inputs_are_cross_faded)
{
  g_autoptr (GstControlSource) curve = CURVE (LINEAR, {0, 0}, {100, 1});
  GstElement *pipeline = gv_test_parse (
      "gpuvecmix name=m op=\"expr:x*p0-sink_1*(1-p0)\" ! appsink name=out "
      "sync=false wait-on-eos=false "
      "audiotestsrc wave=square freq=1 volume=1 num-buffers=4 ! " MONO
      " ! m.sink_0 "
      "audiotestsrc wave=square freq=1 volume=1 num-buffers=32 "
      "samplesperbuffer=128 ! " MONO " ! m.sink_1");
  GstObject *mixer = GST_OBJECT (gv_test_child (pipeline, "m"));
  gsize size;

  gst_object_add_control_binding (
      mixer, gst_direct_control_binding_new_absolute (mixer, "p0", curve));
  gv_test_play_to_eos (pipeline);

  g_autoptr (GBytes) bytes =
      gv_test_appsink_bytes (gv_test_child (pipeline, "out"));
  const gfloat *samples = g_bytes_get_data (bytes, &size);
  fail_unless_equals_uint64 (size, 4096 * sizeof *samples);
  for (guint i = 0; i < 4096; i++)
    fail_unless (fabs (samples[i] - (20.0 * i / TAPE_RATE - 1)) < 2e-5);
  gv_test_stop (pipeline);
}
GST_END_TEST

GST_START_TEST (test_time_does_not_drift_in_a_long_buffer)
{
  g_autoptr (GstControlSource) seconds = CURVE (LINEAR, {0, 0}, {30000, 30});
  g_autoptr (Tape) tape =
      tape_new (TAPE_AUDIO (F64LE, 1), 1000000, "gpuvecop op=mul:p0");

  tape_bind (tape, "p0", seconds);
  tape_play_to (tape, 1000000);
  for (guint64 i = 0; i < tape->position; i++) {
    if (!(fabs (tape_gain (tape, i) - (gdouble) i / TAPE_RATE) < 1e-6))
      fail (
          "sample %" G_GUINT64_FORMAT " is at %.9f s", i, tape_gain (tape, i));
  }
}
GST_END_TEST

/* The first runs on every bed. */
static const struct {
  const gchar *caps, *op;
  gdouble tolerance; /* for sums that may depend on the cuts */
} places[] = {
    {TAPE_STEREO, "mul:p5:p0,ema:p0"},
    {TAPE_AUDIO (F32LE, 12), "sgemv:@wide.npy:alpha=p0", 1e-5},
    {TAPE_STEREO, "mul:p0 fuse=false"},
    {TAPE_STEREO, "mul:p0,add:p5,pow:2,sub:p1 fuse=false"},
    {TAPE_AUDIO (S16LE, 2), "mul:p0"},
    {TAPE_AUDIO (S16LE, 1), "unit,mul:p0,tanh"},
    {TAPE_AUDIO (S32LE, 3), "mul:p5"},
    {TAPE_AUDIO (F32LE, 19), "mul:p0,add:p5"},
    {TAPE_AUDIO (F64LE, 9), "mul:p0"},
    {TAPE_AUDIO (F64LE, 2), "mul:p0,cast:f32,add:p5"},
    {TAPE_AUDIO (F64LE, 2), "ema:p0:out=diff"},
    {TAPE_AUDIO (F32LE, 12), "add:1:p0:p1:p5:2:3:p0:4:5:6:7:p5"},
    {TAPE_STEREO, "clamp:p5:p0"},
    {TAPE_STEREO, "gt:p0"},
    {TAPE_STEREO, "mul:p0,delay:3:7,fir:@table.npy,mul:p5", 1e-5},
    {TAPE_STEREO, "mul:p0,frame:8:hop=3,mul:p1,ema:0.5"},
    {TAPE_STEREO, "expr:x[0]*cos(p0)+g[1];x[1]*sin(p0)-prev[0]*p5:g=1:p5"},
    {TAPE_STEREO, "sgemv:@small.npy:alpha=p0:beta=p5:y=prev", 1e-6},
    {TAPE_AUDIO (F32LE, 12), "sgemv:@wide.npy:beta=p0:y=p5", 1e-5},
    {TAPE_STEREO, "expr:lut(x*p0*8+8,t):t=@table.npy"},
    {TAPE_STEREO, "autorange:p5:p0"},
    {TAPE_AUDIO (F32LE, 12), "mul:p0,autorange:p5:p0"},
    {TAPE_AUDIO (F32LE, 12), "mul:p0,rms,mul:p5"},
    {TAPE_AUDIO (F32LE, 12), "reshape:3:4,ema:p0,mul:p5"},
};

/* The same chain gets one sample at a time, with its numbers set before each.
 */
GST_START_TEST (test_pn_is_followed_wherever_it_stands)
{
  g_autoptr (GstControlSource) rise = CURVE (LINEAR, {0, 0.1}, {3, 0.9});
  g_autoptr (GstControlSource) fall = CURVE (LINEAR, {0, 0}, {2, -0.7});
  const guint64 end = gv_test_on_cpu () ? 200 : 40;

  write_noise ("wide.npy", 10, 12, 0);
  write_noise ("small.npy", 2, 2, 0);
  write_noise ("table.npy", 16, 0, 0);

  g_autoptr (Tape) tape = tape_new (
      places[__i__].caps, 77, "gpuvecop p1=0.3 op=%s", places[__i__].op);
  g_autoptr (Tape) stepped = tape_new (
      places[__i__].caps, 1, "gpuvecop p1=0.3 op=%s", places[__i__].op);
  tape_bind (tape, "p0", rise);
  tape_bind (tape, "p5", fall);
  tape_play_to (tape, end);
  for (guint64 i = 0; i < end; i++) {
    gdouble p0, p5;

    gst_control_source_get_value (rise, i * (GST_SECOND / TAPE_RATE), &p0);
    gst_control_source_get_value (fall, i * (GST_SECOND / TAPE_RATE), &p5);
    g_object_set (stepped->element, "p0", p0, "p5", p5, NULL);
    tape_play_to (stepped, i + 1);
  }
  expect_same_sound (tape, stepped, 0, places[__i__].tolerance);
}
GST_END_TEST

static void
expect_gain (const Tape *tape, guint64 sample, gdouble gain)
{
  fail_unless (fabs (tape_gain (tape, sample) - gain) < 1e-3,
      "sample %" G_GUINT64_FORMAT " has the gain %f instead of %f", sample,
      tape_gain (tape, sample), gain);
}

GST_START_TEST (test_bindings_come_and_go)
{
  g_autoptr (GstControlSource) millis = CURVE (LINEAR, {0, 0}, {100, 100});
  g_autoptr (Tape) tape =
      tape_new (MONO, 10 * MS, "%s op=mul:p0 p0=2", elements[__i__]);

  tape_play_to (tape, 10 * MS);
  GstControlBinding *binding = tape_bind (tape, "p0", millis);
  tape_play_to (tape, 20 * MS);
  gst_control_binding_set_disabled (binding, TRUE);
  tape_play_to (tape, 30 * MS);
  tape_set (tape, "p0=3");
  tape_play_to (tape, 40 * MS);
  gst_control_binding_set_disabled (binding, FALSE);
  tape_play_to (tape, 50 * MS);
  gst_object_remove_control_binding (tape->element, binding);
  tape_set (tape, "p0=4");
  tape_play_to (tape, 60 * MS);

  /* Without a binding it is what the property reads. */
  const gdouble gains[] = {2, 15, 10, 3, 45, 4};
  for (guint64 i = 0; i < G_N_ELEMENTS (gains); i++)
    expect_gain (tape, (10 * i + 5) * MS, gains[i]);
}
GST_END_TEST

GST_START_TEST (test_a_binding_or_its_source_is_replaced)
{
  g_autoptr (GstControlSource) two = CURVE (NONE, {0, 2});
  g_autoptr (GstControlSource) millis = CURVE (LINEAR, {0, 0}, {100, 100});
  g_autoptr (Tape) tape = tape_new (MONO, 10 * MS, "gpuvecop op=mul:p0");
  GstControlBinding *binding = tape_bind (tape, "p0", two);

  tape_play_to (tape, 10 * MS);

  /* GStreamer 1.22 leaks the source that a binding had before. */
  const gint references = GST_OBJECT_REFCOUNT_VALUE (two);
  g_object_set (binding, "control-source", millis, NULL);
  if (GST_OBJECT_REFCOUNT_VALUE (two) == references)
    gst_object_unref (two);
  tape_play_to (tape, 20 * MS);
  tape_bind (tape, "p0", two);
  tape_play_to (tape, 30 * MS);
  expect_gain (tape, 5 * MS, 2);
  expect_gain (tape, 15 * MS, 15);
  expect_gain (tape, 25 * MS, 2);
}
GST_END_TEST

GST_START_TEST (test_a_value_holds_until_the_curve_has_one)
{
  g_autoptr (GstControlSource) late = CURVE (NONE, {10, 5});
  g_autoptr (GstControlSource) trigger = gst_trigger_control_source_new ();
  GstControlSource *sources[] = {late, trigger};

  g_object_set (trigger, "tolerance", (gint64) GST_MSECOND, NULL);
  gst_timed_value_control_source_set (
      GST_TIMED_VALUE_CONTROL_SOURCE (trigger), 10 * GST_MSECOND, 5);

  g_autoptr (Tape) whole = tape_new (MONO, 1000000, "gpuvecop op=mul:p0 p0=2");
  g_autoptr (Tape) cut = tape_new (MONO, 5 * MS, "gpuvecop op=mul:p0 p0=2");
  Tape *tapes[] = {whole, cut};
  for (guint i = 0; i < G_N_ELEMENTS (tapes); i++) {
    tape_bind (tapes[i], "p0", sources[__i__]);
    tape_play_to (tapes[i], 3 * MS);
    tape_set (tapes[i], "p0=3");
    tape_play_to (tapes[i], 5 * MS);
    tape_play_to (tapes[i], 30 * MS);
  }
  expect_gain (whole, 2 * MS, 2);
  expect_gain (whole, 8 * MS, 3);
  expect_gain (whole, 29 * MS, 5);
  expect_same_sound (cut, whole, 0, 0);
}
GST_END_TEST

static void
push_segment (Tape *tape, guint start_ms, guint time_ms, gdouble applied_rate)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = start_ms * GST_MSECOND;
  segment.time = time_ms * GST_MSECOND;
  segment.applied_rate = applied_rate;
  gst_harness_push_event (tape->harness, gst_event_new_segment (&segment));
}

GST_START_TEST (test_curves_run_in_stream_time)
{
  g_autoptr (GstControlSource) millis = CURVE (LINEAR, {0, 0}, {900, 900});
  g_autoptr (Tape) tape = tape_new (MONO, 10 * MS, "gpuvecop op=mul:p0");

  tape_bind (tape, "p0", millis);
  tape->start = 7 * GST_SECOND;
  push_segment (tape, 7000, 100, 1);
  tape_play_to (tape, 10 * MS);
  expect_gain (tape, 5 * MS, 105);

  /* Samples without a timestamp are counted, and a jump is followed. */
  tape->start = GST_CLOCK_TIME_NONE;
  tape_play_to (tape, 20 * MS);
  expect_gain (tape, 15 * MS, 115);
  tape->start = 7200 * GST_MSECOND;
  tape_play_to (tape, 30 * MS);
  expect_gain (tape, 25 * MS, 325);

  push_segment (tape, 7230, 500, 2);
  tape_play_to (tape, 40 * MS);
  expect_gain (tape, 35 * MS, 510);

  /* The start of this buffer is before the stream's. */
  push_segment (tape, 7242, 0, 1);
  tape_play_to (tape, 50 * MS);
  expect_gain (tape, 45 * MS, 3);
}
GST_END_TEST

GST_START_TEST (test_a_kernel_gets_pn_once_for_each_buffer)
{
  g_autoptr (GstControlSource) millis = CURVE (LINEAR, {0, 0}, {100, 100});

  gv_test_file ("gain.cl",
      "kernel void gain (global const float *in, float g, global float *out)\n"
      "{ out[get_global_id (0)] = g * in[get_global_id (0)]; }\n",
      -1);

  g_autoptr (Tape) tape = tape_new (
      MONO, 2 * MS, "gpuvecop op=kernel:@gain.cl:gain:p0,mul:p0 p0=1 ramp=2");
  tape_play_to (tape, 2 * MS);
  tape_set (tape, "p0=3");
  tape_play_to (tape, 4 * MS);
  expect_gain (tape, 3 * MS, 3 * 2);
  tape_bind (tape, "p0", millis);
  tape_play_to (tape, 6 * MS);
  expect_gain (tape, 5 * MS, 4 * 5);
}
GST_END_TEST

void
add_control_tests (Suite *suite)
{
  TCase *tests = add_case (suite, "control");
  const gboolean on_cpu = gv_test_on_cpu ();

  tcase_add_loop_test (
      tests, test_a_gain_has_the_bits_of_volume, 0, G_N_ELEMENTS (elements));
  tcase_add_loop_test (tests, test_pn_is_followed_wherever_it_stands, 0,
      on_cpu || gv_test_long () ? G_N_ELEMENTS (places) : 1);
  if (!on_cpu) {
    tcase_add_test (tests, test_a_kernel_gets_pn_once_for_each_buffer);
    return;
  }
  tcase_add_test (tests, test_other_bindings_are_followed_too);
  tcase_add_test (tests, test_two_inputs_are_cross_faded);
  tcase_add_test (tests, test_time_does_not_drift_in_a_long_buffer);
  tcase_add_loop_test (
      tests, test_bindings_come_and_go, 0, G_N_ELEMENTS (elements));
  tcase_add_test (tests, test_a_binding_or_its_source_is_replaced);
  tcase_add_loop_test (tests, test_a_value_holds_until_the_curve_has_one, 0, 2);
  tcase_add_test (tests, test_curves_run_in_stream_time);
}
