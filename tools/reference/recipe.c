/* Chooses what random cases are about. */
#include "recipe.h"

/* The covering cases start with these, of random steps on each format. */
#define FORMAT_CASES 29
#define PLAIN_STEPS (REF_KERNEL + 1)
#define LARGE_CURVE 200000

const GstVideoFormat ref_packed_formats[] = {GST_VIDEO_FORMAT_GRAY8,
    GST_VIDEO_FORMAT_GRAY16_LE, GST_VIDEO_FORMAT_RGB, GST_VIDEO_FORMAT_BGR,
    GST_VIDEO_FORMAT_RGBx, GST_VIDEO_FORMAT_BGRx, GST_VIDEO_FORMAT_xRGB,
    GST_VIDEO_FORMAT_xBGR, GST_VIDEO_FORMAT_RGBA, GST_VIDEO_FORMAT_BGRA,
    GST_VIDEO_FORMAT_ARGB, GST_VIDEO_FORMAT_ABGR};
static const RefType audio_types[] = {
    REF_I8, REF_I16, REF_I32, REF_F32, REF_F64};

static void
choose_format (RefRecipe *recipe, guint place, guint round)
{
  static const RefMedia plain[] = {REF_UNTYPED, REF_VECTORS, REF_TENSORS};
  const guint n_video = G_N_ELEMENTS (ref_packed_formats);
  const guint n_audio = G_N_ELEMENTS (audio_types);

  if (place < n_video) {
    recipe->media = REF_VIDEO;
    recipe->video = ref_packed_formats[place];
  } else if (place < n_video + n_audio) {
    recipe->media = REF_AUDIO;
    recipe->type = audio_types[place - n_video];
  } else {
    place -= n_video + n_audio;
    recipe->media = plain[(place + round) % G_N_ELEMENTS (plain)];
    recipe->type = place < REF_N_TYPES ? place : REF_F32;
  }
}

RefOp
ref_draw_op_between (GRand *rand, RefOp first, RefOp last)
{
  return first + ref_draw_below (rand, last - first + 1);
}

/* Comparisons are rare, since they hide most of what came before. */
RefOp
ref_draw_plain_op (GRand *rand, RefMedia media, const RefDevice *device)
{
  guint kind = ref_draw_below (rand, 32);

  if (kind < 4)
    return REF_CAST;
  if (kind < 7)
    return REF_SGEMV;
  if (kind < 10)
    return REF_EXPR;
  if (kind == 10)
    return REF_LUT;
  if (kind < 13)
    return ref_draw_op_between (rand, REF_RESHAPE, REF_SLICE);
  if (kind < 17 && media >= REF_VIDEO)
    return ref_draw_op_between (rand, REF_SLICE, REF_VIDEO_STEP);
  if (kind == 17 && !device->lacks_kernels && ref_draw_chance (rand, 2))
    return REF_KERNEL;
  if (kind < 24)
    return ref_draw_chance (rand, 10)
        ? REF_DIV
        : ref_draw_op_between (rand, REF_ADD, REF_CLAMP);
  if (kind < 27)
    return ref_draw_op_between (rand, REF_FLOOR, REF_TRUNCDIV);
  if (kind == 27)
    return ref_draw_op_between (rand, REF_GT, REF_NE);
  return ref_draw_op_between (rand, REF_DIV, REF_SIGMOID);
}

/* Two steps are not left to chance, so that a round has them all. */
static void
draw_ops (GRand *rand, RefRecipe *recipe, guint turn, const RefDevice *device)
{
  guint length = 2 +
      ref_draw_below (rand, ref_draw_chance (rand, 6) ? REF_MAX_STEPS - 1 : 3);
  guint start = ref_draw_below (rand, length - 1);

  G_STATIC_ASSERT (2 * FORMAT_CASES >= PLAIN_STEPS);
  recipe->n_ops = length;
  for (guint i = 0; i < length; i++)
    recipe->ops[i] = ref_draw_plain_op (rand, recipe->media, device);
  for (guint i = 0; i < 2; i++) {
    /* Counting down puts the steps that need frames on video first. */
    RefOp featured = PLAIN_STEPS - 1 - (turn + i * FORMAT_CASES) % PLAIN_STEPS;

    if (featured != REF_KERNEL || !device->lacks_kernels)
      recipe->ops[start + i] = featured;
  }
}

static RefFlavour
draw_flavour (GRand *rand, const RefRecipe *recipe)
{
  for (guint i = 0; i < recipe->n_ops; i++) {
    /* One NaN or infinity hides a whole vector from sgemv. */
    if (recipe->ops[i] == REF_SGEMV && !ref_draw_chance (rand, 8))
      return g_rand_boolean (rand) ? REF_PLAIN_VALUES : REF_SMALL_INTEGERS;
    /* Only ties tell gt from ge. */
    if (ref_op_compares (recipe->ops[i]) && g_rand_boolean (rand))
      return REF_SMALL_INTEGERS;
  }
  return ref_draw_chance (rand, 4) ? REF_PLAIN_VALUES : REF_EDGE_VALUES;
}

