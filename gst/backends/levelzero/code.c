#include "backends/levelzero/code.h"

#include <string.h>

#include "backends/common/signals.h"
#include "backends/levelzero/ocloc.h"
#include "engine/log.h"

/* An extension of Intel's driver from 25.44. */
#define MODULE_FORMAT_OPENCL_C ((ze_module_format_t) 3)

static const gchar *
build_options (const GvDeviceInfo *info)
{
  return info->limits.exact_divide
      ? "-cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt"
      : "-cl-std=CL1.2";
}

static gchar *
take_log (ze_module_build_log_handle_t log)
{
  gsize size = 0;
  gchar *text;

  if (!log)
    return g_strdup ("");
  if (!GV_ZE_CALL (NULL, zeModuleBuildLogGetString, log, &size, NULL))
    size = 0;
  text = g_malloc0 (size + 1);
  if (size > 0)
    gv_ze.zeModuleBuildLogGetString (log, &size, text);
  gv_ze.zeModuleBuildLogDestroy (log);
  return g_strstrip (text);
}

static ze_module_handle_t
create_module (ze_context_handle_t context, const GvDeviceInfo *info,
    ze_module_format_t format, gconstpointer input, gsize size, GError **error)
{
  /* SPIR-V does not say how division rounds, so the options are needed again.
   */
  const ze_module_desc_t desc = {
      .stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
      .format = format,
      .inputSize = size,
      .pInputModule = input,
      .pBuildFlags = build_options (info),
  };
  ze_module_handle_t module = NULL;
  ze_module_build_log_handle_t log_handle = NULL;
  ze_result_t result = gv_ze.zeModuleCreate (
      context, info->handles[GV_ZE_DEVICE], &desc, &module, &log_handle);
  g_autofree gchar *log = take_log (log_handle);

  if (result != ZE_RESULT_SUCCESS && *log)
    gv_fail (error, GV_ERROR_BUILD, "the kernel does not compile:\n%s", log);
  else if (gv_ze_check (result, "zeModuleCreate", error))
    return module;
  return NULL;
}

static ze_module_handle_t
module_from_bytes (
    GvZeSession *self, ze_module_format_t format, GBytes *bytes, GError **error)
{
  return create_module (self->context, &self->info, format,
      g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), error);
}

/* No query tells, and the validation layer refuses the format: so try it. */
static gboolean
driver_compiles (ze_context_handle_t context, const GvDeviceInfo *info)
{
  static const gchar text[] = "kernel void k (global int *x) { *x = 0; }";
  ze_module_handle_t module = create_module (
      context, info, MODULE_FORMAT_OPENCL_C, text, sizeof text, NULL);

  if (module)
    gv_ze.zeModuleDestroy (module);
  return module != NULL;
}

gboolean
gv_ze_find_compiler (const GvDeviceInfo *info, GError **error)
{
  const ze_context_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
  g_autoptr (GError) no_ocloc = NULL;
  ze_context_handle_t context;
  gboolean found = gv_ocloc_load (&no_ocloc);

  if (!found &&
      GV_ZE_CALL (NULL, zeContextCreate, info->handles[GV_ZE_DRIVER], &desc,
          &context)) {
    found = driver_compiles (context, info);
    gv_ze.zeContextDestroy (context);
  }
  if (!found)
    g_propagate_error (error, g_steal_pointer (&no_ocloc));
  return found;
}

static ze_module_handle_t
module_from_text (GvZeSession *self, const gchar *text, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (GBytes) spirv = gv_ocloc_compile (
      &self->info, text, build_options (&self->info), &failure);

  if (spirv)
    return module_from_bytes (self, ZE_MODULE_FORMAT_IL_SPIRV, spirv, error);
  if (failure->code == GV_ERROR_NO_DEVICE &&
      driver_compiles (self->context, &self->info)) {
    GV_LOG (GV_LOG_PLAN, "the driver compiles, since: %s", failure->message);
    return create_module (self->context, &self->info, MODULE_FORMAT_OPENCL_C,
        text, strlen (text) + 1, error);
  }
  g_propagate_error (error, g_steal_pointer (&failure));
  return NULL;
}

