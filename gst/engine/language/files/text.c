#include "engine/language/files/text.h"

#include "engine/language/files/doubts.h"
#include "engine/language/files/index.h"
#include "engine/language/files/plain.h"
#include "engine/language/files/survey.h"

static void
store_table (const GvTable *table, GvArray *array)
{
  GvSpan text = table->text;
  gsize index = 0;
  GvCellValue value;
  GvSpan line;
  GvCell cell;

  while (gv_take_line (&text, &line)) {
    GvCells cells = {gv_line_row (line), table->separator};

    for (gsize column = 0; gv_take_cell (&cells, &cell); column++) {
      if (column < table->index_columns || gv_span_size (cell.text) == 0)
        continue;
      gv_cell_read (cell.text, &value);
      if (array->type == GV_TYPE_I64)
        ((gint64 *) array->data)[index++] = value.integer;
      else
        ((gdouble *) array->data)[index++] = gv_cell_real (&value);
    }
  }
}

GvArray *
gv_text_parse (const gchar *bytes, gsize size, gsize max_values, GError **error)
{
  g_auto (GvRemarks) remarks = {NULL};
  g_autofree gchar *decoded = NULL;
  GvSurvey survey;
  GvTable table;
  GvSpan text;

  if (!gv_plain_text (bytes, size, &text, &decoded, error) ||
      !gv_table_find (text, &table, &remarks, error) ||
      !gv_table_find_index (&table, &remarks, error) ||
      !gv_survey_table (&table, max_values, &survey, &remarks, error) ||
      !gv_survey_settle (&survey, error))
    return NULL;

  const gsize shape[] = {survey.rows, survey.columns};
  GvArray *array = gv_array_new (
      survey.reals > 0 ? GV_TYPE_F64 : GV_TYPE_I64, 2, shape, error);
  if (array) {
    array->origin = GV_ARRAY_TEXT;
    store_table (&table, array);
    gv_remarks_attach (&remarks, table.index_columns, array);
  }
  return array;
}
