/* Chooses what cases are about. */
#include "case.h"

#define N_RESHAPES 3

static const GstVideoFormat video_formats[] = {GST_VIDEO_FORMAT_GRAY8,
    GST_VIDEO_FORMAT_GRAY16_LE, GST_VIDEO_FORMAT_RGB, GST_VIDEO_FORMAT_BGR,
    GST_VIDEO_FORMAT_RGBx, GST_VIDEO_FORMAT_BGRx, GST_VIDEO_FORMAT_xRGB,
    GST_VIDEO_FORMAT_xBGR, GST_VIDEO_FORMAT_RGBA, GST_VIDEO_FORMAT_BGRA,
    GST_VIDEO_FORMAT_ARGB, GST_VIDEO_FORMAT_ABGR};
static const RefType audio_types[] = {
    REF_I8, REF_I16, REF_I32, REF_F32, REF_F64};

static void
choose_format (RefRecipe *recipe, guint index)
{
  static const RefMedia plain[] = {REF_UNTYPED, REF_VECTORS, REF_TENSORS};
  const guint n_video = G_N_ELEMENTS (video_formats);
  const guint n_audio = G_N_ELEMENTS (audio_types);
  guint place = index % REF_COVERING_CASES;

  if (place < n_video) {
    recipe->media = REF_VIDEO;
    recipe->video = video_formats[place];
  } else if (place < n_video + n_audio) {
    recipe->media = REF_AUDIO;
    recipe->type = audio_types[place - n_video];
  } else {
    place -= n_video + n_audio;
    recipe->media = plain[index % G_N_ELEMENTS (plain)];
    recipe->type = place < REF_N_TYPES ? place : REF_F32;
  }
}

static RefOp
draw_op (GRand *rand, RefMedia media, const RefDevice *device)
{
  guint kind = ref_draw_below (rand, 20);

  if (kind < 3)
    return REF_CAST;
  if (kind < 5)
    return REF_SGEMV;
  if (kind < 7 && media >= REF_VIDEO)
    return REF_TENSOR + ref_draw_below (rand, N_RESHAPES);
  if (kind == 7 && !device->lacks_kernels && ref_draw_chance (rand, 2))
    return REF_KERNEL;
  return ref_draw_below (rand, kind < 15 ? REF_POW : REF_CAST);
}

RefRecipe
ref_recipe_covering (guint32 seed, guint index, const RefDevice *device)
{
  g_autoptr (GRand) rand =
      g_rand_new_with_seed_array ((guint32[]){seed, index}, 2);
  RefRecipe recipe = {g_rand_int (rand)};
  /* Counting down puts the steps that need frames on video. */
  RefOp featured = REF_N_OPS - 1 - index % REF_N_OPS;

  choose_format (&recipe, index);
  if (recipe.type == REF_F64 && device->lacks_fp64)
    recipe.type = REF_F32;
  recipe.unfused = index % 4 == 1;

  recipe.n_ops =
      1 + ref_draw_below (rand, ref_draw_chance (rand, 6) ? REF_MAX_STEPS : 4);
  for (guint i = 0; i < recipe.n_ops; i++)
    recipe.ops[i] = draw_op (rand, recipe.media, device);
  if (featured == REF_KERNEL
          ? !device->lacks_kernels
          : featured < REF_TENSOR || recipe.media >= REF_VIDEO)
    recipe.ops[ref_draw_below (rand, recipe.n_ops)] = featured;

  /* One NaN or infinity hides a whole vector from sgemv. */
  recipe.flavour =
      ref_draw_chance (rand, 4) ? REF_PLAIN_VALUES : REF_EDGE_VALUES;
  for (guint i = 0; i < recipe.n_ops; i++)
    if (recipe.ops[i] == REF_SGEMV && !ref_draw_chance (rand, 8))
      recipe.flavour =
          g_rand_boolean (rand) ? REF_PLAIN_VALUES : REF_SMALL_INTEGERS;
  return recipe;
}

static RefRecipe
stream_for_step (guint32 seed, RefOp op)
{
  RefRecipe recipe = {seed + op, REF_VECTORS, REF_F32, .ops = {op}, .n_ops = 1,
      .flavour = REF_PLAIN_VALUES, .length = 13, .items = 79};

  if (op >= REF_TENSOR && op <= REF_FLATTEN) {
    recipe.media = REF_VIDEO;
    recipe.video = GST_VIDEO_FORMAT_BGRx;
    recipe.items = 3;
  } else if (op == REF_ADDINC) {
    recipe.media = REF_UNTYPED;
    recipe.type = REF_I32;
  }
  return recipe;
}

RefRecipe
ref_recipe_for_group (guint group)
{
  static const struct {
    guint32 seed;
    guint n_ops;
    RefOp ops[REF_MAX_STEPS];
  } groups[REF_STEP_GROUPS] = {
      {1, 1, {REF_ADDINC}},
      {1, 6, {REF_ADD, REF_MUL, REF_INC, REF_SUB, REF_DIV, REF_NEG}},
      {1, 4, {REF_ABS, REF_SQRT, REF_POW, REF_LOG}},
      {1, 3, {REF_TANH, REF_EXP, REF_SIGMOID}},
      {4, 2, {REF_MIN, REF_MAX}},
      {1, 2, {REF_CLAMP, REF_CAST}},
      {1, 2, {REF_PLANAR, REF_FLATTEN}},
      {1, 2, {REF_TENSOR, REF_SGEMV}},
      {1, 1, {REF_KERNEL}},
  };
  RefRecipe recipe = stream_for_step (groups[group].seed, groups[group].ops[0]);

  memcpy (recipe.ops, groups[group].ops, sizeof recipe.ops);
  recipe.n_ops = groups[group].n_ops;
  recipe.unfused = group == 0;
  return recipe;
}

RefRecipe
ref_recipe_for_sgemv (guint32 seed, guint shape)
{
  static const struct {
    gsize rows, columns, vectors;
  } shapes[REF_SGEMV_SHAPES] = {
      {1, 1, 1},
      {2, 6, 1031},
      {67, 131, 1},
      {3, 16411, 1},
      {1031, 20, 1},
      {37, 45, 67},
      {33, 260, 3},
      {512, 1024, 1},
      {4, 262144, 1},
      {64, 64, 1027},
      {131, 259, 261},
      {16, 64, 2048},
  };

  return (RefRecipe){seed + shape, REF_VECTORS, REF_F32, .ops = {REF_SGEMV},
      .n_ops = 1, .flavour = REF_SMALL_INTEGERS,
      .length = shapes[shape].columns, .rows = shapes[shape].rows,
      .items = shapes[shape].vectors};
}
