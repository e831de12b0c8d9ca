/* The input is a byte of flags, a byte for each memory but the last, which
 * gives its size in fours, and then the buffer. So that a small input can have
 * a table, the bytes of one are put in after each magic number of one. */
#include "fuzz.h"

#include "tensors/reader.h"

#include <string.h>

#define TABLE_FIELDS offsetof (GstGpuvecTensorTable, entries[2])

static gsize
extract (gpointer buffer, gsize offset, gpointer to, gsize size)
{
  const GByteArray *bytes = buffer;

  g_assert_true (offset <= bytes->len && size <= bytes->len - offset);
  memcpy (to, bytes->data + offset, size);
  return size;
}

static GByteArray *
fill_in_table (const guint8 *data, gsize size)
{
  static const GstGpuvecTensorTable zeros;
  const guint32 magic = GST_GPUVEC_TABLE_MAGIC;
  const guint8 *table = memmem (data, size, &magic, sizeof magic);
  const gsize before =
      table ? MIN ((gsize) (table - data) + TABLE_FIELDS, size) : size;
  GByteArray *bytes = g_byte_array_append (g_byte_array_new (), data, before);

  if (table)
    g_byte_array_append (
        bytes, (const guint8 *) &zeros, sizeof zeros - TABLE_FIELDS);
  return g_byte_array_append (bytes, data + before, size - before);
}

/* They follow each other, and leave only headers and the table. */
static void
check_tensors (const GArray *tensors, gsize header_size, gsize total)
{
  gsize end = 0;

  g_assert_true (tensors->len >= 1 && tensors->len <= GST_GPUVEC_MAX_TENSORS);
  for (guint i = 0; i < tensors->len; i++) {
    const GstGpuvecTensor *tensor = gst_gpuvec_tensor_at (tensors, i);
    const gsize gap = tensor->offset - end - header_size;
    const GvLayout layout = gst_gpuvec_tensor_layout (tensor);

    g_assert_true (gap == 0 ||
        (i == GST_GPUVEC_LAST_MEMORY && gap == sizeof (GstGpuvecTensorTable)));
    g_assert_cmpuint (gst_gpuvec_tensor_size (tensor), <=, total);
    if (layout.type)
      g_assert_cmpuint (
          gv_layout_item_size (&layout), ==, gst_gpuvec_tensor_size (tensor));
    end = tensor->offset + gst_gpuvec_tensor_size (tensor);
  }
  g_assert_cmpuint (end, ==, total);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  const guint n_cuts = size ? data[0] & 15 : 0;

  if (size <= n_cuts)
    return 0;

  /* The other flags count static tensors of four bytes, from 10. */
  const guint n_static = data[0] >> 4 ? 9 + (data[0] >> 4) : 0;
  g_autoptr (GByteArray) bytes =
      fill_in_table (data + 1 + n_cuts, size - 1 - n_cuts);
  GstGpuvecTensorSource source = {bytes, extract, n_cuts + 1};
  g_autoptr (GArray) tensors = gst_gpuvec_tensors_new ();
  g_autoptr (GError) error = NULL;

  source.sizes[n_cuts] = bytes->len;
  for (guint i = 0; i < n_cuts; i++) {
    source.sizes[i] = MIN ((gsize) 4 * data[1 + i], source.sizes[n_cuts]);
    source.sizes[n_cuts] -= source.sizes[i];
  }
  for (guint i = 0; i < n_static; i++)
    g_array_append_vals (tensors, &(GstGpuvecTensor){.sides = {1}}, 1);

  const gboolean is_read = n_static
      ? gst_gpuvec_read_static_tensors (&source, tensors, &error)
      : gst_gpuvec_read_flexible_tensors (&source, tensors, &error);
  fuzz_check_outcome (is_read ? tensors : NULL, error);
  if (is_read)
    check_tensors (tensors, n_static ? 0 : GST_GPUVEC_HEADER_SIZE, bytes->len);
  return 0;
}
