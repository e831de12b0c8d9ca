#include "builder.h"

#include "axes.h"
#include "frames.h"
#include "layouts.h"
#include "operands.h"
#include "pictures.h"
#include "refusals.h"
#include "signal-steps.h"
#include "trees.h"

#define MAX_RANDOM_ROWS 70
#define MAX_PICTURE_SIDE 32768

typedef struct {
  RefCase *owner;
  GRand *rand;
  RefStream stream; /* after the steps so far */
  gsize items;
  GString *op;
  gboolean has_previous;
} Builder;

/* Names ignore letter case, and spaces around them. */
static void
append_name (Builder *builder, GString *text, const gchar *name)
{
  g_autofree gchar *upper = g_ascii_strup (name, -1);

  if (ref_draw_chance (builder->rand, 12))
    g_string_append_printf (text, " %s ", upper);
  else
    g_string_append (text, name);
}

static const gchar *
spell_type (GRand *rand, RefType type)
{
  return ref_draw_chance (rand, 4) ? ref_types[type].long_name
                                   : ref_types[type].name;
}

static void
append_step (Builder *builder, const RefStep *step, const gchar *arguments)
{
  gboolean long_name = step->op == REF_INC && g_rand_boolean (builder->rand);

  if (builder->op->len > 0)
    g_string_append_c (builder->op, ',');
  append_name (
      builder, builder->op, long_name ? "increment" : ref_op_names[step->op]);
  g_string_append (builder->op, arguments);
  g_array_append_vals (builder->owner->steps, step, 1);
  builder->stream = ref_stream_after (&builder->stream, step);
  builder->items = ref_items_after (builder->items, step);
}

static void
append_cast (Builder *builder, RefType type)
{
  g_autoptr (GString) text = g_string_new (":");

  append_name (builder, text, spell_type (builder->rand, type));
  append_step (builder, &(RefStep){REF_CAST, .type = type}, text->str);
}

static gboolean
draw_integer_kind (Builder *builder)
{
  gboolean rare = ref_draw_chance (builder->rand, 4);

  return builder->stream.working == REF_I64 ? !rare : rare;
}

static gboolean
wants_previous (Builder *builder)
{
  return builder->owner->recipe.remembers &&
      (!builder->has_previous || ref_draw_chance (builder->rand, 3));
}

static RefOperand
spell_previous (Builder *builder, GString *text)
{
  builder->has_previous = TRUE;
  g_string_append (text, "prev");
  return (RefOperand){.previous = TRUE};
}

static void
draw_operand (Builder *builder, RefStep *step, GString *text)
{
  RefCase *self = builder->owner;

  g_string_append_c (text, ':');
  step->operand = wants_previous (builder)
      ? spell_previous (builder, text)
      : ref_draw_broadcast (
            self, &builder->stream, draw_integer_kind (builder), TRUE, text);
  if (!gst_structure_has_field (self->properties, "operand") &&
      ref_draw_chance (builder->rand, 8)) {
    ref_set_property (self, "operand", text->str + 1);
    g_string_truncate (text, 0);
  }
}

/* LO may be above HI, but seldom, for that hides the earlier steps. */
static void
draw_bounds (Builder *builder, RefStep *step, GString *text)
{
  g_autoptr (GString) low = g_string_new (NULL);
  g_autoptr (GString) high = g_string_new (NULL);
  RefOperand a =
      ref_draw_number (builder->owner, draw_integer_kind (builder), low);
  RefOperand b =
      ref_draw_number (builder->owner, draw_integer_kind (builder), high);
  gboolean swap =
      a.values[0] > b.values[0] && !ref_draw_chance (builder->rand, 10);

  step->operand = swap ? b : a;
  step->second = swap ? a : b;
  g_string_append_printf (
      text, ":%s:%s", (swap ? high : low)->str, (swap ? low : high)->str);
}

static RefNumber
draw_factor (Builder *builder, const gchar *key, GString *text)
{
  RefCase *self = builder->owner;
  g_autofree RefNumber *values = NULL;

  if (g_rand_boolean (builder->rand))
    return 1;
  g_string_append_printf (text, ":%s=", key);
  values = ref_draw_number (self, g_rand_boolean (builder->rand), text).values;
  return values[0];
}

