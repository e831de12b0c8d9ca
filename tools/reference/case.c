/* Turns a recipe into a stream and a valid chain. */
#include "case.h"

#include "media.h"
#include "operands.h"

#define MAX_RANDOM_ROWS 70
#define MAX_DESCRIBED 600

typedef struct {
  RefCase *owner;
  GRand *rand;
  RefStream stream; /* after the steps so far */
  GString *op;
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

static void
draw_operand (Builder *builder, RefStep *step, GString *text)
{
  RefCase *self = builder->owner;

  g_string_append_c (text, ':');
  step->operand = ref_draw_broadcast (
      self, &builder->stream, draw_integer_kind (builder), TRUE, text);
  if (!gst_structure_has_field (self->properties, "operand") &&
      ref_draw_chance (builder->rand, 8)) {
    ref_set_property (self, "operand", text->str + 1);
    g_string_truncate (text, 0);
  }
}

/* LO may be above HI, but seldom, for that hides the earlier steps. */
static void
draw_clamp (Builder *builder, RefStep *step, GString *text)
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
  gsize vectors =
      builder->owner->items * ref_shape_count (shape) / shape->axes[0];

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

  g_string_append_c (text, ':');
  step->operand = ref_draw_matrix (
      self, draw_rows (builder), builder->stream.shape.axes[0], text);
  if (text->len == 1)
    g_string_truncate (text, 0);

  step->alpha = draw_factor (builder, "alpha", text);
  if (g_rand_boolean (builder->rand)) {
    RefStream result = ref_stream_after (&builder->stream, step);

    step->beta = draw_factor (builder, "beta", text);
    g_string_append (text, ":y=");
    step->second = ref_draw_broadcast (
        self, &result, ref_draw_chance (builder->rand, 4), FALSE, text);
  }
}

static void
draw_kernel (Builder *builder, RefStep *step, GString *text)
{
  gboolean scales = g_rand_boolean (builder->rand);
  const gchar *type;
  gchar *source;

  /* OpenCL C cannot assign halves. */
  if (builder->stream.type == REF_F16)
    append_cast (builder, REF_F32);
  type = ref_types[builder->stream.type].opencl;
  source = g_strdup_printf (
      "kernel void reverse (global const %s *in, %s global %s *out) {\n"
      "  size_t i = get_global_id (0);\n"
      "  out[i] = %s in[i / LENGTH * LENGTH + LENGTH - 1 - i %% LENGTH];\n"
      "}\n",
      type, scales ? "float gain," : "", scales ? "float" : type,
      scales ? "gain * (float)" : "");

  g_string_append_c (text, ':');
  ref_add_file (
      builder->owner, "cl", g_bytes_new_take (source, strlen (source)), text);
  g_string_append (text, ":reverse");
  if (scales) {
    g_string_append_c (text, ':');
    step->operand = ref_draw_number (builder->owner, FALSE, text);
    g_string_append (text, ":type=f32");
  }
}

/* Wide integers turn into floats only on request, except in audio. */
static gboolean
needs_cast_first (const RefStream *stream, const RefStep *step)
{
  return ref_step_needs_floats (step) && !ref_is_float (stream->type) &&
      ref_types[stream->type].size >= 4 &&
      !(stream->media == REF_AUDIO && stream->type == REF_I32);
}

static void
draw_step (Builder *builder, RefOp op)
{
  gboolean with_f64 = !builder->owner->device.lacks_fp64;
  g_autoptr (GString) text = g_string_new (NULL);
  RefStep step = {op};

  switch (op) {
    case REF_CAST:
      append_cast (builder, ref_draw_type (builder->rand, with_f64));
      return;
    case REF_ADD:
    case REF_SUB:
    case REF_MUL:
    case REF_DIV:
    case REF_MIN:
    case REF_MAX:
    case REF_POW:
    case REF_ADDINC:
      draw_operand (builder, &step, text);
      break;
    case REF_CLAMP:
      draw_clamp (builder, &step, text);
      break;
    case REF_SGEMV:
      draw_sgemv (builder, &step, text);
      break;
    case REF_KERNEL:
      draw_kernel (builder, &step, text);
      break;
    case REF_PLANAR:
      if (builder->stream.shape.rank > 3)
        step.op = REF_FLATTEN;
      break;
    default:
      break;
  }

  if (needs_cast_first (&builder->stream, &step))
    append_cast (builder,
        with_f64 && ref_draw_chance (builder->rand, 4) ? REF_F64 : REF_F32);
  append_step (builder, &step, text->str);
}

