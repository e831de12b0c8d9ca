/* The inputs of gpuvecmix get the same formats in any order of arrival. */
#include "rig.h"

#include <math.h>

#define SINK "appsink name=out sync=false wait-on-eos=false"
#define HOLD_US 100000

/* Sources with one format, as files have. */
#define SOUND(caps) "audiotestsrc num-buffers=2 volume=0.3 ! " AUDIO (caps)
#define PICTURES(caps) "videotestsrc num-buffers=2 ! " VIDEO (caps)
#define AUDIO(caps) "audio/x-raw," caps
#define VIDEO(caps) "video/x-raw," caps
#define CONVERT " ! audioconvert dithering=none"
#define RESAMPLE CONVERT " ! audioresample"
#define RESCALE " ! videoconvert ! videoscale"

#define F32 "format=F32LE,rate=8000,channels=1"
#define S16 "format=S16LE,rate=8000,channels=1"
#define S32 "format=S32LE,rate=8000,channels=1"
#define STEREO "format=F32LE,rate=8000,channels=2"
#define FASTER "format=F32LE,rate=11025,channels=1"
#define RGB "format=RGB,width=16,height=8"
#define GRAY "format=GRAY8,width=16,height=8"
#define DEEP "format=GRAY16_LE,width=16,height=8"
#define LARGER "format=RGB,width=32,height=16"

static GstPadProbeReturn
hold_once (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  g_usleep (HOLD_US);
  return GST_PAD_PROBE_REMOVE;
}

/* Lets the other inputs get as far as they can before this one starts. */
static void
hold_back (GstElement *pipeline, const gchar *name)
{
  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (gv_test_child (pipeline, name), "src");

  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, hold_once, NULL, NULL);
}

static void
hold_back_input (GstElement *pipeline, guint input)
{
  g_autofree gchar *name = g_strdup_printf ("in%u", input);

  hold_back (pipeline, name);
}

/* A wait that runs out gives a warning too. */
static void
stop_without_warning (GstElement *pipeline)
{
  g_autofree gchar *warning = gv_test_message (pipeline, GST_MESSAGE_WARNING);

  fail_if (warning != NULL, "%s", warning);
  gv_test_stop (pipeline);
}

static GBytes *
play_silently (GstElement *pipeline)
{
  gv_test_play_to_eos (pipeline);

  GBytes *bytes = gv_test_appsink_bytes (gv_test_child (pipeline, "out"));
  fail_unless (g_bytes_get_size (bytes) > 0);
  stop_without_warning (pipeline);
  return bytes;
}

typedef struct {
  const gchar *props;
  struct {
    const gchar *line;
    const gchar *takes; /* what its converters must make */
  } inputs[3];
} Job;

