/* What a chain says before it meets a stream: what device it needs, what input
 * suits it, and what it makes of that. */
#pragma once

#include "engine/language/chain.h"
#include "engine/layout.h"

/* These two need no files loaded. */
gboolean gv_chain_has_step (const GvChain *chain, GvStepId id);
gboolean gv_chain_names_type (const GvChain *chain, GvType type);

/* Whether it is integer, as far as can be told without the streams. */
gboolean gv_operand_is_integer (const GvOperand *operand);
/* Whether integers stay integers through an element-wise step, by the same. */
gboolean gv_step_is_exact (const GvStep *step);
/* Whether it only moves elements, or has such steps. */
gboolean gv_chain_is_exact (const GvChain *chain);

/* The shape in which a file broadcasts against an item of @media. Returns the
 * rank. */
guint gv_operand_shape (
    const GvArray *array, GvMedia media, gsize shape[GV_MAX_RANK]);

/* The layout of untyped input, from the `type` and `length` properties, which
 * may be GV_TYPE_NONE and 0. */
gboolean gv_chain_untyped_layout (const GvChain *chain, GvType type,
    gsize length, GvLayout *layout, GError **error);

/* The only vector length that suits, or 0. */
gsize gv_chain_input_length (const GvChain *chain, GvMedia media);
gboolean gv_chain_suits_audio (const GvChain *chain, GvType type);

typedef struct {
  GvType type;
  /* Of the vector before planar or flatten: 0 if it is the input's, G_MAXSIZE
   * if a raw matrix makes it depend on that. */
  gsize length;
  gboolean reshapes; /* has tensor, planar or flatten */
  /* A frame ends as (H, W, length), or as (length, H, W), or neither. */
  gboolean keeps_axes, is_planar;
} GvOutcome;

GvOutcome gv_chain_outcome (const GvChain *chain, GvMedia media, GvType type);

/* How a result of @type and @length leaves, if its input was @input and no step
 * made it a tensor. The shape is @input's with that length. */
GvLayout gv_output_layout (const GvLayout *input, GvType type, gsize length);