static gsize
draw_rows (Builder *builder)
{
  static const gsize components[] = {1, 1, 2, 3, 3, 3, 3, 4};
  const RefShape *shape = &builder->stream.shape;
  gsize vectors = builder->items * ref_shape_count (shape) / shape->axes[0];

  if (builder->owner->recipe.rows)
    return builder->owner->recipe.rows;
  if (builder->stream.media == REF_VIDEO)
    return REF_PICK (builder->rand, components);
  return ref_draw_size (
      builder->rand, MAX (vectors, shape->axes[0]) > 100 ? 9 : MAX_RANDOM_ROWS);
}

static void
draw_sgemv (Builder *builder, RefStep *step, GString *text)
{
  RefCase *self = builder->owner;
  gsize columns = builder->stream.shape.axes[0];
  gboolean remembers = columns <= MAX_RANDOM_ROWS && wants_previous (builder);

  g_string_append_c (text, ':');
  step->operand = ref_draw_matrix (
      self, remembers ? columns : draw_rows (builder), columns, text);
  if (text->len == 1)
    g_string_truncate (text, 0);

  step->alpha = draw_factor (builder, "alpha", text);
  if (remembers || g_rand_boolean (builder->rand)) {
    RefStream result = ref_stream_after (&builder->stream, step);

    step->beta = draw_factor (builder, "beta", text);
    g_string_append (text, ":y=");
    step->second = remembers
        ? spell_previous (builder, text)
        : ref_draw_broadcast (
              self, &result, ref_draw_chance (builder->rand, 4), FALSE, text);
  }
}

static void
draw_kernel (Builder *builder, RefStep *step, GString *text)
{
  gboolean remembers = wants_previous (builder);
  gboolean scales = !remembers && g_rand_boolean (builder->rand);
  g_autofree gchar *earlier = NULL;
  const gchar *type;
  gchar *source;

  /* OpenCL C cannot assign halves. */
  if (builder->stream.type == REF_F16)
    append_cast (builder, REF_F32);
  else if (remembers) /* `prev` has the value's type, not the chain's */
    append_cast (builder, builder->stream.type);
  type = ref_types[builder->stream.type].opencl;
  earlier = remembers ? g_strdup_printf ("global const %s *earlier,", type)
                      : g_strdup ("");
  source = g_strdup_printf (
      "kernel void reverse (global const %s *in, %s global %s *out) {\n"
      "  size_t i = get_global_id (0);\n"
      "  out[i] = %s %s[i / LENGTH * LENGTH + LENGTH - 1 - i %% LENGTH];\n"
      "}\n",
      type, scales ? "float gain," : earlier, scales ? "float" : type,
      scales ? "gain * (float)" : "", remembers ? "earlier" : "in");

  g_string_append_c (text, ':');
  ref_add_file (
      builder->owner, "cl", g_bytes_new_take (source, strlen (source)), text);
  g_string_append (text, ":reverse");
  if (remembers)
    step->operand = spell_previous (builder, g_string_append_c (text, ':'));
  if (scales) {
    g_string_append_c (text, ':');
    step->operand = ref_draw_number (builder->owner, FALSE, text);
    g_string_append (text, ":type=f32");
  }
}

static void
draw_lut (Builder *builder, RefStep *step, GString *text)
{
  static const gsize widths[] = {0, 0, 0, 0, 0, 1, 2, 3, 3, 3, 4, 9};
  const RefShape *shape = &builder->stream.shape;
  gsize width = REF_PICK (builder->rand, widths);

  if (shape->axes[0] > 1 &&
      (shape->rank == REF_MAX_RANK || g_rand_boolean (builder->rand)))
    width = 0;
  g_string_append_c (text, ':');
  step->operand =
      ref_draw_table (builder->owner, width, draw_integer_kind (builder), text);
}

static void
draw_ema (Builder *builder, RefStep *step, GString *text)
{
  step->operand =
      ref_draw_share (builder->owner, g_string_append_c (text, ':'));
  step->gives_difference = g_rand_boolean (builder->rand);
  if (step->gives_difference)
    g_string_append (text, ":out=diff");
}

