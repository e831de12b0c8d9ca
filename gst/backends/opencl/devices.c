#include "backends/opencl/devices.h"

#include <string.h>

#include "backends/common/library.h"
#include "backends/common/signals.h"

#define SPIRV_1 "SPIR-V_1."
#define NO_IMPORT "the OpenCL driver does not import dma-bufs"

/* Queries of one device. The first failure sticks. */
typedef struct {
  cl_device_id device;
  cl_int status;
} Query;

static void
read_value (Query *query, cl_device_info what, gsize size, gpointer value)
{
  if (query->status == CL_SUCCESS)
    query->status =
        gv_cl.GetDeviceInfo (query->device, what, size, value, NULL);
}

static cl_uint
read_uint (Query *query, cl_device_info what)
{
  cl_uint value = 0;

  read_value (query, what, sizeof value, &value);
  return value;
}

static cl_ulong
read_ulong (Query *query, cl_device_info what)
{
  cl_ulong value = 0;

  read_value (query, what, sizeof value, &value);
  return value;
}

static gsize
read_size (Query *query, cl_device_info what)
{
  gsize value = 0;

  read_value (query, what, sizeof value, &value);
  return value;
}

/* Empty after a failure. */
static gchar *
read_text (Query *query, cl_device_info what)
{
  gsize size = 0;
  g_autofree gchar *text = NULL;

  if (query->status == CL_SUCCESS)
    query->status = gv_cl.GetDeviceInfo (query->device, what, 0, NULL, &size);
  text = g_malloc0 (size + 1);
  read_value (query, what, size, text);
  return g_utf8_make_valid (g_strstrip (text), -1);
}

static gboolean
has_extension (Query *query, const gchar *name)
{
  g_autofree gchar *text = read_text (query, CL_DEVICE_EXTENSIONS);
  g_auto (GStrv) names = g_strsplit (text, " ", -1);

  return g_strv_contains ((const gchar *const *) names, name);
}

cl_int
gv_cl_find_extension (cl_device_id device, const gchar *name, gboolean *found)
{
  Query query = {device};

  *found = has_extension (&query, name);
  return query.status;
}

static guint
read_simd_width (Query *query)
{
  gsize sizes[16] = {1};

  if (has_extension (query, "cl_nv_device_attribute_query"))
    return read_uint (query, CL_DEVICE_WARP_SIZE_NV);
  if (has_extension (query, "cl_amd_device_attribute_query"))
    return read_uint (query, CL_DEVICE_WAVEFRONT_WIDTH_AMD);
  if (has_extension (query, "cl_intel_required_subgroup_size"))
    read_value (query, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes);
  return sizes[0];
}

