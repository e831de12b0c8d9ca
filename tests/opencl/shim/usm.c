/* cl_intel_unified_shared_memory on top of SVM. */
#include "shim.h"

#include <string.h>

static void *
allocate (cl_context context, size_t size, cl_uint alignment, cl_int *status)
{
  void *memory;

  if (shim_poses_as ("small") && size > GV_SHIM_SMALL_ALLOCATION)
    return shim_refuse (status, CL_INVALID_BUFFER_SIZE);
  memory = REAL (clSVMAlloc) (context, CL_MEM_READ_WRITE, size, alignment);
  *status = memory ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
  track_pinned (track_memory (context, memory, size), memory);
  return memory;
}

static void *
host_alloc (cl_context context, const cl_mem_properties_intel *properties,
    size_t size, cl_uint alignment, cl_int *status)
{
  if (shim_call_fails ("clHostMemAllocINTEL"))
    return shim_refuse (status, INJECTED);
  return allocate (context, size, alignment, status);
}

static void *
device_alloc (cl_context context, cl_device_id device,
    const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
    cl_int *status)
{
  if (shim_call_fails ("clDeviceMemAllocINTEL or clSharedMemAllocINTEL"))
    return shim_refuse (status, INJECTED);
  return allocate (context, size, alignment, status);
}

static void *
shared_alloc (cl_context context, cl_device_id device,
    const cl_mem_properties_intel *properties, size_t size, cl_uint alignment,
    cl_int *status)
{
  if (shim_poses_as ("discrete"))
    g_critical ("OpenCL shim: shared memory needs a SIGSEGV handler here");
  return device_alloc (context, device, properties, size, alignment, status);
}

static cl_int
free_memory (cl_context context, void *memory)
{
  track_release (memory);
  REAL (clSVMFree) (context, memory);
  return shim_call_fails ("clMemFreeINTEL") ? INJECTED : CL_SUCCESS;
}

static cl_int
set_pointer (cl_kernel kernel, cl_uint index, const void *memory)
{
  if (shim_call_fails ("clSetKernelArgMemPointerINTEL"))
    return INJECTED;
  track_argument (kernel, index, memory);
  return REAL (clSetKernelArgSVMPointer) (kernel, index, memory);
}

static cl_int
copy (cl_command_queue command_queue, cl_bool blocking, void *to,
    const void *from, size_t size, ORDER)
{
  g_assert_false (blocking);
  if (shim_call_fails ("clEnqueueMemcpyINTEL") || kill_has_banned ())
    return INJECTED;
  return TRACK (REAL (clEnqueueSVMMemcpy) (
                    command_queue, blocking, to, from, size, SAME_ORDER),
      .touched = {to, from}, .transfer = TRUE);
}

void *
clGetExtensionFunctionAddressForPlatform (
    cl_platform_id platform, const char *func_name)
{
  static const GvClUsm usm = {
      .DeviceMemAllocINTEL = device_alloc,
      .EnqueueMemcpyINTEL = copy,
      .HostMemAllocINTEL = host_alloc,
      .MemFreeINTEL = free_memory,
      .SetKernelArgMemPointerINTEL = set_pointer,
      .SharedMemAllocINTEL = shared_alloc,
  };

  if (strstr (func_name, "ExternalMem"))
    return shim_import_function (func_name);
  if (FAILS () || !shim_poses_as ("usm"))
    return NULL;
#define OFFER(name) \
  if (strcmp (func_name, "cl" #name) == 0) \
    return usm.name;
  GV_CL_USM_FUNCTIONS (OFFER)
  return NULL;
}
