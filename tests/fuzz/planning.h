/* Takes a chain through the parser and the planner, and checks what they make.
 * Files are read from the current folder only. */
#pragma once

#include "engine/language/parser.h"

/* Any numbers will do. */
typedef struct {
  guint first, others; /* pick the inputs' streams */
  guint untyped; /* picks the `type` property */
  gboolean unfused, wrap;
} FuzzChoices;

void fuzz_chain (const GvChainSpec *spec, FuzzChoices choices);
