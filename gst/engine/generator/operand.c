#include "engine/generator/operand.h"

#include "engine/generator/ranges.h"

#include <string.h>

/* Up to here a table is arguments, so that pN in a list costs nothing. */
#define MAX_LISTED 8
/* From here on a table is too large to stay in the nearest cache. */
#define MIN_COMPACT 1024

typedef struct {
  const gchar *text; /* a number, a matrix's entries or a table's address */
  const gchar *listed[MAX_LISTED];

  /* An integer table is stored, if its values allow, as unsigned differences
   * from @bias that are about as wide as the stream. Else it is i64. */
  GvType compact_type;
  gboolean fits;
  const gchar *is_compact, *bias;
} Operand;

static Operand *
find_operand (GvBody *body, gconstpointer key)
{
  Operand *operand = g_hash_table_lookup (body->routine->operands, key);

  if (!operand) {
    operand = g_new0 (Operand, 1);
    g_hash_table_insert (body->routine->operands, (gpointer) key, operand);
  }
  return operand;
}

GvSpan
gv_span_new (GvBody *body, const gchar *address, GvType type, gsize count,
    const gchar *index)
{
  const gsize chunk = gv_power_dividing (count * gv_types[type].size, 16);
  GvSpan span = {address, type, count, index};

  if (body->fast && chunk >= 4 && chunk > gv_types[type].size) {
    span.words =
        gv_routine_format (body->routine, "words%u", body->n_variables++);
    span.chunk = chunk;
  }
  return span;
}

GvSpan
gv_span_of_port (GvBody *body, const GvPort *port)
{
  GvRoutine *routine = body->routine;
  const GvLayout *layout = &port->layout;
  const gboolean video = gv_port_is_video (port);
  const gsize pitch = video ? layout->pixel_length : body->length;
  const gchar *component = "c";
  GvSpan span;

  if (video && pitch > 1) {
    component = gv_routine_format (routine, "(0x%u%u%u >> 4 * c & 3)",
        layout->order[2], layout->order[1], layout->order[0]);
  }
  span = gv_span_new (body,
      gv_routine_format (routine, "%s + (size_t) %s * %zu",
          gv_routine_port (routine, port), video ? "column" : "unit",
          pitch * gv_types[layout->type].size),
      layout->type, body->run * pitch,
      gv_routine_format (routine, "u * %zu + %s", pitch, component));
  routine->alignment[port->slot] =
      MAX (routine->alignment[port->slot], span.chunk);
  return span;
}

void
gv_span_load (GvBody *body, const GvSpan *span)
{
  if (span->words) {
    g_string_append_printf (body->loads, "  LOAD_WORDS (%s, %zu, %zu, %s);\n",
        span->words, span->count * gv_types[span->type].size / 4,
        span->chunk / 4, span->address);
  }
}

const gchar *
gv_span_read (GvBody *body, const GvSpan *span, const gchar *index)
{
  return gv_routine_format (body->routine, "%s_%s (%s, %s)",
      span->words ? "unpack" : "load", gv_types[span->type].name,
      span->words ? span->words : span->address, index);
}

const gchar *
gv_operand_number (GvBody *body, const GvNumber *number, GvType domain)
{
  Operand *operand = find_operand (body, number);

  if (!operand->text)
    operand->text = gv_routine_number (body->routine, number, domain);
  return operand->text;
}

const gchar *
gv_operand_matrix (GvBody *body, const GvArray *matrix)
{
  Operand *operand = find_operand (body, body->routine->stage->product);
  g_autoptr (GString) list = g_string_new (NULL);

  if (operand->text)
    return operand->text;
  for (gsize i = 0; i < matrix->count; i++) {
    const GvNumber entry = gv_table_entry (matrix, NULL, i);

    g_string_append_printf (list, "%s%s", i ? ", " : "",
        gv_routine_number (body->routine, &entry, GV_TYPE_F32));
  }
  return operand->text = gv_routine_format (body->routine, "%s", list->str);
}

static GvArray *
subtract_bias (const GvArray *table, gint64 bias, GvType type, GError **error)
{
  GvArray *compact = gv_array_new (type, 1, &table->count, error);

  for (gsize i = 0; compact && i < table->count; i++) {
    const gint64 difference = gv_array_integer (table, i) - bias;

    if (type == GV_TYPE_U16)
      ((guint16 *) compact->data)[i] = (guint16) difference;
    else
      ((guint32 *) compact->data)[i] = (guint32) difference;
  }
  return compact;
}

