/* Every driver call can fail. */
#include "faults.h"
#include "pose.h"

/* A cached program that does not load is built from source. Failures of that
 * build are the subject of works.c. An allocation is tried again if the pool
 * has idle blocks to give back. These jobs import nothing. */
static const gchar *const harmless[] = {"Release", "Free", "CreateBuffer",
    "MemAlloc", "WithBinary", "BuildProgram", "CreateKernel",
    "KernelWorkGroupInfo", GV_SHIM_IMPORT_QUERY, NULL};

static const struct {
  const gchar *pose, *props;
} devices[] = {
    {"discrete", "memory=buffer"},
    {"integrated", "memory=buffer"},
    {"discrete,usm", "memory=device"},
    {"integrated,usm", "memory=shared"},
};

static GvFaultyDriver
driver_of (const GvShimControl *shim)
{
  return (GvFaultyDriver){
      shim->fail_call, shim->failed_call, shim->live_objects, harmless};
}

GST_START_TEST (each_call_fails_in_turn)
{
  GvFaultyDriver driver = driver_of (pose_as (devices[__i__].pose));

  gv_test_fail_each_call (&driver, devices[__i__].props);
}
GST_END_TEST;

GST_START_TEST (the_device_is_lost)
{
  const GvShimControl *shim = pose_as (devices[__i__].pose);
  GvFaultyDriver driver = driver_of (shim);

  gv_test_fail_midway (
      &driver, devices[__i__].props, shim->lose_device, "Test shim", FALSE);
}
GST_END_TEST;

GST_START_TEST (a_command_ends_with_an_error)
{
  const GvShimControl *shim = pose_as (devices[__i__].pose);
  GvFaultyDriver driver = driver_of (shim);

  gv_test_fail_midway (&driver, devices[__i__].props, shim->abort_commands,
      "CL_OUT_OF_RESOURCES", FALSE);
}
GST_END_TEST;

GST_START_TEST (the_device_hangs)
{
  const GvShimControl *shim = pose_as ("discrete");
  GvFaultyDriver driver = driver_of (shim);

  /* Long enough for a real job, which may have to wait for the compiler. */
  g_setenv ("GPUVECOP_TIMEOUT_MS", "3000", TRUE);
  gv_test_fail_midway (&driver, "", shim->hang, "GPUVECOP_TIMEOUT_MS", TRUE);
}
GST_END_TEST;

static Suite *
faults_suite (void)
{
  Suite *suite = suite_create ("faults");
  TCase *tests = gv_test_case (suite, "faults");
  const gint n_devices = G_N_ELEMENTS (devices);

  tcase_add_loop_test (tests, each_call_fails_in_turn, 0, n_devices);
  tcase_add_loop_test (tests, the_device_is_lost, 0, n_devices);
  tcase_add_loop_test (tests, a_command_ends_with_an_error, 0, n_devices);
  tcase_add_test (tests, the_device_hangs);
  return suite;
}

GV_TEST_MAIN (faults)
