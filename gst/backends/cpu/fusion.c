#include "backends/cpu/fusion.h"

/* A code, with the addresses that it takes. A size of 0 is a number's. */
typedef struct {
  GvFusedCode code;
  guint n_places;
  GvPlace places[2];
  guint8 sizes[2];
} Instruction;

/* What a pass is in the fused loop, with the passes that it has absorbed. */
typedef struct {
  guint lane_size; /* 0 if it cannot be fused */
  const GvPass *mix; /* that it starts with, instead of a load */
  Instruction instructions[GV_MAX_ADDRESSES]; /* as yet without the store */
  guint n_instructions, n_places;
  gboolean pays;
  gboolean absorbed;
} Run;

typedef struct {
  const GArray *passes, *places;
  Run *runs;
} Fuser;

/* By the operand's type: f32, i32, or i16 which includes u16. */
static const guint8 with_number[GV_N_TYPES][GV_N_MATHS] = {
    [GV_TYPE_F32] = {[GV_MATH_ADD] = GV_FUSED_ADD_NUMBER,
        [GV_MATH_SUB] = GV_FUSED_SUB_NUMBER,
        [GV_MATH_MUL] = GV_FUSED_MUL_NUMBER,
        [GV_MATH_DIV] = GV_FUSED_DIV_NUMBER,
        [GV_MATH_MIN] = GV_FUSED_MIN_NUMBER,
        [GV_MATH_MAX] = GV_FUSED_MAX_NUMBER},
    [GV_TYPE_I32] = {[GV_MATH_ADD] = GV_FUSED_ADD_INTEGER,
        [GV_MATH_SUB] = GV_FUSED_SUB_INTEGER,
        [GV_MATH_MUL] = GV_FUSED_MUL_INTEGER,
        [GV_MATH_MIN] = GV_FUSED_MIN_INTEGER,
        [GV_MATH_MAX] = GV_FUSED_MAX_INTEGER},
    [GV_TYPE_I16] = {[GV_MATH_ADD] = GV_FUSED_SHORT_ADD_NUMBER,
        [GV_MATH_SUB] = GV_FUSED_SHORT_SUB_NUMBER,
        [GV_MATH_MUL] = GV_FUSED_SHORT_MUL_NUMBER,
        [GV_MATH_MIN] = GV_FUSED_SHORT_MIN_NUMBER,
        [GV_MATH_MAX] = GV_FUSED_SHORT_MAX_NUMBER},
};
static const guint8 with_array[GV_N_TYPES][GV_N_MATHS] = {
    [GV_TYPE_F32] = {[GV_MATH_ADD] = GV_FUSED_ADD_F32,
        [GV_MATH_SUB] = GV_FUSED_SUB_F32,
        [GV_MATH_MUL] = GV_FUSED_MUL_F32,
        [GV_MATH_DIV] = GV_FUSED_DIV_F32},
    [GV_TYPE_I32] =
        {[GV_MATH_ADD] = GV_FUSED_ADD_I32, [GV_MATH_SUB] = GV_FUSED_SUB_I32},
    [GV_TYPE_I16] = {[GV_MATH_ADD] = GV_FUSED_SHORT_ADD,
        [GV_MATH_SUB] = GV_FUSED_SHORT_SUB,
        [GV_MATH_SELECT] = GV_FUSED_SHORT_SELECT},
};

/* An operand that is only loaded, or loaded and multiplied, needs no pass. */
static const struct {
  guint8 code, load, product, instead;
} shortcuts[] = {
    {GV_FUSED_ADD_I32, GV_FUSED_LOAD_I8, 0, GV_FUSED_ADD_I8},
    {GV_FUSED_ADD_I32, GV_FUSED_LOAD_U8, 0, GV_FUSED_ADD_U8},
    {GV_FUSED_ADD_I32, GV_FUSED_LOAD_I16, 0, GV_FUSED_ADD_I16},
    {GV_FUSED_ADD_I32, GV_FUSED_LOAD_U16, 0, GV_FUSED_ADD_U16},
    {GV_FUSED_SUB_I32, GV_FUSED_LOAD_I8, 0, GV_FUSED_SUB_I8},
    {GV_FUSED_SUB_I32, GV_FUSED_LOAD_U8, 0, GV_FUSED_SUB_U8},
    {GV_FUSED_SUB_I32, GV_FUSED_LOAD_I16, 0, GV_FUSED_SUB_I16},
    {GV_FUSED_SUB_I32, GV_FUSED_LOAD_U16, 0, GV_FUSED_SUB_U16},
    {GV_FUSED_ADD_F32, GV_FUSED_LOAD_U8_AS_FLOAT, GV_FUSED_MUL_NUMBER,
        GV_FUSED_WEIGH_U8},
    {GV_FUSED_ADD_F32, GV_FUSED_LOAD_U8_AS_FLOAT, GV_FUSED_MUL_F32,
        GV_FUSED_WEIGH_EACH_U8},
    {GV_FUSED_ADD_F32, GV_FUSED_LOAD_I32, GV_FUSED_MUL_NUMBER,
        GV_FUSED_WEIGH_F32},
    {GV_FUSED_ADD_F32, GV_FUSED_LOAD_I32, GV_FUSED_MUL_F32,
        GV_FUSED_WEIGH_EACH_F32},
    {GV_FUSED_SHORT_ADD, GV_FUSED_SHORT_LOAD_U8, 0, GV_FUSED_SHORT_ADD_U8},
    {GV_FUSED_SHORT_SUB, GV_FUSED_SHORT_LOAD_U8, 0, GV_FUSED_SHORT_SUB_U8},
    {GV_FUSED_SHORT_ADD, GV_FUSED_SHORT_LOAD_U8, GV_FUSED_SHORT_MUL_NUMBER,
        GV_FUSED_SHORT_WEIGH_U8},
    {GV_FUSED_SHORT_ADD, GV_FUSED_SHORT_LOAD, GV_FUSED_SHORT_MUL_NUMBER,
        GV_FUSED_SHORT_WEIGH},
};

