/* One stage, with those that run within it, as a unit of OpenCL C, with what
 * its kernels take as arguments.
 *
 * Stages are separate units, so that plans share what they have in common. The
 * text depends on the plan's structure, types and shapes and on the device's
 * limits, never on a value: numbers are arguments, and tables are memory. */
#pragma once

#include "engine/generator/constant.h"
#include "engine/generator/geometry.h"

typedef enum {
  GV_BIND_NUMBER,
  GV_BIND_CONSTANT,
  GV_BIND_BLOCK,
  GV_BIND_OFFSET,
  GV_BIND_STRIDE,
} GvBindingKind;

/* Where a parameter's argument comes from. */
typedef struct {
  GvBindingKind kind;
  guint index; /* of the slot, or among the routine's constants */
  GvNumber number;
  GvType type;
  gboolean is_written;
  gboolean is_output_plane; /* @index is that of a plane of the surface */
} GvBinding;

typedef struct {
  const GvPlan *plan;
  const GvStage *stage; /* the last; but each in turn, while it is written */
  const GvStage *const *members;
  guint n_members;
  GvDeviceInfo info; /* the device, as these kernels find it */
  GvSurfaces surfaces;

  GString *text;
  const gchar *kernels[GV_MAX_TILINGS + 2]; /* NULL-terminated */
  GArray
      *bindings; /* of GvBinding: the parameters that all kernels start with */
  GPtrArray *constants; /* of GvConstant */

  /* What each input's offset and stride must be a multiple of; 0 for nothing. A
   * loop needs that only for its runs. */
  gsize alignment[GV_N_PLANE_SLOTS];
  gsize state_alignment; /* the same for all slots that slide */
  union {
    struct {
      guint group;
      gsize units_per_item, units_per_group; /* points, or a fold's parts */
      /* Points, and with their rest counted as a run; 0 without lines. */
      gsize line, rounded_line;
      guint filled_planes; /* a bit for each whose padding the rests write */
      gsize groups_across; /* that share those units, if more than one */
      guint64 group_cost; /* in a scan, for each item */
      gboolean values_allow_runs;
      /* In a transform: a group's bytes of scratch, and how many groups a
       * launch has that for. */
      gsize group_scratch, most_groups;
    } map; /* also of teams, scans and transforms */
    struct {
      GvTiling tilings[GV_MAX_TILINGS];
      guint n_tilings;
      guint64 result_cost; /* of finishing and storing a sum */
      gboolean fused; /* the stage's ops are in the product's kernels */
    } product;
  };

  struct {
    GString *members, *copies;
    gsize bytes;
  } staged; /* see staging.h */

  /* Private. */
  GString *parameters, *arguments, *functions;
  GStringChunk *strings;
  GHashTable *names;
  guint spare_arguments;
  GvConstant *overflow;
} GvRoutine;

/* With no text yet. @plan outlives it. */
GvRoutine *gv_routine_new (const GvPlan *plan, const GvStage *stage,
    const GvDeviceInfo *info, const GvSurfaces *surfaces);
void gv_routine_free (GvRoutine *routine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvRoutine, gv_routine_free)

/* The index of the product's tiling for a job of so many vectors. */
guint gv_routine_tiling (const GvRoutine *routine, gsize vectors);

/* For the writers. Strings live as long as the routine. */

/* Instructions limit these sooner than memory does, and narrow accesses are
 * slow. But they load four words from any word, address the bytes of a
 * register, and saturate as they convert. */
gboolean gv_routine_is_for_intel_gpu (const GvRoutine *routine);

const gchar *gv_routine_format (GvRoutine *routine, const gchar *format, ...)
    G_GNUC_PRINTF (2, 3);

/* The expression that was remembered as @what of thing @index, or NULL. So a
 * thing becomes parameters once, however many functions read it. */
const gchar *gv_routine_recall (
    GvRoutine *routine, const gchar *what, guint index);
const gchar *gv_routine_remember (GvRoutine *routine, const gchar *what,
    guint index, const gchar *expression);

/* These add parameters, and return an expression for the value or for the
 * address of its bytes. What finds no room among the arguments is in memory. */
const gchar *gv_routine_number (
    GvRoutine *routine, const GvNumber *number, GvType type);
const gchar *gv_routine_array (
    GvRoutine *routine, GvArray *array, const guint8 *params, GvType type);
/* Always a parameter of its own. Takes @constant. */
const gchar *gv_routine_constant (GvRoutine *routine, GvConstant *constant);
/* For any slot but a constant. */
const gchar *gv_routine_slot (GvRoutine *routine, guint slot);
const gchar *gv_routine_stride (GvRoutine *routine, guint slot);
/* The element at @index of a local slot, which the team's writer has named. */
const gchar *gv_routine_local (
    GvRoutine *routine, guint slot, const gchar *index);
/* The same two for a plane of the output's surface. */
const gchar *gv_routine_output_plane (
    GvRoutine *routine, guint plane, const gchar **stride);

void gv_routine_align (GvRoutine *routine, guint slot, gsize alignment);

/* Adds a function for the text's head, unless it is there already. */
void gv_routine_add_function (GvRoutine *routine, const gchar *definition);
/* Starts the text, once all parameters and functions are known. It defines
 * the lists of parameters and arguments. */
void gv_routine_write_head (GvRoutine *routine, gboolean with_words);
void gv_routine_define (GvRoutine *routine, const gchar *name, gsize value);
