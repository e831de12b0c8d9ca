#include "backends/levelzero/api.h"

#include "backends/common/library.h"

#include <dlfcn.h>

GvZeApi gv_ze;
static gboolean came_second;

#define SYMBOL(name) {#name, offsetof (GvZeApi, name)},

gboolean
gv_ze_load (GError **error)
{
  static const gchar *const files[] = {"libze_loader.so.1", NULL};
  static const GvSymbol symbols[] = {
      {"zeInitDrivers", offsetof (GvZeApi, zeInitDrivers), .optional = TRUE},
      GV_ZE_FUNCTIONS (SYMBOL)};
  static GvLibrary loader = {
      .files = files,
      .advice = "install the Level Zero loader (package libze1)",
      .symbols = symbols,
      .n_symbols = G_N_ELEMENTS (symbols),
      .table = &gv_ze,
  };

  if (!loader.file)
    came_second = dlopen (files[0], RTLD_LAZY | RTLD_NOLOAD) != NULL;
  return gv_library_load (&loader, error);
}

gboolean
gv_ze_came_second (void)
{
  return came_second;
}

static const gchar *
describe (ze_result_t result)
{
  switch (result) {
    case ZE_RESULT_ERROR_DEVICE_LOST:
    case ZE_RESULT_ERROR_DEVICE_REQUIRES_RESET:
      return "the device is lost: it hung, was reset or was removed; see "
             "dmesg";
    case ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY:
    case ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY:
      return "out of memory; use smaller buffers or a lower max-in-flight";
    case ZE_RESULT_ERROR_UNSUPPORTED_SIZE:
      return "the size is more than the device allows";
    case ZE_RESULT_ERROR_INVALID_GROUP_SIZE_DIMENSION:
      return "the kernel cannot run with this work-group size";
    case ZE_RESULT_ERROR_INSUFFICIENT_PERMISSIONS:
      return "permission denied; join the group that owns /dev/dri/renderD*";
    default:
      return "the driver refused it; run `gpuvec check`, or try backend=opencl";
  }
}

gboolean
gv_ze_check (ze_result_t result, const gchar *function, GError **error)
{
  gboolean shortage = result == ZE_RESULT_ERROR_OUT_OF_HOST_MEMORY ||
      result == ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY ||
      result == ZE_RESULT_ERROR_UNSUPPORTED_SIZE;

  if (result == ZE_RESULT_SUCCESS)
    return TRUE;
  return gv_fail (error, shortage ? GV_ERROR_MEMORY : GV_ERROR_DEVICE,
      "Level Zero's %s failed (0x%x): %s", function, (guint) result,
      describe (result));
}
