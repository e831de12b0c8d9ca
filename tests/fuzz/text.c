#include "fuzz.h"

#include "engine/language/files/text.h"

#include <math.h>

static GString *
write_csv (const GvArray *array)
{
  GString *text = g_string_new (NULL);

  for (gsize i = 0; i < array->count; i++) {
    if (array->type == GV_TYPE_I64)
      g_string_append_printf (
          text, "%" G_GINT64_FORMAT, gv_array_integer (array, i));
    else
      g_string_append_printf (text, "%.17e", gv_array_real (array, i));
    g_string_append_c (text, (i + 1) % array->shape[1] ? ',' : '\n');
  }
  return text;
}

/* Whatever is accepted comes back the same from plain CSV. */
static void
check_round_trip (const GvArray *array)
{
  g_autoptr (GString) text = write_csv (array);
  g_autoptr (GvArray) again =
      gv_text_parse (text->str, text->len, FUZZ_MAX_VALUES, NULL);

  g_assert_nonnull (again);
  g_assert_true (again->type == array->type && again->count == array->count &&
      again->shape[0] == array->shape[0]);
  for (gsize i = 0; i < array->count; i++) {
    const gdouble first = gv_array_real (array, i);
    const gdouble second = gv_array_real (again, i);

    g_assert_true (first == second || (isnan (first) && isnan (second)));
  }
}

static void
check_remarks (const GvArray *array)
{
  g_assert_true (!array->skipped || g_utf8_validate (array->skipped, -1, NULL));
  for (GStrv doubt = array->doubts; doubt && *doubt; doubt++)
    g_assert_true (g_utf8_validate (*doubt, -1, NULL));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GvArray) array =
      gv_text_parse ((const gchar *) data, size, FUZZ_MAX_VALUES, &error);

  fuzz_check_outcome (array, error);
  if (array) {
    fuzz_check_array (array);
    check_remarks (array);
    check_round_trip (array);
  }
  return 0;
}
