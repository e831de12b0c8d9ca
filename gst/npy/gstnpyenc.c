/**
 * SECTION:element-npyenc
 *
 * Writes vectors, audio, video or tensors as a NumPy file, with time as its
 * first axis.
 *
 * |[
 * gst-launch-1.0 filesrc location=dark.png ! pngdec ! npyenc ! \
 *     filesink location=dark.npy
 * ]|
 */
#include "npy/gstnpyenc.h"

#include <gst/video/video.h>

#include "engine/language/files/npyheader.h"
#include "npy/autoplug.h"
#include "npy/downstream.h"
#include "npy/packer.h"
#include "stream/debug.h"
#include "stream/origin.h"

#define NOT_YET_KNOWN (-1)
#define ADVICE \
  "before the element, put `gpuvecop op=rgb` for YUV, `gpuvecop op=tensor` " \
  "for flexible tensors, and else videoconvert or audioconvert"

/* All is under the stream lock. */
typedef struct {
  GstElement parent;
  GstPad *sinkpad, *srcpad;

  GstGpuvecPacker packer; /* zeros until there are caps */
  gboolean in_bytes; /* the input's segment is */

  GvLayout item; /* of the file */
  guint64 size; /* of its values so far */
  gboolean is_open; /* a header has been written */
  GstFlowReturn flow; /* once it is not OK, nothing more is written */
  gboolean has_refused; /* atomic; caps were turned down, and no buffer has come
                           since */
} GstGpuvecNpyEnc;

typedef struct {
  GstElementClass parent;
} GstGpuvecNpyEncClass;

static GstStaticPadTemplate src_template = GST_STATIC_PAD_TEMPLATE (
    "src", GST_PAD_SRC, GST_PAD_ALWAYS, GST_STATIC_CAPS (GST_GPUVEC_NPY_CAPS));

G_DEFINE_TYPE (GstGpuvecNpyEnc, gst_gpuvec_npy_enc, GST_TYPE_ELEMENT)

#define SELF(object) ((GstGpuvecNpyEnc *) (object))
#define PARENT ((GstElementClass *) gst_gpuvec_npy_enc_parent_class)

static void
begin_file (GstGpuvecNpyEnc *self)
{
  self->size = 0;
  self->is_open = FALSE;
  self->flow = GST_FLOW_OK;
}

static GstFlowReturn
fail (GstGpuvecNpyEnc *self, const GError *error)
{
  gst_gpuvec_post (GST_ELEMENT (self), GST_MESSAGE_ERROR, error);
  return self->flow = GST_FLOW_ERROR;
}

static GstFlowReturn
write_header (GstGpuvecNpyEnc *self, gint64 n_items)
{
  g_autoptr (GBytes) header = gv_npy_header_write (
      self->item.type, self->item.rank, self->item.shape, n_items);
  GstSegment from_start;

  gst_segment_init (&from_start, GST_FORMAT_BYTES);
  gst_pad_push_event (self->srcpad, gst_event_new_segment (&from_start));
  self->is_open = TRUE;
  self->flow =
      gst_pad_push (self->srcpad, gst_buffer_new_wrapped_bytes (header));
  return self->flow;
}

static GstFlowReturn
open_file (GstGpuvecNpyEnc *self)
{
  g_autoptr (GstCaps) caps = gst_pad_get_pad_template_caps (self->srcpad);
  g_autoptr (GError) error = NULL;

  /* Without a peer, the push says what is wrong. */
  if (!gst_gpuvec_npy_check_sinks (
          self->srcpad, !gst_pad_is_linked (self->srcpad), &error))
    return fail (self, error);
  gst_pad_push_event (self->srcpad, gst_event_new_caps (caps));
  return write_header (self, NOT_YET_KNOWN);
}

static gboolean
check_whole_items (GstGpuvecNpyEnc *self, GError **error)
{
  const gsize item_size = gv_layout_item_size (&self->item);

  return self->size == 0 || self->size % item_size == 0 ||
      gv_fail (error, GV_ERROR_STREAM,
          "the input breaks off inside a vector or tensor, after %zu of its "
          "%zu "
          "bytes; check the type and shape in the caps",
          (gsize) (self->size % item_size), item_size);
}

static gchar *
describe (const GvLayout *item)
{
  g_autofree gchar *shape = gv_shape_to_string (item->rank, item->shape);

  return g_strdup_printf (
      "%s %s", gv_types[item->type].name, item->rank ? shape : "(1)");
}

