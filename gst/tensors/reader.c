#include "tensors/reader.h"

#include <string.h>

#define REVISION_BITS 0xfffu

static gsize
total_size (const GstGpuvecTensorSource *source)
{
  gsize total = 0;

  for (guint i = 0; i < source->n_memories; i++)
    total += source->sizes[i];
  return total;
}

static gboolean
extract (const GstGpuvecTensorSource *source, gsize offset, gpointer to,
    gsize size, GError **error)
{
  return source->extract (source->buffer, offset, to, size) == size ||
      gv_fail (error, GV_ERROR_STREAM,
          "a buffer of tensors cannot be mapped; give the element buffers in "
          "system memory");
}

static gboolean
fail_for_size (const GstGpuvecTensor *tensor, guint index, const gchar *witness,
    gsize size, GError **error)
{
  g_autofree gchar *dimensions = gst_gpuvec_tensor_dimensions (tensor);
  const gsize needed = gst_gpuvec_tensor_size (tensor);

  return gv_fail (error, GV_ERROR_STREAM,
      "tensor %u has %zu bytes of values, but %s %s %s, which takes %s%zu; "
      "mend that, or give each buffer whole tensors",
      index, size, witness, gst_gpuvec_tensor_type_name (tensor->type),
      dimensions, needed == G_MAXSIZE ? "over " : "", needed);
}

/* Of the tensors that share the last memory, once they have been found. */
static gboolean
check_table (const GstGpuvecTensorSource *source, const GArray *tensors,
    gsize header_size, GError **error)
{
  const GstGpuvecTensor *first =
      gst_gpuvec_tensor_at (tensors, GST_GPUVEC_LAST_MEMORY);
  g_autofree GstGpuvecTensorTable *table = g_new (GstGpuvecTensorTable, 1);

  if (!extract (source, first->offset - header_size - sizeof *table, table,
          sizeof *table, error))
    return FALSE;

  gboolean agrees = table->magic == GST_GPUVEC_TABLE_MAGIC &&
      table->n_entries == tensors->len - GST_GPUVEC_MAX_MEMORIES &&
      table->first_size == header_size + gst_gpuvec_tensor_size (first);
  /* What the entries say of flexible tensors differs between versions. */
  for (guint i = 0; agrees && !header_size && i < table->n_entries; i++) {
    GstGpuvecTensor entry = {table->entries[i].type};

    memcpy (entry.sides, table->entries[i].sides, sizeof entry.sides);
    agrees = entry.type < GST_GPUVEC_N_TENSOR_TYPES &&
        gst_gpuvec_tensor_size (&entry) ==
            gst_gpuvec_tensor_size (first + 1 + i);
  }
  return agrees ||
      gv_fail (error, GV_ERROR_STREAM,
          "the table before tensor %d does not describe the buffer's %u "
          "tensors; more than %d must be packed as tensor_mux does",
          GST_GPUVEC_LAST_MEMORY, tensors->len, GST_GPUVEC_MAX_MEMORIES);
}

static gsize
add_sizes (gsize a, gsize b)
{
  return g_size_checked_add (&a, a, b) ? a : G_MAXSIZE;
}

/* As from a file, or from an element that gives bytes. */
static gboolean
is_only_values (const GstGpuvecTensorSource *source, const GArray *tensors)
{
  gsize size = 0;

  for (guint i = 0; i < tensors->len; i++)
    size = add_sizes (
        size, gst_gpuvec_tensor_size (gst_gpuvec_tensor_at (tensors, i)));
  return source->n_memories < GST_GPUVEC_MAX_MEMORIES &&
      size == total_size (source);
}

gboolean
gst_gpuvec_read_static_tensors (
    const GstGpuvecTensorSource *source, GArray *tensors, GError **error)
{
  const gboolean has_table = tensors->len > GST_GPUVEC_MAX_MEMORIES &&
      !is_only_values (source, tensors);
  const gboolean lie_apart =
      source->n_memories == MIN (tensors->len, GST_GPUVEC_MAX_MEMORIES);
  gsize end = 0;

  for (guint i = 0; i < tensors->len; i++) {
    GstGpuvecTensor *tensor = gst_gpuvec_tensor_at (tensors, i);
    const gsize size = gst_gpuvec_tensor_size (tensor);

    if (has_table && i == GST_GPUVEC_LAST_MEMORY)
      end = add_sizes (end, sizeof (GstGpuvecTensorTable));
    if (lie_apart && (!has_table || i < GST_GPUVEC_LAST_MEMORY) &&
        source->sizes[i] != size)
      return fail_for_size (tensor, i, "the caps say", source->sizes[i], error);
    tensor->offset = end;
    end = add_sizes (end, size);
  }
  if (end != total_size (source))
    return gv_fail (error, GV_ERROR_STREAM,
        "a buffer has %zu bytes, but the %u tensors of the caps take %zu%s; "
        "mend the caps, or give each buffer exactly those, as filesrc does "
        "with that blocksize",
        total_size (source), tensors->len, end,
        has_table ? " with their table" : "");
  return !has_table || check_table (source, tensors, 0, error);
}

