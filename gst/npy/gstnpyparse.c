/**
 * SECTION:element-npyparse
 *
 * Reads a NumPy file as a stream of vectors or tensors, along its first axis.
 *
 * |[
 * gst-launch-1.0 filesrc location=e.npy ! npyparse ! gpuvecop op=normalize ! \
 *     npyenc ! filesink location=out.npy
 * ]|
 */
#include "npy/gstnpyparse.h"

#include "caps/caps.h"
#include "npy/autoplug.h"
#include "npy/downstream.h"
#include "npy/positions.h"
#include "npy/puller.h"
#include "npy/upstream.h"
#include "stream/bytes.h"

#define USUAL_HEADER_SIZE 128
/* Enough vectors to a job for a matrix product or a GPU to pay. */
#define USUAL_READ_SIZE (1u << 20)
#define MAX_READ_SIZE (1u << 30)

typedef struct {
  GstElement parent;
  GstPad *sinkpad, *srcpad;
  GstGpuvecPuller puller;

  /* Under the stream lock. */
  guint n_files; /* that have started */
  guint32 start_seqnum; /* of the last of them */
  GstGpuvecNpyCutter cutter;
  GstSegment segment; /* of the file */
  guint32 seqnum; /* of that */
  guint64 shift; /* what concat adds to the file's segments */
  guint64 earlier; /* bytes of values from other files, since the last flush */
  gboolean has_caps, has_segment, is_discont; /* downstream */
  GstFlowReturn flow; /* the latest */
  gboolean has_failed;

  /* Under the object lock, for seeks and queries. */
  GstGpuvecNpyExtent extent;
  guint64 next_item;
  GstSegment sought; /* of the file, by the last seek that went upstream */
  guint32 sought_seqnum;
} GstGpuvecNpyParse;

typedef struct {
  GstElementClass parent;
} GstGpuvecNpyParseClass;

static GstStaticPadTemplate sink_template = GST_STATIC_PAD_TEMPLATE ("sink",
    GST_PAD_SINK, GST_PAD_ALWAYS, GST_STATIC_CAPS (GST_GPUVEC_NPY_CAPS));
static GstStaticPadTemplate src_template = GST_STATIC_PAD_TEMPLATE ("src",
    GST_PAD_SRC, GST_PAD_ALWAYS,
    GST_STATIC_CAPS ("application/x-vectors; other/tensors, format=static"));

G_DEFINE_TYPE (GstGpuvecNpyParse, gst_gpuvec_npy_parse, GST_TYPE_ELEMENT)

#define SELF(object) ((GstGpuvecNpyParse *) (object))
#define PARENT ((GstElementClass *) gst_gpuvec_npy_parse_parent_class)

static gboolean
is_pulling (GstGpuvecNpyParse *self)
{
  return GST_PAD_MODE (self->sinkpad) == GST_PAD_MODE_PULL;
}

static void
publish_position (GstGpuvecNpyParse *self)
{
  const GstGpuvecNpyExtent extent = self->cutter.extent;

  GST_OBJECT_LOCK (self);
  self->extent = extent;
  self->next_item = extent.item_size
      ? gst_gpuvec_npy_item_at (extent, self->cutter.offset)
      : 0;
  GST_OBJECT_UNLOCK (self);
}

/* In the stream, of the item that comes next. */
static guint64
count_bytes (const GstGpuvecNpyParse *self)
{
  const GstGpuvecNpyExtent extent = self->cutter.extent;

  return self->earlier +
      (extent.item_size ? extent.item_size *
                  gst_gpuvec_npy_item_at (extent, self->cutter.offset)
                        : 0);
}

/* Its values follow @earlier bytes. */
static void
begin_file (GstGpuvecNpyParse *self, guint64 earlier)
{
  self->earlier = earlier;
  self->shift = 0;
  gst_gpuvec_npy_cutter_reset (&self->cutter);
  gst_segment_init (&self->segment, GST_FORMAT_BYTES);
  self->seqnum = gst_util_seqnum_next ();
  self->has_caps = self->has_segment = self->has_failed = FALSE;
  self->flow = GST_FLOW_OK;
  publish_position (self);
}

/* No EOS follows, so that nothing downstream takes the stream for whole. */
static GstFlowReturn
fail (GstGpuvecNpyParse *self, const GError *cause)
{
  g_autoptr (GError) error =
      gst_gpuvec_npy_blame_file (self->sinkpad, self->n_files, cause);

  gst_gpuvec_npy_post_error (GST_ELEMENT (self), error);
  self->has_failed = TRUE;
  return GST_FLOW_ERROR;
}

