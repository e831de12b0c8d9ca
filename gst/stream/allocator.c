#include "stream/allocator.h"

#include <gst/video/video.h>
#include <string.h>

#include "caps/formats.h"
#include "stream/debug.h"

/* Beside those in flight, upstream fills one buffer and one is being bound. */
#define SPARE_BUFFERS 2

struct GstGpuvecAuthor {
  GWeakRef element;
};

struct _GstGpuvecAllocator {
  GstAllocator parent;
  GvDevice *device;
  GSList *told_pipelines; /* only compared; under the object lock */
};

typedef struct {
  GstMemory parent;
  GvBlock *block; /* belongs to the memory that has no parent */
  GstGpuvecAuthor *author; /* likewise */
} Memory;

G_DEFINE_FINAL_TYPE (
    GstGpuvecAllocator, gst_gpuvec_allocator, GST_TYPE_ALLOCATOR)

GstGpuvecAuthor *
gst_gpuvec_author_new (GstElement *element)
{
  GstGpuvecAuthor *author = g_atomic_rc_box_new0 (GstGpuvecAuthor);

  g_weak_ref_init (&author->element, element);
  return author;
}

static void
clear_author (gpointer author)
{
  g_weak_ref_clear (&((GstGpuvecAuthor *) author)->element);
}

void
gst_gpuvec_author_unref (GstGpuvecAuthor *author)
{
  g_atomic_rc_box_release_full (author, clear_author);
}

static gpointer
identify_pipeline (GstElement *element)
{
  GstObject *top = gst_object_ref (element);
  GstObject *parent;

  while ((parent = gst_object_get_parent (top))) {
    gst_object_unref (top);
    top = parent;
  }
  gpointer identity = top;
  gst_object_unref (top);
  return identity;
}

gboolean
gst_gpuvec_memory_is_from_host (GstMemory *memory)
{
  return GST_IS_GPUVEC_ALLOCATOR (memory->allocator)
      ? !((Memory *) memory)->author
      : gst_memory_is_type (memory, GST_ALLOCATOR_SYSMEM);
}

void
gst_gpuvec_allocator_report (
    GstGpuvecAllocator *self, GstElement *element, const GError *error)
{
  gpointer pipeline = identify_pipeline (element);

  GST_OBJECT_LOCK (self);
  const gboolean told = g_slist_find (self->told_pipelines, pipeline) != NULL;
  if (!told)
    self->told_pipelines = g_slist_prepend (self->told_pipelines, pipeline);
  GST_OBJECT_UNLOCK (self);

  if (!told)
    gst_gpuvec_post (element, GST_MESSAGE_ERROR, error);
}

/* Never NULL: stock elements crash on that, or write a short file and exit 0.
 */
static gpointer
map_memory (GstMemory *memory, GstMapInfo *info, gsize maxsize)
{
  Memory *own = (Memory *) memory;
  g_autoptr (GError) error = NULL;
  guint8 *data =
      gv_block_map (own->block, (info->flags & GST_MAP_WRITE) != 0, &error);

  if (G_UNLIKELY (error) && own->author) {
    g_autoptr (GstElement) element = g_weak_ref_get (&own->author->element);

    if (element)
      gst_gpuvec_allocator_report (
          GST_GPUVEC_ALLOCATOR (memory->allocator), element, error);
  }
  return data;
}

static void
unmap_memory (GstMemory *memory, GstMapInfo *info)
{
  gv_block_unmap (
      ((Memory *) memory)->block, (info->flags & GST_MAP_WRITE) != 0);
}

static GstMemory *
share_memory (GstMemory *memory, gssize offset, gssize size)
{
  Memory *share = g_new (Memory, 1);

  gst_memory_init (&share->parent,
      GST_MINI_OBJECT_FLAGS (memory) | GST_MINI_OBJECT_FLAG_LOCK_READONLY,
      memory->allocator, memory->parent ? memory->parent : memory,
      memory->maxsize, memory->align, memory->offset + offset,
      size < 0 ? memory->size - offset : (gsize) size);
  share->block = ((Memory *) memory)->block;
  share->author = ((Memory *) memory)->author;
  return &share->parent;
}

static gboolean
is_span (GstMemory *first, GstMemory *second, gsize *offset)
{
  if (offset)
    *offset = first->offset - first->parent->offset;
  return first->offset + first->size == second->offset;
}

GstMemory *
gst_gpuvec_allocator_alloc (GstGpuvecAllocator *self, gsize size,
    GstGpuvecAuthor *author, GError **error)
{
  GvBlock *block = gv_block_new (self->device, size, GV_USE_STREAM, error);

  if (!block)
    return NULL;

  Memory *memory = g_new (Memory, 1);
  gst_memory_init (
      &memory->parent, 0, &self->parent, NULL, size, GV_ALIGNMENT - 1, 0, size);
  memory->block = block;
  memory->author = author ? g_atomic_rc_box_acquire (author) : NULL;
  return &memory->parent;
}

