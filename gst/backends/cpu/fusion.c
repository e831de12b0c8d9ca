#include "backends/cpu/fusion.h"

#define NO_PASS G_MAXUINT

/* What a pass is in the fused loop, with the passes that it has absorbed. */
typedef struct {
  GvFusion fusion; /* as yet without the store */
  guint n_codes; /* 0 if it cannot be fused */
  GvPlace places[GV_MAX_ADDRESSES];
  gboolean pays;
  gboolean absorbed;
} Run;

typedef struct {
  const GArray *passes, *places;
  Run *runs;
} Fuser;

static const guint8 with_float_number[GV_N_MATHS] = {
    [GV_MATH_ADD] = GV_FUSED_ADD_NUMBER,
    [GV_MATH_SUB] = GV_FUSED_SUB_NUMBER,
    [GV_MATH_MUL] = GV_FUSED_MUL_NUMBER,
    [GV_MATH_DIV] = GV_FUSED_DIV_NUMBER,
    [GV_MATH_MIN] = GV_FUSED_MIN_NUMBER,
    [GV_MATH_MAX] = GV_FUSED_MAX_NUMBER,
};
static const guint8 with_float_array[GV_N_MATHS] = {
    [GV_MATH_ADD] = GV_FUSED_ADD_F32,
    [GV_MATH_SUB] = GV_FUSED_SUB_F32,
    [GV_MATH_MUL] = GV_FUSED_MUL_F32,
    [GV_MATH_DIV] = GV_FUSED_DIV_F32,
};
static const guint8 with_integer_number[GV_N_MATHS] = {
    [GV_MATH_ADD] = GV_FUSED_ADD_INTEGER,
    [GV_MATH_SUB] = GV_FUSED_SUB_INTEGER,
    [GV_MATH_MUL] = GV_FUSED_MUL_INTEGER,
    [GV_MATH_MIN] = GV_FUSED_MIN_INTEGER,
    [GV_MATH_MAX] = GV_FUSED_MAX_INTEGER,
};
static const guint8 with_integer_array[GV_N_MATHS] = {
    [GV_MATH_ADD] = GV_FUSED_ADD_I8,
    [GV_MATH_SUB] = GV_FUSED_SUB_I8,
};

static gboolean
fills_lane (GvType type)
{
  return type == GV_TYPE_I32 || type == GV_TYPE_F32;
}

static gboolean
is_narrow (GvType type)
{
  return gv_type_is_integer (type) && gv_types[type].size < 4;
}

/* The member for @type of the group of codes that starts with @for_i8. */
static guint8
typed_code (guint8 for_i8, GvType type)
{
  return for_i8 + (fills_lane (type) ? GV_TYPE_I32 : type) - GV_TYPE_I8;
}

static void
add_code (Run *run, guint8 code)
{
  run->fusion.code[run->n_codes++] = code;
}

/* @type is GV_TYPE_NONE for a number. */
static void
add_address (Run *run, GvPlace place, GvType type)
{
  run->places[run->fusion.n_addresses] = place;
  run->fusion.addresses[run->fusion.n_addresses++].size = gv_types[type].size;
}

static const GvPass *
pass_at (const Fuser *fuser, guint index)
{
  return &g_array_index (fuser->passes, GvPass, index);
}

/* The fusable pass that writes a tile for one reader alone. */
static guint
sole_writer (const Fuser *fuser, GvPlace place)
{
  const GvPlaceInfo *tile = &g_array_index (fuser->places, GvPlaceInfo, place);

  return tile->kind == GV_PLACE_TILE && tile->uses == 2 &&
          fuser->runs[tile->first_pass].n_codes > 0
      ? tile->first_pass
      : NO_PASS;
}

/* Continues the run that makes the pass's value, or loads that. */
static Run
start_run (const Fuser *fuser, guint index, guint *absorbs)
{
  const GvPass *pass = pass_at (fuser, index);
  const guint writer = sole_writer (fuser, pass->places[1]);
  Run run = {0};

  /* There must be room for this pass, a store and the fusion itself. */
  if (writer != NO_PASS && fills_lane (pass->from) &&
      fuser->runs[writer].n_codes + 2 <= sizeof run.fusion.code &&
      fuser->runs[writer].fusion.n_addresses + 3 <= GV_MAX_ADDRESSES) {
    run = fuser->runs[writer];
    run.pays = TRUE;
    *absorbs = writer;
    return run;
  }
  add_code (&run, typed_code (GV_FUSED_LOAD_I8, pass->from));
  add_address (&run, pass->places[1], pass->from);
  return run;
}

static gboolean
add_cast (Run *run, const GvPass *cast)
{
  if (!(fills_lane (cast->from) || fills_lane (cast->to)) ||
      !(fills_lane (cast->to) || (is_narrow (cast->to) && !cast->wraps)))
    return FALSE;

  if (cast->to == GV_TYPE_F32) {
    add_code (run, GV_FUSED_TO_FLOAT);
  } else if (cast->from == GV_TYPE_F32) {
    add_code (run,
        gv_types[cast->to].min < 0 ? GV_FUSED_ROUND : GV_FUSED_ROUND_UNSIGNED);
  }
  run->pays = TRUE;
  return TRUE;
}

