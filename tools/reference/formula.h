/* The formulas of an expr step, as trees. The reference never parses text. */
#pragma once

#include "ops.h"
#include "ranges.h"

#define REF_MAX_ARGUMENTS 3

typedef enum {
  REF_NODE_ELEMENT, /* x */
  REF_NODE_PREVIOUS,
  REF_NODE_OPERAND, /* a literal, pN, pi or a bound name */
  REF_NODE_INDEX,
  REF_NODE_COLUMN,
  REF_NODE_ROW,
  REF_NODE_CALL,
  REF_NODE_CHAIN, /* a op b second_op c */
} RefNodeKind;

typedef struct RefNode {
  RefNodeKind kind;
  RefOp op, second_op;
  guint n_arguments;
  const struct RefNode *arguments[REF_MAX_ARGUMENTS];

  gchar *text; /* of a leaf */
  RefOperand operand;
  gboolean indexed; /* as in x[K] */
  gsize component;
} RefNode;

typedef struct {
  GPtrArray *nodes; /* owns them, since trees may share some */
  GPtrArray *roots;
  gboolean per_element; /* else each root gives one element of a vector */
} RefFormulas;

RefFormulas *ref_formulas_new (void);
void ref_formulas_free (RefFormulas *self);
/* Takes the text and values of @node, and returns its copy. */
const RefNode *ref_formulas_add (RefFormulas *self, const RefNode *node);

gboolean ref_formulas_use (const RefFormulas *self, RefOp op);
/* Whether a float appears even if x is an integer. */
gboolean ref_formulas_have_floats (const RefFormulas *self);
gboolean ref_formulas_give_integers (
    const RefFormulas *self, gboolean x_is_integer);

/* Element @index of the stream @output, from all the values @x of @input. */
RefRange ref_formulas_evaluate (const RefFormulas *self, const RefStream *input,
    const RefRange *x, const RefStream *output, gsize index,
    const RefDevice *device);
