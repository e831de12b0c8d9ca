/* The steps that depend on the order of a row's values. */
#pragma once

#include "row.h"

/* amin, amax, argmin or argmax, for which @count is 1; or topk or argtopk. */
void ref_row_rank (const RefRow *row, RefOp op, gsize count, RefRange *results);

/* Replaces the terms by their results, in the float type. */
void ref_row_autorange (RefRow *row, RefNumber low, RefNumber high);
