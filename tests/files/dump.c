/* Prints what the engine reads from a file, in the user's locale:
 *
 *   dump FILE [MAX_VALUES]
 *
 * One line holds the origin, type and shape, and the next the values. What
 * was skipped and each doubt follow, a line each. */
#include "engine/language/files/files.h"

#include <locale.h>
#include <stdio.h>

static void
print_array (const GvArray *array)
{
  static const gchar *const origins[] = {[GV_ARRAY_SHAPED] = "shaped",
      [GV_ARRAY_RAW] = "raw",
      [GV_ARRAY_TEXT] = "text"};
  gchar text[G_ASCII_DTOSTR_BUF_SIZE];

  printf ("%s %s", origins[array->origin], gv_types[array->type].long_name);
  for (guint axis = 0; axis < array->rank; axis++)
    printf (" %zu", array->shape[axis]);
  printf ("\n");
  for (gsize i = 0; i < array->count; i++) {
    if (gv_type_is_integer (array->type))
      printf ("%" G_GINT64_FORMAT " ", gv_array_integer (array, i));
    else
      printf (
          "%s ", g_ascii_dtostr (text, sizeof text, gv_array_real (array, i)));
  }
  printf ("\n");
  if (array->skipped)
    printf ("skipped: %s\n", array->skipped);
  for (GStrv doubt = array->doubts; doubt && *doubt; doubt++)
    printf ("doubt: %s\n", *doubt);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (argc < 2 || !setlocale (LC_ALL, ""))
    return 2;

  const gsize max_values =
      argc > 2 ? g_ascii_strtoull (argv[2], NULL, 10) : GV_MAX_VECTOR_LENGTH;
  g_autoptr (GvArray) array = gv_file_read_array (argv[1], max_values, &error);
  if (!array) {
    printf ("%s\n", error->message);
    return 3;
  }
  print_array (array);
  return 0;
}
