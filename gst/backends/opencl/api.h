/* The OpenCL functions in use, taken from the ICD loader at run time. */
#pragma once

#include "engine/error.h"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>

#define GV_CL_FUNCTIONS(F) \
  F (BuildProgram) \
  F (CreateBuffer) \
  F (CreateCommandQueue) \
  F (CreateContext) \
  F (CreateKernel) \
  F (CreateProgramWithBinary) \
  F (CreateProgramWithSource) \
  F (EnqueueCopyBuffer) \
  F (EnqueueMapBuffer) \
  F (EnqueueMarkerWithWaitList) \
  F (EnqueueNDRangeKernel) \
  F (EnqueueReadBuffer) \
  F (EnqueueUnmapMemObject) \
  F (EnqueueWriteBuffer) \
  F (Finish) \
  F (Flush) \
  F (GetDeviceIDs) \
  F (GetDeviceInfo) \
  F (GetEventInfo) \
  F (GetExtensionFunctionAddressForPlatform) \
  F (GetKernelWorkGroupInfo) \
  F (GetPlatformIDs) \
  F (GetPlatformInfo) \
  F (GetProgramBuildInfo) \
  F (GetProgramInfo) \
  F (ReleaseCommandQueue) \
  F (ReleaseContext) \
  F (ReleaseEvent) \
  F (ReleaseKernel) \
  F (ReleaseMemObject) \
  F (ReleaseProgram) \
  F (SetEventCallback) \
  F (SetKernelArg) \
  F (SetMemObjectDestructorCallback) \
  F (WaitForEvents)

/* cl_intel_unified_shared_memory */
#define GV_CL_USM_FUNCTIONS(F) \
  F (DeviceMemAllocINTEL) \
  F (EnqueueMemcpyINTEL) \
  F (HostMemAllocINTEL) \
  F (MemFreeINTEL) \
  F (SetKernelArgMemPointerINTEL) \
  F (SharedMemAllocINTEL)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member */
#define GV_CL_MEMBER(name) __typeof__ (cl##name) *name;

typedef struct {
  GV_CL_FUNCTIONS (GV_CL_MEMBER)
  GV_CL_MEMBER (CreateCommandQueueWithProperties) /* NULL before OpenCL 2.0 */
  GV_CL_MEMBER (CreateProgramWithIL) /* NULL before OpenCL 2.1 */
  GV_CL_MEMBER (CreateBufferWithProperties) /* NULL before OpenCL 3.0 */
} GvClApi;

/* cl_khr_external_memory, whose headers the build does not require. */
#define GV_CL_IMPORT_HANDLE_TYPES 0x204F
#define GV_CL_DMA_BUF 0x2067
/* clEnqueueAcquireExternalMemObjectsKHR, and its opposite. */
typedef cl_int (CL_API_CALL *GvClHandOver) (cl_command_queue queue,
    cl_uint n_buffers, const cl_mem *buffers, cl_uint n_waits,
    const cl_event *waits, cl_event *done);

typedef struct {
  GV_CL_USM_FUNCTIONS (GV_CL_MEMBER)
} GvClUsm;

/* Filled once gv_cl_load() has succeeded. */
extern GvClApi gv_cl;

gboolean gv_cl_load (GError **error);
/* FALSE if the platform lacks one of the functions. */
gboolean gv_cl_load_usm (cl_platform_id platform, GvClUsm *usm);

/* TRUE for CL_SUCCESS. Else the error reads "OpenCL could not @action". */
gboolean gv_cl_check (cl_int status, const gchar *action, GError **error);
/* Whether that has ever been given a failure. */
gboolean gv_cl_has_failed (void);
