#include "trees.h"

#include "operands.h"
#include "spelling.h"

#define MAX_DEPTH 4
#define MAX_FORMULAS 20

typedef struct {
  RefCase *owner;
  GRand *rand;
  RefFormulas *formulas;
  RefStream input, output;
  gboolean exact; /* keeps integers from becoming floats */
  gboolean has_bare_name, has_previous;
  GPtrArray *reusable; /* small trees, which may appear again */
  GString *bindings;
  guint n_bindings;
} Grower;

/* Those that an operation does not take are ignored. */
typedef const RefNode *Arguments[REF_MAX_ARGUMENTS];

static const RefNode *draw_tree (Grower *grower, guint depth);

static const RefNode *
add_leaf (Grower *grower, RefNode node, GString *text)
{
  node.text = g_string_free (text, FALSE);
  return ref_formulas_add (grower->formulas, &node);
}

static const RefNode *
add_name (Grower *grower, RefNodeKind kind, const gchar *name)
{
  grower->has_bare_name |= kind == REF_NODE_ELEMENT || kind == REF_NODE_INDEX;
  return add_leaf (grower, (RefNode){kind}, g_string_new (name));
}

static const RefNode *
add_call (Grower *grower, RefOp op, Arguments arguments)
{
  RefNode node = {
      REF_NODE_CALL, op, .n_arguments = ref_op_count_arguments (op)};

  for (guint i = 0; i < node.n_arguments; i++)
    node.arguments[i] = arguments[i];
  return ref_formulas_add (grower->formulas, &node);
}

static const RefNode *
add_indexed (Grower *grower, RefNode node, GString *name, gsize component)
{
  gsize length = grower->input.shape.axes[0];

  node.indexed = TRUE;
  node.component = component;
  if (ref_draw_chance (grower->rand, 4))
    g_string_append_printf (name, "[-%zu]", length - component);
  else
    g_string_append_printf (name, "[%zu]", component);
  return add_leaf (grower, node, name);
}

static const RefNode *
add_component (Grower *grower, gsize component)
{
  return add_indexed (
      grower, (RefNode){REF_NODE_ELEMENT}, g_string_new ("x"), component);
}

static gsize
draw_component (Grower *grower)
{
  return ref_draw_below (grower->rand, grower->input.shape.axes[0]);
}

static gboolean
draw_integer_kind (Grower *grower)
{
  return grower->exact || ref_draw_chance (grower->rand, 3);
}

/* Returns the name. The operand's text must follow in the bindings. */
static GString *
start_binding (Grower *grower)
{
  /* Some start as other words of the language do. */
  static const gchar *const stems[] = {"g", "Dark", "x_", "pix", "e", "db"};
  GString *name = g_string_new (REF_PICK (grower->rand, stems));

  if (grower->n_bindings++ > 0)
    g_string_append_printf (name, "%u", grower->n_bindings);
  g_string_append_printf (grower->bindings, ":%s=", name->str);
  return name;
}

static const RefNode *
draw_bound (Grower *grower)
{
  gboolean indexed = ref_draw_chance (grower->rand, 3);
  GString *name = start_binding (grower);
  RefNode node = {REF_NODE_OPERAND,
      .operand = ref_draw_broadcast (grower->owner,
          indexed ? &grower->input : &grower->output,
          draw_integer_kind (grower), TRUE, grower->bindings)};

  return indexed ? add_indexed (grower, node, name, draw_component (grower))
                 : add_leaf (grower, node, name);
}

static const RefNode *
draw_table (Grower *grower)
{
  GString *name = start_binding (grower);
  RefNode node = {REF_NODE_OPERAND,
      .operand = ref_draw_table (
          grower->owner, 0, draw_integer_kind (grower), grower->bindings)};

  return add_leaf (grower, node, name);
}

static const RefNode *
draw_literal (Grower *grower)
{
  GString *text = g_string_new (NULL);
  RefNode node = {REF_NODE_OPERAND,
      .operand =
          ref_draw_literal (grower->owner, draw_integer_kind (grower), text)};

  return add_leaf (grower, node, text);
}

static gboolean
allows_bare_names (const Grower *grower)
{
  return grower->formulas->per_element || grower->input.shape.axes[0] == 1;
}

