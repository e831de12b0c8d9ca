#include "tape.h"

#include <gst/audio/audio.h>
#include <math.h>

Tape *
tape_new (const gchar *caps, gsize cut, const gchar *element, ...)
{
  Tape *tape = g_new (Tape, 1);
  va_list arguments;

  va_start (arguments, element);
  g_autofree gchar *line = g_strdup_vprintf (element, arguments);
  va_end (arguments);

  g_autoptr (GstElement) parsed = gv_test_parse ("%s", line);
  GstHarness *harness = gst_harness_new_with_element (
      parsed, g_str_has_prefix (line, "gpuvecmix") ? "sink_0" : "sink", "src");
  gst_harness_set_src_caps_str (harness, caps);
  *tape = (Tape){harness, GST_OBJECT (parsed),
      g_array_new (FALSE, FALSE, sizeof (gdouble)), .cut = cut};
  return tape;
}

void
tape_free (Tape *tape)
{
  expect_no_complaint (tape->harness->element);
  /* Messages hold their source, which holds the bus. */
  gst_element_set_bus (tape->harness->element, NULL);
  gst_harness_teardown (tape->harness);
  g_array_unref (tape->result);
  g_free (tape);
}

void
tape_set (Tape *tape, const gchar *properties)
{
  g_auto (GStrv) settings = g_strsplit (properties, " ", -1);

  for (GStrv setting = settings; *setting; setting++) {
    g_auto (GStrv) halves = g_strsplit (*setting, "=", 2);

    gst_util_set_object_arg (G_OBJECT (tape->element), halves[0], halves[1]);
  }
}

GstControlBinding *
tape_bind (Tape *tape, const gchar *property, GstControlSource *source)
{
  GstControlBinding *binding =
      gst_direct_control_binding_new_absolute (tape->element, property, source);

  fail_unless (gst_object_add_control_binding (tape->element, binding));
  return binding;
}

gdouble
tape_input (guint64 sample, guint channel)
{
  const guint64 bits = (sample * 64 + channel + 1) * 0x9e3779b97f4a7c15;

  /* Never 0, so that a gain can be told. */
  return ((gdouble) (bits >> 52) - 2047.5) / 2048;
}

gdouble
tape_gain (const Tape *tape, guint64 sample)
{
  return tape_at (tape, sample) / tape_input (sample, 0);
}

static gboolean
audio_on (GstPad *pad, GstAudioInfo *info)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);

  return gst_structure_has_name (
             gst_caps_get_structure (caps, 0), "audio/x-raw") &&
      gst_audio_info_from_caps (info, caps);
}

static GstBuffer *
make_input (const Tape *tape, gsize samples)
{
  GstAudioInfo info;

  fail_unless (audio_on (tape->harness->srcpad, &info));

  const GstAudioFormat format = GST_AUDIO_INFO_FORMAT (&info);
  gpointer data = g_malloc (samples * info.bpf);
  for (gsize i = 0; i < samples * info.channels; i++) {
    const gdouble value =
        tape_input (tape->position + i / info.channels, i % info.channels);

    if (format == GST_AUDIO_FORMAT_S16)
      ((gint16 *) data)[i] = (gint16) (value * 0x1p13);
    else if (format == GST_AUDIO_FORMAT_S32)
      ((gint32 *) data)[i] = (gint32) (value * 0x1p29) + 1;
    else if (format == GST_AUDIO_FORMAT_F64)
      ((gdouble *) data)[i] = value;
    else
      ((gfloat *) data)[i] = (gfloat) value;
  }

  GstBuffer *buffer = gst_buffer_new_wrapped (data, samples * info.bpf);
  if (GST_CLOCK_TIME_IS_VALID (tape->start))
    GST_BUFFER_PTS (buffer) = tape->start +
        gst_util_uint64_scale_int (tape->position, GST_SECOND, info.rate);
  return buffer;
}

/* Takes @buffer, and returns its samples. All but audio is taken as f32. */
static gsize
record (Tape *tape, GstBuffer *buffer)
{
  GstAudioInfo info;
  GstMapInfo map;

  fail_unless (buffer != NULL);
  if (!audio_on (tape->harness->sinkpad, &info))
    gst_audio_info_set_format (&info, GST_AUDIO_FORMAT_F32, 1, 1, NULL);
  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READ));

  const GstAudioFormat format = GST_AUDIO_INFO_FORMAT (&info);
  const gsize samples = map.size / info.bpf;
  for (gsize i = 0; i < samples * info.channels; i++) {
    gdouble value;

    if (format == GST_AUDIO_FORMAT_S16)
      value = ((const gint16 *) map.data)[i];
    else if (format == GST_AUDIO_FORMAT_S32)
      value = ((const gint32 *) map.data)[i];
    else if (format == GST_AUDIO_FORMAT_F64)
      value = ((const gdouble *) map.data)[i];
    else
      value = ((const gfloat *) map.data)[i];
    g_array_append_val (tape->result, value);
  }
  gst_buffer_unmap (buffer, &map);
  gst_buffer_unref (buffer);
  return samples;
}

void
tape_play_to (Tape *tape, guint64 end)
{
  const gboolean has_thread =
      g_str_equal (G_OBJECT_TYPE_NAME (tape->element), "GstGpuvecMix");
  GstBuffer *buffer;

  while (tape->position < end) {
    gsize samples = MIN (tape->cut, end - tape->position);

    push_buffer (tape->harness, make_input (tape, samples));
    tape->position += samples;
    while (has_thread && samples > 0)
      samples -= record (tape, gst_harness_pull (tape->harness));
    while ((buffer = gst_harness_try_pull (tape->harness)))
      record (tape, buffer);
  }
}

void
expect_same_sound_at (const gchar *place, const Tape *tape,
    const Tape *expected, guint64 first_sample, gdouble tolerance)
{
  const gsize count = tape->result->len;
  const gsize first = first_sample * count / tape->position;

  fail_unless (count == expected->result->len && first < count,
      "%s: %zu values instead of %u", place, count, expected->result->len);
  for (gsize i = first; i < count; i++) {
    if (!(fabs (tape_at (tape, i) - tape_at (expected, i)) <= tolerance))
      fail ("%s: value %zu is %.17g instead of %.17g", place, i,
          tape_at (tape, i), tape_at (expected, i));
  }
}

GstControlSource *
curve_new (GstInterpolationMode mode, const gdouble (*points)[2], guint count)
{
  GstControlSource *source = gst_interpolation_control_source_new ();

  g_object_set (source, "mode", mode, NULL);
  for (guint i = 0; i < count; i++)
    gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (source),
        (GstClockTime) (points[i][0] * GST_MSECOND), points[i][1]);
  return source;
}

void
write_noise (const gchar *name, gint outer, gint middle, gint inner)
{
  g_autoptr (GString) values = g_string_new ("f32");

  for (gint i = 0; i < outer * MAX (middle, 1) * MAX (inner, 1); i++)
    g_string_append_printf (
        values, " %.9g", tape_input ((guint64) i * i + g_str_hash (name), 0));
  write_npy (name, values->str, outer, middle, inner, 0);
}
