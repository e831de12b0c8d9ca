/* The loops that only move elements. */
#include "trial.h"

#include <string.h>

#define NO_CHOICE 0x80

static const GvType of_size[GV_N_SIZES] = {
    GV_TYPE_U8, GV_TYPE_U16, GV_TYPE_U32, GV_TYPE_I64};

typedef struct {
  GvType type;
  guint count; /* of planes or windows */
  gboolean splits;
  GvType key;
} Move;

static void
try_planes (const Trial *trial)
{
  const Move *move = trial->details;
  void *at[1 + GV_MAX_LANES] = {ARRAY (move->type, trial->n * move->count,
      move->splits ? ROLE_INPUT : ROLE_RESULT)};

  for (guint i = 1; i <= move->count; i++)
    at[i] =
        ARRAY (move->type, trial->n, move->splits ? ROLE_RESULT : ROLE_INPUT);
  CALL (trial->loop (at, trial->n));
}

static void
try_fill (const Trial *trial)
{
  const Move *move = trial->details;
  void *at[2];

  at[0] = ARRAY (move->type, trial->n, ROLE_RESULT);
  at[1] = ARRAY (move->type, 1);
  CALL (trial->loop (at, trial->n));
}

static void
try_look_up (const Trial *trial)
{
  const Move *move = trial->details;
  const gint64 low = MAX (gv_types[move->key].min, -300);
  const gint64 high = MIN (gv_types[move->key].max, 700);
  const gssize scale =
      trial->is_timed || draw_below (2) ? 1 : (gssize) draw_below (7) - 3;
  const gint64 least = MIN (low * scale, high * scale);
  const guint8 *entries = ARRAY (move->type, (high - low) * ABS (scale) + 1);
  GvLookup lookup = {
      entries - least * (gint64) gv_types[move->type].size, scale};
  void *at[3] = {[2] = &lookup};

  at[0] = ARRAY (move->type, trial->n, ROLE_RESULT);
  at[1] = ARRAY (move->key, trial->n, .low = low, .high = high);
  CALL (trial->loop (at, trial->n));
}

void
draw_picks (GvPicks *picks, gsize pitch, gsize register_bytes, gsize length)
{
  const gsize n_windows = MAX (picks->n_windows, 1), size = picks->size;
  const gsize parts = register_bytes / GV_WINDOW, in_part = GV_WINDOW / pitch;
  const gsize n_starts = (picks->count * pitch + register_bytes - 1) /
      register_bytes * parts * n_windows;
  guint32 *offsets =
      ARRAY (GV_TYPE_U32, picks->count, ROLE_WORK, .alignment = 4);
  guint32 *starts =
      memset (ARRAY (GV_TYPE_U32, n_starts, ROLE_WORK, .alignment = 4), 0,
          4 * n_starts);
  guint8 *choices = memset (ARRAY (GV_TYPE_U8, n_starts * GV_WINDOW, ROLE_WORK),
      NO_CHOICE, n_starts * GV_WINDOW);

  for (gsize i = 0; i < picks->count; i++) {
    const gsize part = i / in_part;
    const gsize first = part / parts * parts * n_windows + part % parts;

    for (gsize w = 0; i % in_part == 0 && w < n_windows; w++)
      starts[first + w * parts] = draw_below (length - GV_WINDOW + 1);

    const gsize window = first + draw_below (n_windows) * parts;
    const gsize within = draw_below (GV_WINDOW - size + 1);
    offsets[i] = starts[window] + within;
    for (gsize byte = 0; byte < size; byte++)
      choices[window * GV_WINDOW + i % in_part * pitch + byte] = within + byte;
  }
  picks->offsets = offsets;
  picks->starts = starts;
  picks->choices = choices;
}

static void
try_pick (const Trial *trial)
{
  const Move *move = trial->details;
  const GvShuffleLoops *loops = trial->loops->shuffle;
  const gsize first =
      trial->is_timed ? 0 : draw_below (9) * 16 + !draw_below (4);
  const gsize length = GV_WINDOW + 3 * trial->n;
  const guint8 *from = ARRAY (GV_TYPE_U8, length);
  guint8 *to =
      ARRAY (move->type, trial->n, ROLE_RESULT, .slack = loops->register_bytes);
  GvPicks picks = {
      first + trial->n, gv_types[move->type].size, .n_windows = move->count};

  draw_picks (&picks, picks.size, loops->register_bytes, length);
  CALL (loops->pick (&picks, to, from, 0, first, trial->n));
}

static void
try_size (const GvShuffleLoops *plain, guint index)
{
  const GvType type = of_size[index];
  const guint bits = 8U << index;

  for (guint planes = 0; planes <= GV_MAX_LANES; planes++) {
    try_entry (&plain->split[index][planes], try_planes,
        &(Move){type, planes, TRUE}, "split %u x %u bits", planes, bits);
    try_entry (&plain->merge[index][planes], try_planes, &(Move){type, planes},
        "merge %u x %u bits", planes, bits);
  }
  try_entry (
      &plain->fill[index], try_fill, &(Move){type}, "fill %u bits", bits);
  for (GvType key = GV_TYPE_I8; key < GV_N_TYPES; key++) {
    try_entry (&plain->look_up[key][index], try_look_up,
        &(Move){type, .key = key}, "look_up %u bits by %s", bits,
        gv_types[key].name);
  }
  for (guint windows = 0; windows <= GV_MAX_WINDOWS; windows++) {
    try_entry (&plain->pick, try_pick, &(Move){type, windows},
        "pick %u bits from %u windows", bits, windows);
  }
}

void
try_moves (const GvLoops *plain)
{
  for (guint index = 0; index < GV_N_SIZES; index++)
    try_size (plain->shuffle, index);
  cover_entries (&plain->shuffle->register_bytes, sizeof (gsize));
}
