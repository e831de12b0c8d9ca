/* Streams a case through the element, between two bare pads. */
#include "compare.h"
#include "media.h"

#include <glib/gstdio.h>

typedef struct {
  GstPad *source, *sink;
  GPtrArray *outputs;
  GstCaps *wanted;
  gboolean ended;
} Bench;

static GstFlowReturn
collect_buffer (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  Bench *bench = gst_pad_get_element_private (pad);

  /* Read only at the end, so that memory that is reused too soon shows. */
  g_ptr_array_add (bench->outputs, buffer);
  return GST_FLOW_OK;
}

static gboolean
note_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  Bench *bench = gst_pad_get_element_private (pad);

  bench->ended |= GST_EVENT_TYPE (event) == GST_EVENT_EOS;
  gst_event_unref (event);
  return TRUE;
}

static gboolean
answer_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  Bench *bench = gst_pad_get_element_private (pad);
  g_autoptr (GstCaps) caps = NULL;
  GstCaps *filter;

  if (!bench->wanted || GST_QUERY_TYPE (query) != GST_QUERY_CAPS)
    return gst_pad_query_default (pad, parent, query);
  gst_query_parse_caps (query, &filter);
  caps = gst_caps_intersect (filter ? filter : GST_CAPS_ANY, bench->wanted);
  gst_query_set_caps_result (query, caps);
  return TRUE;
}

static void
connect_bench (Bench *bench, GstElement *element)
{
  g_autoptr (GstPad) in = gst_element_get_static_pad (element, "sink");
  g_autoptr (GstPad) out = gst_element_get_static_pad (element, "src");

  bench->outputs =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_buffer_unref);
  bench->source = gst_object_ref_sink (gst_pad_new ("src", GST_PAD_SRC));
  bench->sink = gst_object_ref_sink (gst_pad_new ("sink", GST_PAD_SINK));
  gst_pad_set_element_private (bench->sink, bench);
  gst_pad_set_chain_function (bench->sink, collect_buffer);
  gst_pad_set_event_function (bench->sink, note_event);
  gst_pad_set_query_function (bench->sink, answer_query);
  gst_pad_link_full (bench->source, in, GST_PAD_LINK_CHECK_NOTHING);
  gst_pad_link_full (out, bench->sink, GST_PAD_LINK_CHECK_NOTHING);
  gst_pad_set_active (bench->source, TRUE);
  gst_pad_set_active (bench->sink, TRUE);
}

static void
clear_bench (Bench *bench)
{
  gst_pad_set_active (bench->source, FALSE);
  gst_pad_set_active (bench->sink, FALSE);
  gst_object_unref (bench->source);
  gst_object_unref (bench->sink);
  g_ptr_array_unref (bench->outputs);
}

/* From a random start, since the order must not matter. */
static void
set_properties (RefCase *self, GstElement *element)
{
  guint count = gst_structure_n_fields (self->properties);
  guint start = ref_draw_below (self->rand, count);

  for (guint i = 0; i < count; i++) {
    const gchar *name =
        gst_structure_nth_field_name (self->properties, (start + i) % count);

    gst_util_set_object_arg (G_OBJECT (element), name,
        gst_structure_get_string (self->properties, name));
  }
}

static gchar *
write_files (const RefCase *self)
{
  g_autoptr (GError) error = NULL;
  gpointer path, contents;
  GHashTableIter files;

  g_hash_table_iter_init (&files, self->files);
  while (g_hash_table_iter_next (&files, &path, &contents))
    if (!g_file_set_contents_full (path, g_bytes_get_data (contents, NULL),
            (gssize) g_bytes_get_size (contents), G_FILE_SET_CONTENTS_NONE,
            0600, &error))
      return g_strdup (error->message);
  return NULL;
}

static void
remove_file (gpointer path, gpointer contents, gpointer unused)
{
  g_remove (path);
}

