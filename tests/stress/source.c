#include "source.h"

#define CHANNELS ((gsize) 2)
#define CAPS(format) \
  "audio/x-raw, layout=interleaved, channels=2, channel-mask=(bitmask)3, " \
  "rate=" G_STRINGIFY (RAMP_RATE) ", format=" format

struct _RampSource { /* NOLINT(bugprone-reserved-identifier): GObject's name */
  GstPushSrc parent;
  GRand *random;
  guint64 frame;
  gboolean integer, is_short;
  gint wants_integer; /* atomic */
};

G_DEFINE_TYPE (RampSource, ramp_source, GST_TYPE_PUSH_SRC)

static gboolean
negotiate (GstBaseSrc *base)
{
  g_autoptr (GstCaps) caps = gst_caps_from_string (
      RAMP_SOURCE (base)->integer ? CAPS ("S16LE") : CAPS ("F32LE"));

  return gst_base_src_set_caps (base, caps);
}

static GstBuffer *
allocate (GstBaseSrc *base, gsize size)
{
  g_autoptr (GstAllocator) allocator = NULL;
  GstAllocationParams params;

  gst_base_src_get_allocator (base, &allocator, &params);
  return gst_buffer_new_allocate (allocator, size, &params);
}

static GstClockTime
time_of (guint64 frame)
{
  return gst_util_uint64_scale_round (frame, GST_SECOND, RAMP_RATE);
}

static GstFlowReturn
create (GstPushSrc *push, GstBuffer **buffer)
{
  RampSource *self = RAMP_SOURCE (push);
  gint longest = g_rand_int_range (self->random, 0, 8) ? 500 : 100000;
  gsize frames =
      g_rand_int_range (self->random, 1, self->is_short ? 64 : longest);
  GstMapInfo map;

  *buffer = allocate (GST_BASE_SRC (push),
      frames * CHANNELS * (self->integer ? sizeof (gint16) : sizeof (gfloat)));
  g_assert_true (*buffer && gst_buffer_map (*buffer, &map, GST_MAP_WRITE));
  for (gsize i = 0; i < frames * CHANNELS; i++) {
    gint value = ramp_value (self->frame + i / CHANNELS);

    if (self->integer)
      ((gint16 *) map.data)[i] = (gint16) value;
    else
      ((gfloat *) map.data)[i] = (gfloat) value;
  }
  gst_buffer_unmap (*buffer, &map);

  GST_BUFFER_PTS (*buffer) = time_of (self->frame);
  self->frame += frames;
  GST_BUFFER_DURATION (*buffer) =
      time_of (self->frame) - GST_BUFFER_PTS (*buffer);

  /* The base class negotiates before it asks for the next buffer. */
  if (self->integer != g_atomic_int_get (&self->wants_integer)) {
    self->integer = !self->integer;
    gst_pad_mark_reconfigure (GST_BASE_SRC_PAD (push));
  }
  return GST_FLOW_OK;
}

static gboolean
is_seekable (GstBaseSrc *base)
{
  return TRUE;
}

static gboolean
do_seek (GstBaseSrc *base, GstSegment *segment)
{
  RAMP_SOURCE (base)->frame = ramp_frame_at (segment->start);
  segment->time = segment->start;
  return TRUE;
}

static void
finalize (GObject *object)
{
  g_rand_free (RAMP_SOURCE (object)->random);
  G_OBJECT_CLASS (ramp_source_parent_class)->finalize (object);
}

static void
ramp_source_class_init (RampSourceClass *class)
{
  static GstStaticPadTemplate pad = GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC,
      GST_PAD_ALWAYS, GST_STATIC_CAPS (CAPS ("{S16LE, F32LE}")));

  gst_element_class_add_static_pad_template (GST_ELEMENT_CLASS (class), &pad);
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (class), "Ramp",
      "Source/Audio", "Samples that tell their time", "gpuvecop");
  G_OBJECT_CLASS (class)->finalize = finalize;
  GST_BASE_SRC_CLASS (class)->negotiate = negotiate;
  GST_BASE_SRC_CLASS (class)->is_seekable = is_seekable;
  GST_BASE_SRC_CLASS (class)->do_seek = do_seek;
  GST_PUSH_SRC_CLASS (class)->create = create;
}

static void
ramp_source_init (RampSource *self)
{
  self->random = g_rand_new_with_seed (0);
  gst_base_src_set_format (GST_BASE_SRC (self), GST_FORMAT_TIME);
}

void
ramp_source_set_seed (RampSource *source, guint32 seed)
{
  g_rand_set_seed (source->random, seed);
}

void
ramp_source_keep_short (RampSource *source)
{
  source->is_short = TRUE;
}

void
ramp_source_switch_format (RampSource *source, gboolean integer)
{
  g_atomic_int_set (&source->wants_integer, integer != FALSE);
}
