#include "support.h"

#include "reference/files.h"

#include <glib/gstdio.h>

/* Whole vectors for most small shapes, and one frame of any small video. */
#define ZEROS_SIZE 480

static void
enter_folder (void)
{
  fail_unless_equals_int (g_chdir (gv_test_path (".")), 0);
}

TCase *
add_case (Suite *suite, const gchar *name)
{
  TCase *test_case = gv_test_case (suite, name);

  tcase_add_checked_fixture (test_case, enter_folder, NULL);
  return test_case;
}

static RefOperand
parse_values (const gchar *text, RefType *type)
{
  g_auto (GStrv) words = g_strsplit (text, " ", -1);
  gsize count = g_strv_length (words) - 1;
  RefOperand operand = {
      ref_shape (1, &count), .values = g_new0 (RefNumber, count)};

  for (*type = 0; *type < REF_F64; (*type)++)
    if (g_str_equal (words[0], ref_types[*type].name))
      break;
  fail_unless_equals_string (words[0], ref_types[*type].name);

  for (gsize i = 0; i < count; i++)
    operand.values[i] = ref_is_float (*type)
        ? ref_round (*type, g_ascii_strtod (words[i + 1], NULL))
        : g_ascii_strtoll (words[i + 1], NULL, 10);
  return operand;
}

static GBytes *
bytes_of (const gchar *values)
{
  RefType type;
  RefOperand operand = parse_values (values, &type);
  GBytes *bytes = ref_raw_file (&operand, type);

  g_free (operand.values);
  return bytes;
}

GstBuffer *
buffer_of (const gchar *values)
{
  g_autoptr (GBytes) bytes = bytes_of (values);

  return gst_buffer_new_memdup (
      g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

void
write_npy (const gchar *name, const gchar *values, ...)
{
  RefType type;
  RefOperand operand = parse_values (values, &type);
  gsize count = operand.shape.axes[0], axes[REF_MAX_RANK];
  g_autoptr (GBytes) file = NULL;
  guint rank = 0;
  va_list shape;

  va_start (shape, values);
  for (gint axis; rank < REF_MAX_RANK && (axis = va_arg (shape, gint)) > 0;)
    axes[REF_MAX_RANK - ++rank] = axis;
  va_end (shape);
  operand.shape = ref_shape (rank, axes + REF_MAX_RANK - rank);
  fail_unless_equals_uint64 (ref_shape_count (&operand.shape), count);

  file = ref_npy_file (&operand, type, FALSE);
  gv_test_file (
      name, g_bytes_get_data (file, NULL), (gssize) g_bytes_get_size (file));
  g_free (operand.values);
}

void
push_buffer (GstHarness *harness, GstBuffer *buffer)
{
  GstFlowReturn flow = gst_harness_push (harness, buffer);

  if (flow != GST_FLOW_OK)
    fail ("The push gave %s: %.900s", gst_flow_get_name (flow),
        gv_test_message (harness->element, GST_MESSAGE_ERROR));
}

void
push (GstHarness *harness, const gchar *values)
{
  push_buffer (harness, buffer_of (values));
}

void
end_stream (GstHarness *harness)
{
  gst_harness_push_event (harness, gst_event_new_eos ());
}

void
flush (GstHarness *harness, GstFormat format)
{
  GstSegment segment;

  gst_segment_init (&segment, format);
  fail_unless (gst_harness_push_event (harness, gst_event_new_flush_start ()));
  fail_unless (
      gst_harness_push_event (harness, gst_event_new_flush_stop (TRUE)));
  fail_unless (
      gst_harness_push_event (harness, gst_event_new_segment (&segment)));
}

GstEvent *
take_event (GstHarness *harness, GstEventType type)
{
  GstEvent *last = NULL, *event;

  while ((event = gst_harness_try_pull_event (harness))) {
    if (GST_EVENT_TYPE (event) == type)
      gst_event_replace (&last, event);
    gst_event_unref (event);
  }
  return last;
}

void
expect_bytes_at (const gchar *place, GBytes *bytes, const gchar *values)
{
  g_autoptr (GBytes) wanted = bytes_of (values);

  gv_assert_bytes_at (
      place, bytes, g_bytes_get_data (wanted, NULL), g_bytes_get_size (wanted));
}

void
check_example (const Example *example)
{
  GstHarness *harness =
      gv_test_harness (example->caps, "gpuvecop %s", example->properties);
  GstFlowReturn flow = gst_harness_push (harness, buffer_of (example->input));

  end_stream (harness);
  expect_no_complaint (harness->element);
  fail_unless (flow == GST_FLOW_OK, "%s: the push gave %s", example->properties,
      gst_flow_get_name (flow));
  if (example->output_caps)
    gv_assert_caps_at (example->properties, harness, example->output_caps);
  expect_bytes_at (
      example->properties, gv_test_pull (harness), example->output);
  gst_harness_teardown (harness);
}

gchar *
error_for (const gchar *caps, const gchar *properties)
{
  GstElement *pipeline = gv_test_parse (
      "appsrc name=in ! gpuvecop %s ! fakesink async=false", properties);
  GstAppSrc *source = GST_APP_SRC (gv_test_child (pipeline, "in"));
  g_autoptr (GstCaps) parsed = caps ? gst_caps_from_string (caps) : NULL;
  gchar *error;

  gst_app_src_set_caps (source, parsed);
  if (gst_element_set_state (pipeline, GST_STATE_PAUSED) ==
      GST_STATE_CHANGE_FAILURE) {
    error = gv_test_message (pipeline, GST_MESSAGE_ERROR);
  } else {
    gst_app_src_push_buffer (
        source, gst_buffer_new_wrapped (g_malloc0 (ZEROS_SIZE), ZEROS_SIZE));
    gst_app_src_end_of_stream (source);
    error = gv_test_play (pipeline);
  }
  gv_test_stop (pipeline);
  return error;
}

void
check_refusal (const Refusal *refusal)
{
  g_autofree gchar *error = error_for (refusal->caps, refusal->properties);
  g_autofree gchar *place = g_strndup (refusal->properties, 100);
  const gchar *words[G_N_ELEMENTS (refusal->words) + 1] = {NULL};

  memcpy (words, refusal->words, sizeof refusal->words);
  gv_assert_mentions_at (place, error, words);
}
