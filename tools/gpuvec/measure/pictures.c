#include "pictures.h"

#include "data.h"

#include <math.h>

#define BYTES(self) ((const guint8 *) (self)->inputs[0]->data)
#define RAW_CAPS(format) "video/x-raw,format=" format
/* The only matrix that OpenCV has for NV12. */
#define NV12_CAPS RAW_CAPS ("NV12") ",colorimetry=bt601"
#define KR 0.299
#define KB 0.114

/* In levels: what a few dozen f32 operations may lose. */
#define FLOAT_ERROR 1e-3

/* Peers place chroma and treat edges in their own ways, so on pure noise only a
 * slack that lets anything through would pass them. Their frames are instead a
 * few levels of noise on a random wave for each component. */
#define NOISE_LEVELS 4
#define WAVE_LOW 16
#define WAVE_HEIGHT 216

typedef struct {
  gdouble phase, slope_x, slope_y; /* in levels */
} Wave;

static void
draw_waves (Wave waves[3])
{
  for (guint c = 0; c < 3; c++)
    waves[c] = (Wave){g_random_double_range (0, 2 * WAVE_HEIGHT),
        g_random_double_range (0.1, 0.2), g_random_double_range (0.1, 0.2)};
}

static guint8
wave_at (const Wave *wave, gsize x, gsize y)
{
  gint along = (gint) (wave->phase + wave->slope_x * (gdouble) x +
      wave->slope_y * (gdouble) y);

  return (guint8) (WAVE_LOW + ABS (along % (2 * WAVE_HEIGHT) - WAVE_HEIGHT));
}

/* @shape is that of the frame's bytes, which are random and below @levels. */
static gboolean
add_frame (GvWorkload *self, const gchar *caps, const gsize *sizes,
    const gsize *shape, guint levels, GError **error)
{
  if (sizes[0] % 4 != 0 || sizes[1] % 2 != 0 || sizes[1] < 4)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "the width must be a multiple of 4, and the height even and above 2");
  self->picture =
      (GvPicture){.width = sizes[0], .height = sizes[1], .side = sizes[2]};
  self->items = 1;
  self->rate = GV_WORKLOAD_FRAME_RATE;
  self->caps = g_strdup_printf ("%s,width=%zu,height=%zu,framerate=%u/1", caps,
      sizes[0], sizes[1], self->rate);
  self->inputs[0] = gv_data_random (GV_TYPE_U8, shape, 0, levels, error);
  self->output_type = GV_TYPE_U8;
  self->output_count = 3 * sizes[0] * sizes[1];
  return self->inputs[0] != NULL;
}

/* The chain has SQUARE in place of their size. */
static void
give_square_planes (GvWorkload *self, GvType type)
{
  const gsize side = self->picture.side;
  g_autofree gchar *text = g_strdup_printf ("%zux%zu", side, side);
  GString *op = g_string_new (self->op);

  g_string_replace (op, "SQUARE", text, 0);
  g_free (self->op);
  self->op = g_string_free (op, FALSE);
  self->output_type = type;
  self->output_count = 3 * side * side;
}

/* About the edge pixel. */
static inline gsize
mirror (gsize at, gint step, gsize size)
{
  const gssize moved = ABS ((gssize) at + step), last = (gssize) size - 1;

  return (gsize) (moved > last ? 2 * last - moved : moved);
}

gboolean
gv_define_nv12 (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  const gsize width = sizes[0], height = sizes[1];
  const gsize shape[] = {height * 3 / 2, width, 0};
  Wave waves[3];

  if (!add_frame (self, NV12_CAPS, sizes, shape, NOISE_LEVELS, error))
    return FALSE;

  guint8 *luma = self->inputs[0]->data, *chroma = luma + width * height;

  draw_waves (waves);
  for (gsize y = 0; y < height; y++) {
    for (gsize x = 0; x < width; x++) {
      luma[y * width + x] += wave_at (&waves[0], x, y);
      if (y % 2 == 0)
        chroma[y / 2 * width + x] += wave_at (&waves[1 + x % 2], x, y);
    }
  }
  return TRUE;
}

