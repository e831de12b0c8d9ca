/* What colour and geometry steps make of the caps of video. */
#pragma once

#include "caps/formats.h"
#include "engine/plan/plan.h"

/* What geometry steps do to the sides of a picture. */
typedef struct {
  gboolean crops, resamples;
  gboolean swaps_sides;
} GstGpuvecMoves;

/* Of the first @n_steps of @chain. */
GstGpuvecMoves gst_gpuvec_picture_moves (const GvChain *chain, guint n_steps);

/* Whether downstream may say what shape the pixels have, once they have moved.
 * Otherwise they are the input's. */
gboolean gst_gpuvec_picture_has_new_pixels (
    const GvChain *chain, const GvForecast *forecast);

/* Takes @offer, which is @plan's own output, and gives all that it may become,
 * best first. @input is input 0's caps. */
GstCaps *gst_gpuvec_picture_offer (GstCaps *offer, const GvPlan *plan,
    const GstCaps *input, gboolean has_new_pixels);

/* Says that the frames have no fields. */
void gst_gpuvec_picture_set_progressive (GstStructure *structure);

/* Lists in @structure the formats that @own can be converted to, after that. */
void gst_gpuvec_picture_set_formats (
    GstStructure *structure, const GstGpuvecFormat *own);
