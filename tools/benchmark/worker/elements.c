/* Stock GStreamer elements, fed and read as the product's are. */
#include "measure/pipeline.h"
#include "peers.h"

static GvContender *
stock_new (const GvWorkload *workload, GvPipelineParams params, GError **error)
{
  GvContender *contender = gv_pipeline_new (workload, &params, error);

  if (contender)
    contender->version = gst_version_string ();
  return contender;
}

static void
set_matrix (GstElement *element, const gchar *property, const GvArray *matrix,
    const gchar *type)
{
  g_autoptr (GString) text = g_string_new ("<<");

  for (gsize i = 0; i < matrix->count; i++) {
    if (i > 0)
      g_string_append (text, i % matrix->shape[1] ? "," : ">,<");
    g_string_append_printf (text, "(%s)%.9g", type, gv_array_real (matrix, i));
  }
  g_string_append (text, ">>");
  gst_util_set_object_arg (G_OBJECT (element), property, text->str);
}

GvContender *
gv_audiomixmatrix_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  GstElement *element = gst_element_factory_make ("audiomixmatrix", NULL);

  if (element) {
    g_object_set (element, "out-channels", (guint) workload->matrix->shape[0],
        "in-channels", (guint) workload->matrix->shape[1], NULL);
    set_matrix (element, "matrix", workload->matrix, "double");
  }
  return stock_new (workload, (GvPipelineParams){.element = element}, error);
}

GvContender *
gv_audioconvert_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  GstElement *element = gst_element_factory_make ("audioconvert", NULL);
  g_autofree gchar *caps = gv_workload_audio_caps (
      GV_TYPE_F32, workload->rate, workload->matrix->shape[0]);

  if (element)
    set_matrix (element, "mix-matrix", workload->matrix, "float");
  return stock_new (workload,
      (GvPipelineParams){.element = element, .output_caps = caps}, error);
}

GvContender *
gv_volume_new (const GvTrack *track, const GvWorkload *workload, GError **error)
{
  GstElement *element = gst_element_factory_make ("volume", NULL);
  /* It rounds integers down. */
  gdouble slack = gv_type_is_integer (workload->output_type) ? 1 : 0;

  if (element)
    g_object_set (element, "volume", GV_WORKLOAD_GAIN, NULL);
  return stock_new (workload,
      (GvPipelineParams){.element = element, .gain = "volume", .slack = slack},
      error);
}

GvContender *
gv_audiomixer_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  GstElement *element = gst_element_factory_make ("audiomixer", NULL);

  /* One output for each pair of inputs, instead of one every 10 ms. */
  if (element)
    g_object_set (element, "output-buffer-duration-fraction",
        (gint) workload->items, (gint) workload->rate, NULL);
  return stock_new (workload,
      (GvPipelineParams){.element = element, .overlaps = TRUE}, error);
}

/* NULL if an element is not installed. */
static GstElement *
parse_bin (const gchar *description)
{
  return gst_parse_bin_from_description_full (
      description, TRUE, NULL, GST_PARSE_FLAG_FATAL_ERRORS, NULL);
}

static gsize
check_black_borders (const GvWorkload *workload, gconstpointer output,
    gsize size, gdouble slack, GError **error)
{
  GvWorkload black = *workload;

  black.picture.padding = 0;
  return gv_workload_check (&black, output, size, slack, error);
}

GvContender *
gv_videoconvertscale_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  const gsize side = workload->picture.side;
  g_autofree gchar *description = g_strdup_printf (
      "videoconvertscale add-borders=true ! "
      "video/x-raw,format=RGB,width=%zu,height=%zu,pixel-aspect-ratio=1/1 ! "
      "gpuvecop backend=cpu n-threads=1 op=cast:f32,div:255,planar",
      side, side);

  return stock_new (workload,
      (GvPipelineParams){.element = parse_bin (description),
          .slack = GV_PEER_SITING_SLACK / 255,
          .check = check_black_borders},
      error);
}

GvContender *
gv_videoconvert_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  return stock_new (workload,
      (GvPipelineParams){
          .element = gst_element_factory_make ("videoconvert", NULL),
          .output_caps = "video/x-raw,format=RGB",
          .slack = GV_PEER_SITING_SLACK},
      error);
}

static gsize
check_without_filler (const GvWorkload *workload, gconstpointer output,
    gsize size, gdouble slack, GError **error)
{
  const gsize count = size / 4 * 3;
  g_autofree guint8 *rgb = g_malloc (count);

  for (gsize i = 0; i < count; i++)
    rgb[i] = ((const guint8 *) output)[i / 3 * 4 + i % 3];
  return gv_workload_check (workload, rgb, count, slack, error);
}

GvContender *
gv_bayer2rgb_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  /* It has no output of three bytes. */
  return stock_new (workload,
      (GvPipelineParams){
          .element = gst_element_factory_make ("bayer2rgb", NULL),
          .output_caps = "video/x-raw,format=RGBx",
          .slack = GV_PEER_SITING_SLACK,
          .check = check_without_filler},
      error);
}
