#include "stream/geometry.h"

#define META_NAME "GstGpuvecGeometryMeta"

static const GstMetaInfo *meta_info;

/* With a tag, it would not pass the element that runs a network. */
void
gst_gpuvec_geometry_register (void)
{
  static const gchar *no_tags[] = {NULL};

  meta_info = gst_meta_get_info (META_NAME);
  if (!meta_info)
    meta_info = gst_meta_register_custom (META_NAME, no_tags, NULL, NULL, NULL);
}

gboolean
gst_gpuvec_geometry_is_meta (const GstMeta *meta)
{
  return meta->info == meta_info;
}

/* Whether the output only has more axes further out, as after `stack`. */
static gboolean
is_batch_of_input (const GvPlan *plan)
{
  const GvLayout *input = &plan->inputs[0];

  for (guint depth = 0; depth < input->rank; depth++) {
    if (gv_layout_side (&plan->output, depth) != gv_layout_side (input, depth))
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_gpuvec_geometry_passes (const GvPlan *plan)
{
  const GvAffine *fixed = &plan->mapping.fixed;

  return plan->mapping.kind == GV_MAPPING_NONE && fixed->xx == 1 &&
      fixed->x0 == 0 && fixed->y0 == 0 &&
      (plan->keeps_pixels || is_batch_of_input (plan) ||
          gv_layout_elements (&plan->output) ==
              gv_layout_elements (&plan->inputs[0]));
}

static gboolean
has_side (const GstStructure *fields, const gchar *name, gsize side)
{
  gint own;

  return !gst_structure_get_int (fields, name, &own) || (gsize) own == side;
}

/* Unless it is about another picture than @mapping's source, as it is after a
 * scaler. */
static gboolean
read_meta (GstBuffer *buffer, const GvMapping *mapping, GvAffine *back,
    gint *source_width, gint *source_height)
{
  GstMeta *meta = gst_buffer_get_meta (buffer, meta_info->api);
  const GstStructure *fields =
      meta ? gst_custom_meta_get_structure ((GstCustomMeta *) meta) : NULL;

  return fields && has_side (fields, "width", mapping->source_width) &&
      has_side (fields, "height", mapping->source_height) &&
      gst_structure_get (fields, "xx", G_TYPE_DOUBLE, &back->xx, "xy",
          G_TYPE_DOUBLE, &back->xy, "x0", G_TYPE_DOUBLE, &back->x0, "yx",
          G_TYPE_DOUBLE, &back->yx, "yy", G_TYPE_DOUBLE, &back->yy, "y0",
          G_TYPE_DOUBLE, &back->y0, "source-width", G_TYPE_INT, source_width,
          "source-height", G_TYPE_INT, source_height, NULL);
}

static gint
side_at (const GvLayout *layout, gint depth)
{
  return depth < 0 ? 0 : (gint) gv_layout_side (layout, (guint) depth);
}

void
gst_gpuvec_geometry_add (const GvPlan *plan, const gdouble *params,
    GstBuffer *input, GstBuffer *output)
{
  const GvMapping *mapping = &plan->mapping;
  GvAffine earlier;
  gint width, height;

  if (mapping->kind == GV_MAPPING_UNKNOWN)
    return;

  const gboolean continues =
      read_meta (input, mapping, &earlier, &width, &height);
  if (mapping->kind == GV_MAPPING_NONE &&
      (!continues || mapping->x_depth < 0 || gst_gpuvec_geometry_passes (plan)))
    return;
  if (!continues) {
    earlier = GV_AFFINE_IDENTITY;
    width = (gint) mapping->source_width;
    height = (gint) mapping->source_height;
  }

  const GvAffine back =
      gv_affine_compose (earlier, gv_mapping_at (mapping, params));
  GstMeta *meta = gst_buffer_add_meta (output, meta_info, NULL);
  gst_structure_set (gst_custom_meta_get_structure ((GstCustomMeta *) meta),
      "xx", G_TYPE_DOUBLE, back.xx, "xy", G_TYPE_DOUBLE, back.xy, "x0",
      G_TYPE_DOUBLE, back.x0, "yx", G_TYPE_DOUBLE, back.yx, "yy", G_TYPE_DOUBLE,
      back.yy, "y0", G_TYPE_DOUBLE, back.y0, "source-width", G_TYPE_INT, width,
      "source-height", G_TYPE_INT, height, "width", G_TYPE_INT,
      side_at (&plan->output, mapping->x_depth), "height", G_TYPE_INT,
      side_at (&plan->output, mapping->y_depth), NULL);
}
