/* Formulas as text. */
#pragma once

#include "formula.h"

/* With no more brackets than Python's precedence needs. @rand chooses between
 * operators and functions, letter cases and spaces. */
void ref_spell_formula (const RefNode *root, GRand *rand, GString *text);
