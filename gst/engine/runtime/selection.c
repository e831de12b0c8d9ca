#include "engine/runtime/selection.h"

#include <string.h>

#include "engine/log.h"
#include "engine/runtime/device-private.h"
#include "engine/runtime/kernel.h"

const gchar *const gv_backend_names[GV_N_BACKENDS] = {
    "auto", "level-zero", "opencl", "cpu"};
const gchar *const gv_memory_names[GV_N_MEMORY_MODES] = {
    "auto", "shared", "host", "device", "buffer"};

static const gchar *const device_type_names[] = {"gpu", "cpu", "accelerator"};

static const GvBackend *const backends[GV_N_BACKENDS] = {
#ifdef GV_HAVE_LEVEL_ZERO
    [GV_BACKEND_LEVEL_ZERO] = &gv_backend_level_zero,
#endif
#ifdef GV_HAVE_OPENCL
    [GV_BACKEND_OPENCL] = &gv_backend_opencl,
#endif
    [GV_BACKEND_CPU] = &gv_backend_cpu,
};

/* Best first. */
typedef enum {
  RANK_INTEGRATED_LEVEL_ZERO,
  RANK_LEVEL_ZERO,
  RANK_OPENCL_GPU,
  RANK_WITHOUT_COMPILER, /* which video, for one, would need after all */
  RANK_NATIVE_CPU,
  RANK_OTHER,
  N_RANKS,
} Rank;

const gchar *
gv_device_type_name (GvDeviceType type)
{
  return device_type_names[type];
}

static GvInventory *
take_inventory (GvBackendId only)
{
  GvInventory *inventory = g_new0 (GvInventory, 1);

  inventory->devices = g_array_new (FALSE, TRUE, sizeof (GvDeviceInfo));
  G_LOCK (gv_drivers);
  for (GvBackendId id = GV_BACKEND_LEVEL_ZERO; id < GV_N_BACKENDS; id++) {
    g_autoptr (GError) error = NULL;

    if (only != GV_BACKEND_AUTO && only != id)
      continue;
    if (!backends[id])
      inventory->problems[id] =
          g_strdup_printf ("left out of this build; build with -D%s=enabled",
              gv_backend_names[id]);
    else if (!backends[id]->enumerate (inventory->devices, &error))
      inventory->problems[id] = g_strdup (error->message);
  }
  G_UNLOCK (gv_drivers);
  return inventory;
}

GvInventory *
gv_inventory_new (void)
{
  return take_inventory (GV_BACKEND_AUTO);
}

void
gv_inventory_free (GvInventory *inventory)
{
  g_array_unref (inventory->devices);
  for (guint id = 0; id < GV_N_BACKENDS; id++)
    g_free (inventory->problems[id]);
  g_free (inventory);
}

static const GvDeviceInfo *
device_at (const GvInventory *inventory, guint index)
{
  return &g_array_index (inventory->devices, GvDeviceInfo, index);
}

static Rank
rank_of (const GvDeviceInfo *info)
{
  if (info->runs_only_spirv)
    return RANK_WITHOUT_COMPILER;
  if (info->backend == backends[GV_BACKEND_LEVEL_ZERO])
    return info->unified ? RANK_INTEGRATED_LEVEL_ZERO : RANK_LEVEL_ZERO;
  if (info->backend == backends[GV_BACKEND_CPU])
    return RANK_NATIVE_CPU;
  return info->type == GV_DEVICE_GPU ? RANK_OPENCL_GPU : RANK_OTHER;
}

static gboolean
names_a_device (const GvRequest *request)
{
  return request->device && *request->device;
}

static gboolean
names_an_index (const GvRequest *request, guint64 *index)
{
  return names_a_device (request) &&
      g_ascii_string_to_unsigned (
          request->device, 10, 0, G_MAXUINT64, index, NULL);
}

static gboolean
contains_in_any_case (const gchar *text, const gchar *part)
{
  g_autofree gchar *lower_text = g_ascii_strdown (text, -1);
  g_autofree gchar *lower_part = g_ascii_strdown (part, -1);

  return strstr (lower_text, lower_part) != NULL;
}

static gboolean
is_named (const GvRequest *request, const GvDeviceInfo *info, guint index)
{
  guint64 wanted;

  if (!names_a_device (request))
    return TRUE;
  if (names_an_index (request, &wanted))
    return wanted == index;
  for (guint type = 0; type < G_N_ELEMENTS (device_type_names); type++) {
    if (g_ascii_strcasecmp (request->device, device_type_names[type]) == 0)
      return info->type == type;
  }
  return contains_in_any_case (info->name, request->device) ||
      contains_in_any_case (info->vendor, request->device);
}

static const gchar *
find_spirv_obstacle (const GvChain *chain, const GvDeviceInfo *info)
{
  const gchar *obstacle = NULL;

  for (guint i = 0; chain && !obstacle && i < chain->steps->len; i++) {
    const GvSpirv *spirv = gv_step_operand (gv_chain_step (chain, i), 0)->spirv;

    obstacle = spirv ? gv_spirv_obstacle (spirv, info) : NULL;
  }
  return obstacle;
}

