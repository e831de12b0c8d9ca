#include "backends/cpu/value.h"

static GvTileValue
apply_cast (GvLowering *self, GvTileValue value, GvType type, gboolean wraps)
{
  const GvConvertLoops *loops = self->loops->convert;
  const GvPass pass = {
      (wraps ? loops->wrap : loops->saturate)[value.type][type], 2,
      {gv_sweep_tile (self->sweep), value.place}, value.is_scalar, GV_PASS_CAST,
      .from = value.type, .to = type,
      .wraps = wraps && !gv_bounds_fit (value.bounds, type)};

  gv_sweep_add (self->sweep, &pass);
  value.type = type;
  value.place = pass.places[0];
  return value;
}

GvTileValue
gv_tile_convert (GvLowering *self, GvTileValue value, GvType type)
{
  const gboolean integers =
      gv_type_is_integer (value.type) && gv_type_is_integer (type);
  const gboolean fits = integers && gv_bounds_fit (value.bounds, type);

  if (value.type == type)
    return value;
  if (fits || (integers && self->plan->wrap)) {
    if (gv_types[value.type].size != gv_types[type].size)
      value = apply_cast (self, value, type, TRUE);
    value.type = type;
  } else {
    /* f32 holds every f16, and every integer that f16 does not overflow on. */
    if (!self->loops->convert->saturate[value.type][type])
      value = apply_cast (self, value, GV_TYPE_F32, FALSE);
    value = apply_cast (self, value, type, FALSE);
  }
  if (!fits)
    value.bounds = gv_type_bounds (type);
  return value;
}

GvTileValue
gv_tile_spread (GvLowering *self, GvTileValue value)
{
  if (value.is_scalar) {
    const GvPass pass = {self->loops->shuffle->fill[gv_size_index (value.type)],
        2, {gv_sweep_tile (self->sweep), value.place}};

    gv_sweep_add (self->sweep, &pass);
    value.place = pass.places[0];
    value.is_scalar = FALSE;
  }
  return value;
}

static gboolean
commutes (GvMath math)
{
  return math == GV_MATH_ADD || math == GV_MATH_MUL || math == GV_MATH_MIN ||
      math == GV_MATH_MAX;
}

GvTileValue
gv_tile_math (
    GvLowering *self, GvMath math, const GvTileValue *args, GvBounds bounds)
{
  const GvMathLoops *loops = self->loops->math;
  const guint n_args = gv_maths[math].n_args;
  const guint swaps = commutes (math) && args[0].is_scalar;
  const GvType type = args[0].type;
  GvPass pass = {.n_places = 1 + n_args,
      .is_scalar = TRUE,
      .kind = GV_PASS_MATH,
      .math = math,
      .from = type,
      .to = type,
      .with_number = n_args == 1 || args[1 ^ swaps].is_scalar};

  for (guint i = 0; i < n_args; i++)
    pass.is_scalar &= args[i].is_scalar;
  for (guint i = 0; i < n_args; i++) {
    const GvTileValue arg = args[i ^ swaps];

    pass.places[1 + i] =
        pass.is_scalar || i == 1 ? arg.place : gv_tile_spread (self, arg).place;
  }
  pass.loop =
      (pass.with_number ? loops->with_number : loops->with_array)[math][type];
  pass.places[0] = gv_sweep_tile (self->sweep);
  gv_sweep_add (self->sweep, &pass);
  return (GvTileValue){type, bounds, pass.places[0], pass.is_scalar};
}

GvTileValue
gv_tile_round_shift (GvLowering *self, GvTileValue value, gint bits)
{
  const GvPass pass = {self->loops->convert->round_shift, 3,
      {gv_sweep_tile (self->sweep),
          gv_tile_convert (self, value, GV_TYPE_U16).place,
          gv_tile_number (self, gv_number_from_integer (bits), GV_TYPE_I16)
              .place},
      value.is_scalar, GV_PASS_ROUND_SHIFT, .from = GV_TYPE_I16,
      .to = GV_TYPE_I16, .with_number = TRUE};

  gv_sweep_add (self->sweep, &pass);
  return (GvTileValue){GV_TYPE_I16, {0, (value.bounds.max >> bits) + 1},
      pass.places[0], value.is_scalar};
}

/* -0 is the one start that changes no first term. */
GvTileValue
gv_tile_new_sum (GvLowering *self)
{
  static const gfloat nothing = -0.0F;
  const GvPass pass = {self->loops->shuffle->fill[gv_size_index (GV_TYPE_F32)],
      2,
      {gv_sweep_fixed (
           self->sweep, gv_sweep_new_room (self->sweep, sizeof nothing)),
          gv_sweep_fixed (self->sweep, &nothing)}};

  gv_sweep_add (self->sweep, &pass);
  return (GvTileValue){GV_TYPE_F32, .place = pass.places[0]};
}

void
gv_tile_add_to_sum (GvLowering *self, GvTileValue sum, GvTileValue term)
{
  const GvPlace place = gv_tile_spread (self, term).place;

  gv_sweep_add (self->sweep,
      &(GvPass){self->loops->math->with_array[GV_MATH_ADD][GV_TYPE_F32], 3,
          {sum.place, sum.place, place}, FALSE, GV_PASS_MATH, GV_MATH_ADD,
          GV_TYPE_F32, GV_TYPE_F32});
}

void
gv_tile_write_number (
    GvLowering *self, gpointer address, GvType type, GvNumber number)
{
  const GvConvertLoops *loops = self->loops->convert;

  if (number.kind == GV_NUMBER_PARAM) {
    const GvParamUse use = {address, type, number.param};

    g_array_append_val (self->param_uses, use);
  } else if (gv_type_is_integer (type)) {
    loops->wrap[GV_TYPE_I64][type]((void *[]){address, &number.integer}, 1);
  } else {
    loops->saturate[GV_TYPE_F64][type]((void *[]){address, &number.real}, 1);
  }
}

GvTileValue
gv_tile_number (GvLowering *self, GvNumber number, GvType type)
{
  gpointer address = gv_arena_alloc (self->arena, sizeof (gdouble));

  gv_tile_write_number (self, address, type, number);
  return (GvTileValue){type, {number.integer, number.integer},
      gv_sweep_fixed (self->sweep, address), TRUE};
}
