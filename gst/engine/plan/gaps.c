#include "engine/plan/gaps.h"

#include <math.h>

GvArray *
gv_gap_of (const GPtrArray *gaps, const GvSlot *slot)
{
  return gaps && slot->tuning && slot->tuning <= gaps->len
      ? gaps->pdata[slot->tuning - 1]
      : NULL;
}

/* One for each operand, though a formula may have it in two types. */
static GPtrArray *
list_tunable_slots (const GvPlan *plan)
{
  GPtrArray *slots = g_ptr_array_new ();

  for (guint i = 0; i < plan->written->slots->len; i++) {
    if (gv_plan_slot (plan->written, i)->tuning > slots->len)
      g_ptr_array_add (slots, gv_plan_slot (plan->written, i));
  }
  return slots;
}

/* A single number stands for any entry. */
static GvNumber
entry_of (const GvSlot *slot, gsize index)
{
  return gv_array_entry (
      slot->values, slot->params, slot->count > 1 ? index : 0);
}

static gboolean
are_equal (GvNumber a, GvNumber b)
{
  if (a.kind == GV_NUMBER_PARAM || b.kind == GV_NUMBER_PARAM)
    return a.kind == b.kind && a.param == b.param;
  return a.real == b.real || (isnan (a.real) && isnan (b.real));
}

gboolean
gv_plans_are_in_tune (const GvPlan *a, const GvPlan *b)
{
  g_autoptr (GPtrArray) ones = list_tunable_slots (a);
  g_autoptr (GPtrArray) others = list_tunable_slots (b);
  gboolean same = ones->len == others->len;

  for (guint i = 0; same && i < ones->len; i++) {
    const GvSlot *one = ones->pdata[i], *other = others->pdata[i];

    same = one->count == other->count;
    for (gsize k = 0; same && k < one->count; k++)
      same = are_equal (entry_of (one, k), entry_of (other, k));
  }
  return same;
}

static gdouble
round_to (GvType type, gdouble real)
{
  return type == GV_TYPE_F64 ? real : (gfloat) real;
}

static gdouble
value_of (GvNumber number, GvType type, const GvTuning *now)
{
  return number.param < GV_N_PARAMS
      ? round_to (type, gv_number_real (&number, now->params))
      : NAN;
}

/* No line leads to or from an infinity or NaN, so those have no gap. Nor may a
 * gap reach past @from, or a fade from 1e-10 to 1 would set out from 0. */
static gdouble
find_size (gdouble from, gdouble to, GvType type)
{
  const gdouble size = round_to (type, from - to);
  const gdouble start = round_to (type, to + size);

  if (!isfinite (size))
    return 0;
  if (size > 0 ? start <= from : start >= from)
    return size;
  return type == GV_TYPE_F64 ? nextafter (size, 0)
                             : nextafterf ((gfloat) size, 0);
}

static GvArray *
measure_gap (const GvSlot *from, const GvArray *old_gap, const GvSlot *to,
    const GvTuning *now, gsize count)
{
  const GvType own = to->type == GV_TYPE_I64 ? to->meets : to->type;
  const GvType type = own == GV_TYPE_F64 ? GV_TYPE_F64 : GV_TYPE_F32;
  g_autoptr (GvArray) gap = gv_array_new (type, 1, &count, NULL);
  gboolean is_open = FALSE;

  for (gsize i = 0; gap && i < count; i++) {
    const gdouble rest = old_gap
        ? now->left * gv_array_real (old_gap, old_gap->count > 1 ? i : 0)
        : 0;
    const gdouble size = find_size (
        round_to (type, value_of (entry_of (from, i), type, now) + rest),
        value_of (entry_of (to, i), type, now), type);

    if (type == GV_TYPE_F64)
      ((gdouble *) gap->data)[i] = size;
    else
      ((gfloat *) gap->data)[i] = (gfloat) size;
    is_open |= size != 0;
  }
  return is_open ? g_steal_pointer (&gap) : NULL;
}

static void
free_gap (gpointer gap)
{
  if (gap)
    gv_array_unref (gap);
}

GPtrArray *
gv_plan_measure_gaps (const GvPlan *plan, const GvTuning *now)
{
  g_autoptr (GPtrArray) before = list_tunable_slots (now->plan);
  g_autoptr (GPtrArray) after = list_tunable_slots (plan);
  g_autoptr (GPtrArray) gaps = g_ptr_array_new_with_free_func (free_gap);
  gboolean is_open = FALSE;

  if (before->len != after->len)
    return NULL;
  for (guint i = 0; i < after->len; i++) {
    const GvSlot *from = before->pdata[i], *to = after->pdata[i];
    const GvArray *old_gap = gv_gap_of (now->gaps, from);
    const gsize counts[] = {
        from->count, to->count, old_gap ? old_gap->count : 1};
    const gsize count = MAX (MAX (counts[0], counts[1]), counts[2]);

    for (guint k = 0; k < G_N_ELEMENTS (counts); k++) {
      if (counts[k] != 1 && counts[k] != count)
        return NULL;
    }
    g_ptr_array_add (gaps, measure_gap (from, old_gap, to, now, count));
    is_open |= gaps->pdata[i] != NULL;
  }
  return is_open ? g_steal_pointer (&gaps) : NULL;
}