static gboolean
send_caps (GstGpuvecNpyParse *self, GError **error)
{
  g_autoptr (GstCaps) offer =
      gst_gpuvec_caps_for_output (&self->cutter.layout, NULL, FALSE);
  g_autoptr (GstCaps) wanted = gst_pad_peer_query_caps (self->srcpad, offer);
  g_autoptr (GstCaps) caps =
      gst_gpuvec_caps_fixate_output (offer, wanted, NULL);
  const gboolean is_wanted = caps != NULL;

  /* The next element knows best why it refuses them, so it speaks first. */
  if (!is_wanted)
    caps = gst_caps_fixate (gst_caps_ref (offer));
  gst_pad_push_event (self->srcpad, gst_event_new_caps (caps));
  self->has_caps = TRUE;
  return is_wanted || gst_gpuvec_npy_check_taken (self->srcpad, caps, error);
}

static void
send_segment (GstGpuvecNpyParse *self)
{
  GstSegment segment = self->segment;

  gst_gpuvec_npy_map_segment (self->cutter.extent, self->earlier, &segment);

  GstEvent *event = gst_event_new_segment (&segment);
  gst_event_set_seqnum (event, self->seqnum);
  gst_pad_push_event (self->srcpad, event);
  self->has_segment = self->is_discont = TRUE;
}

/* Sends what must come before items or their end. Needs the header. */
static gboolean
announce (GstGpuvecNpyParse *self, GError **error)
{
  guint64 size;

  if (!self->has_caps && gst_gpuvec_npy_query_size (self->sinkpad, &size) &&
      !gv_npy_header_check_size (&self->cutter.header, size, error))
    return FALSE;
  publish_position (self);
  if (!self->has_caps &&
      !(gst_gpuvec_npy_check_bin (GST_ELEMENT (self), error) &&
          send_caps (self, error)))
    return FALSE;
  if (!self->has_segment)
    send_segment (self);
  return TRUE;
}

static GstFlowReturn
chain (GstPad *pad, GstObject *parent, GstBuffer *bytes)
{
  GstGpuvecNpyParse *self = SELF (parent);
  g_autoptr (GError) error = NULL;
  GstBuffer *items;

  if (self->has_failed) {
    gst_buffer_unref (bytes);
    return GST_FLOW_ERROR;
  }
  if (!gst_gpuvec_npy_cutter_push (&self->cutter, bytes, &error) ||
      (self->cutter.extent.item_size && !announce (self, &error)))
    return fail (self, error);

  self->flow = GST_FLOW_OK;
  while (self->flow == GST_FLOW_OK &&
      (items = gst_gpuvec_npy_cutter_take (&self->cutter))) {
    if (self->is_discont)
      GST_BUFFER_FLAG_SET (items, GST_BUFFER_FLAG_DISCONT);
    self->is_discont = FALSE;
    GST_BUFFER_OFFSET (items) += self->earlier;
    GST_BUFFER_OFFSET_END (items) += self->earlier;
    publish_position (self);
    self->flow = gst_pad_push (self->srcpad, items);
  }
  return self->flow;
}

/* The file is whole, but its source was sent EOS, as by gst-launch-1.0 -e. */
static gboolean
was_told_to_end (GstGpuvecNpyParse *self)
{
  guint64 size;

  return self->has_caps && gst_gpuvec_npy_query_size (self->sinkpad, &size) &&
      gv_npy_header_check_size (&self->cutter.header, size, NULL);
}

/* Whether the bytes may end here. */
static gboolean
finish (GstGpuvecNpyParse *self)
{
  g_autoptr (GError) error = NULL;

  if (self->has_failed || self->flow != GST_FLOW_OK)
    return !self->has_failed;
  if ((!was_told_to_end (self) &&
          !gst_gpuvec_npy_cutter_finish (&self->cutter, &error)) ||
      !announce (self, &error))
    fail (self, error);
  return !self->has_failed;
}

/* An empty file has nothing but its start, which may also be sent again. */
static gboolean
take_start (GstGpuvecNpyParse *self, guint32 seqnum)
{
  const gboolean has_bytes = gst_gpuvec_npy_cutter_position (&self->cutter) > 0;

  if (!has_bytes && self->n_files > 0 && seqnum == self->start_seqnum)
    return TRUE;
  if ((has_bytes || self->n_files > 0) && !finish (self))
    return FALSE;
  self->n_files++;
  self->start_seqnum = seqnum;
  begin_file (self, count_bytes (self));
  return TRUE;
}

static void
take_segment (
    GstGpuvecNpyParse *self, const GstSegment *segment, guint32 seqnum)
{
  self->seqnum = seqnum;
  self->has_segment = FALSE;
  if (segment->format != GST_FORMAT_BYTES)
    return;
  self->segment = *segment;
  /* A file starts with its header, though concat counts on from the last. */
  if (!self->cutter.extent.item_size)
    self->shift = segment->start;

  const guint64 shift = MIN (self->shift, segment->start);
  self->segment.start -= shift;
  self->segment.stop -= segment->stop == G_MAXUINT64 ? 0 : shift;
  gst_gpuvec_npy_cutter_jump (
      &self->cutter, self->segment.start, self->segment.stop);
  publish_position (self);
}

