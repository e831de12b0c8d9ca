#include "engine/runtime/module.h"

#include "engine/log.h"
#include "engine/runtime/device-private.h"
#include "engine/runtime/diskcache.h"

#define UNUSED_MODULES_KEPT 32

struct GvModule {
  GvDevice *device;
  gchar *key;
  GvCode *code;
  guint users;
  GvTicket last_use;
};

static gchar *
make_key (const GvDeviceInfo *info, const GvUnit *unit)
{
  g_autofree gchar *kernels = g_strjoinv (" ", (gchar **) unit->kernels);
  g_autofree gchar *digest = unit->spirv
      ? g_compute_checksum_for_bytes (G_CHECKSUM_SHA256, unit->spirv->code)
      : NULL;
  g_autofree gchar *all =
      g_strdup_printf ("%s\n%s\n%s\n%s\n%s\n%x:%x\n%d\n%s\n%s", GV_VERSION,
          info->backend->name, info->name, info->driver, info->compiler,
          info->vendor_id, info->device_id, info->limits.exact_divide, kernels,
          digest ? digest : unit->text);

  return g_compute_checksum_for_string (G_CHECKSUM_SHA256, all, -1);
}

static void
destroy (GvModule *module)
{
  const GvDevice *device = module->device;

  device->info.backend->release (device->session, module->code);
  g_free (module->key);
  g_free (module);
}

static void
clear_modules (GvDevice *device)
{
  g_queue_clear_full (&device->modules, (GDestroyNotify) destroy);
}

static GvModule *
use_loaded (GvDevice *device, const gchar *key)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&device->lock);

  for (GList *link = device->modules.head; link; link = link->next) {
    GvModule *module = link->data;

    if (g_str_equal (module->key, key)) {
      g_queue_unlink (&device->modules, link);
      g_queue_push_head_link (&device->modules, link);
      module->users++;
      return module;
    }
  }
  return NULL;
}

static void
evict_locked (GvDevice *device)
{
  GList *link = device->modules.head;
  guint unused = 0;

  while (link) {
    GList *next = link->next;
    GvModule *module = link->data;

    if (!module->users && ++unused > UNUSED_MODULES_KEPT &&
        gv_device_is_past_locked (device, module->last_use)) {
      g_queue_delete_link (&device->modules, link);
      destroy (module);
    }
    link = next;
  }
}

static GvCode *
build (GvDevice *device, const GvUnit *unit, const gchar *key,
    GvCounters *counters, GError **error)
{
  const GvBackend *backend = device->info.backend;
  g_autoptr (GBytes) cached = gv_disk_cache_load (key);
  g_autoptr (GBytes) binary = NULL;
  GvCode *code = NULL;

  if (cached)
    code = backend->compile (device->session, unit, cached, &binary, NULL);
  if (code) {
    GV_LOG (GV_LOG_PLAN, "loaded program %.12s from the cache", key);
    return code;
  }

  g_clear_pointer (&binary, g_bytes_unref);
  GV_LOG (GV_LOG_PLAN, "compiling program %.12s", key);
  code = backend->compile (device->session, unit, NULL, &binary, error);
  if (code)
    gv_counters_add (counters, GV_COUNT_COMPILES, 1);
  if (code && binary)
    gv_disk_cache_store (key, binary);
  return code;
}

GvModule *
gv_module_get (
    GvDevice *device, const GvUnit *unit, GvCounters *counters, GError **error)
{
  g_autofree gchar *key = make_key (&device->info, unit);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&device->compile_lock);

  if (!gv_device_check (device, error))
    return NULL;

  GvModule *module = use_loaded (device, key);
  if (!module) {
    GvCode *code = build (device, unit, key, counters, error);
    if (!code)
      return NULL;

    module = g_new (GvModule, 1);
    *module = (GvModule){device, g_steal_pointer (&key), code, .users = 1};
    g_mutex_lock (&device->lock);
    g_queue_push_head (&device->modules, module);
    device->clear_modules = clear_modules;
    evict_locked (device);
    g_mutex_unlock (&device->lock);
  }
  gv_device_ref (device);
  return module;
}

void
gv_module_release (GvModule *module)
{
  GvDevice *device = module->device;

  g_mutex_lock (&device->lock);
  module->users--;
  module->last_use = device->submitted;
  g_mutex_unlock (&device->lock);
  gv_device_unref (device);
}

GvCode *
gv_module_code (const GvModule *module)
{
  return module->code;
}

gsize
gv_module_group_limit (const GvModule *module)
{
  GvDevice *device = module->device;
  const GvBackend *backend = device->info.backend;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&device->lock);

  return backend->group_limit
      ? backend->group_limit (device->session, module->code)
      : 0;
}
