#include "kinds.h"

#include "data.h"
#include "pictures.h"
#include "reductions.h"
#include "signals.h"

#include <math.h>

#define SHAPE(...) ((const gsize[]){__VA_ARGS__, 0})
#define I32(array) ((const gint32 *) (array)->data)
#define F32(array) ((const gfloat *) (array)->data)

/* OpenCL's bound for pow, as a share of the result. */
#define POW_ERROR (16 * 0x1p-23)

static gdouble
expect_addinc (const GvWorkload *self, gsize i, gdouble *tolerance)
{
  gint32 addend =
      self->n_inputs == 2 ? I32 (self->inputs[1])[i] : GV_WORKLOAD_ADDEND;

  return I32 (self->inputs[0])[i] + addend + 1;
}

static gdouble
expect_clip (const GvWorkload *self, gsize i, gdouble *tolerance)
{
  gfloat value = F32 (self->inputs[0])[i] * 1.5f + 0.1f;

  return CLAMP (value, -1, 1);
}

static gdouble
expect_tanh (const GvWorkload *self, gsize i, gdouble *tolerance)
{
  gdouble value = tanh (F32 (self->inputs[0])[i] * 2.0);

  *tolerance = 5 * 0x1p-23 * fabs (value);
  return value;
}

static gdouble
expect_sigmoid (const GvWorkload *self, gsize i, gdouble *tolerance)
{
  gdouble value = 1 / (1 + exp (-(gdouble) F32 (self->inputs[0])[i]));

  *tolerance = 6 * 0x1p-23 * value;
  return value;
}

static gdouble
power (gdouble base, gfloat exponent, gdouble *tolerance)
{
  gdouble value = pow (base, exponent);

  *tolerance = POW_ERROR * value;
  return value;
}

static gdouble
expect_pow (const GvWorkload *self, gsize i, gdouble *tolerance)
{
  return power (
      F32 (self->inputs[0])[i], (gfloat) GV_WORKLOAD_GAMMA, tolerance);
}

static gdouble
expect_square (const GvWorkload *self, gsize i, gdouble *tolerance)
{
  return power (F32 (self->inputs[0])[i], 2, tolerance);
}

/* No level comes within POW_ERROR of a tie, so only one result is right. */
static gdouble
expect_gamma (const GvWorkload *self, gsize i, gdouble *tolerance)
{
  gdouble unit = gv_array_real (self->inputs[0], i) / 255;

  return rint (pow (unit, 1 / GV_WORKLOAD_GAMMA) * 255);
}

static gdouble
expect_lut (const GvWorkload *self, gsize i, gdouble *tolerance)
{
  return gv_array_real (
      self->operands[0], (gsize) gv_array_integer (self->inputs[0], i));
}

static gdouble
expect_add_u8 (const GvWorkload *self, gsize i, gdouble *tolerance)
{
  gdouble value = gv_array_real (self->inputs[0], i) + GV_WORKLOAD_ADDEND;

  return MIN (value, G_MAXUINT8);
}

/* The documented bound grows with the terms, and on long rows of random signs
 * it would let any value through. */
gdouble
gv_kind_product_error (gsize terms)
{
  return (gdouble) (MIN (terms, 64) + 4) * 0x1p-23;
}

static gdouble
expect_product (const GvWorkload *self, gsize i, gdouble *tolerance)
{
  gsize rows = self->matrix->shape[0], columns = self->matrix->shape[1];
  const gfloat *row = F32 (self->matrix) + i % rows * columns;
  const GvArray *input = self->inputs[0];
  gsize first = i / rows * columns;
  gdouble sum = 0, magnitude = 0;

  for (gsize c = 0; c < columns; c++) {
    gdouble term = row[c] *
        (input->type == GV_TYPE_F32 ? F32 (input)[first + c]
                                    : gv_array_real (input, first + c));

    sum += term;
    magnitude += fabs (term);
  }
  *tolerance = gv_kind_product_error (columns) * magnitude;
  return sum;
}

static gdouble
expect_colour (const GvWorkload *self, gsize i, gdouble *tolerance)
{
  gdouble value = expect_product (self, i, tolerance);

  *tolerance += 0.5;
  return CLAMP (value, 0, G_MAXUINT8);
}

static gdouble
expect_gain (const GvWorkload *self, gsize i, gdouble *tolerance)
{
  gfloat value =
      (gfloat) (gv_array_real (self->inputs[0], i) * GV_WORKLOAD_GAIN);

  return gv_type_is_integer (self->output_type) ? rintf (value) : value;
}