static const RefNode *
draw_previous (Grower *grower)
{
  grower->has_previous = TRUE;
  if (allows_bare_names (grower) && !ref_draw_chance (grower->rand, 4))
    return add_name (grower, REF_NODE_PREVIOUS, "prev");
  return add_indexed (grower, (RefNode){REF_NODE_PREVIOUS},
      g_string_new ("prev"), draw_component (grower));
}

static const RefNode *
draw_leaf (Grower *grower)
{
  GRand *rand = grower->rand;
  gboolean bare = allows_bare_names (grower);
  gboolean has_places =
      grower->input.media == REF_VIDEO || grower->input.shape.axes[2] > 1;
  guint kind = ref_draw_below (rand, 20);

  if (grower->owner->recipe.remembers && ref_draw_chance (rand, 4))
    return draw_previous (grower);
  if (kind < 5)
    return draw_literal (grower);
  if (kind < 7 && grower->owner->recipe.style != REF_CURVE)
    return draw_bound (grower);
  if (kind < 9 && grower->reusable->len > 0)
    return grower->reusable
        ->pdata[ref_draw_below (rand, grower->reusable->len)];
  if (kind == 9 && bare)
    return add_name (grower, REF_NODE_INDEX, "i");
  if (grower->owner->recipe.style == REF_CURVE)
    return add_name (grower, REF_NODE_ELEMENT, "x");
  if (kind >= 18 && has_places)
    return kind == 18 ? add_name (grower, REF_NODE_ROW, "row")
                      : add_name (grower, REF_NODE_COLUMN, "col");
  if (bare && !ref_draw_chance (rand, 5))
    return add_name (grower, REF_NODE_ELEMENT, "x");
  return add_component (grower, draw_component (grower));
}

static RefOp
draw_comparison (GRand *rand)
{
  return REF_GT + ref_draw_below (rand, REF_NE - REF_GT + 1);
}

static const RefNode *
draw_condition (Grower *grower, guint depth)
{
  static const RefOp logic[] = {REF_AND, REF_OR, REF_NOT};
  RefNode node = {REF_NODE_CALL, draw_comparison (grower->rand)};

  if (depth == 0 || ref_draw_chance (grower->rand, 6))
    return draw_tree (grower, depth);
  if (ref_draw_chance (grower->rand, 3))
    node.op = REF_PICK (grower->rand, logic);
  node.n_arguments = ref_op_count_arguments (node.op);
  if (ref_op_compares (node.op) && ref_draw_chance (grower->rand, 3)) {
    node.kind = REF_NODE_CHAIN;
    node.second_op = draw_comparison (grower->rand);
    node.n_arguments = 3;
  }
  for (guint i = 0; i < node.n_arguments; i++)
    node.arguments[i] = ref_op_is_logic (node.op)
        ? draw_condition (grower, depth - 1)
        : draw_tree (grower, depth - 1);
  return ref_formulas_add (grower->formulas, &node);
}

/* Operators are likelier than functions, since they test the precedence. */
static RefOp
draw_operation (Grower *grower)
{
  static const RefOp likely[] = {REF_ADD, REF_ADD, REF_ADD, REF_SUB, REF_SUB,
      REF_SUB, REF_MUL, REF_MUL, REF_MUL, REF_DIV, REF_DIV, REF_NEG, REF_NEG,
      REF_FLOORDIV, REF_MOD, REF_POW, REF_WHERE, REF_WHERE, REF_LUT, REF_ATAN2};
  RefOp op;

  do
    op = ref_draw_chance (grower->rand, 3)
        ? ref_draw_below (grower->rand, REF_CAST)
        : REF_PICK (grower->rand, likely);
  while (grower->exact && ref_op_is_always_float (op));
  return op;
}

static const RefNode *
draw_call (Grower *grower, guint depth)
{
  RefOp op = draw_operation (grower);
  Arguments arguments = {NULL};

  for (guint i = 0; i < ref_op_count_arguments (op); i++)
    if (op == REF_WHERE && i == 0)
      arguments[i] = draw_condition (grower, depth);
    else if (op == REF_LUT && i == 1)
      arguments[i] = draw_table (grower);
    else
      arguments[i] = draw_tree (grower, depth - 1);
  return add_call (grower, op, arguments);
}

