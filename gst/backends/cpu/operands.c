#include "backends/cpu/operands.h"

#include "backends/cpu/ports.h"

#include <string.h>

/* A table that repeats within this many elements is written out in advance. */
#define MAX_PATTERN 4096

GvBounds
gv_operand_bounds (const GvSource *source)
{
  if (source->kind == GV_SOURCE_NUMBER)
    return (GvBounds){source->number.integer, source->number.integer};
  if (source->kind == GV_SOURCE_STREAM)
    return gv_type_bounds (source->stream.layout.type);

  GvBounds bounds = {G_MAXINT64, G_MININT64};
  for (gsize i = 0; i < source->table->count; i++) {
    const gint64 entry = gv_array_integer (source->table, i);

    bounds.min = MIN (bounds.min, entry);
    bounds.max = MAX (bounds.max, entry);
  }
  return bounds;
}

static void
write_number (
    GvBuilder *builder, gpointer address, GvType type, GvNumber number)
{
  const GvConvertLoops *loops = builder->loops->convert;

  if (number.kind == GV_NUMBER_PARAM) {
    const GvParamUse use = {address, type, number.param};

    g_array_append_val (builder->param_uses, use);
  } else if (gv_type_is_integer (type)) {
    loops->wrap[GV_TYPE_I64][type]((void *[]){address, &number.integer}, 1);
  } else {
    loops->saturate[GV_TYPE_F64][type]((void *[]){address, &number.real}, 1);
  }
}

static GvNumber
table_entry (const GvSource *source, gsize index)
{
  if (source->params && source->params[index])
    return (GvNumber){GV_NUMBER_PARAM, .param = source->params[index] - 1U};
  if (gv_type_is_integer (source->table->type))
    return gv_number_from_integer (gv_array_integer (source->table, index));
  return (GvNumber){
      GV_NUMBER_REAL, .real = gv_array_real (source->table, index)};
}

/* The first @count elements that meet a table with this @repeat. */
static guint8 *
write_entries (GvBuilder *builder, const GvSource *source, GvType type,
    gsize repeat, gsize count)
{
  const gsize size = gv_types[type].size;
  guint8 *entries = gv_arena_alloc (builder->arena, count * size);

  for (gsize i = 0; i < count; i++) {
    write_number (builder, entries + i * size, type,
        table_entry (source, i / repeat % source->table->count));
  }
  return entries;
}

/* One number, or one for each plane. */
static GvValue
load_numbers (GvBuilder *builder, const GvSource *source, const GvValue *value)
{
  const gboolean is_table = source->kind == GV_SOURCE_TABLE;
  GvValue numbers = {.type = value->type,
      .width = value->width,
      .n_planes = is_table ? source->table->count : 1,
      .is_number = TRUE};

  for (guint plane = 0; plane < numbers.n_planes; plane++) {
    gpointer address = gv_arena_alloc (builder->arena, sizeof (gdouble));

    write_number (builder, address, value->type,
        is_table ? table_entry (source, plane) : source->number);
    numbers.planes[plane] = gv_sweep_fixed (builder->sweep, address);
  }
  return numbers;
}

static GvValue
load_pattern (GvBuilder *builder, const GvSource *source, const GvValue *value)
{
  const gsize period = source->repeat * source->table->count;
  const gsize span = period % value->width ? period : period / value->width;
  const gsize units = span + gv_sweep_tile_units (builder->sweep);
  const GvCursor cursor = {.start = write_entries (builder, source, value->type,
                               source->repeat, units * value->width),
      .step = value->width * gv_types[value->type].size,
      .span = span,
      .overhangs = TRUE};

  return gv_value_at (
      gv_sweep_cursor (builder->sweep, &cursor), value->type, value->width);
}

typedef struct {
  const guint8 *entries;
  gsize count, repeat;
  gsize width, size;
} Lookup;

/* Fills a run of equal elements by doubling it. */
static void
look_up (void *const *at, gsize n)
{
  const Lookup table = *(const Lookup *) at[1];
  const gsize first = *(const gsize *) at[2] * table.width;
  gsize index = first / table.repeat % table.count;
  gsize run = table.repeat - first % table.repeat;

  for (guint8 *out = at[0]; n > 0; run = table.repeat) {
    const gsize bytes = MIN (run, n) * table.size;

    memcpy (out, table.entries + index * table.size, table.size);
    for (gsize done = table.size; done < bytes; done *= 2)
      memcpy (out + done, out, MIN (done, bytes - done));
    out += bytes;
    n -= MIN (run, n);
    index = index + 1 < table.count ? index + 1 : 0;
  }
}

/* Reads the table where it lies, in its own type. */
static GvValue
load_table (GvBuilder *builder, const GvSource *source, guint width)
{
  GvSweep *sweep = builder->sweep;
  const GvArray *table = source->table;
  const gsize size = gv_types[table->type].size;
  /* Only a list has params, and the length of a chain bounds that. */
  guint8 *entries = source->params
      ? write_entries (builder, source, table->type, 1, table->count)
      : table->data;

  if (source->repeat == 1 && table->count % width == 0) {
    const GvCursor cursor = {
        entries, .step = width * size, .span = table->count / width};

    return gv_value_at (gv_sweep_cursor (sweep, &cursor), table->type, width);
  }
  if (source->repeat == width) {
    const GvCursor cursor = {entries, .step = size, .span = table->count};
    GvValue value =
        gv_value_at (gv_sweep_cursor (sweep, &cursor), table->type, width);

    for (; value.n_planes < width; value.n_planes++)
      value.planes[value.n_planes] = value.planes[0];
    return value;
  }

  const Lookup lookup = {entries, table->count, source->repeat, width, size};
  const GvPass pass = {look_up, width, 3,
      {gv_sweep_tile (sweep),
          gv_sweep_fixed (
              sweep, gv_arena_copy (builder->arena, &lookup, sizeof lookup)),
          gv_sweep_position (sweep)}};
  gv_sweep_add (sweep, &pass);
  return gv_value_at (pass.places[0], table->type, width);
}

GvValue
gv_operand_load (
    GvBuilder *builder, const GvSource *source, const GvValue *value)
{
  GvValue operand;

  if (source->kind == GV_SOURCE_STREAM)
    operand = gv_port_load (builder, &source->stream, value->width);
  else if (source->kind == GV_SOURCE_NUMBER || source->table->count == 1 ||
      (source->repeat == 1 && source->table->count == value->n_planes))
    return load_numbers (builder, source, value);
  else if (source->repeat * source->table->count <= MAX_PATTERN)
    operand = load_pattern (builder, source, value);
  else
    operand = load_table (builder, source, value->width);

  gv_value_arrange (builder, &operand, value->n_planes);
  if (gv_type_is_integer (value->type))
    gv_value_wrap (builder, &operand, value->type);
  else
    gv_value_convert (builder, &operand, value->type);
  return operand;
}
