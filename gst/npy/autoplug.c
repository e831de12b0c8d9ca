#include "npy/autoplug.h"

#include <string.h>

#include "engine/error.h"
#include "engine/language/files/magic.h"
#include "stream/debug.h"

#define SIGNAL "autoplug-continue"

static void
find_type (GstTypeFind *find, gpointer data)
{
  const guint8 *start = gst_type_find_peek (find, 0, GV_NPY_MAGIC_SIZE);

  if (start && memcmp (start, GV_NPY_MAGIC, GV_NPY_MAGIC_SIZE) == 0)
    gst_type_find_suggest_empty_simple (
        find, GST_TYPE_FIND_MAXIMUM, GST_GPUVEC_NPY_CAPS);
}

gboolean
gst_gpuvec_npy_register_typefinder (GstPlugin *plugin)
{
  g_autoptr (GstCaps) caps = gst_caps_new_empty_simple (GST_GPUVEC_NPY_CAPS);

  /* Before those that search the bytes, since values may look like anything. */
  return gst_type_find_register (plugin, GST_GPUVEC_NPY_CAPS,
      GST_RANK_PRIMARY + 200, find_type, "npy", caps, NULL, NULL);
}

static gboolean
needs_decoder (GstElement *bin, GstPad *pad, GstCaps *caps, GstElement *parser)
{
  g_autoptr (GstPad) srcpad = gst_element_get_static_pad (parser, "src");
  g_autoptr (GstCaps) own = gst_pad_get_pad_template_caps (srcpad);

  return !gst_caps_is_subset (caps, own);
}

static gboolean
is_autoplugger (GstObject *bin)
{
  return bin && g_signal_lookup (SIGNAL, G_OBJECT_TYPE (bin));
}

void
gst_gpuvec_npy_post_error (GstElement *parser, const GError *error)
{
  g_autoptr (GstObject) bin = gst_element_get_parent (parser);

  gst_gpuvec_post (is_autoplugger (bin) ? GST_ELEMENT (bin) : parser,
      GST_MESSAGE_ERROR, error);
}

void
gst_gpuvec_npy_end_autoplugging (GstElement *parser)
{
  g_autoptr (GstObject) bin = gst_element_get_parent (parser);

  if (!is_autoplugger (bin))
    return;
  g_signal_handlers_disconnect_by_func (bin, needs_decoder, parser);
  g_signal_connect_object (bin, SIGNAL, G_CALLBACK (needs_decoder), parser, 0);
}

gboolean
gst_gpuvec_npy_check_bin (GstElement *parser, GError **error)
{
  g_autoptr (GstObject) parsebin = gst_element_get_parent (parser);
  g_autoptr (GstObject) bin =
      parsebin ? gst_object_get_parent (parsebin) : NULL;
  GstElementFactory *factory =
      GST_IS_ELEMENT (bin) ? gst_element_get_factory (GST_ELEMENT (bin)) : NULL;

  return !factory || !g_str_equal (GST_OBJECT_NAME (factory), "decodebin3") ||
      gv_fail (error, GV_ERROR_STREAM,
          "decodebin3 plays no vectors or tensors; use decodebin, uridecodebin "
          "or npyparse");
}