/* The first item decides the file's type and shape. */
static gboolean
follow_item (GstGpuvecNpyEnc *self, GError **error)
{
  if (self->size == 0)
    self->item = self->packer.item;
  if (gv_layout_equal (&self->item, &self->packer.item))
    return TRUE;

  g_autofree gchar *before = describe (&self->item);
  g_autofree gchar *after = describe (&self->packer.item);
  return gv_fail (error, GV_ERROR_STREAM,
      "the input changes from %s to %s after %" G_GUINT64_FORMAT
      " items, but an array has one type and shape; fix them with a cast or "
      "resize step, or a converter and caps, before the element",
      before, after, self->size / gv_layout_item_size (&self->item));
}

static gboolean
check_caps (GstGpuvecNpyEnc *self, GError **error)
{
  return self->packer.stream.type ||
      gv_fail (error, GV_ERROR_STREAM,
          "the input has no caps, so its type and shape are unknown; put caps "
          "such as application/x-vectors,type=f32,length=3 before the element");
}

/* A header is no part of the numbers. */
static gboolean
check_start (GstGpuvecNpyEnc *self, GstBuffer *buffer, GError **error)
{
  g_autofree gchar *doubt = NULL;

  if (self->size > 0 ||
      gst_gpuvec_origin_check (self->sinkpad, buffer, FALSE, &doubt, error))
    return TRUE;
  g_prefix_error (error, "the input: ");
  return FALSE;
}

static GstFlowReturn
chain (GstPad *pad, GstObject *parent, GstBuffer *taken)
{
  GstGpuvecNpyEnc *self = SELF (parent);
  g_autoptr (GstBuffer) buffer = taken;
  g_autoptr (GstBuffer) values = NULL;
  g_autoptr (GError) error = NULL;

  if (self->flow != GST_FLOW_OK || gst_buffer_get_size (buffer) == 0)
    return self->flow;
  if (!check_start (self, buffer, &error) || !check_caps (self, &error) ||
      (GST_BUFFER_IS_DISCONT (buffer) && !check_whole_items (self, &error)) ||
      !(values = gst_gpuvec_packer_pack (
            &self->packer, buffer, self->in_bytes, &error)) ||
      !follow_item (self, &error))
    return fail (self, error);

  if (!self->is_open && open_file (self) != GST_FLOW_OK)
    return self->flow;
  g_atomic_int_set (&self->has_refused, FALSE);
  self->size += gst_buffer_get_size (values);
  return self->flow = gst_pad_push (self->srcpad, g_steal_pointer (&values));
}

/* An empty stream is an array with no items. */
static gboolean
describe_nothing (GstGpuvecNpyEnc *self, GError **error)
{
  if (self->packer.stream.type)
    return follow_item (self, error);

  gst_gpuvec_warn (GST_ELEMENT (self),
      "the input ended before it had caps, so the file is an empty array of "
      "f64");
  self->item = (GvLayout){GV_MEDIA_TENSOR, GV_TYPE_F64};
  return TRUE;
}

/* Sources send EOS after an error too. */
static gboolean
finish_file (GstGpuvecNpyEnc *self)
{
  g_autoptr (GError) error = NULL;

  if (self->flow != GST_FLOW_OK)
    return self->flow == GST_FLOW_EOS;
  if (g_atomic_int_get (&self->has_refused))
    gv_fail (&error, GV_ERROR_STREAM,
        "the input ended in a format that cannot be written; " ADVICE);
  if (error ||
      !(self->size ? check_whole_items (self, &error)
                   : describe_nothing (self, &error)))
    fail (self, error);
  else if (self->is_open || open_file (self) == GST_FLOW_OK)
    write_header (
        self, (gint64) (self->size / gv_layout_item_size (&self->item)));
  if (self->flow == GST_FLOW_OK)
    self->flow = GST_FLOW_EOS;
  return self->flow == GST_FLOW_EOS;
}

static gboolean
take_caps (GstGpuvecNpyEnc *self, GstEvent *event)
{
  g_autoptr (GError) error = NULL;
  GstCaps *caps;

  gst_event_parse_caps (event, &caps);
  if (gst_gpuvec_packer_configure (&self->packer, caps, &error))
    return TRUE;
  if (self->flow != GST_FLOW_ERROR)
    fail (self, error);
  return FALSE;
}