/* Component @c of R, G and B, not yet clipped. */
static gdouble
colour_at (const GvWorkload *self, gsize x, gsize y, gsize c)
{
  const gsize width = self->picture.width;
  const guint8 *uv =
      BYTES (self) + (self->picture.height + y / 2) * width + x / 2 * 2;
  const gdouble luma = (BYTES (self)[y * width + x] - 16) * (255.0 / 219);
  const gdouble red = luma + (uv[1] - 128) * (2 * (1 - KR) * 255 / 224);
  const gdouble blue = luma + (uv[0] - 128) * (2 * (1 - KB) * 255 / 224);

  if (c == 1)
    return (luma - KR * red - KB * blue) / (1 - KR - KB);
  return c == 0 ? red : blue;
}

gdouble
gv_expect_nv12 (const GvWorkload *self, gsize index, gdouble *tolerance)
{
  const gsize pixel = index / 3, width = self->picture.width;
  const gdouble value =
      colour_at (self, pixel % width, pixel / width, index % 3);

  *tolerance = 0.5 + FLOAT_ERROR;
  return CLAMP (value, 0, 255);
}

gboolean
gv_define_letterbox (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  GvPicture *picture = &self->picture;

  if (sizes[1] > sizes[0] || sizes[1] * sizes[2] % (2 * sizes[0]) != 0 ||
      sizes[2] % 4 != 0)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "a wide frame must scale to an even number of rows, and to a side that "
        "is a multiple of 4, so that no peer has to round");
  if (!gv_define_nv12 (self, type, sizes, error))
    return FALSE;
  picture->rows = picture->height * picture->side / picture->width;
  picture->top = (picture->side - picture->rows) / 2;
  picture->padding = 114;
  give_square_planes (self, type);
  return TRUE;
}

/* Returns the weight of the second of two @taps. */
static gdouble
linear_taps (gsize at, gsize from, gsize to, gsize taps[2])
{
  gdouble place = ((gdouble) at + 0.5) * (gdouble) from / (gdouble) to - 0.5;

  place = CLAMP (place, 0, (gdouble) (from - 1));
  taps[0] = (gsize) place;
  taps[1] = MIN (taps[0] + 1, from - 1);
  return place - (gdouble) taps[0];
}

static gdouble
letterboxed (const GvWorkload *self, gsize x, gsize y, gsize c)
{
  const GvPicture *picture = &self->picture;
  gsize xs[2], ys[2];

  if (y < picture->top || y >= picture->top + picture->rows)
    return picture->padding;

  const gdouble right = linear_taps (x, picture->width, picture->side, xs);
  const gdouble below =
      linear_taps (y - picture->top, picture->height, picture->rows, ys);
  gdouble sum = 0;

  for (guint i = 0; i < 2; i++)
    sum += (i ? below : 1 - below) *
        ((1 - right) * colour_at (self, xs[0], ys[i], c) +
            right * colour_at (self, xs[1], ys[i], c));
  return CLAMP (sum, 0, 255);
}

gdouble
gv_expect_letterbox (const GvWorkload *self, gsize index, gdouble *tolerance)
{
  const gsize side = self->picture.side;
  const gdouble level = letterboxed (
      self, index % side, index / side % side, index / side / side);

  *tolerance = FLOAT_ERROR / 255;
  if (self->output_type == GV_TYPE_F16)
    *tolerance += 0x1p-11 * level / 255;
  return level / 255;
}

/* Of R, G and B, in the pattern rggb. */
static inline gsize
site_colour (gsize x, gsize y)
{
  return x % 2 + y % 2;
}

gboolean
gv_define_demosaic (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  const gsize shape[] = {sizes[1], sizes[0], 0};
  Wave waves[3];

  if (!add_frame (
          self, "video/x-bayer,format=rggb", sizes, shape, NOISE_LEVELS, error))
    return FALSE;

  guint8 *sites = self->inputs[0]->data;

  draw_waves (waves);
  for (gsize y = 0; y < sizes[1]; y++) {
    for (gsize x = 0; x < sizes[0]; x++)
      *sites++ += wave_at (&waves[site_colour (x, y)], x, y);
  }
  return TRUE;
}

