#include "formula.h"

#include "arithmetic.h"

typedef struct {
  RefRange range;
  RefType type; /* i64, or the stream's float type */
} Term;

/* The element that is being computed. */
typedef struct {
  const RefStream *input, *output;
  const RefRange *x;
  gsize index; /* in the output */
  gsize vector, component; /* of a bare x */
  const RefDevice *device;
} Place;

static void
free_node (gpointer data)
{
  RefNode *node = data;

  g_free (node->text);
  g_free (node->operand.values);
  g_free (node);
}

RefFormulas *
ref_formulas_new (void)
{
  RefFormulas *self = g_new0 (RefFormulas, 1);

  self->nodes = g_ptr_array_new_with_free_func (free_node);
  self->roots = g_ptr_array_new ();
  return self;
}

void
ref_formulas_free (RefFormulas *self)
{
  g_ptr_array_unref (self->nodes);
  g_ptr_array_unref (self->roots);
  g_free (self);
}

const RefNode *
ref_formulas_add (RefFormulas *self, const RefNode *node)
{
  RefNode *copy = g_memdup2 (node, sizeof *node);

  g_ptr_array_add (self->nodes, copy);
  return copy;
}

gboolean
ref_formulas_use (const RefFormulas *self, RefOp op)
{
  for (guint i = 0; i < self->nodes->len; i++) {
    const RefNode *node = self->nodes->pdata[i];

    if ((node->n_arguments > 0 && node->op == op) ||
        (node->kind == REF_NODE_CHAIN && node->second_op == op))
      return TRUE;
  }
  return FALSE;
}

static gboolean
is_integer (const RefNode *node, gboolean x_is_integer)
{
  if (node->kind == REF_NODE_ELEMENT || node->kind == REF_NODE_PREVIOUS)
    return x_is_integer;
  if (node->kind == REF_NODE_OPERAND)
    return node->operand.integer;
  if (node->kind != REF_NODE_CALL || ref_op_compares (node->op) ||
      ref_op_is_logic (node->op))
    return TRUE;
  for (guint i = node->op == REF_WHERE ? 1 : 0; i < node->n_arguments; i++)
    if (!is_integer (node->arguments[i], x_is_integer))
      return FALSE;
  return !ref_op_is_always_float (node->op);
}

static gboolean
are_integers (const GPtrArray *nodes, gboolean x_is_integer)
{
  for (guint i = 0; i < nodes->len; i++)
    if (!is_integer (nodes->pdata[i], x_is_integer))
      return FALSE;
  return TRUE;
}

gboolean
ref_formulas_have_floats (const RefFormulas *self)
{
  return !are_integers (self->nodes, TRUE);
}

gboolean
ref_formulas_give_integers (const RefFormulas *self, gboolean x_is_integer)
{
  return are_integers (self->roots, x_is_integer);
}

static Term
integer_term (gsize value)
{
  return (Term){ref_range_of (value), REF_I64};
}

static RefRange
in_type (Term term, RefType type, const Place *place)
{
  return ref_range_convert (term.range, term.type, type, FALSE, place->device);
}

static Term
operate (RefOp op, const Term *terms, const Place *place)
{
  guint count = ref_op_count_arguments (op);
  gboolean floats = ref_op_is_always_float (op);
  RefRange ranges[REF_MAX_ARGUMENTS];
  RefType type;

  for (guint i = 0; i < count; i++)
    floats |= terms[i].type != REF_I64;
  type = floats ? ref_stream_float_type (place->input) : REF_I64;
  for (guint i = 0; i < count; i++)
    ranges[i] = in_type (terms[i], type, place);
  return (Term){ref_range_apply (op, type, ranges, place->device),
      ref_op_compares (op) ? REF_I64 : type};
}

static Term
truth (Term term, const Place *place)
{
  return operate (REF_NE, (Term[]){term, integer_term (0)}, place);
}

static Term
choose (const Term *terms, const Place *place)
{
  RefRange condition = truth (terms[0], place).range;
  Term result = {
      REF_NOTHING, terms[1].type == REF_I64 ? terms[2].type : terms[1].type};

  if (condition.high == 1)
    ref_range_join (&result.range, in_type (terms[1], result.type, place));
  if (condition.low == 0)
    ref_range_join (&result.range, in_type (terms[2], result.type, place));
  return result;
}

static Term evaluate (const RefNode *node, const Place *place);

static Term
look_up (const RefNode *node, const Place *place)
{
  const RefOperand *table = &node->arguments[1]->operand;
  Term x = evaluate (node->arguments[0], place);
  RefType type = table->integer ? x.type : ref_stream_float_type (place->input);

  return (Term){ref_range_look_up (x.range, table, 0, type), type};
}

static Term
call (const RefNode *node, const Place *place)
{
  Term terms[REF_MAX_ARGUMENTS] = {0};

  for (guint i = 0; i < node->n_arguments; i++)
    terms[i] = evaluate (node->arguments[i], place);
  if (node->kind == REF_NODE_CHAIN)
    return operate (REF_MIN,
        (Term[]){operate (node->op, terms, place),
            operate (node->second_op, terms + 1, place)},
        place);

  switch (node->op) {
    case REF_WHERE:
      return choose (terms, place);
    case REF_NOT:
      return operate (REF_EQ, (Term[]){terms[0], integer_term (0)}, place);
    case REF_AND:
    case REF_OR:
      return operate (node->op == REF_AND ? REF_MIN : REF_MAX,
          (Term[]){truth (terms[0], place), truth (terms[1], place)}, place);
    default:
      return operate (node->op, terms, place);
  }
}

static Term
read_operand (const RefNode *node, gsize input_index, const Place *place)
{
  RefType type =
      node->operand.integer ? REF_I64 : ref_stream_float_type (place->input);
  RefNumber value = node->indexed
      ? ref_operand_at (&node->operand, place->input, input_index)
      : ref_operand_at (&node->operand, place->output, place->index);

  return (Term){ref_range_of (ref_read_as (type, value)), type};
}

static Term
evaluate (const RefNode *node, const Place *place)
{
  const gsize *axes = place->input->shape.axes;
  gsize input_index = place->vector * axes[0] +
      (node->indexed ? node->component : place->component);

  switch (node->kind) {
    case REF_NODE_ELEMENT:
      return (Term){place->x[input_index], place->input->working};
    case REF_NODE_PREVIOUS:
      return (Term){place->x[ref_stream_previous (place->input, input_index)],
          place->input->working};
    case REF_NODE_OPERAND:
      return read_operand (node, input_index, place);
    case REF_NODE_INDEX:
      return integer_term (place->component);
    case REF_NODE_COLUMN:
      return integer_term (place->vector % axes[1]);
    case REF_NODE_ROW:
      return integer_term (place->vector / axes[1] % axes[2]);
    default:
      return node->op == REF_LUT ? look_up (node, place) : call (node, place);
  }
}

RefRange
ref_formulas_evaluate (const RefFormulas *self, const RefStream *input,
    const RefRange *x, const RefStream *output, gsize index,
    const RefDevice *device)
{
  gsize length = output->shape.axes[0], component = index % length;
  const Place place = {input, output, x, index, index / length,
      self->per_element ? component : 0, device};
  const RefNode *root = self->roots->pdata[self->per_element ? 0 : component];

  return in_type (evaluate (root, &place), output->working, &place);
}
