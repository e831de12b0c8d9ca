#include "engine/steps/axes.h"

gboolean
gv_axis_check (
    gint64 axis, const gchar *key, const GvLayout *layout, GError **error)
{
  const gint64 rank = layout->rank;
  const gboolean is_known = gv_count_known_elements (layout) > 0;
  g_autofree gchar *value = NULL;

  /* A forecast cannot tell how many axes a tensor has. */
  if (axis < 0 ? layout->media == GV_MEDIA_TENSOR || -axis <= rank : !is_known)
    return TRUE;
  if (!gv_layout_is_framed (layout))
    return gv_fail (error, GV_ERROR_STREAM,
        "one vector or sample has no axis %d, and time is no axis; write %s-1 "
        "for its elements",
        (gint) axis, key);
  value = is_known ? gv_layout_to_string (layout) : g_strdup ("the input");
  if (axis >= 0 && axis < rank)
    return gv_fail (error, GV_ERROR_STREAM,
        "axes count from the innermost, which is -1; for axis %d of %s, write "
        "%s%d",
        (gint) axis, value, key, (gint) (axis - rank));
  return gv_fail (error, GV_ERROR_STREAM,
      "%s has no axis %d; write -1 for the vector, or down to %d", value,
      (gint) axis, (gint) -rank);
}

/* An operand without a number is `all`. */
static GvAxes
axes_of (const GvOperand *operand)
{
  if (!operand->numbers)
    return GV_AXES_ALL;

  const gint64 axis = gv_operand_number (operand, 0).integer;
  return axis < 0 ? 1U << (-1 - axis) : 0;
}

gboolean
gv_axes_check_step (const GvStep *step, GError **error)
{
  GvAxes seen = 0;

  for (guint i = 0; i < step->operands->len; i++) {
    if (seen & axes_of (step->operands->pdata[i]))
      return gv_fail (
          error, GV_ERROR_SETTINGS, "write each axis once, or `all` alone");
    seen |= axes_of (step->operands->pdata[i]);
  }
  return TRUE;
}

GvAxes
gv_axes_of_step (const GvStep *step)
{
  GvAxes axes = 0;

  for (guint i = 0; i < step->operands->len; i++)
    axes |= axes_of (step->operands->pdata[i]);
  return axes ? axes : GV_AXES_VECTOR;
}

gboolean
gv_axes_check (const GvStep *step, const GvLayout *layout, GError **error)
{
  for (guint i = 0; i < step->operands->len; i++) {
    const GvOperand *axis = step->operands->pdata[i];

    if (axis->numbers &&
        !gv_axis_check (gv_operand_number (axis, 0).integer, "", layout, error))
      return FALSE;
  }
  return TRUE;
}

gboolean
gv_axes_are_channels (GvAxes axes, const GvLayout *layout)
{
  return layout->media == GV_MEDIA_AUDIO ||
      (layout->media == GV_MEDIA_VIDEO && axes == GV_AXES_VECTOR);
}

void
gv_axes_drop (GvAxes axes, GvForecast *forecast)
{
  const GvLayout before = forecast->layout;
  GvLayout *layout = &forecast->layout;

  if (!gv_layout_is_framed (&before) || gv_axes_are_channels (axes, &before)) {
    gv_forecast_set_length (forecast, 1);
    return;
  }

  layout->rank = 0;
  for (guint depth = before.rank; depth-- > 0;) {
    if (!(axes & 1U << depth))
      layout->shape[layout->rank++] = gv_layout_side (&before, depth);
  }
  /* A forecast's tensor keeps all the axes that it could have. */
  gv_layout_extend (
      layout, layout->rank && before.rank == GV_MAX_RANK ? GV_MAX_RANK : 1);
  layout->is_bgr &= !(axes & GV_AXES_VECTOR);
  forecast->infers = FALSE;
  gv_forecast_make_tensor (forecast);
}

static gint
depth_after (GvAxes axes, gint depth)
{
  if (depth < 0 || axes & 1U << depth)
    return -1;
  return depth - __builtin_popcount (axes & ((1U << depth) - 1));
}

void
gv_axes_follow_drop (GvAxes axes, GvBuilder *builder)
{
  GvMapping *mapping = &builder->plan->mapping;
  const gint x = depth_after (axes, mapping->x_depth);
  const gint y = depth_after (axes, mapping->y_depth);

  if (gv_axes_are_channels (axes, &builder->before))
    return;
  if (x < 0 || y < 0)
    gv_mapping_set_axes (mapping, -1, -1);
  else
    gv_mapping_set_axes (mapping, x, y);
}