static void
bind_compact (GvBody *body, Operand *operand, GvArray *table, GvType type)
{
  GvRoutine *routine = body->routine;
  GError **error = body->error ? NULL : &body->error;
  const GvBounds bounds = gv_array_bounds (table);
  const gboolean fits = (guint64) bounds.max - (guint64) bounds.min <=
      (guint64) gv_types[type].max;
  const GvNumber flag = gv_number_from_integer (fits);
  const GvNumber bias = gv_number_from_integer (bounds.min);
  g_autoptr (GvArray) stored = fits
      ? subtract_bias (table, bounds.min, type, error)
      : gv_array_convert (table, GV_TYPE_I64, error);

  if (!stored)
    stored = gv_array_ref (table);
  operand->compact_type = type;
  operand->fits = fits;
  operand->text = gv_routine_array (routine, stored, NULL, stored->type);
  operand->is_compact = gv_routine_number (routine, &flag, GV_TYPE_U32);
  operand->bias = gv_routine_number (routine, &bias, GV_TYPE_I64);
}

static void
bind_table (GvBody *body, Operand *operand, const GvSource *source, GvType met)
{
  GvRoutine *routine = body->routine;
  GvArray *table = source->table;
  const GvType domain = gv_types[met].domain;

  if (table->count <= MIN (MAX_LISTED, routine->spare_arguments)) {
    for (gsize i = 0; i < table->count; i++) {
      const GvNumber entry = gv_table_entry (table, source->params, i);

      operand->listed[i] = gv_routine_number (routine, &entry, domain);
    }
  } else if (domain == GV_TYPE_I64 && met != GV_TYPE_I64 &&
      table->count >= MIN_COMPACT && routine->spare_arguments > 0) {
    bind_compact (body, operand, table,
        gv_types[met].size <= 2 ? GV_TYPE_U16 : GV_TYPE_U32);
  } else {
    operand->text = gv_routine_array (routine, table, source->params, domain);
  }
}

/* The entry that the element meets. It is a constant, once the loops are
 * unrolled, if every run starts the table afresh. */
static const gchar *
table_index (GvBody *body, const GvSource *source)
{
  const gsize period = MAX (source->repeat * source->table->count, 1);

  return gv_routine_format (body->routine, "(%s * %u + c) / %zu %% %zu",
      (gsize) body->run * body->length % period == 0 ? "u" : "(unit + u)",
      body->length, source->repeat, source->table->count);
}

/* Chooses by one bit of the index after the other. An array would be indexed at
 * run time, which takes it out of the registers. */
static const gchar *
read_listed (GvBody *body, const Operand *operand, const GvSource *source)
{
  const guint entry = body->n_variables++;
  const gsize count = source->table->count;
  const gchar *choices[MAX_LISTED];

  memcpy (choices, operand->listed, sizeof choices);
  gv_body_line (
      body, "const uint entry%u = %s;", entry, table_index (body, source));
  for (gsize bit = 1; bit < count; bit *= 2) {
    for (gsize i = 0; i + bit < count; i += 2 * bit) {
      choices[i] =
          gv_routine_format (body->routine, "(entry%u & %zu ? %s : %s)", entry,
              bit, choices[i + bit], choices[i]);
    }
  }
  return choices[0];
}

static const gchar *
read_stored (
    GvBody *body, const gchar *address, const GvSource *source, GvType type)
{
  const gsize elements = (gsize) body->run * body->length;
  const gsize entries = elements / source->repeat;
  GvSpan span = {address, type, .index = table_index (body, source)};

  /* A run that meets a stretch of the table without wrapping round. */
  if (entries > 0 && elements % source->repeat == 0 &&
      source->table->count % entries == 0) {
    span = gv_span_new (body,
        gv_routine_format (body->routine,
            "%s + (size_t) (unit / %u * %zu %% %zu) * %zu", address, body->run,
            entries, source->table->count, gv_types[type].size),
        type, entries,
        gv_routine_format (
            body->routine, "(u * %u + c) / %zu", body->length, source->repeat));
    gv_span_load (body, &span);
  }
  return gv_span_read (body, &span, span.index);
}

static const gchar *
read_table (GvBody *body, const GvSource *source, GvType met)
{
  Operand *operand = find_operand (body, &source->table);
  const gchar *compact;

  if (!operand->text && !operand->listed[0])
    bind_table (body, operand, source, met);
  if (!operand->text)
    return read_listed (body, operand, source);
  if (operand->compact_type == GV_TYPE_NONE)
    return read_stored (body, operand->text, source, gv_types[met].domain);

  compact = gv_routine_format (body->routine, "(%s + %s)", operand->bias,
      read_stored (body, operand->text, source, operand->compact_type));
  if (body->fast) {
    body->values_fit &= operand->fits;
    return compact;
  }
  return gv_routine_format (body->routine, "(%s ? %s : %s)",
      operand->is_compact, compact,
      read_stored (body, operand->text, source, GV_TYPE_I64));
}

const gchar *
gv_operand_read (GvBody *body, const GvSource *source, GvType met)
{
  GvSpan span;

  if (source->kind == GV_SOURCE_NUMBER)
    return gv_operand_number (body, &source->number, gv_types[met].domain);
  if (source->kind == GV_SOURCE_TABLE)
    return read_table (body, source, met);
  span = gv_span_of_port (body, &source->stream);
  gv_span_load (body, &span);
  return gv_span_read (body, &span, span.index);
}
