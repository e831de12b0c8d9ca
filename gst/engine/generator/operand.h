/* Expressions for what a body's element reads. Each operand becomes kernel
 * parameters once, however many bodies read it. */
#pragma once

#include "engine/generator/body.h"

/* Where a body's run of units lies in memory. */
typedef struct {
  const gchar *address;
  GvType type;
  gsize count; /* of elements, with alpha and filler */
  const gchar *index; /* of the body's element among them */
  const gchar *words; /* the variable that holds them, or NULL */
  gsize chunk; /* the bytes of an access to @words */
} GvSpan;

/* @count elements at a multiple of their size. A fast body gets words if they
 * are of use; it is for the caller to declare them. */
GvSpan gv_span_new (GvBody *body, const gchar *address, GvType type,
    gsize count, const gchar *index);
GvSpan gv_span_of_port (GvBody *body, const GvPort *port);
/* Loads the words, if it has any. */
void gv_span_load (GvBody *body, const GvSpan *span);
const gchar *gv_span_read (
    GvBody *body, const GvSpan *span, const gchar *index);

const gchar *gv_operand_number (
    GvBody *body, const GvNumber *number, GvType domain);
/* The entries of a small matrix, between commas. */
const gchar *gv_operand_matrix (GvBody *body, const GvArray *matrix);
/* @met is the type that the value had when it was loaded or last cast. The
 * result is to be cast to the type in which the value is held. */
const gchar *gv_operand_read (GvBody *body, const GvSource *source, GvType met);