static RefStep
draw_arguments (Builder *builder, RefOp op, GString *text)
{
  RefStep step = {op};

  if (ref_op_needs_pictures (op))
    return ref_draw_picture_step (builder->owner, op, &builder->stream, text);
  if (ref_op_takes_rows (op) && op != REF_AUTORANGE)
    return ref_draw_row_step (builder->owner, op, &builder->stream, text);
  if (ref_op_takes_signals (op))
    return ref_draw_signal_step (
        builder->owner, op, &builder->stream, builder->items, text);
  switch (op) {
    case REF_RESHAPE:
      return ref_draw_reshape (builder->rand, &builder->stream, text);
    case REF_SLICE:
      return ref_draw_slice (builder->rand, &builder->stream, text);
    case REF_TRANSPOSE:
      return ref_draw_transpose (builder->rand, &builder->stream, text);
    case REF_PLANAR:
      step.order = ref_shape (3, (gsize[]){1, 2, 0});
      break;
    case REF_CLAMP:
      draw_bounds (builder, &step, text);
      break;
    case REF_AUTORANGE:
      step.axes = REF_ALL_AXES;
      draw_bounds (builder, &step, text);
      break;
    case REF_EMA:
      draw_ema (builder, &step, text);
      break;
    case REF_SGEMV:
      draw_sgemv (builder, &step, text);
      break;
    case REF_LUT:
      draw_lut (builder, &step, text);
      break;
    case REF_EXPR:
      step.formulas = ref_draw_formulas (
          builder->owner, &builder->stream, g_string_append_c (text, ':'));
      break;
    case REF_KERNEL:
      draw_kernel (builder, &step, text);
      break;
    default:
      if (ref_op_count_arguments (op) == 2)
        draw_operand (builder, &step, text);
  }
  return step;
}

static void
append_float_cast (Builder *builder)
{
  gboolean with_f64 = !builder->owner->device.lacks_fp64;

  append_cast (builder,
      with_f64 && ref_draw_chance (builder->rand, 4) ? REF_F64 : REF_F32);
}

static void
reshape_to_suit (Builder *builder, RefOp op)
{
  const RefStream *stream = &builder->stream;
  g_autoptr (GString) text = g_string_new (NULL);
  RefStep step;

  if ((op == REF_VIDEO_STEP && !ref_stream_suits_video (stream)) ||
      (ref_op_needs_pictures (op) && stream->media < REF_VIDEO))
    step = ref_draw_frame_reshape (builder->rand, stream, text);
  else if (ref_op_needs_frames (op) && stream->media < REF_VIDEO)
    step = ref_draw_reshape (builder->rand, stream, text);
  else
    return;
  append_step (builder, &step, text->str);
}

static void
shorten (Builder *builder, guint axis, gsize most)
{
  g_autofree gchar *text = g_strdup_printf (":0:%zu:axis=-%u", most, axis + 1);

  if (builder->stream.shape.axes[axis] > most)
    append_step (
        builder, &(RefStep){REF_SLICE, .axis = axis, .to = most}, text);
}

/* A reshape or a transpose can make a side longer than a picture may have. */
static void
slice_to_suit (Builder *builder, RefOp op)
{
  for (guint axis = 1; axis <= 2 && ref_op_needs_pictures (op); axis++)
    shorten (builder, axis, MAX_PICTURE_SIDE);
  if (op == REF_RFFT)
    shorten (builder, 0, ref_transform_length (builder->stream.shape.axes[0]));
}

static void draw_step (Builder *builder, RefOp op);

static void
make_video_to_suit (Builder *builder, RefOp op)
{
  const RefStream *stream = &builder->stream;
  const gsize *axes = stream->shape.axes;

  if (stream->media != REF_VIDEO || !ref_stream_suits_video (stream))
    draw_step (builder, REF_VIDEO_STEP);
  if (op != REF_DEMOSAIC)
    return;
  if (axes[0] > 1)
    draw_step (builder, REF_LUMA);
  if (MIN (axes[1], axes[2]) < 2)
    append_step (builder,
        &(RefStep){REF_RESIZE,
            .picture = {.width = 5, .height = 2, .filter = REF_NEAREST}},
        ":5x2:filter=nearest");
}

