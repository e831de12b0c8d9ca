#include "backends/cpu/motifs/match.h"

#include <string.h>

/* Moves *@form past @name and its bracket, if it starts with those. */
static gboolean
opens_with (const gchar **form, const gchar *name)
{
  const gsize length = strlen (name);

  if (strncmp (*form, name, length) != 0 || (*form)[length] != '(')
    return FALSE;
  *form += length + 1;
  return TRUE;
}

/* Returns the rest of @form after one term and the sign that ends it, or NULL.
 */
static const gchar *
match_term (GvMatch *self, guint index, const gchar *form)
{
  const GvOp *op = gv_stage_op (self->stage, index);
  const gboolean casts = op->code == GV_OP_CAST;

  if (!g_ascii_isalpha (form[1])) {
    guint *known = &self->ops[*form++ - 'a'];

    if (*known && *known != index + 1)
      return NULL;
    *known = index + 1;
  } else if (opens_with (&form, "float")) {
    form = match_term (
        self, casts && op->type == GV_TYPE_F32 ? op->args[0] : index, form);
  } else if ((casts || op->code == GV_OP_MATH) &&
      opens_with (&form, casts ? "cast" : gv_maths[op->math].name)) {
    for (guint k = 0; form && k < gv_op_n_args (op); k++)
      form = match_term (self, op->args[k], form);
  } else {
    return NULL;
  }
  return form && *form ? form + 1 : form;
}

gboolean
gv_match (GvMatch *self, guint index, const gchar *form)
{
  GvMatch trial = *self;

  if (!match_term (&trial, index, form))
    return FALSE;
  *self = trial;
  return TRUE;
}

gint
gv_match_any (GvMatch *self, const gchar *form)
{
  for (guint i = 0; i < self->stage->ops->len; i++) {
    if (gv_match (self, i, form))
      return (gint) i;
  }
  return -1;
}
