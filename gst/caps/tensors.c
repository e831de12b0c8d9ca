#include "caps/tensors.h"

#include <string.h>

#include "caps/formats.h"

/* gst-launch needs no quotes around the second. */
#define SEPARATORS ",."

guint
gst_gpuvec_count_listed (const gchar *text)
{
  guint count = text != NULL;

  for (; text && *text; text++)
    count += strchr (SEPARATORS, *text) != NULL;
  return count;
}

static const GstStructure *
tensors_of (const GstCaps *caps)
{
  const GstStructure *structure = caps && gst_caps_get_size (caps)
      ? gst_caps_get_structure (caps, 0)
      : NULL;

  return structure && gst_structure_has_name (structure, GST_GPUVEC_TENSORS)
      ? structure
      : NULL;
}

GstGpuvecForm
gst_gpuvec_caps_form (const GstCaps *caps)
{
  const GstStructure *tensors = tensors_of (caps);

  if (tensors &&
      g_strcmp0 (gst_structure_get_string (tensors, "format"), "flexible") == 0)
    return GST_GPUVEC_FORM_FLEXIBLE;
  return caps && gst_caps_get_size (caps) &&
          gst_structure_has_name (
              gst_caps_get_structure (caps, 0), GST_GPUVEC_UNTYPED)
      ? GST_GPUVEC_FORM_BYTES
      : GST_GPUVEC_FORM_PLAIN;
}

static gint
stated_count (const GstStructure *structure)
{
  gint count = (gint) gst_gpuvec_count_listed (
      gst_structure_get_string (structure, "types"));

  gst_structure_get_int (structure, "num_tensors", &count);
  return count;
}

gboolean
gst_gpuvec_caps_are_bundles (const GstCaps *caps)
{
  const GstStructure *tensors = tensors_of (caps);

  return tensors &&
      (stated_count (tensors) > 1 ||
          gst_gpuvec_caps_form (caps) == GST_GPUVEC_FORM_FLEXIBLE);
}

static GStrv
split_list (const GstStructure *structure, const gchar *field)
{
  const gchar *text = gst_structure_get_string (structure, field);

  return g_strsplit_set (text ? text : "", SEPARATORS, -1);
}

static GArray *
parse_tensors (const GstStructure *structure)
{
  g_auto (GStrv) types = split_list (structure, "types");
  g_auto (GStrv) dimensions = split_list (structure, "dimensions");
  g_autoptr (GArray) tensors = gst_gpuvec_tensors_new ();
  const gint count = stated_count (structure);

  if (count < 1 || count > GST_GPUVEC_MAX_TENSORS ||
      g_strv_length (types) != (guint) count ||
      g_strv_length (dimensions) != (guint) count)
    return NULL;
  for (gint i = 0; i < count; i++) {
    GstGpuvecTensor tensor = {0};

    if (!gst_gpuvec_tensor_type_from_name (
            g_strstrip (types[i]), &tensor.type) ||
        !gst_gpuvec_tensor_parse_dimensions (&tensor, dimensions[i]))
      return NULL;
    g_array_append_val (tensors, tensor);
  }
  return g_steal_pointer (&tensors);
}

GArray *
gst_gpuvec_caps_to_tensors (const GstCaps *caps, GError **error)
{
  GArray *tensors = parse_tensors (gst_caps_get_structure (caps, 0));

  if (tensors)
    return tensors;

  g_autofree gchar *text = gst_caps_to_string (caps);
  gv_fail (error, GV_ERROR_STREAM,
      "the caps %.1000s do not describe their tensors; give a type and "
      "dimensions for each of up to %d, as in num_tensors=2,"
      "types=uint8.float32,dimensions=(string)3:8:6.4",
      text, GST_GPUVEC_MAX_TENSORS);
  return NULL;
}

GstCaps *
gst_gpuvec_caps_for_tensors (const GArray *tensors, const GstCaps *like)
{
  g_autoptr (GString) types = g_string_new (NULL);
  g_autoptr (GString) dimensions = g_string_new (NULL);
  GstCaps *caps = gst_caps_copy_nth (like, 0);

  for (guint i = 0; i < tensors->len; i++) {
    GstGpuvecTensor tensor = *gst_gpuvec_tensor_at (tensors, i);

    gst_gpuvec_tensor_extend (&tensor, GST_GPUVEC_USUAL_TENSOR_RANK);

    g_autofree gchar *sides = gst_gpuvec_tensor_dimensions (&tensor);
    g_string_append_printf (
        types, "%s%s", i ? "," : "", gst_gpuvec_tensor_type_name (tensor.type));
    g_string_append_printf (dimensions, "%s%s", i ? "," : "", sides);
  }
  gst_caps_set_simple (caps, "num_tensors", G_TYPE_INT, (gint) tensors->len,
      "types", G_TYPE_STRING, types->str, "dimensions", G_TYPE_STRING,
      dimensions->str, NULL);
  if (!gst_structure_has_field (gst_caps_get_structure (caps, 0), "framerate"))
    gst_caps_set_simple (caps, "framerate", GST_TYPE_FRACTION, 0, 1, NULL);
  return caps;
}

/* @own with the strings of @other, or NULL if those mean other tensors. */
static GstStructure *
respell (
    const GstStructure *own, const GArray *tensors, const GstStructure *other)
{
  static const gchar *const fields[] = {"types", "dimensions"};
  g_autoptr (GstStructure) spelt = gst_structure_copy (own);

  for (gsize i = 0; i < G_N_ELEMENTS (fields); i++) {
    const GValue *value = gst_structure_get_value (other, fields[i]);

    if (value && GST_VALUE_HOLDS_LIST (value) &&
        gst_value_list_get_size (value))
      value = gst_value_list_get_value (value, 0);
    if (value)
      gst_structure_set_value (spelt, fields[i], value);
  }

  g_autoptr (GArray) meant = parse_tensors (spelt);
  return meant && gst_gpuvec_tensors_equal (meant, tensors)
      ? g_steal_pointer (&spelt)
      : NULL;
}

GstCaps *
gst_gpuvec_caps_offer_tensors (
    const GArray *tensors, const GstCaps *input, const GstCaps *accepted)
{
  GstCaps *offer = gst_gpuvec_caps_for_tensors (tensors, input);

  gst_caps_set_simple (offer, "format", G_TYPE_STRING, "static", NULL);
  for (guint i = 0; i < gst_caps_get_size (accepted); i++) {
    GstStructure *spelt = respell (gst_caps_get_structure (offer, 0), tensors,
        gst_caps_get_structure (accepted, i));

    if (spelt)
      offer = gst_caps_merge_structure (offer, spelt);
  }
  return offer;
}
