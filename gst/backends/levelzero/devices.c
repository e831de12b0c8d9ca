#include "backends/levelzero/devices.h"

#include <glob.h>
#include <unistd.h>

#include "backends/common/signals.h"
#include "backends/levelzero/code.h"
#include "backends/levelzero/import.h"
#include "backends/levelzero/ocloc.h"
#include "engine/log.h"

static gboolean
describe_compute (ze_device_handle_t device, GvDeviceInfo *info, GError **error)
{
  GvLimits *limits = &info->limits;
  ze_device_compute_properties_t compute = {
      .stype = ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES};
  ze_device_module_properties_t module = {
      .stype = ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES};

  if (!GV_ZE_CALL (error, zeDeviceGetComputeProperties, device, &compute) ||
      !GV_ZE_CALL (error, zeDeviceGetModuleProperties, device, &module))
    return FALSE;
  limits->max_group_size = compute.maxTotalGroupSize;
  limits->local_memory = compute.maxSharedLocalMemory;
  limits->max_argument_bytes = module.maxArgumentsSize;
  limits->fp64 = !!(module.flags & ZE_DEVICE_MODULE_FLAG_FP64);
  limits->exact_divide =
      !!(module.fp32flags & ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT);
  limits->subnormals = !!(module.fp32flags & ZE_DEVICE_FP_FLAG_DENORM);
  info->spirv_version =
      GV_SPIRV_VERSION (ZE_MAJOR_VERSION (module.spirvVersionSupported),
          ZE_MINOR_VERSION (module.spirvVersionSupported));
  if (info->spirv_version && info->vendor_id == GV_VENDOR_INTEL)
    info->spirv_version = MAX (info->spirv_version, GV_SPIRV_OF_INTEL);
  return TRUE;
}

static gboolean
describe_memory (ze_device_handle_t device, GvDeviceInfo *info, GError **error)
{
  ze_device_memory_access_properties_t access = {
      .stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES};
  ze_device_memory_properties_t memory = {
      .stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES};
  guint32 count = 1; /* allocations come from the first */

  if (!GV_ZE_CALL (error, zeDeviceGetMemoryAccessProperties, device, &access) ||
      !GV_ZE_CALL (error, zeDeviceGetMemoryProperties, device, &count, &memory))
    return FALSE;
  info->limits.global_memory = memory.totalSize;
  info->memory_modes = 1U << GV_MEMORY_HOST | 1U << GV_MEMORY_DEVICE;
  info->default_memory = info->unified ? GV_MEMORY_HOST : GV_MEMORY_DEVICE;

  /* On a discrete GPU, shared memory migrates through the driver's SIGSEGV
   * handler, which cannot stay: the handlers are the application's. */
  if (info->unified &&
      access.sharedSingleDeviceAllocCapabilities &
          ZE_MEMORY_ACCESS_CAP_FLAG_RW) {
    info->memory_modes |= 1U << GV_MEMORY_SHARED;
    info->default_memory = GV_MEMORY_SHARED;
  }
  return TRUE;
}

static gboolean
add_device (GArray *devices, ze_driver_handle_t driver, guint32 version,
    ze_device_handle_t device, GError **error)
{
  ze_device_properties_t properties = {
      .stype = ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES};
  GvDeviceInfo info = {
      .backend = &gv_backend_level_zero,
      .type = GV_DEVICE_GPU,
      .handles = {[GV_ZE_DRIVER] = driver, [GV_ZE_DEVICE] = device},
  };
  g_autoptr (GError) problem = NULL;

  if (!GV_ZE_CALL (error, zeDeviceGetProperties, device, &properties))
    return FALSE;
  /* NPU drivers load too, whatever zeInit is asked for. */
  if (properties.type != ZE_DEVICE_TYPE_GPU)
    return TRUE;

  g_strlcpy (info.name, properties.name, sizeof info.name);
  if (properties.vendorId == GV_VENDOR_INTEL)
    g_strlcpy (info.vendor, "Intel", sizeof info.vendor);
  else
    g_snprintf (
        info.vendor, sizeof info.vendor, "vendor 0x%04x", properties.vendorId);
  g_snprintf (info.driver, sizeof info.driver, "Level Zero driver %u.%u.%u",
      version >> 24, version >> 16 & 0xff, version & 0xffff);
  info.vendor_id = properties.vendorId;
  info.device_id = properties.deviceId;
  info.unified = !!(properties.flags & ZE_DEVICE_PROPERTY_FLAG_INTEGRATED);
  info.limits.compute_units = MAX (1,
      properties.numSlices * properties.numSubslicesPerSlice *
          properties.numEUsPerSubslice);
  info.limits.simd_width = MAX (1, properties.physicalEUSimdWidth);
  info.limits.max_allocation = properties.maxMemAllocSize;
  if (!describe_compute (device, &info, error) ||
      !describe_memory (device, &info, error))
    return FALSE;
  info.import_problem = gv_ze_import_problem (device);

  if (!gv_ze_find_compiler (&info, &problem)) {
    GV_LOG (GV_LOG_DEVICE, "%s: %s", info.name, problem->message);
    g_strlcpy (info.problem, "no kernel compiler: " GV_OCLOC_ADVICE,
        sizeof info.problem);
    info.runs_only_spirv = info.spirv_version != 0;
  }
  gv_ocloc_identify (&info);
  /* From 23.17, Intel's driver runs nothing more in a process after a reset. */
  if (gv_ze.zeDeviceGetStatus (device) == ZE_RESULT_ERROR_DEVICE_LOST) {
    info.runs_only_spirv = FALSE;
    g_strlcpy (info.problem,
        "is lost since it hung or was reset; restart the program",
        sizeof info.problem);
  }
  g_array_append_val (devices, info);
  return TRUE;
}

