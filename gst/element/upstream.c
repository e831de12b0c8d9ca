#include "element/upstream.h"

#define LONGEST_WALK 64

/* The last sink pad on the way up, which ends at a peer that has caps. */
static GstPad *
walk_up (GstPad *sinkpad)
{
  GstPad *pad = gst_object_ref (sinkpad);

  for (guint hops = 0; hops < LONGEST_WALK; hops++) {
    g_autoptr (GstPad) peer = gst_pad_get_peer (pad);
    GstPad *next = peer && !gst_pad_has_current_caps (peer)
        ? gst_pad_get_single_internal_link (peer)
        : NULL;

    if (!next)
      break;
    gst_object_unref (pad);
    pad = next;
  }
  return pad;
}

GstCaps *
gst_gpuvec_upstream_caps (GstPad *sinkpad)
{
  g_autoptr (GstPad) pad = walk_up (sinkpad);
  g_autoptr (GstPad) peer = gst_pad_get_peer (pad);

  return peer ? gst_pad_get_current_caps (peer) : NULL;
}

static gboolean
gather_if_unlinked (GstElement *demuxer, GstPad *srcpad, gpointer streams)
{
  GstCaps *caps = gst_pad_get_current_caps (srcpad);

  if (caps)
    gst_caps_append (streams, caps);
  return !gst_pad_is_linked (srcpad);
}

/* A demuxer that has a link may not be the one that @open is meant for. */
static void
offer_streams (GstElement *demuxer, GstPad *open)
{
  g_autoptr (GstCaps) streams = gst_caps_new_empty ();

  if (gst_pad_is_linked (open) ||
      !gst_element_foreach_src_pad (demuxer, gather_if_unlinked, streams))
    return;

  g_autoptr (GstCaps) suitable = gst_pad_query_caps (open, NULL);
  if (gst_caps_can_intersect (streams, suitable))
    return;
  for (guint i = 0; i < gst_caps_get_size (streams); i++) {
    g_autoptr (GstCaps) stream = gst_caps_copy_nth (streams, i);

    gst_caps_unref (gst_pad_query_caps (open, stream));
  }
}

static void
watch_sibling (const GValue *item, gpointer open)
{
  GObject *sibling = g_value_get_object (item);

  g_signal_handlers_disconnect_by_func (sibling, offer_streams, open);
  g_signal_connect_object (
      sibling, "no-more-pads", G_CALLBACK (offer_streams), open, 0);
}

static gboolean
watch_pad (GstElement *element, GstPad *sinkpad, gpointer unused)
{
  g_autoptr (GstPad) open = walk_up (sinkpad);
  g_autoptr (GstElement) first = gst_pad_get_parent_element (open);
  g_autoptr (GstObject) bin =
      first ? gst_object_get_parent (GST_OBJECT (first)) : NULL;

  if (GST_IS_BIN (bin) && !gst_pad_is_linked (open)) {
    g_autoptr (GstIterator) siblings = gst_bin_iterate_elements (GST_BIN (bin));

    while (gst_iterator_foreach (siblings, watch_sibling, open) ==
        GST_ITERATOR_RESYNC)
      gst_iterator_resync (siblings);
  }
  return TRUE;
}

void
gst_gpuvec_upstream_watch_links (GstElement *element)
{
  gst_element_foreach_sink_pad (element, watch_pad, NULL);
}
