#include "rig.h"

#define FRAME_SIZE 4

GstElement *
rig_new (const gchar *props, const gchar *const *caps)
{
  g_autoptr (GString) inputs = g_string_new (NULL);

  for (guint i = 0; caps[i]; i++) {
    g_string_append_printf (inputs, " appsrc name=in%u max-bytes=0", i);
    if (*caps[i])
      g_string_append_printf (inputs, " format=time caps=\"%s\"", caps[i]);
    g_string_append_printf (inputs, " ! m.sink_%u", i);
  }

  GstElement *rig = gv_test_parse (
      "gpuvecmix name=m %s ! " RIG_SINK " %s", props, inputs->str);
  /* appsrc refuses data before it has started. */
  gst_element_set_state (rig, GST_STATE_PLAYING);
  return rig;
}

static GstAppSrc *
find_input (GstElement *rig, guint input)
{
  g_autofree gchar *name = g_strdup_printf ("in%u", input);
  g_autoptr (GstElement) source = gst_bin_get_by_name (GST_BIN (rig), name);

  return (GstAppSrc *) source;
}

void
rig_push_buffer (GstElement *rig, guint input, GstBuffer *buffer)
{
  gst_app_src_push_buffer (find_input (rig, input), buffer);
}

void
rig_push (GstElement *rig, guint input, GstClockTime pts, gconstpointer data,
    gsize size)
{
  GstBuffer *buffer = gst_buffer_new_memdup (data, size);

  GST_BUFFER_PTS (buffer) = pts;
  rig_push_buffer (rig, input, buffer);
}

void
rig_push_frame (GstElement *rig, guint input, GstClockTime pts, guint8 value)
{
  rig_push (rig, input, pts, GV_VALUES (guint8, value, value, value, value));
}

void
rig_end (GstElement *rig, guint input)
{
  gst_app_src_end_of_stream (find_input (rig, input));
}

gchar *
rig_error (GstElement *rig)
{
  for (guint input = 0; find_input (rig, input); input++)
    rig_end (rig, input);
  return gv_test_play (rig);
}

gchar *
rig_refusal (GstElement *rig)
{
  for (guint input = 0; find_input (rig, input); input++)
    rig_push (rig, input, 0, GV_VALUES (guint64, 0));

  gchar *error = rig_error (rig);
  gv_test_stop (rig);
  return error;
}

void
rig_assert_caps (GstElement *rig, const gchar *name, const gchar *caps)
{
  g_autoptr (GstPad) pad =
      gst_element_get_static_pad (gv_test_child (rig, "m"), name);
  g_autoptr (GstCaps) got = gst_pad_get_current_caps (pad);
  g_autoptr (GstCaps) wanted = gst_caps_from_string (caps);

  if (!gst_caps_is_subset (got, wanted))
    fail ("%s has %s, not %s", name, gst_caps_to_string (got), caps);
}

GBytes *
rig_output (GstElement *rig)
{
  g_autofree gchar *error = rig_error (rig);

  fail_if (error != NULL, "%s", error);
  return gv_test_appsink_bytes (gv_test_child (rig, "out"));
}

GBytes *
rig_first_pixels (GBytes *frames)
{
  gsize size;
  g_autofree guint8 *data = g_bytes_unref_to_data (frames, &size);

  for (gsize i = 0; i < size / FRAME_SIZE; i++)
    data[i] = data[i * FRAME_SIZE];
  return g_bytes_new (data, size / FRAME_SIZE);
}

GBytes *
rig_pull (GstElement *rig)
{
  g_autoptr (GstSample) sample = gst_app_sink_try_pull_sample (
      GST_APP_SINK (gv_test_child (rig, "out")), 60 * GST_SECOND);
  gpointer data;
  gsize size;

  fail_unless (sample != NULL);
  gst_buffer_extract_dup (gst_sample_get_buffer (sample), 0, -1, &data, &size);
  return g_bytes_new_take (data, size);
}

static gint32 *
make_ramp (guint count, gint first, gint step)
{
  gint32 *values = g_new (gint32, count + 1);

  for (guint i = 0; i < count; i++)
    values[i] = first + (gint) i * step;
  return values;
}

const gchar *
rig_ramp_file (const gchar *name, guint count, gint first, gint step)
{
  g_autofree gint32 *values = make_ramp (count, first, step);

  return gv_test_file (name, values, (gssize) (count * sizeof *values));
}

void
rig_assert_ramp (GBytes *bytes, guint count, gint first, gint step)
{
  g_autofree gint32 *values = make_ramp (count, first, step);

  gv_assert_bytes (bytes, values, count * sizeof *values);
}
