/* gpuvecop inside an application: appsrc to appsink without a copy, a property
 * and an array that change while playing, two pipelines on one device, and
 * errors.
 *
 *   cc embed.c -o embed $(pkg-config --cflags --libs gstreamer-app-1.0)
 *   ./embed 'backend=opencl'
 */
#include <gst/app/app.h>

#define CAPS "application/x-vectors,type=f32,length=1"
#define VALUES 4096

typedef struct {
  GstElement *pipeline, *source, *op, *sink;
  GstAllocator *allocator; /* NULL is ordinary memory */
  GstAllocationParams params;
} Stream;

static void
stream_close (Stream *stream)
{
  if (stream->pipeline)
    gst_element_set_state (stream->pipeline, GST_STATE_NULL);
  gst_clear_object (&stream->allocator);
  gst_clear_object (&stream->source);
  gst_clear_object (&stream->op);
  gst_clear_object (&stream->sink);
  gst_clear_object (&stream->pipeline);
}

static GstMessage *
pop_message (Stream *stream, GstMessageType type)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (stream->pipeline);

  return gst_bus_pop_filtered (bus, type);
}

/* Every failure of the element is a message on the bus. */
static gboolean
check_bus (Stream *stream, GError **error)
{
  g_autoptr (GstMessage) message = pop_message (stream, GST_MESSAGE_ERROR);

  if (message)
    gst_message_parse_error (message, error, NULL);
  return message == NULL;
}

/* `@bias` in op. An array is passed as the bytes of a .npy file. */
static void
set_bias (Stream *stream, gfloat bias)
{
  static const gchar header[] =
      "{'descr': '<f4', 'fortran_order': False, 'shape': (1,)}\n";
  const guint16 length = sizeof header - 1;
  GByteArray *file = g_byte_array_new ();

  g_byte_array_append (file, (const guint8 *) "\x93NUMPY\1\0", 8);
  g_byte_array_append (file, (const guint8 *) &length, sizeof length);
  g_byte_array_append (file, (const guint8 *) header, length);
  g_byte_array_append (file, (const guint8 *) &bias, sizeof bias);

  g_autoptr (GBytes) bytes = g_byte_array_free_to_bytes (file);
  g_signal_emit_by_name (stream->op, "set-array", "bias", bytes);
}

static void
on_context (GstBus *bus, GstMessage *message, gpointer device)
{
  g_clear_pointer ((GstContext **) device, gst_context_unref);
  gst_message_parse_have_context (message, device);
  g_print ("opened a device\n");
}

/* Uses *@device if it is set; else sets it to the one that the element opens.
 */
static gboolean
stream_open (Stream *stream, const gchar *properties, GstContext **device,
    GError **error)
{
  g_autofree gchar *line =
      g_strdup_printf ("appsrc name=source caps=" CAPS
                       " ! gpuvecop name=op op=mul:p0,add:@bias p0=1 %s "
                       "! appsink name=sink sync=false",
          properties);

  stream->pipeline =
      gst_parse_launch_full (line, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  if (!stream->pipeline)
    return FALSE;
  stream->source = gst_bin_get_by_name (GST_BIN (stream->pipeline), "source");
  stream->op = gst_bin_get_by_name (GST_BIN (stream->pipeline), "op");
  stream->sink = gst_bin_get_by_name (GST_BIN (stream->pipeline), "sink");
  set_bias (stream, 0);

  g_autoptr (GstBus) bus = gst_element_get_bus (stream->pipeline);
  gst_bus_enable_sync_message_emission (bus);
  g_signal_connect (
      bus, "sync-message::have-context", G_CALLBACK (on_context), device);
  if (*device)
    gst_element_set_context (stream->pipeline, *device);
  gst_element_set_state (stream->pipeline, GST_STATE_PLAYING);
  return check_bus (stream, error);
}

/* Once the first buffer has passed, the element offers its device's memory. */
static void
ask_for_allocator (Stream *stream)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (stream->source, "src");
  g_autoptr (GstCaps) caps = gst_caps_from_string (CAPS);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, FALSE);

  if (gst_pad_peer_query (pad, query) &&
      gst_query_get_n_allocation_params (query) > 0)
    gst_query_parse_nth_allocation_param (
        query, 0, &stream->allocator, &stream->params);
}

/* Sends 0, 1, 2, ... and prints the sum of what comes back. */
static gboolean
process (Stream *stream, GError **error)
{
  GstBuffer *buffer = gst_buffer_new_allocate (
      stream->allocator, VALUES * sizeof (gfloat), &stream->params);
  g_autoptr (GstSample) sample = NULL;
  gdouble sum = 0;
  GstMapInfo map;

  if (!buffer || !gst_buffer_map (buffer, &map, GST_MAP_WRITE)) {
    gst_clear_buffer (&buffer);
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
        "Out of memory");
    return FALSE;
  }
  for (guint i = 0; i < VALUES; i++)
    ((gfloat *) map.data)[i] = (gfloat) i;
  gst_buffer_unmap (buffer, &map);
  gst_app_src_push_buffer (GST_APP_SRC (stream->source), buffer);

  while (!(sample = gst_app_sink_try_pull_sample (
               GST_APP_SINK (stream->sink), 100 * GST_MSECOND))) {
    if (!check_bus (stream, error))
      return FALSE;
  }

  /* Mapping waits for the device. If that has failed, the bus says so now. */
  buffer = gst_sample_get_buffer (sample);
  gst_buffer_map (buffer, &map, GST_MAP_READ);
  for (gsize i = 0; i < map.size / sizeof (gfloat); i++)
    sum += ((const gfloat *) map.data)[i];
  gst_buffer_unmap (buffer, &map);
  if (!check_bus (stream, error))
    return FALSE;
  g_print ("sum %.0f\n", sum);
  return TRUE;
}

static guint64
bytes_staged (Stream *stream)
{
  g_autoptr (GstStructure) stats = NULL;
  guint64 bytes = 0;

  g_object_get (stream->op, "stats", &stats, NULL);
  gst_structure_get_uint64 (stats, "bytes-staged", &bytes);
  return bytes;
}

static gboolean
play (Stream *stream, GError **error)
{
  if (!process (stream, error))
    return FALSE;
  ask_for_allocator (stream);

  const guint64 staged = bytes_staged (stream);
  for (gint gain = 2; gain <= 3; gain++) {
    g_object_set (stream->op, "p0", (gdouble) gain, NULL);
    set_bias (stream, (gfloat) -gain);
    if (!process (stream, error))
      return FALSE;
  }
  g_print (
      "copied %" G_GUINT64_FORMAT " bytes\n", bytes_staged (stream) - staged);
  return TRUE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GstContext) device = NULL;
  g_autoptr (GError) error = NULL;
  Stream streams[2] = {0};

  gst_init (&argc, &argv);
  for (guint i = 0; i < G_N_ELEMENTS (streams) && !error; i++) {
    if (stream_open (&streams[i], argc > 1 ? argv[1] : "", &device, &error))
      play (&streams[i], &error);
  }
  for (guint i = 0; i < G_N_ELEMENTS (streams); i++)
    stream_close (&streams[i]);

  if (error)
    g_printerr ("error: %s\n", error->message);
  return error != NULL;
}
