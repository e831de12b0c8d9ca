#include "element/context.h"

#include "stream/debug.h"

typedef struct {
  const GvRequest *request;
  gconstpointer unwanted_opener;
  GstGpuvecAllocator *found;
} Search;

static gboolean
try_context (Search *search, const GstContext *context)
{
  g_autoptr (GstGpuvecAllocator) allocator = NULL;
  gpointer opener = NULL;

  if (context &&
      gst_structure_get (gst_context_get_structure (context), "allocator",
          gst_gpuvec_allocator_get_type (), &allocator, "opener",
          G_TYPE_POINTER, &opener, NULL) &&
      allocator && opener != search->unwanted_opener &&
      gv_request_accepts (
          search->request, gst_gpuvec_allocator_device (allocator)))
    search->found = g_steal_pointer (&allocator);
  return search->found != NULL;
}

static gboolean
try_own_context (Search *search, GstElement *element)
{
  g_autoptr (GstContext) context =
      gst_element_get_context (element, GST_GPUVEC_CONTEXT_TYPE);

  return try_context (search, context);
}

static gboolean
keep_asking_peers (GstElement *element, GstPad *pad, gpointer search)
{
  g_autoptr (GstQuery) query = gst_query_new_context (GST_GPUVEC_CONTEXT_TYPE);
  GstContext *context = NULL;

  if (gst_pad_peer_query (pad, query))
    gst_query_parse_context (query, &context);
  if (!try_context (search, context))
    return TRUE;
  gst_element_set_context (element, context);
  return FALSE;
}

static GstGpuvecAllocator *
open_and_announce (
    GstElement *element, const GvRequest *request, GError **error)
{
  g_autofree gchar *cpu_reason = NULL;
  g_autoptr (GvDevice) device = gv_request_open (request, &cpu_reason, error);

  if (!device)
    return NULL;
  /* gst-launch prints only the details of an info. */
  if (cpu_reason) {
    GST_ELEMENT_INFO (
        element, RESOURCE, NOT_FOUND, ("%s", cpu_reason), ("%s", cpu_reason));
  }

  GstGpuvecAllocator *allocator = gst_gpuvec_allocator_new (device);
  GstContext *context = gst_context_new (GST_GPUVEC_CONTEXT_TYPE, FALSE);

  gst_structure_set (gst_context_writable_structure (context), "allocator",
      gst_gpuvec_allocator_get_type (), allocator, "opener", G_TYPE_POINTER,
      element, NULL);
  gst_element_set_context (element, context);
  gst_element_post_message (
      element, gst_message_new_have_context (GST_OBJECT (element), context));
  return allocator;
}

GstGpuvecAllocator *
gst_gpuvec_context_obtain (GstElement *element, const GvRequest *request,
    gboolean changed, GError **error)
{
  Search search = {request, changed ? element : NULL};

  if (!try_own_context (&search, element))
    gst_element_foreach_src_pad (element, keep_asking_peers, &search);
  if (!search.found)
    gst_element_foreach_sink_pad (element, keep_asking_peers, &search);
  if (!search.found) {
    gst_element_post_message (element,
        gst_message_new_need_context (
            GST_OBJECT (element), GST_GPUVEC_CONTEXT_TYPE));
    try_own_context (&search, element);
  }
  if (!search.found)
    return open_and_announce (element, request, error);

  GST_CAT_INFO_OBJECT (gst_gpuvec_debug_device, element, "sharing %s",
      gv_device_info (gst_gpuvec_allocator_device (search.found))->name);
  return search.found;
}

gboolean
gst_gpuvec_context_answer (GstElement *element, GstQuery *query)
{
  const gchar *type;

  if (!gst_query_parse_context_type (query, &type) ||
      g_strcmp0 (type, GST_GPUVEC_CONTEXT_TYPE) != 0)
    return FALSE;

  g_autoptr (GstContext) context = gst_element_get_context (element, type);
  if (context)
    gst_query_set_context (query, context);
  return context != NULL;
}
