/* The words of a chain: numbers, operands, file names and keywords. Tokens have
 * no spaces around them. */
#pragma once

#include "engine/language/chain.h"

/* Splits at colons and strips each part. */
GStrv gv_tokens_split (const gchar *text);

gboolean gv_token_number (const gchar *token, GvNumber *number, GError **error);
/* A whole number from 1 to @max. */
gboolean gv_token_count (
    const gchar *token, gsize max, gsize *count, GError **error);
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

/* Valid UTF-8, and short enough for a message. */
gchar *gv_token_quote (const gchar *token);
