/* Building kernels with libocloc, on the stand-in and on Intel's driver. */
#include "control.h"

#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

/* Standard output may be carrying the stream. */
static void
capture_output (void)
{
  fflush (stdout);
  fail_unless (dup2 (open (gv_test_file ("output", "", 0), O_WRONLY),
                   STDOUT_FILENO) == STDOUT_FILENO);
}

static void
assert_no_output (void)
{
  g_autofree gchar *output = NULL;

  fflush (stdout);
  fail_unless (
      g_file_get_contents (gv_test_path ("output"), &output, NULL, NULL));
  fail_unless_equals_string (output, "");
}

GST_START_TEST (build_error_has_the_log)
{
  g_autofree gchar *props = g_strdup_printf ("type=i32 op=kernel:@%s:k",
      gv_test_file ("faulty.cl",
          "kernel void k (global const int *in, global int *out)\n"
          "{\n"
          "  out[0] = misspelt;\n"
          "}\n",
          -1));

  gv_assert_refused (props, ":3:12: error: use of undeclared identifier");
}
GST_END_TEST;

GST_START_TEST (only_the_first_start_compiles)
{
  g_autoptr (GDir) folder = NULL;

  gv_test_use_empty_cache ();
  fail_unless (g_mkdir_with_parents (gv_test_path ("here"), 0700) == 0 &&
      chdir (gv_test_path ("here")) == 0);
  for (guint start = 0; start < 2; start++) {
    GstElement *pipeline = gv_zeros_pipeline ("type=i32 op=inc");

    gv_test_play_to_eos (pipeline);
    fail_unless_equals_int (
        gv_test_stat (gv_test_child (pipeline, "op"), "compiles"), start == 0);
    gv_test_stop (pipeline);
  }
  folder = g_dir_open (".", 0, NULL);
  fail_if (g_dir_read_name (folder), "The compiler has left a file behind");
}
GST_END_TEST;

static Suite *
compiling_suite (void)
{
  Suite *suite = suite_create ("compiling");
  TCase *test_case = gv_test_case (suite, "level-zero");

  tcase_add_checked_fixture (test_case, capture_output, assert_no_output);
  tcase_add_test (test_case, build_error_has_the_log);
  tcase_add_test (test_case, only_the_first_start_compiles);
  return suite;
}

GV_TEST_MAIN (compiling)
