#include "engine/generator/signature.h"

#include "engine/spirv/entry.h"

#include <string.h>

#define DECLARATION_FILE "expected-parameters"

static void
blank_comments (gchar *text)
{
  while ((text = strchr (text, '/'))) {
    const gchar *closer = text[1] == '*' ? "*/" : text[1] == '/' ? "\n" : NULL;
    const gchar *end = closer ? strstr (text + 2, closer) : NULL;

    if (end)
      memset (text, ' ', end + strlen (closer) - text);
    else if (closer)
      *text = '\0';
    else
      text++;
  }
}

/* The parameters as the user wrote them; none if macros hide them. This only
 * guides the declaration and the message. The compiler decides. */
static GStrv
written_parameters (const GvUserKernel *kernel)
{
  g_autofree gchar *text = g_strdup (kernel->text);
  g_autofree gchar *pattern = g_strdup_printf (
      "\\bvoid\\s++%s\\s*+\\(((?:[^()]++|\\((?1)\\))*+)\\)", kernel->name);
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree gchar *list = NULL;
  GStrv parameters;

  blank_comments (text);
  if (!regex || !g_regex_match (regex, text, 0, &match))
    return g_new0 (gchar *, 1);
  list = g_match_info_fetch (match, 1);
  parameters = g_strsplit (list, ",", -1);
  for (GStrv parameter = parameters; *parameter; parameter++)
    g_strstrip (*parameter);
  return parameters;
}

/* Textbook kernels often leave const off their inputs. */
static gboolean
lacks_const (GStrv written, guint index)
{
  return index < g_strv_length (written) &&
      g_regex_match_simple ("^(?![^*]*\\bconst\\b)[^*]*global\\b[^*]*\\*",
          written[index], G_REGEX_RAW, 0);
}

static void
append_input (GString *list, GStrv written, guint index, GvType type)
{
  g_string_append_printf (list, "global %s%s *",
      lacks_const (written, index) ? "" : "const ", gv_types[type].opencl_name);
}

static gchar *
expected_parameters (const GvPlan *plan, const GvStage *stage, GStrv written)
{
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < stage->sources->len; i++) {
    const GvSlot *slot = gv_plan_slot (plan, gv_stage_source (stage, i));

    if (slot->is_number)
      g_string_append (list, "float ");
    else
      append_input (list, written, i, slot->type);
    if (i == 0)
      g_string_append (list, "in, ");
    else
      g_string_append_printf (list, "operand%u, ", i);
  }
  g_string_append_printf (list, "global %s *out",
      gv_types[gv_plan_slot (plan, stage->result)->type].opencl_name);
  return g_string_free (list, FALSE);
}

void
gv_signature_write (const GvPlan *plan, const GvStage *stage, GString *text)
{
  g_auto (GStrv) written = written_parameters (stage->kernel);
  g_autofree gchar *expected = expected_parameters (plan, stage, written);
  g_auto (GStrv) parameters = g_strsplit (expected, ", ", -1);

  g_string_append_printf (
      text, "#line 1 \"" DECLARATION_FILE "\"\nvoid %s (", stage->kernel->name);
  /* Without names, which the user may have made macros. */
  for (GStrv parameter = parameters; *parameter; parameter++) {
    const gchar *star = strchr (*parameter, '*');
    const gchar *end = star ? star + 1 : strchr (*parameter, ' ');

    g_string_append_len (text, *parameter, end - *parameter);
    g_string_append (text, parameter[1] ? ", " : ");\n");
  }
}

/* @log is the compiler's, or NULL. */
static gboolean
refuse (const GvPlan *plan, const GvStage *stage, GStrv written,
    const gchar *log, GError **error)
{
  g_autofree gchar *expected =
      expected_parameters (plan, stage, log ? written : (gchar *[]){NULL});
  g_autofree gchar *found = g_strjoinv (", ", written);

  return gv_fail (error, GV_ERROR_BUILD,
      "kernel %s in %s has the wrong parameters%s%s%s: this step passes the %u "
      "parameters (%s). Change the kernel, the step's operands or its type=, "
      "or cast first%s%s",
      stage->kernel->name, stage->kernel->path, *found ? " (" : "", found,
      *found ? ")" : "", stage->sources->len + 1, expected, log ? "; " : "",
      log ? log : "");
}

gboolean
gv_signature_check (const GvPlan *plan, const GvStage *stage, GError **error)
{
  const guint n_sources = stage->sources->len;
  g_auto (GvSpirvEntry) entry = {0};

  if (!gv_spirv_find_entry (
          stage->kernel->spirv, stage->kernel->name, &entry, error))
    return FALSE;

  gboolean agrees = g_strv_length (entry.parameters) == n_sources + 1;
  for (guint i = 0; agrees && i <= n_sources; i++) {
    const GvSlot *slot = gv_plan_slot (
        plan, i < n_sources ? gv_stage_source (stage, i) : stage->result);

    agrees = gv_spirv_parameter_takes (
        entry.parameters[i], slot->type, !slot->is_number);
  }
  return agrees || refuse (plan, stage, entry.parameters, NULL, error);
}

void
gv_signature_explain (const GvPlan *plan, const GvStage *stage, GError **error)
{
  const GvUserKernel *kernel = stage->kernel;
  g_autoptr (GError) cause = g_steal_pointer (error);
  g_auto (GStrv) written = written_parameters (kernel);
  g_autofree gchar *conflict =
      g_strdup_printf ("conflicting types for '%s'", kernel->name);

  if (strstr (cause->message, conflict))
    refuse (plan, stage, written, cause->message, error);
  else
    gv_fail (error, cause->code, "kernel %s in %s: %s", kernel->name,
        kernel->path, cause->message);
}
