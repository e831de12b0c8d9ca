/* What the files of the Level Zero back end share. Functions named after a
 * member of GvBackend have its contract. */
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

/* devices.c */
gboolean gv_ze_enumerate (GArray *devices, GError **error);

/* memory.c */
GvStorage *gv_ze_alloc (GvSession *session, gsize size, GvStorageUse use,
    gconstpointer contents, gsize contents_size, GError **error);
void gv_ze_storage_destroy (GvZeSession *self, GvZeStorage *storage);
/* Frees the first contents that works up to @finished have copied. */
void gv_ze_drop_copied_contents (GvZeSession *self, GvTicket finished);

/* code.c */
GvCode *gv_ze_compile (GvSession *session, const GvUnit *unit, GBytes *binary,
    GBytes **new_binary, GError **error);
void gv_ze_code_destroy (GvZeCode *code);
/* Fails if nothing here can compile OpenCL C for the device. */
gboolean gv_ze_find_compiler (const GvDeviceInfo *info, GError **error);

/* record.c: appends all of @work but the barrier that ends it. With @marks,
 * each launch and copy signals one. */
gboolean gv_ze_record (GvZeSession *self, ze_command_list_handle_t list,
    const GvWork *work, GvZeMarks *marks, GError **error);
