/* Fits a step's operands to the value that they meet. */
#pragma once

#include "engine/language/chain.h"
#include "engine/plan.h"

/* Numbers or a file, broadcast against an item of @value, for use in @domain.
 */
gboolean gv_source_broadcast (const GvOperand *operand, const GvLayout *value,
    GvType domain, GvSource *source, GError **error);

/* A number or a whole file, as a user kernel's parameter. */
gboolean gv_source_whole (
    const GvOperand *operand, GvSource *source, GError **error);

/* Sets the matrix, rows and columns of @product, for vectors of @length. */
gboolean gv_product_set_matrix (
    GvProduct *product, const GvOperand *operand, gsize length, GError **error);
