/* The loops of folds, and of the running average. */
#include "backends/cpu/loops/tier.h"

#define STRETCH GV_FOLD_STRETCH
#define STRETCH_BITS 5
G_STATIC_ASSERT (STRETCH == 1 << STRETCH_BITS);
/* Among so many, a search costs more than it saves. */
#define FEW_RANKS 8
#define NOWHERE UINT32_MAX

static const int32_t counting[STRETCH] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11,
    12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30,
    31};

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): types and operators */
/* @a loses if it is NaN, or by the operator @loses. */
#define BEATS(a, loses, b) (((a) == (a)) & !((a) loses (b)))
#define TIES(a, b) (((a) == (b)) | (((a) != (a)) & ((b) != (b))))

/* @take is a statement on total[i], places[i], the term x and its @row. */
#define TAKE_SOME(name, Term, Total, take) \
  INLINE void take_some_##name ( \
      Total *total, I32 *places, const Term *from, size_t count, int32_t row) \
  { \
    prefetch (from, (size_t) 2 * GV_PREFETCH_DISTANCE, STRETCH * sizeof *from); \
    EACH_OF_FEW (i, count) { \
      const Term x = from[i]; \
      take; \
    } \
  }

/* Totals that are one stretch stay in registers through all rows. There they
 * are of the type Own, between the expression @first and the statement @last.
 */
#define TAKE_IN(name, Term, Total, take, Own, first, last) \
  TAKE_SOME (name, Term, Total, take) \
  TAKE_SOME (own_##name, Term, Own, take) \
  static void take_##name (const GvTotals *totals, const void *terms, \
      gsize column, gsize width, gint32 row, gsize n_rows) \
  { \
    Total *total = (Total *) totals->values + column; \
    I32 *places = totals->places + column; \
    const Term *from = terms; \
\
    if (width == STRETCH) { \
      Own own[STRETCH]; \
\
      EACH_OF_FEW (i, STRETCH) \
        own[i] = first; \
      for (; n_rows-- > 0; row++, from += STRETCH) \
        take_some_own_##name (own, places, from, STRETCH, row); \
      EACH_OF_FEW (i, STRETCH) { \
        const Own x = own[i]; \
        last; \
      } \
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
#define TAKE(name, Term, Total, take) \
  TAKE_IN (name, Term, Total, take, Total, total[i], total[i] = x)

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

/* A loop that is unrolled before it is vectorised would stay scalar. */
#define EACH_TOTAL(count, ...) \
  if ((count) > 8) \
    EACH_OF_FEW (i, count) { __VA_ARGS__; } \
  else \
    EACH (i, count) { __VA_ARGS__; }

/* Whole rows, in the order of TAKE and FINISH but all in registers. @take leaves
 * a total as it is for @nothing. @result follows from @row and its @whole. */
#define WHOLE_ROWS(name, Term, Total, nothing, take, result) \
  INLINE Term take_row_##name ( \
      const Term *from, size_t length, const Term *end, size_t width) \
  { \
    const int32_t rest = (int32_t) (length % width); \
    Total total[STRETCH]; \
    Term spare[STRETCH]; \
\
    EACH_TOTAL (width, total[i] = nothing) \
    for (length /= width; length-- > 0; from += width) { \
      prefetch (from, (size_t) 2 * GV_PREFETCH_DISTANCE, width * sizeof *from); \
      EACH_TOTAL (width, const Total x = from[i]; take) \
    } \
    if (rest > 0) { \
      if ((size_t) (end - from) < width) \
        from = memcpy (memset (spare, 0, width * sizeof *from), from, \
            rest * sizeof *from); \
      EACH_TOTAL (width, const Term term = from[i]; \
          const Term kept = counting[i] < rest ? term : nothing; \
          const Total x = kept; take) \
    } \
    EACH_UNROLLED (level, STRETCH_BITS) { \
      const size_t half = width / 2 >> level; \
\
      EACH_TOTAL (half, const Total x = total[half + i]; take) \
    } \
    return (Term) total[0]; \
  } \
  INLINE void take_rows_##name ( \
      Term *to, const Term *row, size_t length, size_t width, size_t n_rows) \
  { \
    for (const Term *end = row + n_rows * length; row < end; row += length) { \
      const Term whole = take_row_##name (row, length, end, width); \
\
      *to++ = result; \
    } \
  } \
  static void __attribute__ ((noinline)) rows_##name (void *results, \
      const void *terms, gsize length, gsize width, gsize n_rows) \
  { \
    if (width == STRETCH) \
      take_rows_##name (results, terms, length, STRETCH, n_rows); \
    else if (width == STRETCH / 2) \
      take_rows_##name (results, terms, length, STRETCH / 2, n_rows); \
    else if (width == STRETCH / 4) \
      take_rows_##name (results, terms, length, STRETCH / 4, n_rows); \
    else \
      take_rows_##name (results, terms, length, GV_FOLD_LEAST_WIDTH, n_rows); \
  }

