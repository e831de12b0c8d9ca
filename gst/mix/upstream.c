#include "mix/upstream.h"

typedef struct {
  GHashTable *seen;
  GPtrArray *tasks;
  gboolean sources_only;
} Walk;

static GHashTable *
new_pad_set (void)
{
  return g_hash_table_new_full (NULL, NULL, gst_object_unref, NULL);
}

static gboolean
visit (GstPad *pad, gpointer data)
{
  Walk *walk = data;

  if (!g_hash_table_add (walk->seen, gst_object_ref (pad)))
    return FALSE;

  const guint before = walk->tasks->len;
  g_autoptr (GstPad) peer =
      GST_PAD_IS_SINK (pad) ? gst_pad_get_peer (pad) : NULL;
  if (peer)
    visit (peer, walk);
  else if (GST_PAD_IS_SRC (pad))
    gst_pad_forward (pad, visit, walk);

  GST_OBJECT_LOCK (pad);
  if (GST_PAD_TASK (pad) && (!walk->sources_only || walk->tasks->len == before))
    g_ptr_array_add (walk->tasks, gst_object_ref (GST_PAD_TASK (pad)));
  GST_OBJECT_UNLOCK (pad);
  return FALSE;
}

static GPtrArray *
find_tasks (GstPad *pad, gboolean sources_only)
{
  g_autoptr (GHashTable) seen = new_pad_set ();
  Walk walk = {
      seen, g_ptr_array_new_with_free_func (gst_object_unref), sources_only};

  visit (pad, &walk);
  return walk.tasks;
}

/* The set of @pad and all that feed it. */
static GHashTable *
pads_upstream (GstPad *pad)
{
  g_autoptr (GPtrArray) tasks =
      g_ptr_array_new_with_free_func (gst_object_unref);
  Walk walk = {new_pad_set (), tasks};

  visit (pad, &walk);
  return walk.seen;
}

GPtrArray *
gst_gpuvec_tasks_upstream (GstPad *pad)
{
  return find_tasks (pad, FALSE);
}

gboolean
gst_gpuvec_sources_are_idle (GstPad *pad)
{
  g_autoptr (GPtrArray) tasks = find_tasks (pad, TRUE);

  for (guint i = 0; i < tasks->len; i++) {
    GstTask *task = tasks->pdata[i];

    /* One that has paused itself holds its lock until it returns. */
    if (gst_task_get_state (task) == GST_TASK_STARTED ||
        !g_rec_mutex_trylock (GST_TASK_GET_LOCK (task)))
      return FALSE;
    g_rec_mutex_unlock (GST_TASK_GET_LOCK (task));
  }
  return TRUE;
}

gboolean
gst_gpuvec_sources_all_feed (GstPad *pad, GstPad *other)
{
  g_autoptr (GPtrArray) sources = find_tasks (pad, TRUE);
  g_autoptr (GPtrArray) others = gst_gpuvec_tasks_upstream (other);

  for (guint i = 0; i < sources->len; i++) {
    if (!g_ptr_array_find (others, sources->pdata[i], NULL))
      return FALSE;
  }
  return sources->len > 0;
}

GstElement *
gst_gpuvec_app_source (GstPad *pad)
{
  g_autoptr (GHashTable) upstream = pads_upstream (pad);
  const GType app_source = g_type_from_name ("GstAppSrc");
  GHashTableIter iterator;
  gpointer one;

  g_hash_table_iter_init (&iterator, upstream);
  while (app_source && g_hash_table_iter_next (&iterator, &one, NULL)) {
    g_autoptr (GstObject) parent = gst_object_get_parent (one);

    if (G_TYPE_CHECK_INSTANCE_TYPE (parent, app_source))
      return GST_ELEMENT (g_steal_pointer (&parent));
  }
  return NULL;
}

GstTask *
gst_gpuvec_calling_task (GstPad *pad)
{
  g_autoptr (GPtrArray) tasks = gst_gpuvec_tasks_upstream (pad);

  for (guint i = 0; i < tasks->len; i++) {
    GstTask *task = tasks->pdata[i];

    /* GstTask has no accessor for its thread. */
    GST_OBJECT_LOCK (task);
    const gboolean is_calling = task->thread == g_thread_self ();
    GST_OBJECT_UNLOCK (task);
    if (is_calling)
      return gst_object_ref (task);
  }
  return NULL;
}

static gboolean
leads_to_a_sink (GstPad *pad, gpointer seen)
{
  if (!g_hash_table_add (seen, gst_object_ref (pad)))
    return FALSE;
  if (GST_PAD_IS_SRC (pad)) {
    g_autoptr (GstPad) peer = gst_pad_get_peer (pad);

    return peer && leads_to_a_sink (peer, seen);
  }

  g_autoptr (GstElement) element = gst_pad_get_parent_element (pad);
  return (element && GST_OBJECT_FLAG_IS_SET (element, GST_ELEMENT_FLAG_SINK)) ||
      gst_pad_forward (pad, leads_to_a_sink, seen);
}

gboolean
gst_gpuvec_has_own_sources (GstPad *pad)
{
  g_autoptr (GHashTable) upstream = pads_upstream (pad);
  g_autoptr (GHashTable) seen = new_pad_set ();
  GHashTableIter iterator;
  gpointer start;

  g_hash_table_add (seen, gst_object_ref (pad));
  g_hash_table_iter_init (&iterator, upstream);
  while (g_hash_table_iter_next (&iterator, &start, NULL)) {
    if (leads_to_a_sink (start, seen))
      return FALSE;
  }
  return TRUE;
}