static void
draw_step (Builder *builder, RefOp op)
{
  gboolean with_f64 = !builder->owner->device.lacks_fp64;
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean needs_cast, casts_after;
  RefStep step;

  if (op == REF_CAST) {
    append_cast (builder, ref_draw_type (builder->rand, with_f64));
    return;
  }
  /* No step makes vectors of frames or tensors. */
  if (op == REF_FRAME && builder->stream.media >= REF_VIDEO)
    op = REF_DELAY;
  if (ref_op_is_colour (op))
    make_video_to_suit (builder, op);
  reshape_to_suit (builder, op);
  slice_to_suit (builder, op);
  step = draw_arguments (builder, op, text);

  needs_cast = ref_step_needs_cast (&builder->stream, &step);
  casts_after = needs_cast && op == REF_LUT && g_rand_boolean (builder->rand);
  if (needs_cast && !casts_after)
    append_float_cast (builder);
  append_step (builder, &step, text->str);
  if (casts_after)
    append_float_cast (builder);
}

static void
append_scaling (Builder *builder, RefOp op, gdouble factor)
{
  g_autoptr (GString) text = g_string_new (":");
  RefStep step = {op, ref_spell_number (factor, text)};

  append_step (builder, &step, text->str);
}

/* Unscaled, a curve would be flat for most samples, or be rounded away. */
static void
draw_curve (Builder *builder)
{
  const RefRecipe *recipe = &builder->owner->recipe;
  gdouble full_scale = (gdouble) ref_types[builder->stream.type].max;

  append_scaling (builder, REF_DIV, rint (full_scale / 3));
  for (guint i = 0; i < recipe->n_ops; i++)
    draw_step (builder, recipe->ops[i]);
  if (ref_draw_chance (builder->rand, 3))
    append_float_cast (builder);
  else
    append_scaling (builder, REF_MUL, rint (full_scale / 3));
}

static gboolean
may_convert (const Builder *builder, const GstVideoFormatInfo *format)
{
  const GArray *steps = builder->owner->steps;
  RefStream result = ref_stream_leaving (&builder->stream, NULL);
  gboolean has_colour = FALSE;

  for (guint i = 0; i < steps->len; i++)
    has_colour |= ref_op_is_colour (g_array_index (steps, RefStep, i).op);
  if (GST_VIDEO_FORMAT_INFO_IS_YUV (format) && result.coding.interlaced &&
      (result.was_tensor || result.shape.axes[2] % 4 != 0))
    return FALSE;
  return has_colour && result.media == REF_VIDEO && result.type == REF_U8 &&
      result.shape.axes[0] == 3;
}

static void
draw_picture_ending (Builder *builder)
{
  RefCase *self = builder->owner;
  const GstVideoFormatInfo *format =
      gst_video_format_get_info (self->recipe.output);

  if (self->recipe.output && may_convert (builder, format)) {
    self->output = self->recipe.output;
    if (GST_VIDEO_FORMAT_INFO_IS_YUV (format) && g_rand_boolean (self->rand))
      self->output_colorimetry = ref_draw_colorimetry (self->rand);
  } else if (builder->stream.scales_back
          ? !ref_case_is_scene (self) && ref_draw_chance (self->rand, 4)
          : builder->stream.type != REF_F32 &&
              (ref_case_is_scene (self) || g_rand_boolean (self->rand))) {
    append_cast (builder, REF_F32);
  }
}

void
ref_draw_chain (RefCase *self)
{
  g_autoptr (GString) op = g_string_new (NULL);
  Builder builder = {self, self->rand, self->input, self->items, op};
  gboolean audio = self->input.media == REF_AUDIO;
  RefType type = self->input.type;

  if (audio && type == REF_F64)
    append_cast (&builder, REF_F64);
  if (self->recipe.style == REF_CURVE)
    draw_curve (&builder);
  else
    for (guint i = 0; i < self->recipe.n_ops; i++)
      draw_step (&builder, self->recipe.ops[i]);
  if (ref_chain_ends_in_unfit_video (self->steps, &builder.stream))
    append_cast (&builder, REF_U8);
  if (self->recipe.style >= REF_PICTURES)
    draw_picture_ending (&builder);

  if (audio && !ref_is_float (type) &&
      ref_chain_wants_float_audio (self->steps)) {
    g_autofree gchar *cast = g_strdup_printf ("cast:%s,", ref_types[type].name);
    RefStep step = {REF_CAST, .type = type};

    g_string_prepend (op, cast);
    g_array_prepend_val (self->steps, step);
  }
  ref_set_property (self, "op", op->str);
}
