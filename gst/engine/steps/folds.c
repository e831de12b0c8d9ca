#include "engine/steps/folds.h"

GvType
gv_folds_term_type (GvCombine combine, GvType type)
{
  if (gv_type_is_integer (type) &&
      (gv_types[type].size <= 2 ||
          (type == GV_TYPE_I32 && combine != GV_FOLD_SUM)))
    return GV_TYPE_I32;
  return gv_types[type].domain;
}

static gsize
count_terms (const GvFold *fold)
{
  return fold->outer * fold->length * fold->inner;
}

void
gv_folds_open (
    GvBuilder *builder, GvFold fold, GvType type, gsize lanes, guint n_values)
{
  gv_fold_cut (&fold, type, lanes);
  gv_build_open (
      builder, GV_STAGE_FOLD, (GvGrid){2, {1, count_terms (&fold) / n_values}});
  builder->stage->fold = fold;
  builder->stage->result =
      gv_build_scratch (builder, gv_fold_ranks (&fold) ? GV_TYPE_I32 : type,
          fold.outer * fold.n_spans * fold.inner * fold.n_ranks);
}

/* Returns the stage, which is then the plan's. */
static const GvStage *
store_terms (GvBuilder *builder, const GvValue *values, GvType type)
{
  const GvStage *stage = builder->stage;
  const gsize n_values = count_terms (&stage->fold) / stage->grid.sides[1];
  GvValue terms[GV_MAX_LANES];

  for (gsize i = 0; i < n_values; i++)
    terms[i] = gv_build_cast (builder, values[i], type);

  const guint slot = gv_build_finish (builder, terms, (guint) n_values);
  gv_plan_slot (builder->plan, slot)->kind = GV_SLOT_TERMS;
  return stage;
}

/* The fold of what the spans of @fold give. */
static GvFold
next_fold (GvFold fold)
{
  fold.length = fold.n_spans * fold.n_ranks;
  fold.has_mirrors = FALSE;
  return fold;
}

guint
gv_folds_finish (GvBuilder *builder, const GvValue *values, GvType type)
{
  const GvStage *stage = store_terms (builder, values, type);

  if (stage->fold.n_spans == 1)
    return stage->result;
  return gv_folds_write (builder, next_fold (stage->fold), stage->result, 1);
}

guint
gv_folds_pick (GvBuilder *builder, const GvFold *fold, guint slot, guint places)
{
  const gsize count = gv_plan_slot (builder->plan, places)->count;
  const GvGrid grid = {
      4, {1, fold->outer, count / fold->outer / fold->inner, fold->inner}};

  gv_build_open (builder, GV_STAGE_LOOP, grid);

  const GvValue place = gv_build_clamp_index (builder,
      gv_build_load (builder, places, gv_index_flat (&grid)), fold->length);
  const GvIndex along = gv_build_variable (place, fold->length);
  GvIndex index = {0,
      {(gint64) count_terms (fold), (gint64) (fold->length * fold->inner), 0,
          1}};
  gv_index_add (&index, &along, (gint64) fold->inner);
  return gv_build_copy (builder, slot, index);
}

guint
gv_folds_write (GvBuilder *builder, GvFold fold, guint slot, gsize lanes)
{
  const GvType type =
      gv_folds_term_type (fold.combine, gv_build_slot_type (builder, slot));

  gv_folds_open (builder, fold, type, lanes, 1);

  const GvValue value =
      gv_build_load (builder, slot, gv_index_flat (&builder->stage->grid));
  if (!gv_fold_ranks (&fold))
    return gv_folds_finish (builder, &value, type);

  const GvStage *stage = store_terms (builder, &value, type);
  if (stage->fold.n_spans == 1)
    return stage->result;

  /* Equal winners of spans are in the order of their places. */
  const GvFold final = next_fold (stage->fold);
  const guint winners = gv_folds_pick (builder, &fold, slot, stage->result);
  return gv_folds_pick (builder, &final, stage->result,
      gv_folds_write (builder, final, winners, 1));
}
