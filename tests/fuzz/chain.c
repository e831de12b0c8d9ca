/* The parser, and the planner after it. An input is a byte that picks the
 * stream, one that picks the other inputs, one of flags, and then `op`, a NUL
 * and `operand`. */
#include "fuzz.h"
#include "planning.h"

#include <string.h>

enum {
  MIXING = 1,
  UNFUSED = 2,
  WRAP = 4,
  WITH_MATRIX = 8,
  HEADER_SIZE = 3
};

static GvArray *
new_matrix (void)
{
  GvArray *matrix = gv_array_new (GV_TYPE_F64, 2, (const gsize[]){3, 3}, NULL);

  memset (matrix->data, 0, matrix->count * sizeof (gdouble));
  return matrix;
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  if (size < HEADER_SIZE)
    return 0;

  const gchar *text = (const gchar *) data + HEADER_SIZE;
  const gsize length = size - HEADER_SIZE;
  g_autofree gchar *op = g_strndup (text, length);
  const gsize used = MIN (strlen (op) + 1, length);
  g_autofree gchar *operand = g_strndup (text + used, length - used);
  g_autoptr (GvArray) matrix = data[2] & WITH_MATRIX ? new_matrix () : NULL;

  fuzz_chain (&(GvChainSpec){op, operand, matrix, data[2] & MIXING},
      (FuzzChoices){data[0], data[1], data[2] >> 4, !!(data[2] & UNFUSED),
          !!(data[2] & WRAP)});
  return 0;
}
