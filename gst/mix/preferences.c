#include "mix/preferences.h"

#include "caps/audio.h"
#include "caps/caps.h"
#include "caps/picture.h"
#include "caps/publish.h"
#include "element/queries.h"
#include "engine/forecast.h"
#include "mix/arrival.h"
#include "mix/scales.h"
#include "mix/upstream.h"

#define FIELDS(...) ((const gchar *const[]){__VA_ARGS__, NULL})
#define TYPE_FIELDS "format", "type", "types"
#define LENGTH_FIELDS "channels", "length"
#define SIZE_FIELDS "width", "height"

static gboolean
is_listed (GQuark field, GValue *value, gpointer fields)
{
  return g_strv_contains (fields, g_quark_to_string (field));
}

static GstCaps *
only_fields (const GstCaps *caps, const gchar *const *fields)
{
  GstCaps *result = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    GstStructure *structure =
        gst_structure_copy (gst_caps_get_structure (caps, i));

    gst_structure_filter_and_map_in_place (
        structure, is_listed, (gpointer) fields);
    result = gst_caps_merge_structure (result, structure);
  }
  return result;
}

/* Narrows *@answer to @preferred, unless nothing would be left. */
static void
prefer (GstCaps **answer, GstCaps *preferred)
{
  g_autoptr (GstCaps) alike = gst_gpuvec_audio_or_as_read (preferred);
  g_autoptr (GstCaps) best =
      gst_caps_intersect_full (*answer, alike, GST_CAPS_INTERSECT_FIRST);

  if (!gst_caps_is_empty (best))
    gst_caps_replace (answer, best);
}

static void
prefer_fields (GstCaps **answer, GstCaps *model, const gchar *const *fields)
{
  g_autoptr (GstCaps) preferred = only_fields (model, fields);

  prefer (answer, preferred);
}

static void
prefer_if_fixed (GstCaps **answer, GstCaps *model, const gchar *const *fields)
{
  g_autoptr (GstCaps) preferred = only_fields (model, fields);

  if (gst_caps_is_fixed (preferred))
    prefer (answer, preferred);
}

/* One by one, since an input's converters may change only some. */
static void
prefer_alike (GstCaps **answer, GstCaps *model, gboolean in_format)
{
  if (in_format)
    prefer_fields (answer, model, FIELDS (TYPE_FIELDS));
  prefer_fields (answer, model, FIELDS ("rate"));
  prefer_fields (answer, model, FIELDS (LENGTH_FIELDS));
  prefer_fields (answer, model, FIELDS (SIZE_FIELDS, "pixel-aspect-ratio"));
  prefer_fields (answer, model, FIELDS (SIZE_FIELDS));
  if (in_format)
    prefer_fields (answer, model, FIELDS ("format", "colorimetry"));
}

/* Whether the chain brings @pad's input to the value's scale and colours, so
 * that a converter could only lose. @caps are those of either. */
static gboolean
keeps_own_format (GstGpuvecMix *self, GstGpuvecMixPad *pad, GstCaps *caps)
{
  g_autoptr (GstCaps) audio = gst_caps_new_empty_simple ("audio/x-raw");
  const GvStepFlags step = gst_caps_is_subset (caps, audio)
      ? GV_STEP_NORMALISES
      : GV_STEP_READS_COLOUR;

  return (gst_gpuvec_mix_shared_steps (self, pad) & step) != 0;
}

/* For how the inputs meet. Every step takes tensors. */
static GvForecast
forecast_meetings (GstGpuvecSetup *setup)
{
  g_autoptr (GvChain) chain = gst_gpuvec_setup_chain (setup);

  return chain ? gv_chain_forecast_for (chain, GV_MEDIA_TENSOR)
               : (GvForecast){0};
}

/* What @pad has settled on, else what it could have. */
static GstCaps *
offer_of (GstGpuvecMixPad *pad)
{
  GstCaps *caps = g_atomic_int_get (&pad->chose_early)
      ? NULL
      : gst_pad_get_current_caps (GST_PAD (pad));

  return caps ? caps : gst_pad_peer_query_caps (GST_PAD (pad), NULL);
}

