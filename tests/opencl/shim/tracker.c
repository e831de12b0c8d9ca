/* Keeps a record of each live object, and finds races with vector clocks: so a
 * missing dependency is found every time, not only when it bites. */
#include "shim.h"

#define MAX_QUEUES 8
#define MAX_ARGUMENTS 256

/* For each queue of a context, a number of its commands. */
typedef struct {
  guint64 at[MAX_QUEUES];
} Clock;

typedef struct Object Object;
struct Object {
  Object *context;
  /* Of a context: what the host has waited for. Of a queue or an event: what
   * its last command comes after, and itself. Of memory: its last uses. */
  Clock clock;
  guint queue; /* the index of a queue or of an event's; a context's next one */

  Clock flushed, launched; /* of a context */

  gsize size; /* of memory */
  const guint8 *start; /* if it has an address: USM, or pinned host memory */
  gboolean mapped;
  gboolean external, acquired;

  gconstpointer *arguments; /* of a kernel */
  gint64 first_callback; /* of an event */
};

static GMutex lock;
static GHashTable *objects;

#define LOCKED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock)

static void
free_object (gpointer data)
{
  g_free (((Object *) data)->arguments);
  g_free (data);
}

static Object *
add (gconstpointer handle, Object *context)
{
  Object *object = g_new0 (Object, 1);

  if (!objects)
    objects = g_hash_table_new_full (NULL, NULL, NULL, free_object);
  object->context = context;
  g_hash_table_insert (objects, (gpointer) handle, object);
  return object;
}

static Object *
find (gconstpointer handle)
{
  Object *object = objects ? g_hash_table_lookup (objects, handle) : NULL;

  if (!object)
    g_error ("OpenCL shim: %p was never made, or has been released", handle);
  return object;
}

static gboolean
holds_address (gpointer handle, gpointer data, gpointer address)
{
  const Object *object = data;

  return object->start &&
      (guintptr) address - (guintptr) object->start < object->size;
}

/* NULL for ordinary host memory. */
static Object *
find_memory (gconstpointer handle_or_address)
{
  Object *object = g_hash_table_lookup (objects, handle_or_address);

  return object ? object
                : g_hash_table_find (
                      objects, holds_address, (gpointer) handle_or_address);
}

static void
join (Clock *clock, const Clock *other)
{
  for (guint i = 0; i < MAX_QUEUES; i++)
    clock->at[i] = MAX (clock->at[i], other->at[i]);
}

static gboolean
comes_after (const Clock *clock, const Clock *other)
{
  for (guint i = 0; i < MAX_QUEUES; i++) {
    if (clock->at[i] < other->at[i])
      return FALSE;
  }
  return TRUE;
}

gpointer
track_queue (cl_context context, cl_command_queue queue)
{
  LOCKED;

  if (!queue)
    return NULL;
  add (queue, find (context))->queue = find (context)->queue++;
  g_assert_cmpuint (find (context)->queue, <=, MAX_QUEUES);
  return queue;
}

gpointer
track_plain (gpointer handle)
{
  LOCKED;

  if (handle)
    add (handle, NULL);
  return handle;
}

gpointer
track_memory (cl_context context, gpointer handle, gsize size)
{
  LOCKED;

  if (handle)
    add (handle, find (context))->size = size;
  return handle;
}

void
track_pinned (gpointer handle, gpointer host)
{
  LOCKED;

  if (handle)
    find (handle)->start = host;
}

void
track_mapped (cl_mem buffer, gboolean mapped)
{
  LOCKED;

  if (find (buffer)->mapped == mapped)
    g_critical ("OpenCL shim: maps and unmaps do not alternate");
  find (buffer)->mapped = mapped;
}

void
track_external (cl_mem buffer)
{
  LOCKED;

  find (buffer)->external = TRUE;
}

void
track_acquired (cl_mem buffer, gboolean acquired)
{
  LOCKED;
  Object *object = find (buffer);

  if (!object->external)
    g_critical ("OpenCL shim: only an import can be acquired or released");
  if (object->acquired == acquired)
    g_critical ("OpenCL shim: acquires and releases do not alternate");
  object->acquired = acquired;
}

