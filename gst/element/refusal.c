#include "element/refusal.h"

#include <gst/audio/audio.h>

#include "caps/caps.h"
#include "caps/routes.h"
#include "caps/tensors.h"
#include "element/answers.h"
#include "element/upstream.h"
#include "engine/forecast.h"

static const gchar *
advise_on_media (const gchar *media)
{
  static const gchar *const advice[][2] = {
      {"video/x-raw", "put videoconvert before the element"},
      {"audio/x-raw", "put audioconvert before the element"},
      {GST_GPUVEC_BAYER, "put bayer2rgb before the element"},
      {GST_GPUVEC_TENSORS,
          "gpuvecop takes static or flexible tensors, and gpuvecmix one static "
          "one: tensor_demux picks one of several, tensor_converter makes a "
          "flexible one static, and tensor_sparse_dec a sparse one; "
          "tensor_transform casts uint64"},
      {"other/tensor",
          "write the caps as other/tensors, with types and dimensions"},
      {"application/x-vectors",
          "write the caps as in application/x-vectors,type=f32,length=3"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS (advice); i++) {
    if (g_str_has_prefix (media, advice[i][0]))
      return advice[i][1];
  }
  return "put decodebin, or a parser or decoder, before the element";
}

static gboolean
is_among (const GstStructure *structure, const GstCaps *allowed)
{
  g_autoptr (GstCaps) caps =
      gst_caps_new_full (gst_structure_copy (structure), NULL);

  return gst_caps_can_intersect (caps, allowed);
}

/* For a format that the chain does not take. */
static const gchar *
advise_on_format (const GstStructure *structure)
{
  g_autoptr (GstCaps) template = gst_gpuvec_template_caps (GST_PAD_SINK);

  if (!is_among (structure, template))
    return advise_on_media (gst_structure_get_name (structure));
  if (gst_structure_has_name (structure, "audio/x-raw"))
    return "start op with unit, or put audioconvert before the element";
  return gst_structure_has_name (structure, GST_GPUVEC_BAYER)
      ? "put demosaic into op, or bayer2rgb before the element"
      : "start op with rgb, bgr or luma, or put videoconvert before the "
        "element";
}

/* Its name, and each field that by itself keeps it out of @allowed. */
static gchar *
name_format (const GstStructure *structure, const GstCaps *allowed)
{
  const gchar *media = gst_structure_get_name (structure);
  g_autoptr (GstStructure) bare = gst_structure_new_empty (media);
  const gint n_fields =
      is_among (bare, allowed) ? gst_structure_n_fields (structure) : 0;
  GString *text = g_string_new (media);

  for (gint i = 0; i < n_fields; i++) {
    const gchar *field = gst_structure_nth_field_name (structure, i);
    const GValue *value = gst_structure_get_value (structure, field);
    g_autoptr (GstStructure) alone = gst_structure_copy (bare);

    gst_structure_set_value (alone, field, value);
    if (!is_among (alone, allowed)) {
      g_autofree gchar *spelt = gst_value_serialize (value);

      g_string_append_printf (text, ", %s=%.200s", field, spelt);
    }
  }
  return g_string_free (text, FALSE);
}

static gboolean
is_in_system_memory (const GstCaps *caps, guint index)
{
  return gst_caps_features_is_equal (gst_caps_get_features (caps, index),
      GST_CAPS_FEATURES_MEMORY_SYSTEM_MEMORY);
}

/* The first structure in system memory, or -1. */
static gint
find_plain (const GstCaps *caps)
{
  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    if (is_in_system_memory (caps, i))
      return (gint) i;
  }
  return -1;
}

