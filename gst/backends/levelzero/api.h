/* The Level Zero loader's functions, and their results as errors. */
#pragma once

#include "engine/error.h"

#include <level_zero/ze_api.h>

/* All are in Level Zero 1.0, so any loader has them. */
#define GV_ZE_FUNCTIONS(F) F (zeInit) GV_ZE_DRIVER_FUNCTIONS (F)
#define GV_ZE_DRIVER_FUNCTIONS(F) \
  F (zeDriverGet) \
  F (zeDriverGetProperties) \
  F (zeDeviceGet) \
  F (zeDeviceGetProperties) \
  F (zeDeviceGetStatus) \
  F (zeDeviceGetComputeProperties) \
  F (zeDeviceGetModuleProperties) \
  F (zeDeviceGetMemoryProperties) \
  F (zeDeviceGetMemoryAccessProperties) \
  F (zeDeviceGetExternalMemoryProperties) \
  F (zeDeviceGetCommandQueueGroupProperties) \
  F (zeContextCreate) \
  F (zeContextDestroy) \
  F (zeMemAllocShared) \
  F (zeMemAllocHost) \
  F (zeMemAllocDevice) \
  F (zeMemFree) \
  F (zeModuleCreate) \
  F (zeModuleDestroy) \
  F (zeModuleGetNativeBinary) \
  F (zeModuleBuildLogGetString) \
  F (zeModuleBuildLogDestroy) \
  F (zeKernelCreate) \
  F (zeKernelDestroy) \
  F (zeKernelGetProperties) \
  F (zeKernelSetArgumentValue) \
  F (zeKernelSetGroupSize) \
  F (zeKernelSuggestGroupSize) \
  F (zeCommandQueueCreate) \
  F (zeCommandQueueDestroy) \
  F (zeCommandQueueExecuteCommandLists) \
  F (zeCommandListCreate) \
  F (zeCommandListCreateImmediate) \
  F (zeCommandListDestroy) \
  F (zeCommandListClose) \
  F (zeCommandListReset) \
  F (zeCommandListAppendBarrier) \
  F (zeCommandListAppendMemoryRangesBarrier) \
  F (zeCommandListAppendMemoryCopy) \
  F (zeCommandListAppendLaunchKernel) \
  F (zeFenceCreate) \
  F (zeFenceDestroy) \
  F (zeFenceHostSynchronize) \
  F (zeFenceReset) \
  F (zeEventPoolCreate) \
  F (zeEventPoolDestroy) \
  F (zeEventCreate) \
  F (zeEventDestroy) \
  F (zeEventHostSynchronize) \
  F (zeEventHostReset)

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member */
#define GV_ZE_MEMBER(name) __typeof__ (name) *name;

/* From version 1.10, whose headers the build does not require. */
typedef struct {
  guint32 stype;
  gconstpointer next;
  guint32 flags;
} GvZeDriverTypes;

#define GV_ZE_GPU_DRIVERS ((GvZeDriverTypes){.stype = 0x20021, .flags = 1})

typedef struct {
  GV_ZE_FUNCTIONS (GV_ZE_MEMBER)
  /* NULL in an older loader. */
  ze_result_t (*zeInitDrivers) (
      guint32 *count, ze_driver_handle_t *drivers, GvZeDriverTypes *types);
} GvZeApi;

/* Filled by gv_ze_load(). */
extern GvZeApi gv_ze;

gboolean gv_ze_load (GError **error);
/* Whether the program had the loader before gv_ze_load() was first called. */
gboolean gv_ze_came_second (void);

/* TRUE for success. Else the error names @function and the cause; a shortage
 * is GV_ERROR_MEMORY, anything else GV_ERROR_DEVICE. */
gboolean gv_ze_check (
    ze_result_t result, const gchar *function, GError **error);

#define GV_ZE_CALL(error, function, ...) \
  gv_ze_check (gv_ze.function (__VA_ARGS__), #function, error)