/* Returns the allocator that the element proposes, if any. */
static GstAllocator *
start_stream (RefCase *self, GstPad *source)
{
  g_autofree gchar *text = ref_input_caps (self);
  g_autoptr (GstCaps) caps = text ? gst_caps_from_string (text) : NULL;
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, FALSE);
  GstAllocator *allocator = NULL;
  GstSegment segment;

  gst_pad_push_event (source, gst_event_new_stream_start ("reference"));
  if (caps)
    gst_pad_push_event (source, gst_event_new_caps (caps));
  gst_segment_init (&segment,
      self->input.media == REF_UNTYPED ? GST_FORMAT_BYTES : GST_FORMAT_TIME);
  gst_pad_push_event (source, gst_event_new_segment (&segment));

  if (gst_pad_peer_query (source, query) &&
      gst_query_get_n_allocation_params (query) > 0)
    gst_query_parse_nth_allocation_param (query, 0, &allocator, NULL);
  return allocator;
}

static GBytes *
copy_bytes (GstBuffer *buffer)
{
  gpointer data;
  gsize size;

  gst_buffer_extract_dup (
      buffer, 0, gst_buffer_get_size (buffer), &data, &size);
  return g_bytes_new_take (data, size);
}

/* Some buffers are given away. The others must stay as they are. */
static gchar *
push_input (RefCase *self, GstPad *source)
{
  g_autoptr (GstAllocator) allocator = start_stream (self, source);
  g_autoptr (GPtrArray) inputs = ref_input_buffers (self, allocator);

  while (inputs->len > 0) {
    GstBuffer *buffer = g_ptr_array_steal_index (inputs, 0);
    g_autoptr (GstBuffer) kept =
        ref_draw_chance (self->rand, 3) ? gst_buffer_ref (buffer) : NULL;
    g_autoptr (GBytes) before = kept ? copy_bytes (kept) : NULL;
    GstFlowReturn flow = gst_pad_push (source, buffer);
    g_autoptr (GBytes) after = kept ? copy_bytes (kept) : NULL;

    if (flow != GST_FLOW_OK)
      return g_strdup_printf ("a push gave %s", gst_flow_get_name (flow));
    if (kept && !g_bytes_equal (before, after))
      return g_strdup ("an input buffer was changed");
  }
  gst_pad_push_event (source, gst_event_new_eos ());
  return NULL;
}

static gchar *
stream (RefCase *self, GstElement *element, Bench *bench)
{
  g_autoptr (GstCaps) caps = NULL;
  gchar *problem;

  set_properties (self, element);
  if (gst_element_set_state (element, GST_STATE_PLAYING) !=
      GST_STATE_CHANGE_SUCCESS)
    return g_strdup ("the element does not start");
  problem = push_input (self, bench->source);
  if (problem)
    return problem;
  if (!bench->ended)
    return g_strdup ("the stream does not end");
  caps = gst_pad_get_current_caps (bench->sink);
  return ref_compare_output (self, caps, bench->outputs);
}

/* Random chains earn advice on their scale, which is no complaint. */
static gchar *
take_complaint (GstBus *bus)
{
  while (TRUE) {
    g_autoptr (GstMessage) message =
        gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
    g_autoptr (GError) error = NULL;

    if (!message)
      return NULL;
    if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
      gst_message_parse_error (message, &error, NULL);
    else
      gst_message_parse_warning (message, &error, NULL);
    if (!g_error_matches (error, GST_STREAM_ERROR, GST_STREAM_ERROR_WRONG_TYPE))
      return g_strdup (error->message);
  }
}

gchar *
ref_case_run (RefCase *self, GstElement *element)
{
  g_autoptr (GstBus) bus = gst_bus_new ();
  g_autofree gchar *problem = write_files (self);
  g_autofree gchar *downstream = ref_downstream_caps (self);
  g_autoptr (GstCaps) wanted =
      downstream ? gst_caps_from_string (downstream) : NULL;
  gchar *complaint;
  Bench bench = {.wanted = wanted};

  gst_element_set_bus (element, bus);
  connect_bench (&bench, element);
  if (!problem)
    problem = stream (self, element, &bench);
  gst_element_set_state (element, GST_STATE_NULL);
  complaint = take_complaint (bus);

  gst_element_set_bus (element, NULL);
  clear_bench (&bench);
  g_hash_table_foreach (self->files, remove_file, NULL);
  return complaint ? complaint : g_steal_pointer (&problem);
}
