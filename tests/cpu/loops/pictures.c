/* The loops of motifs. tests/cpu/motifs.c compares them with their ops. */
#include "trial.h"

#include <string.h>

typedef struct {
  GvType from, to;
  guint n_windows;
} Kind;

static gfloat
blend (gfloat a, gfloat b, gfloat first, gfloat second)
{
  return a * first + b * second;
}

static gfloat
read_float (gconstpointer array, gsize index)
{
  gfloat value;

  memcpy (&value, (const guint8 *) array + index * sizeof value, sizeof value);
  return value;
}

static gfloat
read_sample (const GvBilinear *stretch, guint row, gsize element)
{
  const guint8 *at = stretch->rows[row] + stretch->picks->offsets[element];
  guint16 sample = *at;

  if (stretch->picks->size == sizeof sample)
    memcpy (&sample, at, sizeof sample);
  return (gfloat) (sample >> stretch->shift);
}

static void
plain_bilinear (const GvBilinear *stretch, void *out, gsize n)
{
  for (gsize i = 0; i < n; i++) {
    gfloat taps[2];

    for (guint k = 0; k < 2; k++) {
      const gsize element = 2 * (stretch->column + i) + k;

      taps[k] = blend (read_sample (stretch, 0, element),
          read_sample (stretch, 1, element), stretch->down[0],
          stretch->down[1]);
    }

    const gfloat result = blend (taps[0], taps[1],
        read_float (stretch->across[0], i), read_float (stretch->across[1], i));
    memcpy ((guint8 *) out + i * sizeof result, &result, sizeof result);
  }
}

static void
try_bilinear (const Trial *trial)
{
  const Kind *kind = trial->details;
  const gsize length = GV_WINDOW + 3 * trial->n;
  GvPicks picks = {0, gv_types[kind->from].size, .n_windows = kind->n_windows};
  GvBilinear stretch = {&picks};
  gpointer out = ARRAY (GV_TYPE_F32, trial->n, ROLE_RESULT);
  void (*bilinear) (const GvBilinear *, void *, gsize) =
      trial->is_plain ? plain_bilinear : trial->loops->picture->bilinear;

  if (!trial->is_timed) {
    stretch.column = draw_below (40);
    stretch.shift = draw_below (2) ? draw_below (16) : 0;
  }
  for (guint i = 0; i < 2; i++) {
    stretch.rows[i] = ARRAY (GV_TYPE_U8, length);
    stretch.down[i] = (gfloat) draw_below (1000) / 999;
    stretch.across[i] = ARRAY (GV_TYPE_F32, trial->n);
  }
  if (!trial->is_timed && !draw_below (3))
    stretch.rows[1] = stretch.rows[0];
  picks.count = 2 * (stretch.column + trial->n);
  draw_picks (
      &picks, sizeof (guint16), trial->loops->shuffle->register_bytes, length);
  CALL (bilinear (&stretch, out, trial->n));
}

static void
draw_arrays (const Trial *trial, void **at, guint n_samples)
{
  const Kind *kind = trial->details;

  for (guint i = 0; i < 3; i++)
    at[i] = ARRAY (kind->to, trial->n, ROLE_RESULT);
  for (guint i = 0; i < n_samples; i++)
    at[3 + i] = ARRAY (kind->from, trial->n);
}

static void
try_from_yuv (const Trial *trial)
{
  const gfloat scale = draw_below (2) ? 1 : GV_MAX_YUV_NUMBER / 2.0F;
  GvYuvMatrix matrix = {{16, 128, GV_MAX_YUV_NUMBER}, 1.164F * scale,
      1.793F * scale, -0.213F * scale, -0.533F * scale, 2 * scale};
  void *at[7] = {[6] = &matrix};

  draw_arrays (trial, at, 3);
  CALL (trial->loop (at, trial->n));
}

static void
try_demosaic (const Trial *trial)
{
  void *at[14];

  draw_arrays (trial, at, 9);
  at[12] = ARRAY (GV_TYPE_I16, trial->n, .low = 0, .high = 1);
  at[13] = ARRAY (GV_TYPE_I16, 1, .low = 0, .high = 1);
  CALL (trial->loop (at, trial->n));
}

void
try_pictures (const GvLoops *plain)
{
  const GvPictureLoops *loops = plain->picture;

  for (GvType from = GV_TYPE_I8; from < GV_N_TYPES; from++) {
    for (GvType to = GV_TYPE_I8; to < GV_N_TYPES; to++) {
      try_entry (&loops->from_yuv[from][to], try_from_yuv, &(Kind){from, to},
          "from_yuv %s to %s", gv_types[from].name, gv_types[to].name);
      try_entry (&loops->demosaic[from][to], try_demosaic, &(Kind){from, to},
          "demosaic %s to %s", gv_types[from].name, gv_types[to].name);
    }
  }
  for (guint i = 0; i < 2 * (GV_MAX_WINDOWS + 1); i++) {
    const Kind kind = {i % 2 ? GV_TYPE_U16 : GV_TYPE_U8, .n_windows = i / 2};

    try_entry (&loops->bilinear, try_bilinear, &kind,
        "bilinear %s from %u windows", gv_types[kind.from].name,
        kind.n_windows);
  }
}
