#include "engine/language/chain.h"

#include <string.h>

#include "engine/language/files/files.h"
#include "engine/log.h"
#include "engine/spirv/read.h"

#define STEP_PLACE "step %u (`%s`, at position %u of op): "

GvChain *
gv_chain_new (void)
{
  GvChain *chain = g_atomic_rc_box_new0 (GvChain);

  chain->steps = g_ptr_array_new_with_free_func ((GDestroyNotify) gv_step_free);
  chain->inputs = 1;
  chain->files = g_ptr_array_new_with_free_func (g_free);
  chain->warnings = g_ptr_array_new_with_free_func (g_free);
  return chain;
}

GvChain *
gv_chain_ref (GvChain *chain)
{
  return g_atomic_rc_box_acquire (chain);
}

static void
clear_chain (gpointer data)
{
  GvChain *chain = data;

  g_ptr_array_unref (chain->steps);
  g_ptr_array_unref (chain->files);
  g_ptr_array_unref (chain->warnings);
}

void
gv_chain_unref (GvChain *chain)
{
  g_atomic_rc_box_release_full (chain, clear_chain);
}

gboolean
gv_chain_has (const GvChain *chain, guint first, GvStepFlags flag)
{
  for (guint i = first; i < chain->steps->len; i++) {
    if (gv_chain_step (chain, i)->info->flags & flag)
      return TRUE;
  }
  return FALSE;
}

guint
gv_chain_inputs (const GvChain *chain, guint present)
{
  const guint all = chain->inputs | present;

  if (!gv_chain_has (chain, 0, GV_STEP_STACKS))
    return chain->inputs;
  return all == 1 ? all | 1U << 1 : all;
}

gboolean
gv_chain_names_type (const GvChain *chain, GvType type)
{
  for (guint i = 0; i < chain->steps->len; i++) {
    const GPtrArray *operands = gv_chain_step (chain, i)->operands;

    for (guint k = 0; k < operands->len; k++) {
      if (((const GvOperand *) operands->pdata[k])->type == type)
        return TRUE;
    }
  }
  return FALSE;
}

GvType
gv_chain_first_cast (const GvChain *chain)
{
  const GvStep *first = gv_chain_step (chain, 0);

  return first->info->flags & GV_STEP_CASTS ? gv_step_operand (first, 0)->type
                                            : GV_TYPE_NONE;
}

gboolean
gv_step_blame (const GvStep *step, GError **error)
{
  g_prefix_error (error, STEP_PLACE, step->number, step->text, step->column);
  return FALSE;
}

typedef struct {
  GvChain *chain;
  GHashTable *given;
  gsize max_values;
  GHashTable *arrays; /* by path, so that a file named twice is read once */
} Loader;

static gchar *
describe_file (const gchar *name, const GvArray *array)
{
  GString *text = g_string_new (NULL);

  g_string_printf (
      text, "file \"%s\": %zu", name, array->rank > 0 ? array->shape[0] : 1);
  for (guint axis = 1; axis < array->rank; axis++)
    g_string_append_printf (text, " x %zu", array->shape[axis]);
  g_string_append_printf (text, " of %s", gv_types[array->type].name);
  if (array->skipped)
    g_string_append_printf (text, "; skipped %s", array->skipped);
  return g_string_free (text, FALSE);
}

static void
report_file (GvChain *chain, const GvStep *step, const GvOperand *operand)
{
  g_autofree gchar *name = g_filename_display_name (operand->path);
  gchar *description = describe_file (name, operand->array);

  GV_LOG (GV_LOG_PLAN, "%s", description);
  g_ptr_array_add (chain->files, description);
  for (GStrv doubt = operand->array->doubts; doubt && *doubt; doubt++) {
    g_autofree gchar *warning = g_strdup_printf (STEP_PLACE "file \"%s\": %s",
        step->number, step->text, step->column, name, *doubt);

    GV_LOG (GV_LOG_PLAN, "%s", warning);
    g_ptr_array_add (chain->warnings, g_utf8_make_valid (warning, -1));
  }
}

