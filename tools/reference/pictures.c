#include "pictures.h"

#include "files.h"
#include "operands.h"

#define MAX_SIDE 2100
#define MAX_BLUR 31
#define MAX_KERNEL 15
/* Of the elements that a step may always give. */
#define LEAST_ROOM 400
/* Keeps the reference quick on large pictures. */
#define MAX_PRODUCTS 400000

/* Back ends treat rows differently from 64 elements on, and from 1536. */
static gsize
draw_width (GRand *rand, gsize budget)
{
  guint kind = ref_draw_below (rand, 24);
  gsize wide = 500 + ref_draw_below (rand, kind == 0 ? MAX_SIDE - 500 : 30);

  if (kind < 2)
    return MIN (wide, budget);
  return ref_draw_size (rand, MIN (kind < 10 ? 140 : 24, budget));
}

RefShape
ref_draw_picture_shape (RefCase *self, gsize budget)
{
  static const gsize components[] = {1, 1, 2, 3, 3, 3, 4, 5, 9};
  const RefRecipe *recipe = &self->recipe;
  gsize least = self->input.mosaic ? 2 : 1;
  gsize axes[REF_MAX_RANK] = {
      self->input.shape.axes[0], recipe->width, recipe->height, 1};

  if (recipe->media == REF_TENSORS) {
    axes[0] = REF_PICK (self->rand, components);
    axes[3] = ref_draw_chance (self->rand, 3) ? 2 : 1;
  }
  if (axes[1] == 0)
    axes[1] = draw_width (self->rand, budget);
  if (axes[2] == 0) {
    gsize fitting = MAX (budget / (axes[0] * axes[1] * axes[3]), 5);
    gsize limit = ref_draw_chance (self->rand, 8) ? 700 : axes[1] + 20;

    axes[2] = ref_draw_size (self->rand, MIN (fitting, limit));
  }
  /* Only then can the fields leave as 4:2:0. */
  if (recipe->interlaced && recipe->output)
    axes[2] = GST_ROUND_UP_4 (axes[2]);

  axes[1] = MAX (axes[1], least);
  axes[2] = MAX (axes[2], least);
  return ref_shape (recipe->media == REF_TENSORS ? 4 : 3, axes);
}

static const gchar *
draw_word (GRand *rand, const gchar *const *words, guint count, guint *index)
{
  *index = ref_draw_below (rand, count);
  return words[*index];
}

static void
draw_colour_keys (RefCase *self, RefStep *step, GString *text)
{
  static const gchar *const matrices[] = {"bt601", "bt709", "bt2020"};
  static const gchar *const ranges[] = {"limited", "full"};
  RefPictureArguments *picture = &step->picture;
  guint index;

  if (ref_draw_chance (self->rand, 4)) {
    g_string_append_printf (text, ":range=%s",
        draw_word (self->rand, ranges, G_N_ELEMENTS (ranges), &index));
    picture->colorimetry.levels = REF_LIMITED + index;
  }
  if (step->op == REF_LUMA)
    return;
  if (ref_draw_chance (self->rand, 4)) {
    g_string_append_printf (text, ":matrix=%s",
        draw_word (self->rand, matrices, G_N_ELEMENTS (matrices), &index));
    picture->colorimetry.matrix = REF_BT601 + index;
  }
  picture->linear_chroma = self->recipe.linear_chroma;
  if (picture->linear_chroma || ref_draw_chance (self->rand, 6))
    g_string_append_printf (
        text, ":chroma=%s", picture->linear_chroma ? "linear" : "nearest");
}

/* How many pixels a step's result may have. */
static gsize
find_room (const RefCase *self, const RefStream *stream)
{
  const gsize *axes = stream->shape.axes;
  gsize elements = MAX (4 * ref_shape_count (&self->input.shape), LEAST_ROOM);

  return MAX (elements / (axes[0] * axes[3]), 1);
}

static gsize
draw_side (RefCase *self, gsize side, gsize limit)
{
  GRand *rand = self->rand;
  gsize shrunk = 1 + ref_draw_below (rand, side);
  const gsize sides[] = {side, side - 1, side + 1, side / 2, side / 3, 2 * side,
      3 * side, shrunk, shrunk, 1 + shrunk / 4, side + shrunk, side + shrunk,
      ref_draw_size (rand, 70)};
  gsize chosen = REF_PICK (rand, sides);

  if (self->recipe.scale > 0)
    chosen = (gsize) ceil ((gdouble) side * self->recipe.scale);
  return CLAMP (chosen, 1, MAX (MIN (limit, MAX_SIDE), 1));
}

static void
draw_new_size (
    RefCase *self, const RefStream *stream, RefPictureArguments *size)
{
  const gsize *axes = stream->shape.axes;
  gsize room = find_room (self, stream);

  size->width = draw_side (self, axes[1], room);
  size->height = draw_side (self, axes[2], room / size->width);
}

static void
draw_filter (RefCase *self, RefStep *step, GString *text)
{
  static const gchar *const names[REF_N_FILTERS] = {
      [REF_LINEAR] = "linear", "nearest", "area", "pil-linear", "pil-cubic"};
  RefFilter filter = self->recipe.filter;

  if (filter == REF_ANY_FILTER)
    filter =
        REF_LINEAR + ref_draw_below (self->rand, REF_N_FILTERS - REF_LINEAR);
  step->picture.filter = filter;
  if (filter != REF_LINEAR || ref_draw_chance (self->rand, 4))
    g_string_append_printf (text, ":filter=%s", names[filter]);
}

