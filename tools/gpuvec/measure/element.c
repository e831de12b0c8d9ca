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
  gboolean on_host = gv_device_is_host (track->device);
  GvPipelineParams params = {
      .element =
          gst_element_factory_make (mixes ? "gpuvecmix" : "gpuvecop", NULL),
      .gain = "p0",
      .overlaps = overlaps,
      /* The host has no wait to hide, and a queue would only slow it. */
      .with_queue = overlaps && !on_host,
      /* Its bits do not depend on the number of threads. */
      .with_checksum = on_host && !overlaps,
  };

  if (params.element) {
    GObject *object = G_OBJECT (params.element);

    g_object_set (
        object, "op", workload->op, "n-threads", track->n_threads, NULL);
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

static GvContender *
cpu_element_new (const GvWorkload *workload, gboolean overlaps, GError **error)
{
  const GvRequest request = {.backend = GV_BACKEND_CPU};
  g_autoptr (GvDevice) device = gv_request_open (&request, NULL, error);

  return device
      ? element_new (&(GvTrack){request, device}, workload, overlaps, error)
      : NULL;
}

GvContender *
gv_cpu_call_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  return cpu_element_new (workload, FALSE, error);
}

GvContender *
gv_cpu_stream_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  return cpu_element_new (workload, TRUE, error);
}
