#include "backends/opencl/compile.h"

#include "backends/common/signals.h"

/* -w, because some compilers count their warnings on the process's stderr. */
#define OPTIONS "-cl-std=CL1.2 -w"
#define EXACT_DIVIDE " -cl-fp32-correctly-rounded-divide-sqrt"

static cl_program
create_program (
    GvSession *session, const GvUnit *unit, GBytes *binary, cl_int *status)
{
  const gchar *text = unit->text;
  const guchar *data;
  gsize size;

  if (!binary && unit->spirv) {
    data = g_bytes_get_data (unit->spirv->code, &size);
    return gv_cl.CreateProgramWithIL (session->context, data, size, status);
  }
  if (!binary)
    return gv_cl.CreateProgramWithSource (
        session->context, 1, &text, NULL, status);
  data = g_bytes_get_data (binary, &size);
  return gv_cl.CreateProgramWithBinary (
      session->context, 1, &session->device, &size, &data, NULL, status);
}

static gchar *
read_log (GvSession *session, cl_program program)
{
  gsize size = 0;
  gchar *log;

  if (gv_cl.GetProgramBuildInfo (program, session->device, CL_PROGRAM_BUILD_LOG,
          0, NULL, &size) != CL_SUCCESS)
    size = 0;
  log = g_malloc0 (size + 1);
  gv_cl.GetProgramBuildInfo (
      program, session->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
  return g_strstrip (log);
}

static gboolean
build (GvSession *session, cl_program program, GError **error)
{
  g_autofree gchar *log = NULL;
  cl_int status = gv_cl.BuildProgram (program, 1, &session->device,
      session->info.limits.exact_divide ? OPTIONS EXACT_DIVIDE : OPTIONS, NULL,
      NULL);

  /* NVIDIA reports what its assembler refuses as an invalid binary. */
  if (status != CL_BUILD_PROGRAM_FAILURE && status != CL_INVALID_BINARY)
    return gv_cl_check (status, "build a program", error);
  log = read_log (session, program);
  return gv_fail (error, GV_ERROR_BUILD, "the compiler of %s failed:\n%s",
      session->info.name, *log ? log : "it left no log");
}

static gboolean
create_kernel (GvSession *session, cl_program program, const gchar *name,
    GvClKernel *kernel, GError **error)
{
  cl_int status;

  kernel->handle = gv_cl.CreateKernel (program, name, &status);
  if (status == CL_INVALID_KERNEL_NAME)
    return gv_fail (
        error, GV_ERROR_BUILD, "the program has no kernel named %s", name);
  if (status == CL_SUCCESS)
    status = gv_cl.GetKernelWorkGroupInfo (kernel->handle, session->device,
        CL_KERNEL_WORK_GROUP_SIZE, sizeof kernel->max_group_size,
        &kernel->max_group_size, NULL);
  if (status == CL_SUCCESS)
    status = gv_cl.GetKernelWorkGroupInfo (kernel->handle, session->device,
        CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof kernel->required_group,
        kernel->required_group, NULL);
  return gv_cl_check (status, "create a kernel", error);
}

/* NULL if the driver has none to give. */
static GBytes *
read_binary (cl_program program)
{
  g_autofree guchar *data = NULL;
  gsize size = 0;

  if (gv_cl.GetProgramInfo (program, CL_PROGRAM_BINARY_SIZES, sizeof size,
          &size, NULL) != CL_SUCCESS)
    return NULL;
  data = g_try_malloc0 (size);
  if (!data ||
      gv_cl.GetProgramInfo (
          program, CL_PROGRAM_BINARIES, sizeof data, &data, NULL) != CL_SUCCESS)
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&data), size);
}

static void
destroy_code (GvCode *code)
{
  for (guint i = 0; i < code->n_kernels; i++)
    g_clear_pointer (&code->kernels[i].handle, gv_cl.ReleaseKernel);
  g_clear_pointer (&code->program, gv_cl.ReleaseProgram);
  g_free (code);
}

GvCode *
gv_cl_compile (GvSession *session, const GvUnit *unit, GBytes *binary,
    GBytes **new_binary, GError **error)
{
  guint n_kernels = g_strv_length ((gchar **) unit->kernels);
  GvCode *code = g_malloc0 (sizeof *code + n_kernels * sizeof (GvClKernel));
  cl_int status;
  gboolean ok;

  gv_signals_save ();
  code->n_kernels = n_kernels;
  code->program = create_program (session, unit, binary, &status);
  ok = gv_cl_check (status, "create a program", error) &&
      build (session, code->program, error);
  for (guint i = 0; ok && i < n_kernels; i++)
    ok = create_kernel (
        session, code->program, unit->kernels[i], &code->kernels[i], error);
  if (!binary && new_binary)
    *new_binary = ok ? read_binary (code->program) : NULL;
  if (!ok)
    g_clear_pointer (&code, destroy_code);
  gv_signals_restore ();
  return code;
}

gsize
gv_cl_group_limit (GvSession *session, const GvCode *code)
{
  gsize limit = 0;

  for (guint i = 0; i < code->n_kernels; i++) {
    const GvClKernel *kernel = &code->kernels[i];
    const gsize *required = kernel->required_group;

    if (required[0] * required[1] * required[2] > kernel->max_group_size &&
        (!limit || kernel->max_group_size < limit))
      limit = kernel->max_group_size;
  }
  return session->misstates_group_limits ? 0 : limit;
}

void
gv_cl_release (GvSession *session, GvCode *code)
{
  if (code->last_use > session->finished)
    session->late_code = g_slist_prepend (session->late_code, code);
  else
    destroy_code (code);
}
