#include "element/refusal.h"

#include "caps/caps.h"
#include "element/fit.h"
#include "engine/traits.h"

G_GNUC_PRINTF (2, 3)
static void
refuse (GstGpuvecRunner *runner, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  GError *reason =
      g_error_new_valist (GV_ERROR, GV_ERROR_STREAM, format, arguments);
  va_end (arguments);

  gst_gpuvec_runner_warn_once (runner, GV_ERROR_STREAM, "%s", reason->message);
  GST_OBJECT_LOCK (runner->element);
  g_clear_error (&runner->refusal);
  runner->refusal = reason;
  GST_OBJECT_UNLOCK (runner->element);
}

static const gchar *
advise_on_media (const gchar *media)
{
  static const gchar *const advice[][2] = {
      {"video/x-raw", "put videoconvert before the element"},
      {"audio/x-raw", "put audioconvert before the element"},
      {"video/x-bayer", "put bayer2rgb before the element"},
      {"other/tensor",
          "give the element one static tensor in other/tensors: tensor_demux "
          "picks one "
          "of several, and tensor_converter makes a flexible one static"},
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
    GstGpuvecRunner *runner, GstPad *sinkpad, GstCaps *offered)
{
  if (!gst_pad_is_active (sinkpad) || gst_caps_get_size (offered) == 0)
    return;

  g_autoptr (GstCaps) template = gst_gpuvec_template_caps (GST_PAD_SINK);
  const gint plain = find_plain (offered);
  const GstStructure *first = gst_caps_get_structure (offered, MAX (plain, 0));
  g_autofree gchar *all = gst_caps_to_string (offered);
  g_autofree gchar *format = plain < 0
      ? gst_caps_features_to_string (gst_caps_get_features (offered, 0))
      : name_format (first, template);

  refuse (runner, "%s is not supported for %s; %s.\nOn offer: %.1000s", format,
      runner->mixing ? GST_PAD_NAME (sinkpad) : "the input",
      plain < 0 ? "download the data to system memory first"
                : advise_on_media (gst_structure_get_name (first)),
      all);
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
    gst_structure_fixate_field_nearest_int (structure, "channels",
        (gint) MIN (gv_chain_input_length (chain, GV_MEDIA_AUDIO), G_MAXINT));
  gst_structure_fixate (structure);
  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++) {
    if (gst_structure_has_field (structure, fields[i]))
      gst_caps_set_value (
          layout, fields[i], gst_structure_get_value (structure, fields[i]));
  }
  return gst_caps_is_subset (offered, layout) &&
          gst_gpuvec_caps_to_layout (first, &(GvLayout){0}, NULL)
      ? g_steal_pointer (&first)
      : NULL;
}

static void
explain_misfit (GstGpuvecRunner *runner, GstCaps *offered, GstCaps *suitable,
    GstCaps *accepted)
{
  g_autofree gchar *has = gst_caps_to_string (offered);
  g_autoptr (GError) error = NULL;

  g_rec_mutex_lock (&runner->setup_lock);
  g_autoptr (GstCaps) example =
      runner->chain ? choose_example (offered, runner->chain) : NULL;
  if (example)
    gst_gpuvec_fits (runner, runner->chain, example, accepted, &error);
  g_rec_mutex_unlock (&runner->setup_lock);

  if (error) {
    refuse (runner, "%s\nOn offer: %.1000s", error->message, has);
  } else if (gst_caps_is_empty (suitable)) {
    g_autofree gchar *takes = gst_caps_to_string (accepted);

    refuse (runner,
        "the next element takes nothing that op can give; change op, or add a "
        "converter after the element.\nIt takes: %.1000s",
        takes);
  } else {
    const GstStructure *first = gst_caps_get_structure (offered, 0);
    g_autoptr (GstStructure) bare =
        gst_structure_new_empty (gst_structure_get_name (first));
    const gboolean convertible = is_among (bare, suitable);
    g_autofree gchar *format = name_format (first, suitable);
    g_autofree gchar *needs = gst_caps_to_string (suitable);

    refuse (runner,
        "%s does not suit op, its operands or matrix, and the next element; "
        "change the chain%s%s.\nOn offer: %.1000s\nSuitable: %.1000s",
        format, convertible ? ", or " : "",
        convertible ? advise_on_media (gst_structure_get_name (first)) : "",
        has, needs);
  }
}

void
gst_gpuvec_explain_offer (GstGpuvecRunner *runner, GstPad *sinkpad,
    GstCaps *offered, GstCaps *suitable, GstCaps *accepted)
{
  /* Overlays ask for features that they can do without. */
  if (gst_caps_can_intersect (offered, suitable) || find_plain (offered) < 0)
    return;

  g_autoptr (GstCaps) template = gst_gpuvec_template_caps (GST_PAD_SINK);
  g_autoptr (GstCaps) taken =
      gst_caps_intersect_full (offered, template, GST_CAPS_INTERSECT_FIRST);
  if (gst_caps_is_empty (taken))
    gst_gpuvec_explain_format (runner, sinkpad, offered);
  else
    explain_misfit (runner, taken, suitable, accepted);
}

void
gst_gpuvec_explain_end (GstGpuvecRunner *runner, GstPad *sinkpad)
{
  GST_OBJECT_LOCK (runner->element);
  const gboolean has_begun = runner->streaming;
  const gboolean has_reason = runner->refusal != NULL;
  GST_OBJECT_UNLOCK (runner->element);

  if (has_begun || gst_pad_has_current_caps (sinkpad))
    return;
  /* Sources such as v4l2src ask without a filter, and choose for themselves.
   * Asking them back from inside their query would deadlock playbin. */
  if (!has_reason) {
    g_autoptr (GstCaps) offered = gst_pad_peer_query_caps (sinkpad, NULL);

    gst_caps_unref (gst_pad_query_caps (sinkpad, offered));
  }

  GST_OBJECT_LOCK (runner->element);
  g_autoptr (GError) reason = g_steal_pointer (&runner->refusal);
  GST_OBJECT_UNLOCK (runner->element);
  if (reason)
    gst_gpuvec_runner_fail (runner, reason);
}

void
gst_gpuvec_explain_output (GstGpuvecRunner *runner)
{
  g_autoptr (GstCaps) sent = gst_pad_get_current_caps (runner->srcpad);
  GstCaps *result = sent ? sent : runner->offer;

  if (!result || g_atomic_int_get (&runner->failed))
    return;

  g_autofree gchar *text = gst_caps_to_string (result);
  const gchar *advice = gst_gpuvec_caps_advise_on_mask (result);
  gst_gpuvec_runner_warn_once (runner, GV_ERROR_STREAM,
      "an element downstream does not take the chain's result; %s.\n"
      "Result: %.1000s",
      advice ? advice : "change op, or add a converter", text);
}
