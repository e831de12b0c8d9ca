#include "engine/generator/staging.h"

/* Each work-item copies at most three. */
#define MAX_ENTRIES 768
/* So many work-groups should have room side by side. */
#define GROUPS_AT_ONCE 8

static gboolean
is_keyed_by_data (const GvStage *stage, const GvOp *load)
{
  for (guint i = 0; i < gv_op_n_args (load); i++) {
    if (gv_stage_op (stage, load->args[i])->depends & GV_ON_DATA)
      return TRUE;
  }
  return FALSE;
}

/* Returns its name, or NULL if there is no room. */
static const gchar *
add_table (GvRoutine *routine, gsize count, GvMemory table)
{
  GvType held = table.type;

  if (gv_types[held].size < 4)
    held = gv_type_is_integer (held) ? GV_TYPE_I32 : GV_TYPE_F32;

  const gsize bytes = routine->staged.bytes + count * gv_types[held].size;
  if (bytes > routine->info.limits.local_memory / GROUPS_AT_ONCE)
    return NULL;

  const gchar *name =
      gv_routine_format (routine, "from%zu", routine->staged.bytes);
  routine->staged.bytes = bytes;
  g_string_append_printf (routine->staged.members, "  %s %s[%zu];\n",
      gv_types[held].opencl_name, name, count);
  g_string_append_printf (routine->staged.copies,
      "  STAGE_TABLE (tables->%s, %zu, %s, %zu, %s);\n", name, count,
      gv_types[table.type].name, gv_types[table.type].size, table.start);
  return name;
}

const gchar *
gv_staging_read (GvBody *body, const GvOp *load, GvMemory table)
{
  GvRoutine *routine = body->routine;
  const GvSlot *slot = gv_plan_slot (routine->plan, load->slot);

  if (!body->stages_tables || table.type == GV_TYPE_F64 ||
      slot->count > MAX_ENTRIES ||
      (slot->kind != GV_SLOT_TABLE && slot->kind != GV_SLOT_CONSTANT) ||
      !is_keyed_by_data (routine->stage, load))
    return NULL;

  const gchar *name = gv_routine_recall (routine, "staged", load->slot);
  if (!name && !(name = add_table (routine, slot->count, table)))
    return NULL;
  return gv_routine_format (routine, "tables->%s[%s]",
      gv_routine_remember (routine, "staged", load->slot, name),
      gv_position_index (body, load, FALSE, FALSE));
}

void
gv_staging_write (const GvRoutine *routine, GString *text)
{
  g_string_append_printf (text,
      "\ntypedef struct {\n%s} Tables;\n\n"
      "INLINE void\nstage_tables (PARAMETERS, local Tables *tables)\n{\n%s}\n",
      routine->staged.members->str, routine->staged.copies->str);
}
