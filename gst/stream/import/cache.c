#include "stream/import/cache.h"

#include <sys/resource.h>

/* Most drivers hold a descriptor for each import. */
#define FILES_PER_HOLD 4

typedef struct {
  gconstpointer owner, memory; /* only compared */
  GvBlock *block;
} Hold;

/* One list for all, since a memory may be freed while its owner is. */
static GQueue holds; /* the most recently used first */
G_LOCK_DEFINE_STATIC (holds);

/* Outside the lock, since it may close a device. */
static void
free_hold (gpointer hold)
{
  gv_import_unref (((Hold *) hold)->block);
  g_free (hold);
}

/* Drops all but the first @n_kept holds that have this owner or memory. */
static void
trim (gconstpointer key, guint n_kept)
{
  GSList *dropped = NULL;
  guint count = 0;

  G_LOCK (holds);
  for (GList *link = holds.head, *next; link; link = next) {
    Hold *hold = link->data;

    next = link->next;
    if ((hold->owner == key || hold->memory == key) && ++count > n_kept) {
      dropped = g_slist_prepend (dropped, hold);
      g_queue_delete_link (&holds, link);
    }
  }
  G_UNLOCK (holds);
  g_slist_free_full (dropped, free_hold);
}

static void
forget_memory (gpointer memory)
{
  trim (memory, 0);
}

static gint
compare_holds (gconstpointer a, gconstpointer b)
{
  const Hold *first = a, *second = b;

  return first->owner != second->owner || first->memory != second->memory ||
      first->block != second->block;
}

static gboolean
has_room_locked (void)
{
  struct rlimit files;

  return getrlimit (RLIMIT_NOFILE, &files) == 0 &&
      holds.length < files.rlim_cur / FILES_PER_HOLD;
}

/* Returns whether it is new. A full process keeps the holds that it has, since
 * pools go round, and the least recently used would be needed next. */
static gboolean
use_locked (const Hold *hold)
{
  GList *known = g_queue_find_custom (&holds, hold, compare_holds);

  if (known) {
    g_queue_unlink (&holds, known);
    g_queue_push_head_link (&holds, known);
  }
  if (known || !has_room_locked ())
    return FALSE;
  gv_import_ref (hold->block);
  g_queue_push_head (&holds, g_memdup2 (hold, sizeof *hold));
  return TRUE;
}

void
gst_gpuvec_cache_keep (gconstpointer owner, GstMemory *memory, GvBlock *block)
{
  GstMiniObject *whole =
      GST_MINI_OBJECT (memory->parent ? memory->parent : memory);
  const GQuark key = g_quark_from_static_string ("GstGpuvecImported");

  G_LOCK (holds);
  const gboolean is_new = use_locked (&(Hold){owner, whole, block});
  /* Unlike a weak reference, this need never be taken back. */
  if (is_new && !gst_mini_object_get_qdata (whole, key))
    gst_mini_object_set_qdata (whole, key, whole, forget_memory);
  G_UNLOCK (holds);
  if (is_new)
    trim (owner, GST_GPUVEC_IMPORTS_KEPT);
}

void
gst_gpuvec_cache_drop (gconstpointer owner)
{
  trim (owner, 0);
}
