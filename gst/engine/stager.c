#include "engine/stager.h"

#include <string.h>

/* Scratch slots 0 and 1 take turns to carry the value. Each further input has
 * one more, for when it must be repacked. */
#define REPACKED_SLOT(input) (GV_SLOT_SCRATCH + 1 + (input))

GvStager
gv_stager_start (GvPlan *plan, gboolean fuse)
{
  const GvLayout *input = &plan->inputs[0];

  return (GvStager){.plan = plan,
      .fuse = fuse,
      .value = *input,
      .domain = gv_types[input->type].domain,
      .stored = {0, *input}};
}

static gboolean
is_video (const GvLayout *layout)
{
  return layout->media == GV_MEDIA_VIDEO;
}

static GvLayout
tight (const GvLayout *layout, GvType type)
{
  GvLayout result = {
      .media = is_video (layout) ? GV_MEDIA_TENSOR : layout->media,
      .type = type,
      .rank = layout->rank};

  memcpy (result.shape, layout->shape, sizeof result.shape);
  return result;
}

static gboolean
has_large_product (const GvStage *stage)
{
  return stage->product && !gv_product_is_small (stage->product);
}

static GArray *
last_ops (const GvStage *stage)
{
  return stage->product ? stage->after : stage->before;
}

static GvType
final_cast (const GvStage *stage)
{
  const GArray *ops = last_ops (stage);

  return ops->len ? g_array_index (ops, GvOp, ops->len - 1).target
                  : GV_TYPE_NONE;
}

static void
drop_final_cast (GvStage *stage, GvType implied)
{
  if (final_cast (stage) == implied)
    g_array_set_size (last_ops (stage), last_ops (stage)->len - 1);
}

static void
store (GvStager *stager, GvPort port)
{
  drop_final_cast (stager->open, port.layout.type);
  stager->stored = stager->open->output = port;
  stager->open = NULL;
}

static GvPort
next_scratch (const GvStage *stage, const GvLayout *value, GvType type)
{
  return (GvPort){GV_SLOT_SCRATCH + (stage->input.slot == GV_SLOT_SCRATCH),
      tight (value, type)};
}

/* In the smallest type that is known to hold the value exactly. */
static void
close_stage (GvStager *stager)
{
  const GvStage *stage = stager->open;
  GvType type = stager->domain;

  if (!stage)
    return;
  if (final_cast (stage) != GV_TYPE_NONE)
    type = final_cast (stage);
  else if (!stage->product && stage->before->len == 0)
    type = stage->input.layout.type;
  store (stager, next_scratch (stage, &stager->value, type));
}

static void
note_step (GvStager *stager)
{
  GvStage *stage = stager->open;
  g_autofree gchar *before = stage->label;

  if (!before)
    stage->label = g_strdup (stager->label);
  else if (stager->last_label != stager->label)
    stage->label = g_strconcat (before, ",", stager->label, NULL);
  else
    stage->label = g_steal_pointer (&before);
  stager->last_label = stager->label;
}

static GvStage *
open_stage (GvStager *stager)
{
  if (stager->sealed)
    close_stage (stager);
  stager->sealed = FALSE;
  if (!stager->open) {
    GvPort input = stager->stored;

    if (!is_video (&input.layout))
      input.layout = tight (&stager->value, input.layout.type);
    stager->reshaped = !gv_layout_same_shape (&input.layout, &stager->value);
    stager->open = gv_plan_add_stage (stager->plan);
    stager->open->input = input;
  }
  note_step (stager);
  return stager->open;
}

/* A stage that only moves the value between video and a tight layout. */
static void
open_repacking_stage (GvStager *stager)
{
  const gchar *label = stager->label;

  stager->label = "repack";
  open_stage (stager);
  stager->label = label;
}

/* Leaves the value stored, without row padding or alpha. */
static void
store_tight (GvStager *stager)
{
  if (!stager->open && is_video (&stager->stored.layout))
    open_repacking_stage (stager);
  close_stage (stager);
}

void
gv_stager_begin_step (GvStager *stager, const gchar *label)
{
  stager->label = label;
  stager->sealed = !stager->fuse;
}

static gboolean
is_video_stream (const GvSource *source)
{
  return source->kind == GV_SOURCE_STREAM && is_video (&source->stream.layout);
}

static gboolean
can_take_operand (const GvStager *stager, const GvSource *operand)
{
  if (operand->kind == GV_SOURCE_NONE || operand->kind == GV_SOURCE_NUMBER)
    return TRUE;
  if (stager->open->planes)
    return FALSE;
  return !is_video_stream (operand) ||
      !(stager->reshaped || has_large_product (stager->open));
}

static void
append_op (GvStager *stager, GvOp op)
{
  op.domain = stager->domain;
  g_array_append_val (last_ops (open_stage (stager)), op);
}

void
gv_stager_add_op (GvStager *stager, GvStepId step, GvSource operand)
{
  if (stager->open && !can_take_operand (stager, &operand))
    close_stage (stager);
  if (is_video_stream (&operand) && !stager->open &&
      !gv_layout_same_shape (&stager->stored.layout, &stager->value))
    store_tight (stager);
  append_op (stager, (GvOp){.step = step, .operand = operand});
}

