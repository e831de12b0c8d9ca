/* Builds and runs kernels on PoCL. Its device is the processor, so it follows
 * any pointer that it is given as SVM. */
#include "driver.h"

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <string.h>
#include <unistd.h>

#define CHECK(call) \
  G_STMT_START \
  { \
    cl_int checked = (call); \
    REQUIRE (checked == CL_SUCCESS, "%s gave %d", #call, checked); \
  } \
  G_STMT_END

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static void
start_pocl (void)
{
  cl_platform_id platforms[16];
  cl_uint count = 0;
  cl_int status;

  clGetPlatformIDs (G_N_ELEMENTS (platforms), platforms, &count);
  for (guint i = 0; i < MIN (count, G_N_ELEMENTS (platforms)); i++) {
    gchar name[256] = "";

    clGetPlatformInfo (platforms[i], CL_PLATFORM_NAME, sizeof name, name, NULL);
    if (strcmp (name, "Portable Computing Language") == 0)
      clGetDeviceIDs (platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL);
  }
  REQUIRE (device, "PoCL is missing: install pocl-opencl-icd");
  context = clCreateContext (NULL, 1, &device, NULL, NULL, &status);
  CHECK (status);
  queue = clCreateCommandQueueWithProperties (context, device, NULL, &status);
  CHECK (status);
}

GBytes *
spirv_to_bitcode (gconstpointer spirv, gsize size)
{
  g_autofree gchar *path = NULL;
  int file = g_file_open_tmp ("standin-XXXXXX.spv", &path, NULL);
  gchar *command[] = {LLVM_SPIRV, "-r", path, "-o", path, NULL};
  gchar *bitcode = NULL;
  gint status = -1;

  REQUIRE (file >= 0 && write (file, spirv, size) == (gssize) size,
      "cannot write a temporary file");
  close (file);
  g_spawn_sync (NULL, command, NULL, G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL,
      NULL, NULL, &status, NULL);
  g_file_get_contents (path, &bitcode, &size, NULL);
  unlink (path);
  REQUIRE (status == 0 && bitcode, "%s did not take the SPIR-V", LLVM_SPIRV);
  return g_bytes_new_take (bitcode, size);
}

Program *
program_new (GBytes *code, gboolean is_source, gchar **log)
{
  gsize size;
  const guchar *data = g_bytes_get_data (code, &size);
  cl_program program;
  cl_int status;

  if (!context)
    start_pocl ();
  if (is_source)
    program = clCreateProgramWithSource (
        context, 1, (const gchar **) &data, NULL, &status);
  else
    program = clCreateProgramWithBinary (
        context, 1, &device, &size, &data, NULL, &status);
  CHECK (status);
  if (clBuildProgram (program, 1, &device,
          is_source ? "-cl-std=CL1.2 -cl-kernel-arg-info -w"
                    : "-x spir -spir-std=1.2 -cl-kernel-arg-info",
          NULL, NULL) == CL_SUCCESS)
    return (Program *) program;

  CHECK (clGetProgramBuildInfo (
      program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size));
  *log = g_malloc0 (size + 1);
  CHECK (clGetProgramBuildInfo (
      program, device, CL_PROGRAM_BUILD_LOG, size, *log, NULL));
  clReleaseProgram (program);
  return NULL;
}

static gsize
size_of_type (const gchar *name)
{
  static const struct {
    const gchar *name;
    gsize size;
  } scalars[] = {{"char", 1}, {"short", 2}, {"half", 2}, {"int", 4},
      {"float", 4}, {"long", 8}, {"double", 8}};
  const gchar *rest = name + (name[0] == 'u');

  for (guint i = 0; i < G_N_ELEMENTS (scalars); i++) {
    if (g_str_has_prefix (rest, scalars[i].name)) {
      gsize lanes =
          g_ascii_strtoull (rest + strlen (scalars[i].name), NULL, 10);

      return scalars[i].size * (lanes == 3 ? 4 : MAX (lanes, 1));
    }
  }
  misuse ("a parameter has the unknown type %s", name);
}

static Argument
describe_parameter (cl_kernel kernel, guint index)
{
  cl_kernel_arg_address_qualifier space;
  gchar type[256];

  CHECK (clGetKernelArgInfo (kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
      sizeof space, &space, NULL));
  if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE)
    return (Argument){.size = sizeof (gpointer), .is_pointer = TRUE};
  CHECK (clGetKernelArgInfo (
      kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL));
  return (Argument){.size = size_of_type (type)};
}

Function *
function_new (Program *program, const gchar *name,
    ze_kernel_properties_t *properties, GArray *parameters)
{
  cl_kernel kernel = clCreateKernel ((cl_program) program, name, NULL);
  gsize required[3];
  cl_ulong local_memory;

  if (!kernel)
    return NULL;
  CHECK (clGetKernelInfo (kernel, CL_KERNEL_NUM_ARGS,
      sizeof properties->numKernelArgs, &properties->numKernelArgs, NULL));
  CHECK (clGetKernelWorkGroupInfo (kernel, device,
      CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL));
  CHECK (clGetKernelWorkGroupInfo (kernel, device, CL_KERNEL_LOCAL_MEM_SIZE,
      sizeof local_memory, &local_memory, NULL));
  properties->requiredGroupSizeX = (guint32) required[0];
  properties->requiredGroupSizeY = (guint32) required[1];
  properties->requiredGroupSizeZ = (guint32) required[2];
  properties->localMemSize = (guint32) local_memory;
  for (guint i = 0; i < properties->numKernelArgs; i++) {
    Argument parameter = describe_parameter (kernel, i);

    g_array_append_val (parameters, parameter);
  }
  return (Function *) kernel;
}

void
function_free (Function *function)
{
  CHECK (clReleaseKernel ((cl_kernel) function));
}

void
function_run (Function *function, const GArray *arguments,
    const gsize global[3], const gsize local[3])
{
  cl_kernel kernel = (cl_kernel) function;

  for (guint i = 0; i < arguments->len; i++) {
    const Argument *argument = &g_array_index (arguments, Argument, i);
    gpointer pointer;

    memcpy (&pointer, argument->bytes, sizeof pointer);
    if (argument->is_pointer)
      CHECK (clSetKernelArgSVMPointer (kernel, i, pointer));
    else
      CHECK (clSetKernelArg (kernel, i, argument->size, argument->bytes));
  }
  CHECK (clEnqueueNDRangeKernel (
      queue, kernel, 3, NULL, global, local, 0, NULL, NULL));
  CHECK (clFinish (queue));
}