void
track_argument (cl_kernel kernel, cl_uint index, gconstpointer memory)
{
  LOCKED;
  Object *object = find (kernel);
  const Object *target = g_hash_table_lookup (objects, memory);

  g_assert_cmpuint (index, <, MAX_ARGUMENTS);
  if (!object->arguments)
    object->arguments = g_new0 (gconstpointer, MAX_ARGUMENTS);
  object->arguments[index] = target && target->size ? memory : NULL;
}

void
track_release (gpointer handle)
{
  LOCKED;
  const Object *object = find (handle);

  /* The driver keeps a buffer alive for its commands, but not an address. */
  if (object->start && !comes_after (&object->context->clock, &object->clock))
    g_critical ("OpenCL shim: memory is freed while a command may use it");
  g_hash_table_remove (objects, handle);
}

guint
track_live_objects (void)
{
  LOCKED;

  return objects ? g_hash_table_size (objects) : 0;
}

static void
require_flushed (const Object *event)
{
  if (event->context->flushed.at[event->queue] < event->clock.at[event->queue])
    g_critical ("OpenCL shim: an event is awaited, but its queue not flushed");
}

static void
touch (const Object *queue, Object *memory)
{
  if (!comes_after (&queue->clock, &memory->clock))
    g_critical ("OpenCL shim: two queues use the same memory in no order");
  memory->clock.at[queue->queue] = queue->clock.at[queue->queue];
}

static void
touch_arguments (const Object *queue, const Object *kernel)
{
  for (guint i = 0; kernel->arguments && i < MAX_ARGUMENTS; i++) {
    Object *memory = kernel->arguments[i] ? find (kernel->arguments[i]) : NULL;

    if (memory && memory->mapped)
      g_critical ("OpenCL shim: a kernel uses a buffer that is mapped");
    if (memory && memory->external && !memory->acquired)
      g_critical ("OpenCL shim: a kernel uses an import that is not acquired");
    if (memory)
      touch (queue, memory);
  }
  queue->context->launched.at[queue->queue] = queue->clock.at[queue->queue];
}

cl_int
track_command (cl_int status, const TrackedCommand *command)
{
  LOCKED;
  Object *queue = find (command->queue);

  if (status != CL_SUCCESS)
    return status;
  join (&queue->clock, &queue->context->clock);
  for (cl_uint i = 0; i < command->n_waits; i++) {
    require_flushed (find (command->waits[i]));
    join (&queue->clock, &find (command->waits[i])->clock);
  }
  queue->clock.at[queue->queue]++;

  for (guint i = 0; i < 2 && command->touched[i]; i++) {
    Object *memory = find_memory (command->touched[i]);

    if (memory)
      touch (queue, memory);
    else
      COUNT (pageable_transfers);
  }
  if (command->kernel)
    touch_arguments (queue, find (command->kernel));
  if (command->transfer &&
      !comes_after (&queue->clock, &queue->context->launched))
    COUNT (overlapping_transfers);

  if (command->done) {
    Object *event = add (*command->done, queue->context);

    event->queue = queue->queue;
    event->clock = queue->clock;
  }
  return status;
}

guint64
track_position (gpointer queue_or_event)
{
  LOCKED;
  const Object *object = find (queue_or_event);

  return object->clock.at[object->queue];
}

gint64
track_callback (cl_event event, gboolean set)
{
  LOCKED;
  Object *object = find (event);

  if (set && !object->first_callback)
    object->first_callback = g_get_monotonic_time ();
  return object->first_callback;
}

void
track_flush (cl_command_queue queue)
{
  LOCKED;
  const Object *object = find (queue);

  object->context->flushed.at[object->queue] = object->clock.at[object->queue];
}

void
track_poll (cl_event event)
{
  LOCKED;

  require_flushed (find (event));
}

void
track_wait (gpointer handle)
{
  LOCKED;
  const Object *object = find (handle);

  join (&object->context->clock, &object->clock);
}
