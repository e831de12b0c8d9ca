/* Platforms and devices, as the pose has them. */
#include "shim.h"

#include <string.h>

#define VENDOR_INTEL 0x8086

typedef struct {
  size_t room;
  void *value;
  size_t *size;
} Reply;

static cl_int
reply_with (const Reply *reply, gconstpointer value, size_t size)
{
  if (reply->value && reply->room < size)
    return CL_INVALID_VALUE;
  if (reply->value)
    memcpy (reply->value, value, size);
  if (reply->size)
    *reply->size = size;
  return CL_SUCCESS;
}

#define REPLY(type, value) reply_with (&reply, &(type){value}, sizeof (type))

static cl_int
reply_with_text (const Reply *reply, const gchar *text)
{
  return reply_with (reply, text, strlen (text) + 1);
}

static cl_int
reply_with_name (const Reply *reply)
{
  g_autoptr (GString) name = g_string_new (NULL);

  /* Another compiler does not rename a device. */
  g_string_printf (name, "Test shim (%s)", g_getenv ("GPUVEC_SHIM"));
  g_string_replace (name, ",new-llvm", "", 0);
  return reply_with_text (reply, name->str);
}

static cl_int
reply_with_extensions (const Reply *reply)
{
  g_autofree gchar *list = g_strconcat ("cl_khr_byte_addressable_store",
      shim_poses_as ("no-fp64") ? "" : " cl_khr_fp64",
      shim_poses_as ("int64") ? " cles_khr_int64" : "",
      shim_poses_as ("usm") ? " cl_intel_unified_shared_memory" : "",
      shim_poses_as ("discrete") ? " cl_nv_device_attribute_query" : "",
      shim_advertises_import () ? " cl_khr_external_memory" : "",
      shim_poses_as ("integrated") ? " cl_khr_throttle_hints" : "", NULL);

  return reply_with_text (reply, list);
}

static cl_int
reply_with_handle_types (Reply reply)
{
  if (shim_call_fails (GV_SHIM_IMPORT_QUERY))
    return INJECTED;
  if (!shim_advertises_import ())
    return CL_INVALID_VALUE;
  return REPLY (cl_uint,
      shim_poses_as ("no-dma-buf") ? CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR
                                   : CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR);
}

static const gchar *
intel_driver_version (void)
{
  if (shim_poses_as ("mesa"))
    return "25.0.7";
  if (shim_poses_as ("22.14"))
    return "22.14.22890";
  return shim_poses_as ("22.43") ? "22.43.24595" : "26.31.39395";
}

cl_int
clGetDeviceInfo (cl_device_id device, cl_device_info param_name,
    size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
  Reply reply = {param_value_size, param_value, param_value_size_ret};
  gboolean discrete = shim_poses_as ("discrete");
  gboolean integrated = shim_poses_as ("integrated");
  gboolean gpu = discrete || integrated || shim_poses_as ("mali");

  if (param_name == CL_DEVICE_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR)
    return reply_with_handle_types (reply);
  if (FAILS ())
    return INJECTED;
  if (param_name == CL_DEVICE_NAME)
    return reply_with_name (&reply);
  if (param_name == CL_DEVICE_EXTENSIONS)
    return reply_with_extensions (&reply);
  if (param_name == CL_DEVICE_TYPE && gpu)
    return REPLY (cl_device_type, CL_DEVICE_TYPE_GPU);
  if (param_name == CL_DEVICE_MAX_WORK_GROUP_SIZE && gpu)
    return REPLY (size_t, discrete ? 1024 : 512);
  if (param_name == CL_DEVICE_LOCAL_MEM_SIZE && gpu)
    return REPLY (cl_ulong, discrete ? 48 << 10 : 64 << 10);
  if (param_name == CL_DEVICE_HOST_UNIFIED_MEMORY)
    return REPLY (cl_bool, !discrete);
  if (param_name == CL_DEVICE_WARP_SIZE_NV && discrete)
    return REPLY (cl_uint, 32);
  if (param_name == CL_DEVICE_VENDOR_ID && gpu)
    return REPLY (cl_uint, integrated ? VENDOR_INTEL : 0);
  if (param_name == CL_DEVICE_VENDOR && shim_poses_as ("mali"))
    return reply_with_text (&reply, "ARM");
  if (param_name == CL_DRIVER_VERSION && integrated)
    return reply_with_text (&reply, intel_driver_version ());
  if (param_name == CL_DEVICE_PROFILE && shim_poses_as ("embedded"))
    return reply_with_text (&reply, "EMBEDDED_PROFILE");
  if (param_name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && shim_poses_as ("small"))
    return REPLY (cl_ulong, GV_SHIM_SMALL_ALLOCATION);
  if (param_name >= CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL &&
      param_name <= CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL &&
      shim_poses_as ("usm"))
    return REPLY (cl_bitfield, CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL);
  return REAL (clGetDeviceInfo) (
      device, param_name, param_value_size, param_value, param_value_size_ret);
}

