/* The fused loop, one code at a time between a load and a store. Plain C has no
 * such loop, so each code's row says what it does to one lane. */
#include "trial.h"

#include <math.h>
#include <string.h>

#define MAX_OPERANDS 2

typedef enum {
  LOADS,
  UPDATES,
  STORES,
} Kind;

typedef struct {
  GvType type;
  gboolean is_number;
  gint64 low, high;
} Operand;

/* It takes the lane's value and the operands. A double holds any of those, and
 * a product is made to wrap beforehand. */
typedef gdouble (*Model) (gdouble a, gdouble b, gdouble c);

typedef struct {
  const gchar *name;
  Kind kind;
  GvType from, to; /* a store's @to is that of its array */
  Model model;
  Operand operands[MAX_OPERANDS];
} Code;

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): names and initialisers */
#define EACH_OF(T) {GV_TYPE_##T}
#define ONE(T) {GV_TYPE_##T, TRUE}
#define SINGLE(x) ((gfloat) (x))
#define TIMES(x, y) ((gint32) ((gint64) (x) * (gint64) (y)))

#define INTEGER_CODES(X, T) \
  X (LOAD_##T, LOADS, I32, I32, b, EACH_OF (T)) \
  X (STORE_##T, STORES, I32, T, a, {0}) \
  X (ADD_##T, UPDATES, I32, I32, a + b, EACH_OF (T)) \
  X (SUB_##T, UPDATES, I32, I32, a - b, EACH_OF (T))
#define FLOAT_CODES(X, name, operator) \
  X (name##_F32, UPDATES, F32, F32, a operator b, EACH_OF (F32)) \
  X (name##_NUMBER, UPDATES, F32, F32, a operator b, ONE (F32))
#define WEIGH_CODES(X, T) \
  X (WEIGH_##T, UPDATES, F32, F32, a + SINGLE (b * c), EACH_OF (T), ONE (F32)) \
  X (WEIGH_EACH_##T, UPDATES, F32, F32, a + SINGLE (b * c), EACH_OF (T), \
      EACH_OF (F32))
#define SHORT_CODES(X, suffix, T) \
  X (SHORT_LOAD##suffix, LOADS, I16, I16, b, EACH_OF (T)) \
  X (SHORT_STORE##suffix, STORES, I16, T, a, {0}) \
  X (SHORT_ADD##suffix, UPDATES, I16, I16, a + b, EACH_OF (T)) \
  X (SHORT_SUB##suffix, UPDATES, I16, I16, a - b, EACH_OF (T)) \
  X (SHORT_WEIGH##suffix, UPDATES, I16, I16, a + b * c, EACH_OF (T), ONE (I16))
#define NUMBER_CODES(X, prefix, suffix, T) \
  X (prefix##ADD_##suffix, UPDATES, T, T, a + b, ONE (T)) \
  X (prefix##SUB_##suffix, UPDATES, T, T, a - b, ONE (T)) \
  X (prefix##MUL_##suffix, UPDATES, T, T, TIMES (a, b), ONE (T)) \
  X (prefix##MIN_##suffix, UPDATES, T, T, MIN (a, b), ONE (T)) \
  X (prefix##MAX_##suffix, UPDATES, T, T, MAX (a, b), ONE (T))

#define ALL_CODES(X) \
  INTEGER_CODES (X, I8) \
  INTEGER_CODES (X, U8) \
  INTEGER_CODES (X, I16) \
  INTEGER_CODES (X, U16) \
  INTEGER_CODES (X, I32) \
  NUMBER_CODES (X, , INTEGER, I32) \
\
  X (TO_FLOAT, UPDATES, I32, F32, a, {0}) \
  X (LOAD_U8_AS_FLOAT, LOADS, F32, F32, b, EACH_OF (U8)) \
  FLOAT_CODES (X, ADD, +) \
  FLOAT_CODES (X, SUB, -) \
  FLOAT_CODES (X, MUL, *) \
  FLOAT_CODES (X, DIV, /) \
  X (MIN_NUMBER, UPDATES, F32, F32, isnan (b) || a < b ? a : b, ONE (F32)) \
  X (MAX_NUMBER, UPDATES, F32, F32, isnan (b) || a > b ? a : b, ONE (F32)) \
  WEIGH_CODES (X, U8) \
  WEIGH_CODES (X, F32) \
  X (ROUND, UPDATES, F32, I32, saturate (a, GV_TYPE_I32), {0}) \
  X (ROUND_TO_U8, STORES, F32, U8, a, {0}) \
  X (ROUND_TO_U16, STORES, F32, U16, a, {0}) \
\
  SHORT_CODES (X, _U8, U8) \
  SHORT_CODES (X, , I16) \
  NUMBER_CODES (X, SHORT_, NUMBER, I16) \
  X (SHORT_ROUND_SHIFT, UPDATES, U16, U16, rint (a / exp2 (b)), \
      {GV_TYPE_I16, TRUE, 1, 15}) \
  X (SHORT_SELECT, UPDATES, I16, I16, b == 0 ? c : a, \
      {GV_TYPE_I16, FALSE, -1, 1}, EACH_OF (I16))

static gdouble
saturate (gdouble x, GvType type)
{
  return isnan (x) ? 0 : CLAMP (rint (x), (gdouble) gv_types[type].min,
      (gdouble) gv_types[type].max);
}

#define MODEL(name, kind, from, to, expression, ...) \
  static gdouble model_##name (gdouble a, gdouble b, gdouble c) \
  { \
    return expression; \
  }
ALL_CODES (MODEL)

#define ROW(name, kind, from, to, expression, ...) \
  [GV_FUSED_##name] = \
      {#name, kind, GV_TYPE_##from, GV_TYPE_##to, model_##name, {__VA_ARGS__}},
static const Code codes[GV_N_FUSED_CODES] = {ALL_CODES (ROW)};
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

typedef struct {
  const Trial *trial;
  GvFusion fusion;
  guint n_codes;
  void *at[1 + GV_MAX_ADDRESSES];
} Writer;

static void
write_code (Writer *writer, guint code)
{
  writer->fusion.code[writer->n_codes++] = (guint8) code;
}

static void *
write_address (Writer *writer, void *address, gsize size)
{
  writer->fusion.prefetches[writer->fusion.n_addresses] =
      !writer->trial->is_timed && draw_below (2);
  writer->fusion.sizes[writer->fusion.n_addresses++] = (guint8) size;
  return writer->at[writer->fusion.n_addresses] = address;
}

static void *
write_operand (Writer *writer, Operand operand)
{
  return write_address (writer,
      ARRAY (operand.type, operand.is_number ? 1 : writer->trial->n,
          .low = operand.low, .high = operand.high),
      operand.is_number ? 0 : gv_types[operand.type].size);
}

static void *
write_result (Writer *writer, GvType type)
{
  return write_address (
      writer, ARRAY (type, writer->trial->n, ROLE_RESULT), gv_types[type].size);
}

static void
run (Writer *writer)
{
  writer->at[0] = &writer->fusion;
  CALL (if (writer->trial->loop)
            writer->trial->loop (writer->at, writer->trial->n));
}

static gdouble
load (const Trial *trial, Operand operand, guint8 *array, gsize i)
{
  gdouble value = 0;

  if (array) {
    array += operand.is_number ? 0 : i * gv_types[operand.type].size;
    trial->loops->convert->saturate[operand.type][GV_TYPE_F64](
        (void *[]){&value, array}, 1);
  }
  return value;
}

/* Integers wrap. */
static void
store (GvType type, guint8 *array, gsize i, gdouble value)
{
  const gsize size = gv_types[type].size;

  if (type == GV_TYPE_F32)
    memcpy (array + i * size, &(gfloat){(gfloat) value}, size);
  else
    memcpy (array + i * size, &(gint64){(gint64) value}, size);
}

static void
try_code (const Trial *trial)
{
  const Code *code = trial->details;
  const gboolean is_short = gv_types[code->from].size == 2;
  /* A shift must have room to add half its divisor. */
  const Operand value = {
      code->from, .high = code->from == GV_TYPE_U16 ? 0xbfff : 0};
  Writer writer = {trial, {.lane_size = is_short ? 2 : 4}};
  guint8 *in = NULL, *operands[MAX_OPERANDS] = {NULL};

  if (code->kind != LOADS) {
    write_code (&writer, is_short ? GV_FUSED_SHORT_LOAD : GV_FUSED_LOAD_I32);
    in = write_operand (&writer, value);
  }
  write_code (&writer, code - codes);
  for (guint k = 0; k < MAX_OPERANDS && code->operands[k].type; k++)
    operands[k] = write_operand (&writer, code->operands[k]);
  if (code->kind != STORES)
    write_code (&writer, is_short ? GV_FUSED_SHORT_STORE : GV_FUSED_STORE_I32);

  guint8 *out = write_result (&writer, code->to);
  run (&writer);
  for (gsize i = 0; !trial->loop && i < trial->n; i++) {
    const gdouble result = code->model (load (trial, value, in, i),
        load (trial, code->operands[0], operands[0], i),
        load (trial, code->operands[1], operands[1], i));

    store (code->to, out, i,
        code->kind == STORES ? saturate (result, code->to) : result);
  }
}

/* With exact sums, since a product may round once. */
static void
try_mix (const Trial *trial)
{
  const guint columns = trial->is_timed ? 3 : 1 + draw_below (GV_MAX_LANES);
  Writer writer = {trial, {.lane_size = 4}};
  void *at[2 + GV_MAX_LANES];

  write_code (&writer, GV_FUSED_MIX);
  write_code (&writer, columns);
  at[1] = write_address (
      &writer, ARRAY (GV_TYPE_F32, columns, .high = 99, .alignment = 4), 0);
  for (guint i = 0; i < columns; i++)
    at[2 + i] = write_operand (&writer, (Operand){GV_TYPE_F32, .high = 999});
  write_code (&writer, GV_FUSED_STORE_I32);
  at[0] = write_result (&writer, GV_TYPE_F32);
  run (&writer);
  if (!trial->loop)
    trial->loops->product->mix[columns](at, trial->n);
}

void
try_fused_codes (const GvLoops *plain)
{
  for (guint i = GV_FUSED_NOTHING + 1; i < GV_N_FUSED_CODES; i++) {
    if (i == GV_FUSED_MIX)
      try_entry (&plain->fused->run, try_mix, NULL, "fused MIX");
    else if (codes[i].name)
      try_entry (
          &plain->fused->run, try_code, &codes[i], "fused %s", codes[i].name);
    else
      g_error ("The fused code %u has no row in " __FILE__, i);
  }
}
