/* What a loaded chain says before it meets a stream: what input suits it, and
 * what it makes of that. It all follows from the steps' `shape`. */
#pragma once

#include "engine/language/chain.h"

/* More open questions than this are all answered with no. */
#define GV_MAX_GUESSES 4

/* Fails for video that only a step which the chain lacks could read. */
gboolean gv_chain_takes (
    const GvChain *chain, const GvLayout *input, GError **error);

/* For any stream of @format's media and type, and for video of its pixels. The
 * forecast's layout is the output's. FALSE if no such stream suits; the
 * forecast then holds up to the step that says so. */
gboolean gv_chain_forecast (const GvChain *chain, const GvLayout *format,
    guint guesses, GvForecast *forecast);

/* For what depends on the media alone. */
GvForecast gv_chain_forecast_for (const GvChain *chain, GvMedia media);

/* Whether each pixel of video input is where it was. */
gboolean gv_forecast_keeps_pixels (const GvForecast *forecast);
/* Whether video is made anew from a tensor, so that what the input's caps say
 * of fields, views and the shape of pixels does not hold. */
gboolean gv_forecast_makes_new_picture (const GvForecast *forecast);

gboolean gv_chain_suits_audio (const GvChain *chain, GvType type);

/* The layout of untyped input, from the `type` and `length` properties, which
 * may be GV_TYPE_NONE and 0. */
gboolean gv_chain_untyped_layout (const GvChain *chain, GvType type,
    gsize length, GvLayout *layout, GError **error);
