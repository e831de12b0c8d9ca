/* Handles, lifetimes and injected failures. */
#include "driver.h"

#include <signal.h>
#include <stdlib.h>

GRecMutex driver_lock;
gboolean was_reset;

static GHashTable *objects;

void
misuse (const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_printerr ("stand-in: %s\n", g_strdup_vprintf (format, arguments));
  va_end (arguments);
  abort ();
}

gpointer
object_new (const Kind *kind, gpointer parent)
{
  Object *object = g_malloc0 (kind->size);

  object->kind = kind;
  object->handle = GUINT_TO_POINTER (++standin.created);
  object->parent = parent;
  if (object->parent) {
    object->parent->children++;
    object->context = object->parent->context;
  }
  g_hash_table_insert (objects, object->handle, object);
  standin.live++;
  return object;
}

gpointer
object_get (const Kind *kind, gconstpointer handle)
{
  Object *object = g_hash_table_lookup (objects, handle);

  REQUIRE (object, "use after free: %s %p does not exist",
      kind ? kind->name : "object", handle);
  REQUIRE (!kind || object->kind == kind, "a %s was given for a %s",
      object->kind->name, kind->name);
  return object;
}

ze_result_t
object_destroy (const Kind *kind, gconstpointer handle, const gchar *call)
{
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&driver_lock);
  ze_result_t result = count_call (call);
  Object *object = object_get (kind, handle);

  REQUIRE (object->uses == 0, "a %s was destroyed while the device may use it",
      kind->name);
  REQUIRE (object->children == 0, "a %s was destroyed before %u of its objects",
      kind->name, object->children);
  if (kind->clear)
    kind->clear (object);
  if (object->parent)
    object->parent->children--;
  g_hash_table_remove (objects, handle);
  standin.live--;
  return result;
}

static void
lose_object (gpointer handle, gpointer data, gpointer unused)
{
  Object *object = data;

  if (object->kind->lose)
    object->kind->lose (object);
}

gboolean
is_banned (void)
{
  return was_reset && !(standin.flags & STANDIN_OLD);
}

static void
set_hung (gpointer handle, gpointer data, gpointer hung)
{
  Object *object = data;

  if (object->context)
    object->context->hung = GPOINTER_TO_INT (hung);
}

static void
for_each_object (GHFunc function, gboolean argument)
{
  g_rec_mutex_lock (&driver_lock);
  g_hash_table_foreach (objects, function, GINT_TO_POINTER (argument));
  g_rec_mutex_unlock (&driver_lock);
}

static void
hang (void)
{
  for_each_object (set_hung, TRUE);
}

static void
resume (void)
{
  for_each_object (set_hung, FALSE);
}

static void
reset (void)
{
  g_rec_mutex_lock (&driver_lock);
  was_reset = TRUE;
  for_each_object (lose_object, FALSE);
  resume ();
  g_rec_mutex_unlock (&driver_lock);
}

static void
forget_resets (void)
{
  g_rec_mutex_lock (&driver_lock);
  was_reset = FALSE;
  g_rec_mutex_unlock (&driver_lock);
}

Standin standin = {.hang = hang,
    .resume = resume,
    .reset = reset,
    .forget_resets = forget_resets};

ze_result_t
count_call (const gchar *name)
{
  if (++standin.calls != standin.fail_at)
    return ZE_RESULT_SUCCESS;
  standin.failed_call = name;
  if (standin.failure == ZE_RESULT_ERROR_DEVICE_LOST)
    reset ();
  return standin.failure;
}

static void
on_signal (int number)
{
  signal (number, SIG_DFL);
  raise (number);
}

void
take_signal_handlers (void)
{
  signal (SIGUSR1, on_signal);
  signal (SIGBUS, on_signal);
}

__attribute__ ((constructor)) static void
start (void)
{
  static const GDebugKey names[] = {
      {"no-fp64", STANDIN_NO_FP64},
      {"crowd", STANDIN_CROWD},
      {"compiles", STANDIN_COMPILES},
      {"revoke", STANDIN_REVOKE},
      {"22.43", STANDIN_OLD},
      {"keeps-fds", STANDIN_KEEPS_FDS},
      {"uncounted-imports", STANDIN_UNCOUNTED_IMPORTS},
      {"closes-fds-at-free", STANDIN_CLOSES_FDS_AT_FREE},
      {"no-import", STANDIN_NO_IMPORT},
      {"refuses-imports", STANDIN_REFUSES_IMPORTS},
      {"no-stage-barriers", STANDIN_NO_STAGE_BARRIERS},
      {"no-work-barriers", STANDIN_NO_WORK_BARRIERS},
      {"no-waits", STANDIN_NO_WAITS},
  };

  objects = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  standin.flags = g_parse_debug_string (
      g_getenv ("GPUVEC_STANDIN"), names, G_N_ELEMENTS (names));
}

static void
report_leak (gpointer handle, gpointer object, gpointer unused)
{
  g_printerr ("stand-in: leaked: %s\n", ((Object *) object)->kind->name);
}

__attribute__ ((destructor)) static void
finish (void)
{
  g_rec_mutex_lock (&driver_lock);
  g_hash_table_foreach (objects, report_leak, NULL);
  REQUIRE (standin.live == 0, "%u objects were leaked", standin.live);
  g_rec_mutex_unlock (&driver_lock);
}
