#include "element/properties.h"

#include "element/debug.h"

void
gst_gpuvec_properties_set (
    GstGpuvecRunner *runner, guint id, const GValue *value, GParamSpec *spec)
{
  const gboolean is_fixed = id >= GST_GPUVEC_PROP_TYPE;

  GST_OBJECT_LOCK (runner->element);
  const gboolean too_late = is_fixed && runner->streaming;

  gst_gpuvec_settings_set (&runner->settings, id, value);
  if (id < GST_GPUVEC_PROP_P0 || (is_fixed && !too_late))
    runner->serial++;
  runner->device_changed |= id >= GST_GPUVEC_PROP_BACKEND;
  GST_OBJECT_UNLOCK (runner->element);

  if (too_late)
    gst_gpuvec_warn (runner->element,
        "the `%s` property cannot change while a stream runs; it takes effect "
        "after the element has been in READY",
        spec->name);
}

static GstStructure *
make_stats (GstGpuvecRunner *runner)
{
  static const gchar *const names[GV_N_COUNTS] = {
      [GV_COUNT_BUFFERS] = "buffers",
      [GV_COUNT_LAUNCHES] = "launches",
      [GV_COUNT_BARRIERS] = "barriers",
      [GV_COUNT_COMPILES] = "compiles",
      [GV_COUNT_STAGED] = "bytes-staged",
      [GV_COUNT_UPLOADED] = "bytes-uploaded",
      [GV_COUNT_DOWNLOADED] = "bytes-downloaded",
  };
  const GvBackend *backend = runner->device_info.backend;
  GstStructure *stats = gst_structure_new ("gpuvec-stats", "backend",
      G_TYPE_STRING, backend ? backend->name : "", NULL);
  guint64 allocations = runner->allocations;

  if (runner->allocator)
    allocations += gv_device_allocations (gst_gpuvec_runner_device (runner)) -
        runner->allocations_before;
  gst_structure_set (stats, "allocations", G_TYPE_UINT64, allocations, NULL);
  for (guint i = 0; i < GV_N_COUNTS; i++)
    gst_structure_set (stats, names[i], G_TYPE_UINT64,
        atomic_load (&runner->counters->value[i]), NULL);
  return stats;
}

void
gst_gpuvec_properties_get (GstGpuvecRunner *runner, guint id, GValue *value)
{
  GST_OBJECT_LOCK (runner->element);
  if (id == GST_GPUVEC_PROP_STATS)
    g_value_take_boxed (value, make_stats (runner));
  else if (id == GST_GPUVEC_PROP_DEVICE_NAME)
    g_value_set_string (
        value, runner->device_info.backend ? runner->device_info.name : NULL);
  else
    gst_gpuvec_settings_get (&runner->settings, id, value);
  GST_OBJECT_UNLOCK (runner->element);
}
