#include "engine/steps/pack.h"

#include "engine/steps/samples.h"
#include "engine/steps/subsample.h"
#include "engine/steps/yuv.h"

/* Where the output has the value's component @c. */
static gint64
place_of (const GvBuilder *builder, guint c)
{
  const GvLayout *video = &builder->plan->output;

  return video
      ->order[builder->after.is_bgr && gv_layout_length (video) == 3 ? 2 - c
                                                                     : c];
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

/* Filler never becomes alpha. */
static GvValue
load_alpha (GvBuilder *builder)
{
  const GvLayout *video = &builder->plan->output;
  const gsize sides[] = {video->shape[0], video->shape[1], 1};

  if (!gv_build_has_alpha (builder) ||
      (video->has_alpha && !builder->after.has_alpha))
    return gv_build_whole (builder, G_MAXUINT8);
  return gv_build_load (builder, builder->alpha,
      gv_build_index (builder, builder->alpha, sides, 0));
}

static void
pack_with_alpha (GvBuilder *builder)
{
  const GvLayout *video = &builder->plan->output;

  gv_build_open_implied (builder, gv_grid_over (video, TRUE));
  for (guint c = 0; c < GV_ALPHA; c++) {
    gv_build_store (builder, GV_SLOT_OUTPUT,
        pixel_index (builder, place_of (builder, c)),
        gv_build_load (builder, builder->value,
            gv_build_index (builder, builder->value, video->shape, c)));
  }
  gv_build_store (builder, GV_SLOT_OUTPUT,
      pixel_index (builder, video->order[GV_ALPHA]), load_alpha (builder));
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
  if (is_video && place_of (builder, 0) > 0) {
    from.first = place_of (builder, 0);
    from.steps[3] = -1;
  }
  gv_build_store (builder, GV_SLOT_OUTPUT,
      is_video ? pixel_index (builder, 0) : flat,
      gv_build_load (builder, builder->value, from));
}

/* Undoes `unit`. */
static void
scale_back (GvBuilder *builder)
{
  const GvLayout *input = &builder->plan->inputs[0];
  const GvLayout *output = &builder->plan->output;
  const gdouble scale =
      gv_layout_full_scale (output->type == input->type ? input : output);
  const GvType domain = gv_types[builder->after.type].domain;
  GvValue value = gv_build_cast (
      builder, gv_build_open_each (builder, builder->value), domain);

  value = gv_build_pair (builder, GV_MATH_MUL, value,
      gv_build_number (
          builder, (GvNumber){GV_NUMBER_REAL, .real = scale}, domain));
  builder->value = gv_build_finish (builder, &value, 1);
}

static void
choose_output (GvBuilder *builder, const GvLayout *wanted)
{
  GvPlan *plan = builder->plan;

  plan->output = gv_layout_leaving (&builder->after, &plan->inputs[0]);
  plan->may_convert &= plan->output.media == GV_MEDIA_VIDEO &&
      gv_layout_length (&plan->output) == 3;
  plan->may_convert |= plan->output.media == GV_MEDIA_AUDIO &&
      (plan->output.type == GV_TYPE_I32 || plan->output.samples);
  if (wanted->rank == 0)
    return;

  if (!plan->may_convert || !gv_layout_same_shape (wanted, &plan->output))
    gv_build_fail (
        builder, "the result cannot leave in the format that is asked for");
  else if (wanted->encoding.fields != GV_FIELDS_NEVER &&
      wanted->shape[0] % 4 != 0)
    gv_build_fail (builder,
        "interlaced 4:2:0 output needs a height that is a multiple of 4; put "
        "videoconvert after the element");
  else
    plan->output = *wanted;
}

void
gv_pack_output (GvBuilder *builder, const GvLayout *wanted)
{
  GvPlan *plan = builder->plan;
  const GvLayout *output = &plan->output;

  choose_output (builder, wanted);
  plan->item_size[GV_SLOT_OUTPUT] = gv_layout_item_size (output);
  *gv_plan_slot (plan, GV_SLOT_OUTPUT) = gv_samples_slot (output);

  /* What is still to be clipped leaves as u8, and that cast does it. */
  builder->value = gv_yuv_apply_matrix (builder, builder->value);
  if (builder->after.is_unit && gv_type_is_integer (output->type))
    scale_back (builder);

  if (output->samples)
    gv_samples_pack (builder);
  else if (output->encoding.pixels == GV_PIXELS_YUV)
    gv_subsample (builder);
  else if (output->pixel_length > GV_ALPHA)
    pack_with_alpha (builder);
  else
    pack_in_order (builder);
  gv_build_close (builder);
}
