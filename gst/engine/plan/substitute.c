#include "engine/plan/substitute.h"

#include <string.h>

/* The producer's stores differ only in their first element, and their steps
 * fall from axis to axis. So an offset has a digit on each axis. */
typedef struct {
  const GvStage *stage;
  const gint64 *steps;
  GPtrArray *stores;
} Producer;

/* The producer's ops, at one function of the reader's point. */
typedef struct {
  GvIndex coords[GV_MAX_AXES];
  guint *copies;
} Instance;

/* Whether nothing is left over. */
static gboolean
find_digits (const Producer *producer, gint64 offset, gint64 *digits)
{
  for (guint axis = 1; axis < producer->stage->grid.rank; axis++) {
    digits[axis] = offset / producer->steps[axis];
    offset %= producer->steps[axis];
  }
  return offset == 0;
}

/* The point at which @store wrote what @load reads. */
static gboolean
solve (const Producer *producer, const GvOp *store, const GvOp *load,
    const GvGrid *grid, GvIndex *coords)
{
  const GvGrid *own = &producer->stage->grid;
  gint64 digits[GV_MAX_AXES];

  if (!find_digits (
          producer, load->element.first - store->element.first, digits))
    return FALSE;
  coords[0] = gv_index_along (0);
  for (guint axis = 1; axis < own->rank; axis++)
    coords[axis] = (GvIndex){digits[axis]};

  for (guint along = 1; along < grid->rank; along++) {
    if (!find_digits (producer, load->element.steps[along], digits))
      return FALSE;
    for (guint axis = 1; axis < own->rank; axis++)
      coords[axis].steps[along] = digits[axis];
  }

  for (guint i = 0; i < load->element.n_variables; i++) {
    const GvVariable *variable = &load->element.variables[i];
    const GvIndex value =
        gv_index_of_op (variable->op, (GvBounds){variable->min, variable->max});

    if (!find_digits (producer, variable->factor, digits))
      return FALSE;
    for (guint axis = 1; axis < own->rank; axis++)
      gv_index_add (&coords[axis], &value, digits[axis]);
  }

  for (guint axis = 1; axis < own->rank; axis++) {
    const GvBounds bounds = gv_index_bounds (&coords[axis], grid);

    if (bounds.min < 0 || bounds.max >= (gint64) own->sides[axis])
      return FALSE;
  }
  return TRUE;
}

static const GvOp *
find_store (const Producer *producer, const GvOp *load, const GvGrid *grid,
    GvIndex *coords)
{
  for (guint i = 0; i < producer->stores->len; i++) {
    if (solve (producer, producer->stores->pdata[i], load, grid, coords))
      return producer->stores->pdata[i];
  }
  return NULL;
}

/* Whether @side steps of @step can stay on the producer's grid. */
static gboolean
axis_fits (const Producer *producer, gint64 step, gint64 side)
{
  const GvGrid *own = &producer->stage->grid;
  gint64 digits[GV_MAX_AXES];

  if (!find_digits (producer, step, digits))
    return FALSE;
  for (guint axis = 1; axis < own->rank; axis++) {
    if (digits[axis] * (side - 1) >= (gint64) own->sides[axis])
      return FALSE;
  }
  return TRUE;
}

/* After how many steps an axis comes to the start or end of one of the
 * producer's, if that divides it; else 0. */
static gint64
find_cut (const Producer *producer, gint64 step, gint64 side)
{
  const GvGrid *own = &producer->stage->grid;

  for (guint axis = own->rank; axis-- > 1;) {
    const gint64 edges[] = {producer->steps[axis],
        producer->steps[axis] * (gint64) own->sides[axis]};

    for (guint i = 0; i < G_N_ELEMENTS (edges); i++) {
      const gint64 cut = edges[i] / step;

      if (edges[i] % step == 0 && cut > 1 && cut < side && side % cut == 0)
        return cut;
    }
  }
  return 0;
}

/* Splits or unrolls an axis along which @load leaves the producer's grid. */
static gboolean
adapt_reader (GvStage **reader, const Producer *producer, const GvOp *load)
{
  const GvGrid *grid = &(*reader)->grid;

  for (guint axis = grid->rank; axis-- > 1;) {
    const gint64 step = ABS (load->element.steps[axis]);
    const gint64 side = (gint64) grid->sides[axis];

    if (side == 1 || axis_fits (producer, step, side))
      continue;

    const gint64 cut = find_cut (producer, step, side);
    if (cut && grid->rank < GV_MAX_AXES)
      gv_stage_split (reader, axis, (gsize) cut);
    else if (gv_stage_can_unroll (*reader, axis))
      gv_stage_unroll (reader, axis);
    else
      continue;
    return TRUE;
  }
  return FALSE;
}

