#include "caps/routes.h"

#include "caps/caps.h"
#include "engine/traits.h"

/* One input format's way through the chain. */
typedef struct {
  const GstGpuvecFormat *in, *out;
  gsize in_length, out_length; /* 0 if open */
  GvOutcome outcome;
} Route;

static GstStructure *
end_of (const Route *route, GstPadDirection direction)
{
  const gboolean is_input = direction == GST_PAD_SINK;
  const GstGpuvecFormat *format = is_input ? route->in : route->out;
  const gsize length = is_input ? route->in_length : route->out_length;
  const gchar *field = gst_gpuvec_length_field (format->layout.media);
  GstStructure *structure = gst_gpuvec_format_structure (format, direction);

  if (field && length)
    gst_structure_set (
        structure, field, G_TYPE_INT, (gint) MIN (length, G_MAXINT), NULL);
  return structure;
}

static void
carry (const GstStructure *from, const gchar *from_field, GstStructure *to,
    const gchar *to_field)
{
  if (gst_structure_has_field (from, from_field))
    gst_structure_set_value (
        to, to_field, gst_structure_get_value (from, from_field));
}

/* Between caps of one media, whatever the chain does not change. */
static void
carry_the_rest (const Route *route, const GstStructure *from, GstStructure *to)
{
  const GvMedia media = route->in->layout.media;
  const gchar *const always[] = {gst_gpuvec_type_field (media), "length",
      "channels", "dimensions", "num_tensors", NULL};
  const gchar *const with_format[] = {"colorimetry", "chroma-site", NULL};

  for (gint i = 0; i < gst_structure_n_fields (from); i++) {
    const gchar *field = gst_structure_nth_field_name (from, i);

    if (g_strv_contains (always, field) ||
        (route->in != route->out && g_strv_contains (with_format, field)) ||
        (route->outcome.length && g_str_equal (field, "channel-mask")))
      continue;
    carry (from, field, to, field);
  }
}

/* Lets a scaler make the frame that a network asks for. */
static gboolean
size_frame_for_tensor (
    const Route *route, const GstStructure *tensor, GstStructure *video)
{
  const GvOutcome *outcome = &route->outcome;
  GvLayout shape = {0};

  if (!(outcome->keeps_axes || outcome->is_planar) ||
      !gst_gpuvec_parse_dimensions (
          gst_structure_get_string (tensor, "dimensions"), &shape))
    return TRUE;

  const guint across = outcome->is_planar ? 0 : 1;
  const gsize width = gv_layout_side (&shape, across);
  const gsize height = gv_layout_side (&shape, across + 1);

  if (MAX (width, height) > G_MAXINT)
    return FALSE;
  gst_structure_set (video, "width", G_TYPE_INT, (gint) width, "height",
      G_TYPE_INT, (gint) height, NULL);
  return outcome->length ||
      gv_layout_side (&shape, outcome->is_planar ? 2 : 0) == route->in_length;
}

static void
follow (const Route *route, GstPadDirection direction,
    const GstStructure *given, GstCaps *result)
{
  const gboolean forward = direction == GST_PAD_SINK;
  const GvMedia near = (forward ? route->in : route->out)->layout.media;
  const GvMedia far = (forward ? route->out : route->in)->layout.media;
  g_autoptr (GstStructure) start = end_of (route, direction);
  g_autoptr (GstStructure) from = gst_structure_intersect (given, start);

  if (!from)
    return;

  g_autoptr (GstStructure) to =
      end_of (route, forward ? GST_PAD_SRC : GST_PAD_SINK);
  if (near == far)
    carry_the_rest (route, from, to);
  else if (gv_layout_is_framed (&route->in->layout))
    carry (from, "framerate", to, "framerate");
  if (gst_gpuvec_length_field (near) && !route->outcome.length)
    carry (from, gst_gpuvec_length_field (near), to,
        gst_gpuvec_length_field (far));
  if (near == GV_MEDIA_TENSOR && far == GV_MEDIA_VIDEO &&
      !size_frame_for_tensor (route, from, to))
    return;
  gst_gpuvec_caps_add (result, g_steal_pointer (&to), far);
}

