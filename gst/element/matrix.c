#include "element/matrix.h"

/* GStreamer's array spec refuses entries that are not of its element's type. */
static void
accept_any_entries (gpointer klass, gpointer data)
{
  G_PARAM_SPEC_CLASS (klass)->value_validate = NULL;
}

static GType
matrix_spec_type (void)
{
  static GType type;

  if (g_once_init_enter (&type))
    g_once_init_leave (&type,
        g_type_register_static_simple (GST_TYPE_PARAM_ARRAY_LIST,
            "GstGpuvecParamMatrix", sizeof (GParamSpecClass),
            accept_any_entries, sizeof (GstParamSpecArray), NULL, 0));
  return type;
}

GParamSpec *
gst_gpuvec_matrix_param_spec (
    const gchar *name, const gchar *blurb, GParamFlags flags)
{
  GstParamSpecArray *matrix =
      g_param_spec_internal (matrix_spec_type (), name, name, blurb, flags);
  GParamSpec *row = gst_param_spec_array (
      "row", "row", "One output's weights", NULL, G_PARAM_READWRITE);

  /* GStreamer parses entries as their row's type, unless they name one. An
   * entry spec would refuse (float) and (int), and with neither, 4000000000
   * would be a wrapped int. */
  row->value_type = G_TYPE_DOUBLE;
  matrix->element_spec = g_param_spec_ref_sink (row);
  return &matrix->parent_instance;
}

static gboolean
read_entry (const GValue *entry, gdouble *number)
{
  GValue real = G_VALUE_INIT;

  if (!g_value_type_transformable (G_VALUE_TYPE (entry), G_TYPE_DOUBLE) ||
      !g_value_transform (entry, g_value_init (&real, G_TYPE_DOUBLE)))
    return FALSE;
  *number = g_value_get_double (&real);
  return TRUE;
}

static gsize
count_entries (const GValue *row)
{
  return GST_VALUE_HOLDS_ARRAY (row) ? gst_value_array_get_size (row) : 0;
}

static gboolean
check_rows (const GValue *value, const gsize shape[2], GError **error)
{
  for (guint r = 0; r < shape[0]; r++) {
    const gsize entries = count_entries (gst_value_array_get_value (value, r));

    if (entries == 0)
      return gv_fail (error, GV_ERROR_SETTINGS,
          "the `matrix` property: row %u has no entries; write the rows as in "
          "<<1,0>,<0,1>>",
          r + 1);
    if (entries != shape[1])
      return gv_fail (error, GV_ERROR_SETTINGS,
          "the `matrix` property: row %u has %zu entries where the first has "
          "%zu; give every row one for each input",
          r + 1, entries, shape[1]);
  }
  return TRUE;
}

static gboolean
read_rows (const GValue *value, GvArray **matrix, GError **error)
{
  gsize shape[2] = {gst_value_array_get_size (value)};

  *matrix = NULL;
  if (shape[0] == 0)
    return TRUE;
  shape[1] = count_entries (gst_value_array_get_value (value, 0));
  if (!check_rows (value, shape, error))
    return FALSE;

  g_autoptr (GvArray) array = gv_array_new (GV_TYPE_F64, 2, shape, error);
  if (!array)
    return FALSE;

  gdouble *number = array->data;
  for (guint r = 0; r < shape[0]; r++) {
    const GValue *row = gst_value_array_get_value (value, r);

    for (guint c = 0; c < shape[1]; c++) {
      if (!read_entry (gst_value_array_get_value (row, c), number++))
        return gv_fail (error, GV_ERROR_SETTINGS,
            "the `matrix` property: row %u, column %u is not a number; write "
            "one such as 0.5",
            r + 1, c + 1);
    }
  }
  *matrix = g_steal_pointer (&array);
  return TRUE;
}

/* Python makes an array of a string's characters. NULL for any other array. */
static gchar *
join_characters (const GValue *value)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < gst_value_array_get_size (value); i++) {
    const GValue *entry = gst_value_array_get_value (value, i);

    if (!G_VALUE_HOLDS_STRING (entry) || !g_value_get_string (entry))
      return NULL;
    g_string_append (text, g_value_get_string (entry));
  }
  return text->len ? g_strdup (text->str) : NULL;
}

gboolean
gst_gpuvec_matrix_from_value (
    const GValue *value, GvArray **matrix, GError **error)
{
  g_autofree gchar *text = join_characters (value);

  if (!text)
    return read_rows (value, matrix, error);

  g_autoptr (GParamSpec) spec = g_param_spec_ref_sink (
      gst_gpuvec_matrix_param_spec ("matrix", NULL, G_PARAM_READWRITE));
  g_auto (GValue) parsed = G_VALUE_INIT;

  if (!gst_value_deserialize_with_pspec (
          g_value_init (&parsed, GST_TYPE_ARRAY), g_strstrip (text), spec))
    return gv_fail (error, GV_ERROR_SETTINGS,
        "the `matrix` property: `%.100s` is not rows of numbers; write them as "
        "in <<1,0>,<0,1>>",
        text);
  return read_rows (&parsed, matrix, error);
}
