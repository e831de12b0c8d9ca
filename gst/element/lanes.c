#include "element/lanes.h"

#include "caps/caps.h"
#include "caps/forms.h"
#include "element/messages.h"
#include "engine/plan/print.h"
#include "stream/debug.h"

#define UNUSED_LANES_KEPT 16

/* Reference counted. */
typedef struct {
  GvChain *chain;
  GvPlan *plan;
  GvProgram *program;
  guint tensor; /* whose state it has, if it has any */
} Lane;

struct GstGpuvecLanes {
  GPtrArray *in_use; /* a Lane or NULL for each tensor */
  GQueue unused; /* the latest first */
  GstCaps *accepted; /* at the latest load */
};

static void
clear_lane (gpointer data)
{
  Lane *lane = data;

  gv_program_free (lane->program);
  gv_plan_unref (lane->plan);
  gv_chain_unref (lane->chain);
}

static void
release_lane (gpointer lane)
{
  if (lane)
    g_rc_box_release_full (lane, clear_lane);
}

GstGpuvecLanes *
gst_gpuvec_lanes_new (void)
{
  GstGpuvecLanes *self = g_new0 (GstGpuvecLanes, 1);

  self->in_use = g_ptr_array_new_with_free_func (release_lane);
  return self;
}

void
gst_gpuvec_lanes_clear (GstGpuvecLanes *self)
{
  g_ptr_array_set_size (self->in_use, 0);
  gst_clear_caps (&self->accepted);
  g_queue_clear_full (&self->unused, release_lane);
}

void
gst_gpuvec_lanes_free (GstGpuvecLanes *self)
{
  gst_gpuvec_lanes_clear (self);
  g_ptr_array_unref (self->in_use);
  g_free (self);
}

static Lane *
lane_at (const GPtrArray *lanes, guint index)
{
  return index < lanes->len ? lanes->pdata[index] : NULL;
}

/* What a lane is looked for by. */
typedef struct {
  const GvChain *chain;
  GvLayout input;
  guint tensor;
} Need;

/* A plan that may convert is made for what the next element took then. */
static gboolean
meets (gconstpointer data, gconstpointer needed)
{
  const Lane *lane = data;
  const Need *need = needed;

  return lane && lane->chain == need->chain && !lane->plan->may_convert &&
      gv_layout_equal (&lane->plan->inputs[0], &need->input) &&
      (lane->plan->states->len == 0 || lane->tensor == need->tensor);
}

static Lane *
find_lane (const GstGpuvecLanes *self, GPtrArray *chosen, const Need *need)
{
  guint index;

  if (g_ptr_array_find_with_equal_func (chosen, need, meets, &index))
    return chosen->pdata[index];
  if (g_ptr_array_find_with_equal_func (self->in_use, need, meets, &index))
    return self->in_use->pdata[index];
  for (GList *link = self->unused.head; link; link = link->next) {
    if (meets (link->data, need))
      return link->data;
  }
  return NULL;
}

/* The caps of a stream of only @tensor. */
static GstCaps *
caps_of_one (const GstGpuvecTensor *tensor, const GstCaps *bundles)
{
  g_autoptr (GArray) one = gst_gpuvec_tensors_new ();

  g_array_append_vals (one, tensor, 1);
  GstCaps *caps = gst_gpuvec_caps_for_tensors (one, bundles);
  gst_caps_set_simple (caps, "format", G_TYPE_STRING, "static", NULL);
  return caps;
}

static GvPlan *
fit_one (const GstGpuvecLaneSpec *spec, const GstGpuvecTensor *tensor,
    GstCaps *accepted, GstCaps **offer, GError **error)
{
  GstGpuvecFitSpec given = *spec->given;
  g_autoptr (GstCaps) caps = caps_of_one (tensor, given.inputs.caps[0]);

  given.inputs.caps[0] = caps;
  return gst_gpuvec_fit (spec->chain, &given, accepted, offer, error);
}

