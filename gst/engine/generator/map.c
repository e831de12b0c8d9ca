/* Element-wise stages, with or without a small matrix: map.cl. */
#include "engine/generator/operand.h"
#include "engine/generator/sources.h"

/* Unrolling more than this much code slows the compiler and gains nothing. */
#define MAX_RUN_COST 768
/* Each table or stream of a run takes registers from the start. */
#define MAX_RUN_OPERANDS 4
#define CACHE_LINE 64

typedef struct {
  guint columns, rows; /* the elements of a unit, in and out */
  gsize width; /* of the stage's video; 0 if it has none */
  gsize planes; /* 0 if the elements keep their order */
  guint n_loaded; /* operands that are not numbers */
} Shape;

static void
note_port (Shape *shape, const GvPort *port)
{
  if (gv_port_is_video (port)) {
    shape->width = port->layout.shape[1];
    shape->columns = gv_layout_length (&port->layout);
  }
}

static void
note_source (Shape *shape, const GvSource *source)
{
  if (source->kind == GV_SOURCE_STREAM)
    note_port (shape, &source->stream);
  shape->n_loaded += source->kind == GV_SOURCE_STREAM ||
      (source->kind == GV_SOURCE_TABLE && source->table->count > 4);
}

static Shape
find_shape (const GvStage *stage)
{
  const GArray *const lists[] = {stage->before, stage->after};
  Shape shape = {.columns = 1};

  if (stage->planes > 1 && stage->plane_size > 1)
    shape.planes = stage->planes;
  if (shape.planes && shape.planes <= GV_SMALL_MATRIX)
    shape.columns = shape.planes;

  note_port (&shape, &stage->input);
  note_port (&shape, &stage->output);
  for (guint list = 0; list < G_N_ELEMENTS (lists); list++) {
    for (guint i = 0; i < lists[list]->len; i++)
      note_source (&shape, &g_array_index (lists[list], GvOp, i).operand);
  }

  shape.rows = shape.columns;
  if (stage->product) {
    note_source (&shape, &stage->product->y);
    shape.columns = stage->product->columns;
    shape.rows = stage->product->rows;
  }
  return shape;
}

static gsize
unit_size (const GvPort *port, guint length)
{
  return gv_types[port->layout.type].size *
      (gv_port_is_video (port) ? port->layout.pixel_length : length);
}

static guint64
unit_cost (const GvRoutine *routine, const Shape *shape)
{
  const GvStage *stage = routine->stage;
  /* With many planes, neighbours are stored far apart. */
  const gsize stored = shape->planes > GV_SMALL_MATRIX
      ? (gsize) CACHE_LINE * shape->rows
      : unit_size (&stage->output, shape->rows);
  const guint64 bytes = unit_size (&stage->input, shape->columns) + stored;
  const guint64 ops =
      shape->columns * gv_ops_cost (stage->before, routine->info) +
      shape->rows * gv_ops_cost (stage->after, routine->info) +
      (stage->product ? shape->rows * shape->columns : 0);

  return bytes * GV_BYTE_COST + ops * GV_OP_COST;
}

/* The units that make 16-byte accesses of the wider port, or 0 for no runs. */
static guint
choose_run (const GvRoutine *routine, const Shape *shape)
{
  const GvStage *stage = routine->stage;
  const guint length = MAX (shape->columns, shape->rows);
  const guint cost = gv_ops_cost (stage->before, routine->info) +
      gv_ops_cost (stage->after, routine->info);
  const guint elements = MIN (
      gv_geometry_run_elements (routine->info) / MAX (shape->n_loaded / 2, 1),
      MAX_RUN_COST / MAX (cost, 1));
  const gsize widest = MAX (unit_size (&stage->input, shape->columns),
      unit_size (&stage->output, shape->rows));
  gsize run = 16 / gv_power_dividing (widest, 16);

  if (elements < length || shape->n_loaded > MAX_RUN_OPERANDS ||
      (shape->planes && shape->planes != shape->rows))
    return 0;
  if (shape->planes) {
    run = gv_power_dividing (
        stage->plane_size, 16 / gv_types[stage->output.layout.type].size);
  }
  if (shape->width)
    run = gv_power_dividing (shape->width, run);
  while (run * length > elements)
    run /= 2;
  return run;
}

