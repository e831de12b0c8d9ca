/* A function that runs a stage's ops at @run points, from number `unit` on. If
 * that is more than one, the ops are in a loop over `u`. */
#pragma once

#include "engine/generator/routine.h"

typedef struct {
  GvRoutine *routine;
  guint run;
  /* It may use wide accesses, compact tables and 32-bit integers. */
  gboolean fast;

  GString *head, *code, *tail; /* before, in and after the loop */
  guint depth; /* of the taps' loop: 1 inside it */
  GvType *held; /* for each op so far: i32, i64, f32 or f64 */
  gboolean *has_words; /* for each leader of a bundle, once they are declared */

  gboolean values_fit; /* cleared if this plan's values rule out @fast */
  GError *error; /* the first failure; writing goes on regardless */

  /* For a loop's own kernel; see map.cl. With a @line of so many points, the
   * function also has its `line` and `column`. */
  gsize line;
  guint whole_run; /* more than @run, if that is the rest of a line */
  gboolean stages_tables;
} GvBody;

GvBody gv_body_new (GvRoutine *routine, guint run, gboolean fast);
void gv_body_clear (GvBody *body);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GvBody, gv_body_clear)

/* Appends to @code. */
void gv_body_line (GvBody *body, const gchar *format, ...) G_GNUC_PRINTF (2, 3);