static guint8
size_of (GvType type)
{
  return (guint8) gv_types[type].size;
}

static const GvPass *
pass_at (const Fuser *fuser, guint index)
{
  return &g_array_index (fuser->passes, GvPass, index);
}

/* The run that writes a tile for one reader alone, or NULL. */
static Run *
sole_writer (const Fuser *fuser, GvPlace place)
{
  const GvPlaceInfo *tile = &g_array_index (fuser->places, GvPlaceInfo, place);

  return tile->kind == GV_PLACE_TILE && tile->uses == 2 &&
          fuser->runs[tile->first_pass].lane_size > 0
      ? &fuser->runs[tile->first_pass]
      : NULL;
}

static void
append (Run *run, Instruction instruction)
{
  run->instructions[run->n_instructions++] = instruction;
  run->n_places += instruction.n_places;
}

static Instruction *
last_instruction (Run *run)
{
  return &run->instructions[MAX (run->n_instructions, 1) - 1];
}

static Instruction
move (const Run *run, gboolean stores, GvPlace place, GvType type)
{
  const guint8 size = size_of (type);
  guint code = stores ? GV_FUSED_STORE_I8 : GV_FUSED_LOAD_I8;

  code += (size == 4 ? GV_TYPE_I32 : type) - GV_TYPE_I8;
  if (run->lane_size == 2)
    code =
        (stores ? GV_FUSED_SHORT_STORE_U8 : GV_FUSED_SHORT_LOAD_U8) + size - 1;
  return (Instruction){code, 1, {place}, {size}};
}

/* Continues the run that makes @value, or loads that. There must be room for
 * this pass, a store and the fusion itself. */
static Run
start_run (const Fuser *fuser, const GvPass *pass, GvPlace value)
{
  Run *writer = sole_writer (fuser, value);
  Run run = {MAX (size_of (pass->from), size_of (pass->to))};

  if (writer && writer->lane_size == run.lane_size &&
      size_of (pass->from) == run.lane_size &&
      MAX (writer->n_instructions, writer->n_places) + 4 <= GV_MAX_ADDRESSES) {
    run = *writer;
    run.pays = writer->absorbed = TRUE;
  } else {
    append (&run, move (&run, FALSE, value, pass->from));
  }
  return run;
}

static gboolean
fills_word (GvType type)
{
  return type == GV_TYPE_I32 || type == GV_TYPE_F32;
}

static gboolean
is_narrow (GvType type)
{
  return gv_type_is_integer (type) && size_of (type) < 4;
}

static gboolean
can_cast (const GvPass *cast)
{
  if (fills_word (cast->to))
    return fills_word (cast->from) || is_narrow (cast->from);
  return is_narrow (cast->to) && !cast->wraps &&
      (fills_word (cast->from) ||
          (cast->from == GV_TYPE_U8 && size_of (cast->to) == 2) ||
          (cast->from == GV_TYPE_I16 && cast->to == GV_TYPE_U8));
}

static Run
cast_run (const Fuser *fuser, const GvPass *cast)
{
  Run run = start_run (fuser, cast, cast->places[1]);

  if (cast->from == GV_TYPE_U8 && cast->to == GV_TYPE_F32)
    last_instruction (&run)->code = GV_FUSED_LOAD_U8_AS_FLOAT;
  else if (cast->to == GV_TYPE_F32)
    append (&run, (Instruction){GV_FUSED_TO_FLOAT});
  else if (cast->from == GV_TYPE_F32)
    append (&run, (Instruction){GV_FUSED_ROUND});
  run.pays = TRUE;
  return run;
}

static gboolean
take_shortcut (const Fuser *fuser, Instruction *instruction)
{
  Run *writer = sole_writer (fuser, instruction->places[0]);

  if (!writer || writer->mix || writer->n_instructions > 2)
    return FALSE;

  const Instruction *load = writer->instructions, *product = load + 1;
  for (guint i = 0; i < G_N_ELEMENTS (shortcuts); i++) {
    if (shortcuts[i].code == instruction->code &&
        shortcuts[i].load == load->code &&
        shortcuts[i].product == product->code) {
      *instruction = (Instruction){shortcuts[i].instead, writer->n_instructions,
          {load->places[0], product->places[0]},
          {load->sizes[0], product->sizes[0]}};
      return writer->absorbed = TRUE;
    }
  }
  return FALSE;
}

