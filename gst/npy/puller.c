#include "npy/puller.h"

gboolean
gst_gpuvec_puller_choose_mode (GstPad *pad, GstObject *parent)
{
  g_autoptr (GstQuery) query = gst_query_new_scheduling ();
  const gboolean can_pull = gst_pad_peer_query (pad, query) &&
      gst_query_has_scheduling_mode_with_flags (
          query, GST_PAD_MODE_PULL, GST_SCHEDULING_FLAG_SEEKABLE);

  return (can_pull && gst_pad_activate_mode (pad, GST_PAD_MODE_PULL, TRUE)) ||
      gst_pad_activate_mode (pad, GST_PAD_MODE_PUSH, TRUE);
}

static void
deliver (GstGpuvecPuller *self, GstEvent *event, guint32 seqnum)
{
  gst_event_set_seqnum (event, seqnum);
  self->event (self->pad, GST_OBJECT_PARENT (self->pad), event);
}

static GstEvent *
make_stream_start (GstElement *element)
{
  g_autoptr (GstPad) srcpad = gst_element_get_static_pad (element, "src");
  g_autofree gchar *id = gst_pad_create_stream_id (srcpad, element, NULL);
  GstEvent *event = gst_event_new_stream_start (id);

  gst_event_set_group_id (event, gst_util_group_id_next ());
  return event;
}

static GstFlowReturn
pull_once (GstGpuvecPuller *self, GstObject *parent)
{
  GstSegment *segment = &self->segment;
  GstBuffer *buffer = NULL;

  if (segment->position >= segment->stop)
    return GST_FLOW_EOS;

  const guint64 size = self->choose_size (parent);
  const GstFlowReturn flow = gst_pad_pull_range (self->pad, segment->position,
      (guint) MIN (size, segment->stop - segment->position), &buffer);
  if (flow != GST_FLOW_OK)
    return flow;
  if (gst_buffer_get_size (buffer) == 0) {
    gst_buffer_unref (buffer);
    return GST_FLOW_EOS;
  }
  segment->position += gst_buffer_get_size (buffer);
  return self->chain (self->pad, parent, buffer);
}

static void
loop (gpointer data)
{
  GstGpuvecPuller *self = data;
  GstElement *element = GST_PAD_PARENT (self->pad);

  if (!self->has_started)
    deliver (self, make_stream_start (element), self->seqnum);
  if (!self->has_segment)
    deliver (self, gst_event_new_segment (&self->segment), self->seqnum);
  self->has_started = self->has_segment = TRUE;

  const GstFlowReturn flow = pull_once (self, GST_OBJECT (element));
  if (flow == GST_FLOW_OK)
    return;

  gst_pad_pause_task (self->pad);
  if (flow == GST_FLOW_EOS)
    deliver (self,
        self->segment.flags & GST_SEGMENT_FLAG_SEGMENT
            ? gst_event_new_segment_done (
                  GST_FORMAT_BYTES, (gint64) self->segment.position)
            : gst_event_new_eos (),
        self->seqnum);
  else if (flow != GST_FLOW_FLUSHING)
    GST_ELEMENT_FLOW_ERROR (element, flow);
}

gboolean
gst_gpuvec_puller_set_active (GstGpuvecPuller *self, gboolean active)
{
  if (!active)
    return gst_pad_stop_task (self->pad);

  gst_segment_init (&self->segment, GST_FORMAT_BYTES);
  self->seqnum = gst_util_seqnum_next ();
  self->has_started = self->has_segment = FALSE;
  return gst_pad_start_task (self->pad, loop, self, NULL);
}

/* Upstream too, where the task may wait for bytes. */
static void
flush (GstGpuvecPuller *self, GstEvent *event, guint32 seqnum)
{
  gst_event_set_seqnum (event, seqnum);
  gst_pad_push_event (self->pad, gst_event_ref (event));
  deliver (self, event, seqnum);
}

gboolean
gst_gpuvec_puller_seek (GstGpuvecPuller *self, GstEvent *seek)
{
  const guint32 seqnum = gst_event_get_seqnum (seek);
  GstSeekType start_type, stop_type;
  GstSeekFlags flags;
  gint64 start, stop;
  gdouble rate;

  gst_event_parse_seek (
      seek, &rate, NULL, &flags, &start_type, &start, &stop_type, &stop);
  gst_event_unref (seek);
  if (flags & GST_SEEK_FLAG_FLUSH)
    flush (self, gst_event_new_flush_start (), seqnum);
  gst_pad_pause_task (self->pad);

  GST_PAD_STREAM_LOCK (self->pad);
  if (flags & GST_SEEK_FLAG_FLUSH)
    flush (self, gst_event_new_flush_stop (TRUE), seqnum);
  /* What was read ahead is gone, so it must succeed, past an old stop too. */
  if (stop_type == GST_SEEK_TYPE_NONE)
    self->segment.stop = MAX (self->segment.stop, (guint64) start);
  gst_segment_do_seek (&self->segment, rate, GST_FORMAT_BYTES, flags,
      start_type, (guint64) start, stop_type, (guint64) stop, NULL);
  self->seqnum = seqnum;
  self->has_segment = FALSE;

  const gboolean started = gst_pad_start_task (self->pad, loop, self, NULL);
  GST_PAD_STREAM_UNLOCK (self->pad);
  return started;
}
