/* The `op` property, parsed: steps and their operands, not yet bound to any
 * stream. Reference counted, and not changed after gv_chain_load(). */
#pragma once

#include "engine/array.h"
#include "engine/steps.h"

#define GV_MAX_OP_SIZE ((gsize) 64 << 10)
#define GV_MAX_STEPS 256
#define GV_MAX_KERNEL_SIZE ((gsize) 1 << 20)

typedef enum {
  GV_OPERAND_NONE,
  GV_OPERAND_NUMBERS, /* one, or a list */
  GV_OPERAND_ARRAY,
  GV_OPERAND_STREAM,
} GvOperandKind;

typedef struct {
  GvOperandKind kind;
  GArray *numbers; /* of GvNumber */
  gchar *path; /* NULL for the matrix property */
  GvArray *array; /* once loaded */
  guint input;
} GvOperand;

typedef struct {
  GvStepId id;
  gchar *text; /* as written, perhaps shortened */
  guint number, column; /* both from 1 */

  GvOperand operand; /* sgemv: the matrix */
  GvNumber low, high; /* clamp */
  GvNumber alpha, beta; /* sgemv */
  GvOperand y;
  GvType type; /* cast; kernel, if given */

  struct {
    gchar *path, *text, *name;
    GArray *operands; /* of GvOperand */
    gsize length; /* 0 if not given */
    guint dims;
    gsize local[2];
  } kernel;
} GvStep;

typedef struct {
  GPtrArray *steps; /* of GvStep; at least one */
  guint inputs; /* a bit for each stream that it reads; bit 0 is always set */

  /* Strings from gv_chain_load(). A file that is named twice counts once. */
  GPtrArray *files; /* how each operand file was read */
  GPtrArray *warnings; /* for the user; each names its step and file */
} GvChain;

/* The properties that make a chain. */
typedef struct {
  const gchar *op;
  const gchar *operand; /* NULL or empty if unset */
  GvArray *matrix; /* rank 2, or NULL */
  gboolean mixing; /* there are other inputs than sink_0 */
} GvChainSpec;

/* Reads no file. */
GvChain *gv_chain_parse (const GvChainSpec *spec, GError **error);
/* Reads the files. An operand with more than @max_values values is refused. */
gboolean gv_chain_load (GvChain *chain, gsize max_values, GError **error);

GvChain *gv_chain_new (void);
GvChain *gv_chain_ref (GvChain *chain);
void gv_chain_unref (GvChain *chain);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvChain, gv_chain_unref)

/* An empty step at the end of a chain that is being parsed. */
GvStep *gv_chain_add_step (GvChain *chain);
void gv_operand_clear (GvOperand *operand);

static inline GvStep *
gv_chain_step (const GvChain *chain, guint index)
{
  return chain->steps->pdata[index];
}

/* Puts the step and its place before the message. Returns FALSE. */
gboolean gv_step_blame (const GvStep *step, GError **error);
