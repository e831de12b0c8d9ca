/* Operands as the text and files that users write. */
#pragma once

#include "stream.h"

/* Reads back as the same finite value, and as an integer only if @integer. */
void ref_append_number (GString *text, RefNumber value, gboolean integer);

/* @type must hold the values exactly. */
GBytes *ref_raw_file (const RefOperand *operand, RefType type);
GBytes *ref_npy_file (
    const RefOperand *operand, RefType type, gboolean big_endian);

/* The operand's rows, each between @before and @after. */
void ref_append_rows (GString *text, const RefOperand *operand,
    const gchar *before, const gchar *separator, const gchar *after);
