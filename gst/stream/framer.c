#include "stream/framer.h"

#include "caps/audio.h"
#include "caps/caps.h"
#include "stream/debug.h"
#include "stream/frame.h"
#include "stream/origin.h"
#include "stream/samples.h"

GstBuffer *
gst_gpuvec_framer_peek (const GstGpuvecFramer *framer)
{
  GstBuffer *bytes = gst_buffer_new ();

  if (framer->items)
    gst_buffer_copy_into (bytes, framer->whole.buffer, GST_BUFFER_COPY_MEMORY,
        framer->whole.offset, framer->items * framer->item_size);
  return bytes;
}

static GstBuffer *
take_leftovers (GstGpuvecFramer *framer)
{
  GstBuffer *bytes = gst_gpuvec_framer_peek (framer);

  if (framer->carried)
    gst_buffer_copy_into (
        bytes, framer->carry, GST_BUFFER_COPY_MEMORY, 0, framer->carried);
  gst_gpuvec_framer_reset (framer);
  return bytes;
}

GstFlowReturn
gst_gpuvec_framer_configure (GstGpuvecFramer *framer,
    const GstGpuvecFramerSpec *spec, const GvLayout *layout,
    const GstCaps *caps)
{
  GstBuffer *leftovers = gv_layout_item_size (layout) != framer->item_size
      ? take_leftovers (framer)
      : NULL;

  framer->spec = *spec;
  framer->is_untyped = gst_gpuvec_caps_are_untyped (caps);
  framer->layout = *layout;
  framer->item_size = gv_layout_item_size (&framer->layout);
  framer->rate = gst_gpuvec_caps_rate (caps);
  framer->is_planar = FALSE;

  const GstFlowReturn flow =
      leftovers ? gst_gpuvec_framer_push (framer, leftovers) : GST_FLOW_OK;
  framer->is_planar = gst_gpuvec_audio_is_planar (caps);
  return flow;
}

static void
drop_carry (GstGpuvecFramer *framer)
{
  gst_clear_buffer (&framer->carry);
  framer->carried = 0;
}

void
gst_gpuvec_framer_reset (GstGpuvecFramer *framer)
{
  gst_clear_buffer (&framer->whole.buffer);
  framer->items = 0;
  framer->has_begun = FALSE;
  drop_carry (framer);
}

static void
set_whole (GstGpuvecFramer *framer, GstBuffer *buffer, gsize size)
{
  framer->whole = (GstGpuvecSlice){buffer};
  if (framer->layout.media == GV_MEDIA_VIDEO)
    gst_gpuvec_frame_set_defaults (&framer->layout, &framer->whole);
  framer->size = size;
  framer->items = size / framer->item_size;
}

/* How far into @buffer's time its byte @offset lies. */
static GstClockTime
time_into (
    const GstGpuvecFramer *framer, GstBuffer *buffer, gsize size, gsize offset)
{
  if (offset == 0)
    return 0;
  if (offset == size && GST_BUFFER_DURATION_IS_VALID (buffer))
    return GST_BUFFER_DURATION (buffer);
  if (framer->rate)
    return gst_util_uint64_scale_round (
        offset, GST_SECOND, framer->item_size * framer->rate);
  return GST_BUFFER_DURATION_IS_VALID (buffer)
      ? gst_util_uint64_scale_round (GST_BUFFER_DURATION (buffer), offset, size)
      : GST_CLOCK_TIME_NONE;
}

static GstClockTime
later_by (GstClockTime time, GstClockTime delay)
{
  return GST_CLOCK_TIME_IS_VALID (time) && GST_CLOCK_TIME_IS_VALID (delay)
      ? time + delay
      : time;
}

