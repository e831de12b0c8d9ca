/* Which sample formats negotiation should come to, where several would do. */
#pragma once

#include "caps/formats.h"

gboolean gst_gpuvec_audio_is_planar (const GstCaps *caps);

/* Lets the one structure of @offer also have the formats that its own can leave
 * in, after that. */
void gst_gpuvec_audio_offer_substitutes (GstCaps *offer);

/* @offer in its first format alone, if it is audio and @wanted takes that. */
GstCaps *gst_gpuvec_audio_keep_own_format (GstCaps *offer, GstCaps *wanted);

/* @caps, where 24 bits may also be the S32LE that they are read as. */
GstCaps *gst_gpuvec_audio_or_as_read (GstCaps *caps);

/* What to offer of the input @caps to a query with @filter, which may be NULL.
 *
 * Converters choose from the first structure that has their rate and channels,
 * so each gets the deeper formats that later ones allow. An asker that can
 * deliver interleaved audio, or 24 bits as S32LE, has to. */
GstCaps *gst_gpuvec_audio_narrow_input (GstCaps *caps, GstCaps *filter);
