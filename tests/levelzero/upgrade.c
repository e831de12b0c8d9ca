/* Intel's compiler is a package of its own, which changes under one driver. */
#include "control.h"

#include <gmodule.h>
#include <sys/wait.h>
#include <unistd.h>
#include <utime.h>

/* A library that is loaded already is the one that its name stands for. */
static gint
compiles_of_new_process (const gchar *compiler)
{
  const pid_t child = fork ();
  int status;

  if (child == 0) {
    fail_unless (g_module_open (compiler, G_MODULE_BIND_LOCAL) != NULL);

    GstElement *pipeline = gv_zeros_pipeline ("type=i32 op=inc");
    gv_test_play_to_eos (pipeline);
    _exit (
        10 + (gint) gv_test_stat (gv_test_child (pipeline, "op"), "compiles"));
  }
  fail_unless (waitpid (child, &status, 0) == child && WIFEXITED (status));
  return WEXITSTATUS (status) - 10;
}

GST_START_TEST (another_compiler_compiles_again)
{
  g_autofree gchar *contents = NULL;
  const gchar *compiler;
  gsize size;

  gv_test_use_empty_cache ();
  fail_unless (g_file_get_contents (
      g_getenv ("GPUVEC_TEST_COMPILER"), &contents, &size, NULL));
  compiler = gv_test_file ("libigc.so.2", contents, (gssize) size);
  fail_unless_equals_int (compiles_of_new_process (compiler), 1);
  fail_unless_equals_int (compiles_of_new_process (compiler), 0);

  fail_unless (utime (compiler, &(struct utimbuf){1, 1}) == 0);
  fail_unless_equals_int (compiles_of_new_process (compiler), 1);
}
GST_END_TEST;

static Suite *
upgrade_suite (void)
{
  Suite *suite = suite_create ("upgrade");

  tcase_add_test (
      gv_test_case (suite, "cache"), another_compiler_compiles_again);
  return suite;
}

GV_TEST_MAIN (upgrade)
