#include "operands.h"

#include "files.h"

#define N_PARAMETERS 8
#define MAX_LIST 70
#define MAX_TABLE_ROWS 300
#define MAX_TEXT_CELLS 5000

typedef enum {
  AS_NPY,
  AS_RAW,
  AS_TEXT,
} FileForm;

void
ref_set_property (RefCase *self, const gchar *name, const gchar *value)
{
  gst_structure_set (self->properties, name, G_TYPE_STRING, value, NULL);
}

void
ref_add_file (
    RefCase *self, const gchar *suffix, GBytes *contents, GString *text)
{
  gchar *path = g_strdup_printf (
      "%s/%u.%s", self->folder, g_hash_table_size (self->files), suffix);

  g_hash_table_insert (self->files, path, contents);
  g_string_append_c (text, '@');
  for (const gchar *c = path; *c; c++)
    g_string_append_printf (text, strchr (",:%", *c) ? "%%%02X" : "%c", *c);
}

static RefNumber
draw_finite (RefCase *self, RefType type)
{
  RefNumber value;

  do
    value = ref_draw_operand (self->rand, type, self->recipe.flavour);
  while (!isfinite (value));
  return value;
}

/* A new one is any number; or if @span is not 0, halves in and around that. */
static RefNumber
draw_parameter (RefCase *self, gsize span, GString *text)
{
  gchar name[] = {
      'p', (gchar) ('0' + ref_draw_below (self->rand, N_PARAMETERS)), 0};

  if (!gst_structure_has_field (self->properties, name)) {
    g_autoptr (GString) value = g_string_new (NULL);
    RefNumber number;

    /* GStreamer's own parser refuses subnormal doubles. */
    if (span > 0)
      number = ref_draw_below (self->rand, 2 * span + 4) / 2.0 - 1;
    else if (ref_draw_chance (self->rand, 2))
      number = draw_finite (self, REF_F32);
    else
      number = draw_finite (self, REF_I16) / 10;
    ref_append_number (value, number, FALSE);
    ref_set_property (self, name, value->str);
  }
  g_string_append (text, name);
  return g_ascii_strtod (
      gst_structure_get_string (self->properties, name), NULL);
}

static RefNumber
draw_decibels (GRand *rand, GString *text)
{
  static const gchar *const units[] = {"dB", "dB", "db", "DB"};
  gboolean whole = g_rand_boolean (rand);
  gdouble level = g_rand_int_range (rand, -30, 21) / (whole ? 1.0 : 4.0);

  ref_append_number (text, level, whole);
  g_string_append (text, REF_PICK (rand, units));
  return pow (10, level / 20);
}

static RefNumber
draw_scalar (RefCase *self, gboolean integer, GString *text)
{
  RefNumber value;

  if (!integer && self->recipe.flavour != REF_SMALL_INTEGERS) {
    if (ref_draw_chance (self->rand, 5))
      return draw_parameter (self, 0, text);
    if (ref_draw_chance (self->rand, 10))
      return draw_decibels (self->rand, text);
    if (ref_draw_chance (self->rand, 5)) {
      gint above = g_rand_int_range (self->rand, -20, 21);
      gint below = g_rand_int_range (self->rand, 1, 256);

      g_string_append_printf (text, "%d/%d", above, below);
      return (gdouble) above / below;
    }
  }
  if (integer)
    value = draw_finite (self, REF_I64);
  else
    value = draw_finite (self, g_rand_boolean (self->rand) ? REF_F32 : REF_F64);
  ref_append_number (text, value, integer);
  return value;
}

static RefOperand
new_operand (RefShape shape, gboolean integer)
{
  return (RefOperand){
      shape, integer, g_new0 (RefNumber, ref_shape_count (&shape))};
}

RefOperand
ref_draw_number (RefCase *self, gboolean integer, GString *text)
{
  RefOperand operand = new_operand (ref_shape (0, NULL), integer);

  operand.values[0] = draw_scalar (self, integer, text);
  return operand;
}