static GstGpuvecStamp
stamp_part (const GstGpuvecFramer *framer, GstBuffer *buffer, gsize size,
    gsize start, gsize end)
{
  const GstClockTime from = time_into (framer, buffer, size, start);
  const GstClockTime to = time_into (framer, buffer, size, end);
  GstGpuvecStamp stamp = {
      .pts = later_by (GST_BUFFER_PTS (buffer), from),
      .dts = later_by (GST_BUFFER_DTS (buffer), from),
      .duration = GST_CLOCK_TIME_IS_VALID (to) ? to - MIN (from, to) : to,
      .offset = GST_BUFFER_OFFSET_NONE,
      .offset_end = GST_BUFFER_OFFSET_NONE,
      .flags = GST_BUFFER_FLAGS (buffer),
  };

  if (framer->rate && GST_BUFFER_OFFSET_IS_VALID (buffer)) {
    stamp.offset = GST_BUFFER_OFFSET (buffer) + start / framer->item_size;
    stamp.offset_end = GST_BUFFER_OFFSET (buffer) + end / framer->item_size;
  }
  if (start > 0)
    stamp.flags &= ~(GST_BUFFER_FLAG_DISCONT | GST_BUFFER_FLAG_RESYNC);
  if (end < size)
    stamp.flags &= ~GST_BUFFER_FLAG_MARKER;
  return stamp;
}

static gboolean
append (GstGpuvecFramer *framer, GstBuffer *to, gsize at, GstBuffer *from,
    gsize offset, gsize size, GError **error)
{
  GstMapInfo map;
  gboolean copied = gst_buffer_map (to, &map, GST_MAP_WRITE);

  if (copied) {
    copied = gst_buffer_extract (from, offset, map.data + at, size) == size;
    gst_buffer_unmap (to, &map);
  }
  gv_counters_add (framer->spec.supply.counters, GV_COUNT_STAGED, size);
  GST_CAT_DEBUG_OBJECT (gst_gpuvec_debug_memory, framer->spec.supply.element,
      "staged %zu bytes of %s to join a cut vector", size, framer->spec.name);
  return copied ||
      gv_fail (error, GV_ERROR_STREAM,
          "a buffer of %s cannot be mapped; give it buffers in system memory",
          framer->spec.name);
}

/* Adds the bytes of @buffer from @offset on, which do not finish the item. */
static gboolean
carry (GstGpuvecFramer *framer, GstBuffer *buffer, gsize size, gsize offset,
    GError **error)
{
  if (!framer->carry) {
    const GstGpuvecStamp stamp =
        stamp_part (framer, buffer, size, offset, size);
    GstBuffer *start = gst_gpuvec_job_new_buffer (
        &framer->spec.supply, framer->item_size, error);

    if (!start)
      return FALSE;
    GST_BUFFER_PTS (start) = stamp.pts;
    GST_BUFFER_DTS (start) = stamp.dts;
    GST_BUFFER_OFFSET (start) = stamp.offset;
    GST_BUFFER_FLAGS (start) = stamp.flags;
    framer->carry = start;
  }
  if (offset == 0)
    gst_buffer_copy_into (framer->carry, buffer, GST_BUFFER_COPY_META, 0, -1);
  framer->carried += size - offset;
  return append (framer, framer->carry, framer->carried - (size - offset),
      buffer, offset, size - offset, error);
}

