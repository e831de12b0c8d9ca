#include "fuzz.h"

#include "engine/spirv/entry.h"
#include "engine/spirv/read.h"

/* The seeds have all but the last. */
static const gchar *const names[] = {"add", "mixed", "absent"};

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GvSpirv) spirv = gv_spirv_read (data, size, &error);

  fuzz_check_outcome (spirv, error);
  for (guint i = 0; spirv && i < G_N_ELEMENTS (names); i++) {
    g_auto (GvSpirvEntry) entry = {0};

    g_clear_error (&error);
    gv_spirv_find_entry (spirv, names[i], &entry, &error);
    fuzz_check_outcome (entry.parameters, error);
    /* A group is required in all three directions, or in none. */
    g_assert_true (!entry.group[0] == !entry.group[1] &&
        !entry.group[0] == !entry.group[2]);
  }
  if (spirv)
    g_assert_cmpuint (g_bytes_get_size (spirv->code), ==, size);
  return 0;
}
