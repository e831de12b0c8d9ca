#include "engine/generator/team.h"

#include "engine/generator/map.h"
#include "engine/generator/sources.h"

/* In a row, by one lane, into one f32. */
#define MAX_ADDITIONS 96
/* Of joining one result in local memory, for each lane. */
#define JOIN_COST 256

typedef struct {
  GvRoutine *routine;
  const GvFold *lead;
  GvTeams teams;
  GString *members; /* of the struct in local memory */
  GString *functions, *calls;
} Writer;

static const gchar *
fold_text (const Writer *self, const gchar *stem, guint index)
{
  return gv_routine_format (self->routine, "%s%u", stem, index);
}

static gboolean
seeks_least (GvCombine combine)
{
  return combine == GV_FOLD_MIN || combine == GV_FOLD_ARGMIN;
}

/* What any term beats, or leaves as it is. */
static const gchar *
nothing_text (GvCombine combine, GvType type)
{
  if (!gv_type_is_integer (type))
    return combine == GV_FOLD_SUM ? "-0.0f" : "NAN";
  if (combine == GV_FOLD_SUM)
    return "0";
  if (type == GV_TYPE_I32)
    return seeks_least (combine) ? "INT_MAX" : "INT_MIN";
  return seeks_least (combine) ? "LONG_MAX" : "LONG_MIN";
}

static const gchar *
combine_text (GvCombine combine, GvType type)
{
  if (combine != GV_FOLD_SUM)
    return "((PRECEDES (b, a) | IS_NAN (a)) ? (b) : (a))";
  return type == GV_TYPE_I64 ? "(long) ((ulong) (a) + (ulong) (b))"
                             : "((a) + (b))";
}

static const gchar *
store_text (GvRoutine *routine, guint slot)
{
  const GvSlot *results = gv_plan_slot (routine->plan, slot);
  const gchar *local = results->is_local
      ? gv_routine_format (
            routine, "%s = (value)", gv_routine_local (routine, slot, "(i)"))
      : "value";

  if (!gv_plan_has_home (routine->plan, slot))
    return local;
  return gv_routine_format (routine, "store_%s (%s, i, %s)",
      gv_types[results->type].name, gv_routine_slot (routine, slot), local);
}

static const gchar *
count_text (const Writer *self, gsize count)
{
  return gv_routine_format (self->routine, "%zu", count);
}

/* After how many a lane sets its float sums aside; or 0 for never. */
static gsize
count_block_grains (const Writer *self)
{
  const GvStage *stage = self->routine->stage;
  const GvFold *fold = &stage->fold;

  if (fold->combine != GV_FOLD_SUM ||
      gv_stage_last_store (stage)->type != GV_TYPE_F32 ||
      gv_fold_longest_span (fold) <= (gsize) MAX_ADDITIONS * self->teams.lanes)
    return 0;
  return MAX_ADDITIONS * gv_fold_width (fold) / fold->grain;
}

static void
instantiate_fold (Writer *self, guint index, gboolean has_runs)
{
  const GvStage *stage = self->routine->stage;
  const GvFold *fold = &stage->fold;
  const GvType type = gv_stage_last_store (stage)->type;
  const struct {
    const gchar *name, *parameters, *text;
  } macros[] = {{"NAME", "", fold_text (self, "stage", index)},
      {"UNIT_FUNCTION", "", fold_text (self, "unit", index)},
      {"RUN_FUNCTION", "", fold_text (self, has_runs ? "run" : "unit", index)},
      {"VALUES", "", fold_text (self, "values", index)},
      {"TERM", "", gv_types[type].opencl_name},
      {"NOTHING", "", nothing_text (fold->combine, type)},
      {"PRECEDES", "(a, b)",
          seeks_least (fold->combine) ? "((a) < (b))" : "((a) > (b))"},
      {"COMBINE", "(a, b)", combine_text (fold->combine, type)},
      {"STORE", "(i, value)", store_text (self->routine, stage->result)},
      {"RESULT", "", gv_fold_ranks (fold) ? "best_place" : "best"},
      {"RANKS_TERMS", "", count_text (self, gv_fold_ranks (fold))},
      {"RANKS", "", count_text (self, fold->n_ranks)},
      {"LENGTH", "", count_text (self, fold->length)},
      {"INNER", "", count_text (self, fold->inner)},
      {"SPAN", "", count_text (self, fold->span)},
      {"SPANS", "", count_text (self, fold->n_spans)},
      {"GRAIN", "", count_text (self, fold->grain)},
      {"WIDTH", "", count_text (self, gv_fold_width (fold))},
      {"RUN", "", count_text (self, fold->grain / gv_stage_n_stores (stage))},
      {"HAS_RUNS", "", count_text (self, has_runs)},
      {"AT_ONCE", "",
          count_text (self,
              gv_geometry_grains (
                  &self->routine->info, fold, self->teams.lanes))},
      {"BLOCK", "", count_text (self, count_block_grains (self))}};

  for (guint i = 0; i < G_N_ELEMENTS (macros); i++) {
    g_string_append_printf (self->functions, "#define %s%s %s\n",
        macros[i].name, macros[i].parameters, macros[i].text);
  }
  g_string_append_printf (self->functions, "\n%s\n", gv_fold_cl);
  for (guint i = 0; i < G_N_ELEMENTS (macros); i++)
    g_string_append_printf (self->functions, "#undef %s\n", macros[i].name);
}

static gboolean
write_functions (
    Writer *self, guint index, guint run, const gchar *more, GError **error)
{
  const gchar *parameters =
      gv_routine_format (self->routine, "local Shared *shared, %s", more);

  return gv_map_write_function (self->routine, fold_text (self, "unit", index),
             parameters, 0, self->functions, error) &&
      (!run ||
          gv_map_write_function (self->routine, fold_text (self, "run", index),
              parameters, run, self->functions, error));
}