/* Makes whole items of the carry and the first @used bytes of @buffer. */
static gboolean
join (GstGpuvecFramer *framer, GstBuffer *buffer, gsize size, gsize used,
    GError **error)
{
  const gsize total = framer->carried + used;
  const GstClockTime end = later_by (
      time_into (framer, buffer, size, used), GST_BUFFER_PTS (buffer));
  g_autoptr (GstBuffer) joined = NULL;

  if (total == framer->item_size) {
    joined = g_steal_pointer (&framer->carry);
  } else {
    /* It may be more than the device allocates at once. */
    joined = gst_buffer_new_allocate (
        GST_ALLOCATOR (framer->spec.supply.allocator), total, NULL);
    if (!joined)
      return gv_fail (error, GV_ERROR_MEMORY,
          "there is no memory for %zu bytes; use smaller buffers", total);
    gst_buffer_copy_into (
        joined, framer->carry, GST_BUFFER_COPY_METADATA, 0, -1);
    if (!append (framer, joined, 0, framer->carry, 0, framer->carried, error))
      return FALSE;
  }
  if (!append (framer, joined, framer->carried, buffer, 0, used, error))
    return FALSE;

  gst_buffer_copy_into (joined, buffer, GST_BUFFER_COPY_META, 0, -1);
  if (GST_BUFFER_PTS_IS_VALID (joined) && GST_BUFFER_PTS_IS_VALID (buffer) &&
      GST_CLOCK_TIME_IS_VALID (end) && end >= GST_BUFFER_PTS (joined))
    GST_BUFFER_DURATION (joined) = end - GST_BUFFER_PTS (joined);
  drop_carry (framer);
  set_whole (framer, g_steal_pointer (&joined), total);
  return TRUE;
}

static gboolean
push_bytes (
    GstGpuvecFramer *framer, GstBuffer *buffer, gsize size, GError **error)
{
  const gsize total = framer->carried + size;
  const gsize used = size - MIN (size, total % framer->item_size);

  if (used && framer->carried) {
    if (!join (framer, buffer, size, used, error))
      return FALSE;
  } else if (used) {
    set_whole (framer, gst_buffer_ref (buffer), size);
  }
  return used == size || carry (framer, buffer, size, used, error);
}

static gboolean
push_planes (GstGpuvecFramer *framer, GstBuffer *buffer, GError **error)
{
  g_autoptr (GstBuffer) items = gst_gpuvec_samples_interleave (
      &framer->spec.supply, &framer->layout, buffer, error);

  if (!items)
    g_prefix_error (error, "%s: ", framer->spec.name);
  return items &&
      push_bytes (framer, items, gst_buffer_get_size (items), error);
}

static gboolean
push_frame (
    GstGpuvecFramer *framer, GstBuffer *buffer, gsize size, GError **error)
{
  framer->whole = (GstGpuvecSlice){gst_buffer_ref (buffer)};
  framer->size = 0;
  framer->items = 1;
  return gst_gpuvec_frame_locate (
      &framer->layout, framer->spec.name, size, &framer->whole, error);
}

/* A file's header is no part of its numbers. */
static gboolean
check_start (GstGpuvecFramer *framer, GstBuffer *buffer, GError **error)
{
  g_autofree gchar *doubt = NULL;

  framer->has_begun = TRUE;
  if (GST_BUFFER_OFFSET_IS_VALID (buffer) && GST_BUFFER_OFFSET (buffer) > 0)
    return TRUE;
  if (!gst_gpuvec_origin_check (
          framer->spec.pad, buffer, framer->is_untyped, &doubt, error) ||
      (framer->is_untyped && !framer->spec.has_given_type &&
          !gst_gpuvec_origin_check_no_caps_lost (framer->spec.pad, error))) {
    g_prefix_error (error, "%s: ", framer->spec.name);
    return FALSE;
  }
  if (framer->is_planar && framer->in_bytes &&
      gst_gpuvec_origin_is_stored (framer->spec.pad))
    gst_gpuvec_reporter_warn_once (framer->spec.reporter, GV_ERROR_DOUBT,
        "%s is non-interleaved, so each block that is read from the file "
        "counts "
        "as a whole set of planes; make sure that `blocksize` is their size",
        framer->spec.name);
  if (doubt)
    gst_gpuvec_reporter_warn_once (framer->spec.reporter, GV_ERROR_DOUBT,
        "%s: %s", framer->spec.name, doubt);
  return TRUE;
}

