/* The words of a chain: numbers, operands, file names and keywords. Tokens have
 * no spaces around them. */
#pragma once

#include "engine/steps/step.h"

/* Splits at colons and strips each part. */
GStrv gv_tokens_split (const gchar *text);

gboolean gv_token_number (const gchar *token, GvNumber *number, GError **error);
/* Whether it is a number that ends in dB. */
gboolean gv_token_is_level (const gchar *token);
gboolean gv_token_whole (
    const gchar *token, gint64 min, gint64 max, gint64 *whole, GError **error);
/* Whether it is NAME=..., and not a file with = in its name. */
gboolean gv_token_is_key (const gchar *token);
/* Whether it is a C identifier. */
gboolean gv_token_is_name (const gchar *token);
gboolean gv_token_type (const gchar *token, GvType *type, GError **error);
/* "@NAME" with its escapes undone. */
gchar *gv_token_path (const gchar *token, GError **error);
/* One operand from @count tokens; more than one make a list. */
gboolean gv_tokens_operand (const gchar *const *tokens, guint count,
    GvOperand *operand, GError **error);

/* The index of @token in the NULL-terminated @names, in any letter case. If it
 * is none, -1 and an error about an unknown @what, with the nearest name. */
gint gv_token_lookup (const gchar *token, const gchar *const *names,
    const gchar *what, GError **error);

/* The same for the name or alias of a step, or of a function in a formula. */
const GvStepInfo *gv_token_step (
    const gchar *token, gboolean in_formula, GError **error);

/* Valid UTF-8, and short enough for a message. */
gchar *gv_token_quote (const gchar *token);
