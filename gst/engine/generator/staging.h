/* Small tables that a work-group copies to local memory, with at least a word
 * for each entry. There a look-up by data costs no cache line for each lane. */
#pragma once

#include "engine/generator/position.h"

/* The entry that @load reads of the copy of @table; NULL if there is none. */
const gchar *gv_staging_read (GvBody *body, const GvOp *load, GvMemory table);
/* The type Tables, and stage_tables () to fill it. */
void gv_staging_write (const GvRoutine *routine, GString *text);

static inline gboolean
gv_staging_is_used (const GvRoutine *routine)
{
  return routine->staged.bytes > 0;
}