/* Which of several NaNs a sum keeps would depend on where tiles end. */
#define ONE_NAN(x, nan) ((x) == (x) ? (x) : (nan))
#define SUM(Term, Total, nan) \
  TAKE (SUM_##Term, Term, Total, total[i] += (Total) x) \
  FINISH (SUM_##Term, Total, Term, -(Total) 0, total[i] += x, \
      ONE_NAN (total[i], nan)) \
  WHOLE_ROWS (SUM_##Term, Term, Total, -(Term) 0, total[i] += x, \
      ONE_NAN (whole, nan))

/* The first of @length terms that equals @wanted. */
#define FIND(Term) \
  INLINE uint32_t find_##Term (const Term *row, size_t length, Term wanted) \
  { \
    uint32_t first = NOWHERE; \
\
    INDEPENDENT for (int32_t i = 0; i < (int32_t) length; i++) { \
      const uint32_t place = (uint32_t) i | -(uint32_t) (row[i] != wanted); \
\
      first = MIN (first, place); \
    } \
    return first; \
  }

/* In a whole row, the totals start at @worst and are never NaN, so that a step
 * is one instruction. Only a row that ends there needs a second look. */
#define KEEP(loses) total[i] = BEATS (x, loses, total[i]) ? x : total[i]
#define EXTREME(name, Term, wins, loses, nothing, worst) \
  TAKE (name, Term, Term, KEEP (loses)) \
  FINISH (name, Term, Term, nothing, KEEP (loses), total[i]) \
  WHOLE_ROWS (name, Term, Term, worst, \
      total[i] = x wins total[i] ? x : total[i], \
      whole == worst && find_##Term (row, length, whole) == NOWHERE \
          ? nothing : whole)

/* Terms of 8 or 16 bits, for the totals of i32. */
#define NARROW(Term, highest, lowest) \
  TAKE (SUM_##Term, Term, U32, total[i] += (U32) x) \
  TAKE_IN (MIN_##Term, Term, I32, total[i] = MIN (total[i], x), Term, highest, \
      total[i] = MIN (total[i], x)) \
  TAKE_IN (MAX_##Term, Term, I32, total[i] = MAX (total[i], x), Term, lowest, \
      total[i] = MAX (total[i], x))

/* By masks, since a compiler would make a slow masked store of a choice. */
#define CHOOSE(condition, place) \
  const int wins = condition; \
  places[i] ^= (places[i] ^ (place)) & -wins; \
  total[i] = wins ? x : total[i]
#define PLACE(name, extreme, Term, loses, nothing) \
  static void rows_##name (void *results, const void *terms, gsize length, \
      gsize width, gsize n_rows) \
  { \
    const Term *row = terms; \
    Term extremes[STRETCH] = {0}; \
\
    for (size_t i = 0; i < n_rows; i++, row += length) { \
      if (i % STRETCH == 0) \
        rows_##extreme (extremes, row, length, width, MIN (STRETCH, n_rows - i)); \
\
      const uint32_t place = find_##Term (row, length, extremes[i % STRETCH]); \
      ((U32 *) results)[i] = place == NOWHERE ? 0 : place; \
    } \
  } \
  TAKE (name, Term, Term, CHOOSE (BEATS (x, loses, total[i]), row)) \
  FINISH (name, Term, I32, nothing, \
      CHOOSE (BEATS (x, loses, total[i]) | \
          (TIES (x, total[i]) & (places[half + i] < places[i])), \
          places[half + i]), \
      places[i])

/* The totals are the best terms so far, in their order. Soon most terms beat
 * none of them, so a stretch is first compared with the last. */
#define RANK(Term) \
  static void insert_##Term ( \
      const GvTotals *totals, size_t n_ranks, const Term *x, size_t place) \
  { \
    Term *best = totals->values; \
    const size_t last = MIN (place, n_ranks - 1); \
    size_t low = 0, high = last; \
\
    if (place >= n_ranks && !BEATS (*x, <=, best[last])) \
      return; \
    while (high - low > FEW_RANKS) { \
      const size_t middle = (low + high) / 2; \
\
      if (BEATS (*x, <=, best[middle])) \
        high = middle; \
      else \
        low = middle + 1; \
    } \
    if (high < last) { \
      memmove (best + high + 1, best + high, (last - high) * sizeof *best); \
      memmove (totals->places + high + 1, totals->places + high, \
          (last - high) * sizeof (gint32)); \
    } \
    for (; high > low && BEATS (*x, <=, best[high - 1]); high--) { \
      best[high] = best[high - 1]; \
      totals->places[high] = totals->places[high - 1]; \
    } \
    best[high] = *x; \
    totals->places[high] = (gint32) place; \
  } \
  static void rank_##Term (const GvTotals *totals, const void *terms, \
      gsize n_ranks, gsize first, gsize n) \
  { \
    const Term *from = terms, *last = (Term *) totals->values + n_ranks - 1; \
    size_t done = 0; \
\
    for (; done < n && first + done < n_ranks; done++) \
      insert_##Term (totals, n_ranks, from + done, first + done); \
    for (; done + STRETCH <= n; done += STRETCH) { \
      uint32_t better = 0; \
\
      EACH (i, STRETCH) \
        better |= (uint32_t) BEATS (from[done + i], <=, *last) << counting[i]; \
      for (; better != 0; better &= better - 1) { \
        const size_t i = done + __builtin_ctz (better); \
\
        insert_##Term (totals, n_ranks, from + i, first + i); \
      } \
    } \
    for (; done < n; done++) \
      insert_##Term (totals, n_ranks, from + done, first + done); \
  }

