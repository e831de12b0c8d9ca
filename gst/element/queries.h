/* The queries that both elements answer alike. Any thread. */
#pragma once

#include "element/parts.h"

/* Answers a caps query on the chain's input pad. */
void gst_gpuvec_query_input_caps (
    const GstGpuvecParts *parts, GstPad *sinkpad, GstQuery *query);

/* The same on another input of gpuvecmix. */
void gst_gpuvec_query_operand_caps (
    const GstGpuvecParts *parts, GstPad *sinkpad, GstQuery *query);

/* Accepts all that the template has, so that caps that do not suit the chain
 * arrive, and get an error that says why; but YUV, planes and Bayer only for a
 * chain that reads them. */
void gst_gpuvec_query_accept_caps (
    const GstGpuvecParts *parts, GstPad *sinkpad, GstQuery *query);

/* What to tell an asker with @filter, which may be NULL, of these @results. */
GstCaps *gst_gpuvec_query_offer_output (GstCaps *results, GstCaps *filter);

/* Answers a query from downstream that needs no input; FALSE for others. */
gboolean gst_gpuvec_query_output (const GstGpuvecParts *parts, GstQuery *query);
