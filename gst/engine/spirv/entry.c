#include "engine/spirv/entry.h"

#include <string.h>

#include "engine/spirv/grammar.h"

#define MOST_NAMES_LISTED 16
#define EITHER_SIGN "(u)"

/* By storage class. */
static const gchar *const spaces[] = {
    [0] = "constant", [4] = "local", [5] = "global", [7] = "private"};

/* SPIR-V's integers have no sign. ocloc keeps the types as they were written,
 * each before a comma, in a string. */
static GStrv
written_types (const GvSpirv *spirv, const gchar *name)
{
  g_autofree gchar *prefix = g_strdup_printf ("kernel_arg_type.%s.", name);

  for (const guint32 *at = NULL; (at = gv_spv_next (spirv, at));) {
    if (gv_spv_opcode (at) == GV_SPV_STRING &&
        g_str_has_prefix (gv_spv_string (at, 2), prefix))
      return g_strsplit (gv_spv_string (at, 2) + strlen (prefix), ",", -1);
  }
  return g_new0 (gchar *, 1);
}

static gboolean
is_written_as (const gchar *written, const gchar *name)
{
  return g_str_has_prefix (written, name) &&
      (written[strlen (name)] == '*' || !written[strlen (name)]);
}

static void
append_integer (GString *text, guint bits, const gchar *written)
{
  static const gchar *const names[] = {
      [8] = "char", [16] = "short", [32] = "int", [64] = "long"};
  const gchar *name =
      bits < G_N_ELEMENTS (names) && names[bits] ? names[bits] : "odd integer";

  if (written[0] == 'u' && is_written_as (written + 1, name))
    g_string_append_c (text, 'u');
  else if (!is_written_as (written, name))
    g_string_append (text, EITHER_SIGN);
  g_string_append (text, name);
}

static const gchar *
name_of_other (const guint32 *type)
{
  switch (gv_spv_opcode (type)) {
    case GV_SPV_TYPE_FLOAT:
      return type[2] == 64                             ? "double"
          : type[2] == 32                              ? "float"
          : type[2] == 16 && gv_spv_length (type) == 3 ? "half"
                                                       : "another float";
    case GV_SPV_TYPE_VOID:
      return "void";
    case GV_SPV_TYPE_IMAGE:
      return "image";
    case GV_SPV_TYPE_SAMPLER:
      return "sampler_t";
    case GV_SPV_TYPE_STRUCT:
      return "struct";
    default:
      return "another type";
  }
}

static gchar *
describe_parameter (const GvSpirv *spirv, guint32 id, const gchar *written)
{
  GString *text = g_string_new (NULL);
  const guint32 *type = gv_spv_definition (spirv, id);
  const gboolean is_pointer = gv_spv_opcode (type) == GV_SPV_TYPE_POINTER;
  guint lanes = 0;

  if (is_pointer) {
    const gchar *space =
        type[2] < G_N_ELEMENTS (spaces) ? spaces[type[2]] : NULL;

    g_string_append_printf (text, "%s ", space ? space : "generic");
    type = gv_spv_definition (spirv, type[3]);
  }
  if (gv_spv_opcode (type) == GV_SPV_TYPE_VECTOR) {
    lanes = type[3];
    type = gv_spv_definition (spirv, type[2]);
  }
  if (gv_spv_opcode (type) == GV_SPV_TYPE_INT)
    append_integer (text, type[2], written);
  else
    g_string_append (text, name_of_other (type));
  if (lanes)
    g_string_append_printf (text, "%u", lanes);
  return g_string_free (g_string_append (text, is_pointer ? " *" : ""), FALSE);
}

static void
describe (const GvSpirv *spirv, const guint32 *point, GvSpirvEntry *entry)
{
  const guint32 *function = gv_spv_definition (spirv, point[2]);
  const guint32 *type = gv_spv_definition (spirv, function[4]);
  const guint count = gv_spv_length (type) - 3;
  g_auto (GStrv) written = written_types (spirv, gv_spv_string (point, 3));
  const gboolean are_written = g_strv_length (written) == count + 1;

  *entry = (GvSpirvEntry){g_new0 (gchar *, count + 1)};
  for (guint i = 0; i < count; i++) {
    entry->parameters[i] =
        describe_parameter (spirv, type[3 + i], are_written ? written[i] : "");
  }
  for (const guint32 *at = NULL; (at = gv_spv_next (spirv, at));) {
    if (gv_spv_opcode (at) != GV_SPV_EXECUTION_MODE || at[1] != point[2] ||
        at[2] != GV_SPV_MODE_LOCAL_SIZE)
      continue;
    for (guint i = 0; i < G_N_ELEMENTS (entry->group); i++)
      entry->group[i] = at[3 + i];
  }
}

gboolean
gv_spirv_find_entry (const GvSpirv *spirv, const gchar *name,
    GvSpirvEntry *entry, GError **error)
{
  g_autoptr (GString) others = g_string_new (NULL);
  guint count = 0;

  for (const guint32 *at = NULL; (at = gv_spv_next (spirv, at));) {
    if (gv_spv_opcode (at) != GV_SPV_ENTRY_POINT)
      continue;
    if (g_str_equal (gv_spv_string (at, 3), name)) {
      describe (spirv, at, entry);
      return TRUE;
    }
    if (++count <= MOST_NAMES_LISTED) {
      g_string_append_printf (
          others, "%s%.100s", count > 1 ? ", " : "", gv_spv_string (at, 3));
    }
  }
  return gv_fail (error, GV_ERROR_SETTINGS,
      "the module has no kernel named %s; it has %s%s", name,
      count ? others->str : "none, so mark the function as `kernel`",
      count > MOST_NAMES_LISTED ? " and more" : "");
}

void
gv_spirv_entry_clear (GvSpirvEntry *entry)
{
  g_clear_pointer (&entry->parameters, g_strfreev);
}

gboolean
gv_spirv_parameter_takes (
    const gchar *parameter, GvType type, gboolean in_memory)
{
  const gchar *name = gv_types[type].opencl_name;
  const gboolean has_no_sign = strstr (parameter, EITHER_SIGN) != NULL;
  g_autofree gchar *needed =
      g_strconcat (in_memory ? "global " : "", has_no_sign ? EITHER_SIGN : "",
          name + (has_no_sign && name[0] == 'u'), in_memory ? " *" : "", NULL);

  return g_str_equal (parameter, needed);
}
