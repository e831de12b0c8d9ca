/* Writes the statements that compute one element, inside a function that takes
 * @run units of @length elements from the variable `unit` on. The element is
 * number `c` of unit `u`. With video, `row` and `column` place the first unit.
 */
#pragma once

#include "engine/generator/routine.h"

typedef struct {
  GvRoutine *routine;
  guint run, length;
  /* It may use wide accesses, compact tables and 32-bit integers. */
  gboolean fast;

  GString *loads; /* what comes before the loops over `u` and `c` */
  GString *code;
  guint indent;
  guint n_variables;

  gboolean values_fit; /* cleared if this plan's values rule out @fast */
  GError *error; /* the first failure; writing goes on regardless */
} GvBody;

typedef struct {
  const gchar *text;
  GvType type; /* whose values it can have */
  GvType held; /* as what: i32, i64, f32 or f64 */
} GvValue;

void gv_body_init (
    GvBody *body, GvRoutine *routine, guint run, guint length, gboolean fast);
void gv_body_clear (GvBody *body);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (GvBody, gv_body_clear)

/* Indents by the braces that start and end lines. */
void gv_body_line (GvBody *body, const gchar *format, ...) G_GNUC_PRINTF (2, 3);

/* Runs @ops on the expression @text, which has the values of @type. */
GvValue gv_body_run_ops (
    GvBody *body, const GArray *ops, const gchar *text, GvType type);
/* Scales the expression @sum, adds y and runs the ops after the product. */
GvValue gv_body_finish_product (GvBody *body, const gchar *sum);
/* What to store as @type. For f16 it is a float that the store rounds. */
const gchar *gv_body_convert (GvBody *body, GvValue value, GvType type);

/* Roughly how much code and time @ops are, counting an addition as 1. */
guint gv_ops_cost (const GArray *ops, const GvDeviceInfo *info);
