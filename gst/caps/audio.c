#include "caps/audio.h"

#include <gst/audio/audio.h>

static gboolean
is_audio (const GstStructure *structure)
{
  return gst_structure_has_name (structure, "audio/x-raw");
}

gboolean
gst_gpuvec_audio_is_planar (const GstCaps *caps)
{
  const GstStructure *structure =
      caps ? gst_caps_get_structure (caps, 0) : NULL;

  return structure && is_audio (structure) &&
      g_strcmp0 (gst_structure_get_string (structure, "layout"),
          "non-interleaved") == 0;
}

/* Entry @index of a field that is a string or a list of them; else NULL. */
static const gchar *
choice_at (const GstStructure *structure, const gchar *field, guint index)
{
  const GValue *value = gst_structure_get_value (structure, field);

  if (value && GST_VALUE_HOLDS_LIST (value))
    value = index < gst_value_list_get_size (value)
        ? gst_value_list_get_value (value, index)
        : NULL;
  else if (index > 0)
    return NULL;
  return value && G_VALUE_HOLDS_STRING (value) ? g_value_get_string (value)
                                               : NULL;
}

static gboolean
has_choice (
    const GstStructure *structure, const gchar *field, const gchar *choice)
{
  const gchar *each;

  for (guint i = 0; (each = choice_at (structure, field, i)); i++) {
    if (g_str_equal (each, choice))
      return TRUE;
  }
  return FALSE;
}

static const GstAudioFormatInfo *
format_at (const GstStructure *structure, guint index)
{
  const gchar *name =
      is_audio (structure) ? choice_at (structure, "format", index) : NULL;

  return name ? gst_audio_format_get_info (gst_audio_format_from_string (name))
              : NULL;
}

static gboolean
has_24_bits (const GstStructure *structure)
{
  return has_choice (structure, "format", "S24LE") ||
      has_choice (structure, "format", "S24_32LE");
}

void
gst_gpuvec_audio_offer_substitutes (GstCaps *offer)
{
  GstStructure *structure = gst_caps_get_structure (offer, 0);
  const GstGpuvecFormat *own = gst_gpuvec_format_in (structure);
  guint count;
  const GstGpuvecFormat *formats = gst_gpuvec_formats (&count);

  for (guint i = 0; i < count; i++) {
    if (gst_gpuvec_format_can_replace (&formats[i], own))
      gst_gpuvec_structure_add_choice (structure, "format", formats[i].name);
  }
}

GstCaps *
gst_gpuvec_audio_keep_own_format (GstCaps *offer, GstCaps *wanted)
{
  const GstAudioFormatInfo *format =
      format_at (gst_caps_get_structure (offer, 0), 0);

  if (!format)
    return gst_caps_ref (offer);

  g_autoptr (GstCaps) own = gst_caps_copy (offer);
  gst_caps_set_simple (own, "format", G_TYPE_STRING, format->name, NULL);
  return gst_caps_ref (gst_caps_can_intersect (own, wanted) ? own : offer);
}

GstCaps *
gst_gpuvec_audio_or_as_read (GstCaps *caps)
{
  GstCaps *both = gst_caps_copy (caps);

  for (guint i = 0; i < gst_caps_get_size (both); i++) {
    GstStructure *structure = gst_caps_get_structure (both, i);

    if (has_24_bits (structure))
      gst_gpuvec_structure_add_choice (structure, "format", "S32LE");
  }
  return both;
}

/* They go last, so a source that fits a shallower one still gets that. */
static void
add_deeper_formats (GstCaps *caps, guint index)
{
  GstStructure *structure = gst_caps_get_structure (caps, index);
  const GstAudioFormatInfo *format;
  gint depth = 0;

  for (guint i = 0; (format = format_at (structure, i)); i++)
    depth = MAX (depth, format->depth);

  for (guint k = index + 1; depth && k < gst_caps_get_size (caps); k++) {
    const GstStructure *later = gst_caps_get_structure (caps, k);

    if (!format_at (later, 0))
      continue;

    g_autoptr (GstStructure) rest = gst_structure_copy (later);
    gst_structure_remove_field (rest, "format");
    if (!gst_structure_is_subset (structure, rest))
      continue;
    for (guint i = 0; (format = format_at (later, i)); i++) {
      if (format->depth > depth)
        gst_gpuvec_structure_add_choice (structure, "format", format->name);
    }
  }
}

/* A converter would pass these through, where it otherwise follows the order of
 * preference, and the samples' scale would then be another. */
static gboolean
drop_spare_choices (
    GstCapsFeatures *features, GstStructure *structure, gpointer unused)
{
  if (!is_audio (structure))
    return TRUE;
  if (has_choice (structure, "layout", "interleaved"))
    gst_structure_set (structure, "layout", G_TYPE_STRING, "interleaved", NULL);
  if (!has_24_bits (structure) || !has_choice (structure, "format", "S32LE"))
    return TRUE;

  g_autoptr (GstStructure) all = gst_structure_copy (structure);
  const GstAudioFormatInfo *format;

  gst_structure_remove_field (structure, "format");
  for (guint i = 0; (format = format_at (all, i)); i++) {
    if (format->depth != 24)
      gst_gpuvec_structure_add_choice (structure, "format", format->name);
  }
  return TRUE;
}

GstCaps *
gst_gpuvec_audio_narrow_input (GstCaps *caps, GstCaps *filter)
{
  if (!filter)
    return gst_caps_ref (caps);

  GstCaps *answer = gst_caps_make_writable (
      gst_caps_intersect_full (filter, caps, GST_CAPS_INTERSECT_FIRST));
  gst_caps_map_in_place (answer, drop_spare_choices, NULL);
  for (guint i = 0; i < gst_caps_get_size (answer); i++)
    add_deeper_formats (answer, i);
  return answer;
}
