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

static gboolean
check_seeks (GstPad *srcpad, gboolean if_unanswered, GError **error)
{
  g_autoptr (GstQuery) query = gst_query_new_seeking (GST_FORMAT_BYTES);
  gboolean seekable = if_unanswered;

  if (gst_pad_peer_query (srcpad, query))
    gst_query_parse_seeking (query, NULL, &seekable, NULL, NULL);
  return seekable ||
      gv_fail (error, GV_ERROR_STREAM,
          "the sink cannot seek, but the shape in a .npy file's header is only "
          "known at the end; write to a regular file with filesink, or leave "
          "npyenc out for the values alone");
}

typedef struct {
  guint hops;
  gboolean if_unanswered;
  GError **error;
} Walk;

/* Through bins, and along every branch, since tee asks only one. */
static gboolean
leads_to_unfit_sink (GstPad *srcpad, gpointer walk_so_far)
{
  Walk walk = *(const Walk *) walk_so_far;
  g_autoptr (GstPad) peer = gst_pad_get_peer (srcpad);

  if (!peer || walk.hops++ > LONGEST_WALK)
    return FALSE;

  g_autoptr (GstElement) element = gst_pad_get_parent_element (peer);
  if (element && GST_OBJECT_FLAG_IS_SET (element, GST_ELEMENT_FLAG_SINK)) {
    if (!check_seeks (srcpad, walk.if_unanswered, walk.error))
      return TRUE;
    if (appends (element))
      return !gv_fail (walk.error, GV_ERROR_STREAM,
          "the sink appends to its file, so it cannot go back to write the "
          "shape into the .npy header; write a new file, without append=true "
          "or `>>`, and join streams with concat before npyenc");
  }
  return gst_pad_forward (peer, leads_to_unfit_sink, &walk);
}

gboolean
gst_gpuvec_npy_check_sinks (
    GstPad *srcpad, gboolean if_unanswered, GError **error)
{
  return check_seeks (srcpad, if_unanswered, error) &&
      !leads_to_unfit_sink (srcpad, &(Walk){0, if_unanswered, error});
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