static GBytes *
native_binary (ze_module_handle_t module)
{
  g_autofree guint8 *binary = NULL;
  gsize size = 0;

  if (!GV_ZE_CALL (NULL, zeModuleGetNativeBinary, module, &size, NULL) ||
      size == 0)
    return NULL;
  binary = g_malloc (size);
  if (!GV_ZE_CALL (NULL, zeModuleGetNativeBinary, module, &size, binary))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&binary), size);
}

static gboolean
create_kernel (GvZeSession *self, ze_module_handle_t module, const gchar *name,
    GvZeKernel *kernel, GError **error)
{
  const ze_kernel_desc_t desc = {
      .stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = name};
  ze_kernel_properties_t *properties = &kernel->properties;
  ze_kernel_handle_t handle = NULL;
  ze_result_t result = gv_ze.zeKernelCreate (module, &desc, &handle);

  if (result == ZE_RESULT_ERROR_INVALID_KERNEL_NAME)
    return gv_fail (error, GV_ERROR_BUILD, "there is no kernel named %s", name);
  if (result == ZE_RESULT_ERROR_INVALID_MODULE_UNLINKED)
    return gv_fail (error, GV_ERROR_BUILD,
        "kernel %s calls a function that is declared but not defined", name);
  if (!gv_ze_check (result, "zeKernelCreate", error))
    return FALSE;

  kernel->handle = handle;
  properties->stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES;
  if (!GV_ZE_CALL (error, zeKernelGetProperties, handle, properties))
    return FALSE;
  GV_LOG (GV_LOG_PLAN, "%s: SIMD %u, %u bytes of local memory, %u spilled",
      name, properties->maxSubgroupSize, properties->localMemSize,
      properties->spillMemSize);
  if (properties->localMemSize > self->info.limits.local_memory)
    return gv_fail (error, GV_ERROR_BUILD,
        "kernel %s needs %u bytes of local memory, and the device has %zu",
        name, properties->localMemSize, self->info.limits.local_memory);
  return TRUE;
}

static GvZeCode *
build (GvZeSession *self, const GvUnit *unit, GBytes *binary, GError **error)
{
  guint n_kernels = g_strv_length ((gchar **) unit->kernels);
  GvZeCode *code =
      g_malloc0 (sizeof *code + n_kernels * sizeof code->kernels[0]);
  gboolean ok;

  code->n_kernels = n_kernels;
  if (binary)
    code->module =
        module_from_bytes (self, ZE_MODULE_FORMAT_NATIVE, binary, error);
  else if (unit->spirv)
    code->module = module_from_bytes (
        self, ZE_MODULE_FORMAT_IL_SPIRV, unit->spirv->code, error);
  else
    code->module = module_from_text (self, unit->text, error);
  ok = code->module != NULL;
  for (guint i = 0; ok && i < n_kernels; i++)
    ok = create_kernel (
        self, code->module, unit->kernels[i], &code->kernels[i], error);
  if (!ok)
    g_clear_pointer (&code, gv_ze_code_destroy);
  return code;
}

GvCode *
gv_ze_compile (GvSession *session, const GvUnit *unit, GBytes *binary,
    GBytes **new_binary, GError **error)
{
  GvZeCode *code;

  gv_signals_save ();
  code = build ((GvZeSession *) session, unit, binary, error);
  if (!binary)
    *new_binary = code ? native_binary (code->module) : NULL;
  gv_signals_restore ();
  return (GvCode *) code;
}

void
gv_ze_code_destroy (GvZeCode *code)
{
  for (guint i = 0; i < code->n_kernels; i++) {
    if (code->kernels[i].handle)
      gv_ze.zeKernelDestroy (code->kernels[i].handle);
  }
  if (code->module)
    gv_ze.zeModuleDestroy (code->module);
  g_free (code);
}
