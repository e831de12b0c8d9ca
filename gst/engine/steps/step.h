/* What a step is: a row that says how it is written, with two functions. The
 * parser, its hints, caps queries, the planner and the blurb of `op` all follow
 * from that. */
#pragma once

#include "engine/plan/build.h"

typedef enum {
  GV_TAKES_OPERAND, /* all that follows; if nothing, the `operand` property */
  GV_TAKES_VALUE, /* one number, file or stream */
  GV_TAKES_NUMBER,
  GV_TAKES_WHOLE, /* from @min to @max */
  GV_TAKES_AXIS, /* the same, or `all`, which has no number */
  GV_TAKES_END, /* any whole number, or nothing */
  GV_TAKES_SIDES, /* X, XxY or XxYxZ, each up to @max */
  GV_TAKES_SIZE, /* WxH, likewise */
  GV_TAKES_CHOICE, /* one of @choices, which becomes its index */
  GV_TAKES_TYPE,
  GV_TAKES_ARRAY, /* @FILE */
  GV_TAKES_MATRIX, /* the same; if left out, the `matrix` property */
  GV_TAKES_SOURCE, /* @FILE with OpenCL C or SPIR-V */
  GV_TAKES_NAME, /* a C identifier */
  GV_TAKES_FORMULAS, /* and after them NAME=OPERAND, for any names */
} GvSyntax;

typedef enum {
  GV_REQUIRED,
  GV_OPTIONAL,
  GV_REPEATED, /* any number of times */
  GV_KEY, /* optional, and written NAME=... in any place */
} GvPresence;

typedef struct {
  const gchar *name; /* NULL ends a list */
  GvSyntax syntax;
  GvPresence presence;
  gint64 min, max;
  const gchar *const *choices;
} GvParameter;

typedef enum {
  GV_OPERAND_NONE,
  GV_OPERAND_NUMBERS, /* one, or a list; also whole numbers and sides */
  GV_OPERAND_ARRAY,
  GV_OPERAND_STREAM,
  GV_OPERAND_PREV,
  GV_OPERAND_TYPE,
  GV_OPERAND_TEXT,
} GvOperandKind;

/* What is written for a parameter. */
typedef struct {
  guint parameter;
  GvOperandKind kind;
  GArray *numbers; /* of GvNumber */
  gchar *path; /* NULL for the matrix property */
  GvArray *array; /* once loaded */
  gchar *text; /* with a @path, once loaded, */
  GvSpirv *spirv; /* or this instead */
  guint input;
  GvType type;
} GvOperand;

typedef struct GvStepInfo GvStepInfo;

typedef enum {
  GV_NODE_X,
  GV_NODE_I,
  GV_NODE_COL,
  GV_NODE_ROW,
  GV_NODE_OPERAND,
  GV_NODE_CALL,
} GvNodeKind;

/* A part of a formula, which takes only earlier parts of it. */
typedef struct {
  GvNodeKind kind;
  const GvOperand *operand;
  gboolean is_indexed; /* X and OPERAND: by @element, negative from the end */
  gint64 element;
  const GvStepInfo *function;
  guint args[GV_MAX_ARGS];
  gboolean ends_formula;
} GvNode;

typedef struct {
  const GvStepInfo *info;
  gchar *text; /* as written, perhaps shortened */
  guint number, column; /* both from 1 */
  GPtrArray *operands; /* of GvOperand, in the order written */
  GArray *nodes; /* of GvNode: its formulas, one after the other */
} GvStep;

/* In a forecast, a side may be unknown, or be that of the input's axis @depth,
 * counted from the vector's. */
#define GV_SIDE_UNKNOWN ((gsize) 0)
#define GV_SIDE_OF_INPUT(depth) (G_MAXSIZE - (depth))

static inline gboolean
gv_side_is_known (gsize side)
{
  return side != GV_SIDE_UNKNOWN && side <= GV_SIDE_OF_INPUT (GV_MAX_RANK);
}

/* What the steps so far make of a stream, and what they say about it. */
typedef struct {
  GvLayout layout; /* its type is the one that the chain would output here */
  GvType value_type; /* before the step; GV_TYPE_NONE without a stream */

  gsize input_length; /* the only one that suits, or 0 */
  gsize least_input_length; /* that has all the elements that are named */
  gboolean infers; /* an operand's length would still be the input's */
  const GvStep *needs_length; /* it cannot do without the input's being given */
  gboolean suits_integers; /* all was exact, and was not meant for fractions */
  gboolean wants_unit_scale; /* on audio it means samples from -1 to 1 */
  gboolean remixes; /* the vector's elements are not the input's channels */
  gboolean was_tensor; /* at some step, whatever it is now */
  gboolean moves_pixels; /* by a geometry step */
  gsize least_input_sides[3]; /* by depth, from 1: that hold all crops */
  guint n_inputs; /* 0 until there is a plan */

  /* A bit for each other input, by how it first meets the value: as a factor,
   * or, before anything else has happened, as a signal of the same scale. */
  guint met, gains, peers;
  gboolean has_first_scale;
  gboolean multiplies_others; /* by each other, so either may be the gain */

  /* Bit N answers the Nth question that an unknown side leaves open. */
  guint guesses, n_guesses;
} GvForecast;

/* An argument or result of a function: a value, or an operand that is not yet
 * bound, since its type depends on what it meets. */
typedef struct {
  GvValue value;
  const GvOperand *operand;
  const GvLayout *meets;
  gssize element;
} GvTerm;

