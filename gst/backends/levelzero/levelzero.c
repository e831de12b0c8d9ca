/* The Level Zero back end: its table, and the life of a session. */
#include "backends/common/signals.h"
#include "backends/levelzero/code.h"
#include "backends/levelzero/devices.h"
#include "backends/levelzero/import.h"
#include "backends/levelzero/memory.h"
#include "backends/levelzero/queue.h"
#include "engine/log.h"

/* How long a failed session's last works get to finish when it is closed. */
#define GRACE_STEPS 100
#define GRACE_STEP_US 1000
#define STEPS_PER_PROBE 40

/* Sessions that were closed while their device was hung. Destroying one would
 * block in the driver, and free memory that the device may yet write to. */
static GSList *stranded;
G_LOCK_DEFINE_STATIC (stranded);

static void
destroy_session (GvZeSession *self)
{
  g_clear_pointer (&self->queue, gv_ze_queue_free);
  for (guint i = 0; i < self->orphaned_storage->len; i++)
    gv_ze_storage_destroy (self, self->orphaned_storage->pdata[i]);
  g_ptr_array_unref (self->orphaned_storage);
  g_ptr_array_unref (self->orphaned_code);
  g_ptr_array_unref (self->filling);
  if (self->context)
    gv_ze.zeContextDestroy (self->context);
  g_free (self);
}

static gboolean
becomes_idle (GvZeSession *self)
{
  for (guint step = 1; step <= GRACE_STEPS; step++) {
    if (gv_ze_queue_is_idle (self->queue))
      return TRUE;
    if (step % STEPS_PER_PROBE == 0)
      gv_ze_queue_probe (self->queue, NULL);
    g_usleep (GRACE_STEP_US);
  }
  return FALSE;
}

static void
destroy_idle_stranded (void)
{
  G_LOCK (stranded);
  for (GSList *link = stranded, *next; link; link = next) {
    GvZeSession *self = link->data;

    next = link->next;
    if (becomes_idle (self)) {
      destroy_session (self);
      stranded = g_slist_delete_link (stranded, link);
    }
  }
  G_UNLOCK (stranded);
}

static GvSession *
open_session (const GvDeviceInfo *info, GvMemoryMode memory,
    GvSubmitMode submit, GError **error)
{
  const ze_context_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  GvZeSession *self = g_new0 (GvZeSession, 1);

  self->info = *info;
  self->memory = memory;
  self->device = info->handles[GV_ZE_DEVICE];
  self->filling = g_ptr_array_new ();
  self->orphaned_storage = g_ptr_array_new ();
  self->orphaned_code =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gv_ze_code_destroy);

  gv_signals_save ();
  destroy_idle_stranded ();
  if (GV_ZE_CALL (error, zeContextCreate, info->handles[GV_ZE_DRIVER], &desc,
          &self->context))
    self->queue = gv_ze_queue_new (self, submit == GV_SUBMIT_IMMEDIATE, error);
  if (!self->queue)
    g_clear_pointer (&self, destroy_session);
  gv_signals_restore ();
  return (GvSession *) self;
}

static void
close_session (GvSession *session)
{
  GvZeSession *self = (GvZeSession *) session;

  if (becomes_idle (self)) {
    destroy_session (self);
    return;
  }
  GV_LOG (GV_LOG_DEVICE, "%s is still busy; its memory is kept until it is not",
      self->info.name);
  G_LOCK (stranded);
  stranded = g_slist_prepend (stranded, self);
  G_UNLOCK (stranded);
}

static void
free_storage (GvSession *session, GvStorage *base)
{
  GvZeSession *self = (GvZeSession *) session;
  GvZeStorage *storage = (GvZeStorage *) base;

  if (storage->last_use > gv_ze_queue_finished (self->queue))
    g_ptr_array_add (self->orphaned_storage, storage);
  else
    gv_ze_storage_destroy (self, storage);
}

static void
release_code (GvSession *session, GvCode *base)
{
  GvZeSession *self = (GvZeSession *) session;
  GvZeCode *code = (GvZeCode *) base;

  if (code->last_use > gv_ze_queue_finished (self->queue))
    g_ptr_array_add (self->orphaned_code, code);
  else
    gv_ze_code_destroy (code);
}

static gboolean
submit_work (GvSession *session, const GvWork *work, GError **error)
{
  return gv_ze_queue_submit (((GvZeSession *) session)->queue, work, error);
}

static gboolean
poll_works (
    GvSession *session, GvTicket wanted, GvTicket *finished, GError **error)
{
  GvZeSession *self = (GvZeSession *) session;
  gboolean healthy = gv_ze_queue_poll (self->queue, wanted, error);
  GvTicket last = gv_ze_queue_finished (self->queue);

  gv_ze_drop_copied_contents (self, last);
  *finished = MAX (*finished, MIN (wanted, last));
  return healthy;
}

static gboolean
probe_device (GvSession *session, GError **error)
{
  return gv_ze_queue_probe (((GvZeSession *) session)->queue, error);
}

const GvBackend gv_backend_level_zero = {
    .name = "level-zero",
    .enumerate = gv_ze_enumerate,
    .open = open_session,
    .close = close_session,
    .alloc = gv_ze_alloc,
    .free = free_storage,
    .release = release_code,
    .import = gv_ze_import,
    .compile = gv_ze_compile,
    .submit = submit_work,
    .poll = poll_works,
    .probe = probe_device,
};
