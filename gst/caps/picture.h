/* What colour and geometry steps make of the caps of video. */
#pragma once

#include "caps/formats.h"
#include "engine/plan/plan.h"

/* Takes @offer, which is @plan's own output, and gives all that it may become,
 * best first. @input is input 0's caps. */
GstCaps *gst_gpuvec_picture_offer (
    GstCaps *offer, const GvPlan *plan, const GstCaps *input);

/* Says that the frames have no fields. */
void gst_gpuvec_picture_set_progressive (GstStructure *structure);

/* Lists in @structure the formats that @own can be converted to, after that. */
void gst_gpuvec_picture_set_formats (
    GstStructure *structure, const GstGpuvecFormat *own);
