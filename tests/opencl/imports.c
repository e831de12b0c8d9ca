/* The back end alone: which drivers import, and who closes the descriptor. */
#include "backends/opencl/api.h"
#include "pose.h"
#include "rig.h"

#include <unistd.h>

static const struct {
  const gchar *pose;
  GvMemoryMode memory;
  GvSharing sharing;
} devices[] = {
    {"integrated,usm", GV_MEMORY_SHARED, GV_SHARING_EXCLUSIVE},
    {"integrated,usm", GV_MEMORY_DEVICE, GV_SHARING_EXCLUSIVE},
    {"integrated,usm", GV_MEMORY_BUFFER, GV_SHARING_EXCLUSIVE},
    {"integrated,usm", GV_MEMORY_HOST, GV_SHARING_EXCLUSIVE},
    {"integrated,discrete", GV_MEMORY_BUFFER, GV_SHARING_EXCLUSIVE},
    {"integrated,usm,22.43", GV_MEMORY_SHARED, GV_SHARING_COHERENT},
    {"integrated,usm,22.43", GV_MEMORY_DEVICE, GV_SHARING_COHERENT},
    {"integrated,22.43", GV_MEMORY_BUFFER, GV_SHARING_COHERENT},
    {"integrated,stub-acquire", GV_MEMORY_BUFFER, GV_SHARING_COHERENT},
};
/* The first so many make every kind of call. */
#define N_KINDS 3

static const struct {
  const gchar *pose, *problem;
} unable[] = {
    {"discrete", "does not import"},
    {"integrated,mesa", "does not import"},
    {"integrated,no-dma-buf", "does not import"},
    {"integrated,22.14", "from 22.20"},
};

static GvDeviceInfo
first_device (void)
{
  return gv_rig_device (&gv_backend_opencl, 0);
}

static GvRig
open_as (const gchar *pose)
{
  pose_as (pose);
  return gv_rig_open (first_device (), GV_MEMORY_AUTO);
}

static void
assert_nothing_left (const GvShimControl *shim, gint fd)
{
  gv_rig_assert_no_duplicates (fd);
  fail_unless_equals_int (shim->live_imports (), 0);
  fail_unless_equals_int (shim->live_objects (), 0);
}

GST_START_TEST (kernels_work_in_place)
{
  const GvShimControl *shim = pose_as (devices[__i__].pose);
  const GvDeviceInfo device = first_device ();
  GvRig rig = gv_rig_open (device, devices[__i__].memory);
  const gint fd = gv_rig_dma_buf (), exported = dup (fd);
  GvStorage *import = gv_rig_import (&rig, exported);

  fail_unless (device.import_problem == NULL);
  fail_unless_equals_int (import->sharing, devices[__i__].sharing);
  fail_if (close (exported));
  fail_unless_equals_int (gv_rig_duplicates (fd), 1);
  gv_rig_assert_in_place (&rig, import, fd);
  fail_unless_equals_int (shim->counts ().imports, 1);
  fail_unless_equals_int (shim->counts ().acquires,
      import->sharing == GV_SHARING_EXCLUSIVE ? 2 : 0);
  gv_rig_free (&rig, import);
  gv_rig_assert_no_duplicates (fd);
  gv_rig_close (&rig);
  assert_nothing_left (shim, fd);
}
GST_END_TEST;

GST_START_TEST (a_driver_without_import_is_usable)
{
  pose_as (unable[__i__].pose);

  const GvDeviceInfo device = first_device ();
  gv_assert_mentions (device.import_problem, unable[__i__].problem);
  fail_unless_equals_string (device.problem, "");
}
GST_END_TEST;