static void
write_element (
    GvBody *body, const GvSpan *span, const gchar *index, const gchar *value)
{
  gv_body_line (body, "%s_%s (%s, %s, %s);", span->words ? "pack" : "store",
      gv_types[span->type].name, span->words ? span->words : span->address,
      index, value);
}

/* A run of one plane, where `c` numbers the plane. */
static GvSpan
span_of_plane (GvBody *body, const Shape *shape)
{
  GvRoutine *routine = body->routine;
  const GvStage *stage = routine->stage;
  const GvType type = stage->output.layout.type;
  const gchar *plane = "c", *place = "unit";
  GvSpan span;

  if (shape->planes != shape->rows) {
    const gchar *element =
        gv_routine_format (routine, "(unit * %u + c)", shape->rows);

    plane = gv_routine_format (routine, "%s %% %zu", element, shape->planes);
    place = gv_routine_format (routine, "%s / %zu", element, shape->planes);
  }
  span = gv_span_new (body,
      gv_routine_format (routine,
          "%s + (size_t) (%s + (%s / %zu * %zu + %s) * %zu) * %zu",
          gv_routine_port (routine, &stage->output), place, place,
          stage->plane_size, shape->planes - 1, plane, stage->plane_size,
          gv_types[type].size),
      type, body->run, "u");
  return span;
}

/* Opens the loop over the result's components, and returns its value. */
static GvValue
write_steps (GvBody *body, const Shape *shape, const GvSpan *input)
{
  const GvStage *stage = body->routine->stage;
  const gchar *loaded = gv_span_read (body, input, input->index);
  GvValue value;

  if (stage->product)
    gv_body_line (body, "float x[%u];", shape->columns);
  gv_body_line (body, "UNROLL for (uint c = 0; c < %u; c++) {", shape->columns);
  value = gv_body_run_ops (body, stage->before, loaded, input->type);
  if (!stage->product)
    return value;

  gv_body_line (body, "x[c] = %s;", gv_body_convert (body, value, GV_TYPE_F32));
  gv_body_line (body, "}");
  body->length = shape->rows;
  gv_body_line (body, "const float matrix[] = {%s};",
      gv_operand_matrix (body, stage->product->matrix));
  gv_body_line (body, "UNROLL for (uint c = 0; c < %u; c++) {", shape->rows);
  gv_body_line (body, "float sum = matrix[c * %u] * x[0];", shape->columns);
  gv_body_line (body, "UNROLL for (uint k = 1; k < %u; k++)", shape->columns);
  gv_body_line (body, "  sum = multiply_add (matrix[c * %u + k], x[k], sum);",
      shape->columns);
  return gv_body_finish_product (body, "sum");
}

static void
write_alpha (GvBody *body, const GvSpan *input, const GvSpan *output)
{
  const GvStage *stage = body->routine->stage;
  const GvPort first = {0, body->routine->plan->inputs[0]};
  const gchar *index = gv_routine_format (
      body->routine, "u * 4 + %u", stage->output.layout.order[3]);
  GvSpan source = *input;

  if (stage->input.slot != 0) {
    source = gv_span_of_port (body, &first);
    gv_span_load (body, &source);
  }
  write_element (body, output, index, gv_span_read (body, &source, index));
}

static void
write_padding (GvBody *body, const GvPort *port)
{
  const gsize end = gv_layout_default_stride (&port->layout);

  for (gsize i = gv_layout_row_size (&port->layout); i < end; i++) {
    gv_body_line (
        body, "if (column == %zu)", port->layout.shape[1] - body->run);
    gv_body_line (body, "  store_u8 (%s, %zu, 0);",
        gv_routine_port (body->routine, port), i);
  }
}

