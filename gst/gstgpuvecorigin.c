#include "gstgpuvecorigin.h"

#include <gst/base/base.h>
#include <string.h>

/* In lower case. Empty if upstream has no URI, or that no suffix. */
static gchar *
query_suffix (GstPad *sinkpad)
{
  g_autoptr (GstQuery) query = gst_query_new_uri ();
  g_autofree gchar *text = NULL;

  if (gst_pad_peer_query (sinkpad, query))
    gst_query_parse_uri (query, &text);

  g_autoptr (GstUri) uri = text ? gst_uri_from_string (text) : NULL;
  g_autofree gchar *path = uri ? gst_uri_get_path (uri) : NULL;
  const gchar *dot = path ? strrchr (path, '.') : NULL;
  return g_ascii_strdown (dot ? dot + 1 : "", -1);
}

GvType
gst_gpuvec_origin_type (GstPad *sinkpad)
{
  g_autofree gchar *suffix = query_suffix (sinkpad);

  return gv_type_from_name (suffix);
}

gboolean
gst_gpuvec_origin_is_plain_file (GstPad *sinkpad)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (sinkpad);
  g_autoptr (GstElement) source =
      peer ? gst_pad_get_parent_element (peer) : NULL;
  GstElementFactory *factory = source ? gst_element_get_factory (source) : NULL;

  return factory && g_str_equal (GST_OBJECT_NAME (factory), "filesrc");
}

/* Raw numbers can start as any format does, so its name must agree too. */
static gchar *
find_format (GstBuffer *first, const gchar *suffix)
{
  g_autolist (GstObject) finders = gst_type_find_factory_get_list ();

  for (const GList *link = finders; link; link = link->next) {
    const gchar *const *suffixes =
        gst_type_find_factory_get_extensions (link->data);
    GstCaps *named = gst_type_find_factory_get_caps (link->data);

    if (!named || !suffixes || !g_strv_contains (suffixes, suffix))
      continue;

    g_autoptr (GstCaps) found = gst_type_find_helper_for_buffer_with_extension (
        NULL, first, suffix, NULL);
    if (found && gst_caps_can_intersect (found, named))
      return g_strdup (
          gst_structure_get_name (gst_caps_get_structure (found, 0)));
  }
  return NULL;
}

gboolean
gst_gpuvec_origin_check (GstPad *sinkpad, GstBuffer *first, gboolean is_untyped,
    gchar **format, GError **error)
{
  static const gchar npy_magic[] = "\x93NUMPY";
  g_autofree gchar *suffix = query_suffix (sinkpad);
  const gboolean is_called_npy = g_str_equal (suffix, "npy");
  const gsize compared = is_called_npy
      ? MIN (strlen (npy_magic), gst_buffer_get_size (first))
      : strlen (npy_magic);

  *format = NULL;
  if ((is_untyped || is_called_npy) &&
      gst_buffer_memcmp (first, 0, npy_magic, compared) == 0)
    return gv_fail (error, GV_ERROR_STREAM,
        "it is a .npy file, whose header would be taken for numbers; save the "
        "values alone, as with np.load('x.npy').astype('<f4').tofile('x.f32')");
  if (is_untyped && *suffix && gv_type_from_name (suffix) == GV_TYPE_NONE)
    *format = find_format (first, suffix);
  return TRUE;
}
