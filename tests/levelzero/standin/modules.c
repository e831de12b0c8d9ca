/* Modules and their build logs. A native binary is a digest, a byte that says
 * whether source or LLVM bitcode follows, and then that. */
#include "driver.h"

#include <string.h>

#define FORMAT_OPENCL_C ((ze_module_format_t) 3)
#define DIGEST_SIZE 32 /* MD5, in hex */
#define HEADER_SIZE (DIGEST_SIZE + 1)

#define SPIRV_HEADER_WORDS 5
#define SPIRV_OP_CAPABILITY (2 << 16 | 17)
#define SPIRV_CAPABILITY_FLOAT64 10

typedef struct {
  Object base;
  gchar *text;
} Log;

static void
log_clear (Object *object)
{
  g_free (((Log *) object)->text);
}

static void
module_clear (Object *object)
{
  g_bytes_unref (((Module *) object)->binary);
}

static const Kind log_kind = {"build log", sizeof (Log), log_clear};
const Kind module_kind = {"module", sizeof (Module), module_clear};

static gchar *
digest_of (const guint8 *binary, gsize size)
{
  return g_compute_checksum_for_data (
      G_CHECKSUM_MD5, binary + DIGEST_SIZE, size - DIGEST_SIZE);
}

static GBytes *
make_binary (gconstpointer code, gsize size, gboolean is_source)
{
  guint8 *binary = g_malloc (HEADER_SIZE + size);
  g_autofree gchar *digest = NULL;

  binary[DIGEST_SIZE] = (guint8) is_source;
  memcpy (binary + HEADER_SIZE, code, size);
  digest = digest_of (binary, HEADER_SIZE + size);
  memcpy (binary, digest, DIGEST_SIZE);
  return g_bytes_new_take (binary, HEADER_SIZE + size);
}

static gboolean
needs_fp64 (const ze_module_desc_t *desc)
{
  const guint32 *words = (gconstpointer) desc->pInputModule;

  for (gsize i = SPIRV_HEADER_WORDS;
       i + 1 < desc->inputSize / 4 && words[i] == SPIRV_OP_CAPABILITY; i += 2) {
    if (words[i + 1] == SPIRV_CAPABILITY_FLOAT64)
      return TRUE;
  }
  return FALSE;
}

static GBytes *
binary_from (const ze_module_desc_t *desc, gchar **log)
{
  const guint8 *input = desc->pInputModule;
  gsize size = desc->inputSize;
  g_autoptr (GBytes) bitcode = NULL;

  if (desc->format == ZE_MODULE_FORMAT_NATIVE) {
    g_autofree gchar *digest = NULL;

    if (size <= HEADER_SIZE || input[DIGEST_SIZE] > 1) {
      *log = g_strdup ("this is no native binary");
      return NULL;
    }
    digest = digest_of (input, size);
    REQUIRE (memcmp (digest, input, DIGEST_SIZE) == 0,
        "a corrupt native binary, which a real driver might run");
    return g_bytes_new (input, size);
  }
  REQUIRE (desc->pBuildFlags &&
          strstr (desc->pBuildFlags, "-cl-fp32-correctly-rounded-divide-sqrt"),
      "a build that lets division round wrongly");
  if (desc->format == FORMAT_OPENCL_C) {
    REQUIRE (input[size - 1] == '\0', "source without its NUL");
    return make_binary (input, size, TRUE);
  }
  if (standin.flags & STANDIN_NO_FP64 && needs_fp64 (desc)) {
    *log = g_strdup ("this device has no fp64");
    return NULL;
  }
  bitcode = spirv_to_bitcode (input, size);
  return make_binary (
      g_bytes_get_data (bitcode, NULL), g_bytes_get_size (bitcode), FALSE);
}

/* Programs are kept: loading one again would take most of a test's time. */
static Program *
program_from (GBytes *binary, gchar **log)
{
  static GHashTable *programs;
  Program *program;
  gsize size;
  const guint8 *data = g_bytes_get_data (binary, &size);
  g_autoptr (GBytes) code =
      g_bytes_new_from_bytes (binary, HEADER_SIZE, size - HEADER_SIZE);

  if (!programs)
    programs = g_hash_table_new (g_bytes_hash, g_bytes_equal);
  program = g_hash_table_lookup (programs, binary);
  if (!program && (program = program_new (code, data[DIGEST_SIZE], log)))
    g_hash_table_insert (programs, g_bytes_ref (binary), program);
  return program;
}

static ze_result_t
module_create (ze_context_handle_t context_handle, ze_device_handle_t device,
    const ze_module_desc_t *desc, ze_module_handle_t *handle,
    ze_module_build_log_handle_t *log_handle)
{
  ENTER ();
  Context *context = object_get (&context_kind, context_handle);
  g_autoptr (GBytes) binary = NULL;
  g_autofree gchar *text = NULL;
  Program *program;
  Module *module;

  if (desc->format == FORMAT_OPENCL_C && !(standin.flags & STANDIN_COMPILES))
    return ZE_RESULT_ERROR_INVALID_ENUMERATION;
  take_signal_handlers ();
  binary = binary_from (desc, &text);
  program = binary ? program_from (binary, &text) : NULL;
  if (log_handle) {
    Log *log = object_new (&log_kind, NULL);

    log->text = g_strdup (text ? text : "");
    *log_handle = log->base.handle;
  }
  if (!program)
    return ZE_RESULT_ERROR_MODULE_BUILD_FAILURE;

  module = object_new (&module_kind, context);
  module->program = program;
  module->binary = g_steal_pointer (&binary);
  *handle = module->base.handle;
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
give (gconstpointer data, gsize data_size, gsize *size, gpointer out)
{
  if (out) {
    REQUIRE (*size >= data_size, "room for %zu of %zu bytes", *size, data_size);
    memcpy (out, data, data_size);
  }
  *size = data_size;
  return ZE_RESULT_SUCCESS;
}

static ze_result_t
module_get_native_binary (ze_module_handle_t handle, gsize *size, guint8 *out)
{
  ENTER ();
  const Module *module = object_get (&module_kind, handle);

  return give (g_bytes_get_data (module->binary, NULL),
      g_bytes_get_size (module->binary), size, out);
}

static ze_result_t
module_destroy (ze_module_handle_t handle)
{
  return object_destroy (&module_kind, handle, __func__);
}

static ze_result_t
log_get_string (ze_module_build_log_handle_t handle, gsize *size, gchar *out)
{
  ENTER ();
  const Log *log = object_get (&log_kind, handle);

  return give (log->text, strlen (log->text) + 1, size, out);
}

static ze_result_t
log_destroy (ze_module_build_log_handle_t handle)
{
  return object_destroy (&log_kind, handle, __func__);
}

TABLE (Module, module, .pfnCreate = module_create, .pfnDestroy = module_destroy,
    .pfnGetNativeBinary = module_get_native_binary);
TABLE (ModuleBuildLog, module_build_log, .pfnGetString = log_get_string,
    .pfnDestroy = log_destroy);
