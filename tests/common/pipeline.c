/* Makes elements and pipelines on the bed, and reads what they report. */
#include "gvtest.h"

#define PLAY_TIMEOUT (500 * GST_SECOND)
#define REPORTS (GST_MESSAGE_ERROR | GST_MESSAGE_WARNING | GST_MESSAGE_INFO)

/* Queued messages would keep their source, which owns the bus, alive. */
static GstBusSyncReply
forget_source (GstBus *bus, GstMessage *message, gpointer unused)
{
  /* This one has the element in its structure too. */
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_STRUCTURE_CHANGE) {
    gst_message_unref (message);
    return GST_BUS_DROP;
  }
  gst_clear_object (&GST_MESSAGE_SRC (message));
  return GST_BUS_PASS;
}

GstElement *
gv_test_parse (const gchar *format, ...)
{
  g_autoptr (GRegex) ours =
      g_regex_new ("(?<![^\\s!])gpuvec(op|mix)(?![^\\s!])", 0, 0, NULL);
  g_autofree gchar *with_props = g_strdup_printf ("\\0 %s", gv_test_props ());
  g_autofree gchar *written = NULL;
  g_autofree gchar *line = NULL;
  g_autoptr (GError) error = NULL;
  GstElement *element;
  va_list arguments;

  va_start (arguments, format);
  written = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  line = g_regex_replace (ours, written, -1, 0, with_props, 0, NULL);

  element = gst_parse_launch (line, &error);
  fail_if (error != NULL, "%.900s: %s", line, error ? error->message : "");
  if (!GST_IS_PIPELINE (element)) {
    g_autoptr (GstBus) bus = gst_bus_new ();
    gst_bus_set_sync_handler (bus, forget_source, NULL, NULL);
    gst_element_set_bus (element, bus);
  }
  return gst_object_ref_sink (element);
}

GstElement *
gv_test_child (GstElement *pipeline, const gchar *name)
{
  GstElement *child = gst_bin_get_by_name (GST_BIN (pipeline), name);

  fail_unless (child != NULL, "No element is called %s", name);
  gst_object_unref (child);
  return child;
}

static gchar *
message_text (GstMessage *message)
{
  g_autoptr (GError) error = NULL;

  gst_structure_get (gst_message_get_structure (message), "gerror",
      G_TYPE_ERROR, &error, NULL);
  return g_strdup (error ? error->message : "");
}

static void
free_messages (gpointer queue)
{
  g_queue_free_full (queue, (GDestroyNotify) gst_message_unref);
}

/* Unlike gst_bus_timed_pop_filtered (), this keeps other reports for later. */
static GstMessage *
take_message (GstElement *element, GstMessageType types, GstClockTime timeout)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (element);
  GQueue *kept = g_object_get_data (G_OBJECT (element), "kept-messages");
  GstMessage *message;

  if (!kept) {
    kept = g_queue_new ();
    g_object_set_data_full (
        G_OBJECT (element), "kept-messages", kept, free_messages);
  }
  for (GList *link = kept->head; link; link = link->next) {
    message = link->data;
    if (GST_MESSAGE_TYPE (message) & types) {
      g_queue_delete_link (kept, link);
      return message;
    }
  }
  while (
      (message = gst_bus_timed_pop_filtered (bus, timeout, types | REPORTS))) {
    if (GST_MESSAGE_TYPE (message) & types)
      return message;
    /* Its source would keep the element, which owns the queue, alive. */
    g_queue_push_tail (kept,
        gst_message_new_custom (GST_MESSAGE_TYPE (message), NULL,
            gst_structure_copy (gst_message_get_structure (message))));
    gst_message_unref (message);
  }
  return NULL;
}

gchar *
gv_test_play (GstElement *pipeline)
{
  gboolean failed = gst_element_set_state (pipeline, GST_STATE_PLAYING) ==
      GST_STATE_CHANGE_FAILURE;
  g_autoptr (GstMessage) message = take_message (
      pipeline, GST_MESSAGE_EOS | GST_MESSAGE_ERROR, failed ? 0 : PLAY_TIMEOUT);

  fail_unless (message != NULL, "The pipeline gave neither EOS nor an error");
  return GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS ? NULL
                                                       : message_text (message);
}

void
gv_test_play_to_eos (GstElement *pipeline)
{
  g_autofree gchar *error = gv_test_play (pipeline);

  fail_if (error != NULL, "The pipeline failed: %.900s", error);
}

void
gv_test_stop (GstElement *pipeline)
{
  fail_unless_equals_int (gst_element_set_state (pipeline, GST_STATE_NULL),
      GST_STATE_CHANGE_SUCCESS);
  gst_object_unref (pipeline);
}

gchar *
gv_test_message (GstElement *element, GstMessageType types)
{
  g_autoptr (GstMessage) message = take_message (element, types, 0);

  return message ? message_text (message) : NULL;
}

guint64
gv_test_stat (GstElement *element, const gchar *name)
{
  g_autoptr (GstStructure) stats = NULL;
  guint64 value = 0;

  g_object_get (element, "stats", &stats, NULL);
  fail_unless (stats && gst_structure_get_uint64 (stats, name, &value),
      "stats has no uint64 called %s", name);
  return value;
}

void
gv_assert_mentions_at (
    const gchar *place, const gchar *text, const gchar *const *words)
{
  fail_unless (
      text != NULL, "%s: no message, so none with \"%s\"", place, words[0]);
  for (; text && *words; words++)
    fail_unless (strstr (text, *words) != NULL, "%s: no \"%s\" in: %.900s",
        place, *words, text);
}

void
expect_no_complaint (GstElement *element)
{
  g_autofree gchar *text =
      gv_test_message (element, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);

  fail_if (text != NULL, "The element complains: %.900s", text);
}