/* A ceiling of 1 or a floor of -1, with no bound beyond those. */
static gboolean
has_unit_bounds (const RefStep *step)
{
  const RefNumber *values = step->operand.values;
  RefNumber limit = step->op == REF_MIN ? 1 : -1;
  gboolean reached = FALSE;

  if (step->op == REF_CLAMP)
    return values[0] >= -1 && step->second.values[0] <= 1 &&
        values[0] < step->second.values[0];
  if (step->op != REF_MIN && step->op != REF_MAX)
    return FALSE;
  for (gsize i = 0; i < ref_shape_count (&step->operand.shape); i++) {
    if (values[i] != 0 && values[i] != limit)
      return FALSE;
    reached |= values[i] == limit;
  }
  return reached;
}

/* Whether caps queries would offer no integer audio for the chain. */
static gboolean
wants_float_audio (const GArray *steps)
{
  for (guint i = 0; i < steps->len; i++) {
    const RefStep *step = &g_array_index (steps, RefStep, i);

    if (i == 0 && step->op == REF_CAST)
      return FALSE;
    if (has_unit_bounds (step) ||
        (ref_step_needs_floats (step) && step->op != REF_MUL &&
            step->op != REF_DIV))
      return TRUE;
  }
  return FALSE;
}

static void
draw_chain (RefCase *self)
{
  g_autoptr (GString) op = g_string_new (NULL);
  Builder builder = {self, self->rand, self->input, op};
  gboolean audio = self->input.media == REF_AUDIO;
  RefType type = self->input.type;

  if (audio && type == REF_F64)
    append_cast (&builder, REF_F64);
  for (guint i = 0; i < self->recipe.n_ops; i++)
    draw_step (&builder, self->recipe.ops[i]);

  if (audio && !ref_is_float (type) && wants_float_audio (self->steps)) {
    g_autofree gchar *cast = g_strdup_printf ("cast:%s,", ref_types[type].name);
    RefStep step = {REF_CAST, .type = type};

    g_string_prepend (op, cast);
    g_array_prepend_val (self->steps, step);
  }
  ref_set_property (self, "op", op->str);
}

static void
clear_step (gpointer data)
{
  RefStep *step = data;

  g_free (step->operand.values);
  g_free (step->second.values);
}

RefCase *
ref_case_new (
    const RefRecipe *recipe, const RefDevice *device, const gchar *folder)
{
  RefCase *self = g_new0 (RefCase, 1);

  self->recipe = *recipe;
  self->device = *device;
  self->rand = g_rand_new_with_seed (recipe->seed);
  self->folder = g_strdup (folder);
  self->steps = g_array_new (FALSE, FALSE, sizeof (RefStep));
  g_array_set_clear_func (self->steps, clear_step);
  self->properties = gst_structure_new_empty ("properties");
  self->files = g_hash_table_new_full (
      g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);

  ref_draw_input (self);
  draw_chain (self);

  self->wrap = ref_draw_chance (self->rand, 3);
  if (self->wrap)
    ref_set_property (self, "overflow", "wrap");
  if (recipe->unfused)
    ref_set_property (self, "fuse", "false");
  if (ref_draw_chance (self->rand, 4))
    ref_set_property (self, "max-in-flight", "1");
  if (recipe->media == REF_UNTYPED) {
    g_autofree gchar *length =
        g_strdup_printf ("%zu", self->input.shape.axes[0]);

    ref_set_property (self, "length", length);
  }
  /* backend=auto learns of f64 from `type`. */
  if (recipe->media == REF_UNTYPED || self->input.type == REF_F64)
    ref_set_property (self, "type", ref_types[self->input.type].name);
  return self;
}

void
ref_case_free (RefCase *self)
{
  g_rand_free (self->rand);
  g_free (self->folder);
  g_free (self->samples);
  g_array_unref (self->steps);
  gst_structure_free (self->properties);
  g_hash_table_unref (self->files);
  g_free (self);
}

gchar *
ref_case_describe (const RefCase *self)
{
  g_autofree gchar *caps = ref_input_caps (self);
  GString *text = g_string_new (NULL);

  g_string_printf (
      text, "%zu items of %s,", self->items, caps ? caps : "bytes");
  for (gint i = gst_structure_n_fields (self->properties); i-- > 0;) {
    const gchar *name = gst_structure_nth_field_name (self->properties, i);

    g_string_append_printf (text, " %s=\"%.*s\"", name, MAX_DESCRIBED,
        gst_structure_get_string (self->properties, name));
  }
  return g_string_free (text, FALSE);
}

RefValues
ref_case_expect (const RefCase *self)
{
  return ref_evaluate (&self->input, self->samples, self->items,
      (const RefStep *) self->steps->data, self->steps->len, self->wrap,
      &self->device);
}