/* GstController loses up to a nanosecond from each sample to the next. */
static gdouble
expect_fade (const GvWorkload *self, gsize i, gdouble *tolerance)
{
  const gdouble sample = gv_array_real (self->inputs[0], i);
  const gsize frame = i / (self->output_count / self->items);

  *tolerance = fabs (sample) * self->rate * 1e-9 +
      (gv_type_is_integer (self->output_type) ? 0.5 : 0);
  return sample * (gdouble) frame / (gdouble) self->items;
}

static gdouble
expect_sum (const GvWorkload *self, gsize i, gdouble *tolerance)
{
  return F32 (self->inputs[0])[i] + F32 (self->inputs[1])[i];
}

static gdouble
expect_flatfield (const GvWorkload *self, gsize i, gdouble *tolerance)
{
  gint64 signal = gv_array_integer (self->inputs[0], i) -
      gv_array_integer (self->operands[0], i);
  gfloat value = rintf ((gfloat) signal * F32 (self->operands[1])[i]);

  return CLAMP (value, 0, G_MAXUINT16);
}

static gdouble
expect_planar (const GvWorkload *self, gsize i, gdouble *tolerance)
{
  gsize pixels = self->output_count / 3, plane = i / pixels;
  const guint8 *frame = self->inputs[0]->data;
  gfloat scaled = (gfloat) frame[i % pixels * 3 + plane] * (gfloat) (1 / 255.0);

  return (scaled - gv_workload_means[plane]) / gv_workload_deviations[plane];
}

gboolean
gv_kind_add_inputs (
    GvWorkload *self, GvType type, const gsize *shape, GError **error)
{
  gdouble low = -1, high = 1;

  if (gv_type_is_integer (type)) {
    /* Two of them add up without leaving i32. */
    low = (gdouble) MAX (gv_types[type].min, -1000000000);
    high = (gdouble) MIN (gv_types[type].max, 1000000000) + 1;
  }
  for (guint i = 0; i < self->n_inputs; i++) {
    self->inputs[i] = gv_data_random (type, shape, low, high, error);
    if (!self->inputs[i])
      return FALSE;
  }
  self->output_type = type;
  self->output_count = self->inputs[0]->count;
  return TRUE;
}

gboolean
gv_kind_add_operand (GvWorkload *self, GvType type, const gsize *shape,
    gdouble low, gdouble high, GError **error)
{
  GvArray *array = gv_data_random (type, shape, low, high, error);

  if (array)
    self->operands[self->n_operands++] = array;
  return array != NULL;
}

static gboolean
add_matrix (GvWorkload *self, gsize rows, gsize columns, GError **error)
{
  if (!gv_kind_add_operand (
          self, GV_TYPE_F32, SHAPE (rows, columns), -0.5, 1, error))
    return FALSE;
  self->matrix = self->operands[0];
  self->output_count = self->output_count / columns * rows;
  return TRUE;
}

gboolean
gv_kind_add_vectors (
    GvWorkload *self, GvType type, gsize count, gsize length, GError **error)
{
  self->items = count;
  self->caps = g_strdup_printf (
      "application/x-vectors,type=%s,length=%zu", gv_types[type].name, length);
  return gv_kind_add_inputs (self, type, SHAPE (count, length), error);
}

gchar *
gv_workload_audio_caps (GvType type, guint rate, gsize channels)
{
  /* Stereo and 5.1 have positions. */
  guint mask = channels == 2 || channels == 6 ? (1u << channels) - 1 : 0;

  return g_strdup_printf ("audio/x-raw,format=%s,layout=interleaved,rate=%u,"
                          "channels=%zu,channel-mask=(bitmask)0x%x",
      type == GV_TYPE_F32 ? "F32LE" : "S16LE", rate, channels, mask);
}

gboolean
gv_kind_add_audio (GvWorkload *self, GvType type, guint rate, gsize frames,
    gsize channels, GError **error)
{
  self->items = frames;
  self->rate = rate;
  self->caps = gv_workload_audio_caps (type, rate, channels);
  return gv_kind_add_inputs (self, type, SHAPE (frames, channels), error);
}

gboolean
gv_kind_add_video (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  gboolean rgb = type == GV_TYPE_U8;

  if (sizes[0] % 4 != 0)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "the width must be a multiple of 4, so that rows have no padding");
  self->items = 1;
  self->rate = GV_WORKLOAD_FRAME_RATE;
  self->caps = g_strdup_printf (
      "video/x-raw,format=%s,width=%zu,height=%zu,framerate=%u/1",
      rgb ? "RGB" : "GRAY16_LE", sizes[0], sizes[1], self->rate);
  return gv_kind_add_inputs (
      self, type, SHAPE (sizes[1], sizes[0], rgb ? 3 : 0), error);
}

