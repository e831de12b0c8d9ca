#include "stream/origin.h"

#include <gst/base/base.h>
#include <string.h>

#include "caps/caps.h"
#include "engine/language/files/magic.h"
#include "stream/allocator.h"
#include "tensors/headers.h"

static gchar *
query_uri (GstPad *sinkpad)
{
  g_autoptr (GstQuery) query = gst_query_new_uri ();
  gchar *text = NULL;

  if (gst_pad_peer_query (sinkpad, query))
    gst_query_parse_uri (query, &text);
  return text;
}

gboolean
gst_gpuvec_origin_is_stored (GstPad *sinkpad)
{
  g_autofree gchar *text = query_uri (sinkpad);

  return text && !g_str_has_prefix (text, "appsrc:");
}

/* In lower case. Empty if upstream has no URI, or that no suffix. */
static gchar *
query_suffix (GstPad *sinkpad)
{
  g_autofree gchar *text = query_uri (sinkpad);
  g_autoptr (GstUri) uri = text ? gst_uri_from_string (text) : NULL;
  g_autofree gchar *path = uri ? gst_uri_get_path (uri) : NULL;
  const gchar *dot = path ? strrchr (path, '.') : NULL;
  return g_ascii_strdown (dot ? dot + 1 : "", -1);
}

/* Also as FFmpeg and SoX spell it, s16 or s16le, where @order is "le". */
static GvType
type_in_suffix (const gchar *suffix, const gchar *order)
{
  g_autofree gchar *name = g_strndup (suffix,
      strlen (suffix) -
          (g_str_has_suffix (suffix, order) ? strlen (order) : 0));

  if (name[0] == 's')
    name[0] = 'i';
  return gv_type_from_name (name);
}

GvType
gst_gpuvec_origin_type (GstPad *sinkpad)
{
  g_autofree gchar *suffix = query_suffix (sinkpad);

  return type_in_suffix (suffix, "le");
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
find_media_type (GstBuffer *first, const gchar *suffix)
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

static gchar *
find_doubt (GstBuffer *first, const gchar *suffix)
{
  static const gchar *const tables[] = {
      "csv", "tsv", "txt", "npz", "mat", "h5", NULL};

  if (type_in_suffix (suffix, "le") != GV_TYPE_NONE)
    return NULL;
  if (type_in_suffix (suffix, "be") != GV_TYPE_NONE)
    return g_strdup_printf (
        "a .%s file is big-endian, but its bytes are taken for little-endian "
        "numbers; swap them first",
        suffix);
  if (g_strv_contains (tables, suffix))
    return g_strdup_printf (
        "the bytes of a .%s file are taken for raw numbers; load it, and save "
        "the values alone, as with x.astype('<f4').tofile('x.f32')",
        suffix);

  g_autofree gchar *media_type = find_media_type (first, suffix);
  return media_type
      ? g_strdup_printf (
            "it is a file of the type %s, but its bytes are taken for numbers, "
            "header and all; put its parser or decodebin before the element",
            media_type)
      : NULL;
}

static gboolean
check_not_flexible (GstBuffer *first, GError **error)
{
  const guint32 start[] = {GST_GPUVEC_HEADER_MAGIC, GST_GPUVEC_HEADER_VERSION};

  return gst_buffer_memcmp (first, 0, start, sizeof start) != 0 ||
      gv_fail (error, GV_ERROR_STREAM,
          "it starts with the header of a flexible tensor, which would be "
          "taken for numbers; give gpuvecop whole tensors with the caps "
          "other/tensors,format=flexible");
}

gboolean
gst_gpuvec_origin_check_no_caps_lost (GstPad *sinkpad, GError **error)
{
  g_autoptr (GstPad) peer = gst_pad_get_peer (sinkpad);

  if (!peer || gst_pad_has_current_caps (peer))
    return TRUE;

  g_autoptr (GstCaps) meant = gst_pad_query_caps (peer, NULL);
  if (gst_caps_get_size (meant) != 1 || gst_caps_is_fixed (meant) ||
      gst_structure_has_name (
          gst_caps_get_structure (meant, 0), GST_GPUVEC_UNTYPED))
    return TRUE;

  g_autofree gchar *text = gst_caps_to_string (meant);
  return gv_fail (error, GV_ERROR_STREAM,
      "its caps were never sent, since they are not fixed; give each field one "
      "value, and write two dimensions as (string)3:2.\nThey are: %.1000s",
      text);
}

gboolean
gst_gpuvec_origin_check (GstPad *sinkpad, GstBuffer *first, gboolean is_untyped,
    gchar **doubt, GError **error)
{
  g_autofree gchar *suffix = query_suffix (sinkpad);
  const gboolean is_called_npy = g_str_equal (suffix, "npy");
  const gsize compared = is_called_npy
      ? MIN (strlen (GV_NPY_MAGIC), gst_buffer_get_size (first))
      : strlen (GV_NPY_MAGIC);

  *doubt = NULL;
  if ((is_untyped || is_called_npy) &&
      gst_buffer_memcmp (first, 0, GV_NPY_MAGIC, compared) == 0)
    return gv_fail (error, GV_ERROR_STREAM,
        "it is a .npy file, whose header would be taken for numbers; put "
        "npyparse directly after its source");
  if ((is_untyped ||
          gst_gpuvec_memory_is_from_host (gst_buffer_peek_memory (first, 0))) &&
      !check_not_flexible (first, error))
    return FALSE;
  if (is_untyped && *suffix)
    *doubt = find_doubt (first, suffix);
  return TRUE;
}
