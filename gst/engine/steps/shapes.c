/* The steps that move elements, or only number them anew. */
#include "engine/steps/axes.h"

#include <string.h>

/* New axis i of the innermost @count is their old axis @from[i]. */
typedef struct {
  guint count;
  guint from[GV_MAX_RANK];
} Order;

static gboolean
make_tensor (GvForecast *forecast, GError **error)
{
  if (!gv_layout_is_framed (&forecast->layout))
    return gv_fail (error, GV_ERROR_STREAM,
        "it needs video or tensors, and the input is %s; remove the step, or "
        "put a reshape before it",
        forecast->layout.media == GV_MEDIA_AUDIO ? "audio" : "vectors");
  gv_forecast_make_tensor (forecast);
  return TRUE;
}

static GvIndex
tight_index (const GvLayout *layout)
{
  const GvGrid grid = gv_grid_over (layout, FALSE);

  return gv_index_flat (&grid);
}

static gboolean
shape_tensor (const GvStep *step, GvForecast *forecast, GError **error)
{
  return make_tensor (forecast, error);
}

static gboolean
shape_flatten (const GvStep *step, GvForecast *forecast, GError **error)
{
  const gsize count = gv_count_known_elements (&forecast->layout);

  forecast->layout.rank = 1;
  gv_forecast_set_length (forecast, count);
  return make_tensor (forecast, error);
}

static gint64
whole_at (const GvStep *step, guint index)
{
  return gv_operand_number (step->operands->pdata[index], 0).integer;
}

static gboolean
check_reshape (const GvStep *step, GError **error)
{
  guint n_open = 0, n_empty = 0;

  for (guint i = 0; i < step->operands->len; i++) {
    n_open += whole_at (step, i) < 0;
    n_empty += whole_at (step, i) == 0;
  }
  if (step->operands->len > GV_MAX_RANK || n_open > 1 || n_empty > 0)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "write up to %d sides, each at least 1; one of them may be -1",
        GV_MAX_RANK);
  return TRUE;
}

static gboolean
shape_reshape (const GvStep *step, GvForecast *forecast, GError **error)
{
  const GvLayout before = forecast->layout;
  const gsize count = gv_count_known_elements (&before);
  GvLayout *layout = &forecast->layout;
  gsize *open = NULL;

  layout->rank = step->operands->len;
  for (guint axis = 0; axis < layout->rank; axis++) {
    layout->shape[axis] = (gsize) ABS (whole_at (step, axis));
    if (whole_at (step, axis) < 0)
      open = &layout->shape[axis];
  }

  const gsize given = gv_count_known_elements (layout);
  if (count && (open && given ? count % given != 0 : count != given)) {
    g_autofree gchar *has = gv_layout_to_string (&before);

    return gv_fail (error, GV_ERROR_STREAM,
        "%s has %zu element%s, and the sides must multiply to as many; change "
        "them, or the input's caps or `length`",
        has, count, count == 1 ? "" : "s");
  }
  if (!open && given && before.media == GV_MEDIA_VECTORS)
    gv_forecast_imply_length (forecast, given);
  if (open)
    *open = given ? count / given : GV_SIDE_UNKNOWN;
  gv_forecast_set_length (forecast, gv_layout_length (layout));
  gv_forecast_make_tensor (forecast);
  return TRUE;
}

static gboolean
check_transpose (const GvStep *step, GError **error)
{
  const guint count = step->operands->len;
  guint seen = 0;

  for (guint i = 0; i < count; i++)
    seen |= 1U << whole_at (step, i);
  if (count > GV_MAX_RANK || seen != (1U << count) - 1)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "N numbers must be 0 to N - 1, each once; transpose:1:2:0 makes "
        "(C, H, W) into (H, W, C)");
  return TRUE;
}

static gboolean
shape_order (Order order, GvForecast *forecast, GError **error)
{
  GvLayout *layout = &forecast->layout;
  gsize old[GV_MAX_RANK];

  gv_layout_extend (layout, order.count);

  gsize *inner = layout->shape + layout->rank - order.count;
  memcpy (old, inner, order.count * sizeof *old);
  for (guint i = 0; i < order.count; i++)
    inner[i] = old[order.from[i]];
  forecast->infers = FALSE;
  return make_tensor (forecast, error);
}

/* Where the axis at @depth, if there is one, is afterwards. */
static gint
new_depth (Order order, gint depth)
{
  const gint last = (gint) order.count - 1;

  for (gint i = 0; i <= last; i++) {
    if (last - (gint) order.from[i] == depth)
      return last - i;
  }
  return depth;
}

static void
write_order (Order order, GvBuilder *builder)
{
  GvMapping *mapping = &builder->plan->mapping;
  const guint first = 1 + builder->after.rank - order.count;
  GvLayout before = builder->before;

  gv_layout_extend (&before, order.count);

  const GvIndex tight = tight_index (&before);
  GvIndex index = tight;
  for (guint i = 0; i < order.count; i++)
    index.steps[first + i] = tight.steps[first + order.from[i]];
  gv_build_open (builder, GV_STAGE_LOOP, gv_grid_over (&builder->after, FALSE));
  builder->value = gv_build_copy (builder, builder->value, index);
  gv_mapping_set_axes (mapping, new_depth (order, mapping->x_depth),
      new_depth (order, mapping->y_depth));
}

