/* Draws the steps that move values. Each call returns a step that suits
 * @stream, and appends its arguments to @text. */
#pragma once

#include "chain.h"

RefStep ref_draw_reshape (GRand *rand, const RefStream *stream, GString *text);
/* A reshape after which ref_stream_suits_video () holds. */
RefStep ref_draw_frame_reshape (
    GRand *rand, const RefStream *stream, GString *text);
RefStep ref_draw_slice (GRand *rand, const RefStream *stream, GString *text);
RefStep ref_draw_transpose (
    GRand *rand, const RefStream *stream, GString *text);

gboolean ref_stream_suits_video (const RefStream *stream);
