/* The queries that both elements answer alike. Any thread. */
#pragma once

#include "element/runner.h"

/* What can be on the other side of the chain, given @caps on the pad of
 * @direction. Before the element has started, that is the whole template. */
GstCaps *gst_gpuvec_transform_caps (
    GstGpuvecRunner *runner, GstPadDirection direction, GstCaps *caps);

/* Answers a caps query on the chain's input pad. */
void gst_gpuvec_query_input_caps (
    GstGpuvecRunner *runner, GstPad *sinkpad, GstQuery *query);

/* Accepts all that the template has, so that caps that do not suit the chain
 * arrive, and get an error that says why. */
void gst_gpuvec_query_accept_caps (
    GstGpuvecRunner *runner, GstPad *sinkpad, GstQuery *query);

gboolean gst_gpuvec_query_allocation (GstGpuvecRunner *runner, GstQuery *query);

/* Answers a query from downstream that needs no input; FALSE for others. */
gboolean gst_gpuvec_query_output (GstGpuvecRunner *runner, GstQuery *query);

/* A bit for each input that the chain reads. */
guint gst_gpuvec_inputs_needed (GstGpuvecRunner *runner);

/* Streaming. Takes note of downstream's answer to an allocation query. */
void gst_gpuvec_note_allocation (GstGpuvecRunner *runner, GstQuery *query);
