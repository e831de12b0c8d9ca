#include "ramp.h"

#include "source.h"

#define PLAY_TIMEOUT (400 * G_TIME_SPAN_SECOND)

struct Ramp {
  GstElement *pipeline, *op;
  RampSource *source;
  gboolean mix;
  gchar *chains[RAMP_N_CHAINS];
  gint checked; /* atomic */
};

/* Each chain has a gain of its own, so a buffer tells which one made it. */
static gint
channels_for_gain (gfloat gain)
{
  if (gain == 2 || gain == 3 || gain == 5)
    return 2;
  if (gain == 7)
    return 1;
  return gain == 11 ? 3 : 0;
}

static void
write_chains (Ramp *ramp)
{
  const gchar *start = ramp->mix ? "add:sink_1," : "";

  ramp->chains[0] = g_strconcat (start, "mul:p0", NULL);
  ramp->chains[1] = g_strconcat (start, "mul:5.0", NULL);
  ramp->chains[2] =
      g_strconcat (start, "sgemv:@", gv_test_file ("7.csv", "3,4", -1), NULL);
  ramp->chains[3] = g_strconcat (
      start, "sgemv:@", gv_test_file ("11.csv", "5,6\n1,10\n11,0", -1), NULL);
}

static void
check_segment (GstPad *pad, GstBuffer *buffer)
{
  g_autoptr (GstEvent) event =
      gst_pad_get_sticky_event (pad, GST_EVENT_SEGMENT, 0);
  const GstSegment *segment;

  /* A flush or a stop has just taken it away. */
  if (!event)
    return;
  gst_event_parse_segment (event, &segment);
  fail_unless (GST_BUFFER_PTS (buffer) >= segment->start,
      "A buffer from before the seek has arrived");
}

static void
check_samples (Ramp *ramp, GstBuffer *buffer, gint channels)
{
  guint64 first = ramp_frame_at (GST_BUFFER_PTS (buffer));
  const gfloat *samples;
  gfloat gain;
  GstMapInfo map;

  g_assert (channels > 0);
  g_assert_true (gst_buffer_map (buffer, &map, GST_MAP_READ) && map.size > 0);
  samples = (const gfloat *) map.data;
  gain = samples[0] / (gfloat) ramp_value (first);
  if (channels_for_gain (ramp->mix ? gain / 2 : gain) != channels)
    fail ("Frame %" G_GUINT64_FORMAT " has a gain of %g on %d channels", first,
        gain, channels);
  for (gsize i = 0; i < map.size / sizeof *samples; i++) {
    if (samples[i] != gain * (gfloat) ramp_value (first + i / channels))
      fail ("Sample %zu of a buffer is %g, at gain %g", i, samples[i], gain);
  }
  gst_buffer_unmap (buffer, &map);
}

static GstPadProbeReturn
check_buffer (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  Ramp *ramp = data;
  gint channels = 0;

  if (caps) {
    gst_structure_get_int (
        gst_caps_get_structure (caps, 0), "channels", &channels);
    check_segment (pad, info->data);
    check_samples (ramp, info->data, channels);
    g_atomic_int_inc (&ramp->checked);
  }
  return GST_PAD_PROBE_OK;
}

static GstBusSyncReply
forbid_errors (GstBus *bus, GstMessage *message, gpointer unused)
{
  g_autoptr (GError) error = NULL;
  g_autofree gchar *debug = NULL;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (message, &error, &debug);
    fail ("%s: %.500s: %.400s", GST_MESSAGE_SRC_NAME (message), error->message,
        debug);
  }
  gst_message_unref (message);
  return GST_BUS_DROP;
}

Ramp *
ramp_new (gboolean mix, gint n_buffers, guint32 seed)
{
  Ramp *ramp = g_new0 (Ramp, 1);
  g_autoptr (GstBus) bus = NULL;
  g_autoptr (GstPad) pad = NULL;

  gst_element_register (NULL, "ramp", GST_RANK_NONE, ramp_source_get_type ());
  ramp->mix = mix;
  /* GstBin can lose a preroll that races with seeks and state changes. */
  ramp->pipeline = gv_test_parse (
      "ramp name=source num-buffers=%d ! %s ! gpuvecop op=cast:f32 ! "
      "queue max-size-buffers=3 ! fakesink name=sink sync=false async=false",
      n_buffers,
      mix ? "tee name=t t. ! queue ! op.sink_1 t. ! queue ! op.sink_0 "
            "gpuvecmix name=op"
          : "gpuvecop name=op");
  ramp->op = gv_test_child (ramp->pipeline, "op");
  ramp->source = RAMP_SOURCE (gv_test_child (ramp->pipeline, "source"));
  ramp_source_set_seed (ramp->source, seed);
  write_chains (ramp);
  ramp_set_chain (ramp, 0);
  ramp_switch_gain (ramp, FALSE);

  bus = gst_element_get_bus (ramp->pipeline);
  gst_bus_set_sync_handler (bus, forbid_errors, NULL, NULL);
  pad = gst_element_get_static_pad (
      gv_test_child (ramp->pipeline, "sink"), "sink");
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, check_buffer, ramp, NULL);
  return ramp;
}

void
ramp_free (Ramp *ramp)
{
  gv_test_stop (ramp->pipeline);
  for (guint i = 0; i < RAMP_N_CHAINS; i++)
    g_free (ramp->chains[i]);
  g_free (ramp);
}

GstElement *
ramp_pipeline (Ramp *ramp)
{
  return ramp->pipeline;
}

void
ramp_set_chain (Ramp *ramp, guint chain)
{
  g_object_set (ramp->op, "op", ramp->chains[chain], NULL);
}

void
ramp_switch_gain (Ramp *ramp, gboolean high)
{
  g_object_set (ramp->op, "p0", high ? 3.0 : 2.0, NULL);
}

void
ramp_keep_short (Ramp *ramp)
{
  ramp_source_keep_short (ramp->source);
}

void
ramp_switch_format (Ramp *ramp, gboolean integer)
{
  ramp_source_switch_format (ramp->source, integer);
}

void
ramp_seek (Ramp *ramp, guint second)
{
  gst_element_seek_simple (ramp->pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
      second * GST_SECOND);
}

void
ramp_play (Ramp *ramp, gint count)
{
  gint64 deadline = g_get_monotonic_time () + PLAY_TIMEOUT;
  gint target = g_atomic_int_get (&ramp->checked) + count;

  gst_element_set_state (ramp->pipeline, GST_STATE_PLAYING);
  while (g_atomic_int_get (&ramp->checked) < target) {
    if (g_get_monotonic_time () > deadline)
      fail ("The stream has stalled");
    g_usleep (200);
  }
}
