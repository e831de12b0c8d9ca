#include "control.h"

Standin *
gv_standin (void)
{
  static gpointer standin;

  if (!standin)
    standin =
        gv_test_symbol (g_getenv ("ZE_ENABLE_ALT_DRIVERS"), STANDIN_SYMBOL);
  return standin;
}

void
gv_assert_increase (GstHarness *harness, gsize count, gint32 increase)
{
  g_autofree gint32 *values = g_new (gint32, count);

  for (gsize i = 0; i < count; i++)
    values[i] = (gint32) i;
  gv_test_push (harness, values, count * sizeof *values);
  for (gsize i = 0; i < count; i++)
    values[i] += increase;
  gv_assert_pull (harness, values, count * sizeof *values);
}

void
gv_assert_runs_on (
    GstHarness *harness, const gchar *backend, const gchar *device)
{
  g_autoptr (GstStructure) stats = NULL;
  g_autofree gchar *name = NULL;

  g_object_get (harness->element, "stats", &stats, "device-name", &name, NULL);
  fail_unless_equals_string (
      gst_structure_get_string (stats, "backend"), backend);
  gv_assert_mentions (name, device);
}

GstElement *
gv_zeros_pipeline (const gchar *props)
{
  return gv_test_parse (
      "fakesrc num-buffers=1 sizetype=fixed sizemax=8 filltype=zero ! "
      "gpuvecop name=op %s ! fakesink",
      props);
}

void
gv_assert_refused (const gchar *props, const gchar *word)
{
  GstElement *pipeline = gv_zeros_pipeline (props);
  g_autofree gchar *error = gv_test_play (pipeline);

  gv_assert_mentions (error, word);
  gv_test_stop (pipeline);
}