static void
read_limits (Query *query, GvDeviceInfo *info)
{
  GvLimits *limits = &info->limits;
  cl_device_fp_config f32 = read_ulong (query, CL_DEVICE_SINGLE_FP_CONFIG);

  limits->compute_units = read_uint (query, CL_DEVICE_MAX_COMPUTE_UNITS);
  limits->simd_width =
      info->type == GV_DEVICE_GPU ? read_simd_width (query) : 1;
  limits->max_group_size = read_size (query, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  limits->local_memory = read_ulong (query, CL_DEVICE_LOCAL_MEM_SIZE);
  limits->max_argument_bytes = read_size (query, CL_DEVICE_MAX_PARAMETER_SIZE);
  limits->max_allocation = read_ulong (query, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  limits->global_memory = read_ulong (query, CL_DEVICE_GLOBAL_MEM_SIZE);
  limits->fp64 = has_extension (query, "cl_khr_fp64");
  limits->exact_divide = (f32 & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
  limits->subnormals = (f32 & CL_FP_DENORM) != 0;
}

static gboolean
is_intel_gpu (const GvDeviceInfo *info)
{
  return info->type == GV_DEVICE_GPU && info->vendor_id == GV_VENDOR_INTEL;
}

/* Intel's versions are year, week and a long build number; Mesa's are not. */
gdouble
gv_cl_intel_release (const GvDeviceInfo *info)
{
  if (!is_intel_gpu (info) ||
      !g_regex_match_simple (" \\d+\\.\\d+\\.\\d{5,}$", info->driver, 0, 0))
    return 0;
  return g_ascii_strtod (strrchr (info->driver, ' '), NULL);
}

static gboolean
can_access (Query *query, cl_device_info kind)
{
  return (read_ulong (query, kind) & CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL) !=
      0;
}

static void
read_memory_modes (Query *query, GvDeviceInfo *info)
{
  GvMemoryMode best = info->unified ? GV_MEMORY_SHARED : GV_MEMORY_DEVICE;

  info->memory_modes = 1U << GV_MEMORY_BUFFER;
  info->default_memory = GV_MEMORY_BUFFER;
  /* Every USM mode keeps its scratch in device memory. */
  if (!has_extension (query, "cl_intel_unified_shared_memory") ||
      !can_access (query, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL))
    return;
  if (can_access (query, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL))
    info->memory_modes |= 1U << GV_MEMORY_HOST | 1U << GV_MEMORY_DEVICE;
  /* On a discrete GPU, shared memory migrates through the driver's SIGSEGV
   * handler, which cannot stay: the handlers are the application's. */
  if (info->unified &&
      can_access (query, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL))
    info->memory_modes |= 1U << GV_MEMORY_SHARED;

  /* On Intel's GPUs USM saves the maps and unmaps, and is known to pin. */
  if (is_intel_gpu (info) && info->memory_modes & 1U << best)
    info->default_memory = best;
}

static void
read_identity (Query *query, GvDeviceInfo *info)
{
  g_autofree gchar *name = read_text (query, CL_DEVICE_NAME);
  g_autofree gchar *vendor = read_text (query, CL_DEVICE_VENDOR);
  g_autofree gchar *version = read_text (query, CL_DRIVER_VERSION);
  cl_device_type type = read_ulong (query, CL_DEVICE_TYPE);
  gchar platform[256] = "";

  if (query->status == CL_SUCCESS)
    query->status = gv_cl.GetPlatformInfo (info->handles[GV_CL_PLATFORM],
        CL_PLATFORM_NAME, sizeof platform, platform, NULL);
  g_strlcpy (info->name, *name ? name : "unnamed device", sizeof info->name);
  g_strlcpy (info->vendor, vendor, sizeof info->vendor);
  g_snprintf (info->driver, sizeof info->driver, "%s %s", platform, version);

  info->vendor_id = read_uint (query, CL_DEVICE_VENDOR_ID);
  if (has_extension (query, "cl_intel_device_attribute_query"))
    info->device_id = read_uint (query, CL_DEVICE_ID_INTEL);
  if (type & CL_DEVICE_TYPE_GPU)
    info->type = GV_DEVICE_GPU;
  else if (type & CL_DEVICE_TYPE_CPU)
    info->type = GV_DEVICE_CPU;
  else
    info->type = GV_DEVICE_ACCELERATOR;
  info->unified = read_uint (query, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
}

/* PoCL names its LLVM in the platform's version. */
static void
read_compiler (Query *query, GvDeviceInfo *info)
{
  gchar platform[1024] = "";

  if (query->status == CL_SUCCESS)
    query->status = gv_cl.GetPlatformInfo (info->handles[GV_CL_PLATFORM],
        CL_PLATFORM_VERSION, sizeof platform, platform, NULL);
  g_strlcpy (info->compiler, platform, sizeof info->compiler);
  if (is_intel_gpu (info))
    gv_append_igc_build (info->compiler, sizeof info->compiler);
}

/* Older drivers refuse the question. The answer is like "SPIR-V_1.2 ". */
static guint
read_spirv_version (Query *query, const GvDeviceInfo *info)
{
  g_autofree gchar *opencl = read_text (query, CL_DEVICE_VERSION);
  guint newest = 0;

  if (!gv_cl.CreateProgramWithIL || strcmp (opencl, "OpenCL 2.1") < 0 ||
      read_uint (query, CL_DEVICE_ADDRESS_BITS) != 64)
    return 0;

  g_autofree gchar *versions = read_text (query, CL_DEVICE_IL_VERSION);
  for (const gchar *at = versions; (at = strstr (at, SPIRV_1));) {
    at += strlen (SPIRV_1);
    if (g_ascii_isdigit (*at))
      newest = MAX (newest, GV_SPIRV_VERSION (1, g_ascii_digit_value (*at)));
  }
  return newest && g_str_has_prefix (info->driver, "Intel")
      ? MAX (newest, GV_SPIRV_OF_INTEL)
      : newest;
}

/* The query is a new one, so that its failure leaves the device usable. */
static const gchar *
check_handle_types (cl_device_id device)
{
  Query query = {device};
  cl_uint types[64] = {0};

  read_value (&query, GV_CL_IMPORT_HANDLE_TYPES, sizeof types, types);
  if (query.status != CL_SUCCESS)
    return "the OpenCL driver does not say whether it imports dma-bufs";
  for (guint i = 0; i < G_N_ELEMENTS (types); i++) {
    if (types[i] == GV_CL_DMA_BUF)
      return NULL;
  }
  return NO_IMPORT;
}

static const gchar *
find_import_problem (Query *query, const GvDeviceInfo *info)
{
  const gdouble intel_release = gv_cl_intel_release (info);
  const gchar *problem = NULL;

  /* Intel's driver imported for a year before it said so, in 23.30. */
  if (has_extension (query, "cl_khr_external_memory"))
    problem = check_handle_types (query->device);
  else if (intel_release == 0)
    problem = NO_IMPORT;
  else if (intel_release < 22.20)
    problem = "Intel's OpenCL driver imports dma-bufs only from 22.20";
  if (!problem && !gv_cl.CreateBufferWithProperties)
    return "the OpenCL loader is older than 3.0, so it cannot import dma-bufs";
  return problem;
}

static const gchar *
find_problem (Query *query)
{
  g_autofree gchar *profile = read_text (query, CL_DEVICE_PROFILE);
  g_autofree gchar *version = read_text (query, CL_DEVICE_VERSION);

  if (g_str_has_prefix (version, "OpenCL 1.0") ||
      g_str_has_prefix (version, "OpenCL 1.1"))
    return "its driver is older than OpenCL 1.2; install a newer one";
  if (!read_uint (query, CL_DEVICE_AVAILABLE))
    return "its driver reports it as unavailable; choose another device";
  if (!read_uint (query, CL_DEVICE_COMPILER_AVAILABLE))
    return "its driver has no compiler; install the driver's compiler package";
  if (!read_uint (query, CL_DEVICE_ENDIAN_LITTLE))
    return "it is big-endian; choose another device";
  if (g_str_equal (profile, "EMBEDDED_PROFILE") &&
      !has_extension (query, "cles_khr_int64"))
    return "it has no 64-bit integers; choose another device";
  return "";
}

static void
add_device (GArray *devices, cl_platform_id platform, cl_device_id device)
{
  Query query = {device};
  GvDeviceInfo info = {
      .backend = &gv_backend_opencl,
      .handles = {[GV_CL_PLATFORM] = platform, [GV_CL_DEVICE] = device},
  };
  g_autoptr (GError) error = NULL;
  const gchar *problem;

  read_identity (&query, &info);
  info.hides_kills = is_intel_gpu (&info);
  read_compiler (&query, &info);
  read_limits (&query, &info);
  read_memory_modes (&query, &info);
  info.spirv_version = read_spirv_version (&query, &info);
  info.import_problem = find_import_problem (&query, &info);
  problem = find_problem (&query);
  if (!gv_cl_check (query.status, "describe the device", &error))
    problem = error->message;
  g_strlcpy (info.problem, problem, sizeof info.problem);
  g_array_append_val (devices, info);
}

static cl_int
add_platform (GArray *devices, cl_platform_id platform)
{
  g_autofree cl_device_id *ids = NULL;
  cl_uint count = 0;
  cl_int status =
      gv_cl.GetDeviceIDs (platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count);

  if (status != CL_SUCCESS || count == 0)
    return status == CL_DEVICE_NOT_FOUND ? CL_SUCCESS : status;
  ids = g_new0 (cl_device_id, count);
  status = gv_cl.GetDeviceIDs (platform, CL_DEVICE_TYPE_ALL, count, ids, NULL);
  for (cl_uint i = 0; status == CL_SUCCESS && i < count; i++)
    add_device (devices, platform, ids[i]);
  return status;
}

/* A broken platform does not hide the others. Returns the last failure. */
static cl_int
add_platforms (GArray *devices)
{
  g_autofree cl_platform_id *ids = NULL;
  cl_uint count = 0;
  cl_int status = gv_cl.GetPlatformIDs (0, NULL, &count);

  if (status != CL_SUCCESS || count == 0)
    return status == CL_PLATFORM_NOT_FOUND_KHR ? CL_SUCCESS : status;
  ids = g_new0 (cl_platform_id, count);
  status = gv_cl.GetPlatformIDs (count, ids, NULL);
  if (status != CL_SUCCESS)
    return status;
  for (cl_uint i = 0; i < count; i++) {
    cl_int result = add_platform (devices, ids[i]);

    if (result != CL_SUCCESS)
      status = result;
  }
  return status;
}

gboolean
gv_cl_enumerate (GArray *devices, GError **error)
{
  guint known = devices->len;
  cl_int status;

  if (!gv_cl_load (error))
    return FALSE;
  gv_signals_save ();
  status = add_platforms (devices);
  gv_signals_restore ();

  if (devices->len > known)
    return TRUE;
  return gv_cl_check (status, "list the devices", error) &&
      gv_fail (error, GV_ERROR_NO_DEVICE,
          "no OpenCL driver offers a device; install one (intel-opencl-icd, "
          "nvidia-opencl-icd, or pocl-opencl-icd for the CPU), and for a GPU "
          "join the group that owns /dev/dri/renderD*. Where Intel's driver is "
          "not packaged, there is mesa-opencl-icd with RUSTICL_ENABLE=iris, "
          "which is untried on a GPU");
}