/* After a crop or a resize, the operand says nothing of sink_0's size. */
static void
prefer_size_of_operand (
    GstGpuvecMix *self, guint slot, GstCaps *offer, GstCaps **answer)
{
  g_autoptr (GvChain) chain = gst_gpuvec_setup_chain (self->parts.setup);
  g_autoptr (GstCaps) size = only_fields (offer, FIELDS (SIZE_FIELDS));
  const GstGpuvecMoves moves = gst_gpuvec_picture_moves (
      chain, gst_gpuvec_mix_steps_before (chain, slot));
  gint width, height;

  if (moves.crops || moves.resamples || !gst_caps_is_fixed (size))
    return;
  if (moves.swaps_sides &&
      gst_structure_get (gst_caps_get_structure (size, 0), "width", G_TYPE_INT,
          &width, "height", G_TYPE_INT, &height, NULL))
    gst_caps_set_simple (
        size, "width", G_TYPE_INT, height, "height", G_TYPE_INT, width, NULL);
  prefer (answer, size);
}

/* sink_0 gives way to inputs that cannot, but keeps its channels and colours.
 * Without `unit`, float operands are meant for float audio. */
static void
prefer_what_others_need (
    GstGpuvecMix *self, const GstGpuvecMixPads *pads, GstCaps **answer)
{
  g_autoptr (GstCaps) floats =
      gst_caps_from_string ("audio/x-raw, format={F32LE, F64LE}");
  g_autoptr (GstCaps) audio = gst_caps_new_empty_simple ("audio/x-raw");
  const GvForecast forecast = forecast_meetings (self->parts.setup);

  if (forecast.multiplies_others)
    prefer (answer, floats);
  for (guint slot = 1; slot < GV_MAX_INPUTS; slot++) {
    g_autoptr (GstCaps) offer =
        pads->pad[slot] ? offer_of (pads->pad[slot]) : NULL;

    if (!offer)
      continue;

    const gboolean binds = !keeps_own_format (self, pads->pad[slot], offer);
    if (binds && gst_caps_is_subset (offer, floats))
      prefer (answer, floats);
    else if (binds && (forecast.peers & (1u << slot)) &&
        gst_caps_is_subset (offer, audio))
      prefer_if_fixed (answer, offer, FIELDS ("format"));
    prefer_if_fixed (answer, offer, FIELDS ("rate"));
    prefer_size_of_operand (self, slot, offer, answer);
  }
}

/* Of the value that input @slot meets, if sink_0 has the layout *@first. */
static gboolean
plan_meeting (
    GstGpuvecMix *self, const GvLayout *first, guint slot, GvLayout *value)
{
  GstGpuvecSetup *setup = self->parts.setup;

  if (!gst_gpuvec_setup_is_ready (setup))
    return FALSE;

  g_autoptr (GvChain) chain = gst_gpuvec_setup_chain (setup);
  GvPlanSpec spec = {.inputs = {*first},
      .fuse = TRUE,
      .present = gst_gpuvec_mix_present (self)};

  /* Shapes do not depend on the type, and every step takes f32. */
  if (!chain || !(gv_chain_inputs (chain, spec.present) & (1u << slot)) ||
      (!first->rank &&
          !gv_chain_untyped_layout (chain, GV_TYPE_F32,
              gst_gpuvec_setup_options (setup).length, &spec.inputs[0], NULL)))
    return FALSE;

  g_autoptr (GvPlan) plan = gv_plan_chain (chain, &spec, NULL);
  if (plan)
    *value = plan->inputs[slot];
  return plan != NULL;
}

/* The formats whose vectors have @length, and, unless it is GV_TYPE_NONE, whose
 * pixels have @pixel_type. */