RefOperand
ref_spell_number (gdouble value, GString *text)
{
  RefOperand operand = new_operand (ref_shape (0, NULL), FALSE);

  operand.values[0] = value;
  ref_append_number (text, value, FALSE);
  return operand;
}

RefOperand
ref_draw_literal (RefCase *self, gboolean integer, GString *text)
{
  RefOperand operand = new_operand (ref_shape (0, NULL), integer);
  gsize start = text->len;

  if (!integer && ref_draw_chance (self->rand, 12)) {
    operand.values[0] = G_PI;
    g_string_append (text, "pi");
    return operand;
  }
  /* A slash and a minus are operators there, and 2^63 is no integer. */
  do
    operand.values[0] =
        draw_scalar (self, integer, g_string_truncate (text, start));
  while (strchr (text->str + start, '/') ||
      (integer && operand.values[0] == G_MININT64));
  return operand;
}

/* One float entry makes the whole list float. */
static RefOperand
draw_list (RefCase *self, gsize length, gboolean integer, GString *text)
{
  RefOperand operand = new_operand (ref_shape (1, &length), integer);
  gsize float_entry = ref_draw_below (self->rand, length);

  for (gsize i = 0; i < length; i++) {
    if (i > 0)
      g_string_append_c (text, ':');
    operand.values[i] = draw_scalar (self,
        integer || (i != float_entry && ref_draw_chance (self->rand, 4)), text);
  }
  return operand;
}

static RefType
draw_file_type (GRand *rand, gboolean integer)
{
  return integer ? ref_draw_below (rand, REF_F16)
                 : REF_F16 + ref_draw_below (rand, REF_N_TYPES - REF_F16);
}

static void
write_file (RefCase *self, const RefOperand *operand, RefType type,
    FileForm form, GString *text)
{
  static const gchar *const separators[] = {",", ", ", ";", "\t", " "};

  if (form == AS_NPY) {
    ref_add_file (self, "npy",
        ref_npy_file (operand, type, ref_draw_chance (self->rand, 4)), text);
  } else if (form == AS_RAW) {
    ref_add_file (
        self, ref_types[type].name, ref_raw_file (operand, type), text);
  } else {
    GString *rows = g_string_new (NULL);

    ref_append_rows (
        rows, operand, "", REF_PICK (self->rand, separators), "\n");
    ref_add_file (self, "csv", g_string_free_to_bytes (rows), text);
  }
}

static RefShape
draw_file_shape (GRand *rand, const RefStream *stream)
{
  /* A tensor has as many leading 1s as a file needs. */
  guint rank = 1 +
      ref_draw_below (rand,
          MIN (stream->shape.rank + (stream->media == REF_TENSORS),
              REF_MAX_RANK));
  gboolean per_pixel = stream->media == REF_VIDEO && rank == 2;
  RefShape shape = ref_shape (rank, stream->shape.axes + (per_pixel ? 1 : 0));

  for (guint axis = 0; axis < rank; axis++)
    if (ref_draw_chance (rand, 4))
      shape.axes[axis] = 1;
  return shape;
}

static FileForm
draw_file_form (GRand *rand, const RefShape *shape)
{
  if (shape->rank == 1)
    return ref_draw_below (rand, AS_TEXT + 1);
  /* In text, one row or one column would be a vector. */
  return shape->rank == 2 && shape->axes[0] > 1 && shape->axes[1] > 1 &&
          g_rand_boolean (rand)
      ? AS_TEXT
      : AS_NPY;
}

static RefOperand
draw_file (RefCase *self, RefShape shape, gboolean integer, GString *text)
{
  RefOperand operand = new_operand (shape, integer);
  RefType type = draw_file_type (self->rand, integer);
  FileForm form = draw_file_form (self->rand, &shape);

  for (gsize i = 0; i < ref_shape_count (&shape); i++)
    operand.values[i] = form == AS_TEXT
        ? draw_finite (self, type)
        : ref_draw_operand (self->rand, type, self->recipe.flavour);
  write_file (self, &operand, type, form, text);
  return operand;
}