static void
draw_resize (
    RefCase *self, const RefStream *stream, RefStep *step, GString *text)
{
  const gsize *axes = stream->shape.axes;
  gsize least = MIN (axes[1], axes[2]), most = MAX (axes[1], axes[2]);
  gsize side = draw_side (self, least, MAX_SIDE * least / most);
  RefPictureArguments *picture = &step->picture;

  if (ref_draw_chance (self->rand, 4) &&
      side * side * most / least <= find_room (self, stream)) {
    picture->short_side = side;
    g_string_append_printf (text, ":short=%zu", side);
  } else {
    draw_new_size (self, stream, picture);
    g_string_append_printf (text, ":%zux%zu", picture->width, picture->height);
  }
  draw_filter (self, step, text);
}

static void
draw_letterbox (
    RefCase *self, const RefStream *stream, RefStep *step, GString *text)
{
  RefPictureArguments *picture = &step->picture;

  draw_new_size (self, stream, picture);
  /* A recipe's scale alone would leave nothing to pad. */
  if (ref_case_is_scene (self))
    picture->height += 3;
  g_string_append_printf (text, ":%zux%zu", picture->width, picture->height);
  if (g_rand_boolean (self->rand))
    step->operand = ref_draw_number (
        self, g_rand_boolean (self->rand), g_string_append (text, ":pad="));
  picture->top_left = ref_draw_chance (self->rand, 3);
  if (picture->top_left || ref_draw_chance (self->rand, 6))
    g_string_append_printf (
        text, ":align=%s", picture->top_left ? "topleft" : "center");
  draw_filter (self, step, text);
}

static void
draw_crop (RefCase *self, const RefStream *stream, RefStep *step, GString *text)
{
  const gsize *axes = stream->shape.axes;
  gsize room[2];

  for (guint i = 0; i < 2; i++)
    room[i] = ref_draw_below (self->rand,
        ref_case_is_scene (self) || g_rand_boolean (self->rand)
            ? (axes[i + 1] + 1) / 2
            : axes[i + 1]);
  step->picture.width = axes[1] - room[0];
  step->picture.height = axes[2] - room[1];
  g_string_append_printf (
      text, ":%zux%zu", step->picture.width, step->picture.height);
  if (ref_draw_chance (self->rand, 4))
    return;
  step->operand =
      ref_draw_position (self, room[0], g_string_append_c (text, ':'));
  step->second =
      ref_draw_position (self, room[1], g_string_append_c (text, ':'));
}

/* An odd number up to @limit, and the recipe's if it has one. */
static gsize
draw_taps (RefCase *self, gsize limit)
{
  if (self->recipe.taps > 0)
    return self->recipe.taps;
  if (!ref_draw_chance (self->rand, 3))
    limit = MIN (limit, 9);
  return 1 + 2 * (gsize) ref_draw_below (self->rand, (MAX (limit, 1) + 1) / 2);
}

static void
draw_blur (RefCase *self, RefStep *step, GString *text)
{
  static const gdouble sigmas[] = {0, 0.1, 0.5, 1, 1.7, 3, 40};

  step->picture.taps = draw_taps (self, MAX_BLUR);
  g_string_append_printf (text, ":%zu", step->picture.taps);
  if (self->recipe.taps == 0 && g_rand_boolean (self->rand)) {
    step->picture.sigma = REF_PICK (self->rand, sigmas);
    ref_append_number (
        g_string_append (text, ":sigma="), step->picture.sigma, FALSE);
  }
}

static void
draw_conv (RefCase *self, const RefStream *stream, RefStep *step, GString *text)
{
  gsize products = MAX_PRODUCTS / ref_shape_count (&stream->shape);
  gsize columns = draw_taps (self, MIN (products, MAX_KERNEL));
  gsize rows = draw_taps (self, MIN (products / columns, MAX_KERNEL));

  step->operand =
      ref_draw_weights (self, rows, columns, g_string_append_c (text, ':'));
}

RefStep
ref_draw_picture_step (
    RefCase *self, RefOp op, const RefStream *stream, GString *text)
{
  RefStep step = {op};
  RefPictureArguments *picture = &step.picture, size;

  switch (op) {
    case REF_DEMOSAIC:
      if (stream->coding.pattern && !ref_draw_chance (self->rand, 4))
        break;
      picture->pattern = REF_PICK (self->rand, ref_patterns);
      g_string_append_printf (text, ":%s", picture->pattern);
      break;
    case REF_RESIZE:
      draw_resize (self, stream, &step, text);
      break;
    case REF_LETTERBOX:
      draw_letterbox (self, stream, &step, text);
      break;
    case REF_CROP:
      draw_crop (self, stream, &step, text);
      break;
    case REF_FLIP:
      picture->vertical = g_rand_boolean (self->rand);
      g_string_append (text, picture->vertical ? ":v" : ":h");
      break;
    case REF_ROTATE:
      picture->degrees = 90 + 90 * ref_draw_below (self->rand, 3);
      g_string_append_printf (text, ":%u", picture->degrees);
      break;
    case REF_REMAP:
      draw_new_size (self, stream, &size);
      step.operand = ref_draw_map (self, size.width, size.height,
          &stream->shape, g_string_append_c (text, ':'));
      break;
    case REF_BLUR:
      draw_blur (self, &step, text);
      break;
    case REF_CONV:
      draw_conv (self, stream, &step, text);
      break;
    default:
      draw_colour_keys (self, &step, text);
  }
  return step;
}
