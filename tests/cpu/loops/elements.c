/* Conversions and primitives. */
#include "trial.h"

#include <string.h>

/* Tiers with FMA round less often in these. Each is within 3 of the truth. */
#define SERIES_ULPS 6

typedef struct {
  GvType from, to;
  guint n_args;
  gboolean has_number; /* as the second */
  guint ulps;
} Signature;

static void
try_elements (const Trial *trial)
{
  const Signature *loop = trial->details;
  const gboolean in_place = !trial->is_timed && draw_below (3) == 0 &&
      gv_types[loop->from].size == gv_types[loop->to].size;
  void *at[1 + GV_MAX_ARGS] = {ARRAY (loop->to, trial->n,
      in_place ? ROLE_STATE : ROLE_RESULT, .ulps = loop->ulps)};

  at[1] = ARRAY (loop->from, trial->n);
  for (guint i = 2; i <= loop->n_args; i++)
    at[i] = ARRAY (loop->from, i == 2 && loop->has_number ? 1 : trial->n);
  if (in_place)
    at[1] = memcpy (at[0], at[1], trial->n * gv_types[loop->from].size);
  CALL (trial->loop (at, trial->n));
}

static void
try_round_shift (const Trial *trial)
{
  const gint64 bits = 1 + (gint64) draw_below (15);
  void *at[3];

  at[0] = ARRAY (GV_TYPE_U16, trial->n, ROLE_RESULT);
  at[1] = ARRAY (GV_TYPE_U16, trial->n, .high = G_MAXUINT16 - (1 << bits) / 2);
  at[2] = ARRAY (GV_TYPE_I16, 1, .low = bits, .high = bits);
  CALL (trial->loop (at, trial->n));
}

static void
try_shift (const Trial *trial)
{
  const GvType type = GPOINTER_TO_UINT (trial->details);
  const gint64 least = gv_types[type].min, span = gv_types[type].max - least;
  GvShift shift = {least + (gint64) draw_below (span / 2)};
  void *at[] = {ARRAY (type, trial->n, ROLE_RESULT), NULL, &shift};

  shift.high = shift.low + (gint64) draw_below (span / 2);
  shift.addend = (gint64) draw_below (span) - span / 2;
  at[1] = ARRAY (type, trial->n);
  CALL (trial->loop (at, trial->n));
}

static void
try_narrow (const GvConvertLoops *plain, GvType type)
{
  const Signature loop = {type, type, 2};
  const gchar *name = gv_types[type].name;

  try_entry (&plain->shift[type], try_shift, GUINT_TO_POINTER (type),
      "narrow shift %s", name);
  try_entry (&plain->add[type], try_elements, &loop, "narrow add %s", name);
  try_entry (
      &plain->subtract[type], try_elements, &loop, "narrow subtract %s", name);
}

void
try_conversions (const GvLoops *plain)
{
  for (GvType from = GV_TYPE_I8; from < GV_N_TYPES; from++) {
    for (GvType to = GV_TYPE_I8; to < GV_N_TYPES; to++) {
      const Signature loop = {from, to, 1};

      try_entry (&plain->convert->saturate[from][to], try_elements, &loop,
          "saturate %s %s", gv_types[from].name, gv_types[to].name);
      try_entry (&plain->convert->wrap[from][to], try_elements, &loop,
          "wrap %s %s", gv_types[from].name, gv_types[to].name);
    }
    try_narrow (plain->convert, from);
  }
  try_entry (
      &plain->convert->round_shift, try_round_shift, NULL, "round_shift");
}

static guint
ulps_of (GvMath math, GvType type)
{
  const gboolean is_series =
      math == GV_MATH_EXP || math == GV_MATH_TANH || math == GV_MATH_SIGMOID;

  if (type == GV_TYPE_F32 && math == GV_MATH_POW)
    return 1;
  return type == GV_TYPE_F32 && is_series ? SERIES_ULPS : 0;
}

void
try_maths (const GvLoops *plain)
{
  for (GvMath math = 0; math < GV_N_MATHS; math++) {
    for (GvType type = GV_TYPE_I8; type < GV_N_TYPES; type++) {
      Signature loop = {
          type, type, gv_maths[math].n_args, FALSE, ulps_of (math, type)};

      try_entry (&plain->math->with_array[math][type], try_elements, &loop,
          "%s %s array", gv_maths[math].name, gv_types[type].name);
      loop.has_number = TRUE;
      try_entry (&plain->math->with_number[math][type], try_elements, &loop,
          "%s %s%s", gv_maths[math].name, gv_types[type].name,
          loop.n_args > 1 ? " number" : "");
    }
  }
}
