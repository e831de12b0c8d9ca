/* The `op` property, parsed: steps and their operands, not yet bound to any
 * stream. Reference counted, and not changed after gv_chain_load(). */
#pragma once

#include "engine/steps/step.h"

#define GV_MAX_OP_SIZE ((gsize) 64 << 10)
#define GV_MAX_STEPS 256
#define GV_MAX_KERNEL_SIZE ((gsize) 1 << 20)

typedef struct {
  GPtrArray *steps; /* of GvStep; at least one */
  guint inputs; /* a bit for each stream that it names; bit 0 is always set */

  /* Strings from gv_chain_load(). A file that is named twice counts once. */
  GPtrArray *files; /* how each operand file was read */
  GPtrArray *warnings; /* for the user; each names its step and file */
} GvChain;

/* Reads the files. An operand with more than @max_values values is refused. */
gboolean gv_chain_load (GvChain *chain, gsize max_values, GError **error);
/* The same, but a name in @given, which may be NULL, means no file: it maps to
 * the GBytes of a .npy file. */
gboolean gv_chain_load_with (
    GvChain *chain, GHashTable *given, gsize max_values, GError **error);
/* Reads only the kernels, which tell what device they need. */
gboolean gv_chain_load_kernels (GvChain *chain, GError **error);
/* After that: whether all steps that compute are kernels in SPIR-V. A stream
 * may still imply stages that are not. */
gboolean gv_chain_is_only_spirv (const GvChain *chain);

GvChain *gv_chain_new (void);
GvChain *gv_chain_ref (GvChain *chain);
void gv_chain_unref (GvChain *chain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvChain, gv_chain_unref)

static inline GvStep *
gv_chain_step (const GvChain *chain, guint index)
{
  return chain->steps->pdata[index];
}

/* These four need no files loaded. */

/* A bit for each stream that it reads, in an element that has those @present.
 * It may need others. */
guint gv_chain_inputs (const GvChain *chain, guint present);
/* Whether a step from the index @first on has @flag. */
gboolean gv_chain_has (const GvChain *chain, guint first, GvStepFlags flag);
gboolean gv_chain_names_type (const GvChain *chain, GvType type);
/* The type that the first step casts to, or GV_TYPE_NONE. */
GvType gv_chain_first_cast (const GvChain *chain);

/* Puts the step and its place before the message. Returns FALSE. */
gboolean gv_step_blame (const GvStep *step, GError **error);
