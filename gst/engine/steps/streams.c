#include "engine/steps/streams.h"

#define ALPHA 3

/* Every format has its colours side by side, rising or falling. */
static gint64
colour_step (const GvLayout *video)
{
  return gv_layout_length (video) > 1 ? video->order[1] - video->order[0] : 0;
}

/* Component @first and those after it, on a grid of (item, H, W, components).
 */
static guint
unpack_video (GvBuilder *builder, guint input, guint first, gsize components)
{
  const GvLayout *video = &builder->plan->inputs[input];
  GvStage *interrupted = builder->stage;

  gv_build_open_implied (
      builder, (GvGrid){4, {1, video->shape[0], video->shape[1], components}});

  const GvValue value = gv_build_op (builder,
      &(GvOp){GV_OP_LOAD, video->type, .slot = input, .row = gv_index_along (1),
          .element = {video->order[first],
              {0, 0, video->pixel_length, colour_step (video)}}});
  const guint slot = gv_build_finish (builder, &value, 1);

  builder->stage = interrupted;
  return slot;
}

guint
gv_streams_unpack (GvBuilder *builder, guint input)
{
  const GvLayout *layout = &builder->plan->inputs[input];
  GvSlot *slot = gv_plan_slot (builder->plan, input);

  slot->type = layout->type;
  builder->plan->item_size[input] = gv_layout_item_size (layout);
  if (layout->media != GV_MEDIA_VIDEO) {
    slot->count = gv_layout_elements (layout);
    return input;
  }

  slot->count = layout->shape[1] * layout->pixel_length;
  slot->n_rows = layout->shape[0];
  if (!builder->tight_inputs[input]) {
    builder->tight_inputs[input] =
        unpack_video (builder, input, 0, gv_layout_length (layout));
  }
  return builder->tight_inputs[input];
}

void
gv_streams_begin (GvBuilder *builder)
{
  builder->after = builder->plan->inputs[0];
  builder->value = gv_streams_unpack (builder, 0);
  if (builder->after.media == GV_MEDIA_VIDEO &&
      builder->after.pixel_length > ALPHA)
    builder->alpha = unpack_video (builder, 0, ALPHA, 1);
}

static GvIndex
pixel_index (const GvBuilder *builder, gint64 first)
{
  const GvLayout *video = &builder->plan->output;
  const gint64 row =
      (gint64) (gv_layout_default_stride (video) / gv_types[video->type].size);

  return (GvIndex){
      first, {row * (gint64) video->shape[0], row, video->pixel_length, 1}};
}

static void
pack_with_alpha (GvBuilder *builder)
{
  const GvLayout *video = &builder->plan->output;
  const gsize alpha_sides[] = {video->shape[0], video->shape[1], 1};

  gv_build_open_implied (builder, gv_grid_over (video, TRUE));
  for (guint c = 0; c <= ALPHA; c++) {
    const guint slot = c == ALPHA ? builder->alpha : builder->value;
    const GvIndex index = gv_build_index (
        builder, slot, c == ALPHA ? alpha_sides : video->shape, c);

    gv_build_store (builder, GV_SLOT_OUTPUT,
        pixel_index (builder, video->order[c]),
        gv_build_load (builder, slot, index));
  }
}

/* It stores in the order of memory, so that BGR to BGR is one long run. */
static void
pack_in_order (GvBuilder *builder)
{
  const GvLayout *output = &builder->plan->output;
  const gboolean is_video = output->media == GV_MEDIA_VIDEO;

  gv_build_open_implied (builder, gv_grid_over (output, FALSE));

  const GvIndex flat = gv_index_flat (&builder->stage->grid);
  GvIndex from = flat;
  if (is_video) {
    from.first = output->order[0];
    from.steps[3] = colour_step (output);
  }
  gv_build_store (builder, GV_SLOT_OUTPUT,
      is_video ? pixel_index (builder, 0) : flat,
      gv_build_load (builder, builder->value, from));
}

void
gv_streams_end (GvBuilder *builder)
{
  GvPlan *plan = builder->plan;
  GvSlot *slot = gv_plan_slot (plan, GV_SLOT_OUTPUT);

  plan->output = gv_layout_leaving (&builder->after, &plan->inputs[0]);
  plan->item_size[GV_SLOT_OUTPUT] = gv_layout_item_size (&plan->output);
  slot->type = plan->output.type;
  slot->count = plan->item_size[GV_SLOT_OUTPUT] / gv_types[slot->type].size;

  if (plan->output.media == GV_MEDIA_VIDEO && plan->output.pixel_length > ALPHA)
    pack_with_alpha (builder);
  else
    pack_in_order (builder);
  gv_build_close (builder);
}