RefOperand
ref_draw_broadcast (RefCase *self, const RefStream *stream, gboolean integer,
    gboolean lists, GString *text)
{
  gsize length = stream->shape.axes[0];
  gboolean curve = self->recipe.style == REF_CURVE;

  if (stream->mosaic &&
      MIN (stream->shape.axes[1], stream->shape.axes[2]) > 1 &&
      (ref_case_is_scene (self) || g_rand_boolean (self->rand)))
    return draw_file (self, ref_shape (2, (gsize[]){2, 2}), integer, text);
  if (!curve && ref_draw_chance (self->rand, 3))
    return draw_file (
        self, draw_file_shape (self->rand, stream), integer, text);
  if (lists && length <= MAX_LIST &&
      ref_draw_chance (self->rand, curve ? 2 : 3))
    return draw_list (self, length, integer, text);
  return ref_draw_number (self, integer, text);
}

RefOperand
ref_draw_matrix (RefCase *self, gsize rows, gsize columns, GString *text)
{
  gboolean whole = self->recipe.flavour == REF_SMALL_INTEGERS;
  gboolean small = rows * columns <= MAX_TEXT_CELLS;
  RefOperand matrix = new_operand (
      ref_shape (2, (gsize[]){columns, rows}), ref_draw_chance (self->rand, 6));
  RefType type = draw_file_type (self->rand, matrix.integer);
  /* Keeps the results within the range of samples and pixels. */
  gdouble scale = whole || matrix.integer ? 4 : 1 / sqrt ((gdouble) columns);
  /* A negative row would leave a colour flat at 0. */
  gdouble least = ref_case_is_scene (self) ? 0 : -0.7;

  for (gsize i = 0; i < rows * columns; i++) {
    gdouble entry = g_rand_double_range (self->rand, least, 1) * scale;

    matrix.values[i] = ref_round (type, whole ? rint (entry) : entry);
  }

  if (small && !gst_structure_has_field (self->properties, "matrix") &&
      ref_draw_chance (self->rand, 4)) {
    g_autoptr (GString) value = g_string_new ("<");

    ref_append_rows (value, &matrix, "<", ",", ">,");
    value->str[value->len - 1] = '>';
    ref_set_property (self, "matrix", value->str);
  } else {
    write_file (self, &matrix, type,
        ref_draw_below (self->rand, small ? AS_TEXT + 1 : AS_TEXT), text);
  }
  return matrix;
}

RefOperand
ref_draw_table (RefCase *self, gsize width, gboolean integer, GString *text)
{
  gsize rows = ref_draw_chance (self->rand, 4)
      ? G_MAXUINT8 + 1
      : ref_draw_size (self->rand, MAX_TABLE_ROWS);

  return draw_file (self,
      width > 0 ? ref_shape (2, (gsize[]){width, rows}) : ref_shape (1, &rows),
      integer, text);
}

RefOperand
ref_draw_position (RefCase *self, gsize last, GString *text)
{
  RefOperand operand =
      new_operand (ref_shape (0, NULL), g_rand_boolean (self->rand));

  if (operand.integer) {
    operand.values[0] = ref_draw_below (self->rand, last + 1);
    ref_append_number (text, operand.values[0], TRUE);
  } else {
    operand.values[0] = draw_parameter (self, last + 1, text);
  }
  return operand;
}

