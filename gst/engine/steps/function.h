/* The rules for numbers, which element-wise steps and formulas share. */
#pragma once

#include "engine/steps/step.h"

/* What can be told of an argument without the streams. */
typedef struct {
  guint inputs; /* a bit for each stream whose scale it has */
  gboolean is_integer;
  const GvOperand *operand; /* if it is just that */
} GvHint;

#define GV_HINT_OF_VALUE ((GvHint){1, TRUE})

GvHint gv_hint_of_operand (const GvOperand *operand);
/* Notes what a call says about the stream, and returns its result's hint. */
GvHint gv_function_forecast (
    const GvStepInfo *function, const GvHint *args, GvForecast *forecast);

/* The builder's value at the point, or at @element of the point's vector. */
GvTerm gv_term_of_value (GvBuilder *builder, gssize element);
gboolean gv_term_is_integer (const GvBuilder *builder, const GvTerm *term);
/* As a value in @domain, which is i64 only for an integer. */
GvValue gv_term_bind (GvBuilder *builder, const GvTerm *term, GvType domain);

/* Whether the value is an integer whose type f32 cannot hold, and is neither
 * sample nor pixel. */
gboolean gv_value_is_wide (const GvBuilder *builder);
/* i64 if @exact and all @count @terms are integers. Else the float type, which
 * is a failure if the value is wide, and a term is an integer but no constant.
 */
GvType gv_terms_domain (
    GvBuilder *builder, const GvTerm *terms, guint count, gboolean exact);

GvTerm gv_term_apply (GvBuilder *builder, GvMath math, const GvTerm *args);
GvTerm gv_function_call (
    const GvStepInfo *function, GvBuilder *builder, const GvTerm *args);

/* The two functions of any row that is a function of the value and operands. */
gboolean gv_function_shape (
    const GvStep *step, GvForecast *forecast, GError **error);
void gv_function_write (const GvStep *step, GvBuilder *builder);