static gboolean
define_scalars (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  return gv_kind_add_vectors (self, type, MAX (sizes[0] / 4, 1), 1, error);
}

static gboolean
define_magnitudes (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  if (!define_scalars (self, type, sizes, error))
    return FALSE;

  gfloat *values = self->inputs[0]->data;

  for (gsize i = 0; i < self->inputs[0]->count; i++)
    values[i] = fabsf (values[i]);
  return TRUE;
}

static gboolean
define_sgemv (GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  return gv_kind_add_vectors (self, type, sizes[2], sizes[1], error) &&
      add_matrix (self, sizes[0], sizes[1], error);
}

static gboolean
define_channels (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  return gv_kind_add_audio (
             self, type, GV_WORKLOAD_AUDIO_RATE, sizes[2], sizes[1], error) &&
      add_matrix (self, sizes[0], sizes[1], error);
}

static gboolean
define_stereo (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  return gv_kind_add_audio (
      self, type, GV_WORKLOAD_AUDIO_RATE, sizes[0], 2, error);
}

static gboolean
define_flatfield (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  const gsize *shape = SHAPE (sizes[1], sizes[0]);

  return gv_kind_add_video (self, type, sizes, error) &&
      gv_kind_add_operand (self, type, shape, 0, 2000, error) &&
      gv_kind_add_operand (self, GV_TYPE_F32, shape, 0.8, 1.25, error);
}

static gboolean
define_colour (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  return gv_kind_add_video (self, type, sizes, error) &&
      add_matrix (self, 3, 3, error);
}

static gboolean
define_planar (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  gboolean made = gv_kind_add_video (self, type, sizes, error);

  self->output_type = GV_TYPE_F32;
  return made;
}

static gboolean
define_fade (GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  self->fades = TRUE;
  return define_stereo (self, type, sizes, error);
}

static gboolean
define_live (GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  self->live = TRUE;
  return define_stereo (self, type, sizes, error);
}

static gboolean
define_lut (GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  return gv_kind_add_video (self, type, sizes, error) &&
      gv_kind_add_operand (self, type, SHAPE (256), 0, 256, error);
}

#define SGEMV "sgemv:@operand0.npy"
#define GAIN "mul:" G_STRINGIFY (GV_WORKLOAD_GAIN)
#define GAMMA G_STRINGIFY (GV_WORKLOAD_GAMMA)
#define LOGMEL \
  "frame:400:hop=160:window=hann,rfft:out=power," SGEMV ",max:1e-10,log10"