/* Why the device will not do, or NULL if it will. */
static const gchar *
find_obstacle (const GvRequest *request, const GvDeviceInfo *info, guint index)
{
  if (request->backend != GV_BACKEND_AUTO &&
      info->backend != backends[request->backend])
    return "belongs to another back end";
  if (!is_named (request, info, index))
    return "is not what `device` names";
  if (info->problem[0] &&
      !(info->runs_only_spirv && request->chain &&
          gv_chain_is_only_spirv (request->chain)))
    return info->problem;
  if (request->memory != GV_MEMORY_AUTO &&
      !(info->memory_modes & (1u << request->memory)))
    return "lacks that kind of memory";
  if (request->needs_fp64 && !info->limits.fp64)
    return "has no fp64, which f64 needs";
  if (request->needs_kernels && !info->backend->compile)
    return "runs no `kernel` step";
  return find_spirv_obstacle (request->chain, info);
}

static void
describe_device (GString *text, const GvDeviceInfo *info, guint index)
{
  g_string_append_printf (text, "\n  %u: %s (%s, %s; memory auto", index,
      info->name, info->backend->name, gv_device_type_name (info->type));
  for (guint mode = GV_MEMORY_SHARED; mode < GV_N_MEMORY_MODES; mode++) {
    if (info->memory_modes & (1u << mode))
      g_string_append_printf (text, ", %s", gv_memory_names[mode]);
  }
  g_string_append_c (text, ')');
}

/* What stands in the way of each back end, and each device above @rank. */
static gchar *
list_obstacles (
    const GvRequest *request, const GvInventory *inventory, Rank rank)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < inventory->devices->len; i++) {
    const GvDeviceInfo *info = device_at (inventory, i);
    const gchar *obstacle = find_obstacle (request, info, i);

    if (rank_of (info) < rank) {
      describe_device (text, info, i);
      g_string_append_printf (
          text, " %s", obstacle ? obstacle : "did not open");
    }
  }
  for (guint id = 0; id < GV_N_BACKENDS; id++) {
    if (inventory->problems[id])
      g_string_append_printf (
          text, "\n  %s: %s", gv_backend_names[id], inventory->problems[id]);
  }
  return g_string_free (text, FALSE);
}

static void
fail_with_inventory (const GvRequest *request, GError **error)
{
  g_autoptr (GvInventory) inventory = gv_inventory_new ();
  g_autofree gchar *obstacles = list_obstacles (request, inventory, N_RANKS);

  gv_fail (error, GV_ERROR_NO_DEVICE,
      "no device can run the chain with backend=%s device=\"%s\" memory=%s. "
      "Change these properties, or install a driver. There is:%s",
      gv_backend_names[request->backend],
      request->device ? request->device : "", gv_memory_names[request->memory],
      obstacles);
}

static gchar *
explain_cpu (const GvRequest *request, const GvInventory *inventory,
    const GvDeviceInfo *chosen)
{
  if (chosen->type != GV_DEVICE_CPU || request->backend != GV_BACKEND_AUTO ||
      names_a_device (request))
    return NULL;

  g_autofree gchar *obstacles =
      list_obstacles (request, inventory, rank_of (chosen));
  return g_strdup_printf ("running on the CPU (%s, %s), since no GPU was found "
                          "that can run the chain%s%s",
      chosen->backend->name, chosen->name, *obstacles ? ":" : "", obstacles);
}

GvDevice *
gv_request_open (const GvRequest *request, gchar **cpu_reason, GError **error)
{
  guint64 index;
  /* A driver that is not asked for is not loaded, but an index counts all. */
  g_autoptr (GvInventory) inventory = take_inventory (
      names_an_index (request, &index) ? GV_BACKEND_AUTO : request->backend);
  g_autoptr (GError) first_failure = NULL;

  if (cpu_reason)
    *cpu_reason = NULL;
  for (Rank rank = 0; rank < N_RANKS; rank++) {
    for (guint i = 0; i < inventory->devices->len; i++) {
      const GvDeviceInfo *info = device_at (inventory, i);

      if (rank_of (info) != rank || find_obstacle (request, info, i))
        continue;

      GvDevice *device = gv_device_open (info, request->memory, request->submit,
          first_failure ? NULL : &first_failure);
      GV_LOG (GV_LOG_DEVICE, "%s %s on %s", device ? "chose" : "could not open",
          info->name, info->backend->name);
      if (device && cpu_reason)
        *cpu_reason = explain_cpu (request, inventory, info);
      if (device)
        return device;
    }
  }

  if (first_failure)
    g_propagate_error (error, g_steal_pointer (&first_failure));
  else
    fail_with_inventory (request, error);
  return NULL;
}

static guint
index_of (const GvDeviceInfo *info)
{
  g_autoptr (GvInventory) inventory = gv_inventory_new ();

  for (guint i = 0; i < inventory->devices->len; i++) {
    const GvDeviceInfo *other = device_at (inventory, i);

    if (other->backend == info->backend &&
        memcmp (other->handles, info->handles, sizeof info->handles) == 0)
      return i;
  }
  return G_MAXUINT;
}

gboolean
gv_request_accepts (const GvRequest *request, GvDevice *device)
{
  const GvDeviceInfo *info = &device->info;
  guint64 wanted;
  const guint index = names_an_index (request, &wanted) ? index_of (info) : 0;

  if (request->memory != GV_MEMORY_AUTO && request->memory != device->memory)
    return FALSE;
  if ((request->submit == GV_SUBMIT_IMMEDIATE) !=
          (device->submit == GV_SUBMIT_IMMEDIATE) &&
      info->backend == backends[GV_BACKEND_LEVEL_ZERO])
    return FALSE;
  return !find_obstacle (request, info, index) &&
      gv_device_check (device, NULL);
}