static void
prefer_length (GstCaps **answer, gsize length, GvType pixel_type)
{
  g_autoptr (GstCaps) preferred = gst_caps_new_empty ();
  guint count;
  const GstGpuvecFormat *formats = gst_gpuvec_formats (&count);

  for (guint i = 0; i < count; i++) {
    const GvLayout *layout = &formats[i].layout;
    const gchar *field = gst_gpuvec_length_field (layout->media);

    if (layout->media == GV_MEDIA_VIDEO &&
        (layout->pixel_length == 0 || gv_layout_length (layout) != length ||
            (pixel_type != GV_TYPE_NONE && layout->type != pixel_type)))
      continue;

    GstStructure *structure =
        gst_gpuvec_format_structure (&formats[i], GST_PAD_SINK);
    if (field)
      gst_structure_set (structure, field, G_TYPE_INT, (gint) length, NULL);
    gst_gpuvec_caps_add (preferred, structure, layout->media);
  }
  prefer (answer, preferred);
}

static void
prefer_size (GstCaps **answer, const GvLayout *value)
{
  g_autoptr (GstCaps) size =
      gst_caps_from_string ("video/x-raw;" GST_GPUVEC_BAYER);

  gst_caps_set_simple (size, "width", G_TYPE_INT,
      (gint) gv_layout_side (value, 1), "height", G_TYPE_INT,
      (gint) gv_layout_side (value, 2), NULL);
  prefer (answer, size);
}

/* @first is NULL if sink_0 is untyped, and may be open if it has yet to come.
 */
static void
prefer_shape_met (
    GstGpuvecMix *self, GstCaps *first, GstGpuvecMixPad *pad, GstCaps **answer)
{
  const gboolean is_known = !first || gst_caps_is_fixed (first);
  g_autoptr (GstCaps) example =
      first ? gst_caps_fixate (gst_caps_ref (first)) : NULL;
  GvLayout layout, value;

  if (!gst_gpuvec_caps_to_layout (example, &layout, NULL) ||
      !plan_meeting (self, &layout, pad->slot, &value) ||
      (!is_known && gv_layout_same_shape (&layout, &value)))
    return;

  /* A colour step sets the number of components itself. */
  if (!(gst_gpuvec_mix_shared_steps (self, pad) & GV_STEP_CONVERTS_COLOUR)) {
    if (layout.media == GV_MEDIA_VIDEO ||
        (!gv_layout_is_framed (&layout) && gv_layout_is_framed (&value)))
      prefer_length (answer, gv_layout_length (&value),
          layout.rank ? layout.type
                      : gst_gpuvec_setup_untyped_type (self->parts.setup));
    prefer_length (answer, gv_layout_length (&value), GV_TYPE_NONE);
  }
  if (is_known && gv_layout_is_framed (&value))
    prefer_size (answer, &value);
}

static GstCaps *
predict_caps (GstGpuvecMix *self, GstGpuvecMixPad *first)
{
  GST_OBJECT_LOCK (first);
  GstCaps *announced =
      first->announced_caps ? gst_caps_ref (first->announced_caps) : NULL;
  GST_OBJECT_UNLOCK (first);
  if (announced)
    return announced;

  g_autoptr (GstQuery) query = gst_query_new_caps (NULL);
  GstCaps *suitable;

  gst_gpuvec_query_input_caps (&self->parts, GST_PAD (first), query);
  gst_query_parse_caps_result (query, &suitable);
  return gst_pad_peer_query_caps (GST_PAD (first), suitable);
}

/* @caps, and its audio as float. */
static GstCaps *
or_float (GstCaps *caps)
{
  GstCaps *both = gst_caps_copy (caps);

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    GstStructure *structure = gst_caps_get_structure (both, i);

    if (gst_structure_has_field (structure, "format") &&
        gst_structure_has_name (structure, "audio/x-raw"))
      gst_gpuvec_structure_add_choice (structure, "format", "F32LE");
  }
  return both;
}

/* `luma` leaves GRAY16 on its own scale, so both inputs have that or neither.
 */
static void
prefer_same_depth_of_gray (GstCaps **answer, GstCaps *first)
{
  g_autoptr (GstCaps) deep =
      gst_caps_from_string ("video/x-raw, format=GRAY16_LE");
  g_autoptr (GstCaps) all = gst_gpuvec_template_caps (GST_PAD_SINK);
  g_autoptr (GstCaps) rest = gst_caps_subtract (all, deep);

  prefer (answer, gst_caps_is_subset (first, deep) ? deep : rest);
}