static gboolean
write_fold (Writer *self, guint index, GError **error)
{
  GvRoutine *routine = self->routine;
  const GvFold *fold = &routine->stage->fold;
  const guint lanes = gv_stage_n_stores (routine->stage);
  const gchar *type =
      gv_types[gv_stage_last_store (routine->stage)->type].opencl_name;
  const gboolean has_runs = gv_geometry_run_elements (&routine->info) > 0;
  const gsize width = gv_fold_width (fold);
  const guint64 scan_cost = gv_fold_longest_span (fold) * width *
      (gv_map_unit_cost (routine) / lanes + GV_OP_COST);

  if (!write_functions (self, index, has_runs ? (guint) fold->grain / lanes : 0,
          gv_routine_format (routine, "%s *terms, ", type), error))
    return FALSE;
  instantiate_fold (self, index, has_runs);
  if (self->teams.lanes > 1) {
    g_string_append_printf (
        self->members, "  %s values%u[TEAMS * LANES];\n", type, index);
  }
  routine->map.group_cost += self->teams.count * fold->n_ranks *
      (scan_cost + width * self->teams.lanes * JOIN_COST);
  return TRUE;
}

static gboolean
write_loop (Writer *self, guint index, GError **error)
{
  GvRoutine *routine = self->routine;
  const gsize points =
      gv_grid_points (&routine->stage->grid) / gv_fold_n_parts (self->lead);
  const gsize share = points * self->teams.count;
  /* A run would leave work-items idle, where they have so little to do. */
  const guint run = share > routine->map.group
      ? gv_map_choose_run (routine, share)
      : MIN (gv_map_choose_run (routine, 1), 1);

  if (!write_functions (self, index, run, "", error))
    return FALSE;
  g_string_append_printf (self->functions,
      "\nDEFINE_LOOP (stage%u, %zuu, %uu, %d, %s%u, unit%u)\n", index, points,
      MAX (run, 1), run > 0, run ? "run" : "unit", index, index);
  routine->map.group_cost += share * gv_map_unit_cost (routine);
  return TRUE;
}

/* For each team, and for each of its lanes. */
static void
count_local_bytes (const Writer *self, gsize *per_team, gsize *per_lane)
{
  const GvRoutine *routine = self->routine;

  *per_team = 0;
  *per_lane = sizeof (gint32);
  for (guint i = 0; i < routine->n_members; i++) {
    const GvStage *stage = routine->members[i];

    if (gv_plan_result (routine->plan, stage)->is_local)
      *per_team += gv_slot_room (gv_plan_result (routine->plan, stage)) /
          gv_fold_n_parts (self->lead);
    if (stage->kind == GV_STAGE_FOLD)
      *per_lane += gv_types[gv_stage_last_store (stage)->type].size;
  }
}

static gboolean
write_member (Writer *self, guint index, GError **error)
{
  GvRoutine *routine = self->routine;
  const GvStage *stage = routine->stage = routine->members[index];
  const GvSlot *slot = gv_plan_result (routine->plan, stage);

  if (slot->is_local) {
    const gsize count =
        slot->count / gv_fold_n_parts (self->lead) * self->teams.count;

    g_string_append_printf (self->members, "  %s results%u[%zu];\n",
        gv_types[slot->type].opencl_name, index, count);
    gv_routine_remember (routine, "local", gv_stage_written_slot (stage),
        fold_text (self, "results", index));
    gv_routine_remember (routine, "local count", gv_stage_written_slot (stage),
        count_text (self, count));
  }
  g_string_append_printf (self->calls, "%s  stage%u (TEAM_ARGUMENTS);\n",
      index ? "  barrier (CLK_LOCAL_MEM_FENCE);\n" : "", index);
  return (stage->kind == GV_STAGE_FOLD ? write_fold : write_loop) (
      self, index, error);
}

gboolean
gv_team_write (GvRoutine *routine, GError **error)
{
  g_autoptr (GString) members = g_string_new (NULL);
  g_autoptr (GString) functions = g_string_new (NULL);
  g_autoptr (GString) calls = g_string_new (NULL);
  Writer self = {routine, &routine->members[0]->fold, .members = members,
      .functions = functions, .calls = calls};
  gsize per_team, per_lane;

  count_local_bytes (&self, &per_team, &per_lane);
  self.teams =
      gv_geometry_teams (&routine->info, self.lead, per_team, per_lane);
  routine->kernels[0] = "teams";
  routine->map.group = self.teams.count * self.teams.lanes;
  routine->map.units_per_item = gv_fold_n_parts (self.lead);
  routine->map.units_per_group = self.teams.count;
  routine->map.values_allow_runs = TRUE;
  for (guint i = 0; i < routine->n_members; i++) {
    if (!write_member (&self, i, error))
      return FALSE;
  }

  gv_routine_write_head (routine, TRUE);
  gv_routine_define (routine, "TEAMS", self.teams.count);
  gv_routine_define (routine, "LANES", self.teams.lanes);
  gv_routine_define (routine, "BACKWARDS", self.lead->n_spans > 1);
  g_string_append_printf (routine->text,
      "\ntypedef struct {\n%s  int places[LANES > 1 ? TEAMS * LANES : 1];\n"
      "} Shared;\n\n%s%s\nKERNEL (TEAMS * LANES)\n"
      "teams (KERNEL_PARAMETERS, uint parts, uint runs_allowed, uint "
      "first_group)\n{\n  local Shared shared;\n\n%s}\n",
      members->str, gv_team_cl, functions->str, calls->str);
  return TRUE;
}
