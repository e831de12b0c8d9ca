/* Chooses what the cases with steps on rows, `ema` and `prev` are about. The
 * listed ones have the steps on signals too. */
#include "recipe.h"

/* Innermost first, and so are the axes' bits. */
#define SHAPE(...) \
  .shape = {sizeof ((gsize[]){__VA_ARGS__}) / sizeof (gsize), {__VA_ARGS__}}
#define VECTORS(name, length) \
  .media = REF_VECTORS, .type = REF_##name, SHAPE (length)
#define AUDIO(name, length) \
  .media = REF_AUDIO, .type = REF_##name, SHAPE (length)
#define TENSORS(name, ...) \
  .media = REF_TENSORS, .type = REF_##name, SHAPE (__VA_ARGS__)

/* Back ends unroll a row up to here, and cut one into spans from there on. */
#define SHORT_ROW 8
#define LONG_ROW ((gsize) 16384)
#define LONG_OUTER_AXIS 257
/* The steps, and `prev`. */
#define FEATURES (REF_EMA - REF_SUM + 2)

static const RefRecipe reductions[] = {
    {VECTORS (I16, 3), OPS (REF_NORMALIZE, REF_TOPK, REF_SUM), .items = 67,
        .best = 2, .flavour = REF_PLAIN_VALUES},
    {VECTORS (F32, 1003), OPS (REF_SOFTMAX), .items = 3,
        .flavour = REF_PLAIN_VALUES},
    {VECTORS (I32, 25013), OPS (REF_NEG, REF_SUM), .items = 2,
        .flavour = REF_PLAIN_VALUES},
    {VECTORS (F32, 17011), OPS (REF_ARGMIN), .items = 3, .flavour = REF_RUNS},
    {VECTORS (U8, 523), OPS (REF_ARGTOPK), .items = 2, .best = 70,
        .flavour = REF_PLAIN_VALUES},
    {VECTORS (I16, 37), OPS (REF_SUB, REF_RMS, REF_SQRT), .items = 45,
        .remembers = TRUE, .cut = TRUE, .flavour = REF_PLAIN_VALUES},
    {AUDIO (F32, 6), OPS (REF_EMA, REF_NORM), .items = 131, .cut = TRUE,
        .flavour = REF_PLAIN_VALUES},
    {VIDEO (BGRx), SHAPE (3, 67, 33), OPS (REF_AUTORANGE, REF_MEAN), .items = 2,
        .axes = 0x6, .flavour = REF_LARGE_MEAN},
    {VIDEO (NV12), SHAPE (3, 30, 14), OPS (REF_LUMA, REF_EMA, REF_MEAN),
        .items = 4, .axes = 0x7, .flavour = REF_PLAIN_VALUES},
    {VIDEO (RGB), SHAPE (3, 13, 5), OPS (REF_MAX, REF_AMIN), .items = 3,
        .axes = 0x1, .remembers = TRUE, .unfused = TRUE,
        .flavour = REF_PLAIN_VALUES},
    {TENSORS (F32, 13, 5, 21), OPS (REF_ARGMAX), .items = 2, .axes = 0x4,
        .flavour = REF_EDGE_VALUES},
    {TENSORS (F32, 21, 300), OPS (REF_STANDARDIZE, REF_AMAX), .items = 2,
        .axes = 0x2, .flavour = REF_LARGE_MEAN},
    {TENSORS (I64, 7, 3, 11, 2), OPS (REF_STD), .items = 2, .axes = 0x5,
        .flavour = REF_LARGE_MEAN},
    {VECTORS (F32, 5), OPS (REF_EXPR, REF_SGEMV), .items = 41,
        .remembers = TRUE, .cut = TRUE, .flavour = REF_PLAIN_VALUES,
        .picky = TRUE},
    {AUDIO (I16, 3), OPS (REF_DELAY, REF_FIR), .items = 150, .taps = 19,
        .rows = 2, .cut = TRUE, .flavour = REF_PLAIN_VALUES, .picky = TRUE},
    {AUDIO (F32, 1), OPS (REF_FRAME, REF_RFFT), .items = 700,
        .frame = {240, 100, REF_HANN, TRUE}, .cut = TRUE,
        .flavour = REF_PLAIN_VALUES},
    {VECTORS (F32, 2), OPS (REF_FIR, REF_FRAME), .items = 90, .taps = 33,
        .frame = {7, 9}, .cut = TRUE, .flavour = REF_SMALL_INTEGERS},
};
G_STATIC_ASSERT (G_N_ELEMENTS (reductions) == REF_REDUCTIONS);

RefRecipe
ref_recipe_for_reduction (guint32 seed, guint reduction)
{
  RefRecipe recipe = reductions[reduction];

  recipe.seed = 100 * seed + reduction;
  return recipe;
}