/* A source sends no segment for a seek that leaves it nothing to read. */
static void
catch_up_with_seek (GstGpuvecNpyParse *self, GstEvent *end)
{
  GST_OBJECT_LOCK (self);
  GstSegment sought = self->sought;
  const guint32 seqnum = self->sought_seqnum;
  GST_OBJECT_UNLOCK (self);

  if (seqnum != gst_event_get_seqnum (end) || seqnum == self->seqnum)
    return;
  sought.start += self->shift;
  sought.stop += sought.stop == G_MAXUINT64 ? 0 : self->shift;
  take_segment (self, &sought, seqnum);
}

/* In push mode the source has posted the message. */
static gboolean
end_segment (GstGpuvecNpyParse *self)
{
  const gint64 end = (gint64) count_bytes (self);
  GstEvent *event = gst_event_new_segment_done (GST_FORMAT_BYTES, end);

  if (is_pulling (self)) {
    GstMessage *message =
        gst_message_new_segment_done (GST_OBJECT (self), GST_FORMAT_BYTES, end);

    gst_message_set_seqnum (message, self->seqnum);
    gst_element_post_message (GST_ELEMENT (self), message);
  }
  gst_event_set_seqnum (event, self->seqnum);
  return gst_pad_push_event (self->srcpad, event);
}

/* filesink empties its file, and concat counts anew if the time does. */
static void
end_flush (GstGpuvecNpyParse *self, GstEvent *event)
{
  gboolean resets_time;

  gst_event_parse_flush_stop (event, &resets_time);
  if (resets_time)
    self->shift = 0;
  self->earlier = 0;
  self->flow = GST_FLOW_OK;
  self->has_segment = FALSE;
}

static gboolean
take_event (GstPad *pad, GstObject *parent, GstEvent *taken)
{
  GstGpuvecNpyParse *self = SELF (parent);
  g_autoptr (GstEvent) event = taken;
  const GstSegment *segment;

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_STREAM_START:
      if (!take_start (self, gst_event_get_seqnum (event)))
        return FALSE;
      break;
    case GST_EVENT_CAPS:
      return TRUE;
    case GST_EVENT_SEGMENT:
      gst_event_parse_segment (event, &segment);
      take_segment (self, segment, gst_event_get_seqnum (event));
      return TRUE;
    case GST_EVENT_FLUSH_STOP:
      end_flush (self, event);
      break;
    case GST_EVENT_SEGMENT_DONE:
      catch_up_with_seek (self, event);
      return finish (self) && end_segment (self);
    case GST_EVENT_EOS:
      catch_up_with_seek (self, event);
      if (!finish (self))
        return FALSE;
      break;
    default:
      /* It would come before the caps. */
      if (GST_EVENT_IS_SERIALIZED (event) && !self->has_caps)
        return TRUE;
  }
  return gst_pad_push_event (self->srcpad, g_steal_pointer (&event));
}

/* typefind sends events also in pull mode, where the puller makes its own. */
static gboolean
sink_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  if (!is_pulling (SELF (parent)))
    return take_event (pad, parent, event);
  gst_event_unref (event);
  return TRUE;
}

static GstGpuvecNpyExtent
get_extent (GstGpuvecNpyParse *self, guint64 *next_item)
{
  GST_OBJECT_LOCK (self);
  const GstGpuvecNpyExtent extent = self->extent;
  *next_item = self->next_item;
  GST_OBJECT_UNLOCK (self);
  return extent;
}

static gboolean
seek_upstream (GstGpuvecNpyParse *self, GstEvent *seek)
{
  GstSeekType stop_type;
  GstSeekFlags flags;
  gint64 start, stop;
  gdouble rate;

  gst_event_parse_seek (
      seek, &rate, NULL, &flags, NULL, &start, &stop_type, &stop);
  GST_OBJECT_LOCK (self);
  gst_segment_init (&self->sought, GST_FORMAT_BYTES);
  gst_segment_do_seek (&self->sought, rate, GST_FORMAT_BYTES, flags,
      GST_SEEK_TYPE_SET, (guint64) start, stop_type, (guint64) stop, NULL);
  self->sought_seqnum = gst_event_get_seqnum (seek);
  GST_OBJECT_UNLOCK (self);
  return gst_pad_push_event (self->sinkpad, seek);
}

