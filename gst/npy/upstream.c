#include "npy/upstream.h"

#include "engine/language/files/foreign.h"
#include "stream/origin.h"

GError *
gst_gpuvec_npy_blame_file (GstPad *sinkpad, guint number, const GError *cause)
{
  g_autoptr (GstQuery) query = gst_query_new_uri ();
  g_autofree gchar *uri = NULL;
  GError *error = NULL;

  if (gst_pad_peer_query (sinkpad, query))
    gst_query_parse_uri (query, &uri);

  g_autofree gchar *path = uri ? g_filename_from_uri (uri, NULL, NULL) : NULL;
  if (number > 1)
    gv_fail (&error, GV_ERROR_STREAM, "file %u of the input: %s", number,
        cause->message);
  else if (path)
    gv_fail (&error, GV_ERROR_STREAM, "file \"%s\": %s", path, cause->message);
  else
    gv_fail (&error, GV_ERROR_STREAM, "the input: %s", cause->message);
  return error;
}

gboolean
gst_gpuvec_npy_can_seek (GstPad *sinkpad)
{
  g_autoptr (GstQuery) query = gst_query_new_seeking (GST_FORMAT_BYTES);
  gboolean seekable = GST_PAD_MODE (sinkpad) == GST_PAD_MODE_PULL;

  if (!seekable && gst_pad_peer_query (sinkpad, query))
    gst_query_parse_seeking (query, NULL, &seekable, NULL, NULL);
  return seekable;
}

gboolean
gst_gpuvec_npy_query_size (GstPad *sinkpad, guint64 *size)
{
  gint64 duration = -1;

  if (GST_PAD_MODE (sinkpad) != GST_PAD_MODE_PULL ||
      !gst_pad_peer_query_duration (sinkpad, GST_FORMAT_BYTES, &duration))
    return FALSE;
  *size = (guint64) duration;
  return duration >= 0;
}

static gboolean
check_file (
    GstPad *sinkpad, GstGpuvecNpyCutter *cutter, guint64 size, GError **error)
{
  while (!cutter->extent.item_size) {
    GstBuffer *bytes = NULL;

    if (gst_pad_pull_range (sinkpad, gst_gpuvec_npy_cutter_position (cutter),
            GV_SIGNATURE_SIZE, &bytes) != GST_FLOW_OK)
      return gst_gpuvec_npy_cutter_finish (cutter, error);
    if (!gst_gpuvec_npy_cutter_push (cutter, bytes, error))
      return FALSE;
  }
  return gv_npy_header_check_size (&cutter->header, size, error);
}

gboolean
gst_gpuvec_npy_check_local_file (GstPad *sinkpad, GError **error)
{
  GstGpuvecNpyCutter cutter;
  guint64 size;

  if (!gst_gpuvec_origin_is_plain_file (sinkpad) ||
      !gst_gpuvec_npy_query_size (sinkpad, &size))
    return TRUE;

  gst_gpuvec_npy_cutter_init (&cutter);
  const gboolean is_sound = check_file (sinkpad, &cutter, size, error);
  gst_gpuvec_npy_cutter_clear (&cutter);
  return is_sound;
}