static gboolean
sink_event (GstPad *pad, GstObject *parent, GstEvent *taken)
{
  GstGpuvecNpyEnc *self = SELF (parent);
  g_autoptr (GstEvent) event = taken;
  const GstSegment *segment;

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_CAPS:
      return take_caps (self, event);
    case GST_EVENT_SEGMENT:
      gst_event_parse_segment (event, &segment);
      self->in_bytes = segment->format == GST_FORMAT_BYTES;
      return TRUE;
    case GST_EVENT_GAP:
    case GST_EVENT_TAG:
      return TRUE;
    /* filesink empties its file. */
    case GST_EVENT_FLUSH_STOP:
      begin_file (self);
      break;
    case GST_EVENT_EOS:
      if (!finish_file (self))
        return FALSE;
      break;
    default:
      break;
  }
  return gst_pad_push_event (self->srcpad, g_steal_pointer (&event));
}

/* Upstream would only say "not-negotiated". */
static void
note_offer (GstGpuvecNpyEnc *self, GstCaps *offer)
{
  g_autoptr (GstCaps) own = gst_pad_get_pad_template_caps (self->sinkpad);

  if (!offer || gst_caps_is_empty (offer) ||
      !gst_pad_is_active (self->sinkpad) ||
      gst_caps_can_intersect (offer, own) ||
      !g_atomic_int_compare_and_exchange (&self->has_refused, FALSE, TRUE))
    return;

  g_autofree gchar *text = gst_caps_to_string (offer);
  gst_gpuvec_warn (GST_ELEMENT (self),
      "the input's format cannot be written; " ADVICE ".\nOn offer: %.1000s",
      text);
}

static gboolean
sink_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstCaps *offer;

  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION) {
    gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
    return TRUE;
  }
  if (GST_QUERY_TYPE (query) == GST_QUERY_ACCEPT_CAPS) {
    gst_query_parse_accept_caps (query, &offer);
    note_offer (SELF (parent), offer);
  }
  return gst_pad_query_default (pad, parent, query);
}

static gboolean
src_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) != GST_QUERY_SCHEDULING)
    return gst_pad_query_default (pad, parent, query);
  gst_query_add_scheduling_mode (query, GST_PAD_MODE_PUSH);
  return TRUE;
}

/* An error while the pipeline prerolls can hang gst-launch 1.22, so a sink that
 * has started is asked at the state change. */
static gboolean
check_sink_early (GstGpuvecNpyEnc *self)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (self->srcpad);
  g_autoptr (GError) error = NULL;

  if (peer && gst_pad_is_active (peer) &&
      !gst_gpuvec_npy_check_sinks (self->srcpad, TRUE, &error))
    gst_gpuvec_post (GST_ELEMENT (self), GST_MESSAGE_ERROR, error);
  return error == NULL;
}

static GstStateChangeReturn
change_state (GstElement *element, GstStateChange transition)
{
  GstGpuvecNpyEnc *self = SELF (element);

  if (transition == GST_STATE_CHANGE_READY_TO_PAUSED &&
      !check_sink_early (self))
    return GST_STATE_CHANGE_FAILURE;

  const GstStateChangeReturn result =
      PARENT->change_state (element, transition);
  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY) {
    self->packer = (GstGpuvecPacker){0};
    g_atomic_int_set (&self->has_refused, FALSE);
    begin_file (self);
  }
  return result;
}

static void
gst_gpuvec_npy_enc_class_init (GstGpuvecNpyEncClass *klass)
{
  g_autoptr (GstCaps) sink_caps = gst_gpuvec_packer_caps ();

  klass->parent.change_state = change_state;
  gst_element_class_set_static_metadata (&klass->parent, "NumPy file writer",
      "Codec/Muxer",
      "Writes a stream as a .npy file, with time as its first axis",
      "The gpuvecop authors");
  gst_element_class_add_pad_template (&klass->parent,
      gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, sink_caps));
  gst_element_class_add_static_pad_template (&klass->parent, &src_template);
}

static void
gst_gpuvec_npy_enc_init (GstGpuvecNpyEnc *self)
{
  self->sinkpad = gst_pad_new_from_template (
      gst_element_get_pad_template (&self->parent, "sink"), "sink");
  gst_pad_set_chain_function (self->sinkpad, chain);
  gst_pad_set_event_function (self->sinkpad, sink_event);
  gst_pad_set_query_function (self->sinkpad, sink_query);
  GST_PAD_SET_ACCEPT_TEMPLATE (self->sinkpad);
  GST_PAD_SET_ACCEPT_INTERSECT (self->sinkpad);
  gst_element_add_pad (&self->parent, self->sinkpad);

  self->srcpad = gst_pad_new_from_static_template (&src_template, "src");
  gst_pad_set_query_function (self->srcpad, src_query);
  gst_element_add_pad (&self->parent, self->srcpad);
}
