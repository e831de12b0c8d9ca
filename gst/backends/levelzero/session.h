/* The types that the files of the Level Zero back end share. In their headers,
 * functions named after a member of GvBackend have its contract. */
#pragma once

#include "backends/levelzero/api.h"
#include "engine/backend.h"

/* Indices into GvDeviceInfo's handles. */
enum {
  GV_ZE_DRIVER,
  GV_ZE_DEVICE
};

typedef struct GvZeMarks GvZeMarks;
typedef struct GvZeQueue GvZeQueue;

typedef struct {
  GvDeviceInfo info;
  GvMemoryMode memory;
  ze_device_handle_t device;
  ze_context_handle_t context;
  GvZeQueue *queue;

  /* Of GvZeStorage whose first contents are on their way to the device. */
  GPtrArray *filling;

  /* Given back after a failure, while the device may still be using them. */
  GPtrArray *orphaned_storage, *orphaned_code;
} GvZeSession;

typedef struct {
  GvStorage base;
  guint8 *device; /* what kernels are given; may be the host's address */
  GvTicket last_use;
  gboolean imported;

  /* First contents in host memory, which the first work to use it copies. */
  guint8 *contents;
  gsize contents_size;
  GvTicket first_use;
} GvZeStorage;

typedef struct {
  ze_kernel_handle_t handle;
  ze_kernel_properties_t properties;
} GvZeKernel;

typedef struct {
  ze_module_handle_t module;
  GvTicket last_use;
  guint n_kernels;
  GvZeKernel kernels[];
} GvZeCode;
