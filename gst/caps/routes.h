/* Answers caps queries: which inputs suit a chain, and what they become. */
#pragma once

#include "caps/formats.h"
#include "engine/language/chain.h"

/* What can be on the other pad, given @caps on the pad of @direction. It may
 * hold more than will work, since shapes are only checked by the planner. */
GstCaps *gst_gpuvec_routes_transform (
    const GvChain *chain, GstPadDirection direction, const GstCaps *caps);

/* The same for a neighbour: published, and with bundles unless it is @mixing.
 */
GstCaps *gst_gpuvec_routes_answer (const GvChain *chain, gboolean mixing,
    GstPadDirection direction, const GstCaps *caps);

/* The last answer. Every element of a pipeline asks all the later ones, so the
 * same question comes again and again. */
typedef struct {
  GvChain *chain;
  GstCaps *given, *result;
} GstGpuvecRouteMemo;

/* The same, for a @memo that only ever sees one @direction. */
GstCaps *gst_gpuvec_routes_recall (GstGpuvecRouteMemo *memo, GvChain *chain,
    gboolean mixing, GstPadDirection direction, GstCaps *caps);
void gst_gpuvec_route_memo_clear (GstGpuvecRouteMemo *memo);