void
gst_gpuvec_explain_format (
    const GstGpuvecParts *parts, GstPad *sinkpad, GstCaps *offered)
{
  if (!gst_pad_is_active (sinkpad) || gst_caps_get_size (offered) == 0)
    return;

  g_autoptr (GstCaps) formats =
      gst_gpuvec_setup_formats (parts->setup, GST_PAD_SINK);
  const gint plain = find_plain (offered);
  const GstStructure *first = gst_caps_get_structure (offered, MAX (plain, 0));
  g_autofree gchar *all = gst_caps_to_string (offered);
  g_autofree gchar *format = plain < 0
      ? gst_caps_features_to_string (gst_caps_get_features (offered, 0))
      : name_format (first, formats);

  gst_gpuvec_reporter_refuse (parts->reporter,
      "%s is not supported for %s; %s.\nOn offer: %.1000s", format,
      parts->mixing ? GST_PAD_NAME (sinkpad) : "the input",
      plain < 0 ? "download the data to system memory first"
                : advise_on_format (first),
      all);
}

static gboolean
suits_no_stream_of (const GvChain *chain, GstCaps *offered)
{
  g_autoptr (GstCaps) media = gst_caps_new_empty_simple (
      gst_structure_get_name (gst_caps_get_structure (offered, 0)));
  g_autoptr (GstCaps) results =
      gst_gpuvec_routes_transform (chain, GST_PAD_SINK, media);

  return gst_caps_is_empty (results);
}

static gint
channels_needed (const GvChain *chain)
{
  const GvForecast forecast = gv_chain_forecast_for (chain, GV_MEDIA_AUDIO);

  return (gint) MIN (
      MAX (forecast.input_length, forecast.least_input_length), G_MAXINT);
}

static void
make_room_for_crops (GstStructure *video, const GvChain *chain)
{
  const GvForecast forecast = gv_chain_forecast_for (chain, GV_MEDIA_TENSOR);

  for (guint depth = 1; depth <= 2; depth++)
    gst_structure_fixate_field_nearest_int (video,
        depth == 1 ? "width" : "height",
        (gint) MAX (forecast.least_input_sides[depth], 2));
}

/* Fixed caps to try the chain on, or NULL if what @offered leaves open could be
 * the cause. */
static GstCaps *
choose_example (GstCaps *offered, const GvChain *chain)
{
  static const gchar *const fields[] = {
      "format", "type", "types", "length", "width", "height", "dimensions"};
  g_autoptr (GstCaps) first = gst_caps_copy_nth (offered, 0);
  GstStructure *structure = gst_caps_get_structure (first, 0);
  g_autoptr (GstCaps) layout =
      gst_caps_new_empty_simple (gst_structure_get_name (structure));

  if (gst_structure_has_field (structure, "channels"))
    gst_structure_fixate_field_nearest_int (
        structure, "channels", channels_needed (chain));
  if (gst_structure_has_field (structure, "width") &&
      gst_structure_has_field (structure, "height"))
    make_room_for_crops (structure, chain);
  gst_structure_fixate (structure);
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++) {
    if (gst_structure_has_field (structure, fields[i]))
      gst_caps_set_value (
          layout, fields[i], gst_structure_get_value (structure, fields[i]));
  }
  return (gst_caps_is_subset (offered, layout) ||
             suits_no_stream_of (chain, offered)) &&
          gst_gpuvec_caps_to_layout (first, &(GvLayout){0}, NULL)
      ? g_steal_pointer (&first)
      : NULL;
}

static void
explain_next_element (
    const GstGpuvecParts *parts, GstCaps *results, GstCaps *accepted)
{
  g_autofree gchar *gives = gst_caps_to_string (results);
  g_autofree gchar *takes = gst_caps_to_string (accepted);
  const gchar *advice = gst_gpuvec_caps_advise_on_video (results, accepted);

  gst_gpuvec_reporter_refuse (parts->reporter,
      "the next element takes nothing that op can give; %s.\n"
      "Result: %.1000s\nIt takes: %.1000s",
      advice ? advice : "change op, or add a converter after the element",
      gives, takes);
}

static gboolean
allows_channels (const GstCaps *caps, gint channels)
{
  g_autoptr (GstStructure) audio =
      gst_structure_new ("audio/x-raw", "channels", G_TYPE_INT, channels, NULL);

  return is_among (audio, caps);
}

