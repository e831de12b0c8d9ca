/* Sums of a row in any order, and the steps that are built on them. */
#pragma once

#include "row.h"

/* sum, mean, rms, norm or std, in @type. Only a sum of integers can be i64. */
RefRange ref_row_total (const RefRow *row, RefOp op, RefType type);

/* These replace the terms by their results, in the float type. */
void ref_row_softmax (RefRow *row);
void ref_row_normalize (RefRow *row);
void ref_row_standardize (RefRow *row);
