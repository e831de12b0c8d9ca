/* Chooses what the cases with colour steps, geometry and filters are about. */
#include "recipe.h"

#define BAYER(bits) .media = REF_VIDEO, .bayer_bits = (bits)

static const RefRecipe scenes[] = {
    {VIDEO (NV12), OPS (REF_RGB, REF_LETTERBOX, REF_DIV, REF_PLANAR),
        .width = 67, .height = 18, .filter = REF_LINEAR, .scale = 0.6},
    {VIDEO (I420),
        OPS (REF_RGB, REF_RESIZE, REF_CROP, REF_UNIT, REF_SUB, REF_PLANAR),
        .width = 61, .height = 22, .filter = REF_PIL_CUBIC, .scale = 0.4,
        .interlaced = TRUE, .linear_chroma = TRUE},
    {VIDEO (YUY2), OPS (REF_BGR, REF_FLIP, REF_SGEMV), .width = 23, .height = 9,
        .rows = 3, .output = GST_VIDEO_FORMAT_NV12},
    {VIDEO (P010_10LE), OPS (REF_RGB, REF_REMAP, REF_ROTATE), .width = 13,
        .height = 10, .scale = 1.2, .linear_chroma = TRUE,
        .output = GST_VIDEO_FORMAT_I420},
    {VIDEO (UYVY), OPS (REF_LUMA, REF_RESIZE, REF_BLUR), .width = 1601,
        .height = 5, .filter = REF_AREA, .scale = 0.45, .taps = 5},
    {BAYER (12), OPS (REF_MUL, REF_DEMOSAIC, REF_UNIT), .width = 35,
        .height = 11},
    {VIDEO (RGBA), OPS (REF_BGR, REF_LETTERBOX, REF_CONV), .width = 9,
        .height = 8, .filter = REF_PIL_LINEAR, .scale = 1.7, .taps = 3,
        .unfused = TRUE, .output = GST_VIDEO_FORMAT_ABGR},
    {VIDEO (GBR), OPS (REF_RGB, REF_CONV, REF_RESIZE), .width = 25, .height = 7,
        .filter = REF_NEAREST, .scale = 1.3, .taps = 9},
    {VIDEO (GRAY16_LE), OPS (REF_RESIZE, REF_ROTATE, REF_LETTERBOX, REF_RGB),
        .width = 47, .height = 9, .filter = REF_LINEAR, .scale = 1.4},
    {.media = REF_TENSORS,
        .type = REF_F32,
        OPS (REF_REMAP, REF_BLUR, REF_ADD),
        .width = 11,
        .height = 13,
        .scale = 1.2,
        .taps = 11,
        .unfused = TRUE},
};
G_STATIC_ASSERT (G_N_ELEMENTS (scenes) == REF_SCENES);

RefRecipe
ref_recipe_for_scene (guint32 seed, guint scene)
{
  RefRecipe recipe = scenes[scene];

  recipe.seed = 100 * seed + scene;
  recipe.style = REF_SCENE;
  recipe.items = 2;
  recipe.flavour = REF_PLAIN_VALUES;
  recipe.picky = TRUE;
  return recipe;
}

static const GstVideoFormat coded_formats[] = {GST_VIDEO_FORMAT_NV12,
    GST_VIDEO_FORMAT_NV21, GST_VIDEO_FORMAT_I420, GST_VIDEO_FORMAT_YV12,
    GST_VIDEO_FORMAT_Y42B, GST_VIDEO_FORMAT_Y444, GST_VIDEO_FORMAT_YUY2,
    GST_VIDEO_FORMAT_UYVY, GST_VIDEO_FORMAT_P010_10LE,
    GST_VIDEO_FORMAT_I420_10LE, GST_VIDEO_FORMAT_GBR, GST_VIDEO_FORMAT_RGBP,
    GST_VIDEO_FORMAT_BGRP};

