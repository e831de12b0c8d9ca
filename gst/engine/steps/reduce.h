/* What the steps that rescale rows take from those that reduce them. */
#pragma once

#include "engine/steps/series.h"

extern const GvParameter gv_reduce_axes[];

/* Untyped input must then say its type and length. */
void gv_reduce_note_use (const GvStep *step, GvForecast *forecast);

/* gv_series_begin() on the step's axes, or if it takes none on the item. */
GvSeries gv_reduce_begin (
    const GvStep *step, GvBuilder *builder, GvReduction *rows);

GvSeries gv_reduce_norm (GvReduction *rows, GvSeries x);
GvSeries gv_reduce_rms (GvReduction *rows, GvSeries x);
/* @x minus the mean of its row, as a float. */
GvSeries gv_reduce_centre (GvReduction *rows, GvSeries x);