static Order
written_order (const GvStep *step)
{
  Order order = {step->operands->len ? step->operands->len : 2, {1, 0}};

  for (guint i = 0; i < step->operands->len; i++)
    order.from[i] = (guint) whole_at (step, i);
  return order;
}

static gboolean
shape_transpose (const GvStep *step, GvForecast *forecast, GError **error)
{
  return shape_order (written_order (step), forecast, error);
}

static void
write_transpose (const GvStep *step, GvBuilder *builder)
{
  write_order (written_order (step), builder);
}

static const Order planes_first = {3, {2, 0, 1}};

static gboolean
shape_planar (const GvStep *step, GvForecast *forecast, GError **error)
{
  return shape_order (planes_first, forecast, error);
}

static void
write_planar (const GvStep *step, GvBuilder *builder)
{
  write_order (planes_first, builder);
}

enum {
  FROM,
  TO,
  AXIS
};

/* As in Python, an end may count from the back, or lie outside. */
static gint64
slice_end (const GvStep *step, guint parameter, gsize side)
{
  const gint64 length = (gint64) side;
  const gint64 end =
      gv_step_whole (step, parameter, parameter == TO ? length : 0);

  return CLAMP (end < 0 ? end + length : end, 0, length);
}

static gboolean
shape_slice (const GvStep *step, GvForecast *forecast, GError **error)
{
  const gint64 axis = gv_step_whole (step, AXIS, -1);
  GvLayout *layout = &forecast->layout;

  if (axis == -1)
    gv_forecast_imply_element (
        forecast, MAX (gv_step_whole (step, FROM, 0), 0));
  forecast->infers = FALSE;
  if (!gv_axis_check (axis, "axis=", layout, error))
    return FALSE;
  if (axis >= 0)
    return TRUE;
  gv_layout_extend (layout, (guint) -axis);

  gsize *side = &layout->shape[layout->rank + axis];
  forecast->remixes |= axis == -1;
  gv_forecast_forget_pattern (forecast);
  if (!gv_side_is_known (*side)) {
    *side = GV_SIDE_UNKNOWN;
    return TRUE;
  }

  const gint64 length =
      slice_end (step, TO, *side) - slice_end (step, FROM, *side);
  if (length <= 0)
    return gv_fail (error, GV_ERROR_STREAM,
        "it leaves nothing of the %zu along axis %d; FROM counts from 0, and "
        "TO is the first that is left out",
        *side, (gint) axis);
  *side = (gsize) length;
  return TRUE;
}

static GvIndex
sliced_index (const GvStep *step, GvLayout layout)
{
  const gint64 axis = gv_step_whole (step, AXIS, -1);

  gv_layout_extend (&layout, (guint) -axis);

  GvIndex index = tight_index (&layout);
  index.first = slice_end (step, FROM, layout.shape[layout.rank + axis]) *
      index.steps[1 + layout.rank + axis];
  return index;
}

static void
write_slice (const GvStep *step, GvBuilder *builder)
{
  const guint depth = (guint) (-1 - gv_step_whole (step, AXIS, -1));
  GvLayout alpha = builder->before;

  gv_mapping_slice (&builder->plan->mapping, depth,
      (gsize) slice_end (step, FROM, gv_layout_side (&builder->before, depth)));
  gv_build_open (builder, GV_STAGE_LOOP, gv_grid_over (&builder->after, FALSE));
  builder->value = gv_build_copy (
      builder, builder->value, sliced_index (step, builder->before));

  if (gv_build_has_alpha (builder) && depth > 0) {
    alpha.shape[2] = 1;
    gv_build_open_implied (builder, gv_grid_over (&builder->after, TRUE));
    builder->alpha =
        gv_build_copy (builder, builder->alpha, sliced_index (step, alpha));
  }
}

static const GvParameter axes[] = {
    {"AXIS", GV_TAKES_WHOLE, GV_REPEATED, 0, GV_MAX_RANK - 1}, {NULL}};
static const GvParameter sides[] = {
    {"SIDE", GV_TAKES_WHOLE, GV_REQUIRED, -1, GV_MAX_JOB_ELEMENTS},
    {"SIDE", GV_TAKES_WHOLE, GV_REPEATED, -1, GV_MAX_JOB_ELEMENTS}, {NULL}};
static const GvParameter ends[] = {
    [FROM] = {"FROM", GV_TAKES_END},
    [TO] = {"TO", GV_TAKES_END},
    [AXIS] = {"axis", GV_TAKES_WHOLE, GV_KEY, -GV_MAX_RANK, GV_MAX_RANK},
    {NULL},
};

#define MOVES (GV_STEP_ONLY_MOVES | GV_STEP_TRACKS_AXES)

const GvStepInfo gv_shape_steps[] = {
    {"tensor", NULL, GV_STEP_ONLY_MOVES, shape_tensor},
    {"planar", NULL, MOVES, shape_planar, write_planar},
    {"flatten", NULL, GV_STEP_ONLY_MOVES, shape_flatten},
    {"transpose", axes, MOVES, shape_transpose, write_transpose,
        .check = check_transpose},
    {"reshape", sides, GV_STEP_ONLY_MOVES, shape_reshape,
        .check = check_reshape},
    {"slice", ends, MOVES, shape_slice, write_slice},
    {NULL},
};
