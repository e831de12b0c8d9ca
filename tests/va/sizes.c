/* A new size in mid-stream. */
#include "rig.h"

static const Clip sizes[] = {
    {WHOLE_TILES, N_FRAMES, QP},
    {RAGGED, N_FRAMES, QP + 1},
    {WHOLE_TILES, N_FRAMES, QP + 2},
};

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

static Suite *
sizes_suite (void)
{
  Suite *suite = suite_create ("va-sizes");
  TCase *changes = gv_test_case (suite, "sizes");

  tcase_add_loop_test (changes, each_new_size_is_checked_once, 0, N_JOBS);
  tcase_add_test (changes, a_new_size_may_bring_a_new_layout);
  tcase_add_loop_test (changes, a_new_size_may_bring_a_lie, 0, 2);
  return suite;
}

GV_TEST_MAIN (sizes)
