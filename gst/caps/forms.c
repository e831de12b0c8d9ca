#include "caps/forms.h"

#include "engine/forecast.h"

#define VECTORS "application/x-vectors"

static gboolean
may_have_format (const GstStructure *structure, const gchar *format)
{
  if (!gst_structure_has_name (structure, GST_GPUVEC_TENSORS))
    return FALSE;

  g_autoptr (GstStructure) probe = gst_structure_new (
      GST_GPUVEC_TENSORS, "format", G_TYPE_STRING, format, NULL);
  return gst_structure_can_intersect (structure, probe);
}

static GstStructure *
with_rate_of (GstStructure *structure, const GstStructure *other)
{
  const GValue *rate =
      other ? gst_structure_get_value (other, "framerate") : NULL;

  if (rate)
    gst_structure_set_value (structure, "framerate", rate);
  return structure;
}

/* At the frame rate of @like, which may be NULL. */
static GstStructure *
any_tensors (const gchar *format, const GstStructure *like)
{
  return with_rate_of (
      gst_structure_new (GST_GPUVEC_TENSORS, "format", G_TYPE_STRING, format,
          "framerate", GST_TYPE_FRACTION_RANGE, 0, 1, G_MAXINT, 1, NULL),
      like);
}

static GstStructure *
several_tensors (const GstStructure *like)
{
  GstStructure *structure = any_tensors ("static", like);

  gst_structure_set (structure, "num_tensors", GST_TYPE_INT_RANGE, 2,
      GST_GPUVEC_MAX_TENSORS, NULL);
  return structure;
}

GstCaps *
gst_gpuvec_forms_flexible (const GstCaps *like)
{
  GstStructure *flexible =
      any_tensors ("flexible", gst_caps_get_structure (like, 0));

  gst_structure_fixate (flexible);
  return gst_caps_new_full (flexible, NULL);
}

static gboolean
has_no_types (
    GstCapsFeatures *features, GstStructure *structure, gpointer unused)
{
  return !gst_structure_has_field (structure, "types");
}

GstCaps *
gst_gpuvec_forms_of_kinds (
    GstPadDirection direction, GstGpuvecKinds kinds, gboolean mixing)
{
  GstCaps *caps =
      gst_caps_make_writable (gst_gpuvec_caps_of_kinds (direction, kinds));

  if (direction == GST_PAD_SRC) {
    /* One structure for all tensors, which adds no field to what it meets. */
    caps = gst_caps_merge (caps,
        gst_caps_from_string (
            GST_GPUVEC_TENSORS ", format={static, flexible}, framerate=[0/1, "
                               "2147483647/1];" GST_GPUVEC_UNTYPED));
    gst_caps_filter_and_map_in_place (caps, has_no_types, NULL);
  } else if (!mixing) {
    gst_caps_append_structure (caps, several_tensors (NULL));
    gst_caps_append_structure (caps, any_tensors ("flexible", NULL));
  }
  return caps;
}

GstCaps *
gst_gpuvec_forms_template (GstPadDirection direction, gboolean mixing)
{
  return gst_gpuvec_forms_of_kinds (direction, GST_GPUVEC_ALL_KINDS, mixing);
}

static GstCaps *
other_forms_of (const GstCaps *results)
{
  GstCaps *flexible = gst_caps_new_empty (), *bytes = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (results); i++) {
    const GstStructure *result = gst_caps_get_structure (results, i);
    const gboolean is_tensors =
        gst_structure_has_name (result, GST_GPUVEC_TENSORS);

    if (is_tensors)
      flexible =
          gst_caps_merge_structure (flexible, any_tensors ("flexible", result));
    if (is_tensors || gst_structure_has_name (result, VECTORS))
      bytes = gst_caps_merge_structure (bytes,
          with_rate_of (gst_structure_new_empty (GST_GPUVEC_UNTYPED), result));
  }
  return gst_caps_merge (flexible, bytes);
}

GstCaps *
gst_gpuvec_forms_widen_output (const GstCaps *results)
{
  return gst_caps_merge (gst_caps_copy (results), other_forms_of (results));
}

