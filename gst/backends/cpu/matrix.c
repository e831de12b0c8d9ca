#include "backends/cpu/matrix.h"

#include "backends/cpu/idioms.h"
#include "backends/cpu/mix.h"

/* What a stage's stores have in common, if they are the rows of one matrix. */
typedef struct {
  const GvTranslator *translator;
  const GvOp *load, *store; /* one of each bundle */
  GvNumber weights[GV_MAX_LANES][GV_MAX_LANES], addends[GV_MAX_LANES];
  gboolean has_weight[GV_MAX_LANES][GV_MAX_LANES];
  gboolean has_mix; /* and does not only copy */
} Matrix;

/* The op that @index is, or converts to @type. */
static guint
look_through (const GvTranslator *self, guint index, GvType type)
{
  const GvOp *op = gv_op_at (self, index);
  const gint passed_on = gv_idiom_passed_on (self->plan, self->stage, op);

  if (op->code == GV_OP_CAST && op->type == type)
    return look_through (self, op->args[0], GV_TYPE_NONE);
  return passed_on < 0 ? index
                       : look_through (self, (guint) passed_on, GV_TYPE_NONE);
}

/* Op @index has to be a lane that @row has no weight for yet. */
static gboolean
set_weight (Matrix *matrix, guint row, guint index, GvNumber weight)
{
  const GvTranslator *self = matrix->translator;
  const GvOp *op = gv_op_at (self, look_through (self, index, GV_TYPE_F32));

  if (!matrix->load)
    matrix->load = op;
  if (op->code != GV_OP_LOAD || op->leader != matrix->load->leader ||
      gv_access_stored_type (self->lowering, op) != matrix->store->type ||
      matrix->has_weight[row][op->lane])
    return FALSE;
  matrix->weights[row][op->lane] = weight;
  return matrix->has_weight[row][op->lane] = TRUE;
}

/* Only integers can be left out by a weight of 0, or copied by one of 1. */
static gboolean
read_row (Matrix *matrix, const GvOp *store)
{
  const GvTranslator *self = matrix->translator;
  const gboolean integers = gv_type_is_integer (store->type);
  guint index = look_through (self, store->args[0], store->type);
  const GvOp *op = gv_op_at (self, index);
  guint terms[GV_MAX_LANES];

  matrix->addends[store->lane] = (GvNumber){GV_NUMBER_REAL, .real = -0.0};
  if (integers && op->code == GV_OP_LOAD)
    return set_weight (matrix, store->lane, index, gv_number_from_integer (1));
  if (op->code == GV_OP_MATH && op->math == GV_MATH_ADD_SCALED &&
      gv_idiom_is_literal (self->plan, gv_op_at (self, op->args[1]), 1) &&
      gv_plan_number (self->plan, gv_op_at (self, op->args[0]),
          &matrix->addends[store->lane]))
    index = look_through (self, op->args[2], GV_TYPE_NONE);

  const guint count = gv_mix_find (self, index, terms);
  for (guint k = 0; k < count; k++) {
    const GvOp *term = gv_op_at (self, terms[k]);
    GvNumber weight;

    gv_plan_number (self->plan, gv_op_at (self, term->args[1]), &weight);
    if (!set_weight (matrix, store->lane, term->args[0], weight))
      return FALSE;
  }
  matrix->has_mix = TRUE;
  return count > 0 && (integers || count == matrix->load->n_lanes);
}

static gboolean
read_matrix (Matrix *matrix)
{
  const GvTranslator *self = matrix->translator;

  for (guint i = 0; i < self->stage->ops->len; i++) {
    const GvOp *op = gv_op_at (self, i);

    if (op->code == GV_OP_STORE &&
        (op->leader != matrix->store->leader || !read_row (matrix, op)))
      return FALSE;
  }
  return matrix->has_mix && gv_access_is_wide (self->lowering, matrix->load) &&
      gv_access_is_wide (self->lowering, matrix->store);
}

gboolean
gv_matrix_lower_stage (GvTranslator *self)
{
  GvLowering *lowering = self->lowering;
  Matrix matrix = {self, .store = gv_stage_last_store (self->stage)};
  const guint rows = matrix.store->n_lanes;

  if (self->stage->kind != GV_STAGE_LOOP || self->stage->line_axis ||
      rows > GV_MAX_MIXER_ROWS || !read_matrix (&matrix))
    return FALSE;

  const guint columns = matrix.load->n_lanes;
  const GvLoop loop =
      lowering->loops->mixer->mix[matrix.store->type][rows][columns];
  if (!loop)
    return FALSE;

  GvMixer *mixer = gv_arena_alloc (lowering->arena, sizeof *mixer);
  for (guint row = 0; row < rows; row++) {
    gv_tile_write_number (
        lowering, &mixer->addends[row], GV_TYPE_F32, matrix.addends[row]);
    for (guint c = 0; c < columns; c++)
      gv_tile_write_number (lowering, &mixer->weights[row][c], GV_TYPE_F32,
          matrix.weights[row][c]);
  }
  gv_sweep_add (lowering->sweep,
      &(GvPass){loop, 3,
          {gv_access_bundle_place (lowering, matrix.store),
              gv_access_bundle_place (lowering, matrix.load),
              gv_sweep_fixed (lowering->sweep, mixer)},
          .kind = GV_PASS_COMPOUND});
  return TRUE;
}
