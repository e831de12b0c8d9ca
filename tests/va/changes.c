/* New sizes, seeks, restarts and long streams. */
#include "rig.h"

static const Clip sizes[] = {
    {WHOLE_TILES, N_FRAMES, QP},
    {RAGGED, N_FRAMES, QP + 1},
    {WHOLE_TILES, N_FRAMES, QP + 2},
};

static Rig
rig_for_row (Job job, const Clip *clips, guint count)
{
  GString *expected = g_string_new (NULL);
  g_autofree gchar *sums = NULL;

  for (guint i = 0; i < count; i++) {
    if (i == 0 || memcmp (&clips[i], &clips[i - 1], sizeof *clips) != 0) {
      g_free (sums);
      sums = job_sums (job, &clips[i]);
    }
    g_string_append (expected, sums);
  }
  return rig_around (
      gv_test_parse ("%s ! vah264dec ! gpuvecop name=it %s ! %s",
          clips_in_a_row (clips, count), job_op (job), job_ending (job)),
      g_string_free (expected, FALSE));
}

GST_START_TEST (each_new_size_is_checked_once)
{
  Rig rig = rig_for_row (__i__, sizes, G_N_ELEMENTS (sizes));

  rig_play (&rig);
  assert_zero_copy (
      &rig, __i__, G_N_ELEMENTS (sizes) * N_FRAMES, G_N_ELEMENTS (sizes));
  rig_finish (&rig);
}
GST_END_TEST;

GST_START_TEST (a_new_size_may_bring_a_new_layout)
{
  mock_options ("min-width=300,decoder-layout=4,encoder-layout=linear");
  Rig rig = rig_for_row (TO_ENCODER, sizes, 2);

  rig_play (&rig);
  assert_zero_copy (&rig, TO_ENCODER, 2 * N_FRAMES, 2);
  rig_finish (&rig);
}
GST_END_TEST;

GST_START_TEST (a_new_size_may_bring_a_lie)
{
  const gboolean of_decoder = __i__;

  mock_options (
      "min-width=300,%s-holds=nv21", of_decoder ? "decoder" : "encoder");
  Rig rig = rig_for_row (TO_ENCODER, sizes, 2);

  rig_play (&rig);
  g_autofree gchar *text = gv_test_message (rig.pipeline, GST_MESSAGE_WARNING);
  gv_assert_mentions (text, of_decoder ? "input 0" : "the output");
  assert_stat (&rig, "frames-imported", of_decoder ? N_FRAMES : 2 * N_FRAMES);
  assert_stat (&rig, "frames-exported", of_decoder ? 2 * N_FRAMES : N_FRAMES);
  rig_finish (&rig);
}
GST_END_TEST;

/* The first seek finds a frame on its way, and the second the stream's end. */
GST_START_TEST (a_seek_needs_no_new_check)
{
  const Clip clip = {RAGGED, 18, QP, .gop = 6};
  Rig rig = rig_new (__i__, &clip, "zero-copy=require");

  rig_play_from (&rig, &clip, 8);
  rig_play_from (&rig, &clip, 3);
  assert_stat (&rig, "bytes-staged", 0);
  fail_unless_equals_int (mock_counts ().decoder_copies, 1);
  fail_unless_equals_int (mock_counts ().encoder_copies, __i__ == TO_ENCODER);
  rig_finish (&rig);
}
GST_END_TEST;

GST_START_TEST (a_restart_lets_go_and_checks_anew)
{
  const GstState states[] = {GST_STATE_READY, GST_STATE_NULL, GST_STATE_NULL};
  Rig rig = rig_for_row (__i__, &sizes[1], 1);

  for (guint run = 0; run < G_N_ELEMENTS (states); run++) {
    rig_play (&rig);
    assert_stat (&rig, "bytes-staged", 0);
    fail_unless_equals_int (mock_counts ().decoder_copies, run + 1);
    fail_unless_equals_int (
        mock_counts ().encoder_copies, __i__ == TO_ENCODER ? run + 1 : 0);

    gst_element_set_state (rig.pipeline, states[run]);
    /* The mock itself maps each surface once. */
    fail_unless_equals_int (
        count_mappings (MOCK_SURFACE), mock_counts ().surfaces);
  }
  rig_finish (&rig);
}
GST_END_TEST;

GST_START_TEST (a_stop_in_mid_stream_lets_go)
{
  const Clip clip = {RAGGED, 40, QP};
  Rig rig = rig_around (
      gv_test_parse (
          "%s ! vah264dec ! queue ! gpuvecop name=it %s ! queue ! %s",
          clip_in_container (&clip), job_op (__i__), job_ending (__i__)),
      NULL);

  rig_preroll (&rig);
  fail_unless (count_fds (MOCK_SURFACE) > 0);
  rig_finish (&rig);
}
GST_END_TEST;

#define GOP 50
#define N_GOPS 60

typedef struct {
  guint frames;
  struct {
    guint fds, mappings;
  } after[N_GOPS];
} Census;

static GstPadProbeReturn
take_census (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Census *census = data;

  if (census->frames % GOP == GOP / 2) {
    census->after[census->frames / GOP].fds = count_fds ("");
    census->after[census->frames / GOP].mappings =
        count_mappings (MOCK_SURFACE);
  }
  census->frames++;
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (nothing_grows_in_a_long_stream)
{
  Clip clips[N_GOPS];
  Census census = {0};

  for (guint i = 0; i < N_GOPS; i++)
    clips[i] = (Clip){WHOLE_TILES, GOP, QP};
  Rig rig = rig_for_row (TO_ENCODER, clips, N_GOPS);
  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (gv_test_child (rig.pipeline, "it"), "src");

  gst_pad_add_probe (
      pad, GST_PAD_PROBE_TYPE_BUFFER, take_census, &census, NULL);
  rig_play (&rig);
  assert_zero_copy (&rig, TO_ENCODER, N_GOPS * GOP, 1);
  /* By then the pools are full, and each surface has been imported. */
  fail_unless_equals_int (census.after[N_GOPS - 1].fds, census.after[2].fds);
  fail_unless_equals_int (
      census.after[N_GOPS - 1].mappings, census.after[2].mappings);
  rig_finish (&rig);
}
GST_END_TEST;

static Suite *
changes_suite (void)
{
  Suite *suite = suite_create ("va-changes");
  TCase *changes = gv_test_case (suite, "changes");

  tcase_add_loop_test (changes, each_new_size_is_checked_once, 0, N_JOBS);
  tcase_add_test (changes, a_new_size_may_bring_a_new_layout);
  tcase_add_loop_test (changes, a_new_size_may_bring_a_lie, 0, 2);
  tcase_add_loop_test (changes, a_seek_needs_no_new_check, 0, N_JOBS);
  tcase_add_loop_test (changes, a_restart_lets_go_and_checks_anew, 0, N_JOBS);
  tcase_add_loop_test (changes, a_stop_in_mid_stream_lets_go, 0, N_JOBS);
  tcase_add_test (changes, nothing_grows_in_a_long_stream);
  return suite;
}

GV_TEST_MAIN (changes)
