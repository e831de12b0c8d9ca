#include "stream/import/port.h"

#include "stream/import/cache.h"
#include "stream/import/va.h"

/* Returns FALSE, and takes @failure. */
static gboolean
fail_from_now_on (GstGpuvecPort *port, GError *failure, GError **error)
{
  if (failure->code != GV_ERROR_INTERRUPTED)
    gst_gpuvec_port_refuse (port, failure);
  g_propagate_error (error, failure);
  return FALSE;
}

static gboolean
describe (GstGpuvecPort *port, const GvLayout *layout,
    const GstGpuvecSlice *slice, gboolean to_write, GError **error)
{
  GstGpuvecSurface *surface = &port->surface;
  GError *failure = NULL;

  if (!gst_gpuvec_surface_init (surface, layout, slice, error))
    return FALSE;
  if (!gst_gpuvec_va_is_surface (slice->buffer))
    return gst_gpuvec_surface_describe_dmabufs (surface, error);
  /* A pool's surfaces are alike, and Intel's driver leaks a descriptor for each
   * export that fails. */
  return gst_gpuvec_va_describe (surface, layout, slice, to_write, &failure) ||
      fail_from_now_on (port, failure, error);
}

static gboolean
check_extents (const GstGpuvecSurface *surface, const GvPlan *plan,
    const GvLayout *layout, gboolean to_write, GError **error)
{
  GvPlane planes[GV_MAX_PLANES];

  for (guint i = 0; i < surface->n_planes; i++) {
    planes[i] =
        to_write ? gv_plan_output_plane (plan, i) : gv_layout_plane (layout, i);
  }
  return gst_gpuvec_surface_check (surface, planes,
      to_write ? GV_SURFACE_ALIGNMENT : gv_types[layout->type].size, error);
}

static gboolean
import_planes (GstGpuvecPort *port, GvDevice *device, GError **error)
{
  port->frame.kind = port->surface.kind;
  for (guint i = 0; i < port->surface.n_planes; i++) {
    const GstGpuvecSurfacePlane *plane = &port->surface.planes[i];
    GvBlock *block = gv_import_get (device, plane->fd, error);

    if (!block)
      return FALSE;
    port->frame.planes[i] =
        (GvView){block, plane->offset, .stride = plane->stride};
    gst_gpuvec_cache_keep (port, plane->memory, block);
  }
  return TRUE;
}

static gboolean
wait_for_others (const GstGpuvecSurface *surface, gboolean to_write,
    const gint *interrupt, GError **error)
{
  return gst_gpuvec_surface_wait (surface, to_write, interrupt, error) &&
      (surface->n_exports == 0 ||
          gst_gpuvec_va_sync (surface->planes[0].memory, error));
}

static gboolean
pass_guard (GstGpuvecPort *port, const GstGpuvecTrial *trial, gboolean to_write,
    GError **error)
{
  GError *failure = NULL;

  return (to_write ? gst_gpuvec_guard_output (&port->guard, trial, &failure)
                   : gst_gpuvec_guard_input (&port->guard, trial, &failure)) ||
      fail_from_now_on (port, failure, error);
}

gboolean
gst_gpuvec_port_open (GstGpuvecPort *port, const GstGpuvecSupply *supply,
    const GvPlan *plan, guint stream, const GstGpuvecSlice *slice,
    const gint *interrupt, GError **error)
{
  const gboolean to_write = stream == GV_SLOT_OUTPUT;
  const GvLayout *layout = to_write ? &plan->output : &plan->inputs[stream];
  GstGpuvecSurface *surface = &port->surface;
  const GstGpuvecTrial trial = {
      supply, interrupt, layout, surface, &port->frame};

  if (port->refusal)
    return gv_fail (error, GV_ERROR_STREAM, "%s", port->refusal->message);
  if (describe (port, layout, slice, to_write, error) &&
      check_extents (surface, plan, layout, to_write, error) &&
      import_planes (
          port, gst_gpuvec_allocator_device (supply->allocator), error) &&
      wait_for_others (surface, to_write, interrupt, error) &&
      pass_guard (port, &trial, to_write, error))
    return TRUE;
  gst_gpuvec_port_close (port);
  return FALSE;
}

void
gst_gpuvec_port_close (GstGpuvecPort *port)
{
  for (guint i = 0; i < GV_MAX_PLANES; i++)
    g_clear_pointer (&port->frame.planes[i].block, gv_import_unref);
  port->frame.kind = GV_NO_SURFACE;
  gst_gpuvec_surface_clear (&port->surface);
}

void
gst_gpuvec_port_refuse (GstGpuvecPort *port, const GError *reason)
{
  if (!port->refusal)
    port->refusal = g_error_copy (reason);
  gst_gpuvec_cache_drop (port);
}

void
gst_gpuvec_port_retry (GstGpuvecPort *port)
{
  if (!g_error_matches (port->refusal, GV_ERROR, GV_ERROR_DOUBT))
    g_clear_error (&port->refusal);
}

void
gst_gpuvec_port_clear (GstGpuvecPort *port)
{
  gst_gpuvec_cache_drop (port);
  g_clear_error (&port->refusal);
}
