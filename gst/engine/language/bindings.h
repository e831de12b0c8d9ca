/* The names in a formula that stand for operands: those bound by NAME=OPERAND,
 * and p0 to p7, sink_1 to sink_7, pi, inf and nan. */
#pragma once

#include "engine/steps/step.h"

typedef struct GvBindings GvBindings;

/* Adds the operands of @arguments to @step. @taken are the formula's own names.
 */
GvBindings *gv_bindings_parse (GvStep *step, const gchar *const *arguments,
    const gchar *const *taken, GError **error);
void gv_bindings_free (GvBindings *bindings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvBindings, gv_bindings_free)

/* Fails with the names that there are, if @name is none. */
const GvOperand *gv_bindings_use (
    GvBindings *bindings, const gchar *name, GError **error);
gboolean gv_bindings_check_all_used (
    const GvBindings *bindings, GError **error);
