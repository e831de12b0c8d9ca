#include "engine/generator/fir.h"

#include "engine/generator/sources.h"

/* Its two loads mostly hit the cache. */
#define TAP_COST (sizeof (gfloat) * GV_BYTE_COST + GV_OP_COST)

gboolean
gv_fir_write (GvRoutine *routine, GError **error)
{
  const GvStage *stage = routine->stage;
  const gchar *input = gv_routine_slot (routine, gv_stage_source (stage, 0));
  const gchar *output = gv_routine_slot (routine, stage->result);
  const gchar *taps = gv_routine_constant (routine,
      gv_constant_new_array (
          gv_plan_slot (routine->plan, gv_stage_source (stage, 1))->values,
          NULL));

  routine->kernels[0] = "fir";
  routine->map.group = gv_geometry_group (&routine->info);
  routine->map.group_cost = routine->map.group * stage->rows * TAP_COST;

  gv_routine_write_head (routine, FALSE);
  gv_routine_define (routine, "GROUP", routine->map.group);
  gv_routine_define (routine, "COUNT", gv_grid_points (&stage->grid));
  gv_routine_define (routine, "START", stage->start);
  gv_routine_define (routine, "N_TAPS", stage->rows);
  gv_routine_define (routine, "PERIOD", stage->columns);
  g_string_append_printf (routine->text,
      "#define INPUT %s\n#define TAPS %s\n#define OUTPUT %s\n\n%s", input, taps,
      output, gv_fir_cl);
  return TRUE;
}