/* Gives *@offer only for video, which needs a buffer of its own. */
static GvPlan *
plan_lane (const GstGpuvecLaneSpec *spec, const GArray *tensors, guint index,
    GstCaps **offer, GError **error)
{
  const GstGpuvecTensor *tensor = gst_gpuvec_tensor_at (tensors, index);
  g_autoptr (GstCaps) own = NULL;
  g_autoptr (GvPlan) plan = NULL;

  if (gst_gpuvec_tensor_layout (tensor).type == GV_TYPE_NONE)
    gv_fail (error, GV_ERROR_STREAM,
        "it is uint64, which no step takes; leave it out with the `apply` "
        "property, or have tensor_transform cast it to int64");
  else
    plan = fit_one (spec, tensor, GST_CAPS_ANY, &own, error);
  if (!plan || plan->output.media == GV_MEDIA_TENSOR)
    return g_steal_pointer (&plan);
  if (tensors->len == 1)
    return fit_one (spec, tensor, spec->accepted, offer, error);
  gv_fail (error, GV_ERROR_STREAM,
      "its result is video, which cannot share a buffer; take `video` out of "
      "op, or put tensor_demux before the element");
  return NULL;
}

/* Of the tensor that comes after those which have been @chosen for. */
static Need
next_need (const GvChain *chain, const GArray *tensors, const GPtrArray *chosen)
{
  return (Need){chain,
      gst_gpuvec_tensor_layout (gst_gpuvec_tensor_at (tensors, chosen->len)),
      chosen->len};
}

static Lane *
obtain_lane (const GstGpuvecLanes *self, const GstGpuvecLaneSpec *spec,
    const GArray *tensors, GPtrArray *chosen, GstCaps **offer, GError **error)
{
  const Need need = next_need (spec->chain, tensors, chosen);
  Lane *known = find_lane (self, chosen, &need);

  if (known && known->plan->output.media == GV_MEDIA_TENSOR)
    return g_rc_box_acquire (known);

  g_autoptr (GvPlan) plan =
      plan_lane (spec, tensors, need.tensor, offer, error);
  if (!plan ||
      (spec->posts && !gst_gpuvec_messages_check (spec->chain, plan, error)))
    return NULL;
  if (known)
    return g_rc_box_acquire (known);

  g_autofree gchar *stages = NULL;
  GvProgram *program =
      gv_program_new (spec->device, plan, spec->counters, error);
  if (!program)
    return NULL;
  GST_CAT_INFO_OBJECT (gst_gpuvec_debug_plan, spec->element,
      "for tensor %u:\n%s", need.tensor, stages = gv_plan_to_string (plan));

  Lane *lane = g_rc_box_new (Lane);
  *lane = (Lane){gv_chain_ref (spec->chain), g_steal_pointer (&plan), program,
      need.tensor};
  return lane;
}

static GstCaps *
make_offer (const GstCaps *input, const GstCaps *accepted,
    const GArray *tensors, const GPtrArray *lanes)
{
  g_autoptr (GArray) results = g_array_copy ((GArray *) tensors);

  for (guint i = 0; i < lanes->len; i++) {
    if (lane_at (lanes, i))
      *gst_gpuvec_tensor_at (results, i) =
          gst_gpuvec_tensor_of (&lane_at (lanes, i)->plan->output);
  }

  GstCaps *offer = gst_gpuvec_caps_offer_tensors (results, input, accepted);
  return gst_gpuvec_caps_form (input) == GST_GPUVEC_FORM_FLEXIBLE
      ? gst_caps_merge (gst_gpuvec_forms_flexible (input), offer)
      : offer;
}

static void
retire (
    GstGpuvecLanes *self, Lane *lane, GPtrArray *chosen, const GvChain *chain)
{
  if (lane && lane->chain == chain && !g_ptr_array_find (chosen, lane, NULL) &&
      !g_queue_find (&self->unused, lane))
    g_queue_push_head (&self->unused, g_rc_box_acquire (lane));
}

/* Takes @chosen. */
static void
put_in_use (GstGpuvecLanes *self, GPtrArray *chosen, const GvChain *chain)
{
  const Lane *latest = g_queue_peek_head (&self->unused);

  for (guint i = 0; i < MAX (chosen->len, self->in_use->len); i++) {
    Lane *lane = lane_at (chosen, i), *old = lane_at (self->in_use, i);

    if (lane == old)
      continue;
    if (lane && g_queue_remove (&self->unused, lane)) {
      gv_program_restart (lane->program);
      release_lane (lane);
    } else if (lane && old) {
      gv_program_take_over (lane->program, old->program);
    }
    retire (self, old, chosen, chain);
  }
  if (latest && latest->chain != chain)
    g_queue_clear_full (&self->unused, release_lane);
  while (self->unused.length > UNUSED_LANES_KEPT)
    release_lane (g_queue_pop_tail (&self->unused));
  g_ptr_array_unref (self->in_use);
  self->in_use = chosen;
}

