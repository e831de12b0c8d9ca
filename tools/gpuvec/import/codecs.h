/* Finds the hardware decoder and encoder. */
#pragma once

#include <glib.h>

#define GV_DECODER "vah264dec"

/* Why there is no GV_DECODER, or NULL. GStreamer must have been started, but it
 * needs no registry. */
const gchar *gv_decoder_problem (void);
/* The element's name, or NULL. Call it after gv_decoder_problem(). */
const gchar *gv_encoder_name (void);