typedef enum {
  SHORT_ROWS,
  MIDDLING_ROWS,
  LONG_ROWS,
  FEW_INSIDE,
  MANY_INSIDE,
  AXES_APART,
  /* From here on, the other families choose the stream and the other steps. */
  AMONG_PLAIN_STEPS,
  AMONG_PICTURE_STEPS = AMONG_PLAIN_STEPS + 2,
  N_SETTINGS = AMONG_PICTURE_STEPS + 2,
} Setting;

G_STATIC_ASSERT (REF_COVERING_ROWS == N_SETTINGS * FEATURES);

static gsize
draw_between (GRand *rand, gsize least, gsize most)
{
  return least + ref_draw_below (rand, most - least + 1);
}

static gsize
draw_row_length (GRand *rand, Setting setting)
{
  static const gsize long_rows[] = {LONG_ROW, LONG_ROW + 1,
      3 * LONG_ROW / 2 - 1, 3 * LONG_ROW / 2, 2 * LONG_ROW};

  if (setting == SHORT_ROWS)
    return draw_between (rand, 1, SHORT_ROW);
  if (setting == LONG_ROWS)
    return ref_draw_chance (rand, 3)
        ? REF_PICK (rand, long_rows)
        : draw_between (rand, LONG_ROW, 3 * LONG_ROW);
  if (ref_draw_chance (rand, 8))
    return LONG_ROW - ref_draw_size (rand, LONG_ROW - 4000);

  gsize length = ref_draw_size (rand, g_rand_boolean (rand) ? 140 : 4100);

  return length > SHORT_ROW ? length : length + SHORT_ROW;
}

static void
draw_rows_of_vectors (GRand *rand, RefRecipe *recipe, Setting setting)
{
  static const RefMedia media[] = {
      REF_UNTYPED, REF_VECTORS, REF_VECTORS, REF_AUDIO, REF_TENSORS};
  gsize length = draw_row_length (rand, setting);
  gsize rows = 1 + ref_draw_size (rand, MIN (6000 / length + 1, 300));

  recipe->media = REF_PICK (rand, media);
  if (recipe->media == REF_AUDIO &&
      (!ref_types[recipe->type].audio || length > 64))
    recipe->media = REF_VECTORS;
  recipe->axes = REF_VECTOR_AXIS;
  recipe->items = recipe->media == REF_TENSORS ? 2 : rows;
  recipe->shape = recipe->media == REF_TENSORS
      ? ref_shape (2, (gsize[]){length, rows / 2})
      : ref_shape (1, &length);
}

/* Both of a frame's sides, or one axis of a tensor. */
static void
draw_outer_rows (GRand *rand, RefRecipe *recipe, Setting setting)
{
  gsize inside = setting == FEW_INSIDE ? draw_between (rand, 2, SHORT_ROW)
                                       : SHORT_ROW + ref_draw_size (rand, 140);
  gsize longest = (ref_draw_chance (rand, 6) ? 4 * LONG_ROW : 5000) / inside;
  gsize length = g_rand_boolean (rand)
      ? draw_between (rand, LONG_OUTER_AXIS - 2, LONG_OUTER_AXIS + longest)
      : ref_draw_size (rand, MIN (longest, LONG_OUTER_AXIS));
  gsize outside = length * inside < 3000 ? ref_draw_size (rand, 4) : 1;

  recipe->axes = 0x2;
  recipe->shape = ref_shape (3, (gsize[]){inside, length, outside});
  if (setting == FEW_INSIDE && g_rand_boolean (rand)) {
    gsize width = ref_draw_size (rand, MIN (length, 300));

    recipe->media = REF_VIDEO;
    recipe->video = REF_PICK (rand, ref_packed_formats);
    inside = MIN (gst_video_format_get_info (recipe->video)->n_components, 3);
    recipe->axes = ref_draw_chance (rand, 3) ? 0x7 : 0x6;
    recipe->shape = ref_shape (3, (gsize[]){inside, width, length / width});
  }
}

static void
draw_axes_apart (GRand *rand, RefRecipe *recipe)
{
  static const guint sets[] = {0x5, 0x5, 0x9, 0xa, 0xb, 0xd};
  guint widest = ref_draw_below (rand, REF_MAX_RANK);
  gsize most = ref_draw_chance (rand, 8) ? 600 : 40, axes[REF_MAX_RANK];

  for (guint axis = 0; axis < REF_MAX_RANK; axis++)
    axes[axis] = 1 + ref_draw_size (rand, axis == widest ? most : 5);
  recipe->axes = REF_PICK (rand, sets);
  recipe->shape = ref_shape (REF_MAX_RANK, axes);
}

