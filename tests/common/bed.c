/* A suite's start and end, and what the environment says about the bed. */
#include "gvtest.h"

#include <glib/gstdio.h>
#include <gmodule.h>

gboolean gst_gpuvec_register (GstPlugin *plugin);

#define TEST_TIMEOUT_SECONDS 600

static gchar *folder;

static void
remove_tree (const gchar *path)
{
  g_autoptr (GDir) dir = g_file_test (path, G_FILE_TEST_IS_SYMLINK)
      ? NULL
      : g_dir_open (path, 0, NULL);
  const gchar *name;

  while (dir && (name = g_dir_read_name (dir))) {
    g_autofree gchar *child = g_build_filename (path, name, NULL);
    remove_tree (child);
  }
  g_remove (path);
}

int
gv_test_main (
    int argc, char **argv, Suite *(*make_suite) (void), const gchar *file)
{
  g_autofree gchar *name = g_path_get_basename (argv[0]);
  int failures;

  gst_check_init (&argc, &argv);
  folder = g_dir_make_tmp ("gpuvec-test-XXXXXX", NULL);
  if (!folder || !gst_gpuvec_register (NULL)) {
    g_printerr ("Cannot make a temporary folder or register the elements\n");
    return 1;
  }
  failures = gst_check_run_suite (make_suite (), name, file);
  remove_tree (folder);
  return failures != 0;
}

TCase *
gv_test_case (Suite *suite, const gchar *name)
{
  TCase *test_case = tcase_create (name);

  tcase_set_timeout (
      test_case, TEST_TIMEOUT_SECONDS * (gv_test_long () ? 10 : 1));
  suite_add_tcase (suite, test_case);
  return test_case;
}

const gchar *
gv_test_props (void)
{
  const gchar *props = g_getenv ("GPUVEC_TEST_PROPS");

  return props ? props : "";
}

gboolean
gv_test_on_cpu (void)
{
  return strstr (gv_test_props (), "backend=cpu") != NULL;
}

gboolean
gv_test_on_oclgrind (void)
{
  return g_strcmp0 (g_getenv ("GPUVEC_TEST_DRIVER"), "oclgrind") == 0;
}

gboolean
gv_test_long (void)
{
  return gv_test_setting ("GPUVEC_TEST_LONG", 0) != 0;
}

guint
gv_test_setting (const gchar *variable, guint fallback)
{
  const gchar *text = g_getenv (variable);
  guint64 value = fallback;

  if (text && *text &&
      !g_ascii_string_to_unsigned (text, 10, 0, G_MAXUINT, &value, NULL))
    g_error ("%s must be a number, not \"%s\"", variable, text);
  return (guint) value;
}

const gchar *
gv_test_path (const gchar *name)
{
  g_autofree gchar *path = g_build_filename (folder, name, NULL);

  return g_intern_string (path);
}

const gchar *
gv_test_file (const gchar *name, gconstpointer data, gssize size)
{
  const gchar *path = gv_test_path (name);

  fail_unless (g_file_set_contents_full (path, data, size,
                   G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL),
      "Cannot write %s", path);
  return path;
}

const gchar *
gv_test_use_empty_cache (void)
{
  g_autofree gchar *home = g_strdup (gv_test_path ("cache-XXXXXX"));
  g_autofree gchar *inner = NULL;
  const gchar *shared = g_getenv ("XDG_CACHE_HOME");

  if (shared) {
    g_autofree gchar *pocl = g_build_filename (shared, "pocl", "kcache", NULL);

    g_setenv ("POCL_CACHE_DIR", pocl, FALSE);
  }
  fail_unless (g_mkdtemp (home) && g_setenv ("XDG_CACHE_HOME", home, TRUE));
  fail_unless_equals_string (g_get_user_cache_dir (), home);
  inner = g_build_filename (home, "gpuvecop", NULL);
  return g_intern_string (inner);
}

guint
gv_test_count_fds (const gchar *name)
{
  g_autoptr (GDir) fds = g_dir_open ("/proc/self/fd", 0, NULL);
  const gchar *number;
  guint count = 0;

  while ((number = g_dir_read_name (fds))) {
    g_autofree gchar *link = g_build_filename ("/proc/self/fd", number, NULL);
    g_autofree gchar *file = g_file_read_link (link, NULL);

    count += file && strstr (file, name);
  }
  return count;
}

gpointer
gv_test_symbol (const gchar *file, const gchar *name)
{
  GModule *module = g_module_open (file, G_MODULE_BIND_LOCAL);
  gpointer symbol = NULL;

  fail_unless (module && g_module_symbol (module, name, &symbol),
      "This test needs a bed whose driver has %s: %s", name, g_module_error ());
  return symbol;
}
