/* Turns the properties into a chain with its files, and a device for it. It has
 * no lock, so its owner lets in one thread at a time. */
#pragma once

#include "element/properties.h"
#include "stream/reporter.h"

typedef struct GstGpuvecLoader GstGpuvecLoader;

/* What the properties said when they were last read. */
typedef struct {
  guint serial;
  GvChain *chain; /* NULL if they make none */
  GstGpuvecOptions options;
  GstGpuvecAllocator *allocator;
} GstGpuvecReading;

/* All are borrowed. @stats and @reporter are told of each device. */
GstGpuvecLoader *gst_gpuvec_loader_new (GstElement *element, gboolean mixing,
    GstGpuvecProperties *properties, GstGpuvecStats *stats,
    GstGpuvecReporter *reporter);
void gst_gpuvec_loader_free (GstGpuvecLoader *self);

/* Sets @error if the reading has no chain. Files are read once for each change,
 * also if that fails. With @chain_only, device and options stay as they are.
 * The result is the loader's, and changes with the next read or reset. */
const GstGpuvecReading *gst_gpuvec_loader_read (
    GstGpuvecLoader *self, gboolean chain_only, GError **error);

/* The chain of the properties, without its files; NULL if they make none. */
GvChain *gst_gpuvec_loader_peek (GstGpuvecLoader *self);

/* Lets go of chain and device. */
void gst_gpuvec_loader_reset (GstGpuvecLoader *self);
