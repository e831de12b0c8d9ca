#include "caps/picture.h"

#include <math.h>

#include "caps/encoding.h"
#include "engine/forecast.h"

/* Far more than the rounding in a product of a few ratios. */
#define RATIO_TOLERANCE 1e-13

GstGpuvecMoves
gst_gpuvec_picture_moves (const GvChain *chain, guint n_steps)
{
  GstGpuvecMoves moves = {0};

  for (guint i = 0; i < n_steps; i++) {
    const GvStep *step = gv_chain_step (chain, i);
    GvForecast after = {{GV_MEDIA_VIDEO, GV_TYPE_U8, 3,
        {GV_SIDE_OF_INPUT (2), GV_SIDE_OF_INPUT (1), 1}}};

    if (!(step->info->flags & GV_STEP_MOVES_PIXELS) ||
        !step->info->shape (step, &after, NULL))
      continue;

    const gsize width = gv_layout_side (&after.layout, 1);
    if (after.least_input_sides[1])
      moves.crops = TRUE;
    else if (width == GV_SIDE_OF_INPUT (2))
      moves.swaps_sides = !moves.swaps_sides;
    else if (width != GV_SIDE_OF_INPUT (1))
      moves.resamples = TRUE;
  }
  return moves;
}

gboolean
gst_gpuvec_picture_has_new_pixels (
    const GvChain *chain, const GvForecast *forecast)
{
  return gv_forecast_makes_new_picture (forecast) ||
      gst_gpuvec_picture_moves (chain, chain->steps->len).resamples;
}

void
gst_gpuvec_picture_set_progressive (GstStructure *structure)
{
  gst_structure_set (
      structure, "interlace-mode", G_TYPE_STRING, "progressive", NULL);
  gst_structure_remove_field (structure, "field-order");
}

/* gst_util_double_to_fraction() takes rounding errors for part of @ratio. */
static void
set_pixel_ratio (GstStructure *structure, gdouble ratio)
{
  gdouble rest = CLAMP (ratio, 1.0 / (G_MAXINT - 1), G_MAXINT);
  gdouble n = 1, d = 0, n_before = 0, d_before = 1;

  while (fabs (n - ratio * d) > RATIO_TOLERANCE * n) {
    const gdouble term = floor (rest);
    const gdouble next_n = term * n + n_before, next_d = term * d + d_before;

    if (!(next_n <= G_MAXINT && next_d <= G_MAXINT))
      break;
    n_before = n;
    d_before = d;
    n = next_n;
    d = next_d;
    rest = 1 / (rest - term);
  }
  gst_structure_set (structure, "pixel-aspect-ratio", GST_TYPE_FRACTION,
      (gint) n, (gint) d, NULL);
}

static gdouble
pixel_ratio_after (const GvMapping *mapping, const GstStructure *before)
{
  gint n, d;

  if (!gst_structure_get_fraction (before, "pixel-aspect-ratio", &n, &d) ||
      n < 1)
    n = d = 1;
  return mapping->stretch *
      (mapping->is_turned ? (gdouble) d / n : (gdouble) n / d);
}

static void
append_string (GValue *list, const gchar *text)
{
  GValue value = G_VALUE_INIT;

  g_value_set_string (g_value_init (&value, G_TYPE_STRING), text);
  gst_value_list_append_and_take_value (list, &value);
}

/* @first if it is of that kind, then those that are most like it. */
static void
list_formats (GValue *list, GvPixels pixels, const GstGpuvecFormat *first)
{
  const gboolean has_alpha = first && first->layout.has_alpha;
  guint count;
  const GstGpuvecFormat *formats = gst_gpuvec_formats (&count);

  if (first && first->is_output && first->layout.encoding.pixels == pixels)
    append_string (list, first->name);
  for (gint unlike = 0; unlike <= 1; unlike++) {
    for (const GstGpuvecFormat *f = formats; f < formats + count; f++) {
      if (f != first && f->is_output && f->layout.media == GV_MEDIA_VIDEO &&
          f->layout.encoding.pixels == pixels &&
          gv_layout_length (&f->layout) == 3 &&
          (f->layout.has_alpha != has_alpha) == unlike)
        append_string (list, f->name);
    }
  }
}

void
gst_gpuvec_picture_set_formats (
    GstStructure *structure, const GstGpuvecFormat *own)
{
  GValue list = G_VALUE_INIT;

  list_formats (g_value_init (&list, GST_TYPE_LIST), GV_PIXELS_PACKED, own);
  list_formats (&list, GV_PIXELS_YUV, NULL);
  gst_structure_take_value (structure, "format", &list);
}

static GstStructure *
in_formats (
    const GstStructure *own, GvPixels pixels, const GstGpuvecFormat *first)
{
  GstStructure *structure = gst_structure_copy (own);
  GValue list = G_VALUE_INIT;

  list_formats (g_value_init (&list, GST_TYPE_LIST), pixels, first);
  gst_structure_take_value (structure, "format", &list);
  gst_structure_remove_fields (structure, "colorimetry", "chroma-site", NULL);
  return structure;
}

