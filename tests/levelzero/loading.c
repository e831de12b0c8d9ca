/* Finding the GPU in a program that uses Level Zero for something else too. */
#include "control.h"

#include <gmodule.h>

static gpointer
loader_function (const gchar *name)
{
  GModule *loader = g_module_open ("libze_loader.so.1", G_MODULE_BIND_LOCAL);
  gpointer function = NULL;

  fail_unless (loader != NULL);
  g_module_symbol (loader, name, &function);
  return function;
}

static void
assert_gpu_is_found (void)
{
  GstHarness *harness = gv_test_harness (NULL, "gpuvecop backend=auto");

  gv_assert_increase (harness, 10, 1);
  gv_assert_runs_on (harness, "level-zero", STANDIN_INTEGRATED_NAME);
  gst_harness_teardown (harness);
}

GST_START_TEST (another_library_has_asked_for_npus_only)
{
  __typeof__ (zeInit) *init = loader_function ("zeInit");

  gv_standin ()->flags |= __i__ ? STANDIN_OLD : 0;
  init (ZE_INIT_FLAG_VPU_ONLY);
  if (loader_function ("zeInitDrivers") && __i__ == 0)
    assert_gpu_is_found ();
  else
    gv_assert_refused ("", "the first zeInit");
}
GST_END_TEST;

GST_START_TEST (a_driver_without_init_drivers_is_found)
{
  gv_standin ()->flags |= STANDIN_OLD;
  assert_gpu_is_found ();
}
GST_END_TEST;

static Suite *
loading_suite (void)
{
  Suite *suite = suite_create ("loading");
  TCase *test_case = gv_test_case (suite, "level-zero");

  tcase_add_loop_test (
      test_case, another_library_has_asked_for_npus_only, 0, 2);
  tcase_add_test (test_case, a_driver_without_init_drivers_is_found);
  return suite;
}

GV_TEST_MAIN (loading)
