#include "element/queries.h"

#include "caps/caps.h"
#include "element/context.h"
#include "element/fit.h"
#include "element/refusal.h"

static gboolean
is_ready (GstGpuvecRunner *runner)
{
  return runner->started && gst_gpuvec_runner_prepare (runner, NULL);
}

/* The planner knows the shapes that caps alone do not. */
static GstCaps *
plan_output (GstGpuvecRunner *runner, GstCaps *caps)
{
  GstCaps *offer = NULL;

  if (runner->program && runner->inputs.caps[0] &&
      gst_caps_is_equal (caps, runner->inputs.caps[0]))
    return gst_caps_ref (runner->offer);
  if (!gst_caps_is_fixed (caps) || gst_gpuvec_caps_are_untyped (caps))
    return NULL;

  g_autoptr (GvPlan) plan = gst_gpuvec_fit (runner, runner->chain,
      &(GstGpuvecInputCaps){1, {caps}}, GST_CAPS_ANY, &offer, NULL);
  return offer;
}

static GstCaps *
route_caps (GstGpuvecRunner *runner, GstPadDirection direction, GstCaps *caps)
{
  g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&runner->setup_lock);

  if (!is_ready (runner))
    return gst_gpuvec_template_caps (
        direction == GST_PAD_SINK ? GST_PAD_SRC : GST_PAD_SINK);

  GstCaps *other =
      gst_gpuvec_routes_recall (&runner->routes[direction == GST_PAD_SINK],
          runner->chain, direction, caps);
  /* A change that needs other input takes effect when that input comes. */
  const GvChain *latest = gst_gpuvec_runner_read (runner, NULL);
  return latest && latest != runner->chain
      ? gst_caps_merge (
            other, gst_gpuvec_routes_transform (latest, direction, caps))
      : other;
}

GstCaps *
gst_gpuvec_transform_caps (
    GstGpuvecRunner *runner, GstPadDirection direction, GstCaps *caps)
{
  g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&runner->setup_lock);
  GstCaps *exact = direction == GST_PAD_SINK && is_ready (runner)
      ? plan_output (runner, caps)
      : NULL;

  return exact ? exact : route_caps (runner, direction, caps);
}

/* Until the element has started, since refusing a link could not say why. */
static gboolean
answer_with_template (
    GstGpuvecRunner *runner, GstPadDirection direction, GstQuery *query)
{
  g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&runner->setup_lock);

  if (is_ready (runner))
    return FALSE;

  GstCaps *filter;
  gst_query_parse_caps (query, &filter);

  g_autoptr (GstCaps) template = gst_gpuvec_template_caps (direction);
  g_autoptr (GstCaps) result = gst_gpuvec_caps_narrow (template, filter);
  gst_query_set_caps_result (query, result);
  return TRUE;
}

/* A converter keeps its format while that is on offer, so a change that waits
 * for another one withdraws the rest. Without a filter, the asker may have no
 * other choice. */
static GstCaps *
favour_awaited (GstGpuvecRunner *runner, GstCaps *filter, GstCaps *possible)
{
  g_autoptr (GRecMutexLocker) locker =
      g_rec_mutex_locker_new (&runner->setup_lock);

  if (!runner->awaited.caps ||
      !gst_caps_can_intersect (possible, runner->awaited.caps))
    return gst_caps_ref (possible);

  GstCaps *best = gst_caps_intersect_full (
      possible, runner->awaited.caps, GST_CAPS_INTERSECT_FIRST);
  return filter ? best : gst_caps_merge (best, gst_caps_ref (possible));
}

/* Whether a converter is asking, rather than a stream that has its format. */
static gboolean
leaves_a_choice (const GstCaps *filter)
{
  static const gchar *const fields[] = {
      "format", "rate", "channels", "width", "height"};

  for (guint i = 0; filter && i < gst_caps_get_size (filter); i++) {
    for (gsize f = 0; f < G_N_ELEMENTS (fields); f++) {
      const GValue *value = gst_structure_get_value (
          gst_caps_get_structure (filter, i), fields[f]);

      if (value && !gst_value_is_fixed (value))
        return TRUE;
    }
  }
  return FALSE;
}

/* A gpuvecmix downstream narrows its answer only to what a filter can meet. If
 * nothing does, the whole answer tells why. Other filters stop here, since each
 * would cost every later element work. */
static GstCaps *
ask_downstream (GstGpuvecRunner *runner, GstCaps *filter)
{
  g_autoptr (GstCaps) results = leaves_a_choice (filter)
      ? route_caps (runner, GST_PAD_SINK, filter)
      : NULL;
  g_autoptr (GstCaps) accepted = results && !gst_caps_is_empty (results)
      ? gst_pad_peer_query_caps (runner->srcpad, results)
      : NULL;

  return accepted && !gst_caps_is_empty (accepted)
      ? g_steal_pointer (&accepted)
      : gst_pad_peer_query_caps (runner->srcpad, NULL);
}

void
gst_gpuvec_query_input_caps (
    GstGpuvecRunner *runner, GstPad *sinkpad, GstQuery *query)
{
  if (answer_with_template (runner, GST_PAD_SINK, query))
    return;

  GstCaps *filter;
  gst_query_parse_caps (query, &filter);

  g_autoptr (GstCaps) accepted = ask_downstream (runner, filter);
  g_autoptr (GstCaps) suitable = route_caps (runner, GST_PAD_SRC, accepted);
  g_autoptr (GstCaps) possible = gst_gpuvec_caps_narrow (suitable, filter);
  g_autoptr (GstCaps) result = favour_awaited (runner, filter, possible);

  if (filter)
    gst_gpuvec_explain_offer (runner, sinkpad, filter, suitable, accepted);
  gst_query_set_caps_result (query, result);
}

void
gst_gpuvec_query_accept_caps (
    GstGpuvecRunner *runner, GstPad *sinkpad, GstQuery *query)
{
  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (sinkpad);
  GstCaps *caps;

  gst_query_parse_accept_caps (query, &caps);

  const gboolean accepted = gst_caps_can_intersect (caps, template);
  gst_query_set_accept_caps_result (query, accepted);
  if (!accepted)
    gst_gpuvec_explain_format (runner, sinkpad, caps);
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
  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS)
    return answer_with_template (runner, GST_PAD_SRC, query);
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

void
gst_gpuvec_note_allocation (GstGpuvecRunner *runner, GstQuery *query)
{
  runner->read_back =
      !gst_gpuvec_allocator_is_proposed (runner->allocator, query);
}
