#include "modules.h"

GArray *
module_words (const gchar *name)
{
  g_autofree gchar *path =
      g_strdup_printf ("%s/%s.spv", g_getenv ("GPUVEC_TEST_SPIRV"), name);
  g_autofree gchar *bytes = NULL;
  gsize size;

  fail_unless (g_file_get_contents (path, &bytes, &size, NULL), "no %s", path);
  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (guint32)),
      bytes, size / sizeof (guint32));
}

void
save_module (GArray *words)
{
  gv_test_file (
      "my.spv", words->data, (gssize) (words->len * sizeof (guint32)));
  g_array_unref (words);
}
