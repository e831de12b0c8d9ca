/* An input is what follows `expr:`. Its hash picks the stream. */
#include "fuzz.h"
#include "planning.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree gchar *formula = g_strndup ((const gchar *) data, size);
  g_autofree gchar *op = g_strconcat ("expr:", formula, NULL);
  const guint hash = g_str_hash (op);

  fuzz_chain (&(GvChainSpec){op, .mixing = TRUE},
      (FuzzChoices){hash, hash, hash >> 8, !!(hash & 16), !!(hash & 32)});
  return 0;
}
