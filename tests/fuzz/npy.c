#include "fuzz.h"

#include "engine/language/files/npy.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GError) error = NULL;
  FILE *stream = fmemopen ((void *) data, size, "rb");

  g_assert_nonnull (stream);

  g_autoptr (GvArray) array =
      gv_npy_read (stream, size, FUZZ_MAX_VALUES, &error);
  fuzz_check_outcome (array, error);
  if (array) {
    fuzz_check_array (array);
    /* No byte of an accepted file is left over. */
    g_assert_cmpint (ftell (stream), ==, size);
  }
  fclose (stream);
  return 0;
}
