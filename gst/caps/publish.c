#include "caps/publish.h"

#include "caps/tensors.h"

/* tensor_converter passes a size on to video only if it reads uint8. That would
 * also bind gray pixels and samples to 8 bits, but colour has no other type. */
static gboolean
may_be_colour (const GstStructure *structure)
{
  g_autoptr (GstStructure) bytes = gst_structure_new (
      GST_GPUVEC_TENSORS, "types", G_TYPE_STRING, "uint8", NULL);
  GstGpuvecTensor tensor;

  return gst_structure_can_intersect (structure, bytes) &&
      gst_gpuvec_tensor_parse_dimensions (
          &tensor, gst_structure_get_string (structure, "dimensions")) &&
      (tensor.sides[0] == 3 || tensor.sides[0] == 4) && tensor.sides[2] > 1;
}

static void
add_sized (GstCaps *caps, const GstStructure *like, const gchar *dimensions)
{
  GstStructure *sized = gst_structure_copy (like);

  gst_structure_set (sized, "dimensions", G_TYPE_STRING, dimensions, NULL);
  if (!gst_structure_get_string (sized, "types")) {
    if (gst_caps_is_empty (caps) && may_be_colour (sized)) {
      gst_structure_set (sized, "types", G_TYPE_STRING, "uint8", NULL);
      gst_caps_append_structure (caps, gst_structure_copy (sized));
    }
    gst_structure_remove_field (sized, "types");
  }
  gst_caps_append_structure (caps, sized);
}

static void
add_unsized (GstCaps *caps, const GstStructure *like)
{
  GstStructure *open = gst_structure_copy (like);

  if (gst_structure_has_field_typed (open, "num_tensors", G_TYPE_INT))
    gst_structure_remove_field (open, "num_tensors");
  gst_caps_append_structure (caps, open);
}

static void
add_tensors (GstCaps *caps, const GstStructure *structure)
{
  const GValue *dimensions = gst_structure_get_value (structure, "dimensions");

  if (!dimensions) {
    add_unsized (caps, structure);
  } else if (G_VALUE_HOLDS_STRING (dimensions)) {
    add_sized (caps, structure, g_value_get_string (dimensions));
  } else {
    for (guint i = 0; i < gst_value_list_get_size (dimensions); i++)
      add_sized (caps, structure,
          g_value_get_string (gst_value_list_get_value (dimensions, i)));
  }
}

/* FALSE if the count rules out what the strings list. */
static gboolean
agree_on_count (
    GstCapsFeatures *features, GstStructure *structure, gpointer unused)
{
  const gchar *dimensions = gst_structure_get_string (structure, "dimensions");
  const gchar *types = gst_structure_get_string (structure, "types");
  const GValue *allowed = gst_structure_get_value (structure, "num_tensors");
  GValue count = G_VALUE_INIT, list = G_VALUE_INIT;

  if (!gst_structure_has_name (structure, GST_GPUVEC_TENSORS) ||
      !(dimensions || types) || (allowed && gst_value_is_fixed (allowed)))
    return TRUE;
  g_value_set_int (g_value_init (&count, G_TYPE_INT),
      (gint) gst_gpuvec_count_listed (dimensions ? dimensions : types));
  if (allowed && !gst_value_intersect (NULL, allowed, &count))
    return FALSE;

  if (dimensions) {
    gst_structure_take_value (structure, "num_tensors", &count);
  } else {
    /* A list of one is no string, so it needs no count. With one, open
     * dimensions would come out of tensor_transform as empty ones. */
    gst_value_list_append_value (g_value_init (&list, GST_TYPE_LIST),
        gst_structure_get_value (structure, "types"));
    gst_structure_take_value (structure, "types", &list);
  }
  return TRUE;
}

GstCaps *
gst_gpuvec_caps_republish (GstCaps *caps)
{
  caps = gst_caps_make_writable (caps);
  gst_caps_filter_and_map_in_place (caps, agree_on_count, NULL);
  return caps;
}

GstCaps *
gst_gpuvec_caps_publish (const GstCaps *caps)
{
  GstCaps *tensors = gst_caps_new_empty (), *rest = gst_caps_copy (caps);

  for (guint i = 0; i < gst_caps_get_size (rest);) {
    const GstStructure *structure = gst_caps_get_structure (rest, i);

    if (gst_structure_has_name (structure, GST_GPUVEC_TENSORS)) {
      add_tensors (tensors, structure);
      gst_caps_remove_structure (rest, i);
    } else {
      i++;
    }
  }
  gst_caps_append (tensors, rest);
  return gst_gpuvec_caps_republish (tensors);
}

GstCaps *
gst_gpuvec_caps_align (GstCaps **published, GstCaps *given)
{
  GstCaps *filter = given ? gst_caps_ref (given) : NULL;

  for (guint i = 0; filter && i < gst_caps_get_size (filter); i++) {
    const GstStructure *asked = gst_caps_get_structure (filter, i);

    if (!gst_structure_has_name (asked, GST_GPUVEC_TENSORS))
      continue;
    if (gst_structure_has_field_typed (asked, "num_tensors", G_TYPE_UINT)) {
      *published = gst_caps_make_writable (*published);
      for (guint k = 0; k < gst_caps_get_size (*published); k++)
        gst_structure_remove_field (
            gst_caps_get_structure (*published, k), "num_tensors");
    }
    if (gst_structure_has_field (asked, "dimensions") &&
        !gst_structure_has_field (asked, "format")) {
      filter = gst_caps_make_writable (filter);
      gst_structure_set (gst_caps_get_structure (filter, i), "format",
          G_TYPE_STRING, "static", NULL);
    }
  }
  return filter;
}