static const gchar *
advise_on_converter (const GstCaps *offered, const GstCaps *suitable)
{
  const GstStructure *first = gst_caps_get_structure (offered, 0);
  gint channels;

  return gst_gpuvec_caps_advise_on_mask (offered) &&
          gst_structure_get_int (first, "channels", &channels) &&
          !allows_channels (suitable, channels)
      ? "remix them by audioconvert's mix-matrix, as they have no positions"
      : advise_on_media (gst_structure_get_name (first));
}

static void
explain_misfit (const GstGpuvecParts *parts, GstCaps *offered,
    GstCaps *suitable, GstCaps *accepted)
{
  g_autofree gchar *has = gst_caps_to_string (offered);
  g_autoptr (GError) error = NULL;

  g_autoptr (GvChain) chain = gst_gpuvec_setup_chain (parts->setup);
  g_autoptr (GstCaps) example = chain ? choose_example (offered, chain) : NULL;
  if (example)
    gst_gpuvec_setup_fits (parts->setup, chain, example, accepted, &error);

  if (error) {
    gst_gpuvec_reporter_refuse (
        parts->reporter, "%s\nOn offer: %.1000s", error->message, has);
  } else if (gst_caps_is_empty (suitable)) {
    g_autoptr (GstCaps) results =
        gst_gpuvec_setup_route_caps (parts->setup, GST_PAD_SINK, offered);

    explain_next_element (parts, results, accepted);
  } else {
    const GstStructure *first = gst_caps_get_structure (offered, 0);
    g_autoptr (GstStructure) bare =
        gst_structure_new_empty (gst_structure_get_name (first));
    const gboolean convertible = is_among (bare, suitable);
    g_autofree gchar *format = name_format (first, suitable);
    g_autofree gchar *needs = gst_caps_to_string (suitable);

    gst_gpuvec_reporter_refuse (parts->reporter,
        "%s does not suit op, its operands or matrix, and the next element; "
        "change the chain%s%s.\nOn offer: %.1000s\nSuitable: %.1000s",
        format, convertible ? ", or " : "",
        convertible ? advise_on_converter (offered, suitable) : "", has, needs);
  }
}

/* audioconvert offers any number of channels, and only then finds that it has
 * no positions to remix them by. */
static void
explain_remix (const GstGpuvecParts *parts, GstPad *sinkpad, GstCaps *offered,
    GstCaps *suitable)
{
  if (!allows_channels (offered, 1) || !allows_channels (offered, 2))
    return;

  g_autoptr (GvChain) chain = gst_gpuvec_setup_chain (parts->setup);
  const gint needed = chain ? channels_needed (chain) : 0;
  if (needed <= 2 || gst_audio_channel_get_fallback_mask (needed) != 0)
    return;

  g_autoptr (GstCaps) source = gst_gpuvec_upstream_caps (sinkpad);
  gint channels;
  if (gst_gpuvec_caps_rate (source) &&
      gst_structure_get_int (
          gst_caps_get_structure (source, 0), "channels", &channels) &&
      allows_channels (offered, channels) &&
      !allows_channels (suitable, channels))
    gst_gpuvec_reporter_refuse (parts->reporter,
        "the source has %d channel%s and op needs %d, for which a converter "
        "knows no positions; write op and its operands for %d, or give "
        "audioconvert a mix-matrix",
        channels, channels == 1 ? "" : "s", needed, channels);
}

void
gst_gpuvec_explain_offer (const GstGpuvecParts *parts, GstPad *sinkpad,
    GstCaps *offered, GstCaps *suitable, GstCaps *accepted)
{
  /* Overlays ask for features that they can do without. */
  if (find_plain (offered) < 0)
    return;
  if (gst_caps_can_intersect (offered, suitable)) {
    explain_remix (parts, sinkpad, offered, suitable);
    return;
  }

  g_autoptr (GstCaps) formats =
      gst_gpuvec_setup_formats (parts->setup, GST_PAD_SINK);
  g_autoptr (GstCaps) taken =
      gst_caps_intersect_full (offered, formats, GST_CAPS_INTERSECT_FIRST);
  if (gst_caps_is_empty (taken))
    gst_gpuvec_explain_format (parts, sinkpad, offered);
  else
    explain_misfit (parts, taken, suitable, accepted);
}