/* Takes in the run that makes @term, if that only weighs an array. */
static gboolean
add_weighted (Fuser *fuser, Run *run, GvPlace term)
{
  const guint writer = sole_writer (fuser, term);

  if (writer == NO_PASS || run->fusion.n_addresses + 4 > GV_MAX_ADDRESSES)
    return FALSE;

  Run *other = &fuser->runs[writer];
  const guint8 *code = other->fusion.code, last = code[other->n_codes - 1];
  const gboolean is_byte = other->n_codes == 3 && code[0] == GV_FUSED_LOAD_U8 &&
      code[1] == GV_FUSED_TO_FLOAT;
  const gboolean is_float = other->n_codes == 2 && code[0] == GV_FUSED_LOAD_I32;
  if (!(is_byte || is_float) ||
      (last != GV_FUSED_MUL_NUMBER && last != GV_FUSED_MUL_F32))
    return FALSE;

  add_code (run,
      (last == GV_FUSED_MUL_F32 ? GV_FUSED_WEIGH_EACH_U8 : GV_FUSED_WEIGH_U8) +
          is_float);
  add_address (run, other->places[0], is_byte ? GV_TYPE_U8 : GV_TYPE_F32);
  add_address (run, other->places[1],
      last == GV_FUSED_MUL_F32 ? GV_TYPE_F32 : GV_TYPE_NONE);
  other->absorbed = run->pays = TRUE;
  return TRUE;
}

static gboolean
add_math (Fuser *fuser, Run *run, guint index)
{
  const GvPass *pass = pass_at (fuser, index);
  const gboolean is_float = pass->from == GV_TYPE_F32;
  const guint8 *codes = pass->with_number
      ? (is_float ? with_float_number : with_integer_number)
      : (is_float ? with_float_array : with_integer_array);
  guint8 code = codes[pass->math];
  GvPlace operand = pass->places[2];
  GvType type = pass->with_number ? GV_TYPE_NONE : pass->from;

  if (!fills_lane (pass->from) || !code)
    return FALSE;
  if (code == GV_FUSED_ADD_F32 && add_weighted (fuser, run, operand))
    return TRUE;

  if (type == GV_TYPE_I32) {
    const guint writer = sole_writer (fuser, operand);

    /* A run of one code only widens, which this code can do as well. */
    if (writer != NO_PASS && fuser->runs[writer].n_codes == 1) {
      fuser->runs[writer].absorbed = run->pays = TRUE;
      operand = pass_at (fuser, writer)->places[1];
      type = pass_at (fuser, writer)->from;
    }
    code = typed_code (code, type);
  }
  add_code (run, code);
  add_address (run, operand, type);
  return TRUE;
}

static void
start_mix (Run *run, const GvPass *pass)
{
  add_code (run, GV_FUSED_MIX);
  add_code (run, pass->n_places - 2);
  add_address (run, pass->places[1], GV_TYPE_NONE);
  for (guint i = 2; i < pass->n_places; i++)
    add_address (run, pass->places[i], GV_TYPE_F32);
}

static void
find_run (Fuser *fuser, guint index)
{
  const GvPass *pass = pass_at (fuser, index);
  guint absorbs = NO_PASS;

  if (pass->is_scalar || pass->kind == GV_PASS_OTHER ||
      !(fills_lane (pass->from) || is_narrow (pass->from)))
    return;
  if (pass->kind == GV_PASS_MIX) {
    start_mix (&fuser->runs[index], pass);
    return;
  }

  Run run = start_run (fuser, index, &absorbs);
  if (!(pass->kind == GV_PASS_CAST ? add_cast (&run, pass)
                                   : add_math (fuser, &run, index)))
    return;
  fuser->runs[index] = run;
  if (absorbs != NO_PASS)
    fuser->runs[absorbs].absorbed = TRUE;
}

/* Turns the run's last pass into all of it. */
static void
end_run (GArray *places, Run *run, GvPass *pass, GvArena *arena)
{
  GvFusion *fusion = &run->fusion;

  add_code (run, typed_code (GV_FUSED_STORE_I8, pass->to));
  add_address (run, pass->places[0], pass->to);
  for (guint i = 0; i < fusion->n_addresses; i++) {
    pass->places[1 + i] = run->places[i];
    if (g_array_index (places, GvPlaceInfo, run->places[i]).kind ==
        GV_PLACE_CURSOR)
      fusion->addresses[i].prefetch = GV_PREFETCH_DISTANCE;
  }

  const GvPlaceInfo code = {
      GV_PLACE_FIXED, gv_arena_copy (arena, fusion, sizeof *fusion)};
  pass->places[0] = g_array_append_val (places, code)->len - 1;
  pass->n_places = 1 + fusion->n_addresses;
}

void
gv_fuse_passes (
    GArray *passes, GArray *places, GvLoop fused_loop, GvArena *arena)
{
  g_autofree Run *runs = g_new0 (Run, passes->len);
  Fuser fuser = {passes, places, runs};
  guint kept = 0;

  for (guint index = 0; index < passes->len; index++)
    find_run (&fuser, index);

  for (guint index = 0; index < passes->len; index++) {
    GvPass pass = *pass_at (&fuser, index);
    Run *run = &runs[index];

    if (run->absorbed)
      continue;
    if (run->pays) {
      end_run (places, run, &pass, arena);
      pass.loop = fused_loop;
    }
    g_array_index (passes, GvPass, kept++) = pass;
  }
  g_array_set_size (passes, kept);
}