static RefOp
draw_picture_op (GRand *rand)
{
  static const RefOp ops[] = {REF_RESIZE, REF_RESIZE, REF_RESIZE, REF_LETTERBOX,
      REF_LETTERBOX, REF_CROP, REF_CROP, REF_FLIP, REF_ROTATE, REF_ROTATE,
      REF_REMAP, REF_BLUR, REF_CONV, REF_UNIT};

  return ref_draw_chance (rand, 8)
      ? ref_draw_op_between (rand, REF_RGB, REF_DEMOSAIC)
      : REF_PICK (rand, ops);
}

/* Returns the step that the format needs, or else one that suits it. */
static RefOp
draw_format (GRand *rand, RefRecipe *recipe, const RefDevice *device)
{
  guint kind = ref_draw_below (rand, 20);

  if (kind < 8) {
    recipe->video = REF_PICK (rand, coded_formats);
    return ref_draw_op_between (rand, REF_RGB, REF_LUMA);
  }
  if (kind < 10) {
    recipe->bayer_bits = 8 + 2 * ref_draw_below (rand, 5);
    return REF_DEMOSAIC;
  }
  if (kind < 15) {
    recipe->video = REF_PICK (rand, ref_packed_formats);
    return g_rand_boolean (rand) ? ref_draw_op_between (rand, REF_RGB, REF_LUMA)
                                 : draw_picture_op (rand);
  }
  recipe->media = REF_TENSORS;
  recipe->type = ref_draw_type (rand, !device->lacks_fp64);
  if (kind < 19)
    return draw_picture_op (rand);
  recipe->media = ref_types[recipe->type].audio ? REF_AUDIO : REF_VECTORS;
  return REF_UNIT;
}

static GstVideoFormat
draw_output (GRand *rand)
{
  GstVideoFormat format = REF_PICK (rand, ref_packed_formats);

  if (g_rand_boolean (rand))
    return g_rand_boolean (rand) ? GST_VIDEO_FORMAT_NV12
                                 : GST_VIDEO_FORMAT_I420;
  return GST_VIDEO_FORMAT_INFO_IS_RGB (gst_video_format_get_info (format))
      ? format
      : GST_VIDEO_FORMAT_UNKNOWN;
}

RefRecipe
ref_recipe_for_pictures (guint32 seed, guint index, const RefDevice *device)
{
  g_autoptr (GRand) rand =
      g_rand_new_with_seed_array ((guint32[]){seed, index, REF_PICTURES}, 3);
  RefRecipe recipe = {g_rand_int (rand), REF_VIDEO, .style = REF_PICTURES};
  RefOp needed = draw_format (rand, &recipe, device);
  guint place = 0;

  recipe.n_ops = 1 + ref_draw_below (rand, ref_draw_chance (rand, 4) ? 7 : 4);
  for (guint i = 0; i < recipe.n_ops; i++)
    recipe.ops[i] = ref_draw_chance (rand, 3) || recipe.media < REF_VIDEO
        ? ref_draw_plain_op (rand, recipe.media, device)
        : draw_picture_op (rand);
  if (recipe.bayer_bits)
    place = ref_draw_below (rand, MIN (recipe.n_ops, 3));
  for (guint i = 0; i < place; i++)
    if (!ref_op_is_geometry (recipe.ops[i]) && recipe.ops[i] != REF_UNIT)
      recipe.ops[i] = ref_draw_op_between (rand, REF_ADD, REF_MAX);
  recipe.ops[place] = needed;

  recipe.flavour =
      ref_draw_chance (rand, 3) ? REF_EDGE_VALUES : REF_PLAIN_VALUES;
  recipe.unfused = ref_draw_chance (rand, 3);
  recipe.interlaced = ref_draw_chance (rand, 3);
  recipe.linear_chroma = g_rand_boolean (rand);
  if (!ref_draw_chance (rand, 3))
    recipe.output = draw_output (rand);
  return recipe;
}
