#include "mix/seeks.h"

#include "mix/last.h"
#include "mix/passes.h"
#include "mix/upstream.h"
#include "stream/bytes.h"

/* A picture is the same at every time, so it need not be able to seek. */
static gboolean
can_follow (GstGpuvecMixPad *pad, GstFormat format)
{
  g_autoptr (GstQuery) query = gst_query_new_seeking (format);
  const gboolean answered = gst_pad_peer_query (GST_PAD (pad), query);
  gboolean seekable = FALSE;

  if (answered)
    gst_query_parse_seeking (query, NULL, &seekable, NULL, NULL);
  if (!seekable && gst_gpuvec_mix_pad_is_picture (pad))
    g_atomic_int_set (&pad->is_still, TRUE);
  return seekable || !answered || g_atomic_int_get (&pad->is_still);
}

static gboolean
pairs_by_position (const GstGpuvecMixPads *pads, GstGpuvecMixPad *pad)
{
  g_autoptr (GstCaps) first =
      pads->pad[0] ? gst_pad_get_current_caps (GST_PAD (pads->pad[0])) : NULL;
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (GST_PAD (pad));

  return pad->slot > 0 &&
      gst_gpuvec_pairing_of_caps (first, caps,
          g_atomic_int_get (&pad->keeps_time), FALSE) == GST_GPUVEC_PAIR_ITEMS;
}

/* A seek that reaches some inputs only stalls the base class, and one without a
 * flush cuts each at a different position, unless it follows a segment. */
static gboolean
can_seek (GstGpuvecMix *self, const GstGpuvecMixPads *pads, GstEvent *event)
{
  GstSeekType start_type;
  GstSeekFlags flags;
  GstFormat format;
  gdouble rate;

  gst_event_parse_seek (
      event, &rate, &format, &flags, &start_type, NULL, NULL, NULL);

  const gboolean restarts = (flags & GST_SEEK_FLAG_FLUSH) ||
      (start_type != GST_SEEK_TYPE_NONE &&
          gst_gpuvec_mix_seeks (self).in_segments);
  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    GstGpuvecMixPad *pad = pads->pad[slot];

    if (pad &&
        (!can_follow (pad, format) ||
            (!restarts && pairs_by_position (pads, pad)) ||
            (format == GST_FORMAT_BYTES &&
                !gst_gpuvec_setup_scale (self->parts.setup, slot).input)))
      return FALSE;
  }
  return rate > 0;
}

typedef struct {
  GstGpuvecMixPad *pad;
  GstGpuvecScale scale;
  GstEvent *seek;
} SeekTranslation;

static void
send_flush (GstGpuvecMixPad *pad, GstEvent *flush, GstEvent *seek)
{
  gst_event_set_seqnum (flush, gst_event_get_seqnum (seek));
  gst_pad_send_event (GST_PAD (pad), flush);
}

static GstPadProbeReturn
translate_seek (GstPad *peer, GstPadProbeInfo *info, gpointer data)
{
  const SeekTranslation *translation = data;

  if (info->data != translation->seek)
    return GST_PAD_PROBE_OK;
  if (!g_atomic_int_get (&translation->pad->is_still)) {
    info->data = gst_gpuvec_scale_seek (translation->scale, info->data);
    return GST_PAD_PROBE_OK;
  }
  send_flush (translation->pad, gst_event_new_flush_start (), info->data);
  send_flush (translation->pad, gst_event_new_flush_stop (TRUE), info->data);
  gst_event_unref (info->data);
  return GST_PAD_PROBE_HANDLED;
}

/* The base class sends one event to every input's peer, and waits for a flush
 * from each. But in bytes each needs its own positions, and a still needs only
 * the flush. */
