#include "element/stats.h"

struct GstGpuvecStats {
  GstElement *element;

  /* Written under the object lock. */
  GvCounters *counters;
  GstGpuvecAllocator *allocator;
  GvDeviceInfo device_info; /* of the latest device */
  guint64 allocations; /* on earlier devices */
  guint64 allocations_before; /* that this one had when it came */
};

GstGpuvecStats *
gst_gpuvec_stats_new (GstElement *element)
{
  GstGpuvecStats *self = g_new0 (GstGpuvecStats, 1);

  self->element = element;
  self->counters = gv_counters_new ();
  return self;
}

void
gst_gpuvec_stats_free (GstGpuvecStats *self)
{
  gst_clear_object (&self->allocator);
  gv_counters_unref (self->counters);
  g_free (self);
}

GvCounters *
gst_gpuvec_stats_restart (GstGpuvecStats *self)
{
  GST_OBJECT_LOCK (self->element);
  gv_counters_unref (self->counters);
  self->counters = gv_counters_new ();
  self->allocations = 0;
  GST_OBJECT_UNLOCK (self->element);
  return self->counters;
}

void
gst_gpuvec_stats_set_device (
    GstGpuvecStats *self, GstGpuvecAllocator *allocator)
{
  g_autoptr (GstGpuvecAllocator) old = self->allocator;
  GvDevice *device = allocator ? gst_gpuvec_allocator_device (allocator) : NULL;
  const guint64 after =
      old ? gv_device_allocations (gst_gpuvec_allocator_device (old)) : 0;
  const guint64 before = device ? gv_device_allocations (device) : 0;

  GST_OBJECT_LOCK (self->element);
  if (old)
    self->allocations += after - self->allocations_before;
  self->allocations_before = before;
  self->allocator = allocator ? gst_object_ref (allocator) : NULL;
  if (device)
    self->device_info = *gv_device_info (device);
  GST_OBJECT_UNLOCK (self->element);
}

static GstStructure *
make_stats (GstGpuvecStats *self)
{
  static const gchar *const names[GV_N_COUNTS] = {
      [GV_COUNT_BUFFERS] = "buffers",
      [GV_COUNT_LAUNCHES] = "launches",
      [GV_COUNT_BARRIERS] = "barriers",
      [GV_COUNT_COMPILES] = "compiles",
      [GV_COUNT_STAGED] = "bytes-staged",
      [GV_COUNT_UPLOADED] = "bytes-uploaded",
      [GV_COUNT_DOWNLOADED] = "bytes-downloaded",
      [GV_COUNT_IMPORTED] = "frames-imported",
      [GV_COUNT_EXPORTED] = "frames-exported",
  };
  const GvBackend *backend = self->device_info.backend;
  GstStructure *stats = gst_structure_new ("gpuvec-stats", "backend",
      G_TYPE_STRING, backend ? backend->name : "", NULL);
  guint64 allocations = self->allocations;

  if (self->allocator)
    allocations +=
        gv_device_allocations (gst_gpuvec_allocator_device (self->allocator)) -
        self->allocations_before;
  gst_structure_set (stats, "allocations", G_TYPE_UINT64, allocations, NULL);
  for (guint i = 0; i < GV_N_COUNTS; i++)
    gst_structure_set (stats, names[i], G_TYPE_UINT64,
        atomic_load (&self->counters->value[i]), NULL);
  return stats;
}

GstStructure *
gst_gpuvec_stats_to_structure (GstGpuvecStats *self)
{
  GST_OBJECT_LOCK (self->element);
  GstStructure *stats = make_stats (self);
  GST_OBJECT_UNLOCK (self->element);
  return stats;
}

gchar *
gst_gpuvec_stats_device_name (GstGpuvecStats *self)
{
  GST_OBJECT_LOCK (self->element);
  gchar *name =
      self->device_info.backend ? g_strdup (self->device_info.name) : NULL;
  GST_OBJECT_UNLOCK (self->element);
  return name;
}