static const Lane *
find_largest (const GPtrArray *lanes)
{
  const Lane *largest = NULL;

  for (guint i = 0; i < lanes->len; i++) {
    const Lane *lane = lane_at (lanes, i);

    if (lane &&
        (!largest ||
            gv_layout_elements (&lane->plan->output) >
                gv_layout_elements (&largest->plan->output)))
      largest = lane;
  }
  return largest;
}

GvPlan *
gst_gpuvec_lanes_load (GstGpuvecLanes *self, const GstGpuvecLaneSpec *spec,
    GstCaps **offer, GError **error)
{
  const GstCaps *input = spec->given->inputs.caps[0];
  const GstGpuvecChoice *choice = &spec->given->options.apply;
  g_autoptr (GArray) tensors = gst_gpuvec_caps_to_tensors (input, error);
  g_autoptr (GPtrArray) chosen = g_ptr_array_new_with_free_func (release_lane);
  g_autoptr (GstCaps) results = NULL;

  if (!tensors)
    return NULL;
  for (guint i = 0; i < tensors->len; i++) {
    Lane *lane = NULL;

    if (gst_gpuvec_choice_has (choice, i) &&
        !(lane = obtain_lane (self, spec, tensors, chosen, &results, error))) {
      g_prefix_error (error, "tensor %u: ", i);
      return NULL;
    }
    g_ptr_array_add (chosen, lane);
  }

  /* Flexible tensors may come in any number. */
  const Lane *largest = find_largest (chosen);
  if ((!largest || gst_gpuvec_caps_form (input) != GST_GPUVEC_FORM_FLEXIBLE) &&
      !gst_gpuvec_choice_check (choice, tensors->len, error))
    return NULL;
  if (!results)
    results = make_offer (input, spec->accepted, tensors, chosen);
  if (!largest ||
      !gst_gpuvec_caps_check_output (results, spec->accepted, error))
    return NULL;

  put_in_use (self, g_steal_pointer (&chosen), spec->chain);
  gst_caps_replace (&self->accepted, spec->accepted);
  *offer = g_steal_pointer (&results);
  return gv_plan_ref (largest->plan);
}

GvPlan *
gst_gpuvec_lanes_recall (GstGpuvecLanes *self, const GvChain *chain,
    const GstGpuvecChoice *choice, const GArray *tensors)
{
  g_autoptr (GPtrArray) chosen =
      g_ptr_array_new_full (tensors->len, release_lane);

  for (guint i = 0; i < tensors->len; i++) {
    const Need need = next_need (chain, tensors, chosen);
    Lane *lane = NULL;

    if (gst_gpuvec_choice_has (choice, i) &&
        !((lane = find_lane (self, chosen, &need)) &&
            lane->plan->output.media == GV_MEDIA_TENSOR))
      return NULL;
    g_ptr_array_add (chosen, lane ? g_rc_box_acquire (lane) : NULL);
  }

  const Lane *largest = find_largest (chosen);
  if (!largest)
    return NULL;
  put_in_use (self, g_steal_pointer (&chosen), chain);
  return gv_plan_ref (largest->plan);
}

GstCaps *
gst_gpuvec_lanes_offer (
    const GstGpuvecLanes *self, const GArray *tensors, const GstCaps *input)
{
  return make_offer (input, self->accepted, tensors, self->in_use);
}

guint
gst_gpuvec_lanes_count (const GstGpuvecLanes *self)
{
  return self->in_use->len;
}

GvProgram *
gst_gpuvec_lanes_program (const GstGpuvecLanes *self, guint index)
{
  const Lane *lane = lane_at (self->in_use, index);

  return lane ? lane->program : NULL;
}

GvProgram *
gst_gpuvec_lanes_largest (const GstGpuvecLanes *self)
{
  return find_largest (self->in_use)->program;
}

void
gst_gpuvec_lanes_restart (GstGpuvecLanes *self)
{
  for (guint i = 0; i < self->in_use->len; i++) {
    if (lane_at (self->in_use, i))
      gv_program_restart (lane_at (self->in_use, i)->program);
  }
}