/* With steps that keep the shape first, and any others after them. Returns the
 * place between those. */
static guint
draw_shaped (
    GRand *rand, RefRecipe *recipe, Setting setting, const RefDevice *device)
{
  static const RefOp before[] = {REF_ADD, REF_SUB, REF_MUL, REF_MUL, REF_DIV,
      REF_ABS, REF_MAX, REF_GT, REF_TANH, REF_CAST, REF_UNIT};
  guint place = ref_draw_below (rand, 3);

  *recipe = (RefRecipe){g_rand_int (rand), REF_TENSORS,
      ref_draw_chance (rand, 3) ? REF_F32
                                : ref_draw_type (rand, !device->lacks_fp64),
      .items = 2};
  if (setting <= LONG_ROWS)
    draw_rows_of_vectors (rand, recipe, setting);
  else if (setting == AXES_APART)
    draw_axes_apart (rand, recipe);
  else
    draw_outer_rows (rand, recipe, setting);

  recipe->n_ops = place + ref_draw_below (rand, 3);
  for (guint i = 0; i < recipe->n_ops; i++)
    recipe->ops[i] = i < place
        ? REF_PICK (rand, before)
        : ref_draw_plain_op (rand, recipe->media, device);
  return place;
}

/* Returns a place that is behind the steps that the format needs. */
static guint
draw_among_others (
    GRand *rand, RefRecipe *recipe, Setting setting, const RefDevice *device)
{
  guint32 seed = g_rand_int (rand);
  guint index = ref_draw_below (rand, 10000), first = 0;

  *recipe = setting < AMONG_PICTURE_STEPS
      ? ref_recipe_covering (seed, REF_COVERING_CASES + index, device)
      : ref_recipe_for_pictures (seed, index, device);
  if (recipe->style < REF_PICTURES)
    recipe->style = REF_ANY_STYLE;
  recipe->n_ops = MIN (recipe->n_ops, 4);
  for (guint i = recipe->n_ops; i > 0; i--)
    if (recipe->ops[i - 1] == REF_DEMOSAIC ||
        (i == 1 && ref_op_is_colour (recipe->ops[0])))
      first = MAX (first, i);
  return draw_between (rand, first, recipe->n_ops);
}

static void
insert_feature (GRand *rand, RefRecipe *recipe, guint place, guint feature,
    const RefDevice *device)
{
  static const RefOp readers[] = {REF_SUB, REF_SUB, REF_ADD, REF_MUL, REF_MAX,
      REF_DIV, REF_NE, REF_MOD, REF_SGEMV, REF_EXPR, REF_EXPR, REF_EXPR};
  RefOp op = REF_SUM + feature;

  if (op > REF_EMA) {
    op = REF_PICK (rand, readers);
    if (op == REF_SUB && !device->lacks_kernels && g_rand_boolean (rand))
      op = REF_KERNEL;
    recipe->remembers = TRUE;
  }
  for (guint i = recipe->n_ops++; i > place; i--)
    recipe->ops[i] = recipe->ops[i - 1];
  recipe->ops[place] = op;

  /* State shows only from the third item on. */
  if (feature >= REF_EMA - REF_SUM && recipe->items < 3)
    recipe->items = draw_between (
        rand, 3, recipe->media >= REF_VIDEO || recipe->shape.rank > 0 ? 5 : 40);
}

RefRecipe
ref_recipe_for_rows (guint32 seed, guint index, const RefDevice *device)
{
  static const RefFlavour flavours[] = {REF_EDGE_VALUES, REF_PLAIN_VALUES,
      REF_PLAIN_VALUES, REF_SMALL_INTEGERS, REF_SMALL_INTEGERS, REF_LARGE_MEAN,
      REF_RUNS, REF_RUNS};
  g_autoptr (GRand) rand =
      g_rand_new_with_seed_array ((guint32[]){seed, index, REF_SUM}, 3);
  Setting setting = index % N_SETTINGS;
  RefRecipe recipe;
  guint place = setting < AMONG_PLAIN_STEPS
      ? draw_shaped (rand, &recipe, setting, device)
      : draw_among_others (rand, &recipe, setting, device);

  /* The two counts have no common factor, so each pair comes up. */
  insert_feature (rand, &recipe, place, index % FEATURES, device);
  while (recipe.n_ops < REF_MAX_STEPS && ref_draw_chance (rand, 4)) {
    place = draw_between (rand, place + 1, recipe.n_ops);
    insert_feature (
        rand, &recipe, place, ref_draw_below (rand, FEATURES), device);
  }
  recipe.flavour = REF_PICK (rand, flavours);
  recipe.unfused = ref_draw_chance (rand, 4);
  recipe.cut = !ref_draw_chance (rand, 3);
  return recipe;
}
