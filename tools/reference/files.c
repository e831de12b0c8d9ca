#include "files.h"

#define NPY_PREFIX_SIZE 10
#define NPY_ALIGNMENT 64

void
ref_append_number (GString *text, RefNumber value, gboolean integer)
{
  gchar digits[G_ASCII_DTOSTR_BUF_SIZE];

  if (integer) {
    g_string_append_printf (text, "%" G_GINT64_FORMAT, (gint64) value);
    return;
  }
  g_ascii_dtostr (digits, sizeof digits, (gdouble) value);
  g_string_append (text, digits);
  if (!strpbrk (digits, ".e"))
    g_string_append (text, ".0");
}

static void
append_values (
    GString *file, const RefOperand *operand, RefType type, gboolean big_endian)
{
  gsize size = ref_types[type].size;
  guint8 bytes[8];

  for (gsize i = 0; i < ref_shape_count (&operand->shape); i++) {
    ref_store (type, operand->values[i], bytes);
    for (gsize j = 0; j < size; j++)
      g_string_append_c (file, (gchar) bytes[big_endian ? size - 1 - j : j]);
  }
}

GBytes *
ref_raw_file (const RefOperand *operand, RefType type)
{
  GString *file = g_string_new (NULL);

  append_values (file, operand, type, FALSE);
  return g_string_free_to_bytes (file);
}

GBytes *
ref_npy_file (const RefOperand *operand, RefType type, gboolean big_endian)
{
  GString *file = g_string_new_len ("\x93NUMPY\1\0\0\0", NPY_PREFIX_SIZE);
  const gchar *order = big_endian ? ">" : "<";

  g_string_append_printf (file,
      "{'descr': '%s%s', 'fortran_order': False, 'shape': (",
      ref_types[type].size == 1 ? "|" : order, ref_types[type].numpy);
  for (guint axis = operand->shape.rank; axis-- > 0;)
    g_string_append_printf (file, "%zu,", operand->shape.axes[axis]);
  g_string_append (file, "), }");
  while ((file->len + 1) % NPY_ALIGNMENT != 0)
    g_string_append_c (file, ' ');
  g_string_append_c (file, '\n');
  ref_store (REF_U16, file->len - NPY_PREFIX_SIZE, (guint8 *) file->str + 8);

  append_values (file, operand, type, big_endian);
  return g_string_free_to_bytes (file);
}

void
ref_append_rows (GString *text, const RefOperand *operand, const gchar *before,
    const gchar *separator, const gchar *after)
{
  gsize columns = operand->shape.axes[0];

  for (gsize i = 0; i < ref_shape_count (&operand->shape); i++) {
    g_string_append (text, i % columns == 0 ? before : separator);
    ref_append_number (text, operand->values[i], operand->integer);
    if (i % columns == columns - 1)
      g_string_append (text, after);
  }
}