/* The site itself, or else the mean of its neighbours of that colour. */
gdouble
gv_expect_demosaic (const GvWorkload *self, gsize index, gdouble *tolerance)
{
  const gsize width = self->picture.width, pixel = index / 3, c = index % 3;
  const gsize x = pixel % width, y = pixel / width;
  guint sum = 0, count = 0;

  if (site_colour (x, y) == c)
    return BYTES (self)[pixel];
  for (gint down = -1; down <= 1; down++) {
    const gsize row = mirror (y, down, self->picture.height);

    for (gint right = -1; right <= 1; right++) {
      const gsize column = mirror (x, right, width);

      if (site_colour (column, row) == c) {
        sum += BYTES (self)[row * width + column];
        count++;
      }
    }
  }
  return rint ((gdouble) sum / count);
}

static gboolean
add_rgb_noise (GvWorkload *self, const gsize *sizes, GError **error)
{
  const gsize shape[] = {sizes[1], sizes[0], 3, 0};

  return add_frame (self, RAW_CAPS ("RGB"), sizes, shape, 256, error);
}

gboolean
gv_define_antialias (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  if (!add_rgb_noise (self, sizes, error))
    return FALSE;
  give_square_planes (self, type);
  return TRUE;
}

/* Pillow's BILINEAR along one axis. */
typedef struct {
  gdouble centre, reach;
  gsize first, end;
} Tent;

static Tent
tent_at (gsize at, gsize from, gsize to)
{
  const gdouble scale = (gdouble) from / (gdouble) to, reach = MAX (scale, 1);
  const gdouble centre = ((gdouble) at + 0.5) * scale;

  return (Tent){centre, reach, (gsize) MAX (centre - reach + 0.5, 0),
      MIN ((gsize) (centre + reach + 0.5), from)};
}

static inline gdouble
tent_weight (const Tent *tent, gsize tap)
{
  return tent->reach - fabs ((gdouble) tap + 0.5 - tent->centre);
}

gdouble
gv_expect_antialias (const GvWorkload *self, gsize index, gdouble *tolerance)
{
  const gsize side = self->picture.side, width = self->picture.width;
  const Tent across = tent_at (index % side, width, side);
  const Tent down = tent_at (index / side % side, self->picture.height, side);
  const guint8 *component = BYTES (self) + index / side / side;
  gdouble sum = 0, weights = 0;

  for (gsize y = down.first; y < down.end; y++) {
    for (gsize x = across.first; x < across.end; x++) {
      const gdouble weight = tent_weight (&down, y) * tent_weight (&across, x);

      sum += weight * component[3 * (y * width + x)];
      weights += weight;
    }
  }
  *tolerance = FLOAT_ERROR;
  return sum / weights;
}

gboolean
gv_define_blur (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  return add_rgb_noise (self, sizes, error);
}

gboolean
gv_define_blur_gray (
    GvWorkload *self, GvType type, const gsize *sizes, GError **error)
{
  const gsize shape[] = {sizes[1], sizes[0], 1, 0};

  if (!add_frame (self, RAW_CAPS ("GRAY8"), sizes, shape, 256, error))
    return FALSE;
  self->output_count = self->inputs[0]->count;
  return TRUE;
}

gdouble
gv_expect_blur (const GvWorkload *self, gsize index, gdouble *tolerance)
{
  static const guint weights[] = {1, 4, 6, 4, 1};
  const gsize length = self->inputs[0]->shape[2], width = self->picture.width;
  const gsize x = index / length % width, y = index / length / width;
  const guint8 *component = BYTES (self) + index % length;
  guint sum = 0;

  for (gint i = 0; i < 5; i++) {
    const gsize row = mirror (y, i - 2, self->picture.height);

    for (gint j = 0; j < 5; j++)
      sum += weights[i] * weights[j] *
          component[(row * width + mirror (x, j - 2, width)) * length];
  }
  return rint (sum / 256.0);
}
