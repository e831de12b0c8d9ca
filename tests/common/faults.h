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

typedef struct {
  const gchar *props;
  gboolean user_kernel;
  guint n_buffers;
  const gchar *word;
  guint unread_ms; /* between the last push and the first read */
} GvKillCase;

/* Pushes buffers through a gpuvecop that adds 1 before it reads any, and calls
 * @kill before the second. There must be one bus error, with the word, and no
 * EOS. The second result must be zeros, and each other one zeros or right. */
void gv_test_kill_second (const GvKillCase *test, void (*kill) (void));
/* `backend=auto` gives right results, on @backend. */
void gv_assert_auto_runs_on (const gchar *backend);

/* Calls @start_fault once the first result has been read, and demands the same,
 * with an error that has @word. Objects may be left if @may_leak. */
void gv_test_fail_midway (const GvFaultyDriver *driver, const gchar *props,
    void (*start_fault) (void), const gchar *word, gboolean may_leak);
