/* Cuts the bytes of a .npy file, in pieces of any size, into buffers of whole
 * items along its first axis. It keeps less than an item between pieces. For
 * one thread. Messages do not name the file. */
#pragma once

#include <gst/base/base.h>

#include "engine/language/files/npyheader.h"
#include "engine/layout.h"

/* Where the items lie in the file. All zeros until the header has come. */
typedef struct {
  guint64 header_size, item_size, n_items;
} GstGpuvecNpyExtent;

typedef struct {
  GstAdapter *adapter;
  guint64 offset; /* in the file, of the adapter's first byte */
  guint64 stop; /* in the file, or -1 for its end */

  GvNpyHeader header;
  GvLayout layout;
  GstGpuvecNpyExtent extent;
} GstGpuvecNpyCutter;

/* The first item that starts at the file's byte @offset or later; else the
 * count of items. */
guint64 gst_gpuvec_npy_item_at (GstGpuvecNpyExtent extent, guint64 offset);

void gst_gpuvec_npy_cutter_init (GstGpuvecNpyCutter *cutter);
void gst_gpuvec_npy_cutter_clear (GstGpuvecNpyCutter *cutter);
/* A new file begins. */
void gst_gpuvec_npy_cutter_reset (GstGpuvecNpyCutter *cutter);

/* The bytes that come next are the file's from @start up to @stop. Until the
 * header has come, @start is 0. */
void gst_gpuvec_npy_cutter_jump (
    GstGpuvecNpyCutter *cutter, guint64 start, guint64 stop);
/* The file's byte that comes next. */
guint64 gst_gpuvec_npy_cutter_position (const GstGpuvecNpyCutter *cutter);

/* Takes @bytes. Fails on a bad header, and on bytes after the last item. */
gboolean gst_gpuvec_npy_cutter_push (
    GstGpuvecNpyCutter *cutter, GstBuffer *bytes, GError **error);

/* Some vectors or one tensor, in the host's byte order, with offsets that count
 * from the first value. NULL if more bytes must come first. */
GstBuffer *gst_gpuvec_npy_cutter_take (GstGpuvecNpyCutter *cutter);

/* No more bytes will come. Fails if some are missing. */
gboolean gst_gpuvec_npy_cutter_finish (
    GstGpuvecNpyCutter *cutter, GError **error);