static const Job jobs[] = {
    {"op=add",
        {{SOUND (F32) CONVERT, AUDIO (F32)},
            {SOUND (S16) CONVERT, AUDIO (F32)}}},
    {"op=add",
        {{SOUND (S16) CONVERT " ! queue", AUDIO (S16)},
            {SOUND (F32) CONVERT " ! queue", AUDIO (S16)}}},
    {"op=add",
        {{SOUND (F32) RESAMPLE, AUDIO (F32)},
            {SOUND (FASTER) " ! queue" RESAMPLE, AUDIO (F32)}}},
    {"op=add",
        {{SOUND (STEREO) CONVERT, AUDIO (STEREO)},
            {SOUND (S16) CONVERT, AUDIO (STEREO)}}},
    {"op=add:sink_1,add:sink_2",
        {{SOUND (S32) CONVERT, AUDIO (S32)},
            {SOUND (STEREO) CONVERT, AUDIO (S32)},
            {SOUND (FASTER) RESAMPLE, AUDIO (S32)}}},

    {"op=mul",
        {{SOUND (F32) CONVERT, AUDIO (F32)},
            {SOUND (S16) CONVERT, AUDIO (F32)}}},

    /* Either factor may be the gain, which only floats can hold. */
    {"op=expr:x+sink_1*sink_2",
        {{SOUND (S16) CONVERT, AUDIO (F32)}, {SOUND (S16) CONVERT, AUDIO (F32)},
            {SOUND (F32) CONVERT, AUDIO (F32)}}},

    /* Our own elements may stand between. */
    {"op=add",
        {{SOUND (F32) RESAMPLE, AUDIO (F32)},
            {SOUND (FASTER) RESAMPLE " ! gpuvecop op=abs", AUDIO (F32)}}},
    {"op=add",
        {{SOUND (S16) CONVERT, AUDIO (S16)},
            {SOUND (F32) CONVERT " ! gpuvecmix op=abs", AUDIO (S16)}}},

    /* sink_0 gives way to an input that cannot. */
    {"op=mul",
        {{SOUND (S16) CONVERT, AUDIO (F32)}, {SOUND (F32), AUDIO (F32)}}},
    {"op=add",
        {{SOUND (F32) CONVERT, AUDIO (S16)}, {SOUND (S16), AUDIO (S16)}}},
    {"op=add",
        {{SOUND (F32) RESAMPLE, AUDIO (FASTER)},
            {SOUND (FASTER) CONVERT, AUDIO (FASTER)}}},
    {"op=add:sink_1,add:sink_2",
        {{SOUND (S16) CONVERT, AUDIO (F32)}, {SOUND (S32) CONVERT, AUDIO (F32)},
            {SOUND (F32), AUDIO (F32)}}},
    {"op=add",
        {{PICTURES (RGB) RESCALE, VIDEO (LARGER)},
            {PICTURES (LARGER), VIDEO (LARGER)}}},

    {"op=sub,abs",
        {{PICTURES (GRAY) RESCALE, VIDEO (GRAY)},
            {PICTURES (LARGER) RESCALE, VIDEO (GRAY)}}},
    {"op=sub,abs",
        {{PICTURES (RGB) RESCALE, VIDEO (RGB)},
            {PICTURES (GRAY) RESCALE, VIDEO (RGB)}}},
    {"op=sub,abs",
        {{PICTURES (DEEP) RESCALE, VIDEO (DEEP)},
            {PICTURES (GRAY) RESCALE, VIDEO (DEEP)}}},

    /* The value's shape changes before the operand meets it, or after. */
    {"op=sgemv,add:sink_1 matrix=<<0.5,0.5>>",
        {{SOUND (STEREO) CONVERT, AUDIO (STEREO)},
            {SOUND (STEREO) CONVERT, AUDIO (F32)}}},
    {"op=add:sink_1,sgemv matrix=<<0.5,0.5>>",
        {{SOUND (STEREO) CONVERT, AUDIO (STEREO)},
            {SOUND (S16) CONVERT, AUDIO (STEREO)}}},
    {"op=sgemv,sub:sink_1,abs matrix=<<0,1,0>>",
        {{PICTURES (RGB) RESCALE, VIDEO (RGB)},
            {PICTURES (LARGER) RESCALE, VIDEO (GRAY)}}},
    {"op=sub,abs",
        {{PICTURES (GRAY) " ! gpuvecop op=tensor", "other/tensors"},
            {PICTURES (LARGER) RESCALE, VIDEO (GRAY)}}},
    {"type=u8 op=reshape:8:16,video,sub,abs",
        {{"fakesrc num-buffers=2 sizetype=fixed sizemax=128 filltype=pattern"
          " ! application/octet-stream",
             "application/octet-stream"},
            {PICTURES (LARGER) RESCALE, VIDEO (GRAY)}}},
};

static GstElement *
parse_job (const Job *job, gboolean with_caps)
{
  g_autoptr (GString) line = g_string_new (NULL);

  for (guint i = 0; i < 3 && job->inputs[i].line; i++) {
    g_auto (GStrv) words = g_strsplit (job->inputs[i].line, " ", 2);

    g_string_append_printf (line,
        " %s name=in%u %s ! capsfilter caps=%s ! m.sink_%u", words[0], i,
        words[1], with_caps ? job->inputs[i].takes : "ANY", i);
  }
  return gv_test_parse (
      "gpuvecmix name=m %s ! " SINK " %s", job->props, line->str);
}

GST_START_TEST (converters_make_the_same_formats_in_any_order)
{
  const Job *job = &jobs[__i__];
  g_autoptr (GBytes) expected = play_silently (parse_job (job, TRUE));

  for (guint late = 0; late < 3 && job->inputs[late].line; late++) {
    GstElement *pipeline = parse_job (job, FALSE);

    hold_back_input (pipeline, late);
    gv_assert_bytes (play_silently (pipeline),
        g_bytes_get_data (expected, NULL), g_bytes_get_size (expected));
  }
}
GST_END_TEST;