static gboolean
seek_with_flush (
    GstGpuvecMix *self, const GstGpuvecMixPads *pads, GstEvent *event)
{
  GstSegment *segment = &GST_AGGREGATOR_PAD (self->parent.srcpad)->segment;
  GstPad *peers[GV_MAX_INPUTS] = {NULL};
  gulong probes[GV_MAX_INPUTS] = {0};
  GstFormat format;

  /* The base class seeks in its segment, which sink_0's next one replaces. */
  gst_event_parse_seek (event, NULL, &format, NULL, NULL, NULL, NULL, NULL);
  GST_OBJECT_LOCK (self);
  if (segment->format != format)
    gst_segment_init (segment, format);
  GST_OBJECT_UNLOCK (self);
  g_atomic_int_set (&self->needs_segment, TRUE);
  gst_gpuvec_mix_note_seek (self, event);

  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    const SeekTranslation translation = {pads->pad[slot],
        gst_gpuvec_setup_scale (self->parts.setup, slot), event};

    if (pads->pad[slot] &&
        (peers[slot] = gst_pad_get_peer (GST_PAD (pads->pad[slot]))))
      probes[slot] = gst_pad_add_probe (peers[slot],
          GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, translate_seek,
          g_memdup2 (&translation, sizeof translation), g_free);
  }

  const gboolean done =
      GST_GPUVEC_MIX_PARENT->src_event (&self->parent, gst_event_ref (event));
  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    if (peers[slot])
      gst_pad_remove_probe (peers[slot], probes[slot]);
    gst_clear_object (&peers[slot]);
  }
  return done;
}

/* Only a flush restarts an operand that has sent EOS. And one whose rest was
 * refused may have a queue that has stopped for good. */
static gboolean
needs_flush (GstGpuvecMixPad *pad, gboolean follows_a_pass)
{
  return pad->slot > 0 &&
      (follows_a_pass || GST_OBJECT_FLAG_IS_SET (pad, GST_PAD_FLAG_EOS)) &&
      gst_gpuvec_has_own_sources (GST_PAD (pad));
}

static GstEvent *
with_flush (GstEvent *seek)
{
  GstSeekFlags flags;

  gst_event_parse_seek (seek, NULL, NULL, &flags, NULL, NULL, NULL, NULL);
  seek = gst_event_make_writable (seek);
  gst_structure_set (gst_event_writable_structure (seek), "flags",
      GST_TYPE_SEEK_FLAGS, flags | GST_SEEK_FLAG_FLUSH, NULL);
  return seek;
}

/* The base class would change the segment under the data that still flows. */
static gboolean
seek_without_flush (
    GstGpuvecMix *self, const GstGpuvecMixPads *pads, GstEvent *event)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->pass_lock);
  GstSeekType start_type;
  gboolean done = TRUE;
  const gboolean follows_a_pass = gst_gpuvec_mix_seeks (self).is_finished;

  gst_event_parse_seek (event, NULL, NULL, NULL, &start_type, NULL, NULL, NULL);
  gst_gpuvec_mix_note_seek (self, event);
  /* sink_0 comes last, or its pass would find an operand that has ended. */
  for (guint slot = GV_MAX_INPUTS; slot-- > 0;) {
    GstGpuvecMixPad *pad = pads->pad[slot];

    if (!pad || g_atomic_int_get (&pad->is_still))
      continue;

    GstEvent *own =
        gst_gpuvec_scale_seek (gst_gpuvec_setup_scale (self->parts.setup, slot),
            gst_event_ref (event));
    if (start_type != GST_SEEK_TYPE_NONE && needs_flush (pad, follows_a_pass))
      own = with_flush (own);
    g_atomic_int_set (&pad->refuses_rest, FALSE);
    done &= gst_pad_push_event (GST_PAD (pad), own);
  }
  return done;
}

gboolean
gst_gpuvec_mix_seek (GstGpuvecMix *self, GstEvent *event)
{
  g_auto (GstGpuvecMixPads) pads = gst_gpuvec_mix_pads (self);
  g_autoptr (GError) error = NULL;
  GstSeekFlags flags;

  /* It comes once from each sink. */
  if (gst_event_get_seqnum (event) == gst_gpuvec_mix_seeks (self).latest)
    return TRUE;
  if (!can_seek (self, &pads, event))
    return FALSE;

  gst_event_parse_seek (event, NULL, NULL, &flags, NULL, NULL, NULL, NULL);
  if (flags & GST_SEEK_FLAG_FLUSH ? seek_with_flush (self, &pads, event)
                                  : seek_without_flush (self, &pads, event))
    return TRUE;
  gv_fail (&error, GV_ERROR_STREAM,
      "an input refused a seek, so the inputs no longer pair; restart the "
      "pipeline, and seek in a format that all its sources know");
  gst_gpuvec_reporter_fail (self->parts.reporter, error);
  return FALSE;
}
