/* The elements' calls of poll (), which the linker sends here. Those of shared
 * libraries are untouched. */
#pragma once

#include <glib.h>

/* How many have found nothing ready. */
guint polls_in_vain (void);
/* From now on each says that all is ready, as if there were no wait. */
void polls_lie (void);