static gboolean
has_one_media (const GstCaps *caps)
{
  const guint size = caps ? gst_caps_get_size (caps) : 0;

  for (guint i = 1; i < size; i++) {
    if (!gst_structure_has_name (gst_caps_get_structure (caps, i),
            gst_structure_get_name (gst_caps_get_structure (caps, 0))))
      return FALSE;
  }
  return size > 0;
}

/* No input at all would do, so it need not be known which is coming. */
static void
explain_for_any_input (const GstGpuvecParts *parts, GstCaps *accepted)
{
  g_autoptr (GstCaps) formats =
      gst_gpuvec_setup_formats (parts->setup, GST_PAD_SINK);
  g_autoptr (GstCaps) results =
      gst_gpuvec_setup_route_caps (parts->setup, GST_PAD_SINK, formats);

  if (!gst_caps_is_empty (results)) {
    explain_next_element (parts, results, accepted);
    return;
  }

  /* The chain itself is at fault. Video gets furthest through one. */
  g_autoptr (GstCaps) video = gst_caps_from_string ("video/x-raw,format=RGB");
  g_autoptr (GstCaps) example = gst_caps_intersect (formats, video);
  explain_misfit (parts, example, results, accepted);
}

void
gst_gpuvec_explain_dead_end (const GstGpuvecParts *parts, GstPad *sinkpad,
    GstCaps *suitable, GstCaps *accepted)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (sinkpad);
  g_autoptr (GstCaps) all = peer ? gst_pad_get_pad_template_caps (peer) : NULL;

  /* Untyped input stays on offer, though it could only do what vectors do. If
   * nothing is accepted, the cause lies further down. */
  if (!has_one_media (all) &&
      (gst_caps_is_empty (suitable) ||
          gst_gpuvec_caps_are_untyped (suitable))) {
    if (!gst_caps_is_empty (accepted))
      explain_for_any_input (parts, accepted);
    return;
  }
  if (!all || gst_caps_is_any (all) || gst_caps_can_intersect (all, suitable))
    return;

  g_autoptr (GstCaps) formats =
      gst_gpuvec_setup_formats (parts->setup, GST_PAD_SINK);
  g_autoptr (GstCaps) taken =
      gst_caps_intersect_full (all, formats, GST_CAPS_INTERSECT_FIRST);
  if (!gst_caps_is_empty (taken))
    explain_misfit (parts, taken, suitable, accepted);
}

void
gst_gpuvec_explain_end (const GstGpuvecParts *parts, GstPad *sinkpad)
{
  if (gst_gpuvec_properties_is_streaming (parts->properties) ||
      gst_pad_has_current_caps (sinkpad))
    return;
  /* Sources such as v4l2src ask without a filter, and choose for themselves.
   * Asking them back from inside their query would deadlock playbin. */
  if (!gst_gpuvec_reporter_has_refused (parts->reporter)) {
    g_autoptr (GstCaps) offered = gst_pad_peer_query_caps (sinkpad, NULL);

    gst_caps_unref (gst_pad_query_caps (sinkpad, offered));
  }

  gst_gpuvec_reporter_fail_if_refused (parts->reporter);
}

void
gst_gpuvec_explain_output (const GstGpuvecParts *parts)
{
  g_autoptr (GstCaps) sent = gst_pad_get_current_caps (parts->srcpad);
  GstCaps *result = sent ? sent : gst_gpuvec_setup_offer (parts->setup);

  if (!result || gst_gpuvec_reporter_has_failed (parts->reporter))
    return;

  g_autofree gchar *text = gst_caps_to_string (result);
  const gchar *advice = gst_gpuvec_caps_advise_on_mask (result);
  gst_gpuvec_reporter_warn_once (parts->reporter, GV_ERROR_STREAM,
      "an element downstream does not take the chain's result; %s.\n"
      "Result: %.1000s",
      advice ? advice : "change op, or add a converter", text);
}
