/* What `stats` and `device-name` say, which outlasts a stop. It takes the
 * element's object lock. Any thread may read; one at a time may change it. */
#pragma once

#include "stream/allocator.h"

typedef struct GstGpuvecStats GstGpuvecStats;

/* @element is borrowed. */
GstGpuvecStats *gst_gpuvec_stats_new (GstElement *element);
void gst_gpuvec_stats_free (GstGpuvecStats *self);

/* Counts from zero, in the counters that it returns. They are borrowed. */
GvCounters *gst_gpuvec_stats_restart (GstGpuvecStats *self);

/* Counts this device's allocations from now on. Keeps a reference; @allocator
 * may be NULL. */
void gst_gpuvec_stats_set_device (
    GstGpuvecStats *self, GstGpuvecAllocator *allocator);

/* The caller frees both. The name is NULL if there never was a device. */
GstStructure *gst_gpuvec_stats_to_structure (GstGpuvecStats *self);
gchar *gst_gpuvec_stats_device_name (GstGpuvecStats *self);
