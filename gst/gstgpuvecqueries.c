#include "gstgpuvecqueries.h"

#include "engine/traits.h"
#include "gstgpuveccaps.h"
#include "gstgpuveccontext.h"
#include "gstgpuvecdebug.h"
#include "gstgpuvecroutes.h"

static gboolean
is_ready (GstGpuvecRunner *runner)
{
  return runner->started && gst_gpuvec_runner_prepare (runner, NULL);
}

/* The planner knows the shapes that caps alone do not. */
static GstCaps *
plan_output (GstGpuvecRunner *runner, GstCaps *caps)
{
  GvPlanSpec spec = {.fuse = TRUE};

  if (runner->program && runner->inputs.caps[0] &&
      gst_caps_is_equal (caps, runner->inputs.caps[0]))
    return gst_caps_ref (runner->offer);
  if (!gst_caps_is_fixed (caps) ||
      !gst_gpuvec_caps_to_layout (caps, &spec.inputs[0], NULL) ||
      !spec.inputs[0].rank)
    return NULL;

  g_autoptr (GvPlan) plan = gv_plan_chain (runner->chain, &spec, NULL);
  return plan ? gst_gpuvec_caps_for_output (&plan->output, caps) : NULL;
}

GstCaps *
gst_gpuvec_transform_caps (
    GstGpuvecRunner *runner, GstPadDirection direction, GstCaps *caps)
{
  g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&runner->setup_lock);

  /* Refusing a link could not say why. */
  if (!is_ready (runner))
    return gst_gpuvec_template_caps (
        direction == GST_PAD_SINK ? GST_PAD_SRC : GST_PAD_SINK);

  GstCaps *exact =
      direction == GST_PAD_SINK ? plan_output (runner, caps) : NULL;
  if (exact)
    return exact;

  /* A change that needs other input takes effect when that input comes. */
  g_autoptr (GvChain) pending = gst_gpuvec_runner_pending_chain (runner);
  GstCaps *other = gst_gpuvec_routes_transform (runner->chain, direction, caps);
  return pending ? gst_caps_merge (other,
                       gst_gpuvec_routes_transform (pending, direction, caps))
                 : other;
}

/* Upstream is about to fail with no more than "not negotiated". */
static void
explain_refusal (GstGpuvecRunner *runner, GstCaps *offered, GstCaps *suitable)
{
  g_autoptr (GstCaps) template = gst_gpuvec_template_caps (GST_PAD_SINK);
  g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&runner->setup_lock);

  if (runner->explained_refusal || !gst_caps_can_intersect (offered, template))
    return;
  runner->explained_refusal = TRUE;

  g_autofree gchar *has = gst_caps_to_string (offered);
  g_autofree gchar *needs = gst_caps_to_string (suitable);
  gst_gpuvec_warn (runner->element,
      "no input on offer suits op, its operands or matrix, and the next "
      "element; "
      "add a converter, or change the chain.\nOn offer: %s\nSuitable: %s",
      has, needs);
}

void
gst_gpuvec_query_input_caps (GstGpuvecRunner *runner, GstQuery *query)
{
  g_autoptr (GstCaps) wanted = gst_pad_peer_query_caps (runner->srcpad, NULL);
  g_autoptr (GstCaps) suitable =
      gst_gpuvec_transform_caps (runner, GST_PAD_SRC, wanted);
  GstCaps *filter;

  gst_query_parse_caps (query, &filter);
  g_autoptr (GstCaps) result = filter
      ? gst_caps_intersect_full (filter, suitable, GST_CAPS_INTERSECT_FIRST)
      : gst_caps_ref (suitable);
  if (filter && gst_caps_is_empty (result))
    explain_refusal (runner, filter, suitable);
  gst_query_set_caps_result (query, result);
}

void
gst_gpuvec_query_accept_caps (GstPad *sinkpad, GstQuery *query)
{
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (sinkpad);
  GstCaps *caps;

  gst_query_parse_accept_caps (query, &caps);
  gst_query_set_accept_caps_result (
      query, gst_caps_can_intersect (caps, template));
}

gboolean
gst_gpuvec_query_allocation (GstGpuvecRunner *runner, GstQuery *query)
{
  g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&runner->setup_lock);

  if (!is_ready (runner))
    return FALSE;
  gst_gpuvec_allocator_propose (
      runner->allocator, query, runner->options.max_in_flight);
  return TRUE;
}

gboolean
gst_gpuvec_query_output (GstGpuvecRunner *runner, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) == GST_QUERY_CONTEXT)
    return gst_gpuvec_context_answer (runner->element, query);
  if (GST_QUERY_TYPE (query) != GST_QUERY_SCHEDULING)
    return FALSE;

  /* Else a parser downstream would pull ranges through the element. */
  gst_query_add_scheduling_mode (query, GST_PAD_MODE_PUSH);
  return TRUE;
}

guint
gst_gpuvec_inputs_needed (GstGpuvecRunner *runner)
{
  g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&runner->setup_lock);

  return is_ready (runner) ? runner->chain->inputs : 0;
}

gboolean
gst_gpuvec_keeps_length (GstGpuvecRunner *runner)
{
  g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&runner->setup_lock);

  return is_ready (runner) &&
      !gv_chain_outcome (runner->chain, GV_MEDIA_VECTORS, GV_TYPE_F32).length;
}

void
gst_gpuvec_note_allocation (GstGpuvecRunner *runner, GstQuery *query)
{
  runner->read_back =
      !gst_gpuvec_allocator_is_proposed (runner->allocator, query);
}