static gboolean
src_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstGpuvecNpyParse *self = SELF (parent);
  guint64 next;

  if (GST_EVENT_TYPE (event) != GST_EVENT_SEEK)
    return gst_pad_event_default (pad, parent, event);

  const GstGpuvecNpyExtent extent = get_extent (self, &next);
  GstEvent *seek =
      extent.item_size ? gst_gpuvec_npy_map_seek (extent, next, event) : NULL;
  gst_event_unref (event);
  if (!seek)
    return FALSE;
  return is_pulling (self) ? gst_gpuvec_puller_seek (&self->puller, seek)
                           : seek_upstream (self, seek);
}

static gboolean
src_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  guint64 next;

  if (gst_gpuvec_scale_handles (query)) {
    const GstGpuvecNpyExtent extent = get_extent (SELF (parent), &next);

    return extent.item_size &&
        gst_gpuvec_npy_answer (extent, next,
            GST_QUERY_TYPE (query) == GST_QUERY_SEEKING &&
                gst_gpuvec_npy_can_seek (SELF (parent)->sinkpad),
            query);
  }
  switch (GST_QUERY_TYPE (query)) {
    case GST_QUERY_SCHEDULING:
      gst_query_add_scheduling_mode (query, GST_PAD_MODE_PUSH);
      return TRUE;
    /* Upstream's answers are about the file, not its values. */
    case GST_QUERY_URI:
    case GST_QUERY_SEGMENT:
      return FALSE;
    default:
      return gst_pad_query_default (pad, parent, query);
  }
}

/* Reads end where items do, so that none is copied together. */
static guint
choose_read_size (GstObject *parent)
{
  const GstGpuvecNpyCutter *cutter = &SELF (parent)->cutter;
  const guint64 item_size = cutter->extent.item_size;
  const gsize begun = gst_adapter_available (cutter->adapter);

  if (!item_size)
    return USUAL_HEADER_SIZE;
  return (guint) MIN (
      MAX (USUAL_READ_SIZE / item_size, 1) * item_size - begun, MAX_READ_SIZE);
}

/* An error while the pipeline prerolls can hang gst-launch 1.22, so what is
 * known now fails the state change instead. */
static gboolean
activate_mode (GstPad *pad, GstObject *parent, GstPadMode mode, gboolean active)
{
  GstGpuvecNpyParse *self = SELF (parent);
  g_autoptr (GError) error = NULL;

  if (active && mode == GST_PAD_MODE_PULL &&
      !gst_gpuvec_npy_check_local_file (pad, &error))
    fail (self, error);
  if (active && self->has_failed)
    return FALSE;
  return mode != GST_PAD_MODE_PULL ||
      gst_gpuvec_puller_set_active (&self->puller, active);
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  if (transition == GST_STATE_CHANGE_NULL_TO_READY)
    gst_gpuvec_npy_end_autoplugging (element);
  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED)
    begin_file (SELF (element), 0);

  const GstStateChangeReturn result =
      PARENT->change_state (element, transition);
  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY) {
    SELF (element)->n_files = 0;
    begin_file (SELF (element), 0);
  }
  return result;
}

static void
finalize (GObject *object)
{
  gst_gpuvec_npy_cutter_clear (&SELF (object)->cutter);
  G_OBJECT_CLASS (PARENT)->finalize (object);
}

static void
gst_gpuvec_npy_parse_class_init (GstGpuvecNpyParseClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  klass->parent.change_state = change_state;
  gst_element_class_set_static_metadata (&klass->parent, "NumPy file parser",
      "Codec/Parser", "Reads a .npy file as a stream along its first axis",
      "The gpuvecop authors");
  gst_element_class_add_static_pad_template (&klass->parent, &sink_template);
  gst_element_class_add_static_pad_template (&klass->parent, &src_template);
}

static void
gst_gpuvec_npy_parse_init (GstGpuvecNpyParse *self)
{
  self->sinkpad = gst_pad_new_from_static_template (&sink_template, "sink");
  gst_pad_set_activate_function (self->sinkpad, gst_gpuvec_puller_choose_mode);
  gst_pad_set_activatemode_function (self->sinkpad, activate_mode);
  gst_pad_set_chain_function (self->sinkpad, chain);
  gst_pad_set_event_function (self->sinkpad, sink_event);
  gst_element_add_pad (&self->parent, self->sinkpad);

  self->srcpad = gst_pad_new_from_static_template (&src_template, "src");
  gst_pad_set_event_function (self->srcpad, src_event);
  gst_pad_set_query_function (self->srcpad, src_query);
  gst_pad_use_fixed_caps (self->srcpad);
  gst_element_add_pad (&self->parent, self->srcpad);

  self->puller =
      (GstGpuvecPuller){self->sinkpad, chain, take_event, choose_read_size};
  gst_gpuvec_npy_cutter_init (&self->cutter);
  begin_file (self, 0);
}
