#include "engine/runtime/device-private.h"

#include "engine/log.h"
#include "engine/timeout.h"

#include <sys/prctl.h>

/* The shortest sleep takes about as long as a small job, so a wait polls for a
 * moment first. After that it oversleeps by a fraction of what it has waited.
 */
#define POLL_US 100
#define SLEEP_FRACTION 32
#define LONGEST_SLEEP_US 2000

#define PROBE_PERIOD G_TIME_SPAN_SECOND
#define WATCH_PERIOD (500 * G_TIME_SPAN_MILLISECOND)

G_LOCK_DEFINE (gv_drivers);

static gpointer watch (gpointer data);

GvDevice *
gv_device_open (const GvDeviceInfo *info, GvMemoryMode memory,
    GvSubmitMode submit, GError **error)
{
  if (memory == GV_MEMORY_AUTO)
    memory = info->default_memory;
  /* A queue enters the kernel driver once for each work. An immediate list does
   * so for each command, and some of Intel's drivers then wait without end. */
  if (submit == GV_SUBMIT_AUTO)
    submit = GV_SUBMIT_QUEUE;

  G_LOCK (gv_drivers);
  GvSession *session = info->backend->open (info, memory, submit, error);
  G_UNLOCK (gv_drivers);
  if (!session) {
    g_prefix_error (error, "cannot open %s: ", info->name);
    return NULL;
  }

  GvDevice *device = g_atomic_rc_box_new0 (GvDevice);
  device->info = *info;
  device->memory = memory;
  device->submit = submit;
  device->session = session;
  device->timeout_us = gv_timeout_us ();
  device->uploads = g_array_new (FALSE, FALSE, sizeof (GvRange));
  device->downloads = g_array_new (FALSE, FALSE, sizeof (GvRange));
  g_mutex_init (&device->compile_lock);
  g_mutex_init (&device->lock);
  g_cond_init (&device->unclaimed);
  g_cond_init (&device->closing);
  if (info->hides_kills) {
    g_mutex_lock (&device->lock);
    device->watcher = g_thread_new ("gpuvec-watch", watch, device);
    g_mutex_unlock (&device->lock);
  }
  return device;
}

GvDevice *
gv_device_ref (GvDevice *device)
{
  return g_atomic_rc_box_acquire (device);
}

static void
stop_watching (GvDevice *device)
{
  g_mutex_lock (&device->lock);
  GThread *watcher = g_steal_pointer (&device->watcher);
  g_cond_signal (&device->closing);
  g_mutex_unlock (&device->lock);
  if (watcher)
    g_thread_join (watcher);
}

static void
close_device (gpointer data)
{
  GvDevice *device = data;

  stop_watching (device);
  gv_device_finish (device, NULL);
  if (device->clear_pool)
    device->clear_pool (device);
  if (device->clear_imports)
    device->clear_imports (device);
  if (device->clear_modules)
    device->clear_modules (device);
  device->info.backend->close (device->session);
  GV_LOG (GV_LOG_DEVICE, "closed %s", device->info.name);

  g_array_unref (device->uploads);
  g_array_unref (device->downloads);
  g_clear_error (&device->failure);
  g_cond_clear (&device->closing);
  g_cond_clear (&device->unclaimed);
  g_mutex_clear (&device->lock);
  g_mutex_clear (&device->compile_lock);
}

void
gv_device_unref (GvDevice *device)
{
  g_atomic_rc_box_release_full (device, close_device);
}

const GvDeviceInfo *
gv_device_info (const GvDevice *device)
{
  return &device->info;
}

gboolean
gv_device_is_host (const GvDevice *device)
{
  return device->info.backend->run != NULL;
}

guint64
gv_device_allocations (GvDevice *device)
{
  g_mutex_lock (&device->lock);
  const guint64 allocations = device->allocations;
  g_mutex_unlock (&device->lock);
  return allocations;
}

gboolean
gv_device_check_locked (GvDevice *device, GError **error)
{
  if (G_LIKELY (!device->failure))
    return TRUE;
  g_propagate_error (error, g_error_copy (device->failure));
  return FALSE;
}

gboolean
gv_device_check (GvDevice *device, GError **error)
{
  g_mutex_lock (&device->lock);
  const gboolean healthy = gv_device_check_locked (device, error);
  g_mutex_unlock (&device->lock);
  return healthy;
}