static void
prefer_what_first_has (GstGpuvecMix *self, GstGpuvecMixPad *first,
    GstGpuvecMixPad *pad, GstCaps **answer)
{
  g_autoptr (GstCaps) caps = NULL;

  /* Set before the look, so that caps that come meanwhile ask again. */
  g_atomic_int_set (&pad->chose_early, gst_pad_is_active (GST_PAD (pad)));
  if (!first)
    return;
  if (gst_gpuvec_mix_pad_has_arrived (first)) {
    g_atomic_int_set (&pad->chose_early, FALSE);
    caps = gst_pad_get_current_caps (GST_PAD (first));
  } else {
    caps = predict_caps (self, first);
    if (gst_caps_is_empty (caps))
      return;
  }
  prefer_shape_met (self, caps, pad, answer);
  if (caps && gst_gpuvec_mix_is_gain (self, pad))
    gst_caps_take (&caps, or_float (caps));
  if (!caps)
    return;
  if (gst_gpuvec_mix_shared_steps (self, pad) == GV_STEP_READS_COLOUR)
    prefer_same_depth_of_gray (answer, caps);
  prefer_alike (answer, caps, !keeps_own_format (self, pad, caps));
}

/* Without a filter there is no telling: to ask upstream from inside its own
 * query would deadlock playbin. */
static gboolean
has_choice (GstGpuvecMixPad *pad, GstCaps *filter)
{
  if (!filter)
    return TRUE;

  g_autoptr (GstCaps) template = gst_pad_get_pad_template_caps (GST_PAD (pad));
  g_autoptr (GstCaps) offer = gst_caps_intersect (filter, template);
  g_autoptr (GstCaps) choices = only_fields (offer,
      FIELDS (TYPE_FIELDS, LENGTH_FIELDS, SIZE_FIELDS, "rate",
          "pixel-aspect-ratio"));

  return !gst_caps_is_empty (choices) && !gst_caps_is_fixed (choices);
}

/* Once data flows, a change would reach the inputs at different places, unless
 * one thread makes it for both. So their converters keep what they have. */
static void
narrow (GstGpuvecMix *self, GstGpuvecMixPad *pad, GstCaps **answer)
{
  const gboolean flows = g_atomic_int_get (&pad->buffers) > 0;

  if (!flows)
    gst_gpuvec_mix_await_turn (self, pad);

  g_auto (GstGpuvecMixPads) pads = gst_gpuvec_mix_pads (self);
  g_autoptr (GstCaps) current = gst_pad_get_current_caps (GST_PAD (pad));
  g_autoptr (GstTask) shared = pad->slot && pads.pad[0]
      ? gst_gpuvec_calling_task (GST_PAD (pads.pad[0]))
      : NULL;

  if (flows && current && !shared)
    prefer_alike (answer, current, TRUE);
  else if (pad->slot == 0)
    prefer_what_others_need (self, &pads, answer);
  else
    prefer_what_first_has (self, pads.pad[0], pad, answer);
}

void
gst_gpuvec_mix_answer_caps (
    GstGpuvecMix *self, GstGpuvecMixPad *pad, GstQuery *query)
{
  GstCaps *filter, *possible;

  gst_query_parse_caps (query, &filter);
  if (pad->slot == 0)
    gst_gpuvec_query_input_caps (&self->parts, GST_PAD (pad), query);
  else
    gst_gpuvec_query_operand_caps (&self->parts, GST_PAD (pad), query);
  if (!has_choice (pad, filter))
    return;

  gst_query_parse_caps_result (query, &possible);
  g_autoptr (GstCaps) best = gst_caps_ref (possible);
  narrow (self, pad, &best);
  /* Without a filter the asker may be unable, so the rest stays on offer. */
  if (!filter)
    best = gst_caps_merge (best, gst_caps_ref (possible));
  best = gst_gpuvec_caps_republish (best);
  gst_query_set_caps_result (query, best);
}
