#include "tensors/buffer.h"

#include <string.h>

#include "tensors/reader.h"

/* NNStreamer's number for values that come from no other media. */
#define MEDIA_TENSOR 4

gboolean
gst_gpuvec_buffer_fail_to_map (GError **error)
{
  return gv_fail (error, GV_ERROR_STREAM,
      "a tensor cannot be mapped; give the element buffers in system memory");
}

static gsize
extract (gpointer buffer, gsize offset, gpointer to, gsize size)
{
  return gst_buffer_extract (buffer, offset, to, size);
}

gboolean
gst_gpuvec_buffer_read_tensors (
    GstBuffer *buffer, GstGpuvecForm form, GArray *tensors, GError **error)
{
  GstGpuvecTensorSource source = {buffer, extract,
      MIN (gst_buffer_n_memory (buffer), GST_GPUVEC_MAX_MEMORIES)};

  for (guint i = 0; i < source.n_memories; i++)
    source.sizes[i] = gst_buffer_peek_memory (buffer, i)->size;
  return form == GST_GPUVEC_FORM_FLEXIBLE
      ? gst_gpuvec_read_flexible_tensors (&source, tensors, error)
      : gst_gpuvec_read_static_tensors (&source, tensors, error);
}

GstBuffer *
gst_gpuvec_buffer_cut_tensor (
    GstBuffer *buffer, const GstGpuvecTensor *tensor, gboolean with_header)
{
  const gsize before = with_header ? GST_GPUVEC_HEADER_SIZE : 0;

  return gst_buffer_copy_region (buffer, GST_BUFFER_COPY_MEMORY,
      tensor->offset - before, before + gst_gpuvec_tensor_size (tensor));
}

/* A memory of @head and then the bytes of @count buffers. */
static GstMemory *
concatenate (gconstpointer head, gsize head_size, GstBuffer *const *parts,
    guint count, GError **error)
{
  gsize size = head_size;

  for (guint i = 0; i < count; i++)
    size += gst_buffer_get_size (parts[i]);

  guint8 *data = g_try_malloc (size);
  if (!data) {
    gv_fail (error, GV_ERROR_MEMORY,
        "there is no memory for %zu bytes; use smaller tensors", size);
    return NULL;
  }

  gsize done = head_size;
  memcpy (data, head, head_size);
  for (guint i = 0; i < count; i++)
    done += gst_buffer_extract (parts[i], 0, data + done, size - done);
  if (done == size)
    return gst_memory_new_wrapped (0, data, size, 0, size, data, g_free);
  g_free (data);
  gst_gpuvec_buffer_fail_to_map (error);
  return NULL;
}

static gboolean
has_room_for_header (GstBuffer *buffer)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);

  return gst_buffer_n_memory (buffer) == 1 && !memory->parent &&
      memory->offset >= GST_GPUVEC_HEADER_SIZE &&
      gst_memory_is_writable (memory) && !GST_MEMORY_IS_READONLY (memory);
}

gboolean
gst_gpuvec_buffer_add_header (
    GstBuffer *buffer, const GstGpuvecTensor *tensor, GError **error)
{
  GstGpuvecTensorHeader header = {GST_GPUVEC_HEADER_MAGIC,
      GST_GPUVEC_HEADER_VERSION, tensor->type,
      .format = GST_GPUVEC_HEADER_FLEXIBLE, .media = MEDIA_TENSOR};

  memcpy (header.sides, tensor->sides, sizeof header.sides);
  if (has_room_for_header (buffer)) {
    gst_buffer_resize (buffer, -(gssize) sizeof header,
        (gssize) (sizeof header + gst_buffer_get_size (buffer)));
    return gst_buffer_fill (buffer, 0, &header, sizeof header) ==
        sizeof header ||
        gst_gpuvec_buffer_fail_to_map (error);
  }

  GstMemory *memory = concatenate (&header, sizeof header, &buffer, 1, error);
  if (memory)
    gst_buffer_replace_all_memory (buffer, memory);
  return memory != NULL;
}

static GstMemory *
pack_the_rest (const GPtrArray *parts, const GArray *tensors,
    GstGpuvecForm form, GError **error)
{
  GstBuffer *const *rest = (GstBuffer **) parts->pdata + GST_GPUVEC_LAST_MEMORY;
  g_autofree GstGpuvecTensorTable *table = g_new0 (GstGpuvecTensorTable, 1);

  table->magic = GST_GPUVEC_TABLE_MAGIC;
  table->n_entries = parts->len - GST_GPUVEC_MAX_MEMORIES;
  table->first_size = gst_buffer_get_size (rest[0]);
  for (guint i = 0; i < table->n_entries; i++) {
    /* NNStreamer steps from one to the next by the size of its entry, so that
     * has to include a header. */
    const GvLayout bytes =
        gv_layout_vectors (GV_TYPE_U8, gst_buffer_get_size (rest[1 + i]));
    const GstGpuvecTensor entry = form == GST_GPUVEC_FORM_FLEXIBLE
        ? gst_gpuvec_tensor_of (&bytes)
        : *gst_gpuvec_tensor_at (tensors, GST_GPUVEC_MAX_MEMORIES + i);

    table->entries[i].type = entry.type;
    memcpy (table->entries[i].sides, entry.sides, sizeof entry.sides);
  }
  return concatenate (table, sizeof *table, rest, 1 + table->n_entries, error);
}

gboolean
gst_gpuvec_buffer_join_tensors (GstBuffer *buffer, const GPtrArray *parts,
    const GArray *tensors, GstGpuvecForm form, GError **error)
{
  const gboolean has_table =
      parts->len > GST_GPUVEC_MAX_MEMORIES && form != GST_GPUVEC_FORM_BYTES;

  for (guint i = 0; i < (has_table ? GST_GPUVEC_LAST_MEMORY : parts->len); i++)
    gst_buffer_append_memory (
        buffer, gst_buffer_get_all_memory (parts->pdata[i]));
  if (!has_table)
    return TRUE;

  GstMemory *rest = pack_the_rest (parts, tensors, form, error);
  if (rest)
    gst_buffer_append_memory (buffer, rest);
  return rest != NULL;
}
