/* Drives a pipeline over a test driver whose calls can be made to fail. */
#pragma once

#include <glib.h>

typedef struct {
  /* Makes the @nth call from now fail, counting from 1; 0 ends all faults. */
  void (*fail_call) (guint nth);
  /* The name of the function that has failed since then, or NULL. */
  const gchar *(*failed_call) (void);
  /* How many objects have been created and not yet released. */
  guint (*live_objects) (void);
  /* NULL-terminated parts of the names of the functions whose failure may pass
   * without an error, such as "Release". So may any failure after EOS. The
   * results must then be right. */
  const gchar *const *harmless;
} GvFaultyDriver;

/* Each runs a gpuvecop with the bed's properties and @props. */

/* Fails the first call, then in a new run the second, and so on to the last.
 * Each time there must be one bus error and no EOS, no result that is neither
 * right nor zero, no object left, and right results after a restart. */
void gv_test_fail_each_call (const GvFaultyDriver *driver, const gchar *props);

/* Calls @start_fault once the first result has been read, and demands the same,
 * with an error that has @word. Objects may be left if @may_leak. */
void gv_test_fail_midway (const GvFaultyDriver *driver, const gchar *props,
    void (*start_fault) (void), const gchar *word, gboolean may_leak);