cl_int
clGetPlatformIDs (
    cl_uint num_entries, cl_platform_id *platforms, cl_uint *num_platforms)
{
  if (FAILS ())
    return INJECTED;
  return REAL (clGetPlatformIDs) (num_entries, platforms, num_platforms);
}

cl_int
clGetPlatformInfo (cl_platform_id platform, cl_platform_info param_name,
    size_t param_value_size, void *param_value, size_t *param_value_size_ret)
{
  Reply reply = {param_value_size, param_value, param_value_size_ret};

  if (FAILS ())
    return INJECTED;
  if (param_name == CL_PLATFORM_VERSION && shim_poses_as ("new-llvm"))
    return reply_with_text (&reply, "OpenCL 3.0 PoCL, LLVM 99");
  return REAL (clGetPlatformInfo) (platform, param_name, param_value_size,
      param_value, param_value_size_ret);
}

cl_int
clGetDeviceIDs (cl_platform_id platform, cl_device_type device_type,
    cl_uint num_entries, cl_device_id *devices, cl_uint *num_devices)
{
  if (FAILS ())
    return INJECTED;
  return REAL (clGetDeviceIDs) (
      platform, device_type, num_entries, devices, num_devices);
}

cl_context
clCreateContext (const cl_context_properties *properties, cl_uint num_devices,
    const cl_device_id *devices,
    void (*pfn_notify) (const char *, const void *, size_t, void *),
    void *user_data, cl_int *errcode_ret)
{
  if (FAILS ())
    return shim_refuse (errcode_ret, INJECTED);
  return track_plain (REAL (clCreateContext) (
      properties, num_devices, devices, pfn_notify, user_data, errcode_ret));
}

cl_command_queue
clCreateCommandQueue (cl_context context, cl_device_id device,
    cl_command_queue_properties properties, cl_int *errcode_ret)
{
  if (FAILS ())
    return shim_refuse (errcode_ret, INJECTED);
  COUNT (queues);
  return track_queue (context,
      REAL (clCreateCommandQueue) (context, device, properties, errcode_ret));
}

cl_command_queue
clCreateCommandQueueWithProperties (cl_context context, cl_device_id device,
    const cl_queue_properties *properties, cl_int *errcode_ret)
{
  if (!shim_poses_as ("integrated") || properties[0] != CL_QUEUE_THROTTLE_KHR ||
      properties[1] != CL_QUEUE_THROTTLE_LOW_KHR || properties[2] != 0)
    return shim_refuse (errcode_ret, CL_INVALID_VALUE);
  COUNT (throttled_queues);
  return clCreateCommandQueue (context, device, 0, errcode_ret);
}

/* A release that fails still releases: its caller could do nothing else. */
#define DEFINE_RELEASE(function, type, name) \
  cl_int function (type name) \
  { \
    kill_forget_queue ((gpointer) (name)); \
    track_release (name); \
    REAL (function) (name); \
    return FAILS () ? INJECTED : CL_SUCCESS; \
  }

DEFINE_RELEASE (clReleaseContext, cl_context, context)
DEFINE_RELEASE (clReleaseCommandQueue, cl_command_queue, command_queue)
DEFINE_RELEASE (clReleaseMemObject, cl_mem, memobj)
DEFINE_RELEASE (clReleaseProgram, cl_program, program)
DEFINE_RELEASE (clReleaseKernel, cl_kernel, kernel)
DEFINE_RELEASE (clReleaseEvent, cl_event, event)
