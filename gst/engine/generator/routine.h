/* One stage as a unit of OpenCL C, with what its kernels take as arguments.
 *
 * Stages are separate units, so that plans share what they have in common. */
#pragma once

#include "engine/generator/batch.h"
#include "engine/generator/constant.h"
#include "engine/generator/geometry.h"

typedef struct GvRoutine GvRoutine;

struct GvRoutine {
  const GvPlan *plan;
  const GvStage *stage;
  const GvDeviceInfo *info;

  GString *text;
  const gchar *kernels[GV_MAX_TILINGS + 2]; /* NULL-terminated */
  GvCode *code; /* once it is compiled */
  GPtrArray *constants; /* of GvConstant */
  GvBlock *scratch; /* between its own launches; may be NULL */

  /* Adds the commands for the batch's job. */
  gboolean (*launch) (GvRoutine *routine, GvBatch *batch, GError **error);

  /* What wide accesses need of each view's offset and stride; 0 for nothing. */
  gsize alignment[GV_MAX_SLOTS];
  union {
    struct {
      guint group, run;
      gsize units_per_item;
      guint64 unit_cost;
      gboolean values_allow_runs;
    } map;
    struct {
      GvTiling tilings[GV_MAX_TILINGS];
      guint n_tilings;
      guint64 result_cost; /* of finishing and storing a sum */
      gboolean fused; /* the steps after it are in the product's kernels */
    } product;
  };

  /* Private. */
  GArray *bindings;
  GString *parameters, *arguments, *functions;
  GStringChunk *strings;
  GHashTable *operands;
  const gchar *slots[GV_MAX_SLOTS];
  guint spare_arguments;
  GvConstant *overflow;
};

/* Writes the text. Touches no device. */
GvRoutine *gv_routine_new (const GvPlan *plan, const GvStage *stage,
    const GvDeviceInfo *info, GError **error);
void gv_routine_free (GvRoutine *routine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvRoutine, gv_routine_free)

/* Each fills in a new routine for its kind of stage. */
gboolean gv_map_write (GvRoutine *routine, GError **error);
gboolean gv_product_write (GvRoutine *routine, GError **error);
gboolean gv_user_write (GvRoutine *routine, GError **error);
/* Rewords the error from building a user's kernel. */
void gv_user_explain (const GvRoutine *routine, GError **error);

/* For the writers. Strings live as long as the routine. */

const gchar *gv_routine_format (GvRoutine *routine, const gchar *format, ...)
    G_GNUC_PRINTF (2, 3);

/* These add parameters, and return an expression for the value or for the
 * address of its bytes. What finds no room among the arguments is in memory. */
const gchar *gv_routine_number (
    GvRoutine *routine, const GvNumber *number, GvType type);
const gchar *gv_routine_array (
    GvRoutine *routine, GvArray *array, const guint8 *params, GvType type);
/* Always a parameter of its own. Takes @constant. */
const gchar *gv_routine_constant (GvRoutine *routine, GvConstant *constant);
/* For video, it is the address of the row that the variable `row` names. */
const gchar *gv_routine_port (GvRoutine *routine, const GvPort *port);

/* Adds a function for the text's head, unless it is there already. */
void gv_routine_add_function (GvRoutine *routine, const gchar *definition);
/* Starts the text, once all parameters and functions are known. It defines
 * the lists of parameters and arguments. */
void gv_routine_write_head (GvRoutine *routine, gboolean with_words);
void gv_routine_define (GvRoutine *routine, const gchar *name, gsize value);

/* Adds the arguments for PARAMETERS. */
gboolean gv_routine_bind (GvRoutine *routine, GvBatch *batch, GError **error);
gboolean gv_routine_view_is_aligned (
    const GvRoutine *routine, const GvBatch *batch, guint slot);

/* Scratch slots are tight, whatever they hold. */
static inline gboolean
gv_port_is_video (const GvPort *port)
{
  return port->layout.media == GV_MEDIA_VIDEO && port->slot < GV_SLOT_SCRATCH;
}
