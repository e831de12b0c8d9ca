/* What a set-up tells its neighbours of caps and memory. It takes the
 * set-up's lock, changes no plan, and is for any thread. */
#pragma once

#include "element/setup.h"

/* The part of the template that is for the chain, or for the one that is to
 * follow it. Before the start that is the one which the properties describe. */
GstCaps *gst_gpuvec_setup_formats (
    GstGpuvecSetup *self, GstPadDirection direction);

/* What can be on the other side of the chain, or of the one that is to follow
 * it, given @caps on the pad of @direction. The template unless it is ready. */
GstCaps *gst_gpuvec_setup_route_caps (
    GstGpuvecSetup *self, GstPadDirection direction, GstCaps *caps);
/* The same, but exact where fixed input can be planned. */
GstCaps *gst_gpuvec_setup_transform_caps (
    GstGpuvecSetup *self, GstPadDirection direction, GstCaps *caps);

/* Answers an allocation query from upstream, if it is ready. */
gboolean gst_gpuvec_setup_propose_allocation (
    GstGpuvecSetup *self, GstQuery *query);
