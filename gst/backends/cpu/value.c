#include "backends/cpu/value.h"

GvValue
gv_value_at (GvPlace place, GvType type, guint width)
{
  return (GvValue){.type = type,
      .bounds = gv_type_bounds (type),
      .width = width,
      .n_planes = 1,
      .planes = {place}};
}

void
gv_value_apply (GvBuilder *builder, GvValue *value, GvLoop loop,
    GvEffect effect, const GvValue *operand)
{
  for (guint plane = 0; plane < value->n_planes; plane++) {
    const GvPass pass = {.loop = loop,
        .width = value->is_number ? 0 : value->width / value->n_planes,
        .n_places = operand ? 3 : 2,
        .places = {gv_sweep_tile (builder->sweep), value->planes[plane],
            operand ? operand->planes[plane % operand->n_planes] : 0},
        .effect = effect};

    gv_sweep_add (builder->sweep, &pass);
    value->planes[plane] = pass.places[0];
  }
}

static void
apply_cast (GvBuilder *builder, GvValue *value, GvType type, gboolean wraps)
{
  const GvConvertLoops *loops = builder->loops->convert;

  gv_value_apply (builder, value,
      (wraps ? loops->wrap : loops->saturate)[value->type][type],
      (GvEffect){GV_STEP_CAST, value->type, type,
          .wraps = wraps && !gv_bounds_fit (value->bounds, type)},
      NULL);
  value->type = type;
}

void
gv_value_wrap (GvBuilder *builder, GvValue *value, GvType type)
{
  if (gv_types[value->type].size != gv_types[type].size)
    apply_cast (builder, value, type, TRUE);
  if (!gv_bounds_fit (value->bounds, type))
    value->bounds = gv_type_bounds (type);
  value->type = type;
}

void
gv_value_convert (GvBuilder *builder, GvValue *value, GvType type)
{
  const GvConvertLoops *loops = builder->loops->convert;
  const gboolean integers =
      gv_type_is_integer (value->type) && gv_type_is_integer (type);
  const GvBounds limits = gv_type_bounds (type);

  if (value->type == type)
    return;
  if (integers && (builder->wrap || gv_bounds_fit (value->bounds, type))) {
    gv_value_wrap (builder, value, type);
    return;
  }

  /* f32 holds every f16, and every integer that f16 does not overflow on. */
  if (!loops->saturate[value->type][type])
    apply_cast (builder, value, GV_TYPE_F32, FALSE);
  apply_cast (builder, value, type, FALSE);
  value->bounds = integers
      ? (GvBounds){CLAMP (value->bounds.min, limits.min, limits.max),
            CLAMP (value->bounds.max, limits.min, limits.max)}
      : limits;
}

void
gv_value_arrange (GvBuilder *builder, GvValue *value, guint n_planes)
{
  if (value->n_planes == n_planes || value->is_number)
    return;

  const GvShuffleLoops *loops = builder->loops->shuffle;
  const gint size = g_bit_nth_lsf (gv_types[value->type].size, -1);
  const gboolean splits = n_planes > 1;
  GvPass pass = {
      .loop = (splits ? loops->split : loops->merge)[size][value->width],
      .width = 1,
      .n_places = 1 + value->width};
  GvPlace *from = &pass.places[splits ? 0 : 1];
  GvPlace *to = &pass.places[splits ? 1 : 0];

  for (guint plane = 0; plane < value->n_planes; plane++)
    from[plane] = value->planes[plane];
  for (guint plane = 0; plane < n_planes; plane++)
    value->planes[plane] = to[plane] = gv_sweep_tile (builder->sweep);
  value->n_planes = n_planes;
  gv_sweep_add (builder->sweep, &pass);
}