GstFlowReturn
gst_gpuvec_framer_push (GstGpuvecFramer *framer, GstBuffer *buffer)
{
  const gsize size = gst_buffer_get_size (buffer);
  g_autoptr (GError) error = NULL;

  if (framer->carried && GST_BUFFER_IS_DISCONT (buffer)) {
    gst_gpuvec_warn (framer->spec.supply.element,
        "%s broke off inside a vector; dropped %zu bytes", framer->spec.name,
        framer->carried);
    drop_carry (framer);
  }

  const gboolean pushed = size == 0 ||
      ((framer->has_begun || check_start (framer, buffer, &error)) &&
          (gst_gpuvec_frame_is_alone (&framer->layout, buffer, size,
               framer->in_bytes || framer->carried)
                  ? push_frame (framer, buffer, size, &error)
                  : framer->is_planar
                  ? push_planes (framer, buffer, &error)
                  : push_bytes (framer, buffer, size, &error)));
  gst_buffer_unref (buffer);
  if (G_LIKELY (pushed))
    return GST_FLOW_OK;
  gst_gpuvec_framer_reset (framer);
  return gst_gpuvec_reporter_fail (framer->spec.reporter, error);
}

GstFlowReturn
gst_gpuvec_framer_replace (
    GstGpuvecFramer *framer, const GvLayout *layout, GstBuffer *items)
{
  gst_gpuvec_framer_reset (framer);
  framer->layout = *layout;
  framer->item_size = gv_layout_item_size (layout);
  framer->is_planar = FALSE;
  return gst_gpuvec_framer_push (framer, items);
}

GstFlowReturn
gst_gpuvec_framer_finish (GstGpuvecFramer *framer)
{
  const gsize carried = framer->carried;
  g_autoptr (GError) error = NULL;

  if (!carried)
    return GST_FLOW_OK;

  const GstGpuvecPartial partial = framer->spec.partial;
  if (partial == GST_GPUVEC_PARTIAL_PAD) {
    gst_buffer_memset (framer->carry, carried,
        gst_gpuvec_silent_byte (&framer->layout), framer->item_size - carried);
    set_whole (framer, g_steal_pointer (&framer->carry), framer->item_size);
  }
  drop_carry (framer);
  if (partial == GST_GPUVEC_PARTIAL_PAD)
    return GST_FLOW_OK;

  g_autofree gchar *item = gv_layout_to_string (&framer->layout);
  gv_fail (&error, GV_ERROR_STREAM,
      "%s ends inside a vector: %zu bytes are left over, and one of the %s has "
      "%zu; %s",
      framer->spec.name, carried, item, framer->item_size,
      partial == GST_GPUVEC_PARTIAL_DROP
          ? "they are dropped"
          : "check `type` and `length`, or set partial=drop or partial=pad");
  if (partial == GST_GPUVEC_PARTIAL_ERROR)
    return gst_gpuvec_reporter_fail (framer->spec.reporter, error);
  gst_gpuvec_post (framer->spec.supply.element, GST_MESSAGE_WARNING, error);
  return GST_FLOW_OK;
}

GstGpuvecSlice
gst_gpuvec_framer_take (
    GstGpuvecFramer *framer, gsize items, GstGpuvecStamp *stamp)
{
  const GstGpuvecSlice slice = framer->whole;
  GstBuffer *buffer = slice.buffer;
  const gsize end = slice.offset + items * framer->item_size;

  if (stamp &&
      (framer->size == 0 || (slice.offset == 0 && end == framer->size)))
    *stamp = (GstGpuvecStamp){GST_BUFFER_PTS (buffer), GST_BUFFER_DTS (buffer),
        GST_BUFFER_DURATION (buffer), GST_BUFFER_OFFSET (buffer),
        GST_BUFFER_OFFSET_END (buffer), GST_BUFFER_FLAGS (buffer)};
  else if (stamp)
    *stamp = stamp_part (framer, buffer, framer->size, slice.offset, end);

  framer->items -= items;
  framer->whole.offset = end;
  if (framer->items)
    gst_buffer_ref (buffer);
  else
    framer->whole.buffer = NULL;
  return slice;
}
