#include "draw.h"

guint
ref_draw_below (GRand *rand, gsize limit)
{
  return (guint) g_rand_int_range (rand, 0, (gint32) limit);
}

gboolean
ref_draw_chance (GRand *rand, guint times)
{
  return ref_draw_below (rand, times) == 0;
}

gsize
ref_draw_size (GRand *rand, gsize limit)
{
  static const gsize sizes[] = {1, 1, 2, 3, 3, 4, 5, 6, 7, 8, 13, 15, 16, 17,
      31, 32, 33, 63, 64, 65, 127, 128, 129, 251, 256, 257, 1021, 1024, 4099};
  gsize size = REF_PICK (rand, sizes);

  if (size <= limit && !ref_draw_chance (rand, 4))
    return size;
  return 1 + ref_draw_below (rand, MAX (limit, 1));
}

RefType
ref_draw_type (GRand *rand, gboolean with_f64)
{
  return ref_draw_below (rand, with_f64 ? REF_N_TYPES : REF_F64);
}

static RefNumber
draw_sign (GRand *rand)
{
  return g_rand_boolean (rand) ? 1 : -1;
}

/* Next to the limit of some type, or to where a float stops counting. */
static RefNumber
draw_near_limit (GRand *rand)
{
  static const gint powers[] = {0, 7, 8, 11, 15, 16, 24, 31, 32, 53, 63};
  static const gdouble nudges[] = {-1.5, -1, -0.5, 0, 0, 0.5, 1};
  RefNumber limit = ldexpl (1, REF_PICK (rand, powers));

  limit *= draw_sign (rand);
  return limit + REF_PICK (rand, nudges);
}

static RefNumber
draw_special_float (GRand *rand, RefType type)
{
  const RefTypeInfo *info = &ref_types[type];
  RefNumber least = ldexpl (1, info->least_exponent);
  /* The last three are ties of f16; one is a tie only if rounded twice. */
  const RefNumber specials[] = {0, 0, 1, NAN, INFINITY, info->max, least,
      least * 5, ldexpl (least, info->digits - 1), 0.5, 0.49999997, 88.5, 104,
      65520, 0x1p-25, 1 + 0x1p-11 + 0x1p-40};
  RefNumber special = REF_PICK (rand, specials);

  return special * draw_sign (rand);
}

static RefNumber
draw_edge (GRand *rand, RefType type)
{
  const RefTypeInfo *info = &ref_types[type];
  RefNumber fraction = g_rand_double_range (rand, -1, 1);
  guint kind = ref_draw_below (rand, 4);

  if (kind == 0)
    return draw_near_limit (rand);
  if (!ref_is_float (type)) {
    const RefNumber edges[] = {
        info->min, info->min + 1, -1, 0, 1, info->max - 1, info->max};
    return REF_PICK (rand, edges);
  }
  if (kind == 1)
    return rintl (fraction * 300) + 0.5;
  if (kind == 2)
    return ldexpl (fraction,
        g_rand_int_range (rand, info->least_exponent, ilogbl (info->max)));
  return draw_special_float (rand, type);
}

/* A few steps of the type to either side of a number that needs most of its
 * digits. */
static RefNumber
draw_near_large_mean (GRand *rand, RefType type)
{
  const RefTypeInfo *info = &ref_types[type];
  RefNumber mean =
      ref_is_float (type) ? ldexpl (0.95, info->digits - 4) : info->max * 0.7L;
  RefNumber step = ref_is_float (type) ? ref_ulp (type, mean) : 1;

  return ref_round (type, mean + step * g_rand_int_range (rand, -9, 10));
}

RefNumber
ref_draw_sample (GRand *rand, RefType type, RefFlavour flavour)
{
  guint64 bits;

  if (flavour == REF_LARGE_MEAN)
    return draw_near_large_mean (rand, type);
  if (flavour == REF_EDGE_VALUES && ref_draw_chance (rand, 4))
    return ref_round (type, draw_edge (rand, type));
  if (flavour == REF_SMALL_INTEGERS || ref_is_float (type) ||
      ref_draw_chance (rand, 4))
    return ref_draw_operand (
        rand, type, MAX (flavour, (RefFlavour) REF_PLAIN_VALUES));

  bits = (guint64) g_rand_int (rand) << 32;
  bits |= g_rand_int (rand);
  return ref_wrap (type, (gint64) bits);
}

RefNumber
ref_draw_operand (GRand *rand, RefType type, RefFlavour flavour)
{
  RefNumber value = g_rand_double_range (rand, -1, 1);

  if (ref_types[type].min == 0)
    value = fabsl (value);
  if (flavour == REF_SMALL_INTEGERS)
    value = rintl (value * 4);
  else if (flavour == REF_EDGE_VALUES && ref_draw_chance (rand, 8))
    value = draw_edge (rand, type);
  else if (ref_draw_chance (rand, 5))
    value *= ref_is_float (type) ? 40 : 300;
  else
    value *= ref_is_float (type) ? 3 : 9;
  return ref_round (type, value);
}

void
ref_draw_runs (GRand *rand, RefType type, RefNumber *samples, gsize count)
{
  /* Integer types make their limits of the infinities. */
  static const RefNumber edges[] = {
      NAN, NAN, NAN, INFINITY, -INFINITY, -INFINITY, 0, -0.0L, 50, -50};
  RefNumber edge = REF_PICK (rand, edges);

  for (guint runs = 2 + ref_draw_below (rand, 3); runs > 0; runs--) {
    gsize start = ref_draw_chance (rand, 4) ? 0 : ref_draw_below (rand, count);
    gsize length =
        ref_draw_size (rand, ref_draw_chance (rand, 3) ? count / 2 : 2);

    /* Mostly the same again, which makes ties that are far apart. */
    if (ref_draw_chance (rand, 3))
      edge = REF_PICK (rand, edges);
    for (gsize i = start; i < MIN (start + length, count); i++)
      samples[i] = ref_round (type, edge);
  }
}