static gboolean
check_header (const GstGpuvecTensorHeader *header, GError **error)
{
  guint rank = 0;

  if (header->magic != GST_GPUVEC_HEADER_MAGIC)
    return gv_fail (error, GV_ERROR_STREAM,
        "it starts with 0x%08x, not 0x%08x; if the tensors have none, say "
        "format=static in the caps",
        header->magic, GST_GPUVEC_HEADER_MAGIC);
  if ((header->version & ~REVISION_BITS) != GST_GPUVEC_HEADER_VERSION)
    return gv_fail (error, GV_ERROR_STREAM,
        "its version is 0x%08x, and only 0x%08x is known; have "
        "tensor_converter make the tensors static",
        header->version, GST_GPUVEC_HEADER_VERSION);
  if (header->type >= GST_GPUVEC_N_TENSOR_TYPES)
    return gv_fail (error, GV_ERROR_STREAM, "its type is %u; write 0 to %d",
        header->type, GST_GPUVEC_N_TENSOR_TYPES - 1);
  if (header->format == GST_GPUVEC_HEADER_SPARSE)
    return gv_fail (error, GV_ERROR_STREAM,
        "its format is sparse; put tensor_sparse_dec before the element");
  /* Some of NNStreamer's elements leave it at static. */
  if (header->format > GST_GPUVEC_HEADER_FLEXIBLE)
    return gv_fail (error, GV_ERROR_STREAM, "its format is %u; write %d",
        header->format, GST_GPUVEC_HEADER_FLEXIBLE);

  while (rank < GV_MAX_RANK && header->sides[rank])
    rank++;
  for (guint depth = rank; depth < GV_MAX_RANK; depth++) {
    if (rank == 0 || header->sides[depth])
      return gv_fail (error, GV_ERROR_STREAM,
          "its dimension %u is 0; write at least one, and 0 only after the "
          "last",
          rank);
  }
  return TRUE;
}

static gboolean
starts_with (
    const GstGpuvecTensorSource *source, gsize offset, gsize end, guint32 magic)
{
  guint32 word;

  return end - offset >= sizeof word &&
      extract (source, offset, &word, sizeof word, NULL) && word == magic;
}

/* Appends the tensor at *@offset, and moves that past it. Unless it @may_share
 * its memory with the next, it reaches the @end of that. */
static gboolean
read_tensor (const GstGpuvecTensorSource *source, gsize *offset, gsize end,
    gboolean may_share, GArray *tensors, GError **error)
{
  const guint index = tensors->len;
  GstGpuvecTensorHeader header;

  if (index == GST_GPUVEC_MAX_TENSORS)
    return gv_fail (error, GV_ERROR_STREAM,
        "a buffer has more than %d tensors; give it fewer",
        GST_GPUVEC_MAX_TENSORS);
  if (end - *offset < sizeof header)
    return gv_fail (error, GV_ERROR_STREAM,
        "flexible tensor %u has %zu bytes, and its header alone takes %zu; if "
        "the tensors have none, say format=static in the caps",
        index, end - *offset, sizeof header);
  if (!extract (source, *offset, &header, sizeof header, error))
    return FALSE;
  if (!check_header (&header, error)) {
    g_prefix_error (error, "flexible tensor %u has a bad header: ", index);
    return FALSE;
  }

  GstGpuvecTensor tensor = {header.type, .offset = *offset + sizeof header};
  memcpy (tensor.sides, header.sides, sizeof tensor.sides);

  const gsize size = gst_gpuvec_tensor_size (&tensor);
  const gsize room = end - tensor.offset;
  *offset = tensor.offset + MIN (size, room);
  if (size != room &&
      !(size < room && may_share &&
          (starts_with (source, *offset, end, GST_GPUVEC_HEADER_MAGIC) ||
              starts_with (source, *offset, end, GST_GPUVEC_TABLE_MAGIC))))
    return fail_for_size (&tensor, index, "its header says", room, error);
  g_array_append_val (tensors, tensor);
  return TRUE;
}

gboolean
gst_gpuvec_read_flexible_tensors (
    const GstGpuvecTensorSource *source, GArray *tensors, GError **error)
{
  gboolean has_table = FALSE;
  gsize offset = 0;

  g_array_set_size (tensors, 0);
  for (guint i = 0; i < MAX (source->n_memories, 1); i++) {
    const gsize end = offset + (source->n_memories ? source->sizes[i] : 0);

    do {
      if (tensors->len == GST_GPUVEC_LAST_MEMORY &&
          end - offset >= sizeof (GstGpuvecTensorTable) &&
          starts_with (source, offset, end, GST_GPUVEC_TABLE_MAGIC)) {
        has_table = TRUE;
        offset += sizeof (GstGpuvecTensorTable);
      }
      if (!read_tensor (source, &offset, end,
              has_table || source->n_memories == 1, tensors, error))
        return FALSE;
    } while (offset < end);
  }
  return !has_table ||
      check_table (source, tensors, GST_GPUVEC_HEADER_SIZE, error);
}