/* Whether an element that takes @accepted is to get the form of @structure. */
static gboolean
needs_form (const GstCaps *accepted, const GstStructure *structure)
{
  const gboolean is_bytes =
      gst_structure_has_name (structure, GST_GPUVEC_UNTYPED);

  for (guint i = 0; i < gst_caps_get_size (accepted); i++) {
    const GstStructure *other = gst_caps_get_structure (accepted, i);

    if (may_have_format (other, "static") ||
        (is_bytes && gst_structure_has_name (other, VECTORS)))
      return FALSE;
  }
  return is_bytes || may_have_format (structure, "flexible");
}

GstCaps *
gst_gpuvec_forms_fall_back (GstCaps *offer, GstCaps *accepted)
{
  if (gst_caps_can_intersect (offer, accepted))
    return NULL;

  g_autoptr (GstCaps) others = other_forms_of (offer);
  g_autoptr (GstCaps) common =
      gst_caps_intersect_full (others, accepted, GST_CAPS_INTERSECT_FIRST);

  return !gst_caps_is_empty (common) &&
          needs_form (accepted, gst_caps_get_structure (common, 0))
      ? gst_caps_fixate (g_steal_pointer (&common))
      : NULL;
}

GstCaps *
gst_gpuvec_forms_reveal (const GstCaps *caps, GstPadDirection direction)
{
  GstCaps *all = gst_caps_copy (caps);

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    const GstStructure *given = gst_caps_get_structure (caps, i);

    if (direction == GST_PAD_SINK ? !may_have_format (given, "flexible") ||
                may_have_format (given, "static")
                                  : !needs_form (caps, given))
      continue;
    if (gst_structure_has_name (given, GST_GPUVEC_UNTYPED))
      all = gst_caps_merge_structure (all, gst_structure_new_empty (VECTORS));
    all = gst_caps_merge_structure (all, any_tensors ("static", given));
  }
  return all;
}

static gboolean
may_list_several (const GstStructure *structure, const gchar *field)
{
  const GValue *value = gst_structure_get_value (structure, field);

  if (value && GST_VALUE_HOLDS_LIST (value) && gst_value_list_get_size (value))
    value = gst_value_list_get_value (value, 0);
  return !value ||
      (G_VALUE_HOLDS_STRING (value) &&
          gst_gpuvec_count_listed (g_value_get_string (value)) > 1);
}

static gboolean
may_be_several (const GstStructure *structure)
{
  g_autoptr (GstStructure) several = several_tensors (NULL);

  return gst_structure_can_intersect (structure, several) &&
      may_list_several (structure, "types") &&
      may_list_several (structure, "dimensions");
}

static gboolean
keeps_tensors (const GvChain *chain)
{
  GvForecast forecast;

  for (GvType type = GV_TYPE_I8; type < GV_N_TYPES; type++) {
    for (guint guesses = 0; guesses < 1U << GV_MAX_GUESSES; guesses++) {
      if (gv_chain_forecast (
              chain, &(GvLayout){GV_MEDIA_TENSOR, type}, guesses, &forecast) &&
          forecast.layout.media == GV_MEDIA_TENSOR)
        return TRUE;
    }
  }
  return FALSE;
}

static GstCaps *
add_flexible (GstCaps *caps)
{
  const guint size = gst_caps_get_size (caps);

  for (guint i = 0; i < size; i++) {
    const GstStructure *structure = gst_caps_get_structure (caps, i);

    if (gst_structure_has_name (structure, GST_GPUVEC_TENSORS))
      caps =
          gst_caps_merge_structure (caps, any_tensors ("flexible", structure));
  }
  return caps;
}

GstCaps *
gst_gpuvec_forms_route_bundles (GstCaps *routed, const GvChain *chain,
    GstPadDirection direction, const GstCaps *caps)
{
  g_autoptr (GstCaps) given = gst_caps_is_any (caps)
      ? gst_caps_new_full (any_tensors ("static", NULL), NULL)
      : gst_gpuvec_forms_reveal (caps, direction);

  for (guint i = 0; i < gst_caps_get_size (given); i++) {
    const GstStructure *structure = gst_caps_get_structure (given, i);

    if (may_be_several (structure) && keeps_tensors (chain))
      routed = gst_caps_merge_structure (routed, several_tensors (structure));
  }
  return direction == GST_PAD_SRC ? add_flexible (routed) : routed;
}