RefRecipe
ref_recipe_for_curve (guint32 seed, RefType type)
{
  static const RefOp cheap[] = {REF_ADD, REF_MUL, REF_SUB, REF_ABS, REF_EXPR};
  static const RefOp costly[] = {REF_POW, REF_POW, REF_LOG, REF_SIN, REF_SIN,
      REF_COS, REF_EXP, REF_LOG2, REF_LOG10, REF_TANH, REF_SIGMOID};
  g_autoptr (GRand) rand = g_rand_new_with_seed (seed);
  RefRecipe recipe = {g_rand_int (rand), REF_VECTORS, type,
      .flavour = REF_PLAIN_VALUES, .style = REF_CURVE};

  if (ref_draw_chance (rand, 6)) {
    recipe.media = g_rand_boolean (rand) ? REF_VECTORS : REF_TENSORS;
  } else if (ref_types[type].audio) {
    recipe.media = REF_AUDIO;
  } else {
    recipe.media = REF_VIDEO;
    do
      recipe.video = REF_PICK (rand, ref_packed_formats);
    while ((recipe.video == GST_VIDEO_FORMAT_GRAY16_LE) != (type == REF_U16));
  }
  recipe.length = ref_draw_size (rand, 9);
  recipe.n_ops = 2 + ref_draw_below (rand, 3);
  for (guint i = 0; i < recipe.n_ops; i++)
    recipe.ops[i] = i % 2 ? REF_PICK (rand, costly) : REF_PICK (rand, cheap);
  return recipe;
}

static const RefRecipe hard_to_fuse[] = {
    {.media = REF_TENSORS,
        .ops = {REF_FLATTEN, REF_SLICE, REF_RESHAPE},
        .n_ops = 3},
    {.media = REF_TENSORS,
        .ops = {REF_TRANSPOSE, REF_SGEMV, REF_TRANSPOSE},
        .n_ops = 3},
    {.media = REF_VIDEO,
        .video = GST_VIDEO_FORMAT_RGBx,
        .ops = {REF_SLICE, REF_ADD, REF_SLICE},
        .n_ops = 3},
    {.media = REF_VIDEO,
        .video = GST_VIDEO_FORMAT_BGRA,
        .ops = {REF_PLANAR, REF_EXPR, REF_TRANSPOSE, REF_VIDEO_STEP},
        .n_ops = 4},
    {.media = REF_VECTORS, .ops = {REF_SGEMV, REF_LUT}, .n_ops = 2},
    {.media = REF_VECTORS,
        .ops = {REF_EXPR},
        .n_ops = 1,
        .length = 11,
        .style = REF_SURVEY},
};
static const RefType curve_types[] = {REF_U8, REF_I8, REF_U16, REF_I16};

G_STATIC_ASSERT (REF_COVERING_CASES ==
    FORMAT_CASES + G_N_ELEMENTS (hard_to_fuse) + G_N_ELEMENTS (curve_types));

static RefRecipe
draw_theme (GRand *rand, guint theme, guint round, const RefDevice *device)
{
  RefRecipe recipe;

  if (theme < G_N_ELEMENTS (hard_to_fuse)) {
    recipe = hard_to_fuse[theme];
    recipe.seed = g_rand_int (rand);
    recipe.type = recipe.style == REF_SURVEY && round == 0
        ? REF_F32
        : ref_draw_type (rand, !device->lacks_fp64);
    recipe.flavour = draw_flavour (rand, &recipe);
  } else {
    recipe = ref_recipe_for_curve (
        g_rand_int (rand), curve_types[theme - G_N_ELEMENTS (hard_to_fuse)]);
    /* A table may pay only if the samples outnumber its entries. */
    if (round == 0 && ref_types[recipe.type].size == 2)
      recipe.max_elements = LARGE_CURVE;
  }
  recipe.unfused = round % 4 == 1;
  recipe.picky = round == 0;
  return recipe;
}

RefRecipe
ref_recipe_covering (guint32 seed, guint index, const RefDevice *device)
{
  g_autoptr (GRand) rand =
      g_rand_new_with_seed_array ((guint32[]){seed, index}, 2);
  guint place = index % REF_COVERING_CASES, round = index / REF_COVERING_CASES;
  RefRecipe recipe = {g_rand_int (rand)};

  if (place >= FORMAT_CASES)
    return draw_theme (rand, place - FORMAT_CASES, round, device);

  choose_format (&recipe, place, round);
  if (recipe.type == REF_F64 && device->lacks_fp64)
    recipe.type = REF_F32;
  recipe.unfused = (place + round) % 4 == 1;
  recipe.picky = round == 0;
  draw_ops (rand, &recipe, index, device);
  recipe.flavour = draw_flavour (rand, &recipe);
  return recipe;
}
