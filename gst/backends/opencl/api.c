#include "backends/opencl/api.h"

#include "backends/common/library.h"

GvClApi gv_cl;
static gint has_failed;

#define SYMBOL(name) {"cl" #name, offsetof (GvClApi, name)},
#define USM_SYMBOL(name) {"cl" #name, offsetof (GvClUsm, name)},

static const GvSymbol symbols[] = {
    {"clCreateCommandQueueWithProperties",
        offsetof (GvClApi, CreateCommandQueueWithProperties), .optional = TRUE},
    {"clCreateProgramWithIL", offsetof (GvClApi, CreateProgramWithIL),
        .optional = TRUE},
    {"clCreateBufferWithProperties",
        offsetof (GvClApi, CreateBufferWithProperties), .optional = TRUE},
    GV_CL_FUNCTIONS (SYMBOL)};

static const GvSymbol usm_symbols[] = {GV_CL_USM_FUNCTIONS (USM_SYMBOL)};

gboolean
gv_cl_load (GError **error)
{
  static const gchar *const files[] = {"libOpenCL.so.1", NULL};
  static GvLibrary loader = {
      .files = files,
      .advice = "install the OpenCL loader (ocl-icd-libopencl1 on Debian and "
                "Ubuntu)",
      .symbols = symbols,
      .n_symbols = G_N_ELEMENTS (symbols),
      .table = &gv_cl,
  };

  return gv_library_load (&loader, error);
}

gboolean
gv_cl_load_usm (cl_platform_id platform, GvClUsm *usm)
{
  for (gsize i = 0; i < G_N_ELEMENTS (usm_symbols); i++) {
    gpointer function = gv_cl.GetExtensionFunctionAddressForPlatform (
        platform, usm_symbols[i].name);

    if (!function)
      return FALSE;
    G_STRUCT_MEMBER (gpointer, usm, usm_symbols[i].offset) = function;
  }
  return TRUE;
}

#define FIT_THE_GROUP "; give the kernel a local= that it and the device allow"
#define FIT_THE_PARAMETERS \
  "; check the kernel's parameters against its operands"
#define STATUS(status) #status, status
#define INTEL_GPU_HANG (-777)

/* The engine adds the advice that suits any shortage or any failed device. */
static const struct {
  const gchar *name;
  cl_int status;
  GvError code;
  const gchar *advice;
} failures[] = {
    {STATUS (CL_OUT_OF_HOST_MEMORY), GV_ERROR_MEMORY, ""},
    {STATUS (CL_MEM_OBJECT_ALLOCATION_FAILURE), GV_ERROR_MEMORY, ""},
    {STATUS (CL_INVALID_BUFFER_SIZE), GV_ERROR_MEMORY, ""},
    {STATUS (CL_INVALID_WORK_GROUP_SIZE), GV_ERROR_DEVICE, FIT_THE_GROUP},
    {STATUS (CL_INVALID_WORK_ITEM_SIZE), GV_ERROR_DEVICE, FIT_THE_GROUP},
    {STATUS (CL_INVALID_ARG_INDEX), GV_ERROR_DEVICE, FIT_THE_PARAMETERS},
    {STATUS (CL_INVALID_ARG_SIZE), GV_ERROR_DEVICE, FIT_THE_PARAMETERS},
    {STATUS (CL_INVALID_ARG_VALUE), GV_ERROR_DEVICE, FIT_THE_PARAMETERS},
    {STATUS (CL_INVALID_KERNEL_ARGS), GV_ERROR_DEVICE, FIT_THE_PARAMETERS},
    {STATUS (CL_DEVICE_NOT_AVAILABLE), GV_ERROR_DEVICE,
        "; check that no other process has the device to itself"},
    {STATUS (INTEL_GPU_HANG), GV_ERROR_DEVICE,
        "; the device is lost, see dmesg"},
    {STATUS (CL_OUT_OF_RESOURCES), GV_ERROR_DEVICE, ""},
    {STATUS (CL_MAP_FAILURE), GV_ERROR_DEVICE, ""},
    {STATUS (CL_INVALID_COMMAND_QUEUE), GV_ERROR_DEVICE, ""},
    {STATUS (CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST), GV_ERROR_DEVICE,
        ""},
};

gboolean
gv_cl_check (cl_int status, const gchar *action, GError **error)
{
  if (status == CL_SUCCESS)
    return TRUE;
  g_atomic_int_set (&has_failed, TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (failures); i++) {
    if (failures[i].status == status)
      return gv_fail (error, failures[i].code, "OpenCL could not %s (%s)%s",
          action, failures[i].name, failures[i].advice);
  }
  return gv_fail (
      error, GV_ERROR_DEVICE, "OpenCL could not %s (error %d)", action, status);
}

gboolean
gv_cl_has_failed (void)
{
  return g_atomic_int_get (&has_failed);
}