static const RefNode *
draw_tree (Grower *grower, guint depth)
{
  const RefNode *node;

  if (depth == 0 || ref_draw_chance (grower->rand, 5))
    node = draw_leaf (grower);
  else if (ref_draw_chance (grower->rand, 8))
    node = draw_condition (grower, depth);
  else
    node = draw_call (grower, depth);
  if (depth <= 1)
    g_ptr_array_add (grower->reusable, (gpointer) node);
  return node;
}

static void
draw_for_each_element (Grower *grower)
{
  const RefNode *root;

  grower->formulas->per_element = TRUE;
  root = draw_tree (grower, 1 + ref_draw_below (grower->rand, MAX_DEPTH));
  if (!grower->has_bare_name)
    root = add_call (grower, REF_SUB,
        (Arguments){add_name (grower, REF_NODE_ELEMENT, "x"), root});
  g_ptr_array_add (grower->formulas->roots, (gpointer) root);
}

static void
draw_vector (Grower *grower)
{
  static const guint lengths[] = {1, 1, 2, 3, 3, 3, 3, 4, 5, 8};
  guint length = ref_draw_chance (grower->rand, 5)
      ? MAX_FORMULAS - ref_draw_below (grower->rand, MAX_FORMULAS - 8)
      : REF_PICK (grower->rand, lengths);

  grower->output.shape.axes[0] = length;
  for (guint i = 0; i < length; i++)
    g_ptr_array_add (grower->formulas->roots,
        (gpointer) draw_tree (
            grower, ref_draw_below (grower->rand, length > 4 ? 3 : MAX_DEPTH)));
}

static gboolean
is_surveyed (RefOp op)
{
  return (op >= REF_FLOOR && op <= REF_NE) ||
      (op >= REF_LOG2 && op <= REF_COS) || op == REF_LUT ||
      (op >= REF_ATAN2 && op <= REF_NOT);
}

static const RefNode *
add_surveyed (Grower *grower, RefOp op)
{
  gsize length = grower->input.shape.axes[0];
  guint count = ref_op_compares (op) ? 3 : ref_op_count_arguments (op);
  Arguments arguments = {NULL};

  for (guint i = 0; i < count; i++) {
    arguments[i] = op == REF_LUT && i == 1
        ? draw_table (grower)
        : add_component (grower, (op + i) % length);
    /* Else zeros would be rare. */
    if (ref_op_is_logic (op) || op == REF_WHERE)
      arguments[i] = add_call (grower, REF_TRUNCDIV,
          (Arguments){
              arguments[i], add_component (grower, (op + i + 1) % length)});
  }
  /* Else ties would be. */
  if (ref_op_compares (op))
    arguments[1] = add_call (grower, REF_CLAMP, arguments);
  return add_call (grower, op, arguments);
}

static void
draw_survey (Grower *grower)
{
  for (RefOp op = 0; op < REF_N_OPS; op++)
    if (is_surveyed (op) && !(grower->exact && ref_op_is_always_float (op)))
      g_ptr_array_add (
          grower->formulas->roots, (gpointer) add_surveyed (grower, op));
}

RefFormulas *
ref_draw_formulas (RefCase *self, const RefStream *stream, GString *text)
{
  g_autoptr (GPtrArray) reusable = g_ptr_array_new ();
  g_autoptr (GString) bindings = g_string_new (NULL);
  RefStyle style = self->recipe.style;
  Grower grower = {self, self->rand, ref_formulas_new (), *stream, *stream,
      .reusable = reusable, .bindings = bindings};
  const GPtrArray *roots = grower.formulas->roots;

  grower.exact = stream->working == REF_I64 &&
      (style == REF_SURVEY || g_rand_boolean (self->rand));
  if (style == REF_SURVEY)
    draw_survey (&grower);
  else if (style == REF_CURVE || g_rand_boolean (self->rand))
    draw_for_each_element (&grower);
  else
    draw_vector (&grower);
  if (self->recipe.remembers && !grower.has_previous)
    roots->pdata[0] = (gpointer) add_call (&grower, REF_SUB,
        (Arguments){roots->pdata[0], draw_previous (&grower)});

  for (guint i = 0; i < roots->len; i++) {
    if (i > 0)
      g_string_append_c (text, ';');
    ref_spell_formula (roots->pdata[i], self->rand, text);
  }
  g_string_append (text, bindings->str);
  return grower.formulas;
}
