/* A machine with neither the OpenCL nor the Level Zero loader. */
#include "gvtest.h"

#include <gmodule.h>

GST_START_TEST (the_plugin_needs_no_loader)
{
  fail_if (g_module_open ("libOpenCL.so.1", 0) != NULL);
  fail_if (g_module_open ("libze_loader.so.1", 0) != NULL);
  fail_unless (g_module_open (g_getenv ("GPUVEC_TEST_PLUGIN"),
                   G_MODULE_BIND_LOCAL) != NULL,
      "%s", g_module_error ());
}
GST_END_TEST;

GST_START_TEST (auto_runs_on_the_cpu_and_says_why)
{
  GstHarness *harness = gv_test_harness (NULL, "gpuvecop op=inc");
  g_autofree gchar *info = NULL;

  gv_test_push (harness, GV_VALUES (gint32, 1, 2, 3));
  gv_assert_pull (harness, GV_VALUES (gint32, 2, 3, 4));
  info = gv_test_message (harness->element, GST_MESSAGE_INFO);
  gv_assert_mentions (info, "CPU", "libOpenCL.so.1");
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (asking_for_opencl_names_the_package)
{
  GstElement *pipeline =
      gv_test_parse ("fakesrc ! gpuvecop backend=opencl ! fakesink");
  g_autofree gchar *error = gv_test_play (pipeline);

  gv_assert_mentions (error, "libOpenCL.so.1", "ocl-icd-libopencl1");
  gv_test_stop (pipeline);
}
GST_END_TEST;

static Suite *
no_loader_suite (void)
{
  Suite *suite = suite_create ("no-loader");
  TCase *tests = gv_test_case (suite, "no-loader");

  tcase_add_test (tests, the_plugin_needs_no_loader);
  tcase_add_test (tests, auto_runs_on_the_cpu_and_says_why);
  tcase_add_test (tests, asking_for_opencl_names_the_package);
  return suite;
}

GV_TEST_MAIN (no_loader)
