/* The element on devices with different abilities. */
#include "faults.h"
#include "pose.h"

static gchar *
device_name (GstHarness *harness)
{
  gchar *name;

  g_object_get (harness->element, "device-name", &name, NULL);
  return name;
}

static void
assert_runs_on (GstHarness *harness, const gchar *device)
{
  g_autofree gchar *name = device_name (harness);

  gv_assert_mentions (name, device);
}

static gchar *
play_for_error (const gchar *props)
{
  GstElement *pipeline = gv_test_parse (
      "fakesrc num-buffers=1 sizetype=fixed sizemax=8 filltype=zero ! "
      "gpuvecop %s ! fakesink",
      props);
  gchar *error = gv_test_play (pipeline);

  gv_test_stop (pipeline);
  return error;
}

GST_START_TEST (auto_passes_over_a_gpu_without_fp64)
{
  g_autofree gchar *name = NULL;
  GstHarness *harness;

  pose_as ("integrated,no-fp64");
  harness = gv_test_harness (NULL, "gpuvecop backend=auto type=f64 op=inc");
  gv_test_push (harness, GV_VALUES (gdouble, 16777217));
  gv_assert_pull (harness, GV_VALUES (gdouble, 16777218));
  name = device_name (harness);
  fail_if (strstr (name, "Test shim") != NULL);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (a_named_device_without_fp64_refuses_f64)
{
  g_autofree gchar *error = NULL;

  pose_as ("integrated,no-fp64");
  error = play_for_error ("device=shim type=f64 op=inc");
  gv_assert_mentions (error, "Test shim", "fp64");
}
GST_END_TEST;

GST_START_TEST (f32_chains_build_without_fp64)
{
  GstHarness *harness;

  pose_as ("integrated,no-fp64");
  harness = gv_test_harness (NULL,
      "gpuvecop backend=auto type=f32 op=add:@%s,mul:0.5,sgemv:@%s",
      gv_test_file ("b.f64", GV_VALUES (gdouble, 1, 2)),
      gv_test_file ("a.csv", "1,1\n1,-1\n", -1));
  gv_test_push (harness, GV_VALUES (gfloat, 3, 8));
  gv_assert_pull (harness, GV_VALUES (gfloat, 7, -3));
  assert_runs_on (harness, "Test shim");
  gst_harness_teardown (harness);
}
GST_END_TEST;

static const struct {
  const gchar *pose;
  guint64 transferred;
  gboolean throttled;
} defaults[] = {
    {"discrete", 12, FALSE},
    {"integrated", 0, TRUE},
    {"integrated,usm", 0, TRUE},
};

GST_START_TEST (only_a_discrete_gpu_needs_transfers)
{
  const GvShimControl *shim = pose_as (defaults[__i__].pose);
  GstHarness *harness = gv_test_harness (NULL, "gpuvecop op=inc");
  GvShimCounts counts;

  gv_test_push (harness, GV_VALUES (gint32, 1, 2, 3));
  gv_assert_pull (harness, GV_VALUES (gint32, 2, 3, 4));
  fail_unless_equals_uint64 (gv_test_stat (harness->element, "bytes-uploaded"),
      defaults[__i__].transferred);
  fail_unless_equals_uint64 (
      gv_test_stat (harness->element, "bytes-downloaded"),
      defaults[__i__].transferred);
  gst_harness_teardown (harness);

  counts = shim->counts ();
  fail_unless_equals_int (counts.pageable_transfers, 0);
  fail_unless_equals_int (
      counts.throttled_queues, defaults[__i__].throttled ? counts.queues : 0);
  fail_unless_equals_int (shim->live_objects (), 0);
}
GST_END_TEST;

GST_START_TEST (usm_is_refused_where_there_is_none)
{
  g_autofree gchar *error = NULL;

  pose_as ("discrete");
  error = play_for_error ("memory=shared");
  gv_assert_mentions (error, "memory=shared", "Test shim", "buffer");
}
GST_END_TEST;

GST_START_TEST (shared_memory_is_refused_on_a_discrete_gpu)
{
  g_autofree gchar *error = NULL;

  pose_as ("discrete,usm");
  error = play_for_error ("memory=shared");
  gv_assert_mentions (error, "memory auto, host, device, buffer", "lacks");
}
GST_END_TEST;

GST_START_TEST (auto_passes_over_a_gpu_without_long)
{
  g_autofree gchar *error = NULL;

  pose_as ("integrated,embedded,int64");
  gv_assert_auto_runs_on ("opencl");
  pose_as ("integrated,embedded");
  gv_assert_auto_runs_on ("cpu");
  error = play_for_error ("");
  gv_assert_mentions (error, "64-bit integers");
}
GST_END_TEST;

GST_START_TEST (mali_maps_without_copying)
{
  const GvShimControl *shim = pose_as ("mali");

  gv_assert_auto_runs_on ("opencl");
  fail_unless_equals_int (shim->counts ().copying_maps, 0);
  fail_unless_equals_int (shim->live_objects (), 0);
}
GST_END_TEST;

GST_START_TEST (a_mapping_that_moves_is_an_error)
{
  const GvShimControl *shim = pose_as ("mali,moving-maps");
  g_autofree gchar *error = play_for_error ("");

  gv_assert_mentions (error, "CL_MAP_FAILURE");
  fail_unless_equals_int (shim->live_objects (), 0);
}
GST_END_TEST;

/* NVIDIA's low limit is not true, and must not cost it its large groups. */
GST_START_TEST (groups_shrink_to_a_kernels_own_limit)
{
  enum {
    SIDE = 96,
    N_VECTORS = 40
  };
  const GvShimControl *shim = pose_as (__i__ ? "discrete" : "mali,cramped");
  g_autofree gfloat *doubling = g_new0 (gfloat, (gsize) SIDE * SIDE);
  gfloat values[SIDE * N_VECTORS];

  gv_test_use_empty_cache ();
  for (gsize i = 0; i < SIDE; i++)
    doubling[i * SIDE + i] = 2;
  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    values[i] = (gfloat) i;

  GstHarness *harness = gv_test_harness (NULL,
      "gpuvecop backend=auto type=f32 length=%d op=inc,sgemv:@%s", SIDE,
      gv_test_file ("doubling.f32", doubling, sizeof (gfloat) * SIDE * SIDE));
  gv_test_push (harness, values, sizeof values);
  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    values[i] = 2 * (values[i] + 1);
  gv_assert_pull (harness, values, sizeof values);
  assert_runs_on (harness, "Test shim");
  fail_unless_equals_int (shim->counts ().source_builds, __i__ ? 2 : 4);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (another_compiler_compiles_again)
{
  const GvShimControl *shim = pose_as ("discrete");

  gv_test_use_empty_cache ();
  gv_assert_auto_runs_on ("opencl");
  gv_assert_auto_runs_on ("opencl");
  fail_unless_equals_int (shim->counts ().source_builds, 1);
  pose_as ("discrete,new-llvm");
  gv_assert_auto_runs_on ("opencl");
  fail_unless_equals_int (shim->counts ().source_builds, 2);
}
GST_END_TEST;

GST_START_TEST (a_build_error_has_the_log)
{
  g_autofree gchar *error = NULL;
  g_autofree gchar *props = g_strdup_printf ("type=f32 op=kernel:@%s:k",
      gv_test_file ("bad.cl",
          "kernel void k (global const float *in, global float *out)\n"
          "{ out[0] = no_such_name; }\n",
          -1));

  pose_as ("discrete");
  error = play_for_error (props);
  gv_assert_mentions (error, "no_such_name", ":2:");
}
GST_END_TEST;

static GstHarness *
harness_with_kernel (const gchar *attribute, const gchar *value)
{
  g_autofree gchar *text = g_strdup_printf (
      "kernel %s void k (global const int *in, global int *out)\n"
      "{ size_t i = get_global_id (0); out[i] = %s; }\n",
      attribute, value);

  return gv_test_harness (NULL, "gpuvecop type=i32 op=kernel:@%s:k",
      gv_test_file ("k.cl", text, -1));
}

GST_START_TEST (a_cpu_driver_is_always_given_a_group_size)
{
  const GvShimControl *shim = pose_as ("");
  GstHarness *harness = harness_with_kernel ("", "-in[i]");

  gv_test_push (harness, GV_VALUES (gint32, 1, 2, 3));
  gv_assert_pull (harness, GV_VALUES (gint32, -1, -2, -3));
  fail_unless_equals_int (shim->counts ().launches_without_group, 0);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (a_required_group_size_is_used)
{
  GstHarness *harness;

  pose_as ("discrete");
  harness = harness_with_kernel (
      "__attribute__ ((reqd_work_group_size (2, 1, 1)))", "get_local_id (0)");
  gv_test_push (harness, GV_VALUES (gint32, 9, 9, 9, 9));
  gv_assert_pull (harness, GV_VALUES (gint32, 0, 1, 0, 1));
  gst_harness_teardown (harness);
}
GST_END_TEST;

static Suite *
devices_suite (void)
{
  Suite *suite = suite_create ("devices");
  TCase *tests = gv_test_case (suite, "devices");

  tcase_add_test (tests, auto_passes_over_a_gpu_without_fp64);
  tcase_add_test (tests, a_named_device_without_fp64_refuses_f64);
  tcase_add_test (tests, f32_chains_build_without_fp64);
  tcase_add_loop_test (
      tests, only_a_discrete_gpu_needs_transfers, 0, G_N_ELEMENTS (defaults));
  tcase_add_test (tests, usm_is_refused_where_there_is_none);
  tcase_add_test (tests, shared_memory_is_refused_on_a_discrete_gpu);
  tcase_add_test (tests, auto_passes_over_a_gpu_without_long);
  tcase_add_test (tests, mali_maps_without_copying);
  tcase_add_test (tests, a_mapping_that_moves_is_an_error);
  tcase_add_loop_test (tests, groups_shrink_to_a_kernels_own_limit, 0, 2);
  tcase_add_test (tests, another_compiler_compiles_again);
  tcase_add_test (tests, a_build_error_has_the_log);
  tcase_add_test (tests, a_cpu_driver_is_always_given_a_group_size);
  tcase_add_test (tests, a_required_group_size_is_used);
  return suite;
}

GV_TEST_MAIN (devices)
