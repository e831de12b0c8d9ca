/* Seeks, restarts and long streams. */
#include "rig.h"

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
  const Clip clip = {RAGGED, N_FRAMES, QP};
  Rig rig = rig_for_row (__i__, &clip, 1);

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
  fail_unless (gv_test_count_fds (MOCK_SURFACE) > 0);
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
    census->after[census->frames / GOP].fds = gv_test_count_fds ("");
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

  tcase_add_loop_test (changes, a_seek_needs_no_new_check, 0, N_JOBS);
  tcase_add_loop_test (changes, a_restart_lets_go_and_checks_anew, 0, N_JOBS);
  tcase_add_loop_test (changes, a_stop_in_mid_stream_lets_go, 0, N_JOBS);
  tcase_add_test (changes, nothing_grows_in_a_long_stream);
  return suite;
}

GV_TEST_MAIN (changes)
