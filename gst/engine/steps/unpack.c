#include "engine/steps/unpack.h"

#include "engine/steps/samples.h"

/* Every format has its colours side by side, rising or falling. */
static gint64
colour_step (const GvLayout *video)
{
  return gv_layout_length (video) > 1 ? video->order[1] - video->order[0] : 0;
}

/* Component @first and those after it, on a grid of (item, H, W, components).
 */
static guint
unpack_video (GvBuilder *builder, guint first, gsize components)
{
  const GvLayout *video = &builder->after;

  gv_build_open_implied (
      builder, (GvGrid){4, {1, video->shape[0], video->shape[1], components}});

  const GvValue value = gv_build_op (builder,
      &(GvOp){GV_OP_LOAD, video->type, .slot = builder->input,
          .row = gv_index_along (1),
          .element = {video->order[first],
              {0, 0, video->pixel_length, colour_step (video)}}});
  return gv_build_finish (builder, &value, 1);
}

static guint
unpack_big_endian (GvBuilder *builder)
{
  GvOp load = {GV_OP_LOAD, GV_TYPE_U8, .slot = builder->input,
      .row = gv_index_along (1), .element = {0, {0, 0, 2}}};

  gv_build_open_implied (builder, gv_grid_over (&builder->after, TRUE));

  GvValue value = gv_build_op (builder, &load);
  value = gv_build_pair (
      builder, GV_MATH_MUL, value, gv_build_whole (builder, 256));
  load.element.first = 1;
  value =
      gv_build_pair (builder, GV_MATH_ADD, value, gv_build_op (builder, &load));
  value = gv_build_cast (builder, value, GV_TYPE_U16);
  return gv_build_finish (builder, &value, 1);
}

static void
describe_planes (GvPlan *plan, guint input)
{
  const GvLayout *video = &plan->inputs[input];
  const GvType type = video->encoding.is_big_endian ? GV_TYPE_U8 : video->type;

  for (guint i = 0; i < gv_layout_n_planes (video); i++) {
    const GvPlane plane = gv_layout_plane (video, i);

    *gv_plan_slot (plan, gv_plane_slot (input, i)) = (GvSlot){GV_SLOT_STREAM,
        type, plane.row_size / gv_types[type].size, plane.n_rows};
  }
}

void
gv_unpack_input (GvBuilder *builder)
{
  GvPlan *plan = builder->plan;
  const guint input = builder->input;
  const GvLayout *layout = &plan->inputs[input];

  builder->after = *layout;
  builder->value = input;
  plan->item_size[input] = gv_layout_item_size (layout);
  if (layout->media != GV_MEDIA_VIDEO) {
    *gv_plan_slot (plan, input) = gv_samples_slot (layout);
    builder->after.samples = GV_SAMPLES_PLAIN;
    if (layout->samples)
      builder->value = gv_samples_unpack (builder, layout->samples);
    return;
  }

  describe_planes (plan, input);
  if (layout->encoding.is_big_endian)
    builder->value = unpack_big_endian (builder);
  else if (layout->pixel_length > 0)
    builder->value = unpack_video (builder, 0, gv_layout_length (layout));
  if (gv_build_has_alpha (builder))
    builder->alpha = unpack_video (builder, GV_ALPHA, 1);
}