RefOperand
ref_draw_share (RefCase *self, GString *text)
{
  static const gdouble shares[] = {0.001, 0.05, 0.1, 0.3, 0.5, 0.9, 0, 1};
  /* The last two hide the state. */
  gdouble share = shares[ref_draw_below (self->rand,
      G_N_ELEMENTS (shares) -
          (self->recipe.flavour == REF_EDGE_VALUES ? 0 : 2))];
  gchar name[] = {
      'p', (gchar) ('0' + ref_draw_below (self->rand, N_PARAMETERS)), 0};
  g_autoptr (GString) number = g_string_new (NULL);
  RefOperand operand = ref_spell_number (share, number);

  if (gst_structure_has_field (self->properties, name) ||
      g_rand_boolean (self->rand)) {
    g_string_append (text, number->str);
  } else {
    ref_set_property (self, name, number->str);
    g_string_append (text, name);
  }
  return operand;
}

static RefNumber
draw_coordinate (GRand *rand, gsize side)
{
  gdouble margin = ref_draw_chance (rand, 4) ? 2.5 : 0;
  gdouble point =
      g_rand_double_range (rand, -margin, (gdouble) side + margin) - 0.5;

  return ref_draw_chance (rand, 6) ? rint (point) : point;
}

RefOperand
ref_draw_map (RefCase *self, gsize width, gsize height, const RefShape *source,
    GString *text)
{
  static const RefNumber wild[] = {NAN, INFINITY, -INFINITY, 3e38, -3e38,
      0x1p31, -0x1p31, 0x1p32 + 0x1p9, 65537, -1e-9};
  RefOperand map = new_operand (ref_shape (3, (gsize[]){2, width, height}),
      !ref_case_is_scene (self) && ref_draw_chance (self->rand, 8));
  RefType type = ref_case_is_scene (self)
      ? REF_F32
      : draw_file_type (self->rand, map.integer);
  gsize n_wild = ref_draw_below (self->rand, G_N_ELEMENTS (wild));

  /* An odd period puts them into x and y in turn. */
  for (gsize i = 0; i < 2 * width * height; i++)
    map.values[i] = ref_round (type,
        i % 13 == 12 ? wild[n_wild++ % G_N_ELEMENTS (wild)]
                     : draw_coordinate (self->rand, source->axes[1 + i % 2]));
  write_file (self, &map, type, AS_NPY, text);
  return map;
}

RefOperand
ref_draw_weights (RefCase *self, gsize rows, gsize columns, GString *text)
{
  guint rank = rows == 1 && g_rand_boolean (self->rand) ? 1 : 2;
  RefOperand kernel = new_operand (ref_shape (rank, (gsize[]){columns, rows}),
      !ref_case_is_scene (self) && ref_draw_chance (self->rand, 5));
  RefType type = draw_file_type (self->rand, kernel.integer);
  /* Keeps the results within the range of pixels. */
  gdouble scale = kernel.integer ? 2 : 4 / (gdouble) (rows * columns + 1);
  FileForm form = g_rand_boolean (self->rand) ? AS_TEXT : AS_NPY;

  for (gsize i = 0; i < rows * columns; i++)
    kernel.values[i] =
        ref_round (type, g_rand_double_range (self->rand, -0.5, 1) * scale);
  write_file (self, &kernel, type, form, text);
  return kernel;
}

RefOperand
ref_draw_taps (RefCase *self, RefShape shape, GString *text)
{
  RefOperand taps = new_operand (shape, ref_draw_chance (self->rand, 6));
  RefType type = draw_file_type (self->rand, taps.integer);
  gboolean whole = taps.integer || self->recipe.flavour == REF_SMALL_INTEGERS;
  gsize terms = shape.axes[0] * (shape.rank == 3 ? shape.axes[1] : 1);

  /* Keeps the results within the range of samples. */
  for (gsize i = 0; i < ref_shape_count (&shape); i++) {
    gdouble tap = g_rand_double_range (self->rand, -0.7, 1);

    taps.values[i] =
        ref_round (type, whole ? rint (4 * tap) : tap / sqrt ((gdouble) terms));
  }
  write_file (self, &taps, type, draw_file_form (self->rand, &shape), text);
  return taps;
}