/* One faulty driver or device must not hide the others, so the first failure
 * is only kept in *@failure. */
static void
add_driver (GArray *devices, ze_driver_handle_t driver, GError **failure)
{
  ze_driver_properties_t properties = {
      .stype = ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
  g_autofree ze_device_handle_t *handles = NULL;
  guint32 count = 0;
  GError **error = *failure ? NULL : failure;

  /* Intel's driver does not lower a count that is too high, so ask first. */
  if (!GV_ZE_CALL (error, zeDriverGetProperties, driver, &properties) ||
      !GV_ZE_CALL (error, zeDeviceGet, driver, &count, NULL))
    return;
  handles = g_new0 (ze_device_handle_t, count);
  if (!GV_ZE_CALL (error, zeDeviceGet, driver, &count, handles))
    return;
  for (guint i = 0; handles && i < count; i++)
    add_device (devices, driver, properties.driverVersion, handles[i],
        *failure ? NULL : failure);
}

static gboolean
explain_absence (GError **error)
{
  glob_t nodes = {0};

  glob ("/dev/dri/renderD*", 0, NULL, &nodes);
  if (nodes.gl_pathc == 0)
    gv_fail (error, GV_ERROR_NO_DEVICE,
        "there is no /dev/dri/renderD*, so no Intel GPU with a kernel driver; "
        "a container needs --device /dev/dri");
  else if (access (nodes.gl_pathv[0], R_OK | W_OK) != 0)
    gv_fail (error, GV_ERROR_NO_DEVICE,
        "no permission to use %s; join its group (usually render) and log in "
        "again",
        nodes.gl_pathv[0]);
  else
    gv_fail (error, GV_ERROR_NO_DEVICE,
        "no driver found a GPU; for an Intel GPU install the package "
        "libze-intel-gpu1, or intel-opencl-icd where there is no such package; "
        "with neither, see the opencl back end");
  globfree (&nodes);
  if (gv_ze_came_second ())
    g_prefix_error (error,
        "this program uses Level Zero elsewhere, and unless loader and driver "
        "have zeInitDrivers, the first zeInit decides which drivers load: let "
        "it ask for GPUs too. If it did, ");
  return FALSE;
}

/* Unlike zeInit, it does not depend on what the process asked for first. */
static ze_result_t
init_drivers (guint32 *count, ze_driver_handle_t *drivers)
{
  return gv_ze.zeInitDrivers (count, drivers, &GV_ZE_GPU_DRIVERS);
}

static ze_result_t
init_and_get (guint32 *count, ze_driver_handle_t *drivers)
{
  const ze_result_t result = gv_ze.zeInit (ZE_INIT_FLAG_GPU_ONLY);

  return result == ZE_RESULT_SUCCESS ? gv_ze.zeDriverGet (count, drivers)
                                     : result;
}

static void
add_drivers (GArray *devices, __typeof__ (zeDriverGet) *list, GError **failure)
{
  g_autofree ze_driver_handle_t *drivers = NULL;
  guint32 count = 0;
  ze_result_t result = list (&count, NULL);

  /* This only means that no driver has a device. */
  if (result == ZE_RESULT_ERROR_UNINITIALIZED)
    return;
  if (result == ZE_RESULT_SUCCESS) {
    drivers = g_new0 (ze_driver_handle_t, count);
    result = list (&count, drivers);
  }
  if (!gv_ze_check (result, "start", failure))
    return;
  for (guint i = 0; drivers && i < count; i++)
    add_driver (devices, drivers[i], failure);
}

gboolean
gv_ze_enumerate (GArray *devices, GError **error)
{
  g_autoptr (GError) failure = NULL;
  guint known = devices->len;

  if (!gv_ze_load (error))
    return FALSE;
  gv_signals_save ();
  if (gv_ze.zeInitDrivers)
    add_drivers (devices, init_drivers, &failure);
  /* A driver may be older than its loader. */
  if (devices->len == known) {
    g_clear_error (&failure);
    add_drivers (devices, init_and_get, &failure);
  }
  gv_signals_restore ();

  if (failure)
    GV_LOG (GV_LOG_DEVICE, "%s", failure->message);
  if (devices->len > known)
    return TRUE;
  if (failure)
    return gv_fail (error, GV_ERROR_NO_DEVICE, "%s", failure->message);
  return explain_absence (error);
}
