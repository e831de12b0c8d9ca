/* A loop stage. A unit is a point of its grid, such as a pixel, and a
 * work-item takes RUN of them. map_unit () is right for any job. map_run () has
 * wide accesses and 32-bit integers, and the host says whether they will do.
 *
 * Where the stage transposes, its units are rows of ROW, and a work-group takes
 * a tile of them. Then both the loads and the stores fill their cache lines.
 *
 * Where units come in lines of LINE, which RUN does not divide, each line starts
 * a run. The last work-items take what is left of a line each, so that no
 * others have to wait for them. */
KERNEL (GROUP)
map (KERNEL_PARAMETERS, uint units, uint runs_allowed, uint first_group)
{
  const uint group = first_group + get_group_id (0);
#if HAS_TABLES
  local Tables tables;

  stage_tables (ARGUMENTS, &tables);
  barrier (CLK_LOCAL_MEM_FENCE);
#define RUN_ARGUMENTS ARGUMENTS, &tables
#else
#define RUN_ARGUMENTS ARGUMENTS
#endif

#if ROW
  const uint id = get_local_id (0);
  const uint band = id / (BAND * TILE_RUNS) * BAND + id % BAND;
  const uint column = (group % TILES * TILE_RUNS + id / BAND % TILE_RUNS) * RUN;
  uint unit = (group / TILES * (GROUP / TILE_RUNS) + band) * ROW + column;
  uint step = 1;

  if (column >= ROW)
    return;
#else
  uint unit = group * (GROUP * RUN) + get_local_id (0);
  uint step = GROUP;
#endif

#if LINE
  if (runs_allowed) {
    const uint id = group * GROUP + get_local_id (0);
    const uint lines = units / LINE, runs = LINE / RUN;

    if (id < lines * runs) {
      const uint line = mul_hi (id, (uint) INVERSE) >> INVERSE_SHIFT;
      const uint column = (id - line * runs) * RUN;

      map_run (RUN_ARGUMENTS, line, column, line * LINE + column);
    } else if (id < lines * (runs + 1)) {
      const uint line = id - lines * runs, column = runs * RUN;

      map_rest (RUN_ARGUMENTS, line, column, line * LINE + column);
    }
    return;
  }
#elif HAS_RUNS
  if (runs_allowed) {
    if (!ROW)
      unit = (group * GROUP + get_local_id (0)) * RUN;
    step = 1;
    if (unit + RUN <= units) {
      map_run (RUN_ARGUMENTS, unit);
      return;
    }
  }
#endif
#pragma unroll 1
  for (uint done = 0; done < RUN && unit < units; done++, unit += step)
    map_unit (ARGUMENTS, unit);
}