static Run
math_run (const Fuser *fuser, const GvPass *pass, GvFusedCode code)
{
  const guint8 size = pass->with_number ? 0 : size_of (pass->from);
  const GvPlace *args = pass->places + 1;
  const gboolean selects = pass->math == GV_MATH_SELECT;
  Run run = start_run (fuser, pass, args[selects]);
  Instruction instruction = selects
      ? (Instruction){code, 2, {args[0], args[2]}, {size, size}}
      : (Instruction){code, 1, {args[1]}, {size}};

  run.pays |= take_shortcut (fuser, &instruction);
  append (&run, instruction);
  return run;
}

static Run
find_run (const Fuser *fuser, const GvPass *pass)
{
  const GvFusedCode code =
      (pass->with_number ? with_number : with_array)[pass->from][pass->math];

  if (pass->is_scalar)
    return (Run){0};
  if (pass->kind == GV_PASS_MIX)
    return (Run){4, pass, .n_places = pass->n_places - 1};
  if (pass->kind == GV_PASS_CAST && can_cast (pass))
    return cast_run (fuser, pass);
  if (pass->kind == GV_PASS_MATH && code != GV_FUSED_NOTHING)
    return math_run (fuser, pass, code);
  if (pass->kind == GV_PASS_ROUND_SHIFT)
    return math_run (fuser, pass, GV_FUSED_SHORT_ROUND_SHIFT);
  return (Run){0};
}

static void
append_store (Run *run, const GvPass *pass)
{
  Instruction store = move (run, TRUE, pass->places[0], pass->to);

  if (last_instruction (run)->code == GV_FUSED_ROUND &&
      pass->from == GV_TYPE_F32 && gv_types[pass->to].min == 0) {
    store.code = GV_FUSED_ROUND_TO_U8 + (pass->to == GV_TYPE_U16);
    run->n_instructions--;
  }
  append (run, store);
}

typedef struct {
  GvFusion fusion;
  guint n_codes;
  GvPass pass;
} Writer;

static void
write_code (Writer *writer, guint code)
{
  writer->fusion.code[writer->n_codes++] = (guint8) code;
}

static void
write_address (Writer *writer, GvPlace place, guint8 size)
{
  writer->pass.places[writer->pass.n_places++] = place;
  writer->fusion.sizes[writer->fusion.n_addresses++] = size;
}

/* The pass that does all of a run which ends in @last. */
static GvPass
write_run (Run *run, const GvPass *last, GArray *places, GvArena *arena)
{
  Writer writer = {{.lane_size = run->lane_size},
      .pass = {.n_places = 1,
          .kind = GV_PASS_COMPOUND,
          .is_in_loop = last->is_in_loop}};

  if (run->mix) {
    write_code (&writer, GV_FUSED_MIX);
    write_code (&writer, run->mix->n_places - 2);
    for (guint i = 1; i < run->mix->n_places; i++)
      write_address (&writer, run->mix->places[i], i > 1 ? 4 : 0);
  }
  append_store (run, last);
  for (guint i = 0; i < run->n_instructions; i++) {
    const Instruction *next = &run->instructions[i];

    write_code (&writer, next->code);
    for (guint k = 0; k < next->n_places; k++)
      write_address (&writer, next->places[k], next->sizes[k]);
  }
  for (guint i = 0; i < writer.fusion.n_addresses; i++) {
    writer.fusion.prefetches[i] =
        g_array_index (places, GvPlaceInfo, writer.pass.places[1 + i]).kind ==
        GV_PLACE_CURSOR;
  }

  const GvPlaceInfo code = {GV_PLACE_FIXED,
      gv_arena_copy (arena, &writer.fusion, sizeof writer.fusion)};
  writer.pass.places[0] = g_array_append_val (places, code)->len - 1;
  return writer.pass;
}

void
gv_fuse_passes (
    GArray *passes, GArray *places, GvLoop fused_loop, GvArena *arena)
{
  g_autoptr (GArray) unfused = g_array_copy (passes);
  g_autofree Run *runs = g_new0 (Run, passes->len);
  const Fuser fuser = {unfused, places, runs};

  for (guint index = 0; index < unfused->len; index++)
    runs[index] = find_run (&fuser, pass_at (&fuser, index));

  g_array_set_size (passes, 0);
  for (guint index = 0; index < unfused->len; index++) {
    GvPass pass = *pass_at (&fuser, index);

    if (runs[index].absorbed)
      continue;
    if (runs[index].pays) {
      pass = write_run (&runs[index], &pass, places, arena);
      pass.loop = fused_loop;
    }
    g_array_append_val (passes, pass);
  }
}
