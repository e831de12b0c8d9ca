/* Fits a step's operands to the value that they meet. */
#pragma once

#include "engine/steps/step.h"

/* As far as can be told without the streams. */
gboolean gv_operand_is_integer (const GvOperand *operand);
/* The length of vector that it broadcasts against in @media; 1 suits any. */
gsize gv_operand_length (const GvOperand *operand, GvMedia media);
/* A file's shape, in which a text file of one row or column has one axis.
 * Returns the rank. */
guint gv_operand_own_shape (const GvOperand *operand, gsize shape[GV_MAX_RANK]);

/* The slot that has a stream tight, once its shape is known to be @meets'. */
guint gv_operand_bind_stream (
    GvBuilder *builder, const GvOperand *operand, const GvLayout *meets);
/* The slot that has numbers or a file in @domain. A file's integers are kept in
 * the narrowest type that holds them, which takes less of the cache. */
guint gv_operand_bind_constant (
    GvBuilder *builder, const GvOperand *operand, GvType domain);

/* Its value at the point, or at @element of the point's vector, broadcast
 * against @meets. It is in @domain, or for i64 any integer. */
GvValue gv_operand_load (GvBuilder *builder, const GvOperand *operand,
    const GvLayout *meets, gssize element, GvType domain);
