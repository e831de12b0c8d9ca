/* GstMemory over a device's blocks. There is one allocator per open device.
 * Memory keeps it, and so the device, alive beyond the pipeline. */
#pragma once

#include <gst/gst.h>

#include "engine/runtime/block.h"

G_DECLARE_FINAL_TYPE (GstGpuvecAllocator, gst_gpuvec_allocator, GST,
    GPUVEC_ALLOCATOR, GstAllocator)

/* Stands for an element in the memory that it wrote, without keeping it alive,
 * so that a failure met while mapping still reaches its bus. */
typedef struct GstGpuvecAuthor GstGpuvecAuthor;

GstGpuvecAuthor *gst_gpuvec_author_new (GstElement *element);
void gst_gpuvec_author_unref (GstGpuvecAuthor *author);

GstGpuvecAllocator *gst_gpuvec_allocator_new (GvDevice *device);
GvDevice *gst_gpuvec_allocator_device (GstGpuvecAllocator *self);

/* Unlike gst_allocator_alloc(), never falls back to system memory. @author may
 * be NULL. */
GstMemory *gst_gpuvec_allocator_alloc (GstGpuvecAllocator *self, gsize size,
    GstGpuvecAuthor *author, GError **error);

/* The block behind @memory, in which it starts at memory->offset; NULL if it is
 * not from @self. */
GvBlock *gst_gpuvec_allocator_block_of (
    GstGpuvecAllocator *self, GstMemory *memory);

/* Whether a look at @memory surely costs no wait or copy. */
gboolean gst_gpuvec_memory_is_from_host (GstMemory *memory);

/* Posts the device's failure, once for each pipeline. */
void gst_gpuvec_allocator_report (
    GstGpuvecAllocator *self, GstElement *element, const GError *error);

/* Answers an allocation query from upstream. */
void gst_gpuvec_allocator_propose (
    GstGpuvecAllocator *self, GstQuery *query, guint in_flight);
/* Whether downstream answered @query with this allocator. */
gboolean gst_gpuvec_allocator_is_proposed (
    GstGpuvecAllocator *self, GstQuery *query);
