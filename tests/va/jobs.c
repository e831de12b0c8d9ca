/* From the decoder to a tensor or to the encoder, without a copy. */
#include "rig.h"

static const Clip ragged = {RAGGED, N_FRAMES, QP};

static void
run_in_place (Job job, const Clip *clip, const gchar *properties)
{
  Rig rig = rig_new (job, clip, properties);

  rig_play (&rig);
  assert_zero_copy (&rig, job, clip->n_frames, 1);
  rig_finish (&rig);
}

static const struct {
  Job job;
  const gchar *options;
} layouts[] = {
    {TO_TENSOR, "layout=y"},
    {TO_TENSOR, "layout=4"},
    {TO_TENSOR, "layout=linear"},
    {TO_ENCODER, "layout=y"},
    {TO_ENCODER, "layout=y,split"},
    {TO_ENCODER, "decoder-layout=4,encoder-layout=linear"},
    {TO_ENCODER, "decoder-layout=linear,encoder-layout=4,split"},
};

GST_START_TEST (each_layout_is_used_in_place)
{
  mock_options ("%s", layouts[__i__].options);
  run_in_place (layouts[__i__].job, &ragged, "");
}
GST_END_TEST;

GST_START_TEST (large_frames_are_used_in_place)
{
  const Clip clips[N_JOBS] = {{1920, 1080, 3, QP}, {1000, 562, 3, QP}};

  run_in_place (__i__, &clips[__i__], "zero-copy=require");
}
GST_END_TEST;

GST_START_TEST (off_copies_and_gives_the_same_bytes)
{
  Rig rig = rig_new (__i__, &ragged, "zero-copy=off");

  rig_play (&rig);
  assert_stat (&rig, "frames-imported", 0);
  assert_stat (&rig, "frames-exported", 0);
  fail_unless (stat_of (rig.pipeline, "bytes-staged") > 0);
  fail_unless_equals_int (mock_counts ().decoder_copies, N_FRAMES);
  fail_unless_equals_int (mock_counts ().exports, 0);
  rig_finish (&rig);
}
GST_END_TEST;

/* The decoder then runs ahead, and the encoder reads in another thread. */
GST_START_TEST (queues_change_nothing)
{
  const Clip clip = {RAGGED, 40, QP};
  Rig rig = rig_around (
      gv_test_parse (
          "%s ! vah264dec ! queue ! gpuvecop name=it %s ! queue ! %s",
          clip_in_container (&clip), job_op (__i__), job_ending (__i__)),
      job_sums (__i__, &clip));

  rig_play (&rig);
  assert_zero_copy (&rig, __i__, clip.n_frames, 1);
  rig_finish (&rig);
}
GST_END_TEST;

GST_START_TEST (two_elements_read_one_surface)
{
  g_autofree gchar *encoded = job_sums (TO_ENCODER, &ragged);
  Rig rig = rig_around (
      gv_test_parse ("%s ! vah264dec ! tee name=t"
                     " t. ! queue ! gpuvecop name=it zero-copy=require %s ! %s"
                     " t. ! queue ! gpuvecop zero-copy=require %s ! vah264enc"
                     " ! appsink name=other",
          clip_in_container (&ragged), job_op (TO_TENSOR),
          job_ending (TO_TENSOR), job_op (TO_ENCODER)),
      job_sums (TO_TENSOR, &ragged));
  const GString *other = watch_sink (rig.pipeline, "other");

  rig_play (&rig);
  assert_sums (other, encoded);
  assert_stat (&rig, "frames-imported", N_FRAMES);
  /* Two mappings at the same time share one copy. */
  fail_unless (mock_counts ().decoder_copies <= 2);
  fail_unless_equals_int (mock_counts ().encoder_copies, 1);
  rig_finish (&rig);
}
GST_END_TEST;

/* Whether or not it is imported, the corner must not be taken for the crop. */
GST_START_TEST (a_crop_meta_is_followed)
{
  const gchar *crop = "videocrop left=34 top=22 right=32 bottom=32";
  g_autoptr (GstCaps) caps = clip_caps (&ragged);
  g_autoptr (GPtrArray) pictures = clip_pictures (&ragged);
  g_autofree gchar *middle =
      g_strdup_printf ("%s ! gpuvecop " ON_CPU " %s ! video/x-raw,format=NV12",
          crop, job_op (TO_ENCODER));
  Rig rig = rig_around (
      gv_test_parse ("%s ! vah264dec ! %s ! gpuvecop name=it %s ! %s",
          clip_in_container (&ragged), crop, job_op (TO_ENCODER),
          job_ending (TO_ENCODER)),
      sums_of (middle, caps, pictures));

  rig_play (&rig);
  assert_stat (&rig, "frames-exported", N_FRAMES);
  rig_finish (&rig);
}
GST_END_TEST;

static Suite *
jobs_suite (void)
{
  Suite *suite = suite_create ("va-jobs");
  TCase *jobs = gv_test_case (suite, "jobs");

  tcase_add_loop_test (
      jobs, each_layout_is_used_in_place, 0, G_N_ELEMENTS (layouts));
  tcase_add_loop_test (jobs, large_frames_are_used_in_place, 0, N_JOBS);
  tcase_add_loop_test (jobs, off_copies_and_gives_the_same_bytes, 0, N_JOBS);
  tcase_add_loop_test (jobs, queues_change_nothing, 0, N_JOBS);
  tcase_add_test (jobs, two_elements_read_one_surface);
  tcase_add_test (jobs, a_crop_meta_is_followed);
  return suite;
}

GV_TEST_MAIN (jobs)
