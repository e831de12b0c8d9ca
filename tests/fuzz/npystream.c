/* npyparse's cutter, fed in pieces and after a seek, against the reader of
 * whole files. The last bytes of the input choose the cuts and the seek. */
#include "fuzz.h"

#include <string.h>

#include "engine/language/files/npy.h"
#include "npy/positions.h"

#define N_CHOICES 3

/* NULL if the file is refused. */
static GByteArray *
cut (GstGpuvecNpyCutter *cutter, const guint8 *file, gsize size, gsize piece)
{
  g_autoptr (GByteArray) values = g_byte_array_new ();
  g_autoptr (GError) error = NULL;
  const gsize end = MIN (size, cutter->stop);
  GstBuffer *items;

  for (gsize at = cutter->offset; at < end && !error; at += piece) {
    gst_gpuvec_npy_cutter_push (cutter,
        gst_buffer_new_memdup (file + at, MIN (piece, end - at)), &error);
    while (!error && (items = gst_gpuvec_npy_cutter_take (cutter))) {
      const gsize length = gst_buffer_get_size (items), before = values->len;

      g_assert_cmpuint (length % cutter->extent.item_size, ==, 0);
      g_byte_array_set_size (values, (guint) (before + length));
      gst_buffer_extract (items, 0, values->data + before, length);
      gst_buffer_unref (items);
    }
  }
  if (error || !gst_gpuvec_npy_cutter_finish (cutter, &error))
    g_clear_pointer (&values, g_byte_array_unref);
  fuzz_check_outcome (values, error);
  return g_steal_pointer (&values);
}

static void
check_seek (GstGpuvecNpyCutter *cutter, const guint8 *file, gsize size,
    const guint8 *choices, const GByteArray *all)
{
  const GstGpuvecNpyExtent extent = cutter->extent;
  const guint from = MIN (choices[1], choices[2]);
  const guint to = MAX (choices[1], choices[2]);
  g_autoptr (GstEvent) seek = gst_event_new_seek (
      1, GST_FORMAT_DEFAULT, 0, GST_SEEK_TYPE_SET, from, GST_SEEK_TYPE_SET, to);
  g_autoptr (GstEvent) mapped = gst_gpuvec_npy_map_seek (extent, 0, seek);
  gint64 start, stop;

  gst_event_parse_seek (mapped, NULL, NULL, NULL, NULL, &start, NULL, &stop);
  gst_gpuvec_npy_cutter_jump (cutter, (guint64) start, (guint64) stop);

  g_autoptr (GByteArray) part = cut (cutter, file, size, choices[0] + 1u);
  const gsize first = MIN (from * extent.item_size, all->len);
  const gsize length = MIN (to * extent.item_size, all->len) - first;
  g_assert_true (part && part->len == length);
  g_assert_true (
      !length || memcmp (part->data, all->data + first, length) == 0);
}

static void
check_written_header (const GstGpuvecNpyCutter *cutter)
{
  const GvLayout *item = &cutter->layout;
  g_autoptr (GBytes) bytes = gv_npy_header_write (
      item->type, item->rank, item->shape, (gint64) cutter->extent.n_items);
  g_autoptr (GBytes) stand_in =
      gv_npy_header_write (item->type, item->rank, item->shape, -1);
  gsize size = g_bytes_get_size (bytes);
  GvNpyHeader header;

  g_assert_cmpuint (g_bytes_get_size (stand_in), ==, size);
  g_assert_false (gv_npy_header_parse (
      g_bytes_get_data (stand_in, NULL), size, &header, NULL));
  g_assert_true (gv_npy_header_parse (
      g_bytes_get_data (bytes, NULL), size, &header, NULL));
  g_assert_true (header.type == item->type &&
      gv_npy_header_count (&header) == gv_npy_header_count (&cutter->header));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  GstGpuvecNpyCutter cutter;

  /* To name another format takes longer than all the rest. */
  if (size <= N_CHOICES ||
      !gv_npy_header_measure (data, size, &(gsize){0}, NULL))
    return 0;
  size -= N_CHOICES;
  if (!gst_is_initialized ()) {
    g_setenv ("GST_REGISTRY_DISABLE", "yes", TRUE);
    gst_init (NULL, NULL);
  }

  FILE *stream = fmemopen ((void *) data, size, "rb");
  g_assert_nonnull (stream);
  g_autoptr (GvArray) array = gv_npy_read (stream, size, FUZZ_MAX_VALUES, NULL);
  fclose (stream);

  gst_gpuvec_npy_cutter_init (&cutter);
  g_autoptr (GByteArray) values = cut (&cutter, data, size, data[size] + 1u);
  if (values && array)
    g_assert_cmpmem (values->data, values->len, array->data,
        array->count * gv_types[array->type].size);
  else if (values)
    g_assert_true (values->len == 0 || values->len > FUZZ_MAX_VALUES);
  else
    g_assert_true (!array || cutter.header.fortran_order);
  if (values) {
    check_seek (&cutter, data, size, data + size, values);
    check_written_header (&cutter);
  }
  gst_gpuvec_npy_cutter_clear (&cutter);
  return 0;
}