static void
latch_failure_locked (GvDevice *device, const gchar *cause)
{
  gv_fail (&device->failure, GV_ERROR_DEVICE,
      "%s has failed: %s. Restart the program; if it fails again, run "
      "`gpuvec check` or set backend=cpu",
      device->info.name, cause);
  GV_LOG (GV_LOG_DEVICE, "%s", device->failure->message);
}

gboolean
gv_device_submit_locked (GvDevice *device, GvWork *work, GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (!device->failure) {
    work->ticket = ++device->submitted;
    if (!device->info.backend->submit (device->session, work, &cause))
      latch_failure_locked (device, cause->message);
  }
  return gv_device_check_locked (device, error);
}

gboolean
gv_device_is_past_locked (const GvDevice *device, GvTicket ticket)
{
  return ticket <= device->finished;
}

static void
poll_locked (GvDevice *device, GvTicket ticket)
{
  g_autoptr (GError) cause = NULL;
  GvTicket finished = device->finished;

  if (device->info.backend->poll (device->session, ticket, &finished, &cause))
    device->finished = MAX (device->finished, finished);
  else
    latch_failure_locked (device, cause->message);
}

static gpointer
watch (gpointer data)
{
  GvDevice *device = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&device->lock);

  while (device->watcher && !device->failure) {
    if (device->finished < device->submitted)
      poll_locked (device, device->submitted);
    g_cond_wait_until (&device->closing, &device->lock,
        g_get_monotonic_time () + WATCH_PERIOD);
  }
  return NULL;
}

static void
probe_locked (GvDevice *device)
{
  g_autoptr (GError) cause = NULL;

  if (!device->info.backend->probe (device->session, &cause))
    latch_failure_locked (device, cause->message);
  device->last_probe = g_get_monotonic_time ();
}

static void
give_up_locked (GvDevice *device)
{
  g_autofree gchar *cause =
      g_strdup_printf ("it finished no work in %" G_GINT64_FORMAT
                       " ms (" GV_TIMEOUT_VARIABLE ")",
          device->timeout_us / G_TIME_SPAN_MILLISECOND);

  latch_failure_locked (device, cause);
}

/* Linux lengthens each sleep by the thread's timer slack, 50 us by default,
 * which is as long as a GPU takes for a large frame. */
static void
sleep_promptly (gulong us)
{
  const gint slack = prctl (PR_GET_TIMERSLACK);

  if (slack > 0)
    prctl (PR_SET_TIMERSLACK, 1UL);
  g_usleep (us);
  if (slack > 0)
    prctl (PR_SET_TIMERSLACK, (gulong) slack);
}

static void
pause_between_polls (gint64 waited_us)
{
  if (waited_us < POLL_US)
    g_thread_yield ();
  else
    sleep_promptly (MIN (waited_us / SLEEP_FRACTION, LONGEST_SLEEP_US));
}

gboolean
gv_device_wait (
    GvDevice *device, GvTicket ticket, const gint *interrupt, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&device->lock);

  if (ticket <= device->finished)
    return TRUE;

  const gint64 start = g_get_monotonic_time ();
  gint64 last_progress = start;
  GvTicket seen = device->finished;

  while (gv_device_check_locked (device, error)) {
    /* Read first: a process that was suspended must poll before it gives up. */
    const gint64 now = g_get_monotonic_time ();

    if (ticket > device->finished)
      poll_locked (device, ticket);
    if (ticket <= device->finished)
      return TRUE;
    if (device->failure)
      continue;
    if (interrupt && g_atomic_int_get (interrupt))
      return gv_fail (error, GV_ERROR_INTERRUPTED, "the wait was interrupted");

    if (device->finished != seen) {
      seen = device->finished;
      last_progress = now;
    } else if (now - last_progress > device->timeout_us) {
      give_up_locked (device);
      continue;
    } else if (now - MAX (last_progress, device->last_probe) > PROBE_PERIOD) {
      probe_locked (device);
      continue;
    }
    g_mutex_unlock (&device->lock);
    pause_between_polls (now - start);
    g_mutex_lock (&device->lock);
  }
  return FALSE;
}

gboolean
gv_device_finish (GvDevice *device, GError **error)
{
  g_mutex_lock (&device->lock);
  const GvTicket last = device->submitted;
  g_mutex_unlock (&device->lock);
  return gv_device_wait (device, last, NULL, error);
}
