/* What the libFuzzer targets share. */
#pragma once

#include "engine/array.h"

#include <stdint.h>

#define FUZZ_MAX_VALUES 4096

int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

/* A call has a result or a message that can be shown, never both. */
static inline void
fuzz_check_outcome (gconstpointer result, const GError *error)
{
  g_assert_true ((result == NULL) == (error != NULL));
  if (error)
    g_assert_true (
        error->message[0] && g_utf8_validate (error->message, -1, NULL));
}

static inline void
fuzz_check_array (const GvArray *array)
{
  gsize count = 1;

  for (guint axis = 0; axis < array->rank; axis++)
    count *= array->shape[axis];
  g_assert_cmpuint (count, ==, array->count);
  g_assert_true (count >= 1 && count <= FUZZ_MAX_VALUES);
}
