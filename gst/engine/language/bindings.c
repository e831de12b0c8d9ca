#include "engine/language/bindings.h"

#include <string.h>

#include "engine/language/tokens.h"

#define PI_TEXT "3.141592653589793"

typedef struct {
  gchar *name;
  const GvOperand *operand;
  gboolean is_used;
} Binding;

struct GvBindings {
  GvStep *step;
  const gchar *const *taken;
  GPtrArray *list; /* of Binding */
  GHashTable *by_name; /* in lower case; also the built-in ones so far */
};

static void
free_binding (gpointer binding)
{
  g_free (((Binding *) binding)->name);
  g_free (binding);
}

void
gv_bindings_free (GvBindings *bindings)
{
  g_hash_table_unref (bindings->by_name);
  g_ptr_array_unref (bindings->list);
  g_free (bindings);
}

static gboolean
is_built_in (const gchar *name)
{
  return g_strv_contains (
             (const gchar *[]){"pi", "inf", "nan", "prev", NULL}, name) ||
      g_str_has_prefix (name, "sink_") ||
      (name[0] == 'p' && g_ascii_isdigit (name[1]));
}

static Binding *
bind (GvBindings *bindings, const gchar *name, const gchar *const *tokens,
    guint count, GError **error)
{
  GvOperand *operand = gv_step_add_operand (bindings->step, 0);

  if (!gv_tokens_operand (tokens, count, operand, error))
    return NULL;

  Binding *binding = g_new0 (Binding, 1);
  *binding = (Binding){g_strdup (name), operand};
  g_ptr_array_add (bindings->list, binding);
  g_hash_table_insert (bindings->by_name, binding->name, binding);
  return binding;
}

/* The first of @count @arguments has the name; more than one make a list. */
static gboolean
parse_binding (GvBindings *bindings, const gchar *const *arguments, guint count,
    GError **error)
{
  g_auto (GStrv) sides = g_strsplit (arguments[0], "=", 2);
  g_autofree gchar *quoted = gv_token_quote (arguments[0]);

  if (!gv_token_is_key (arguments[0]) ||
      !gv_token_is_name (g_strstrip (sides[0])))
    return gv_fail (error, GV_ERROR_SETTINGS,
        "`%s` is not NAME=OPERAND; a colon ends the formula, and a choice is "
        "written where(c,a,b)",
        quoted);

  g_autofree gchar *name = g_ascii_strdown (sides[0], -1);
  if (is_built_in (name) || g_strv_contains (bindings->taken, name) ||
      g_hash_table_contains (bindings->by_name, name))
    return gv_fail (error, GV_ERROR_SETTINGS,
        "in `%s`, the name has a meaning already; choose another", quoted);

  g_autofree const gchar **tokens =
      g_memdup2 (arguments, count * sizeof *arguments);
  tokens[0] = g_strstrip (sides[1]);
  return bind (bindings, name, tokens, count, error) != NULL;
}

GvBindings *
gv_bindings_parse (GvStep *step, const gchar *const *arguments,
    const gchar *const *taken, GError **error)
{
  g_autoptr (GvBindings) bindings = g_new (GvBindings, 1);

  *bindings =
      (GvBindings){step, taken, g_ptr_array_new_with_free_func (free_binding),
          g_hash_table_new (g_str_hash, g_str_equal)};
  for (guint count; *arguments; arguments += count) {
    count = 1;
    while (arguments[count] && !gv_token_is_key (arguments[count]))
      count++;
    if (!parse_binding (bindings, arguments, count, error))
      return NULL;
  }
  return g_steal_pointer (&bindings);
}

static void
refuse_name (const GvBindings *bindings, const gchar *name, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  g_strv_builder_addv (builder, (const gchar **) bindings->taken);
  g_strv_builder_add (builder, "pi");
  for (guint i = 0; i < bindings->list->len; i++) {
    const Binding *binding = bindings->list->pdata[i];

    if (!is_built_in (binding->name))
      g_strv_builder_add (builder, binding->name);
  }
  g_strv_builder_add_many (builder, "prev", "p0...p7", "sink_1...sink_7", NULL);

  g_auto (GStrv) names = g_strv_builder_end (builder);
  g_autoptr (GError) unknown = NULL;
  gv_token_lookup (name, (const gchar *const *) names, "name", &unknown);
  gv_fail (error, GV_ERROR_SETTINGS,
      "%s. To bind another, write :NAME=OPERAND after the formula",
      unknown->message);
}

const GvOperand *
gv_bindings_use (GvBindings *bindings, const gchar *name, GError **error)
{
  Binding *binding = g_hash_table_lookup (bindings->by_name, name);
  const gchar *token = g_str_equal (name, "pi") ? PI_TEXT : name;

  if (!binding && is_built_in (name))
    binding = bind (bindings, name, &token, 1, error);
  else if (!binding)
    refuse_name (bindings, name, error);
  if (!binding)
    return NULL;
  binding->is_used = TRUE;
  return binding->operand;
}

gboolean
gv_bindings_check_all_used (const GvBindings *bindings, GError **error)
{
  for (guint i = 0; i < bindings->list->len; i++) {
    const Binding *binding = bindings->list->pdata[i];

    if (!binding->is_used)
      return gv_fail (error, GV_ERROR_SETTINGS,
          "`%.96s` is bound, but no formula uses it; use it, or remove it",
          binding->name);
  }
  return TRUE;
}
