#include "mix/mix.h"

GstGpuvecMixPads
gst_gpuvec_mix_pads (GstGpuvecMix *self)
{
  GstGpuvecMixPads pads = {0};

  GST_OBJECT_LOCK (self);
  for (const GList *link = GST_ELEMENT (self)->sinkpads; link;
       link = link->next) {
    GstGpuvecMixPad *pad = link->data;

    pads.pad[pad->slot] = gst_object_ref (pad);
    pads.present |= 1u << pad->slot;
  }
  GST_OBJECT_UNLOCK (self);
  return pads;
}

void
gst_gpuvec_mix_pads_clear (GstGpuvecMixPads *pads)
{
  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++)
    gst_clear_object (&pads->pad[slot]);
}

guint
gst_gpuvec_mix_present (GstGpuvecMix *self)
{
  g_auto (GstGpuvecMixPads) pads = gst_gpuvec_mix_pads (self);

  return pads.present;
}