static const gchar *
make_wav (const gchar *name, const gchar *caps, guint frequency)
{
  GstElement *pipeline = gv_test_parse (
      "audiotestsrc num-buffers=8 samplesperbuffer=1000 volume=0.3 freq=%u"
      " ! audio/x-raw,%s ! wavenc ! filesink location=%s",
      frequency, caps, gv_test_path (name));

  gv_test_play_to_eos (pipeline);
  gv_test_stop (pipeline);
  return gv_test_path (name);
}

GST_START_TEST (a_float_and_an_integer_file_add_at_one_scale)
{
  const gchar *parser = __i__ & 2 ? "decodebin" : "wavparse";
  GstElement *pipeline = gv_test_parse (
      "gpuvecmix name=m op=add ! " SINK
      " filesrc name=in0 location=%s ! %s" RESAMPLE " ! m.sink_0"
      " filesrc name=in1 location=%s ! %s" RESAMPLE " ! m.sink_1",
      make_wav ("a.wav", F32, 440), parser,
      make_wav ("b.wav", __i__ & 4 ? "format=S16LE,rate=4000" : S16, 700),
      parser);
  gdouble energy = 0;
  gsize size;

  hold_back_input (pipeline, __i__ & 1);

  g_autoptr (GBytes) bytes = play_silently (pipeline);
  const gfloat *samples = g_bytes_get_data (bytes, &size);
  ck_assert_uint_eq (size, 8000 * sizeof (gfloat));
  for (guint i = 0; i < 8000; i++)
    energy += samples[i] * samples[i];
  fail_unless (fabs (energy / 8000 - 0.3 * 0.3) < 0.001, "%g", energy / 8000);
}
GST_END_TEST;

GST_START_TEST (audio_takes_the_length_of_untyped_vectors)
{
  GstElement *pipeline = gv_test_parse (
      "gpuvecmix name=m type=f32 length=2 op=add ! " SINK
      " filesrc name=in0 location=%s ! m.sink_0"
      " audiotestsrc name=in1 num-buffers=1 samplesperbuffer=2 wave=square"
      " volume=0.5 ! " AUDIO (F32) CONVERT " ! m.sink_1",
      gv_test_file ("a.f32", GV_VALUES (gfloat, 1, 2, 3, 4)));

  hold_back_input (pipeline, __i__);
  gv_assert_bytes (
      play_silently (pipeline), GV_VALUES (gfloat, 1.5F, 2.5F, 3.5F, 4.5F));
}
GST_END_TEST;

static void
assert_all_zeros (GBytes *bytes, gsize size)
{
  g_autofree guint8 *zeros = g_malloc0 (size);

  gv_assert_bytes (bytes, zeros, size);
}

/* It could not wait for the branch that it has yet to feed. */
GST_START_TEST (one_thread_may_feed_both_inputs)
{
  static const gchar *const branches[] = {"t." CONVERT
                                          " ! " AUDIO (STEREO) " ! m.sink_0",
      "t." CONVERT " ! m.sink_1"};
  GstElement *pipeline = gv_test_parse ("gpuvecmix name=m op=sub ! " SINK
                                        " " SOUND (S16) " ! tee name=t %s %s",
      branches[__i__], branches[!__i__]);

  assert_all_zeros (play_silently (pipeline), sizeof (gfloat[2 * 1024][2]));
}
GST_END_TEST;

GST_START_TEST (a_demuxer_may_feed_both_converters)
{
  const guint first = __i__;
  GstElement *pipeline = gv_test_parse (
      "matroskamux name=x ! filesink location=%s"
      " audiotestsrc num-buffers=2 ! " AUDIO (
          STEREO) " ! x."
                  " audiotestsrc num-buffers=2 ! " AUDIO (F32) " ! x.",
      gv_test_path ("a.mkv"));

  gv_test_play_to_eos (pipeline);
  gv_test_stop (pipeline);
  pipeline =
      gv_test_parse ("gpuvecmix name=m op=sub ! " SINK " filesrc location=%s"
                     " ! matroskademux name=d"
                     " d.audio_%u" CONVERT " ! queue name=late ! m.sink_0"
                     " d.audio_%u" CONVERT " ! queue ! m.sink_1",
          gv_test_path ("a.mkv"), first, !first);
  hold_back (pipeline, "late");
  assert_all_zeros (
      play_silently (pipeline), sizeof (gfloat[2 * 1024]) * (first ? 1 : 2));
}
GST_END_TEST;

