/* Where negotiation fails, upstream says no more than "not-negotiated". These
 * post the reason first, as a warning, since the asker may yet find another
 * way. Any thread, unless marked. */
#pragma once

#include "element/parts.h"

/* For @offered caps in none of the formats that are for the chain. */
void gst_gpuvec_explain_format (
    const GstGpuvecParts *parts, GstPad *sinkpad, GstCaps *offered);

/* For a caps query with the filter @offered. @suitable is all that @sinkpad can
 * take, given that the next element takes @accepted. */
void gst_gpuvec_explain_offer (const GstGpuvecParts *parts, GstPad *sinkpad,
    GstCaps *offered, GstCaps *suitable, GstCaps *accepted);

/* For a query without a filter, if nothing that the peer can ever give is
 * @suitable; or, without a peer that tells, if nothing at all is. A converter
 * then offers nothing, and decodebin fails to link. */
void gst_gpuvec_explain_dead_end (const GstGpuvecParts *parts, GstPad *sinkpad,
    GstCaps *suitable, GstCaps *accepted);

/* For EOS on @sinkpad. If the stream never began because of a refusal, that is
 * now an error: gst-launch can lose a warning that comes just before upstream's
 * error, and some parsers end without one. */
void gst_gpuvec_explain_end (const GstGpuvecParts *parts, GstPad *sinkpad);

/* Streaming. For a push that gave GST_FLOW_NOT_NEGOTIATED. */
void gst_gpuvec_explain_output (const GstGpuvecParts *parts);
