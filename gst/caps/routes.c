#include "caps/routes.h"

#include "caps/caps.h"
#include "caps/forms.h"
#include "caps/picture.h"
#include "caps/publish.h"
#include "caps/sizes.h"

#define PIXEL_RATIO "pixel-aspect-ratio"

/* One input format's way through the chain. */
typedef struct {
  const GstGpuvecFormat *in, *out;
  gsize in_length, out_length; /* if they are known */
  gboolean converts; /* to other formats than @out, if need be */
  gboolean is_last_resort; /* @out only replaces the result's own format */
  gboolean has_new_pixels, swaps_sides;
  GvForecast forecast;
} Route;

static void
set_least_side (GstStructure *structure, const gchar *field, gsize side)
{
  if (field && side > 1)
    gst_structure_set (structure, field, GST_TYPE_INT_RANGE,
        (gint) MIN (side, G_MAXINT - 1), G_MAXINT, NULL);
}

static GstStructure *
end_of (const Route *route, GstPadDirection direction)
{
  const gboolean is_input = direction == GST_PAD_SINK;
  const GstGpuvecFormat *format = is_input ? route->in : route->out;
  const GvMedia media = format->layout.media;
  GstStructure *structure = gst_gpuvec_format_structure (format, direction);

  if (is_input)
    set_least_side (structure, gst_gpuvec_length_field (media),
        route->forecast.least_input_length);
  gst_gpuvec_set_side (structure, gst_gpuvec_length_field (media),
      is_input ? route->in_length : route->out_length);
  if (media != GV_MEDIA_VIDEO)
    return structure;

  for (guint depth = 1; depth <= 2; depth++) {
    if (is_input)
      set_least_side (structure, gst_gpuvec_size_field (depth),
          route->forecast.least_input_sides[depth]);
    else
      gst_gpuvec_set_side (structure, gst_gpuvec_size_field (depth),
          gv_layout_side (&route->forecast.layout, depth));
  }
  if (!is_input && route->converts)
    gst_gpuvec_picture_set_formats (structure, format);
  if (!is_input && route->forecast.moves_pixels)
    gst_gpuvec_picture_set_progressive (structure);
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

/* A choice of ratios is left open. */
static void
invert_pixel_ratio (GstStructure *structure)
{
  gint n, d;

  if (gst_structure_get_fraction (structure, PIXEL_RATIO, &n, &d) && n > 0)
    gst_structure_set (structure, PIXEL_RATIO, GST_TYPE_FRACTION, d, n, NULL);
  else
    gst_structure_remove_field (structure, PIXEL_RATIO);
}

/* Between caps of one media, whatever the chain does not change. */
static void
carry_the_rest (const Route *route, const GstStructure *from, GstStructure *to)
{
  const GvMedia media = route->in->layout.media;
  const gchar *const always[] = {gst_gpuvec_type_field (media), "length",
      "channels", "layout", "dimensions", "num_tensors", "width", "height",
      NULL};
  const gchar *const with_format[] = {"colorimetry", "chroma-site", NULL};
  const gchar *const with_geometry[] = {"interlace-mode", "field-order", NULL};

  for (gint i = 0; i < gst_structure_n_fields (from); i++) {
    const gchar *field = gst_structure_nth_field_name (from, i);

    if (g_strv_contains (always, field) ||
        ((route->in != route->out || route->converts) &&
            g_strv_contains (with_format, field)) ||
        (route->forecast.moves_pixels &&
            g_strv_contains (with_geometry, field)) ||
        (route->has_new_pixels && g_str_equal (field, PIXEL_RATIO)) ||
        (route->forecast.remixes && g_str_equal (field, "channel-mask")))
      continue;
    carry (from, field, to, field);
  }
  if (route->swaps_sides)
    invert_pixel_ratio (to);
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
  if (near == far && !gv_forecast_makes_new_picture (&route->forecast))
    carry_the_rest (route, from, to);
  else if (gv_layout_is_framed (&route->in->layout))
    carry (from, "framerate", to, "framerate");
  if (near == GV_MEDIA_VIDEO && far == GV_MEDIA_VIDEO &&
      !gst_gpuvec_carry_frame_size (&route->forecast, forward, from, to))
    return;
  if (gst_gpuvec_length_field (near) && gst_gpuvec_length_field (far) &&
      gv_layout_length (&route->forecast.layout) == GV_SIDE_OF_INPUT (0))
    carry (from, gst_gpuvec_length_field (near), to,
        gst_gpuvec_length_field (far));
  if (!forward && near == GV_MEDIA_TENSOR && far == GV_MEDIA_VIDEO &&
      !gst_gpuvec_size_frame_for_tensor (&route->forecast, from, to))
    return;
  if (!forward && near == GV_MEDIA_TENSOR && far == GV_MEDIA_TENSOR)
    gst_gpuvec_size_tensor_for_tensor (&route->forecast, from, to);
  gst_gpuvec_caps_add (result, g_steal_pointer (&to), far);
}

static void
add_route (GArray *routes, const GvChain *chain, Route route)
{
  const GvLayout *input = &route.in->layout;

  route.in_length = route.forecast.input_length;
  if (input->media == GV_MEDIA_VIDEO && route.in_length &&
      route.in_length != gv_layout_length (input))
    return;

  route.out = gst_gpuvec_format_of (&route.forecast.layout, route.in);
  route.out_length = gv_layout_length (&route.forecast.layout);
  if (route.out_length == GV_SIDE_OF_INPUT (0))
    route.out_length = route.in_length;
  route.converts = route.out->layout.media == GV_MEDIA_VIDEO &&
      route.out_length == 3 && gv_chain_has (chain, 0, GV_STEP_CONVERTS_COLOUR);
  route.has_new_pixels =
      gst_gpuvec_picture_has_new_pixels (chain, &route.forecast);
  route.swaps_sides =
      gst_gpuvec_picture_moves (chain, chain->steps->len).swaps_sides;
  g_array_append_val (routes, route);
}

/* A source that is free to choose takes frames that hold the crops, since those
 * come first. Smaller ones must arrive too, to get an error that names the
 * step: a demuxer would only fail to link. */
static void
add_routes_for_small_frames (GArray *routes)
{
  const guint count = routes->len;

  for (guint i = 0; i < count; i++) {
    Route route = g_array_index (routes, Route, i);
    gsize *least = route.forecast.least_input_sides;

    if (least[1] || least[2]) {
      least[1] = least[2] = 0;
      g_array_append_val (routes, route);
    }
  }
}

static void
add_last_resorts (GArray *routes)
{
  const guint n_routes = routes->len;
  guint count;
  const GstGpuvecFormat *formats = gst_gpuvec_formats (&count);

  for (guint r = 0; r < n_routes; r++) {
    Route route = g_array_index (routes, Route, r);
    const GstGpuvecFormat *own = route.out;

    route.is_last_resort = TRUE;
    for (route.out = formats; route.out < formats + count; route.out++) {
      if (gst_gpuvec_format_can_replace (route.out, own))
        g_array_append_val (routes, route);
    }
  }
}

/* One for each way in which the sides that are open may turn out. */
static void
add_routes_from (
    GArray *routes, const GvChain *chain, const GstGpuvecFormat *format)
{
  const GvLayout *input = &format->layout;
  guint n_guesses = 0;

  if (input->media == GV_MEDIA_AUDIO &&
      !gv_chain_suits_audio (chain, input->type))
    return;
  for (guint guesses = 0; guesses < 1U << n_guesses; guesses++) {
    Route route = {format};

    if (gv_chain_forecast (chain, input, guesses, &route.forecast))
      add_route (routes, chain, route);
    n_guesses = CLAMP (route.forecast.n_guesses, n_guesses, GV_MAX_GUESSES);
  }
}

/* Whether vectors, and so untyped input, can become what is @given. */
static gboolean
vectors_lead_to (const GArray *routes, const GstStructure *given)
{
  for (guint i = 0; i < routes->len; i++) {
    const Route *route = &g_array_index (routes, Route, i);

    if (route->in->layout.media == GV_MEDIA_VECTORS &&
        gv_layout_is_framed (&route->out->layout)) {
      g_autoptr (GstStructure) end = end_of (route, GST_PAD_SRC);

      if (gst_structure_can_intersect (given, end))
        return TRUE;
    }
  }
  return FALSE;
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
    if (gst_structure_can_intersect (given, any_vectors) ||
        vectors_lead_to (routes, given))
      gst_caps_append (result, gst_caps_new_empty_simple (GST_GPUVEC_UNTYPED));
  } else if (gst_structure_has_name (given, GST_GPUVEC_UNTYPED)) {
    for (guint i = 0; i < routes->len; i++)
      follow (
          &g_array_index (routes, Route, i), direction, any_vectors, result);
  }
}

