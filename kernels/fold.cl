/* One fold in a kernel of teams. A team has a part: WIDTH columns of one span.
 * Its LANES work-items each go through every LANES-th grain of that, and then
 * join what they have in local memory. */
#if RANKS_TERMS
#define TAKE(value, place, other, other_place) \
  do { \
    if (OUTRANKS (other, other_place, value, place)) \
      value = other, place = other_place; \
  } while (0)
#else
#define TAKE(value, place, other, other_place) value = COMBINE (value, other)
#endif

/* A lane loads AT_ONCE grains together, or one if it ranks them. In place of a
 * grain past the end it loads the first again, so that no branch parts them. */
#define IS_INSIDE(g) ((g) == 0 || row + (g) * ROW_STEP < end)
#define UNIT(g) \
  ((origin + (IS_INSIDE (g) ? row + (g) * ROW_STEP : row) * INNER) / \
      (GRAIN / RUN))

INLINE void
NAME (TEAM_PARAMETERS)
{
  enum {
    COLUMNS = INNER / WIDTH,
    ROWS_PER_GRAIN = GRAIN / WIDTH,
    ROW_STEP = LANES * ROWS_PER_GRAIN,
    /* Two rounds need fewer barriers than a tree. */
    GATHERERS = LANES > 64 ? 16 : LANES > 16 ? 8 : LANES > 8 ? 4 : LANES,
    /* Neighbouring work-items read neighbouring terms. */
    LANE_STEP = COLUMNS == 1 ? 1 : TEAMS,
  };
  const uint id = get_local_id (0);
  const uint lane = id / LANE_STEP % LANES;
  const uint part = first_part + (COLUMNS == 1 ? id / LANES : id % TEAMS);
  const uint first_id = id - lane * LANE_STEP;
  const uint span = part / COLUMNS % SPANS;
  const uint origin =
      part / COLUMNS / SPANS * LENGTH * INNER + part % COLUMNS * WIDTH;
  const uint end =
      part >= parts ? 0 : span == SPANS - 1 ? LENGTH : (span + 1) * SPAN;
  TERM own[WIDTH], best = NOTHING;
  int own_places[WIDTH], best_place = 0;

#pragma unroll 1
  for (uint rank = 0; rank < RANKS; rank++) {
    /* Only the lane that has just won has to look again. */
    if (rank == 0 || own_places[0] == best_place) {
      UNROLL for (uint w = 0; w < WIDTH; w++)
        own[w] = NOTHING, own_places[w] = INT_MAX;
#if BLOCK
      /* In a small work-group, one run of additions would round too often. */
      TERM blocks[WIDTH] = {0};
      uint count = 0;
#endif

#pragma unroll 1
      for (uint row = span * SPAN + lane * ROWS_PER_GRAIN; row < end;
           row += AT_ONCE * ROW_STEP) {
        TERM terms[AT_ONCE][GRAIN];

        if (HAS_RUNS && runs_allowed) {
          UNROLL for (uint g = 0; g < AT_ONCE; g++)
            RUN_FUNCTION (ARGUMENTS, shared, terms[g], UNIT (g));
        } else {
          UNROLL for (uint u = 0; u < AT_ONCE * RUN; u++)
            UNIT_FUNCTION (ARGUMENTS, shared,
                terms[u / RUN] + u % RUN * (GRAIN / RUN), UNIT (u / RUN) + u % RUN);
        }
        UNROLL for (uint i = 0; i < AT_ONCE * GRAIN; i++) {
          const TERM term =
              IS_INSIDE (i / GRAIN) ? terms[i / GRAIN][i % GRAIN] : NOTHING;
          const int place = row + i / WIDTH;

          if (rank == 0 || OUTRANKS (best, best_place, term, place))
            TAKE (own[i % WIDTH], own_places[i % WIDTH], term, place);
        }
#if BLOCK
        if (++count % BLOCK == 0) {
          UNROLL for (uint w = 0; w < WIDTH; w++)
            blocks[w] += own[w], own[w] = NOTHING;
        }
#endif
      }
#if BLOCK
      UNROLL for (uint w = 0; w < WIDTH; w++)
        own[w] += blocks[w];
#endif
    }

    UNROLL for (uint w = 0; w < WIDTH; w++) {
      best = own[w], best_place = own_places[w];
#if LANES > 1
      local TERM *values = shared->VALUES;
      local int *places = shared->places;

      if (w > 0 || rank > 0)
        barrier (CLK_LOCAL_MEM_FENCE);
      values[id] = best;
      if (RANKS_TERMS)
        places[id] = best_place;
      barrier (CLK_LOCAL_MEM_FENCE);
      if (GATHERERS < LANES) {
        if (lane < GATHERERS) {
          UNROLL for (uint i = GATHERERS; i < LANES; i += GATHERERS)
            TAKE (best, best_place, values[id + i * LANE_STEP],
                places[id + i * LANE_STEP]);
          values[id] = best;
          if (RANKS_TERMS)
            places[id] = best_place;
        }
        barrier (CLK_LOCAL_MEM_FENCE);
      }
      if (RANKS > 1 || lane == 0) {
        best = NOTHING, best_place = INT_MAX;
        UNROLL for (uint i = 0; i < GATHERERS; i++)
          TAKE (best, best_place, values[first_id + i * LANE_STEP],
              places[first_id + i * LANE_STEP]);
      }
#endif
      if (lane == 0 && part < parts)
        STORE ((part * WIDTH + w) * RANKS + rank, RESULT);
    }
  }
}

#undef TAKE
#undef IS_INSIDE
#undef UNIT
