#include "mapping.h"

#include "geometry.h"

#define TOLERANCE 1e-9

/* The rows give a source's x and y from (x, y, 1). */
typedef struct {
  gdouble rows[2][3];
} Affine;

static Affine
compose (const Affine *earlier, const Affine *later)
{
  Affine both;

  for (guint row = 0; row < 2; row++)
    for (guint column = 0; column < 3; column++)
      both.rows[row][column] = earlier->rows[row][0] * later->rows[0][column] +
          earlier->rows[row][1] * later->rows[1][column] +
          (column == 2 ? earlier->rows[row][2] : 0);
  return both;
}

static Affine
shift (gsize left, gsize top)
{
  return (Affine){{{1, 0, (gdouble) left}, {0, 1, (gdouble) top}}};
}

/* From a @window of the result to all of a frame of @input. */
static Affine
stretch (RefWindow window, const RefShape *input)
{
  gdouble across = (gdouble) input->axes[1] / (gdouble) window.width;
  gdouble down = (gdouble) input->axes[2] / (gdouble) window.height;

  return (Affine){{{across, 0, -across * (gdouble) window.left},
      {0, down, -down * (gdouble) window.top}}};
}

static Affine
map_step (const RefStep *step, const RefShape *input, const RefShape *output)
{
  gdouble width = (gdouble) input->axes[1], height = (gdouble) input->axes[2];
  RefWindow window = {0, 0, output->axes[1], output->axes[2]};

  switch (step->op) {
    case REF_SLICE:
      return shift (
          step->axis == 1 ? step->from : 0, step->axis == 2 ? step->from : 0);
    case REF_CROP:
      window = ref_crop_window (step, input);
      return shift (window.left, window.top);
    case REF_RESIZE:
      return stretch (window, input);
    case REF_LETTERBOX:
      return stretch (ref_letterbox_window (step, input), input);
    case REF_FLIP:
      return step->picture.vertical ? (Affine){{{1, 0, 0}, {0, -1, height}}}
                                    : (Affine){{{-1, 0, width}, {0, 1, 0}}};
    case REF_ROTATE:
      if (step->picture.degrees == 180)
        return (Affine){{{-1, 0, width}, {0, -1, height}}};
      return step->picture.degrees == 90
          ? (Affine){{{0, 1, 0}, {-1, 0, height}}}
          : (Affine){{{0, -1, width}, {1, 0, 0}}};
    default:
      return shift (0, 0);
  }
}

static gboolean
renames_axes (const RefStep *step, const RefStream *next, gboolean is_last)
{
  if (ref_op_drops_axes (step->op))
    return next->media != REF_VIDEO;
  if (step->op == REF_LUT)
    return step->operand.shape.rank == 2;
  if (step->op == REF_PLANAR)
    return !is_last;
  return step->op == REF_RESHAPE ||
      (step->op >= REF_FLATTEN && step->op <= REF_VIDEO_STEP);
}

static gchar *
compare_fields (
    const GstStructure *meta, const Affine *right, const RefShape *source)
{
  static const gchar *const names[2][3] = {
      {"xx", "xy", "x0"}, {"yx", "yy", "y0"}};
  gint width = 0, height = 0;

  gst_structure_get_int (meta, "source-width", &width);
  gst_structure_get_int (meta, "source-height", &height);
  if ((gsize) width != source->axes[1] || (gsize) height != source->axes[2])
    return g_strdup_printf ("the meta's source is %d x %d", width, height);
  for (guint i = 0; i < 6; i++) {
    gdouble said = NAN, wanted = right->rows[i / 3][i % 3];

    gst_structure_get_double (meta, names[i / 3][i % 3], &said);
    if (!(fabs (said - wanted) <= TOLERANCE * (1 + fabs (wanted))))
      return g_strdup_printf ("the meta's %s is %.12g instead of %.12g",
          names[i / 3][i % 3], said, wanted);
  }
  return NULL;
}

gchar *
ref_compare_mapping (const RefCase *self, GstBuffer *buffer)
{
  GstCustomMeta *meta =
      gst_buffer_get_custom_meta (buffer, "GstGpuvecGeometryMeta");
  gboolean moved = FALSE, remapped = FALSE;
  RefStream stream = self->input;
  Affine whole = shift (0, 0);

  for (guint i = 0; i < self->steps->len; i++) {
    const RefStep *step = &g_array_index (self->steps, RefStep, i);
    RefStream next = ref_stream_after (&stream, step);
    Affine part = map_step (step, &stream.shape, &next.shape);

    if (renames_axes (step, &next, i == self->steps->len - 1))
      return NULL;
    moved |= ref_op_is_geometry (step->op);
    remapped |= step->op == REF_REMAP;
    whole = compose (&whole, &part);
    stream = next;
  }
  if (!moved || remapped)
    return meta ? g_strdup ("there is a geometry meta") : NULL;
  if (!meta)
    return g_strdup ("the geometry meta is missing");
  return compare_fields (
      gst_custom_meta_get_structure (meta), &whole, &self->input.shape);
}