static void
write_body (GvBody *body, const Shape *shape)
{
  const GvPort *port = &body->routine->stage->output;
  const GvSpan input = gv_span_of_port (body, &body->routine->stage->input);
  const gchar *words, *value;
  GvSpan output;
  gsize n_words;

  gv_span_load (body, &input);
  gv_body_line (body, "UNROLL for (uint u = 0; u < %u; u++) {", body->run);
  value = gv_body_convert (
      body, write_steps (body, shape, &input), port->layout.type);

  output = shape->planes ? span_of_plane (body, shape)
                         : gv_span_of_port (body, port);
  n_words = output.count * gv_types[output.type].size / 4;
  words = output.words;
  if (words) {
    g_string_append_printf (body->loads, "  uint %s[%zu][%zu] = {{0}};\n",
        words, MAX (shape->planes, 1), n_words);
    output.words = gv_routine_format (
        body->routine, "%s[%s]", words, shape->planes ? "c" : "0");
  }

  write_element (body, &output, output.index, value);
  gv_body_line (body, "}");
  if (gv_port_is_video (port) && port->layout.pixel_length == 4)
    write_alpha (body, &input, &output);
  gv_body_line (body, "}");

  if (words) {
    gv_body_line (
        body, "UNROLL for (uint c = 0; c < %zu; c++)", MAX (shape->planes, 1));
    gv_body_line (body, "  STORE_WORDS (%s[c], %zu, %zu, %s);", words, n_words,
        output.chunk / 4, output.address);
  }
  if (gv_port_is_video (port))
    write_padding (body, port);
}

/* Appends map_run (), or if @run is 0 map_unit (), to @text. */
static gboolean
write_function (GvRoutine *routine, const Shape *shape, guint run,
    GString *text, GError **error)
{
  g_auto (GvBody) body;

  gv_body_init (&body, routine, MAX (run, 1), shape->columns, run > 0);
  if (shape->width) {
    g_string_append_printf (body.loads,
        "  const uint row = unit / %zu, column = unit %% %zu;\n", shape->width,
        shape->width);
  }
  write_body (&body, shape);
  if (body.error) {
    g_propagate_error (error, g_steal_pointer (&body.error));
    return FALSE;
  }

  g_string_append_printf (text,
      "\nINLINE void\nmap_%s (PARAMETERS, uint unit)\n{\n%s%s}\n",
      run ? "run" : "unit", body.loads->str, body.code->str);
  routine->map.values_allow_runs = body.fast && body.values_fit;
  return TRUE;
}

static gboolean
launch (GvRoutine *routine, GvBatch *batch, GError **error)
{
  const gsize units = gv_batch_job (batch)->items * routine->map.units_per_item;
  const gsize group = routine->map.group;
  const gsize groups = gv_divide_up (units, group * routine->map.run);
  gboolean runs_allowed = routine->map.values_allow_runs;

  for (guint slot = 0; slot < GV_MAX_INPUTS; slot++)
    runs_allowed &= gv_routine_view_is_aligned (routine, batch, slot);

  if (!gv_routine_bind (routine, batch, error))
    return FALSE;
  gv_batch_add_count (batch, units);
  gv_batch_add_count (batch, runs_allowed);
  gv_batch_launch_in_parts (batch,
      &(GvCommand){.code = routine->code,
          .dims = 1,
          .global = {groups * group, 1, 1},
          .local = {group, 1, 1}},
      group * routine->map.run * routine->map.unit_cost);
  return TRUE;
}

gboolean
gv_map_write (GvRoutine *routine, GError **error)
{
  const Shape shape = find_shape (routine->stage);
  const guint run = choose_run (routine, &shape);
  g_autoptr (GString) functions = g_string_new (NULL);

  if (!write_function (routine, &shape, 0, functions, error) ||
      (run && !write_function (routine, &shape, run, functions, error)))
    return FALSE;

  routine->launch = launch;
  routine->kernels[0] = "map";
  routine->map.group = gv_geometry_group (routine->info);
  routine->map.run = MAX (run, 1);
  routine->map.unit_cost = unit_cost (routine, &shape);
  routine->map.units_per_item =
      gv_layout_elements (&routine->stage->input.layout) / shape.columns;

  gv_routine_write_head (routine, run > 0);
  gv_routine_define (routine, "GROUP", routine->map.group);
  gv_routine_define (routine, "RUN", routine->map.run);
  gv_routine_define (routine, "HAS_RUNS", run > 0);
  g_string_append_printf (routine->text, "%s\n%s", functions->str, gv_map_cl);
  return TRUE;
}
