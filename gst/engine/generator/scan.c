#include "engine/generator/scan.h"

#include "engine/generator/sources.h"

/* Of an item: a load, a store, and three operations. */
#define STEP_COST (2 * sizeof (gdouble) * GV_BYTE_COST + (gsize) 3 * GV_OP_COST)

/* What a source has for the item `i`. */
static const gchar *
number_for_item (GvRoutine *routine, guint source, GvType type)
{
  const guint slot = gv_stage_source (routine->stage, source);

  if (gv_plan_slot (routine->plan, slot)->kind != GV_SLOT_CONSTANT)
    return gv_routine_format (routine, "((global const REAL *) (%s))[i]",
        gv_routine_slot (routine, slot));

  const GvNumber number =
      gv_plan_source_number (routine->plan, routine->stage, source);
  return gv_routine_number (routine, &number, type);
}

gboolean
gv_scan_write (GvRoutine *routine, GError **error)
{
  const GvStage *stage = routine->stage;
  const GvSlot *state = gv_plan_slot (routine->plan, stage->result);
  const gchar *input = gv_routine_slot (routine, gv_stage_source (stage, 0));
  const gchar *output = gv_routine_slot (routine, stage->result);
  const gchar *weight = number_for_item (routine, 1, state->type);
  const gchar *has_past = number_for_item (routine, 2, state->type);

  routine->kernels[0] = "scan";
  routine->map.group = gv_geometry_group (&routine->info);
  routine->map.group_cost = routine->map.group * STEP_COST;

  gv_routine_write_head (routine, FALSE);
  gv_routine_define (routine, "GROUP", routine->map.group);
  gv_routine_define (routine, "COUNT", state->count);
  gv_routine_define (routine, "LEAD", state->lead);
  g_string_append_printf (routine->text,
      "#define REAL %s\n#define INPUT %s\n#define OUTPUT %s\n"
      "#define WEIGHT %s\n#define HAS_PAST %s\n\n%s",
      gv_types[state->type].opencl_name, input, output, weight, has_past,
      gv_scan_cl);
  return TRUE;
}
