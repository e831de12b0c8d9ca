#include "gstgpuvecmatrix.h"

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
  /* Without a double spec, large entries parse as wrapped ints. */
  GParamSpec *entry = g_param_spec_double ("entry", "entry", "A weight",
      -G_MAXDOUBLE, G_MAXDOUBLE, 0, G_PARAM_READWRITE);
  GstParamSpecArray *matrix =
      g_param_spec_internal (matrix_spec_type (), name, name, blurb, flags);

  matrix->element_spec = g_param_spec_ref_sink (gst_param_spec_array (
      "row", "row", "One output's weights", entry, G_PARAM_READWRITE));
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

gboolean
gst_gpuvec_matrix_from_value (
    const GValue *value, GvArray **matrix, GError **error)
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
