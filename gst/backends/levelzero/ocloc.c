#include "backends/levelzero/ocloc.h"

#include "backends/common/library.h"

#include <string.h>

/* libocloc's own header is C++, and its result codes are not in it. */
#define OCLOC_BUILD_FAILURE (-11)

typedef struct {
  guint32 count;
  guint8 **data;
  guint64 *sizes;
  gchar **names;
} Outputs;

typedef struct {
  int (*invoke) (guint n_arguments, const gchar **arguments, guint32 n_sources,
      const gchar **sources, const guint64 *source_sizes,
      const gchar **source_names, guint32 n_headers, const gchar **headers,
      const guint64 *header_sizes, const gchar **header_names,
      guint32 *n_outputs, guint8 ***outputs, guint64 **output_sizes,
      gchar ***output_names);
  int (*free_output) (guint32 *n_outputs, guint8 ***outputs,
      guint64 **output_sizes, gchar ***output_names);
} Ocloc;

static Ocloc ocloc;

static const gchar *const files[] = {
    "libocloc.so", "libocloc_legacy1.so", NULL};
static const GvSymbol symbols[] = {
    {"oclocInvoke", offsetof (Ocloc, invoke)},
    {"oclocFreeOutput", offsetof (Ocloc, free_output)},
};
static GvLibrary library = {
    .files = files,
    .advice = GV_OCLOC_ADVICE,
    .symbols = symbols,
    .n_symbols = G_N_ELEMENTS (symbols),
    .table = &ocloc,
};

gboolean
gv_ocloc_load (GError **error)
{
  return gv_library_load (&library, error);
}

void
gv_ocloc_identify (GvDeviceInfo *info)
{
  gv_library_append_build (&library, info->compiler, sizeof info->compiler);
  gv_append_igc_build (info->compiler, sizeof info->compiler);
}

typedef struct {
  int status;
  GBytes *spirv;
  gchar *log;
} Result;

static void
result_clear (Result *result)
{
  g_clear_pointer (&result->spirv, g_bytes_unref);
  g_clear_pointer (&result->log, g_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Result, result_clear)

/* The build runs as a batch of one. Alone, a failed build would print its
 * command line on standard output, which may be carrying the stream. */
static void
invoke (const gchar *text, const gchar *target, const gchar *options,
    Result *result)
{
  /* It guards each build with signal handlers and a static jump buffer. */
  static GMutex lock;
  g_autofree gchar *batch = g_strdup_printf (
      "-file unit.cl -spv_only -out_dir . %s -options \"%s\"\n", target,
      options);
  const gchar *arguments[] = {"ocloc", "multi", "batch.txt", "-q"};
  const gchar *names[] = {"unit.cl", "batch.txt"};
  const gchar *sources[] = {text, batch};
  const guint64 sizes[] = {strlen (text) + 1, strlen (batch) + 1};
  Outputs out = {0};

  result_clear (result);
  g_mutex_lock (&lock);
  result->status = ocloc.invoke (G_N_ELEMENTS (arguments), arguments,
      G_N_ELEMENTS (sources), sources, sizes, names, 0, NULL, NULL, NULL,
      &out.count, &out.data, &out.sizes, &out.names);
  for (guint i = 0; i < out.count; i++) {
    if (!result->spirv && g_str_has_suffix (out.names[i], ".spv"))
      result->spirv = g_bytes_new (out.data[i], out.sizes[i]);
    else if (!result->log && g_str_has_suffix (out.names[i], "stdout.log"))
      result->log = g_strndup ((const gchar *) out.data[i], out.sizes[i]);
  }
  ocloc.free_output (&out.count, &out.data, &out.sizes, &out.names);
  g_mutex_unlock (&lock);
}

static const gchar *
log_without_banner (const Result *result)
{
  const gchar *log = result->log ? g_strstrip (result->log) : "";
  const gchar *second_line = strchr (log, '\n');

  return second_line && g_str_has_prefix (log, "Auto-detected target")
      ? second_line + 1
      : log;
}

GBytes *
gv_ocloc_compile (const GvDeviceInfo *info, const gchar *text,
    const gchar *options, GError **error)
{
  g_autofree gchar *target =
      g_strdup_printf ("-device 0x%04x", info->device_id);
  g_auto (Result) result = {0};

  if (!gv_ocloc_load (error))
    return NULL;
  invoke (text, target, options, &result);
  /* A device that is newer than the compiler still takes generic SPIR-V. */
  if (result.status != 0 && result.status != OCLOC_BUILD_FAILURE)
    invoke (text,
        info->limits.fp64 ? "-internal_options \"-cl-ext=+cl_khr_fp64\"" : "",
        options, &result);

  if (result.status == 0 && result.spirv && g_bytes_get_size (result.spirv))
    return g_steal_pointer (&result.spirv);
  if (result.status == OCLOC_BUILD_FAILURE)
    gv_fail (error, GV_ERROR_BUILD, "the kernel does not compile:\n%s",
        log_without_banner (&result));
  else
    gv_fail (error, GV_ERROR_NO_DEVICE,
        "libocloc does not work (%d); install Intel's graphics compiler "
        "(packages libigc and libigdfcl), or use backend=opencl: %s",
        result.status, log_without_banner (&result));
  return NULL;
}
