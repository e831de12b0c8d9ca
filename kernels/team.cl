/* A kernel that runs a fold and the stages that follow from it. A work-group
 * has TEAMS of the job's parts in each, and hands results on in `shared`. */
#define TEAM_PARAMETERS \
  PARAMETERS, local Shared *shared, uint first_part, uint parts, \
      uint runs_allowed
#define TEAM_ARGUMENTS \
  ARGUMENTS, &shared, (first_group + GROUP_IN_LAUNCH) * TEAMS, parts, \
      runs_allowed
/* A long row is often read again, from its start. Going backwards leaves that
 * in the cache. */
#define GROUP_IN_LAUNCH \
  (BACKWARDS ? get_num_groups (0) - 1 - get_group_id (0) : get_group_id (0))

#define IS_NAN(x) ((x) != (x))
/* PRECEDES orders numbers. NaN comes last, and of equals the first place. */
#define OUTRANKS(a, i, b, j) \
  (PRECEDES (a, b) | (IS_NAN (b) & !IS_NAN (a)) | \
      (((i) < (j)) & (((a) == (b)) | (IS_NAN (a) & IS_NAN (b)))))

/* A loop stage, which has @points for each part. */
#define DEFINE_LOOP(name, points, run, has_runs, run_function, unit_function) \
  INLINE void name (TEAM_PARAMETERS) \
  { \
    const uint end = min (first_part + TEAMS, parts) * points; \
\
    for (uint unit = first_part * points + get_local_id (0) * run; unit < end; \
         unit += TEAMS * LANES * run) { \
      if (has_runs && runs_allowed && unit + run <= end) { \
        run_function (ARGUMENTS, shared, unit); \
      } else { \
        _Pragma ("unroll 1") for (uint u = unit; u < min (unit + run, end); u++) \
            unit_function (ARGUMENTS, shared, u); \
      } \
    } \
  }
