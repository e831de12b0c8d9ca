/* A pipeline whose output can be checked whatever is done to it.
 *
 * Its seekable source gives stereo audio, in buffers of random size, in which a
 * sample's value follows from its time. The element called "op" multiplies it
 * by some gain, and each buffer that arrives is checked against its timestamp,
 * its segment and its caps. An error on the bus fails the test. */
#pragma once

#include "gvtest.h"

typedef struct Ramp Ramp;

/* With @mix, "op" is a gpuvecmix that first adds the stream to itself. The
 * stream ends after @n_buffers, or never if that is -1. */
Ramp *ramp_new (gboolean mix, gint n_buffers, guint32 seed);
/* Each buffer then fits one work-group. */
void ramp_keep_short (Ramp *ramp);

void ramp_free (Ramp *ramp);

/* The rest is safe from any thread. */

GstElement *ramp_pipeline (Ramp *ramp);

#define RAMP_N_CHAINS 4
/* Chains 2 and 3 change the channel count. */
void ramp_set_chain (Ramp *ramp, guint chain);
void ramp_switch_gain (Ramp *ramp, gboolean high);
/* From its next buffer on, the source gives S16 or F32. */
void ramp_switch_format (Ramp *ramp, gboolean integer);
void ramp_seek (Ramp *ramp, guint second);

/* Plays until @count more buffers have been checked. */
void ramp_play (Ramp *ramp, gint count);
