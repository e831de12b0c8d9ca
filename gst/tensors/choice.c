#include "tensors/choice.h"

gboolean
gst_gpuvec_choice_parse (
    const gchar *text, GstGpuvecChoice *choice, GError **error)
{
  *choice = (GstGpuvecChoice){0};
  if (!text || g_str_equal (text, GST_GPUVEC_APPLY_ALL))
    return TRUE;

  g_auto (GStrv) words = g_strsplit (text, ",", -1);
  for (gchar **word = words; *word; word++) {
    guint64 index;

    if (!g_ascii_string_to_unsigned (g_strstrip (*word), 10, 0,
            GST_GPUVEC_MAX_TENSORS - 1, &index, NULL))
      return gv_fail (error, GV_ERROR_SETTINGS,
          "the `apply` property has \"%.40s\", which is no tensor's number; "
          "write all, or numbers from 0 to %d as in apply=0,2",
          *word, GST_GPUVEC_MAX_TENSORS - 1);
    choice->bits[index / 8] |= 1u << index % 8;
    choice->least_count = MAX (choice->least_count, (guint) index + 1);
  }
  return TRUE;
}

gboolean
gst_gpuvec_choice_check (
    const GstGpuvecChoice *choice, guint count, GError **error)
{
  return choice->least_count <= count ||
      gv_fail (error, GV_ERROR_STREAM,
          "the `apply` property names tensor %u, and the input has only %u to "
          "a buffer; they count from 0",
          choice->least_count - 1, count);
}
