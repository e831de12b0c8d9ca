/* Finds devices, and picks the one that an element asks for. */
#pragma once

#include "engine/language/chain.h"
#include "engine/runtime/device.h"

typedef enum {
  GV_BACKEND_AUTO,
  GV_BACKEND_LEVEL_ZERO,
  GV_BACKEND_OPENCL,
  GV_BACKEND_CPU,
  GV_N_BACKENDS,
} GvBackendId;

extern const gchar *const gv_backend_names[GV_N_BACKENDS];
extern const gchar *const gv_memory_names[GV_N_MEMORY_MODES];
const gchar *gv_device_type_name (GvDeviceType type);

typedef struct {
  GArray *devices; /* of GvDeviceInfo; the `device` property indexes this */
  gchar *problems[GV_N_BACKENDS]; /* why a back end has no device, or NULL */
} GvInventory;

/* Loads every driver. */
GvInventory *gv_inventory_new (void);
void gv_inventory_free (GvInventory *inventory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvInventory, gv_inventory_free)

typedef struct {
  GvBackendId backend;
  const gchar *device; /* NULL or empty for any */
  GvMemoryMode memory;
  GvSubmitMode submit;
  gboolean needs_fp64;
  gboolean needs_kernels;
  const GvChain *chain; /* for its SPIR-V, which is loaded; may be NULL */
} GvRequest;

/* Opens the best device that meets @request; an error lists what there is. If
 * a free choice ends on a CPU, *@cpu_reason says why; else it is NULL. */
GvDevice *gv_request_open (
    const GvRequest *request, gchar **cpu_reason, GError **error);

/* Whether a device that is already open and healthy would do. */
gboolean gv_request_accepts (const GvRequest *request, GvDevice *device);
