#include "engine/generator/fourier.h"

#include "engine/generator/map.h"
#include "engine/generator/sources.h"

#define POINT_SIZE (2 * sizeof (gfloat))
/* Of a point in a pass: it is read, turned, added several times and written. */
#define POINT_COST (3 * POINT_SIZE * GV_BYTE_COST + (gsize) 4 * GV_OP_COST)
/* The points that cover all banks of local memory once. */
#define BANK_POINTS 16
/* For the groups of one launch, whose points do not fit in local memory. */
#define MAX_SCRATCH_BYTES ((gsize) 64 << 20)

/* A work-group's share. kernels/fourier.cl explains the names. */
typedef struct {
  guint group;
  gsize vectors, gap_after, room;
  gboolean is_local;
} Share;

static Share
find_share (const GvDeviceInfo *info, const GvFourier *fourier)
{
  const gsize n_points = fourier->n_points;
  const gsize radix = MAX (fourier->radices[0], 1);
  const gsize most_room = info->limits.local_memory / 2 / POINT_SIZE;
  Share share = {MIN (gv_geometry_group (info), 128),
      .gap_after = radix % 2 ? 0 : BANK_POINTS, .is_local = TRUE};
  const gsize most_points =
      most_room - (share.gap_after ? gv_divide_up (most_room, BANK_POINTS) : 0);

  if (n_points > most_points)
    return (Share){gv_geometry_group (info), 1, .room = n_points};
  if (n_points > share.group * radix)
    share.group = MIN (gv_geometry_group (info), 256);

  /* A butterfly for each work-item, if that leaves room for a second group. */
  share.vectors =
      MAX (MIN (share.group * radix, most_points / 2) / n_points, 1);
  share.room = share.vectors * n_points;
  share.room += share.gap_after ? share.room / share.gap_after : 0;
  return share;
}

static void
define_passes (GString *text, const GvFourier *fourier)
{
  gsize span = 1;

  /* The first pass also loads the points. */
  g_string_append (text,
      fourier->n_passes ? "#define PASSES" : "#define PASSES PASS (1, 1)");
  for (guint i = 0; i < fourier->n_passes; i++) {
    g_string_append_printf (text, " PASS (%u, %zu)", fourier->radices[i], span);
    span *= fourier->radices[i];
  }
  g_string_append_c (text, '\n');
}

/* The function `feed`, which gives one element of the input. */
static gboolean
write_feed (GvRoutine *routine, GString *text, GError **error)
{
  const GvStage *stage = routine->stage;

  if (stage->ops->len > 0)
    return gv_map_write_function (
        routine, "feed", "float *terms, ", 0, text, error);
  g_string_append_printf (text,
      "INLINE void\nfeed (PARAMETERS, float *terms, uint unit)\n{\n"
      "  terms[0] = load_f32 (%s, unit);\n}\n",
      gv_routine_slot (routine, gv_stage_source (stage, 0)));
  return TRUE;
}

gboolean
gv_fourier_write (GvRoutine *routine, GError **error)
{
  const GvStage *stage = routine->stage;
  const GvFourier *fourier = &stage->fourier;
  const Share share = find_share (&routine->info, fourier);
  const gchar *twiddles = gv_routine_constant (routine,
      gv_constant_new_array (
          gv_plan_slot (routine->plan, gv_stage_source (stage, 1))->values,
          NULL));
  const gchar *output = gv_routine_slot (routine, stage->result);
  g_autoptr (GString) feed = g_string_new (NULL);

  if (!write_feed (routine, feed, error))
    return FALSE;
  routine->kernels[0] = "fourier";
  routine->map.group = share.group;
  routine->map.units_per_item = gv_grid_points (&stage->grid) / fourier->length;
  routine->map.units_per_group = share.vectors;
  routine->map.group_cost = share.room * (fourier->n_passes + 1) * POINT_COST +
      share.vectors * fourier->length * gv_map_unit_cost (routine);
  routine->map.most_groups = GV_MAX_JOB_ELEMENTS;
  if (!share.is_local) {
    routine->map.group_scratch = 2 * share.room * POINT_SIZE;
    routine->map.most_groups = MAX (1,
        MIN (MAX_SCRATCH_BYTES, routine->info.limits.max_allocation) /
            routine->map.group_scratch);
  }

  gv_routine_write_head (routine, FALSE);
  gv_routine_define (routine, "LENGTH", fourier->length);
  gv_routine_define (routine, "POINTS", fourier->n_points);
  gv_routine_define (routine, "N_TWIDDLES", gv_fourier_n_twiddles (fourier));
  gv_routine_define (
      routine, "IS_COMPLEX", fourier->spectrum == GV_SPECTRUM_COMPLEX);
  gv_routine_define (
      routine, "IS_POWER", fourier->spectrum == GV_SPECTRUM_POWER);
  gv_routine_define (routine, "GROUP", share.group);
  gv_routine_define (routine, "VECTORS", share.vectors);
  gv_routine_define (routine, "IS_LOCAL", share.is_local);
  gv_routine_define (routine, "GAP_AFTER", share.gap_after);
  gv_routine_define (routine, "ROOM", share.room);
  define_passes (routine->text, fourier);
  g_string_append_printf (routine->text,
      "#define TWIDDLES %s\n#define OUTPUT %s\n\n%s\n%s\n%s", twiddles, output,
      feed->str, gv_butterflies_cl, gv_fourier_cl);
  return TRUE;
}
