/* A row is sorted twice: with each term at its best, and at its worst. What a
 * device has in some place lies between the two that are in that place. */
#include "ranking.h"

#include "arithmetic.h"

#include <float.h>
#include <stdlib.h>

typedef struct {
  RefNumber value;
  gsize index;
} Entry;

/* Falling, with NaN last, and the lowest index first on a tie. */
static int
compare (const void *first, const void *second)
{
  const Entry *a = first, *b = second;

  if (a->value > b->value || (isnan (b->value) && !isnan (a->value)))
    return -1;
  if (a->value < b->value || (isnan (a->value) && !isnan (b->value)))
    return 1;
  return (a->index > b->index) - (a->index < b->index);
}

static Entry
at_best (const RefRange *terms, gsize index)
{
  return (Entry){
      ref_range_has_numbers (&terms[index]) ? terms[index].high : NAN, index};
}

static Entry
at_worst (const RefRange *terms, gsize index)
{
  return (Entry){terms[index].nan ? NAN : terms[index].low, index};
}

static Entry *
sort (const RefRange *terms, gsize length,
    Entry (*view) (const RefRange *, gsize))
{
  Entry *entries = g_new0 (Entry, length);

  for (gsize i = 0; i < length; i++)
    entries[i] = view (terms, i);
  qsort (entries, length, sizeof *entries, compare);
  return entries;
}

static RefRange
keep_between (RefRange values, RefNumber worst, RefNumber best)
{
  if (isnan (best))
    return ref_range_of (NAN);
  if (values.low < worst)
    values.low = worst == 0 ? -0.0L : worst;
  if (values.high > best)
    values.high = best == 0 ? 0 : best;
  values.nan = isnan (worst);
  return values;
}

static void
find_greatest (const RefRange *terms, gsize length, gboolean as_indices,
    gsize count, RefRange *results)
{
  g_autofree Entry *best = sort (terms, length, at_best);
  g_autofree Entry *worst = sort (terms, length, at_worst);

  for (gsize place = 0; place < count; place++) {
    RefRange found = REF_NOTHING;
    gsize first = compare (&best[place], &worst[place]) == 0 ? place : 0;

    for (gsize i = first; i < length && compare (&best[i], &worst[place]) <= 0;
         i++) {
      Entry entry = at_worst (terms, best[i].index);

      if (compare (&entry, &best[place]) >= 0)
        ref_range_join (&found,
            as_indices ? ref_range_of (entry.index) : terms[entry.index]);
    }
    results[place] = as_indices
        ? found
        : keep_between (found, worst[place].value, best[place].value);
  }
}

static RefRange
negated (RefRange x)
{
  return (RefRange){-x.high, -x.low, x.nan};
}

void
ref_row_rank (const RefRow *row, RefOp op, gsize count, RefRange *results)
{
  gboolean rising = op == REF_AMIN || op == REF_ARGMIN;
  g_autofree RefRange *terms = g_new0 (RefRange, row->length);

  for (gsize i = 0; i < row->length; i++)
    terms[i] = rising ? negated (row->terms[i]) : row->terms[i];
  find_greatest (terms, row->length, ref_op_gives_indices (op), count, results);
  if (op == REF_AMIN)
    *results = negated (*results);
  if ((op == REF_AMIN || op == REF_AMAX) && row->type != REF_I64 &&
      results->low <= 0 && results->high >= 0)
    ref_range_include_zeros (results);
}

static RefRange
operate (const RefRow *row, RefOp op, RefRange x, RefRange b)
{
  return ref_range_combine (op, row->float_type, x, b, row->device);
}

/* Beyond 64 bits a device may subtract in floats instead. */
static RefRange
integer_distance (const RefRow *row, RefRange x, RefRange least)
{
  RefType type = row->float_type;
  RefRange exact = {ref_round (type, MAX (x.low - least.high, 0)),
      ref_round (type, x.high - least.low)};

  if (x.high - least.low > G_MAXINT64)
    ref_range_join (&exact,
        operate (row, REF_SUB,
            ref_range_convert (x, REF_I64, type, FALSE, row->device),
            ref_range_convert (least, REF_I64, type, FALSE, row->device)));
  return exact;
}

static RefRange
distance (const RefRow *row, RefRange x, RefRange least, gboolean halved)
{
  const RefRange half = ref_range_of (0.5);

  if (row->type == REF_I64)
    return integer_distance (row, x, least);
  if (!halved)
    return operate (row, REF_SUB, x, least);
  return operate (row, REF_SUB, operate (row, REF_MUL, x, half),
      operate (row, REF_MUL, least, half));
}

/* How far @x is on the way from @least to @greatest. */
static RefRange
find_share (const RefRow *row, RefRange x, RefRange least, RefRange greatest)
{
  RefRange whole = distance (row, greatest, least, FALSE), part, share;
  gboolean halved = whole.high == INFINITY;

  if (halved && whole.low < INFINITY)
    return (RefRange){-0.0L, 1, TRUE};
  whole = distance (row, greatest, least, halved);
  part = distance (row, x, least, halved);
  if (whole.low == 0 && whole.high == 0)
    whole.low = whole.high = 1;
  else if (whole.low <= 0)
    return (RefRange){-0.0L, 1, part.nan || whole.nan};

  share = operate (row, REF_DIV, part, whole);
  if (ref_range_has_numbers (&share)) {
    share.low = share.low < 0 ? -0.0L : MIN (share.low, 1);
    share.high = share.high < 0 ? 0 : MIN (share.high, 1);
  }
  return share;
}

/* The least or greatest of the finite terms; of none, 0. */
static RefRange
find_end (const RefRow *row, RefOp op)
{
  const RefNumber most = row->float_type == REF_F64 ? DBL_MAX : FLT_MAX;
  g_autofree RefRange *terms = g_new0 (RefRange, row->length);
  RefRow finite = *row;
  RefRange end;

  for (gsize i = 0; i < row->length; i++) {
    const RefRange x = row->terms[i];

    terms[i] = (RefRange){MAX (x.low, -most), MIN (x.high, most),
        x.nan || x.low < -most || x.high > most};
    if (!ref_range_has_numbers (&terms[i]))
      terms[i] = ref_range_of (NAN);
  }
  finite.terms = terms;
  ref_row_rank (&finite, op, 1, &end);
  if (end.nan)
    ref_range_include (&end, 0);
  end.nan = FALSE;
  return end;
}

void
ref_row_autorange (RefRow *row, RefNumber low, RefNumber high)
{
  RefRange span =
      operate (row, REF_SUB, ref_range_of (high), ref_range_of (low));
  RefRange least = find_end (row, REF_AMIN),
           greatest = find_end (row, REF_AMAX);

  for (gsize i = 0; i < row->length; i++) {
    RefRange share = find_share (row, row->terms[i], least, greatest);

    row->terms[i] = share.low == 1 ? (RefRange){high, high, share.nan}
                                   : operate (row, REF_ADD, ref_range_of (low),
                                         operate (row, REF_MUL, share, span));
    if (share.high == 1)
      ref_range_join (&row->terms[i],
          ref_range_allow_flush (
              ref_range_of (high), row->float_type, row->device));
  }
}
