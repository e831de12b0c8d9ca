#include "element/queries.h"

#include "caps/audio.h"
#include "caps/caps.h"
#include "caps/forms.h"
#include "caps/publish.h"
#include "element/answers.h"
#include "element/context.h"
#include "element/refusal.h"

static GstCaps *
narrow_input (GstCaps *published, GstCaps *filter)
{
  GstCaps *caps = gst_gpuvec_audio_narrow_input (published, filter);

  return filter ? gst_gpuvec_caps_republish (caps) : caps;
}

static void
answer_with_input (GstQuery *query, GstCaps *caps, GstCaps *filter)
{
  g_autoptr (GstCaps) published = gst_gpuvec_caps_publish (caps);
  g_autoptr (GstCaps) asked = gst_gpuvec_caps_align (&published, filter);
  g_autoptr (GstCaps) result = narrow_input (published, asked);

  gst_query_set_caps_result (query, result);
}

GstCaps *
gst_gpuvec_query_offer_output (GstCaps *results, GstCaps *filter)
{
  g_autoptr (GstCaps) all = filter && gst_caps_can_intersect (results, filter)
      ? gst_caps_ref (results)
      : gst_gpuvec_forms_widen_output (results);
  g_autoptr (GstCaps) published = gst_gpuvec_caps_publish (all);

  return gst_gpuvec_caps_republish (gst_gpuvec_caps_narrow (published, filter));
}

/* Until the element has started, since refusing a link could not say why. But a
 * stream that is already flowing must not choose YUV for a chain without a
 * colour step. Unlike a link, it asks with a filter. */
static gboolean
answer_with_template (
    const GstGpuvecParts *parts, GstPadDirection direction, GstQuery *query)
{
  GstGpuvecSetup *setup = parts->setup;

  if (gst_gpuvec_setup_is_ready (setup))
    return FALSE;

  GstCaps *filter;
  gst_query_parse_caps (query, &filter);

  g_autoptr (GstCaps) template =
      gst_gpuvec_forms_template (direction, parts->mixing);
  g_autoptr (GstCaps) formats =
      filter ? gst_gpuvec_setup_formats (setup, direction) : NULL;
  GstCaps *all =
      formats && gst_caps_can_intersect (formats, filter) ? formats : template;
  if (direction == GST_PAD_SINK) {
    answer_with_input (query, all, filter);
  } else {
    g_autoptr (GstCaps) result = gst_gpuvec_query_offer_output (all, filter);

    gst_query_set_caps_result (query, result);
  }
  return TRUE;
}

/* A converter keeps its format while that is on offer, so a change that waits
 * for another one withdraws the rest. Without a filter, the asker may have no
 * other choice. */
static GstCaps *
favour_awaited (GstGpuvecChanges *changes, GstCaps *filter, GstCaps *possible)
{
  g_autoptr (GstCaps) awaited = gst_gpuvec_changes_awaited_caps (changes);

  if (!awaited || !gst_caps_can_intersect (possible, awaited))
    return gst_caps_ref (possible);

  GstCaps *best =
      gst_caps_intersect_full (possible, awaited, GST_CAPS_INTERSECT_FIRST);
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
ask_downstream (const GstGpuvecParts *parts, GstCaps *filter)
{
  g_autoptr (GstCaps) results = leaves_a_choice (filter)
      ? gst_gpuvec_setup_route_caps (parts->setup, GST_PAD_SINK, filter)
      : NULL;
  g_autoptr (GstCaps) accepted = results && !gst_caps_is_empty (results)
      ? gst_pad_peer_query_caps (parts->srcpad, results)
      : NULL;

  return accepted && !gst_caps_is_empty (accepted)
      ? g_steal_pointer (&accepted)
      : gst_pad_peer_query_caps (parts->srcpad, NULL);
}

void
gst_gpuvec_query_input_caps (
    const GstGpuvecParts *parts, GstPad *sinkpad, GstQuery *query)
{
  if (answer_with_template (parts, GST_PAD_SINK, query))
    return;

  GstCaps *filter;
  gst_query_parse_caps (query, &filter);

  g_autoptr (GstCaps) accepted = ask_downstream (parts, filter);
  g_autoptr (GstCaps) suitable =
      gst_gpuvec_setup_route_caps (parts->setup, GST_PAD_SRC, accepted);
  g_autoptr (GstCaps) asked = gst_gpuvec_caps_align (&suitable, filter);
  g_autoptr (GstCaps) possible = narrow_input (suitable, asked);
  g_autoptr (GstCaps) result =
      favour_awaited (parts->changes, filter, possible);

  if (filter)
    gst_gpuvec_explain_offer (parts, sinkpad, asked, suitable, accepted);
  else
    gst_gpuvec_explain_dead_end (parts, sinkpad, suitable, accepted);
  gst_query_set_caps_result (query, result);
}

void
gst_gpuvec_query_operand_caps (
    const GstGpuvecParts *parts, GstPad *sinkpad, GstQuery *query)
{
  if (answer_with_template (parts, GST_PAD_SINK, query))
    return;

  GstCaps *filter;
  gst_query_parse_caps (query, &filter);

  g_autoptr (GstCaps) formats =
      gst_gpuvec_setup_formats (parts->setup, GST_PAD_SINK);

  answer_with_input (query, formats, filter);
  if (filter)
    gst_gpuvec_explain_offer (parts, sinkpad, filter, formats, GST_CAPS_ANY);
}

void
gst_gpuvec_query_accept_caps (
    const GstGpuvecParts *parts, GstPad *sinkpad, GstQuery *query)
{
  g_autoptr (GstCaps) formats =
      gst_gpuvec_caps_of_kinds (GST_PAD_SINK, GST_GPUVEC_PACKED_KINDS);
  GstCaps *caps;

  /* Only the rest has to wait for a set-up that is compiling. */
  gst_query_parse_accept_caps (query, &caps);
  if (!gst_caps_can_intersect (caps, formats))
    gst_caps_take (
        &formats, gst_gpuvec_setup_formats (parts->setup, GST_PAD_SINK));

  const gboolean accepted = gst_caps_can_intersect (caps, formats);
  gst_query_set_accept_caps_result (query, accepted);
  if (!accepted)
    gst_gpuvec_explain_format (parts, sinkpad, caps);
}

gboolean
gst_gpuvec_query_output (const GstGpuvecParts *parts, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) == GST_QUERY_CONTEXT)
    return gst_gpuvec_context_answer (parts->element, query);
  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS)
    return answer_with_template (parts, GST_PAD_SRC, query);
  if (GST_QUERY_TYPE (query) != GST_QUERY_SCHEDULING)
    return FALSE;

  /* Else a parser downstream would pull ranges through the element. */
  gst_query_add_scheduling_mode (query, GST_PAD_MODE_PUSH);
  return TRUE;
}
