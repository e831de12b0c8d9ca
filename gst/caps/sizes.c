#include "caps/sizes.h"

#include "caps/caps.h"
#include "tensors/tensor.h"

/* By their depth, from the vector's. */
static const gchar *const size_fields[] = {NULL, "width", "height"};

const gchar *
gst_gpuvec_size_field (guint depth)
{
  return size_fields[depth];
}

void
gst_gpuvec_set_side (GstStructure *structure, const gchar *field, gsize side)
{
  if (field && gv_side_is_known (side))
    gst_structure_set (
        structure, field, G_TYPE_INT, (gint) MIN (side, G_MAXINT), NULL);
}

/* The field of video input that the output's axis @depth has the side of. */
static const gchar *
input_field_of (const GvForecast *forecast, guint depth)
{
  const gsize side = gv_layout_side (&forecast->layout, depth);

  for (guint own = 1; own <= 2; own++) {
    if (side == GV_SIDE_OF_INPUT (own))
      return size_fields[own];
  }
  return NULL;
}

/* A crop may have narrowed the side already. */
static gboolean
narrow_side (GstStructure *structure, const gchar *field, const GValue *side)
{
  GValue both = G_VALUE_INIT;

  if (!gst_value_intersect (
          &both, side, gst_structure_get_value (structure, field)))
    return FALSE;
  gst_structure_take_value (structure, field, &both);
  return TRUE;
}

gboolean
gst_gpuvec_carry_frame_size (const GvForecast *forecast, gboolean forward,
    const GstStructure *from, GstStructure *to)
{
  for (guint depth = 1; depth <= 2; depth++) {
    const gchar *in = input_field_of (forecast, depth),
                *out = size_fields[depth];

    if (in &&
        !narrow_side (to, forward ? out : in,
            gst_structure_get_value (from, forward ? in : out)))
      return FALSE;
  }
  return TRUE;
}

static gboolean
read_dimensions (const GstStructure *structure, GvLayout *layout)
{
  GstGpuvecTensor tensor = {0};

  if (!gst_gpuvec_tensor_parse_dimensions (
          &tensor, gst_structure_get_string (structure, "dimensions")))
    return FALSE;
  *layout = gst_gpuvec_tensor_layout (&tensor);
  return TRUE;
}

void
gst_gpuvec_size_tensor_for_tensor (
    const GvForecast *forecast, const GstStructure *output, GstStructure *input)
{
  const GvLayout *result = &forecast->layout;
  GvLayout wanted, needed = {.rank = GV_MAX_RANK};

  if (!read_dimensions (output, &wanted))
    return;
  for (guint own = 0; own < GV_MAX_RANK; own++) {
    gsize side = own == 0 ? forecast->input_length : 0;

    for (guint depth = 0; depth < result->rank; depth++) {
      if (gv_layout_side (result, depth) == GV_SIDE_OF_INPUT (own))
        side = gv_layout_side (&wanted, depth);
    }
    if (!side)
      return;
    needed.shape[GV_MAX_RANK - 1 - own] = side;
  }
  gst_gpuvec_set_dimensions (input, &needed);
}

gboolean
gst_gpuvec_size_frame_for_tensor (
    const GvForecast *forecast, const GstStructure *tensor, GstStructure *video)
{
  GvLayout wanted;

  if (!read_dimensions (tensor, &wanted))
    return TRUE;
  for (guint depth = 0; depth < forecast->layout.rank; depth++) {
    const gsize own = gv_layout_side (&forecast->layout, depth);
    const gsize side = gv_layout_side (&wanted, depth);
    const gchar *field = input_field_of (forecast, depth);

    if (field ? side > G_MAXINT
              : !forecast->remixes && gv_side_is_known (own) && own != side)
      return FALSE;
    gst_gpuvec_set_side (video, field, side);
  }
  return TRUE;
}
