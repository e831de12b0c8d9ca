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
  g_autofree gchar *caps =
      gv_workload_audio_caps (GV_TYPE_F32, workload->matrix->shape[0]);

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
  return stock_new (
      workload, (GvPipelineParams){.element = element, .slack = slack}, error);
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
