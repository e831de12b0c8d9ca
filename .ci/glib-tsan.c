/* Tells ThreadSanitizer how the distribution's GLib orders threads. Its locks
 * are bare futexes and it is not instrumented, so everything that they guard
 * would look like a race. Linked into each program, these definitions stand in
 * front of the library's. This file itself is compiled without the sanitizer.
 */
#include <dlfcn.h>
#include <gst/gst.h>
#include <sanitizer/tsan_interface.h>

#define REAL(name) \
  ({ \
    static __typeof__ (&(name)) real; \
    if (!real) \
      real = (__typeof__ (real)) dlsym (RTLD_NEXT, #name); \
    real; \
  })

void
g_mutex_lock (GMutex *mutex)
{
  REAL (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

gboolean
g_mutex_trylock (GMutex *mutex)
{
  const gboolean locked = REAL (g_mutex_trylock) (mutex);

  if (locked)
    __tsan_acquire (mutex);
  return locked;
}

void
g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_mutex_unlock) (mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  __tsan_release (mutex);
  const gboolean signalled = REAL (g_cond_wait_until) (cond, mutex, end_time);
  __tsan_acquire (mutex);
  return signalled;
}

#undef g_once_init_enter
gboolean
g_once_init_enter (volatile void *location)
{
  const gboolean first = REAL (g_once_init_enter) (location);

  __tsan_acquire ((void *) location);
  return first;
}

#undef g_once_init_leave
void
g_once_init_leave (volatile void *location, gsize result)
{
  __tsan_release ((void *) location);
  REAL (g_once_init_leave) (location, result);
}

typedef struct {
  GOnce *once;
  GThreadFunc func;
  gpointer arg;
} OnceCall;

static gpointer
call_once (gpointer data)
{
  const OnceCall *call = data;
  gpointer result = call->func (call->arg);

  __tsan_release ((void *) &call->once->status);
  return result;
}

gpointer
g_once_impl (GOnce *once, GThreadFunc func, gpointer arg)
{
  OnceCall call = {once, func, arg};
  gpointer result = REAL (g_once_impl) (once, call_once, &call);

  __tsan_acquire ((void *) &once->status);
  return result;
}

/* Whoever drops the last reference sees what the other holders did. */

gboolean
g_atomic_ref_count_dec (gatomicrefcount *arc)
{
  __tsan_release (arc);
  const gboolean last = REAL (g_atomic_ref_count_dec) (arc);
  if (last)
    __tsan_acquire (arc);
  return last;
}

static _Thread_local GDestroyNotify box_clear_func;

static void
clear_box (gpointer box)
{
  __tsan_acquire (box);
  if (box_clear_func)
    box_clear_func (box);
}

void
g_atomic_rc_box_release_full (gpointer mem_block, GDestroyNotify clear_func)
{
  __tsan_release (mem_block);
  box_clear_func = clear_func;
  REAL (g_atomic_rc_box_release_full) (mem_block, clear_box);
}

/* Drops a reference, unless it is the last. */
static gboolean
drop_shared (gint *count)
{
  __tsan_release (count);
  for (gint seen; (seen = g_atomic_int_get (count)) > 1;) {
    if (g_atomic_int_compare_and_exchange (count, seen, seen - 1))
      return TRUE;
  }
  __tsan_acquire (count);
  return FALSE;
}

void
g_object_unref (gpointer object)
{
  if (!drop_shared ((gint *) &((GObject *) object)->ref_count))
    REAL (g_object_unref) (object);
}

void
gst_mini_object_unref (GstMiniObject *mini_object)
{
  if (!drop_shared (&mini_object->refcount))
    REAL (gst_mini_object_unref) (mini_object);
}