/* Takes @result, and adds where each structure of @caps leads. */
static GstCaps *
follow_all (const GArray *routes, gboolean last_resorts,
    GstPadDirection direction, const GstCaps *caps, GstCaps *result)
{
  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    const GstStructure *given = gst_caps_get_structure (caps, i);
    GstCaps *part = gst_caps_new_empty ();

    if (!last_resorts)
      follow_untyped (routes, direction, given, part);
    for (guint r = 0; r < routes->len; r++) {
      const Route *route = &g_array_index (routes, Route, r);

      if (route->is_last_resort == last_resorts)
        follow (route, direction, given, part);
    }
    result = gst_caps_merge (result, part);
  }
  return result;
}

GstCaps *
gst_gpuvec_routes_transform (
    const GvChain *chain, GstPadDirection direction, const GstCaps *caps)
{
  g_autoptr (GArray) routes = g_array_new (FALSE, FALSE, sizeof (Route));
  g_autoptr (GstCaps) template = gst_gpuvec_caps_of_kinds (
      direction, gst_gpuvec_kinds_of (chain, direction));
  g_autoptr (GstCaps) plain = gst_gpuvec_forms_reveal (caps, direction);
  g_autoptr (GstCaps) usable =
      gst_caps_intersect_full (plain, template, GST_CAPS_INTERSECT_FIRST);
  GstCaps *result = gst_caps_new_empty ();
  const GstGpuvecKinds kinds = gst_gpuvec_kinds_of (chain, GST_PAD_SINK);
  guint count;
  const GstGpuvecFormat *formats = gst_gpuvec_formats (&count);

  for (guint i = 0; i < count; i++) {
    if (gst_gpuvec_format_is_among (&formats[i], kinds))
      add_routes_from (routes, chain, &formats[i]);
  }
  add_routes_for_small_frames (routes);
  add_last_resorts (routes);

  result = follow_all (routes, FALSE, direction, usable, result);
  return follow_all (routes, TRUE, direction, usable, result);
}

GstCaps *
gst_gpuvec_routes_answer (const GvChain *chain, gboolean mixing,
    GstPadDirection direction, const GstCaps *caps)
{
  g_autoptr (GstCaps) other =
      gst_gpuvec_routes_transform (chain, direction, caps);

  if (!mixing)
    other = gst_gpuvec_forms_route_bundles (other, chain, direction, caps);
  return gst_gpuvec_caps_publish (other);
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
    gboolean mixing, GstPadDirection direction, GstCaps *caps)
{
  if (memo->chain != chain || !gst_caps_is_strictly_equal (memo->given, caps)) {
    gst_gpuvec_route_memo_clear (memo);
    *memo = (GstGpuvecRouteMemo){gv_chain_ref (chain), gst_caps_ref (caps),
        gst_gpuvec_routes_answer (chain, mixing, direction, caps)};
  }
  return gst_caps_ref (memo->result);
}
