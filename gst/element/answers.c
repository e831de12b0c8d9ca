#include "element/answers.h"

#include "caps/caps.h"
#include "caps/forms.h"
#include "element/setup-private.h"

/* The one that the properties describe now, or NULL. */
static const GvChain *
latest_chain (GstGpuvecSetup *self)
{
  return gst_gpuvec_loader_read (self->loader, self->plan != NULL, NULL)->chain;
}

static GstGpuvecKinds
kinds_of (const GvChain *chain, GstPadDirection direction)
{
  return chain ? gst_gpuvec_kinds_of (chain, direction)
               : GST_GPUVEC_PACKED_KINDS;
}

GstCaps *
gst_gpuvec_setup_formats (GstGpuvecSetup *self, GstPadDirection direction)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);
  GstGpuvecKinds kinds;

  if (gst_gpuvec_setup_is_ready (self)) {
    kinds = kinds_of (self->chain, direction) |
        kinds_of (latest_chain (self), direction);
  } else {
    g_autoptr (GvChain) chain = gst_gpuvec_loader_peek (self->loader);

    kinds = kinds_of (chain, direction);
  }
  return gst_gpuvec_forms_of_kinds (direction, kinds, self->mixing);
}

GstCaps *
gst_gpuvec_setup_route_caps (
    GstGpuvecSetup *self, GstPadDirection direction, GstCaps *caps)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);

  if (!gst_gpuvec_setup_is_ready (self))
    return gst_gpuvec_forms_template (
        direction == GST_PAD_SINK ? GST_PAD_SRC : GST_PAD_SINK, self->mixing);

  GstCaps *other =
      gst_gpuvec_routes_recall (&self->routes[direction == GST_PAD_SINK],
          self->chain, self->mixing, direction, caps);
  /* A change that needs other input takes effect when that input comes. */
  const GvChain *latest = latest_chain (self);
  return latest && latest != self->chain
      ? gst_caps_merge (other,
            gst_gpuvec_routes_answer (latest, self->mixing, direction, caps))
      : other;
}

/* The planner knows the shapes that caps alone do not. */
static GstCaps *
plan_output (const GstGpuvecSetup *self, GstCaps *caps)
{
  GstCaps *offer = NULL;

  if (self->plan && self->inputs.caps[0] &&
      gst_caps_is_equal (caps, self->inputs.caps[0]))
    return gst_caps_ref (self->offer);
  /* The size of a batch is open while pads may still come. */
  if (!gst_caps_is_fixed (caps) || gst_gpuvec_caps_are_untyped (caps) ||
      gv_chain_has (self->chain, 0, GV_STEP_STACKS))
    return NULL;

  g_autoptr (GvPlan) plan = gst_gpuvec_setup_fit (self, self->chain,
      &(GstGpuvecInputCaps){1, {caps}}, GST_CAPS_ANY, &offer, NULL);
  return offer;
}

GstCaps *
gst_gpuvec_setup_transform_caps (
    GstGpuvecSetup *self, GstPadDirection direction, GstCaps *caps)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);
  GstCaps *exact = direction == GST_PAD_SINK && gst_gpuvec_setup_is_ready (self)
      ? plan_output (self, caps)
      : NULL;

  return exact ? exact : gst_gpuvec_setup_route_caps (self, direction, caps);
}

gboolean
gst_gpuvec_setup_propose_allocation (GstGpuvecSetup *self, GstQuery *query)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->lock);

  if (!gst_gpuvec_setup_is_ready (self))
    return FALSE;

  /* The CPU is done with a frame at once, but gpuvecmix queues and holds some.
   */
  const gboolean holds_none = !self->mixing &&
      gv_device_is_host (gst_gpuvec_allocator_device (self->allocator));
  gst_gpuvec_allocator_propose (
      self->allocator, query, holds_none ? 0 : self->options.max_in_flight);
  return TRUE;
}