GST_START_TEST (two_mixers_may_wait_for_each_other)
{
  GstElement *pipeline = gv_test_parse (
      "gpuvecmix name=m op=sub ! queue ! sum.sink_0"
      " gpuvecmix name=n op=sub ! queue ! sum.sink_1"
      " gpuvecmix name=sum op=add ! " SINK
      " audiotestsrc name=in0 num-buffers=2 freq=100 ! tee name=a"
      " audiotestsrc name=in1 num-buffers=2 volume=0.1 ! tee name=b"
      " a. ! queue ! m.sink_0  b. ! queue ! m.sink_1"
      " b. ! queue ! n.sink_0  a. ! queue ! n.sink_1");

  hold_back_input (pipeline, __i__);
  assert_all_zeros (play_silently (pipeline), sizeof (gint16[2 * 1024]));
}
GST_END_TEST;

/* sink_1's converter waits for a sink_0 that has had nothing. */
static GstElement *
new_waiting_pipeline (void)
{
  GstElement *pipeline = gv_test_parse (
      "gpuvecmix name=m op=add ! " SINK
      " appsrc name=in0 format=time ! m.sink_0"
      " audiotestsrc name=in1 wave=square volume=0.5 ! " AUDIO (S16) CONVERT
      " ! m.sink_1");

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_usleep (HOLD_US);
  return pipeline;
}

static void
set_caps (GstElement *rig, const gchar *name, const gchar *text)
{
  g_autoptr (GstCaps) caps = gst_caps_from_string (text);

  gst_app_src_set_caps (GST_APP_SRC (gv_test_child (rig, name)), caps);
}

static void
assert_adds_to_stereo (GstElement *pipeline)
{
  set_caps (pipeline, "in0", AUDIO (STEREO) ",layout=interleaved");
  rig_push (pipeline, 0, 0, GV_VALUES (gfloat, 1, 2));
  gv_assert_bytes (
      rig_pull (pipeline), GV_VALUES (gfloat, 1.49996948F, 2.49996948F));
  stop_without_warning (pipeline);
}

