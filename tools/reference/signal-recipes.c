/* Chooses what the cases with delay, fir, frame and rfft are about. */
#include "recipe.h"

#define SIGNAL_STEPS (REF_RFFT - REF_DELAY + 1)

typedef enum {
  ONE_CHANNEL,
  FEW_CHANNELS,
  LONG_VECTORS,
  /* From here on, the other families choose the stream and the first steps. */
  AFTER_PLAIN_STEPS,
  AFTER_PICTURE_STEPS,
  N_SETTINGS,
} Setting;

static RefRecipe
draw_signal (GRand *rand, Setting setting, const RefDevice *device)
{
  static const RefMedia media[] = {
      REF_UNTYPED, REF_VECTORS, REF_AUDIO, REF_AUDIO};
  static const RefOp before[] = {REF_ADD, REF_MUL, REF_MUL, REF_ABS, REF_CAST,
      REF_UNIT, REF_UNIT, REF_SGEMV, REF_EMA, REF_EXPR};
  RefRecipe recipe = {g_rand_int (rand)};

  recipe.media = REF_PICK (rand, media);
  recipe.type = g_rand_boolean (rand)
      ? REF_F32
      : ref_draw_type (rand, !device->lacks_fp64);
  recipe.length = setting == ONE_CHANNEL
      ? 1
      : 1 + ref_draw_size (rand, setting == FEW_CHANNELS ? 7 : 300);
  if (recipe.media == REF_AUDIO &&
      (!ref_types[recipe.type].audio || recipe.length > 64))
    recipe.media = REF_VECTORS;
  recipe.items = 3 + ref_draw_size (rand, 1500 / recipe.length);
  recipe.n_ops = ref_draw_below (rand, 3);
  for (guint i = 0; i < recipe.n_ops; i++)
    recipe.ops[i] = REF_PICK (rand, before);
  return recipe;
}

static RefRecipe
draw_other (GRand *rand, Setting setting, const RefDevice *device)
{
  guint32 seed = g_rand_int (rand);
  guint index = ref_draw_below (rand, 10000);
  RefRecipe recipe = setting == AFTER_PLAIN_STEPS
      ? ref_recipe_covering (seed, REF_COVERING_CASES + index, device)
      : ref_recipe_for_pictures (seed, index, device);

  if (recipe.style < REF_PICTURES)
    recipe.style = REF_ANY_STYLE;
  recipe.n_ops = MIN (recipe.n_ops, 4);
  recipe.max_elements = 500;
  recipe.items = 3 + ref_draw_size (rand, recipe.media >= REF_VIDEO ? 3 : 40);
  recipe.taps = recipe.rows = 0;
  return recipe;
}

static RefOp
draw_follower (GRand *rand, RefRecipe *recipe, const RefDevice *device)
{
  guint kind = ref_draw_below (rand, 8);

  if (kind < 3)
    return ref_draw_op_between (rand, REF_EMA, REF_RFFT);
  if (kind == 3)
    return ref_draw_op_between (rand, REF_SUM, REF_AUTORANGE);
  recipe->remembers |= kind == 4;
  return ref_draw_plain_op (rand, recipe->media, device);
}

RefRecipe
ref_recipe_for_signals (guint32 seed, guint index, const RefDevice *device)
{
  static const RefFlavour flavours[] = {REF_EDGE_VALUES, REF_PLAIN_VALUES,
      REF_PLAIN_VALUES, REF_PLAIN_VALUES, REF_SMALL_INTEGERS,
      REF_SMALL_INTEGERS, REF_RUNS};
  g_autoptr (GRand) rand =
      g_rand_new_with_seed_array ((guint32[]){seed, index, REF_DELAY}, 3);
  /* The two counts have no common factor, so each pair comes up. */
  Setting setting = index % N_SETTINGS;
  RefOp op = REF_DELAY + index % SIGNAL_STEPS;
  RefRecipe recipe = setting < AFTER_PLAIN_STEPS
      ? draw_signal (rand, setting, device)
      : draw_other (rand, setting, device);

  if (op == REF_RFFT && setting < LONG_VECTORS)
    recipe.ops[recipe.n_ops++] = REF_FRAME;
  recipe.ops[recipe.n_ops++] = op;
  while (recipe.n_ops < REF_MAX_STEPS && g_rand_boolean (rand))
    recipe.ops[recipe.n_ops++] = draw_follower (rand, &recipe, device);
  recipe.flavour = REF_PICK (rand, flavours);
  recipe.unfused = ref_draw_chance (rand, 4);
  recipe.cut = !ref_draw_chance (rand, 5);
  return recipe;
}
