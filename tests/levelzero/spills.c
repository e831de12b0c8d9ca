#include "spills.h"

#include "backends/levelzero/session.h"
#include "gvtest.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <CL/cl_ext.h>

#define MAX_KERNELS 64

static void
note (const gchar *name, guint64 spilled, GString *all, GString *spilling)
{
  g_string_append_printf (all, " %s", name);
  if (spilled > 0)
    g_string_append_printf (
        spilling, " %s (%" G_GUINT64_FORMAT " bytes)", name, spilled);
}

static void
read_level_zero (
    const GvDeviceInfo *info, GBytes *binary, GString *all, GString *spilling)
{
  const ze_context_desc_t context_desc = {ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  const ze_module_desc_t module_desc = {ZE_STRUCTURE_TYPE_MODULE_DESC,
      .format = ZE_MODULE_FORMAT_NATIVE, .inputSize = g_bytes_get_size (binary),
      .pInputModule = g_bytes_get_data (binary, NULL)};
  ze_context_handle_t context;
  ze_module_handle_t module;
  const gchar *names[MAX_KERNELS];
  guint32 count = 0;

  fail_if (
      zeContextCreate (info->handles[GV_ZE_DRIVER], &context_desc, &context));
  fail_if (zeModuleCreate (
      context, info->handles[GV_ZE_DEVICE], &module_desc, &module, NULL));
  fail_if (
      zeModuleGetKernelNames (module, &count, NULL) || count > MAX_KERNELS);
  fail_if (zeModuleGetKernelNames (module, &count, names));
  for (guint i = 0; i < count; i++) {
    const ze_kernel_desc_t desc = {
        ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = names[i]};
    ze_kernel_properties_t properties = {ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
    ze_kernel_handle_t kernel;

    fail_if (zeKernelCreate (module, &desc, &kernel));
    fail_if (zeKernelGetProperties (kernel, &properties));
    note (names[i], properties.spillMemSize, all, spilling);
    zeKernelDestroy (kernel);
  }
  zeModuleDestroy (module);
  zeContextDestroy (context);
}

static void
read_opencl (GBytes *binary, GString *all, GString *spilling)
{
  gsize size;
  const guchar *data = g_bytes_get_data (binary, &size);
  cl_platform_id platform;
  cl_device_id device;
  cl_context context;
  cl_program program;
  cl_kernel kernels[MAX_KERNELS];
  cl_uint count;

  fail_if (clGetPlatformIDs (1, &platform, NULL));
  fail_if (clGetDeviceIDs (platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL));
  context = clCreateContext (NULL, 1, &device, NULL, NULL, NULL);
  program =
      clCreateProgramWithBinary (context, 1, &device, &size, &data, NULL, NULL);
  fail_if (clBuildProgram (program, 1, &device, NULL, NULL, NULL));
  fail_if (clCreateKernelsInProgram (program, MAX_KERNELS, kernels, &count));
  for (guint i = 0; i < count; i++) {
    gchar name[256];
    cl_ulong spilled = 0;

    fail_if (clGetKernelInfo (
        kernels[i], CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL));
    fail_if (clGetKernelWorkGroupInfo (kernels[i], device,
        CL_KERNEL_SPILL_MEM_SIZE_INTEL, sizeof spilled, &spilled, NULL));
    note (name, spilled, all, spilling);
    clReleaseKernel (kernels[i]);
  }
  clReleaseProgram (program);
  clReleaseContext (context);
}

void
gv_read_spills (
    const GvDeviceInfo *info, GBytes *binary, GString *all, GString *spilling)
{
  if (info->backend == &gv_backend_level_zero)
    read_level_zero (info, binary, all, spilling);
  else
    read_opencl (binary, all, spilling);
}