static gboolean
load_array (
    Loader *loader, const GvStep *step, GvOperand *operand, GError **error)
{
  GvArray *known = g_hash_table_lookup (loader->arrays, operand->path);
  if (known) {
    operand->array = gv_array_ref (known);
    return TRUE;
  }

  GBytes *bytes =
      loader->given ? g_hash_table_lookup (loader->given, operand->path) : NULL;
  operand->array = bytes
      ? gv_bytes_read_array (operand->path, bytes, loader->max_values, error)
      : gv_file_read_array (operand->path, loader->max_values, error);
  if (!operand->array)
    return FALSE;
  g_hash_table_insert (loader->arrays, operand->path, operand->array);
  report_file (loader->chain, step, operand);
  return TRUE;
}

static gboolean
load_text (GvOperand *operand, GError **error)
{
  static const gchar utf8_bom[] = "\xef\xbb\xbf";
  gsize size;
  g_autofree gchar *text =
      gv_file_read (operand->path, GV_MAX_KERNEL_SIZE, &size, error);

  if (!text)
    return FALSE;
  if (strlen (text) != size)
    return gv_fail (error, GV_ERROR_FILE,
        "%s holds a NUL byte; save OpenCL C source as UTF-8 text, and end the "
        "name of SPIR-V in .spv",
        operand->path);

  const gsize skipped =
      g_str_has_prefix (text, utf8_bom) ? strlen (utf8_bom) : 0;
  operand->text = g_strdup (text + skipped);
  return TRUE;
}

static gboolean
load_spirv (const GvStep *step, GvOperand *operand, GError **error)
{
  g_autofree gchar *name = g_filename_display_name (operand->path);
  gsize size;
  g_autofree gchar *bytes =
      gv_file_read (operand->path, GV_MAX_SPIRV_SIZE, &size, error);

  if (!bytes)
    return FALSE;
  operand->spirv = gv_spirv_read (bytes, size, error);
  if (operand->spirv)
    return step->info->check (step, error);
  g_prefix_error (error, "file \"%s\": ", name);
  return FALSE;
}

static gboolean
load_kernel (const GvStep *step, GError **error)
{
  GvOperand *source = (GvOperand *) gv_step_operand (step, 0);
  const gchar *dot = strrchr (source->path, '.');

  if (source->text || source->spirv)
    return TRUE;
  return dot && g_ascii_strcasecmp (dot, ".spv") == 0
      ? load_spirv (step, source, error)
      : load_text (source, error);
}

gboolean
gv_chain_load_kernels (GvChain *chain, GError **error)
{
  for (guint i = 0; i < chain->steps->len; i++) {
    const GvStep *step = gv_chain_step (chain, i);

    if (step->info->flags & GV_STEP_NEEDS_KERNELS && !load_kernel (step, error))
      return gv_step_blame (step, error);
  }
  return TRUE;
}

gboolean
gv_chain_is_only_spirv (const GvChain *chain)
{
  for (guint i = 0; i < chain->steps->len; i++) {
    const GvStep *step = gv_chain_step (chain, i);

    if (step->info->write && !gv_step_operand (step, 0)->spirv)
      return FALSE;
    for (guint k = 0; k < step->operands->len; k++) {
      if (((const GvOperand *) step->operands->pdata[k])->kind ==
          GV_OPERAND_PREV)
        return FALSE;
    }
  }
  return gv_chain_has (chain, 0, GV_STEP_NEEDS_KERNELS);
}

static gboolean
load_step (Loader *loader, GvStep *step, GError **error)
{
  for (guint i = 0; i < step->operands->len; i++) {
    GvOperand *operand = step->operands->pdata[i];

    if (operand->path && operand->kind != GV_OPERAND_TEXT &&
        !load_array (loader, step, operand, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
gv_chain_load (GvChain *chain, gsize max_values, GError **error)
{
  return gv_chain_load_with (chain, NULL, max_values, error);
}

gboolean
gv_chain_load_with (
    GvChain *chain, GHashTable *given, gsize max_values, GError **error)
{
  g_autoptr (GHashTable) arrays = g_hash_table_new (g_str_hash, g_str_equal);
  Loader loader = {chain, given, max_values, arrays};

  if (!gv_chain_load_kernels (chain, error))
    return FALSE;
  for (guint i = 0; i < chain->steps->len; i++) {
    if (!load_step (&loader, gv_chain_step (chain, i), error))
      return gv_step_blame (gv_chain_step (chain, i), error);
  }
  return TRUE;
}
