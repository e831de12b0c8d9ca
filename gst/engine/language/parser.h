/* The grammar of `op`. Each step's row says which arguments it takes. */
#pragma once

#include "engine/language/chain.h"

/* The properties that make a chain. */
typedef struct {
  const gchar *op;
  const gchar *operand; /* NULL or empty if unset */
  GvArray *matrix; /* rank 2, or NULL */
  gboolean mixing; /* there are other inputs than sink_0 */
} GvChainSpec;

/* Reads no file. */
GvChain *gv_chain_parse (const GvChainSpec *spec, GError **error);