GST_START_TEST (a_failing_query_leaves_the_device_usable)
{
  const GvShimControl *shim = pose_as ("integrated");
  g_autoptr (GArray) found = g_array_new (FALSE, TRUE, sizeof (GvDeviceInfo));

  for (guint nth = 1; g_strcmp0 (shim->failed_call (), GV_SHIM_IMPORT_QUERY);
       nth++) {
    fail_unless (nth < 200);
    shim->fail_call (nth);
    gv_backend_opencl.enumerate (g_array_set_size (found, 0), NULL);
  }

  const GvDeviceInfo *device = &g_array_index (found, GvDeviceInfo, 0);
  gv_assert_mentions (device->import_problem, "does not say");
  fail_unless_equals_string (device->problem, "");
}
GST_END_TEST;

GST_START_TEST (a_refusal_is_no_failure_of_the_device)
{
  const GvShimControl *shim = pose_as ("integrated");
  GvRig rig = open_as ("integrated,refuses-imports");
  const gint fd = gv_rig_dma_buf ();
  GvStorage *import;

  gv_rig_assert_refused (&rig, fd, "refused to import");
  pose_as ("integrated");
  shim->fail_call (1);
  gv_rig_assert_refused (&rig, fd, "out of memory");
  gv_rig_check_bad_descriptors (&rig);

  import = gv_rig_import (&rig, fd);
  gv_rig_assert_in_place (&rig, import, fd);
  fail_if (gv_cl_has_failed ());
  gv_rig_free (&rig, import);
  gv_rig_close (&rig);
  assert_nothing_left (shim, fd);
}
GST_END_TEST;

/* If a work fails, its import is freed late, with the session. */
GST_START_TEST (each_call_fails_in_turn)
{
  const GvShimControl *shim = pose_as (devices[__i__].pose);
  const GvDeviceInfo device = first_device ();
  const gint fd = gv_rig_dma_buf ();
  guint nth = 0, failed_works = 0;
  gboolean has_failed;

  do {
    GvRig rig = gv_rig_open (device, devices[__i__].memory);
    GvStorage *import;

    gv_rig_prepare (&rig);
    shim->fail_call (++nth);
    import = rig.backend->import (rig.session, fd, GV_RIG_SIZE, NULL);
    if (import) {
      failed_works +=
          !gv_rig_submit (&rig, import, TRUE) || !gv_rig_wait (&rig);
      gv_rig_free (&rig, import);
    }
    has_failed = shim->failed_call () != NULL;
    shim->fail_call (0);
    gv_rig_close (&rig);
    assert_nothing_left (shim, fd);
  } while (has_failed);
  /* At least the acquire, two arguments, the launch and the release. */
  fail_unless (failed_works >= 5);
}
GST_END_TEST;

GST_START_TEST (standard_input_is_closed)
{
  GvRig rig = open_as ("integrated,22.43");

  gv_rig_check_without_standard_input (&rig);
  gv_rig_close (&rig);
}
GST_END_TEST;

GST_START_TEST (descriptors_are_scarce)
{
  GvRig rig = open_as ("integrated");

  gv_rig_check_low_file_limit (&rig);
  gv_rig_close (&rig);
}
GST_END_TEST;

GST_START_TEST (threads_import_at_once)
{
  pose_as ("integrated");
  gv_rig_check_threads (first_device (), gv_rig_dma_buf (), TRUE);
}
GST_END_TEST;

static Suite *
imports_suite (void)
{
  Suite *suite = suite_create ("imports");
  TCase *tests = gv_test_case (suite, "opencl");

  tcase_add_loop_test (tests, kernels_work_in_place, 0, G_N_ELEMENTS (devices));
  tcase_add_loop_test (
      tests, a_driver_without_import_is_usable, 0, G_N_ELEMENTS (unable));
  tcase_add_test (tests, a_failing_query_leaves_the_device_usable);
  tcase_add_test (tests, a_refusal_is_no_failure_of_the_device);
  tcase_add_loop_test (tests, each_call_fails_in_turn, 0, N_KINDS);
  tcase_add_test (tests, standard_input_is_closed);
  tcase_add_test (tests, descriptors_are_scarce);
  tcase_add_test (tests, threads_import_at_once);
  return suite;
}

GV_TEST_MAIN (imports)
