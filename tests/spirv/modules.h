/* The modules that the build has compiled. */
#pragma once

#include "../element/support.h"

/* Of guint32. */
GArray *module_words (const gchar *name);
/* Saves it in the suite's folder as my.spv, and unrefs it. */
void save_module (GArray *words);

#define WORD(words, index) g_array_index (words, guint32, index)