static const GvOp *
find_unsolved (const GvStage *reader, const Producer *producer, guint slot)
{
  GvIndex coords[GV_MAX_AXES];

  for (guint i = 0; i < reader->ops->len; i++) {
    const GvOp *op = gv_stage_op (reader, i);

    if (gv_op_loads (op, slot) &&
        !find_store (producer, op, &reader->grid, coords))
      return op;
  }
  return NULL;
}

static const guint *
instantiate (GvStage *stage, const GvStage *producer, Instance *wanted,
    GArray *instances)
{
  for (guint i = 0; i < instances->len; i++) {
    const Instance *known = &g_array_index (instances, Instance, i);

    if (memcmp (known->coords, wanted->coords,
            producer->grid.rank * sizeof (GvIndex)) == 0)
      return known->copies;
  }

  wanted->copies = g_new0 (guint, producer->ops->len);
  g_array_append_vals (instances, wanted, 1);
  for (guint i = 0; i < producer->ops->len; i++) {
    if (gv_stage_op (producer, i)->code != GV_OP_STORE)
      gv_stage_add_copy (stage, producer, i, wanted->coords, wanted->copies);
  }
  return wanted->copies;
}

static void
clear_instance (gpointer instance)
{
  g_free (((Instance *) instance)->copies);
}

static gboolean
has_lost_variables (const GvStage *stage)
{
  for (guint i = 0; i < stage->ops->len; i++) {
    const GvOp *op = gv_stage_op (stage, i);

    if (op->row.has_lost_variables || op->element.has_lost_variables)
      return TRUE;
  }
  return FALSE;
}

static GvStage *
replace_loads (const GvStage *reader, const Producer *producer, guint slot,
    gsize *n_points)
{
  g_autoptr (GvStage) stage = gv_stage_new_like (reader, &reader->grid);
  g_autoptr (GArray) instances = g_array_new (FALSE, FALSE, sizeof (Instance));
  g_autofree guint *copies = g_new0 (guint, reader->ops->len);

  g_array_set_clear_func (instances, clear_instance);
  for (guint i = 0; i < reader->ops->len; i++) {
    const GvOp *op = gv_stage_op (reader, i);
    Instance instance;

    if (gv_op_loads (op, slot)) {
      const GvOp *store =
          find_store (producer, op, &reader->grid, instance.coords);

      for (guint axis = 1; axis < producer->stage->grid.rank; axis++)
        instance.coords[axis] =
            gv_index_renumber (&instance.coords[axis], copies);
      copies[i] = instantiate (
          stage, producer->stage, &instance, instances)[store->args[0]];
    } else {
      gv_stage_add_copy (stage, reader, i, NULL, copies);
    }
    if (stage->ops->len > GV_MAX_STAGE_OPS)
      return NULL;
  }
  *n_points = instances->len * gv_grid_points (&reader->grid) *
      MAX (gv_stage_n_taps (reader), 1);
  return has_lost_variables (stage) ? NULL : g_steal_pointer (&stage);
}

static GPtrArray *
list_stores (const GvStage *stage)
{
  GPtrArray *stores = g_ptr_array_new ();

  for (guint i = 0; i < stage->ops->len; i++) {
    if (gv_stage_op (stage, i)->code == GV_OP_STORE)
      g_ptr_array_add (stores, gv_stage_op (stage, i));
  }
  return stores;
}

GvStage *
gv_stage_substitute (const GvStage *reader, const GvStage *producer_stage,
    guint slot, gsize *n_points)
{
  g_autoptr (GPtrArray) stores = list_stores (producer_stage);
  const Producer producer = {producer_stage,
      gv_stage_last_store (producer_stage)->element.steps, stores};
  g_autoptr (GvStage) adapted = gv_stage_copy (reader);
  const GvOp *unsolved;

  if (gv_stage_n_taps (producer_stage) &&
      (gv_stage_n_taps (reader) || reader->kind != GV_STAGE_LOOP))
    return NULL;
  adapted->n_stacked = MAX (reader->n_stacked, producer_stage->n_stacked);
  while ((unsolved = find_unsolved (adapted, &producer, slot))) {
    if (!adapt_reader (&adapted, &producer, unsolved))
      return NULL;
  }

  GvStage *stage = replace_loads (adapted, &producer, slot, n_points);
  if (stage)
    gv_stage_simplify (&stage);
  return stage;
}