static void
zero_margins (GstMemory *memory, gsize prefix, gsize size)
{
  GstMapInfo map;

  if (!gst_memory_map (memory, &map, GST_MAP_WRITE))
    return;
  memset (map.data, 0, prefix);
  memset (map.data + prefix + size, 0, map.size - prefix - size);
  gst_memory_unmap (memory, &map);
}

static GstMemory *
alloc_memory (GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  const GstMemoryFlags zeroed =
      GST_MEMORY_FLAG_ZERO_PREFIXED | GST_MEMORY_FLAG_ZERO_PADDED;
  GstMemory *memory = NULL;

  if (params->align < GV_ALIGNMENT)
    memory = gst_gpuvec_allocator_alloc (GST_GPUVEC_ALLOCATOR (allocator),
        params->prefix + size + params->padding, NULL, NULL);
  /* Few callers expect NULL, and system memory only costs a copy. */
  if (!memory)
    return gst_allocator_alloc (NULL, size, params);

  if (params->flags & zeroed)
    zero_margins (memory, params->prefix, size);
  memory->offset = params->prefix;
  memory->size = size;
  GST_MINI_OBJECT_FLAG_SET (memory, params->flags);
  return memory;
}

static void
free_memory (GstAllocator *allocator, GstMemory *memory)
{
  Memory *own = (Memory *) memory;

  if (!memory->parent) {
    gv_block_free (own->block);
    g_clear_pointer (&own->author, gst_gpuvec_author_unref);
  }
  g_free (own);
}

GvBlock *
gst_gpuvec_allocator_block_of (GstGpuvecAllocator *self, GstMemory *memory)
{
  return memory->allocator == &self->parent ? ((Memory *) memory)->block : NULL;
}

static void
propose_video_pool (GstGpuvecAllocator *self, GstQuery *query, guint minimum)
{
  g_autoptr (GstBufferPool) pool = NULL;
  GstCaps *caps;
  gboolean needs_pool;
  GstVideoInfo info;

  gst_query_parse_allocation (query, &caps, &needs_pool);
  if (!caps || !gst_caps_is_fixed (caps))
    return;

  /* A camera's padded rows need no copy, but no video pool knows Bayer. */
  const GstStructure *structure = gst_caps_get_structure (caps, 0);
  if (gst_structure_has_name (structure, GST_GPUVEC_BAYER))
    gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  if (!gst_structure_has_name (structure, "video/x-raw") ||
      !gst_video_info_from_caps (&info, caps) || info.size > G_MAXUINT)
    return;

  if (needs_pool) {
    pool = gst_video_buffer_pool_new ();
    GstStructure *config = gst_buffer_pool_get_config (pool);

    gst_buffer_pool_config_set_params (config, caps, info.size, minimum, 0);
    gst_buffer_pool_config_set_allocator (config, &self->parent, NULL);
    if (!gst_buffer_pool_set_config (pool, config))
      gst_clear_object (&pool);
  }
  gst_query_add_allocation_pool (query, pool, info.size, minimum, 0);
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
}

void
gst_gpuvec_allocator_propose (
    GstGpuvecAllocator *self, GstQuery *query, guint in_flight)
{
  gst_query_add_allocation_param (query, &self->parent, NULL);
  propose_video_pool (self, query, in_flight + SPARE_BUFFERS);
}

gboolean
gst_gpuvec_allocator_is_proposed (GstGpuvecAllocator *self, GstQuery *query)
{
  g_autoptr (GstAllocator) first = NULL;

  if (gst_query_get_n_allocation_params (query) > 0)
    gst_query_parse_nth_allocation_param (query, 0, &first, NULL);
  return first == &self->parent;
}

GstGpuvecAllocator *
gst_gpuvec_allocator_new (GvDevice *device)
{
  GstGpuvecAllocator *self =
      g_object_new (gst_gpuvec_allocator_get_type (), NULL);

  self->device = gv_device_ref (device);
  return gst_object_ref_sink (self);
}

GvDevice *
gst_gpuvec_allocator_device (GstGpuvecAllocator *self)
{
  return self->device;
}

static void
finalize (GObject *object)
{
  GstGpuvecAllocator *self = GST_GPUVEC_ALLOCATOR (object);

  g_clear_pointer (&self->device, gv_device_unref);
  g_slist_free (self->told_pipelines);
  G_OBJECT_CLASS (gst_gpuvec_allocator_parent_class)->finalize (object);
}

static void
gst_gpuvec_allocator_class_init (GstGpuvecAllocatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = finalize;
  GST_ALLOCATOR_CLASS (klass)->alloc = alloc_memory;
  GST_ALLOCATOR_CLASS (klass)->free = free_memory;
}

static void
gst_gpuvec_allocator_init (GstGpuvecAllocator *self)
{
  self->parent.mem_type = "GpuvecMemory";
  self->parent.mem_map_full = map_memory;
  self->parent.mem_unmap_full = unmap_memory;
  self->parent.mem_share = share_memory;
  self->parent.mem_is_span = is_span;
}
