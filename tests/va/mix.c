/* Two decoders, through gpuvecmix, into the encoder. */
#include "rig.h"

#define MIX "gpuvecmix name=it op=rgb,sub:sink_1,abs"

static const Clip left = {RAGGED, N_FRAMES, QP};
static const Clip right = {RAGGED, N_FRAMES, QP + 1};

static void
feed_clip (GstElement *pipeline, const gchar *name, const Clip *clip)
{
  g_autoptr (GstCaps) caps = clip_caps (clip);
  g_autoptr (GPtrArray) pictures = clip_pictures (clip);

  feed (pipeline, name, caps, pictures);
}

static gchar *
mixed_sums (const Clip *other)
{
  GstElement *pipeline = gv_test_parse (
      MIX " " ON_CPU " ! video/x-raw,format=NV12 ! appsink name=out"
          " appsrc name=a format=time ! it.sink_0"
          " appsrc name=b format=time ! it.sink_1");
  const GString *sums = watch_sink (pipeline, "out");
  gchar *result;

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  feed_clip (pipeline, "a", &left);
  feed_clip (pipeline, "b", other);
  gv_test_play_to_eos (pipeline);
  result = g_strdup (sums->str);
  gv_test_stop (pipeline);
  return result;
}

static Rig
play_mix (const Clip *other, const gchar *properties)
{
  const gchar *sources[] = {
      clip_in_container (&left), clip_in_container (other)};
  Rig rig = rig_around (
      gv_test_parse (MIX " %s ! %s"
                         " %s ! vah264dec ! it.sink_0"
                         " %s ! vah264dec ! it.sink_1",
          properties, job_ending (TO_ENCODER), sources[0], sources[1]),
      mixed_sums (other));

  rig_play (&rig);
  fail_unless_equals_int (mock_counts ().encoded, N_FRAMES);
  return rig;
}

/* The last frame of a shorter second input is held, and read again. */
GST_START_TEST (both_inputs_are_used_in_place)
{
  const Clip others[] = {right, {RAGGED, 3, QP + 1}};
  Rig rig = play_mix (&others[__i__], "zero-copy=require");

  assert_stat (&rig, "frames-imported", 2UL * N_FRAMES);
  assert_stat (&rig, "frames-exported", N_FRAMES);
  assert_stat (&rig, "bytes-staged", 0);
  fail_unless_equals_int (mock_counts ().decoder_copies, 2);
  fail_unless_equals_int (mock_counts ().encoder_copies, 1);
  rig_finish (&rig);
}
GST_END_TEST;

/* The second input then sends nothing, so its last frame must have been kept.
 */
GST_START_TEST (a_last_frame_outlives_a_seek)
{
  const Clip shorter = {RAGGED, 3, QP + 1};

  /* Without vaCopy, the plugin's copy of a surface is blank in 1.22. */
  mock_options ("%s", __i__ ? "no-copy" : "");
  Rig rig = play_mix (&shorter, "zero-copy=require");

  rig_play_from (&rig, &left, 5);
  assert_stat (&rig, "bytes-staged", 0);
  rig_finish (&rig);
}
GST_END_TEST;

GST_START_TEST (off_copies_and_gives_the_same_bytes)
{
  Rig rig = play_mix (&right, "zero-copy=off");

  assert_stat (&rig, "frames-imported", 0);
  assert_stat (&rig, "frames-exported", 0);
  fail_unless_equals_int (mock_counts ().decoder_copies, 2L * N_FRAMES);
  rig_finish (&rig);
}
GST_END_TEST;

GST_START_TEST (each_input_has_its_own_check)
{
  mock_options ("decoder-holds=nv21");
  Rig rig = play_mix (&right, "");
  g_autofree gchar *one = gv_test_message (rig.pipeline, GST_MESSAGE_WARNING);
  g_autofree gchar *two = gv_test_message (rig.pipeline, GST_MESSAGE_WARNING);

  gv_assert_mentions (one, "input 0");
  gv_assert_mentions (two, "input 1");
  assert_stat (&rig, "frames-imported", 0);
  assert_stat (&rig, "frames-exported", N_FRAMES);
  rig_finish (&rig);
}
GST_END_TEST;

static Suite *
mix_suite (void)
{
  Suite *suite = suite_create ("va-mix");
  TCase *mix = gv_test_case (suite, "mix");

  tcase_add_loop_test (mix, both_inputs_are_used_in_place, 0, 2);
  tcase_add_loop_test (mix, a_last_frame_outlives_a_seek, 0, 2);
  tcase_add_test (mix, off_copies_and_gives_the_same_bytes);
  tcase_add_test (mix, each_input_has_its_own_check);
  return suite;
}

GV_TEST_MAIN (mix)