static const struct {
  const gchar *name;
  GvType type;
  guint n_inputs, n_sizes;
  gboolean (*define) (
      GvWorkload *self, GvType type, const gsize *sizes, GError **error);
  gdouble (*expect) (const GvWorkload *self, gsize index, gdouble *tolerance);
  const gchar *op;
} kinds[] = {
    {"addinc", GV_TYPE_I32, 1, 1, define_scalars, expect_addinc,
        "addinc:" G_STRINGIFY (GV_WORKLOAD_ADDEND)},
    {"mix", GV_TYPE_I32, 2, 1, define_scalars, expect_addinc, "addinc:sink_1"},
    {"clip", GV_TYPE_F32, 1, 1, define_scalars, expect_clip,
        "mul:1.5,add:0.1,clamp:-1:1"},
    {"tanh", GV_TYPE_F32, 1, 1, define_scalars, expect_tanh, "mul:2,tanh"},
    {"sigmoid", GV_TYPE_F32, 1, 1, define_scalars, expect_sigmoid, "sigmoid"},
    {"pow", GV_TYPE_F32, 1, 1, define_magnitudes, expect_pow, "pow:" GAMMA},
    {"square", GV_TYPE_F32, 1, 1, define_scalars, expect_square, "pow:2"},
    {"sgemv", GV_TYPE_F32, 1, 3, define_sgemv, expect_product, SGEMV},
    {"channels", GV_TYPE_F32, 1, 3, define_channels, expect_product, SGEMV},
    {"gain-f32", GV_TYPE_F32, 1, 1, define_stereo, expect_gain, GAIN},
    {"gain-s16", GV_TYPE_I16, 1, 1, define_stereo, expect_gain, GAIN},
    {"fade-f32", GV_TYPE_F32, 1, 1, define_fade, expect_fade, "mul:p0"},
    {"fade-s16", GV_TYPE_I16, 1, 1, define_fade, expect_fade, "mul:p0"},
    {"sum", GV_TYPE_F32, 2, 1, define_stereo, expect_sum, "add:sink_1"},
    {"sum-live", GV_TYPE_F32, 2, 1, define_live, expect_sum, "add:sink_1"},
    {"flatfield", GV_TYPE_U16, 1, 2, define_flatfield, expect_flatfield,
        "sub:@operand0.npy,mul:@operand1.npy"},
    {"colour", GV_TYPE_U8, 1, 2, define_colour, expect_colour, SGEMV},
    {"planar", GV_TYPE_U8, 1, 2, define_planar, expect_planar,
        "cast:f32,mul:1/255,sub:.485:.456:.406,div:.229:.224:.225,planar"},
    {"add-u8", GV_TYPE_U8, 1, 2, gv_kind_add_video, expect_add_u8,
        "add:" G_STRINGIFY (GV_WORKLOAD_ADDEND)},
    {"gain-u8", GV_TYPE_U8, 1, 2, gv_kind_add_video, expect_gain, GAIN},
    {"gamma", GV_TYPE_U8, 1, 2, gv_kind_add_video, expect_gamma,
        "mul:1/255,pow:1/" GAMMA ",mul:255"},
    {"lut", GV_TYPE_U8, 1, 2, define_lut, expect_lut, "lut:@operand0.npy"},
    {"letterbox", GV_TYPE_F32, 1, 3, gv_define_letterbox, gv_expect_letterbox,
        "rgb,letterbox:SQUARE,div:255,cast:f32,planar"},
    {"letterbox-f16", GV_TYPE_F16, 1, 3, gv_define_letterbox,
        gv_expect_letterbox, "rgb,letterbox:SQUARE,div:255,cast:f16,planar"},
    {"nv12", GV_TYPE_U8, 1, 2, gv_define_nv12, gv_expect_nv12, "rgb"},
    {"demosaic", GV_TYPE_U8, 1, 2, gv_define_demosaic, gv_expect_demosaic,
        "demosaic"},
    {"antialias", GV_TYPE_F32, 1, 3, gv_define_antialias, gv_expect_antialias,
        "resize:SQUARE:filter=pil-linear,cast:f32,planar"},
    {"blur", GV_TYPE_U8, 1, 2, gv_define_blur, gv_expect_blur, "blur:5"},
    {"blur-gray", GV_TYPE_U8, 1, 2, gv_define_blur_gray, gv_expect_blur,
        "blur:5"},
    {"softmax", GV_TYPE_F32, 1, 2, gv_define_softmax, gv_expect_softmax,
        "softmax"},
    {"normalize", GV_TYPE_F32, 1, 2, gv_define_normalize, gv_expect_normalize,
        "normalize"},
    {"argmax", GV_TYPE_F32, 1, 3, gv_define_argmax, gv_expect_argmax,
        "argmax:-3"},
    {"autorange", GV_TYPE_U16, 1, 2, gv_define_autorange, gv_expect_autorange,
        "autorange:0:255,cast:u8"},
    {"transpose", GV_TYPE_F32, 1, 2, gv_define_transpose, gv_expect_transpose,
        "transpose"},
    {"logmel", GV_TYPE_F32, 1, 1, gv_define_logmel, gv_expect_logmel, LOGMEL},
    {"beams", GV_TYPE_F32, 1, 3, gv_define_beams, gv_expect_beams,
        "fir:@operand0.npy"},
};

static gchar *
place_files (const gchar *op, const gchar *folder)
{
  g_autoptr (GString) prefix = g_string_new (NULL);
  GString *placed = g_string_new (op);

  g_string_printf (prefix, "@%s/", folder);
  g_string_replace (prefix, "%", "%25", 0);
  g_string_replace (prefix, ",", "%2C", 0);
  g_string_replace (prefix, ":", "%3A", 0);
  g_string_replace (placed, "@", prefix->str, 0);
  return g_string_free (placed, FALSE);
}

gboolean
gv_workload_define (GvWorkload *self, const gchar *kind,
    const gsize sizes[GV_WORKLOAD_SIZES], GError **error)
{
  for (gsize k = 0; k < G_N_ELEMENTS (kinds); k++) {
    if (!g_str_equal (kind, kinds[k].name))
      continue;
    for (guint i = 0; i < GV_WORKLOAD_SIZES; i++) {
      if ((sizes[i] > 0) != (i < kinds[k].n_sizes))
        return gv_fail (error, GV_ERROR_SETTINGS, "%s takes %u sizes above 0",
            kind, kinds[k].n_sizes);
    }
    self->kind = kinds[k].name;
    self->op = place_files (kinds[k].op, self->folder);
    self->n_inputs = kinds[k].n_inputs;
    self->expect = kinds[k].expect;
    return kinds[k].define (self, kinds[k].type, sizes, error);
  }
  return gv_fail (error, GV_ERROR_SETTINGS, "no workload is called %s", kind);
}
