#include "npy/cutter.h"

#include <string.h>

#include "engine/language/files/foreign.h"
#include "engine/language/files/raw.h"

guint64
gst_gpuvec_npy_item_at (GstGpuvecNpyExtent extent, guint64 offset)
{
  if (offset <= extent.header_size)
    return 0;
  return MIN (
      (offset - extent.header_size - 1) / extent.item_size + 1, extent.n_items);
}

static guint64
offset_of (GstGpuvecNpyExtent extent, guint64 item)
{
  return extent.header_size + item * extent.item_size;
}

void
gst_gpuvec_npy_cutter_init (GstGpuvecNpyCutter *cutter)
{
  cutter->adapter = gst_adapter_new ();
  gst_gpuvec_npy_cutter_reset (cutter);
}

void
gst_gpuvec_npy_cutter_clear (GstGpuvecNpyCutter *cutter)
{
  g_clear_object (&cutter->adapter);
}

void
gst_gpuvec_npy_cutter_reset (GstGpuvecNpyCutter *cutter)
{
  cutter->extent = (GstGpuvecNpyExtent){0};
  gst_gpuvec_npy_cutter_jump (cutter, 0, G_MAXUINT64);
}

void
gst_gpuvec_npy_cutter_jump (
    GstGpuvecNpyCutter *cutter, guint64 start, guint64 stop)
{
  gst_adapter_clear (cutter->adapter);
  cutter->offset = start;
  cutter->stop = stop;
}

guint64
gst_gpuvec_npy_cutter_position (const GstGpuvecNpyCutter *cutter)
{
  return cutter->offset + gst_adapter_available (cutter->adapter);
}

/* With one long axis at most, both orders are the same. */
static gboolean
check_order (const GvNpyHeader *header, GError **error)
{
  guint long_axes = 0;

  for (guint axis = 0; axis < header->rank; axis++)
    long_axes += header->shape[axis] > 1;
  return !header->fortran_order || long_axes < 2 ||
      gv_fail (error, GV_ERROR_FILE,
          "it is in Fortran order, which scatters each item over the whole "
          "file; save it with `numpy.save('out.npy', "
          "numpy.ascontiguousarray(a))`");
}

static gboolean
describe_items (GstGpuvecNpyCutter *cutter, GError **error)
{
  const GvNpyHeader *header = &cutter->header;
  const guint64 n_items = header->rank > 0 ? header->shape[0] : 1;
  GvLayout *layout = &cutter->layout;

  *layout = gv_layout_vectors (header->type, 1);
  if (header->rank > 1) {
    layout->media = header->rank > 2 ? GV_MEDIA_TENSOR : GV_MEDIA_VECTORS;
    layout->rank = header->rank - 1;
    memcpy (layout->shape, header->shape + 1, layout->rank * sizeof (gsize));
  }
  if (!gv_layout_check_size (layout, error))
    return FALSE;

  const gsize item_size = gv_layout_item_size (layout);
  if (item_size == 0)
    return gv_fail (error, GV_ERROR_FILE,
        "an axis after its first has the length 0, so its items hold no "
        "numbers; save the array again");
  if (n_items > (G_MAXINT64 - header->size) / item_size)
    return gv_fail (error, GV_ERROR_FILE,
        "its shape needs more bytes than a file can have; save it again");
  cutter->extent = (GstGpuvecNpyExtent){header->size, item_size, n_items};
  return TRUE;
}

/* Until the file @has_ended, it is no failure that the header is not whole. */
static gboolean
read_header (GstGpuvecNpyCutter *cutter, gboolean has_ended, GError **error)
{
  const gsize available = gst_adapter_available (cutter->adapter);
  const gsize known = MIN (available, GV_SIGNATURE_SIZE);
  guint8 start[GV_SIGNATURE_SIZE] = {0};
  g_autoptr (GError) unknown = NULL;
  gsize size;

  if (available < GV_NPY_START_SIZE && !has_ended)
    return TRUE;
  if (known > 0)
    gst_adapter_copy (cutter->adapter, start, 0, known);
  if (!gv_npy_header_measure (start, known, &size, &unknown)) {
    if (gv_refuse_foreign ((const gchar *) start, known, FALSE, error))
      g_propagate_error (error, g_steal_pointer (&unknown));
    return FALSE;
  }
  if (available < size)
    return !has_ended || gv_fail_truncated (error);

  g_autofree guint8 *bytes = gst_adapter_take (cutter->adapter, size);
  cutter->offset = size;
  return gv_npy_header_parse (bytes, size, &cutter->header, error) &&
      check_order (&cutter->header, error) && describe_items (cutter, error);
}

gboolean
gst_gpuvec_npy_cutter_push (
    GstGpuvecNpyCutter *cutter, GstBuffer *bytes, GError **error)
{
  gst_adapter_push (cutter->adapter, bytes);
  if (!cutter->extent.item_size && !read_header (cutter, FALSE, error))
    return FALSE;

  const guint64 position = gst_gpuvec_npy_cutter_position (cutter);
  return !cutter->extent.item_size ||
      position <= offset_of (cutter->extent, cutter->extent.n_items) ||
      gv_npy_header_check_size (&cutter->header, position, error);
}

/* It has none of upstream's flags, times and metas, which were about bytes. */
static GstBuffer *
take_values (GstGpuvecNpyCutter *cutter, gsize size)
{
  if (gv_npy_header_is_native (&cutter->header)) {
    g_autoptr (GstBuffer) bytes =
        gst_adapter_take_buffer (cutter->adapter, size);

    return gst_buffer_copy_region (bytes, GST_BUFFER_COPY_MEMORY, 0, size);
  }

  guint8 *values = gst_adapter_take (cutter->adapter, size);
  gv_npy_make_native (
      &cutter->header, values, size / gv_types[cutter->header.type].size);
  return gst_buffer_new_wrapped (values, size);
}

GstBuffer *
gst_gpuvec_npy_cutter_take (GstGpuvecNpyCutter *cutter)
{
  const GstGpuvecNpyExtent extent = cutter->extent;

  if (!extent.item_size)
    return NULL;

  const guint64 first = gst_gpuvec_npy_item_at (extent, cutter->offset);
  const guint64 end = gst_gpuvec_npy_item_at (extent, cutter->stop);
  const gsize available = gst_adapter_available (cutter->adapter);
  const gsize skipped = first < end
      ? MIN (offset_of (extent, first) - cutter->offset, available)
      : available;
  const gsize items = MIN ((available - skipped) / extent.item_size,
      cutter->layout.media == GV_MEDIA_TENSOR ? 1 : end - first);

  gst_adapter_flush (cutter->adapter, skipped);
  cutter->offset += skipped;
  if (items == 0)
    return NULL;

  GstBuffer *buffer = take_values (cutter, items * extent.item_size);
  GST_BUFFER_OFFSET (buffer) = cutter->offset - extent.header_size;
  cutter->offset += items * extent.item_size;
  GST_BUFFER_OFFSET_END (buffer) = cutter->offset - extent.header_size;
  return buffer;
}

gboolean
gst_gpuvec_npy_cutter_finish (GstGpuvecNpyCutter *cutter, GError **error)
{
  const guint64 position = gst_gpuvec_npy_cutter_position (cutter);

  if (!cutter->extent.item_size)
    return read_header (cutter, TRUE, error);
  return position >=
      MIN (cutter->stop, offset_of (cutter->extent, cutter->extent.n_items)) ||
      gv_npy_header_check_size (&cutter->header, position, error);
}