typedef enum {
  /* Element-wise, and so a function in formulas. */
  GV_STEP_FUNCTION = 1 << 0,
  GV_STEP_ONLY_IN_FORMULAS = 1 << 1,
  GV_STEP_EXACT = 1 << 2, /* integers stay integers, given integer operands */
  GV_STEP_ROUNDS = 1 << 3,
  GV_STEP_COMPARES = 1 << 4,
  GV_STEP_CHOOSES = 1 << 5, /* its first argument is a condition */
  GV_STEP_LOOKS_UP = 1 << 6, /* its operand is a table, and is not broadcast */
  GV_STEP_SCALES = 1 << 7, /* its operand is a factor */
  /* On audio the user means samples from -1 to 1: always; if an operand is a
   * float; or if its floor is -1 or its ceiling 1. */
  GV_STEP_UNIT_SCALE = 1 << 8,
  GV_STEP_UNIT_SCALE_OPERAND = 1 << 9,
  GV_STEP_FLOORS = 1 << 10,
  GV_STEP_CEILS = 1 << 11,

  GV_STEP_DEFAULTS_TO_ZERO = 1 << 12,
  GV_STEP_CASTS = 1 << 13,
  GV_STEP_MULTIPLIES_VECTORS = 1 << 14, /* untyped input to it is f32 */
  GV_STEP_NEEDS_KERNELS = 1 << 15,

  GV_STEP_READS_COLOUR =
      1 << 16, /* as the first step it takes YUV and planes */
  GV_STEP_DEMOSAICS = 1 << 17,
  GV_STEP_NORMALISES = 1 << 18,
  GV_STEP_MOVES_PIXELS =
      1 << 19, /* and so can work on Y, U and V as they are */
  GV_STEP_TRACKS_AXES = 1 << 20, /* in the plan's mapping, as those do too */
  GV_STEP_NEEDS_SEVERAL = 1 << 21, /* along its axes, to be of any use */
  GV_STEP_SETS_RANGE = 1 << 22, /* of its result, whatever the input's is */
  GV_STEP_ONLY_MOVES =
      1 << 23, /* each element of its result is one of its input */
  GV_STEP_STACKS = 1 << 24, /* it reads every input that the element has */
  GV_STEP_CONVERTS_COLOUR = GV_STEP_READS_COLOUR | GV_STEP_DEMOSAICS,
  GV_STEP_ON_ALL_INPUTS = GV_STEP_CONVERTS_COLOUR | GV_STEP_NORMALISES,
} GvStepFlags;

struct GvStepInfo {
  const gchar *name; /* NULL ends a list */
  const GvParameter *parameters; /* may be NULL */
  GvStepFlags flags;

  /* Changes the forecast as the step changes a stream. It fails only for what
   * no operand's shape is to blame for, since caps queries then offer nothing.
   */
  gboolean (*shape) (const GvStep *step, GvForecast *forecast, GError **error);
  /* Appends plain stages that read the builder's value, and sets that to their
   * result. NULL if the elements keep their values and their order. */
  void (*write) (const GvStep *step, GvBuilder *builder);

  /* A function is the primitive @math, unless it has @compute. */
  GvMath math;
  GvTerm (*compute) (GvBuilder *builder, const GvTerm *args);

  /* For rules between parameters: right after parsing, and again once a module
   * of SPIR-V is loaded. May be NULL. */
  gboolean (*check) (const GvStep *step, GError **error);
  const gchar *alias;
};

GvStep *gv_step_new (void);
void gv_step_free (GvStep *step);
GvOperand *gv_step_add_operand (GvStep *step, guint parameter);

/* The first for @parameter; one of GV_OPERAND_NONE if it is left out. */
const GvOperand *gv_step_operand (const GvStep *step, guint parameter);

/* Whether it has a value for each item: it is a stream, or `prev`. */
static inline gboolean
gv_operand_flows (const GvOperand *operand)
{
  return operand->kind == GV_OPERAND_STREAM || operand->kind == GV_OPERAND_PREV;
}

static inline GvNumber
gv_operand_number (const GvOperand *operand, guint index)
{
  return g_array_index (operand->numbers, GvNumber, index);
}

static inline gsize
gv_operand_side (const GvOperand *operand, guint index)
{
  return (gsize) gv_operand_number (operand, index).integer;
}

/* Sets the builder's layouts, and has @step write its stages. A failure is the
 * builder's. */
void gv_step_write (const GvStep *step, GvBuilder *builder);

/* @otherwise if it is left out. */
gint64 gv_step_whole (const GvStep *step, guint parameter, gint64 otherwise);
/* Its arguments in a formula, with the value. */
guint gv_step_info_n_args (const GvStepInfo *info);

/* GV_SIDE_UNKNOWN if a side is, or if they are too many. */
gsize gv_count_known_elements (const GvLayout *layout);

gboolean gv_forecast_guess (GvForecast *forecast);
/* Whether the vector has @length. If that is unknown, the next guess. */
gboolean gv_forecast_has_length (GvForecast *forecast, gsize length);
/* Notes that the input suits only with @length, if that can still be told. */
void gv_forecast_imply_length (GvForecast *forecast, gsize length);
/* The same for a vector that must have @element, negative from the end. */
void gv_forecast_imply_element (GvForecast *forecast, gint64 element);
/* For a step that makes the vector anew. */
void gv_forecast_set_length (GvForecast *forecast, gsize length);
void gv_forecast_make_tensor (GvForecast *forecast);
/* For a step that counts as a cast. */
void gv_forecast_set_type (GvForecast *forecast, GvType type);
/* For one after which a Bayer pixel's place no longer tells its colour. */
void gv_forecast_forget_pattern (GvForecast *forecast);