static void
add_route (GArray *routes, Route route, gsize length)
{
  GvLayout output =
      gv_output_layout (&route.in->layout, route.outcome.type, MAX (length, 1));

  if (route.outcome.reshapes)
    output.media = GV_MEDIA_TENSOR;
  route.out = gst_gpuvec_format_of (&output, route.in);
  route.out_length = length;
  g_array_append_val (routes, route);
}

static void
add_routes_from (
    GArray *routes, const GvChain *chain, const GstGpuvecFormat *format)
{
  const GvLayout *input = &format->layout;
  Route route = {.in = format,
      .in_length = gv_chain_input_length (chain, input->media),
      .outcome = gv_chain_outcome (chain, input->media, input->type)};

  if (route.outcome.reshapes && !gv_layout_is_framed (input))
    return;
  if (input->media == GV_MEDIA_AUDIO &&
      !gv_chain_suits_audio (chain, input->type))
    return;
  if (input->media == GV_MEDIA_VIDEO) {
    if (route.in_length && route.in_length != gv_layout_length (input))
      return;
    route.in_length = gv_layout_length (input);
  }

  if (route.outcome.length != G_MAXSIZE) {
    add_route (routes, route,
        route.outcome.length ? route.outcome.length : route.in_length);
  } else if (input->media != GV_MEDIA_VIDEO) {
    add_route (routes, route, 0);
  } else {
    /* Gray, a tensor, or colour. */
    for (gsize length = 1; length <= 3; length++)
      add_route (routes, route, length);
  }
}

static void
follow_untyped (const GArray *routes, GstPadDirection direction,
    const GstStructure *given, GstCaps *result)
{
  const GstGpuvecFormat *vectors = gst_gpuvec_formats (&(guint){0});
  g_autoptr (GstStructure) any_vectors =
      gst_gpuvec_format_structure (vectors, GST_PAD_SINK);

  gst_structure_remove_field (any_vectors, "type");
  if (direction == GST_PAD_SRC) {
    if (gst_structure_can_intersect (given, any_vectors))
      gst_caps_append (result, gst_caps_new_empty_simple (GST_GPUVEC_UNTYPED));
  } else if (gst_structure_has_name (given, GST_GPUVEC_UNTYPED)) {
    for (guint i = 0; i < routes->len; i++)
      follow (
          &g_array_index (routes, Route, i), direction, any_vectors, result);
  }
}

GstCaps *
gst_gpuvec_routes_transform (
    const GvChain *chain, GstPadDirection direction, const GstCaps *caps)
{
  g_autoptr (GArray) routes = g_array_new (FALSE, FALSE, sizeof (Route));
  g_autoptr (GstCaps) template = gst_gpuvec_template_caps (direction);
  g_autoptr (GstCaps) usable = gst_caps_intersect_full (
      (GstCaps *) caps, template, GST_CAPS_INTERSECT_FIRST);
  GstCaps *result = gst_caps_new_empty ();
  guint count;
  const GstGpuvecFormat *formats = gst_gpuvec_formats (&count);

  for (guint i = 0; i < count; i++)
    add_routes_from (routes, chain, &formats[i]);

  for (guint i = 0; i < gst_caps_get_size (usable); i++) {
    const GstStructure *given = gst_caps_get_structure (usable, i);
    GstCaps *part = gst_caps_new_empty ();

    follow_untyped (routes, direction, given, part);
    for (guint r = 0; r < routes->len; r++)
      follow (&g_array_index (routes, Route, r), direction, given, part);
    result = gst_caps_merge (result, part);
  }
  return result;
}

void
gst_gpuvec_route_memo_clear (GstGpuvecRouteMemo *memo)
{
  g_clear_pointer (&memo->chain, gv_chain_unref);
  gst_clear_caps (&memo->given);
  gst_clear_caps (&memo->result);
}

GstCaps *
gst_gpuvec_routes_recall (GstGpuvecRouteMemo *memo, GvChain *chain,
    GstPadDirection direction, GstCaps *caps)
{
  if (memo->chain != chain || !gst_caps_is_strictly_equal (memo->given, caps)) {
    gst_gpuvec_route_memo_clear (memo);
    *memo = (GstGpuvecRouteMemo){gv_chain_ref (chain), gst_caps_ref (caps),
        gst_gpuvec_routes_transform (chain, direction, caps)};
  }
  return gst_caps_ref (memo->result);
}
