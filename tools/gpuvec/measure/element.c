/* The product's elements as contenders. */
#include "contenders.h"
#include "elements.h"
#include "pipeline.h"

gboolean
gv_contenders_init (GError **error)
{
  return gst_init_check (NULL, NULL, error) &&
      (gst_gpuvec_register (NULL) ||
          gv_fail (error, GV_ERROR_SETTINGS, "cannot register the elements"));
}

static GvContender *
element_new (const GvTrack *track, const GvWorkload *workload,
    gboolean overlaps, GError **error)
{
  gboolean mixes = workload->n_inputs > 1;
  GvPipelineParams params = {
      .element =
          gst_element_factory_make (mixes ? "gpuvecmix" : "gpuvecop", NULL),
      .gain = "p0",
      .overlaps = overlaps,
      /* The host has no wait to hide, and a queue would only slow it. */
      .with_queue = overlaps && !gv_device_is_host (track->device),
  };

  if (params.element) {
    GObject *object = G_OBJECT (params.element);

    g_object_set (object, "op", workload->op, NULL);
    gst_util_set_object_arg (
        object, "backend", gv_backend_names[track->request.backend]);
    if (track->request.device)
      g_object_set (object, "device", track->request.device, NULL);
  }
  return gv_pipeline_new (workload, &params, error);
}

GvContender *
gv_element_call_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  return element_new (track, workload, FALSE, error);
}

GvContender *
gv_element_stream_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  return element_new (track, workload, TRUE, error);
}
