#include "stream/samples.h"

#include <gst/audio/audio.h>
#include <string.h>

#include "stream/debug.h"
#include "stream/metas.h"

/* Of the output. Each channel is a pass over them, so they stay in L1. */
#define TILE_BYTES 16384

typedef struct {
  gsize channels, samples, sample_size;
  const gsize *offsets; /* NULL if each plane follows the one before */
} Planes;

static gboolean
find_planes (
    GstBuffer *buffer, const GvLayout *audio, Planes *planes, GError **error)
{
  const GstAudioMeta *meta = gst_buffer_get_audio_meta (buffer);
  const gsize size = gst_buffer_get_size (buffer);
  const gsize item_size = gv_layout_item_size (audio);

  *planes = (Planes){
      gv_layout_length (audio), size / item_size, gv_layout_value_size (audio)};
  if (!meta)
    return size % item_size == 0 ||
        gv_fail (error, GV_ERROR_STREAM,
            "a non-interleaved buffer of %zu bytes does not hold %zu whole "
            "planes of %zu-byte samples; send whole planes in each buffer, or "
            "interleaved audio",
            size, planes->channels, planes->sample_size);

  gboolean fits = meta->offsets && meta->samples <= planes->samples &&
      (gsize) meta->info.channels == planes->channels &&
      (gsize) meta->info.bpf == item_size;
  for (gsize c = 0; fits && c < planes->channels; c++)
    fits = meta->offsets[c] <= size - meta->samples * planes->sample_size;
  planes->samples = meta->samples;
  planes->offsets = meta->offsets;
  return fits ||
      gv_fail (error, GV_ERROR_STREAM,
          "a buffer's audio meta does not describe %zu planes of %zu-byte "
          "samples inside its %zu bytes; mend the meta or the caps",
          planes->channels, planes->sample_size, size);
}

/* @size is a constant wherever this is inlined. */
static inline __attribute__ ((always_inline)) void
spread (guint8 *to, gsize step, const guint8 *from, gsize count, gsize size)
{
#pragma GCC unroll 4
  for (gsize i = 0; i < count; i++)
    memcpy (to + i * step, from + i * size, size);
}

static void
interleave (const Planes *planes, const guint8 *data, guint8 *items)
{
  const gsize size = planes->sample_size, step = planes->channels * size;
  const gsize tile = MAX (TILE_BYTES / step, 16);

  for (gsize first = 0; first < planes->samples; first += tile) {
    const gsize count = MIN (tile, planes->samples - first);

    for (gsize c = 0; c < planes->channels; c++) {
      const guint8 *from = data + first * size +
          (planes->offsets ? planes->offsets[c] : c * planes->samples * size);
      guint8 *to = items + first * step + c * size;

      if (size == 1)
        spread (to, step, from, count, 1);
      else if (size == 2)
        spread (to, step, from, count, 2);
      else if (size == 3)
        spread (to, step, from, count, 3);
      else if (size == 4)
        spread (to, step, from, count, 4);
      else
        spread (to, step, from, count, 8);
    }
  }
}

static gboolean
copy_samples (const Planes *planes, GstBuffer *from, GstBuffer *to)
{
  GstMapInfo in, out;

  if (!gst_buffer_map (from, &in, GST_MAP_READ))
    return FALSE;

  const gboolean is_mapped = gst_buffer_map (to, &out, GST_MAP_WRITE);
  if (is_mapped) {
    interleave (planes, in.data, out.data);
    gst_buffer_unmap (to, &out);
  }
  gst_buffer_unmap (from, &in);
  return is_mapped;
}

/* All but those that say where the samples lie. */
static gboolean
copy_meta (GstBuffer *from, GstMeta **meta, gpointer to)
{
  const GType api = (*meta)->info->api;

  if (api != GST_AUDIO_META_API_TYPE &&
      !gst_meta_api_type_has_tag (
          api, g_quark_from_static_string (GST_META_TAG_MEMORY_STR)))
    gst_gpuvec_meta_copy (*meta, from, to);
  return TRUE;
}

GstBuffer *
gst_gpuvec_samples_interleave (const GstGpuvecSupply *supply,
    const GvLayout *audio, GstBuffer *planes, GError **error)
{
  Planes found;

  if (!find_planes (planes, audio, &found, error))
    return NULL;

  /* It may be more than the device allocates at once. */
  const gsize size = found.samples * gv_layout_item_size (audio);
  g_autoptr (GstBuffer) items =
      gst_buffer_new_allocate (GST_ALLOCATOR (supply->allocator), size, NULL);
  if (!items || (size > 0 && !copy_samples (&found, planes, items))) {
    gv_fail (error, GV_ERROR_MEMORY,
        "%zu bytes cannot be interleaved; use smaller buffers in system memory",
        size);
    return NULL;
  }
  gst_buffer_copy_into (
      items, planes, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  gst_buffer_foreach_meta (planes, copy_meta, items);
  gv_counters_add (supply->counters, GV_COUNT_STAGED, size);
  GST_CAT_DEBUG_OBJECT (gst_gpuvec_debug_memory, supply->element,
      "staged %zu bytes to interleave them", size);
  return g_steal_pointer (&items);
}

void
gst_gpuvec_samples_unpack_item (const GvLayout *layout, guint8 *item)
{
  const gsize size = gv_layout_value_size (layout);

  if (layout->samples == GV_SAMPLES_PLAIN)
    return;
  for (gsize i = gv_layout_length (layout); i-- > 0;) {
    if (layout->samples == GV_SAMPLES_U8)
      item[i] ^= GV_U8_SILENCE;
    else
      GST_WRITE_UINT32_LE (item + i * sizeof (gint32),
          (guint32) GST_READ_UINT24_LE (item + i * size) << 8);
  }
}
