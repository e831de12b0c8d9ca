#include "mix/wiring.h"

#include <string.h>

#include "stream/debug.h"

static gint
find_unlinked (GstGpuvecMix *self)
{
  g_auto (GstGpuvecMixPads) pads = gst_gpuvec_mix_pads (self);

  for (gint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    GstGpuvecMixPad *pad = pads.pad[slot];

    if (pad && !gst_pad_is_linked (GST_PAD (pad)) &&
        !gst_aggregator_pad_is_eos (&pad->parent))
      return slot;
  }
  return -1;
}

static gboolean
check_wiring (GstClock *clock, GstClockTime time, GstClockID id, gpointer weak)
{
  g_autoptr (GstElement) element = g_weak_ref_get (weak);
  g_autoptr (GError) error = NULL;

  if (!element)
    return TRUE;

  GstGpuvecMix *self = GST_GPUVEC_MIX (element);
  GST_OBJECT_LOCK (self);
  const gboolean wanted = self->wiring_check == id;
  if (wanted)
    g_clear_pointer (&self->wiring_check, gst_clock_id_unref);
  GST_OBJECT_UNLOCK (self);

  const gint slot = wanted ? find_unlinked (self) : -1;
  if (slot >= 0) {
    gv_fail (&error, GV_ERROR_SETTINGS,
        "sink_%d is not linked; link a stream to it, or release the pad", slot);
    gst_gpuvec_reporter_fail (self->parts.reporter, error);
  }
  return TRUE;
}

static void
free_weak_ref (gpointer weak)
{
  g_weak_ref_clear (weak);
  g_free (weak);
}

static void
schedule_check (GstGpuvecMix *self)
{
  g_autoptr (GstClock) clock = gst_system_clock_obtain ();
  GstClockID id = gst_clock_new_single_shot_id (
      clock, gst_clock_get_time (clock) + GST_GPUVEC_WIRING_GRACE);

  GST_OBJECT_LOCK (self);
  const gboolean is_first = !self->wiring_check;
  if (is_first)
    self->wiring_check = gst_clock_id_ref (id);
  GST_OBJECT_UNLOCK (self);

  if (is_first) {
    GWeakRef *weak = g_new (GWeakRef, 1);

    g_weak_ref_init (weak, self);
    gst_clock_id_wait_async (id, check_wiring, weak, free_weak_ref);
  }
  gst_clock_id_unref (id);
}

void
gst_gpuvec_mix_watch_wiring (GstGpuvecMix *self)
{
  if (find_unlinked (self) >= 0)
    schedule_check (self);
}

void
gst_gpuvec_mix_stop_watching (GstGpuvecMix *self)
{
  GST_OBJECT_LOCK (self);
  GstClockID id = g_steal_pointer (&self->wiring_check);
  GST_OBJECT_UNLOCK (self);

  if (id) {
    gst_clock_id_unschedule (id);
    gst_clock_id_unref (id);
  }
}

static void
watch_if_streaming (GstGpuvecMix *self)
{
  if (gst_gpuvec_properties_is_streaming (self->parts.properties))
    schedule_check (self);
}

static void
on_unlinked (GstPad *pad, GstPad *peer, gpointer self)
{
  watch_if_streaming (self);
}

static gint
choose_slot (guint present, const gchar *name)
{
  guint64 slot;

  if (!name || g_str_equal (name, "sink_%u"))
    slot = (guint64) g_bit_nth_lsf (~present, -1);
  else if (!g_str_has_prefix (name, "sink_") ||
      strlen (name) != strlen ("sink_0") ||
      !g_ascii_string_to_unsigned (
          name + strlen ("sink_"), 10, 0, 9, &slot, NULL))
    return -1;
  return slot < GV_MAX_INPUTS && !(present & (1u << slot)) ? (gint) slot : -1;
}

GstAggregatorPad *
gst_gpuvec_mix_create_pad (GstAggregator *base, GstPadTemplate *template,
    const gchar *name, const GstCaps *caps)
{
  const gint slot =
      choose_slot (gst_gpuvec_mix_present (GST_GPUVEC_MIX (base)), name);

  if (slot < 0) {
    GST_WARNING_OBJECT (
        base, "no free pad %s among sink_0 to sink_7", name ? name : "");
    return NULL;
  }

  g_autofree gchar *own_name = g_strdup_printf ("sink_%d", slot);
  GstGpuvecMixPad *pad = g_object_new (gst_gpuvec_mix_pad_get_type (), "name",
      own_name, "direction", GST_PAD_SINK, "template", template, NULL);

  pad->slot = (guint) slot;
  g_signal_connect_object (pad, "unlinked", G_CALLBACK (on_unlinked), base, 0);
  watch_if_streaming (GST_GPUVEC_MIX (base));
  return &pad->parent;
}