void
gv_stager_add_cast (GvStager *stager, GvType type)
{
  if (type == stager->domain)
    open_stage (stager);
  else
    append_op (stager, (GvOp){.step = GV_STEP_CAST, .target = type});
  stager->domain = gv_types[type].domain;
}

/* No stage is open. */
static void
repack_stream (GvStager *stager, GvSource *source, GvType type)
{
  if (source->kind != GV_SOURCE_STREAM ||
      (!is_video_stream (source) && source->stream.layout.type == type))
    return;

  GvStage *stage = gv_plan_add_stage (stager->plan);
  stage->label = g_strdup_printf ("repack sink_%u", source->stream.slot);
  stage->input = source->stream;
  stage->output = source->stream = (GvPort){
      REPACKED_SLOT (stage->input.slot), tight (&stage->input.layout, type)};
}

/* Whether the open stage does nothing that a product's load would not. */
static gboolean
only_loads (const GvStager *stager)
{
  const GvStage *stage = stager->open;

  return stage && !stager->sealed && !stage->product && !stage->planes &&
      !is_video (&stage->input.layout) &&
      stage->before->len == (final_cast (stage) == GV_TYPE_F32);
}

void
gv_stager_add_product (GvStager *stager, GvProduct *product)
{
  const gboolean small = gv_product_is_small (product);

  if (!small && only_loads (stager) && !is_video_stream (&product->y)) {
    stager->open->input.layout =
        tight (&stager->value, stager->open->input.layout.type);
  } else if (!small || stager->reshaped) {
    store_tight (stager);
    repack_stream (stager, &product->y, product->y.stream.layout.type);
  } else if (stager->open && stager->open->product) {
    close_stage (stager);
  }

  GvStage *stage = open_stage (stager);
  drop_final_cast (stage, GV_TYPE_F32);
  stage->product = product;
  stager->domain = GV_TYPE_F32;
}

void
gv_stager_add_planar (GvStager *stager, gsize plane_size, gsize planes)
{
  if (planes > 1 && plane_size > 1) {
    if (stager->reshaped || (stager->open && has_large_product (stager->open)))
      store_tight (stager);

    GvStage *stage = open_stage (stager);
    stage->planes = planes;
    stage->plane_size = plane_size;
  }
  stager->reshaped = TRUE;
}

void
gv_stager_add_kernel (
    GvStager *stager, GvUserKernel *kernel, const GvLayout *result)
{
  const GvType type = stager->value.type;

  if (!stager->open && is_video (&stager->stored.layout))
    open_repacking_stage (stager);
  if (stager->open)
    store (stager, next_scratch (stager->open, &stager->value, type));
  for (guint i = 0; i < kernel->operands->len; i++) {
    GvSource *operand = &g_array_index (kernel->operands, GvSource, i);
    const GvType own = operand->stream.layout.type;

    repack_stream (stager, operand, own == GV_TYPE_F64 ? GV_TYPE_F32 : own);
  }

  GvStage *stage = open_stage (stager);
  stage->kernel = kernel;
  store (stager, next_scratch (stage, result, result->type));
  stager->domain = gv_types[result->type].domain;
}

static gboolean
lies_tight (const GvLayout *layout)
{
  return !is_video (layout) ||
      (layout->pixel_length == gv_layout_length (layout) &&
          layout->order[0] == 0 &&
          gv_layout_row_size (layout) == gv_layout_default_stride (layout));
}

static void
count_port (GvPlan *plan, const GvPort *port)
{
  plan->item_size[port->slot] =
      MAX (plan->item_size[port->slot], gv_layout_item_size (&port->layout));
  plan->needs_fp64 |= port->layout.type == GV_TYPE_F64;
}

static void
count_ops (GvPlan *plan, const GArray *ops)
{
  for (guint i = 0; i < ops->len; i++)
    plan->needs_fp64 |= g_array_index (ops, GvOp, i).target == GV_TYPE_F64;
}

static void
sum_up (GvPlan *plan)
{
  const GvStage *first = plan->stages->pdata[0];

  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++) {
    if (plan->inputs[slot].type != GV_TYPE_NONE)
      count_port (plan, &(GvPort){slot, plan->inputs[slot]});
  }
  for (guint i = 0; i < plan->stages->len; i++) {
    const GvStage *stage = plan->stages->pdata[i];

    count_port (plan, &stage->output);
    count_ops (plan, stage->before);
    count_ops (plan, stage->after);
    plan->has_user_kernel |= stage->kernel != NULL;
  }
  plan->allows_in_place = plan->stages->len == 1 && !first->product &&
      !first->kernel && !first->planes && !is_video (&plan->inputs[0]) &&
      plan->item_size[0] == plan->item_size[GV_SLOT_OUTPUT];
}

void
gv_stager_finish (GvStager *stager, const GvLayout *output)
{
  GvPlan *plan = stager->plan;
  const guint count = plan->stages->len;
  GvStage *last = count ? plan->stages->pdata[count - 1] : NULL;

  plan->output = *output;
  if (last && last->kernel && lies_tight (output)) {
    last->output = (GvPort){GV_SLOT_OUTPUT, tight (output, output->type)};
  } else {
    if (stager->open && has_large_product (stager->open) && is_video (output))
      close_stage (stager);
    if (!stager->open)
      open_repacking_stage (stager);
    store (stager, (GvPort){GV_SLOT_OUTPUT, *output});
  }
  sum_up (plan);
}