static void
append_with_colorimetry (GstCaps *caps, const GstStructure *structure,
    const GstVideoColorimetry *colorimetry)
{
  GstStructure *labelled = gst_structure_copy (structure);
  g_autofree gchar *text = gst_video_colorimetry_to_string (colorimetry);

  gst_structure_set (labelled, "colorimetry", G_TYPE_STRING, text, NULL);
  gst_caps_append_structure (caps, labelled);
}

/* FALSE if the input names none, or none that is about colours. */
static gboolean
get_colorimetry (const GvLayout *layout, const GstStructure *input,
    GstVideoColorimetry *colorimetry)
{
  const gchar *text =
      input ? gst_structure_get_string (input, "colorimetry") : NULL;

  return text && layout->media == GV_MEDIA_VIDEO &&
      gv_layout_length (layout) == 3 &&
      gst_video_colorimetry_from_string (colorimetry, text) &&
      (colorimetry->range || colorimetry->matrix || colorimetry->transfer ||
          colorimetry->primaries);
}

/* Primaries and transfer stay. Downstream may call that sRGB, as it may after
 * videoconvert. */
static void
offer_rgb (GstCaps *offer, const GstStructure *own, const GvLayout *layout,
    const GstStructure *input)
{
  g_autoptr (GstStructure) rgb =
      in_formats (own, GV_PIXELS_PACKED, gst_gpuvec_format_in (own));
  g_autoptr (GstStructure) first = gst_structure_copy (rgb);
  const gboolean is_yuv = layout->encoding.pixels == GV_PIXELS_YUV;
  GstVideoColorimetry srgb, kept;

  gst_structure_fixate_field (first, "format");
  gst_video_colorimetry_from_string (&srgb, GST_VIDEO_COLORIMETRY_SRGB);
  if (!get_colorimetry (layout, input, &kept))
    kept = is_yuv
        ? gst_gpuvec_default_colorimetry (layout->shape[1], layout->shape[0])
        : srgb;
  kept.matrix = srgb.matrix;
  if (is_yuv)
    kept.range = srgb.range;

  append_with_colorimetry (offer, first, &kept);
  append_with_colorimetry (offer, rgb, &kept);
  if (!gst_video_colorimetry_is_equal (&kept, &srgb))
    append_with_colorimetry (offer, rgb, &srgb);
}

static GstVideoColorimetry
yuv_colorimetry (const GvPlan *plan, const GstStructure *input)
{
  const GvLayout *from = &plan->inputs[0], *to = &plan->output;
  const GstVideoColorimetry usual =
      gst_gpuvec_default_colorimetry (to->shape[1], to->shape[0]);
  const gboolean is_yuv = from->encoding.pixels == GV_PIXELS_YUV;
  GstVideoColorimetry kept;

  /* Any RGB of which nothing is known is called sRGB. */
  if (!get_colorimetry (from, input, &kept) ||
      gst_video_colorimetry_matches (&kept, GST_VIDEO_COLORIMETRY_SRGB))
    return usual;
  if (!is_yuv || !kept.matrix)
    kept.matrix = usual.matrix;
  if (!is_yuv || !kept.range)
    kept.range = usual.range;
  return kept;
}

static void
offer_yuv (GstCaps *offer, const GstStructure *own, const GvPlan *plan,
    const GstStructure *input)
{
  GstStructure *yuv = in_formats (
      own, GV_PIXELS_YUV, input ? gst_gpuvec_format_in (input) : NULL);
  const GstVideoColorimetry colorimetry = yuv_colorimetry (plan, input);

  /* Each chroma sample is the mean of its block, and so lies in its centre. */
  gst_structure_set (yuv, "chroma-site", G_TYPE_STRING, "jpeg", NULL);
  append_with_colorimetry (offer, yuv, &colorimetry);
  gst_caps_append_structure (offer, yuv);
}

static void
offer_any_pixel_ratio (GstCaps *offer)
{
  const guint count = gst_caps_get_size (offer);

  for (guint i = 0; i < count; i++) {
    GstStructure *open = gst_structure_copy (gst_caps_get_structure (offer, i));

    gst_structure_remove_field (open, "pixel-aspect-ratio");
    gst_caps_append_structure (offer, open);
  }
}

GstCaps *
gst_gpuvec_picture_offer (GstCaps *offer, const GvPlan *plan,
    const GstCaps *input, gboolean has_new_pixels)
{
  const GstStructure *from = input ? gst_caps_get_structure (input, 0) : NULL;
  const gboolean has_moved = plan->mapping.kind != GV_MAPPING_NONE;
  GstStructure *own = gst_caps_get_structure (offer, 0);

  if (has_moved) {
    gst_gpuvec_picture_set_progressive (own);
    set_pixel_ratio (
        own, pixel_ratio_after (&plan->mapping, from ? from : own));
  }
  if (plan->may_convert) {
    GstCaps *all = gst_caps_new_empty ();

    offer_rgb (all, own, &plan->inputs[0], from);
    offer_yuv (all, own, plan, from);
    gst_caps_take (&offer, all);
  }
  if (has_moved && has_new_pixels)
    offer_any_pixel_ratio (offer);
  return offer;
}
