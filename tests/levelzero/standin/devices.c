/* Drivers, devices and contexts. The limits are those of a small iGPU. */
#include "driver.h"

/* libocloc knows this id, as a GPU without fp64. It does not know the other, so
 * that one takes the path for devices that are newer than the compiler. */
#define KNOWN_DEVICE_ID 0x46d0
#define UNKNOWN_DEVICE_ID 0x0001

static gchar gpu_driver, npu_driver, integrated, discrete, npu;

gboolean
device_is_integrated (ze_device_handle_t device)
{
  REQUIRE ((gpointer) device == &integrated || (gpointer) device == &discrete,
      "the device is not a GPU");
  return (gpointer) device == &integrated;
}

static void
settle_count (guint32 *count, guint32 total)
{
  REQUIRE (*count <= total, "a count that Intel's driver would not lower");
  if (*count == 0)
    *count = total;
}

/* The last of @all, or in a crowd both. */
static ze_result_t
list_handles (gpointer const all[2], guint32 *count, gpointer *handles)
{
  guint32 total = standin.flags & STANDIN_CROWD ? 2 : 1;

  settle_count (count, total);
  for (guint i = 0; handles && i < *count; i++)
    handles[i] = all[2 - total + i];
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
init (ze_init_flags_t flags)
{
  ENTER ();
  REQUIRE (flags != 0, "zeInit was not limited to a kind of device");
  /* The loader then drops the driver for good. */
  if (!(flags & ZE_INIT_FLAG_GPU_ONLY))
    return ZE_RESULT_ERROR_UNINITIALIZED;
  take_signal_handlers ();
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
driver_get (guint32 *count, ze_driver_handle_t *drivers)
{
  ENTER ();
  return list_handles (
      (gpointer[]){&npu_driver, &gpu_driver}, count, (gpointer *) drivers);
}

static ze_result_t
driver_get_properties (
    ze_driver_handle_t driver, ze_driver_properties_t *properties)
{
  ENTER ();
  properties->driverVersion = driver_version ();
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
device_get (
    ze_driver_handle_t driver, guint32 *count, ze_device_handle_t *devices)
{
  ENTER ();
  if ((gpointer) driver == &gpu_driver)
    return list_handles (
        (gpointer[]){&discrete, &integrated}, count, (gpointer *) devices);
  *count = 1;
  if (devices)
    devices[0] = (gpointer) &npu;
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
device_get_properties (ze_device_handle_t device, ze_device_properties_t *p)
{
  ENTER ();
  REQUIRE (p->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES, "wrong stype");
  *p = (ze_device_properties_t){
      .stype = p->stype,
      .type = ZE_DEVICE_TYPE_GPU,
      .vendorId = 0x8086,
      .deviceId =
          standin.flags & STANDIN_NO_FP64 ? KNOWN_DEVICE_ID : UNKNOWN_DEVICE_ID,
      .flags = ZE_DEVICE_PROPERTY_FLAG_INTEGRATED,
      .maxMemAllocSize = MAX_ALLOCATION,
      .physicalEUSimdWidth = 8,
      .numEUsPerSubslice = 12,
      .numSubslicesPerSlice = 2,
      .numSlices = 1,
      .name = STANDIN_INTEGRATED_NAME,
  };
  if ((gpointer) device == &npu) {
    p->type = ZE_DEVICE_TYPE_VPU;
    g_strlcpy (p->name, "Stand-in NPU", sizeof p->name);
  } else if (!device_is_integrated (device)) {
    p->flags = p->vendorId = 0;
    g_strlcpy (p->name, STANDIN_DISCRETE_NAME, sizeof p->name);
  }
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
device_get_compute_properties (
    ze_device_handle_t device, ze_device_compute_properties_t *p)
{
  ENTER ();
  p->maxTotalGroupSize = MAX_GROUP_SIZE;
  p->maxGroupSizeX = p->maxGroupSizeY = p->maxGroupSizeZ = MAX_GROUP_SIZE;
  p->maxGroupCountX = p->maxGroupCountY = p->maxGroupCountZ = G_MAXUINT32;
  p->maxSharedLocalMemory = 64 * 1024;
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
device_get_module_properties (
    ze_device_handle_t device, ze_device_module_properties_t *p)
{
  ENTER ();
  p->flags = standin.flags & STANDIN_NO_FP64 ? 0 : ZE_DEVICE_MODULE_FLAG_FP64;
  p->fp32flags = ZE_DEVICE_FP_FLAG_DENORM | ZE_DEVICE_FP_FLAG_INF_NAN |
      ZE_DEVICE_FP_FLAG_ROUND_TO_NEAREST |
      ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT;
  p->spirvVersionSupported = ZE_MAKE_VERSION (1, 4); /* as llvm-spirv-15 */
  p->maxArgumentsSize = MAX_ARGUMENT_BYTES;
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
device_get_memory_properties (
    ze_device_handle_t device, guint32 *count, ze_device_memory_properties_t *p)
{
  ENTER ();
  *count = 1;
  if (p)
    p->totalSize = 4 * MAX_ALLOCATION;
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
device_get_memory_access_properties (
    ze_device_handle_t device, ze_device_memory_access_properties_t *p)
{
  ENTER ();
  p->hostAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW;
  p->deviceAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW;
  p->sharedSingleDeviceAllocCapabilities = ZE_MEMORY_ACCESS_CAP_FLAG_RW;
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
device_get_external_memory_properties (
    ze_device_handle_t device, ze_device_external_memory_properties_t *p)
{
  ENTER ();
  REQUIRE (p->stype == ZE_STRUCTURE_TYPE_DEVICE_EXTERNAL_MEMORY_PROPERTIES,
      "wrong stype");
  p->memoryAllocationImportTypes = standin.flags & STANDIN_NO_IMPORT
      ? ZE_EXTERNAL_MEMORY_TYPE_FLAG_OPAQUE_WIN32
      : ZE_EXTERNAL_MEMORY_TYPE_FLAG_DMA_BUF;
  return ZE_RESULT_SUCCESS;
}

/* Group 0 only copies. */
static ze_result_t
device_get_queue_groups (ze_device_handle_t device, guint32 *count,
    ze_command_queue_group_properties_t *groups)
{
  ENTER ();
  settle_count (count, 2);
  for (guint i = 0; groups && i < *count; i++) {
    groups[i].numQueues = 1;
    groups[i].flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
    if (i == COMPUTE_GROUP)
      groups[i].flags |= ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
  }
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
device_get_status (ze_device_handle_t device)
{
  ENTER ();
  standin.status_queries++;
  if (standin.flags & STANDIN_OLD)
    return ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
  return was_reset ? ZE_RESULT_ERROR_DEVICE_LOST : ZE_RESULT_SUCCESS;
}

const Kind context_kind = {"context", sizeof (Context)};

static ze_result_t
context_create (ze_driver_handle_t driver, const ze_context_desc_t *desc,
    ze_context_handle_t *handle)
{
  Context *context;

  ENTER ();
  REQUIRE ((gpointer) driver == &gpu_driver, "a context on the NPU's driver");
  take_signal_handlers ();
  context = object_new (&context_kind, NULL);
  context->base.context = context;
  *handle = context->base.handle;
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
context_destroy (ze_context_handle_t handle)
{
  return object_destroy (&context_kind, handle, __func__);
}

TABLE (Global, global, .pfnInit = init);
TABLE (Driver, driver, .pfnGet = driver_get,
    .pfnGetProperties = driver_get_properties);
TABLE (Device, device, .pfnGet = device_get,
    .pfnGetProperties = device_get_properties,
    .pfnGetStatus = device_get_status,
    .pfnGetComputeProperties = device_get_compute_properties,
    .pfnGetModuleProperties = device_get_module_properties,
    .pfnGetMemoryProperties = device_get_memory_properties,
    .pfnGetMemoryAccessProperties = device_get_memory_access_properties,
    .pfnGetExternalMemoryProperties = device_get_external_memory_properties,
    .pfnGetCommandQueueGroupProperties = device_get_queue_groups);
TABLE (Context, context, .pfnCreate = context_create,
    .pfnDestroy = context_destroy);