#define FOLDS(Term, Total, highest, lowest, no_least, no_greatest) \
  SUM (Term, Total, no_least) \
  FIND (Term) \
  EXTREME (MIN_##Term, Term, <, >=, no_least, highest) \
  EXTREME (MAX_##Term, Term, >, <=, no_greatest, lowest) \
  PLACE (ARGMIN_##Term, MIN_##Term, Term, >=, no_least) \
  PLACE (ARGMAX_##Term, MAX_##Term, Term, <=, no_greatest) \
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
FOLDS (I32, U32, INT32_MAX, INT32_MIN, INT32_MAX, INT32_MIN)
FOLDS (I64, U64, INT64_MAX, INT64_MIN, INT64_MAX, INT64_MIN)
FOLDS (F32, F64, INFINITY, -INFINITY, NAN, NAN)
FOLDS (F64, F64, INFINITY, -INFINITY, NAN, NAN)
NARROW (U8, UINT8_MAX, 0)
NARROW (I16, INT16_MAX, INT16_MIN)
NARROW (U16, UINT16_MAX, 0)
SMOOTH (F32)
SMOOTH (F64)

#define ROW(id, Term) \
  .fold[GV_FOLD_##id][GV_TYPE_##Term] = \
      {clear_##id##_##Term, take_##id##_##Term, finish_##id##_##Term, \
          rows_##id##_##Term}
#define NARROW_ROW(id, Term) \
  .fold[GV_FOLD_##id][GV_TYPE_##Term] = \
      {clear_##id##_I32, take_##id##_##Term, finish_##id##_I32}
#define NARROW_ROWS(Term) \
  NARROW_ROW (SUM, Term), NARROW_ROW (MIN, Term), NARROW_ROW (MAX, Term)
#define ROWS(Term) \
  ROW (SUM, Term), ROW (MIN, Term), ROW (MAX, Term), ROW (ARGMIN, Term), \
  ROW (ARGMAX, Term), .rank[GV_TYPE_##Term] = rank_##Term

const GvFoldLoops EXPORTED (gv_fold_loops) = {
    ROWS (I32), ROWS (I64), ROWS (F32), ROWS (F64),
    NARROW_ROWS (U8), NARROW_ROWS (I16), NARROW_ROWS (U16),
    .smooth = {[GV_TYPE_F32] = smooth_F32, [GV_TYPE_F64] = smooth_F64},
};
/* clang-format on */
