/* Turns a recipe's steps into a valid chain. */
#pragma once

#include "case.h"

/* Sets the steps, and the properties and files that say the same. */
void ref_draw_chain (RefCase *self);
