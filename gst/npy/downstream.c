#include "npy/downstream.h"

#include <fcntl.h>

#include "engine/error.h"

#define LONGEST_WALK 64
/* In no header; its nick is "output". */
#define FILE_MODE_APPEND 2

/* FALSE unless @element has such a property of the fundamental @type. */
static gboolean
get_property (GstElement *element, const gchar *name, GType type, GValue *value)
{
  const GParamSpec *spec =
      g_object_class_find_property (G_OBJECT_GET_CLASS (element), name);

  if (!spec || !(spec->flags & G_PARAM_READABLE) ||
      G_TYPE_FUNDAMENTAL (spec->value_type) != type)
    return FALSE;
  g_object_get_property (G_OBJECT (element), name, value);
  return TRUE;
}

/* Its seeks succeed and its positions follow them, so no query tells. */
static gboolean
appends (GstElement *sink)
{
  GValue append = G_VALUE_INIT, mode = G_VALUE_INIT, fd = G_VALUE_INIT;

  if (get_property (sink, "append", G_TYPE_BOOLEAN, &append) &&
      g_value_get_boolean (&append))
    return TRUE;
  /* filesink has it since 1.24. */
  if (get_property (sink, "file-mode", G_TYPE_ENUM, &mode))
    return g_value_get_enum (&mode) == FILE_MODE_APPEND;

  const gint flags = get_property (sink, "fd", G_TYPE_INT, &fd)
      ? fcntl (g_value_get_int (&fd), F_GETFL)
      : -1;
  return flags != -1 && (flags & O_APPEND);
}

/* Through bins, and along every branch. */
static gboolean
leads_to_appending (GstPad *srcpad, gpointer hops_so_far)
{
  const guint hops = *(const guint *) hops_so_far;
  g_autoptr (GstPad) peer = gst_pad_get_peer (srcpad);

  if (!peer || hops > LONGEST_WALK)
    return FALSE;

  g_autoptr (GstElement) element = gst_pad_get_parent_element (peer);
  return (element && GST_OBJECT_FLAG_IS_SET (element, GST_ELEMENT_FLAG_SINK) &&
             appends (element)) ||
      gst_pad_forward (peer, leads_to_appending, &(guint){hops + 1});
}

gboolean
gst_gpuvec_npy_check_sinks (
    GstPad *srcpad, gboolean if_unanswered, GError **error)
{
  g_autoptr (GstQuery) query = gst_query_new_seeking (GST_FORMAT_BYTES);
  gboolean seekable = if_unanswered;

  if (gst_pad_peer_query (srcpad, query))
    gst_query_parse_seeking (query, NULL, &seekable, NULL, NULL);
  if (!seekable)
    return gv_fail (error, GV_ERROR_STREAM,
        "the sink cannot seek, but the shape in a .npy file's header is only "
        "known at the end; write to a regular file with filesink, or leave "
        "npyenc out for the values alone");
  return !leads_to_appending (srcpad, &(guint){0}) ||
      gv_fail (error, GV_ERROR_STREAM,
          "the sink appends to its file, so it cannot go back to write the "
          "shape into the .npy header; write a new file, without append=true "
          "or `>>`, and join streams with concat before npyenc");
}

gboolean
gst_gpuvec_npy_check_taken (GstPad *srcpad, GstCaps *caps, GError **error)
{
  if (gst_pad_peer_query_accept_caps (srcpad, caps))
    return TRUE;

  g_autofree gchar *text = gst_caps_to_string (caps);
  return gv_fail (error, GV_ERROR_STREAM,
      "the next element does not take its items; mend the caps after npyparse, "
      "or convert them with gpuvecop.\nThey are: %s",
      text);
}
