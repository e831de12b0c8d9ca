/* Draws operands for a case, in every form that the language has. Each call
 * returns the values, and appends to @text what a user would write. */
#pragma once

#include "case.h"

/* @value itself, as a float. */
RefOperand ref_spell_number (gdouble value, GString *text);
/* What a formula reads as one number: a literal, decibels, a pN or pi. */
RefOperand ref_draw_literal (RefCase *self, gboolean integer, GString *text);
/* A literal, decibels, a fraction or a pN. */
RefOperand ref_draw_number (RefCase *self, gboolean integer, GString *text);
/* A number, a list (if @lists) or a file that suits @stream. */
RefOperand ref_draw_broadcast (RefCase *self, const RefStream *stream,
    gboolean integer, gboolean lists, GString *text);
/* A file; or the `matrix` property, which appends nothing. */
RefOperand ref_draw_matrix (
    RefCase *self, gsize rows, gsize columns, GString *text);
/* A file for lut: (N, @width), or (N) if that is 0. */
RefOperand ref_draw_table (
    RefCase *self, gsize width, gboolean integer, GString *text);
/* A crop's X or Y: a whole number up to @last, or a pN of any value. */
RefOperand ref_draw_position (RefCase *self, gsize last, GString *text);
/* ema's A: a number or a pN, from 0 to 1. */
RefOperand ref_draw_share (RefCase *self, GString *text);
/* A file for remap, with points in and around a frame of @source. If it is of
 * floats, some are NaN, infinite or huge. */
RefOperand ref_draw_map (RefCase *self, gsize width, gsize height,
    const RefShape *source, GString *text);
/* A file for conv. */
RefOperand ref_draw_weights (
    RefCase *self, gsize rows, gsize columns, GString *text);
/* A file for fir. */
RefOperand ref_draw_taps (RefCase *self, RefShape shape, GString *text);

/* Takes @contents, and appends "@PATH". */
void ref_add_file (
    RefCase *self, const gchar *suffix, GBytes *contents, GString *text);
void ref_set_property (RefCase *self, const gchar *name, const gchar *value);