GST_START_TEST (a_wait_ends_at_a_flush_or_a_stop)
{
  GstElement *pipeline = new_waiting_pipeline ();
  GstElement *source = gv_test_child (pipeline, "in1");

  if (__i__) {
    fail_unless (gst_element_seek_simple (
        source, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
  } else {
    gst_element_set_state (pipeline, GST_STATE_READY);
    gst_element_set_state (pipeline, GST_STATE_PLAYING);
  }
  g_usleep (HOLD_US);
  assert_adds_to_stereo (pipeline);
}
GST_END_TEST;

GST_START_TEST (a_float_gain_keeps_its_scale)
{
  GstElement *rig = gv_test_parse (
      "gpuvecmix name=m op=%s ! " SINK
      " appsrc name=in0 format=time caps=" AUDIO (
          S16) ",layout=interleaved" CONVERT " ! m.sink_0"
               " appsrc name=in1 format=time caps=" AUDIO (
                   F32) ",layout=interleaved" CONVERT " ! m.sink_1",
      __i__ ? "expr:abs(sink_1)*x" : "mul");

  rig_push (rig, 0, 0, GV_VALUES (gint16, 100, -8));
  rig_push (rig, 1, 0, GV_VALUES (gfloat, 0.5F, 0.25F));
  gv_assert_bytes (rig_output (rig), GV_VALUES (gint16, 50, -2));
  stop_without_warning (rig);
}
GST_END_TEST;

/* The second push blocks until the first input has stopped waiting. */
GST_START_TEST (an_application_may_feed_one_input_first)
{
  GstElement *rig = gv_test_parse (
      "gpuvecmix name=m op=add ! " SINK
      " appsrc name=in0 format=time block=true max-bytes=2" CONVERT
      " ! m.sink_0"
      " appsrc name=in1 format=time block=true max-bytes=2" CONVERT
      " ! m.sink_1");

  gst_element_set_state (rig, GST_STATE_PLAYING);
  for (guint turn = 0; turn < 2; turn++) {
    const guint input = turn ^ (guint) __i__;

    set_caps (rig, input ? "in1" : "in0", RIG_MONO);
    rig_push (rig, input, 0, GV_VALUES (gint16, 1));
    rig_push (rig, input, GST_MSECOND, GV_VALUES (gint16, 2));
  }
  gv_assert_bytes (rig_output (rig), GV_VALUES (gint16, 2, 4));
  stop_without_warning (rig);
}
GST_END_TEST;

GST_START_TEST (a_wait_ends_when_sink_0_is_empty)
{
  GstElement *pipeline = new_waiting_pipeline ();

  rig_end (pipeline, 0);
  gv_test_play_to_eos (pipeline);
  gv_assert_bytes (
      gv_test_appsink_bytes (gv_test_child (pipeline, "out")), "", 0);

  g_autofree gchar *warning = gv_test_message (pipeline, GST_MESSAGE_WARNING);
  gv_assert_mentions (warning, "sink_0 ends after 0");
  stop_without_warning (pipeline);
}
GST_END_TEST;

#define MONO(format) \
  "audio/x-raw,layout=interleaved,channels=1,rate=1000,format=" format

GST_START_TEST (audio_that_is_fixed_at_two_scales_gets_one_warning)
{
  static const struct {
    const gchar *props, *first, *other;
    gboolean warns;
  } cases[] = {
      {"op=add", MONO ("F32LE"), MONO ("S16LE"), TRUE},
      {"op=add", MONO ("S16LE"), MONO ("S32LE"), TRUE},
      {"op=mul", MONO ("S16LE"), MONO ("F32LE"), TRUE},
      {"op=add", MONO ("F32LE"), MONO ("F64LE"), FALSE},
      {"op=cast:f32,div:32768,add:sink_1", MONO ("S16LE"), MONO ("F32LE"),
          FALSE},
      {"op=unit,add:sink_1", MONO ("S16LE"), MONO ("S32LE"), FALSE},
      {"op=add:sink_1,unit", MONO ("S16LE"), MONO ("S32LE"), TRUE},
  };
  GstElement *rig =
      RIG (cases[__i__].props, cases[__i__].first, cases[__i__].other);
  g_autofree gchar *placed =
      g_strconcat (cases[__i__].first, ",channel-mask=(bitmask)4", NULL);

  rig_push (rig, 0, 0, GV_VALUES (gint64, 0));
  set_caps (rig, "in0", placed);
  rig_push (rig, 0, 8 * GST_MSECOND, GV_VALUES (gint64, 0));
  rig_push (rig, 1, 0, GV_VALUES (gint64, 0));
  g_bytes_unref (rig_output (rig));

  g_autofree gchar *warning = gv_test_message (rig, GST_MESSAGE_WARNING);
  if (cases[__i__].warns)
    gv_assert_mentions (
        warning, "sink_1", "scales", "unit", "audioconvert", "cast");
  else
    fail_if (warning != NULL, "%s", warning);
  fail_if (gv_test_message (rig, GST_MESSAGE_WARNING));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (an_operand_follows_a_change_of_sample_type)
{
  GstElement *rig = gv_test_parse (
      "gpuvecmix name=m op=add ! " SINK
      " appsrc name=in0 format=time caps=" MONO (
          "S16LE") " ! m.sink_0"
                   " appsrc name=in1 format=time caps=" MONO ("F32LE") CONVERT
      " ! m.sink_1");

  hold_back_input (rig, __i__);
  gst_element_set_state (rig, GST_STATE_PLAYING);
  rig_push (rig, 1, 0, GV_VALUES (gfloat, 0.5F, 0.25F));
  rig_push (rig, 1, 2 * GST_MSECOND, GV_VALUES (gfloat, 0.125F, -0.5F));
  rig_push (rig, 0, 0, GV_VALUES (gint16, 1));
  gv_assert_bytes (rig_pull (rig), GV_VALUES (gint16, 16385));
  set_caps (rig, "in0", MONO ("F32LE"));
  rig_push (rig, 0, GST_MSECOND, GV_VALUES (gfloat, 1, 2));
  gv_assert_bytes (rig_pull (rig), GV_VALUES (gfloat, 1.25F));
  gv_assert_bytes (rig_pull (rig), GV_VALUES (gfloat, 2.125F));
  set_caps (rig, "in0", MONO ("S16LE"));
  rig_push (rig, 0, 3 * GST_MSECOND, GV_VALUES (gint16, 4));
  gv_assert_bytes (rig_output (rig), GV_VALUES (gint16, -16380));
  fail_if (gv_test_message (rig, GST_MESSAGE_WARNING));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (a_converter_absorbs_a_change_of_its_source)
{
  const guint changing = __i__;
  GstElement *rig =
      gv_test_parse ("gpuvecmix name=m op=add ! " SINK
                     " appsrc name=in0 format=time caps=" MONO ("S16LE") CONVERT
          " ! m.sink_0"
          " appsrc name=in1 format=time caps=" MONO ("S16LE") CONVERT
          " ! m.sink_1");

  gst_element_set_state (rig, GST_STATE_PLAYING);
  rig_push (rig, !changing, 0, GV_VALUES (gint16, 1, 2));
  rig_push (rig, changing, 0, GV_VALUES (gint16, 10));
  set_caps (rig, changing ? "in1" : "in0",
      "audio/x-raw,layout=interleaved,channels=2,rate=1000,format=F32LE");
  rig_push (rig, changing, GST_MSECOND, GV_VALUES (gfloat, 0.5F, 0.5F));
  gv_assert_bytes (rig_output (rig), GV_VALUES (gint16, 11, 16386));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (a_frame_outlasts_the_caps_that_follow_it)
{
  GstElement *rig =
      RIG ("op=add", RIG_GRAY, "video/x-raw,format=GRAY8,width=4,height=1");

  for (guint8 i = 0; i < 4; i++)
    rig_push_frame (rig, 0, i * GST_SECOND, i);
  rig_push_frame (rig, 1, 0, 10);
  set_caps (rig, "in1", "video/x-raw,format=GRAY16_LE,width=4,height=1");
  rig_push (rig, 1, 2 * GST_SECOND, GV_VALUES (guint16, 20, 20, 20, 20));
  set_caps (rig, "in1", "video/x-raw,format=GRAY8,width=1,height=1");
  rig_push_frame (rig, 1, 4 * GST_SECOND, 30);
  gv_assert_bytes (
      rig_first_pixels (rig_output (rig)), GV_VALUES (guint8, 10, 11, 22, 23));
  gv_test_stop (rig);
}
GST_END_TEST;

GST_START_TEST (caps_after_the_end_of_sink_0_need_not_fit)
{
  GstElement *rig = RIG ("op=add", RIG_MONO, RIG_MONO);

  rig_push (rig, 0, 0, GV_VALUES (gint16, 1));
  rig_push (rig, 1, 0, GV_VALUES (gint16, 10));
  set_caps (rig, "in1", AUDIO (STEREO) ",layout=interleaved");
  rig_push (rig, 1, GST_MSECOND, GV_VALUES (gfloat, 0, 0));
  gv_assert_bytes (rig_pull (rig), GV_VALUES (gint16, 11));
  g_usleep (HOLD_US);
  gv_assert_bytes (rig_output (rig), "", 0);
  gv_test_stop (rig);
}
GST_END_TEST;

static Suite *
mix_arrival_suite (void)
{
  Suite *suite = suite_create ("mix-arrival");
  TCase *all = gv_test_case (suite, "arrival");

  tcase_add_loop_test (all, converters_make_the_same_formats_in_any_order, 0,
      G_N_ELEMENTS (jobs));
  tcase_add_loop_test (all, a_float_and_an_integer_file_add_at_one_scale, 0, 8);
  tcase_add_loop_test (all, audio_takes_the_length_of_untyped_vectors, 0, 2);
  tcase_add_loop_test (all, one_thread_may_feed_both_inputs, 0, 2);
  tcase_add_loop_test (all, a_demuxer_may_feed_both_converters, 0, 2);
  tcase_add_loop_test (all, two_mixers_may_wait_for_each_other, 0, 2);
  tcase_add_loop_test (all, a_wait_ends_at_a_flush_or_a_stop, 0, 2);
  tcase_add_loop_test (all, a_float_gain_keeps_its_scale, 0, 2);
  tcase_add_loop_test (all, an_application_may_feed_one_input_first, 0, 2);
  tcase_add_test (all, a_wait_ends_when_sink_0_is_empty);
  tcase_add_loop_test (
      all, audio_that_is_fixed_at_two_scales_gets_one_warning, 0, 7);
  tcase_add_loop_test (all, an_operand_follows_a_change_of_sample_type, 0, 2);
  tcase_add_loop_test (all, a_converter_absorbs_a_change_of_its_source, 0, 2);
  tcase_add_test (all, a_frame_outlasts_the_caps_that_follow_it);
  tcase_add_test (all, caps_after_the_end_of_sink_0_need_not_fit);
  return suite;
}

GV_TEST_MAIN (mix_arrival)
