/* Drivers and their compilers install signal handlers over the application's.
 * Put these two around each call that may load, start or compile anything.
 *
 * Pairs may nest, and may overlap between threads. A pair costs some sixty
 * system calls, so it does not belong around the calls made for each buffer. */
#pragma once

void gv_signals_save (void);

/* Puts back each handler that has changed, with two exceptions. One that the
 * program or GLib has installed meanwhile stays. And PoCL keeps SIGFPE if the
 * application had no handler for it: that is how a kernel survives an integer
 * division by zero there. */
void gv_signals_restore (void);
