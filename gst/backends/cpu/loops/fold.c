/* The loops of folds, and of the running average. */
#include "backends/cpu/loops/tier.h"

#define STRETCH GV_FOLD_STRETCH

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): types and operators */
/* @a loses if it is NaN, or by the operator @loses. */
#define BEATS(a, loses, b) (((a) == (a)) & !((a) loses (b)))
#define TIES(a, b) (((a) == (b)) | (((a) != (a)) & ((b) != (b))))

/* @take is a statement on total[i], places[i], the term x and its @row. Totals
 * that are one stretch stay in registers through all rows. */
#define TAKE(name, Term, Total, take) \
  INLINE void take_some_##name ( \
      Total *total, I32 *places, const Term *from, size_t count, int32_t row) \
  { \
    prefetch (from, (size_t) 2 * GV_PREFETCH_DISTANCE, STRETCH * sizeof *from); \
    EACH_OF_FEW (i, count) { \
      const Term x = from[i]; \
      take; \
    } \
  } \
  static void take_##name (const GvTotals *totals, const void *terms, \
      gsize column, gsize width, gint32 row, gsize n_rows) \
  { \
    Total *total = (Total *) totals->values + column, own[STRETCH]; \
    I32 *places = totals->places + column; \
    const Term *from = terms; \
\
    if (width == STRETCH) { \
      EACH (i, STRETCH) \
        own[i] = total[i]; \
      for (; n_rows-- > 0; row++, from += STRETCH) \
        take_some_##name (own, places, from, STRETCH, row); \
      EACH (i, STRETCH) \
        total[i] = own[i]; \
      return; \
    } \
    for (; n_rows-- > 0; row++, from += width) { \
      size_t i = 0; \
\
      for (; i + STRETCH <= width; i += STRETCH) \
        take_some_##name (total + i, places + i, from + i, STRETCH, row); \
      take_some_##name (total + i, places + i, from + i, width - i, row); \
    } \
  }

/* @join takes in the total x, at @place. @result is that of column i. */
#define FINISH(name, Total, Result, nothing, join, result) \
  static void clear_##name (const GvTotals *totals, gsize width) \
  { \
    Total *total = totals->values; \
\
    EACH (i, width) \
      total[i] = nothing; \
  } \
  static void finish_##name ( \
      const GvTotals *totals, gsize width, gsize inner, void *results) \
  { \
    Total *total = totals->values; \
    I32 *places G_GNUC_UNUSED = totals->places; \
    Result *to = results; \
\
    for (size_t half = width / 2; half >= inner; half /= 2) { \
      EACH (i, half) { \
        const Total x = total[half + i]; \
        join; \
      } \
    } \
    EACH (i, inner) \
      to[i] = (Result) result; \
  }

#define SUM(Term, Total) \
  TAKE (SUM_##Term, Term, Total, total[i] += (Total) x) \
  FINISH (SUM_##Term, Total, Term, -(Total) 0, total[i] += x, total[i])

#define KEEP(loses) total[i] = BEATS (x, loses, total[i]) ? x : total[i]
#define EXTREME(name, Term, loses, nothing) \
  TAKE (name, Term, Term, KEEP (loses)) \
  FINISH (name, Term, Term, nothing, KEEP (loses), total[i])

/* By masks, since a compiler would make a slow masked store of a choice. */
#define CHOOSE(condition, place) \
  const int wins = condition; \
  places[i] ^= (places[i] ^ (place)) & -wins; \
  total[i] = wins ? x : total[i]
#define PLACE(name, Term, loses, nothing) \
  TAKE (name, Term, Term, CHOOSE (BEATS (x, loses, total[i]), row)) \
  FINISH (name, Term, I32, nothing, \
      CHOOSE (BEATS (x, loses, total[i]) | \
          (TIES (x, total[i]) & (places[half + i] < places[i])), \
          places[half + i]), \
      places[i])

/* The totals are the best terms so far, in their order. */
#define RANK(Term) \
  static void rank_##Term (const GvTotals *totals, const void *terms, \
      gsize n_ranks, gsize first, gsize n) \
  { \
    Term *best = totals->values; \
    const Term *from = terms; \
\
    for (size_t i = 0; i < n; i++) { \
      const size_t last = MIN (first + i, n_ranks - 1); \
      size_t low = 0, high = last; \
\
      if (first + i >= n_ranks && !BEATS (from[i], <=, best[last])) \
        continue; \
      while (low < high) { \
        const size_t middle = (low + high) / 2; \
\
        if (BEATS (from[i], <=, best[middle])) \
          high = middle; \
        else \
          low = middle + 1; \
      } \
      memmove (best + low + 1, best + low, (last - low) * sizeof *best); \
      memmove (totals->places + low + 1, totals->places + low, \
          (last - low) * sizeof (gint32)); \
      best[low] = from[i]; \
      totals->places[low] = (gint32) (first + i); \
    } \
  }

#define FOLDS(Term, Total, highest, lowest) \
  SUM (Term, Total) \
  EXTREME (MIN_##Term, Term, >=, highest) \
  EXTREME (MAX_##Term, Term, <=, lowest) \
  PLACE (ARGMIN_##Term, Term, >=, highest) \
  PLACE (ARGMAX_##Term, Term, <=, lowest) \
  RANK (Term)

#define SMOOTH(Real) \
  static void smooth_##Real (void *averages, const void *items, \
      const void *weight, gsize count, gsize n) \
  { \
    const Real a = *(const Real *) weight, *x = items; \
\
    for (Real *now = averages; n-- > 0; now += count, x += count) { \
      const Real *before = now - count; \
\
      EACH (i, count) \
        now[i] = before[i] + a * (x[i] - before[i]); \
    } \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* Sums of f32 are kept in f64, where their length hardly matters. */
FOLDS (I32, U32, INT32_MAX, INT32_MIN)
FOLDS (I64, U64, INT64_MAX, INT64_MIN)
FOLDS (F32, F64, NAN, NAN)
FOLDS (F64, F64, NAN, NAN)
SMOOTH (F32)
SMOOTH (F64)

#define ROW(id, Term) \
  .fold[GV_FOLD_##id][GV_TYPE_##Term] = \
      {clear_##id##_##Term, take_##id##_##Term, finish_##id##_##Term}
#define ROWS(Term) \
  ROW (SUM, Term), ROW (MIN, Term), ROW (MAX, Term), ROW (ARGMIN, Term), \
  ROW (ARGMAX, Term), .rank[GV_TYPE_##Term] = rank_##Term

const GvFoldLoops EXPORTED (gv_fold_loops) = {
    ROWS (I32), ROWS (I64), ROWS (F32), ROWS (F64),
    .smooth = {[GV_TYPE_F32] = smooth_F32, [GV_TYPE_F64] = smooth_F64},
};
/* clang-format on */
