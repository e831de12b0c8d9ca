#include "arrays.h"

#include "../fence.h"

#include <math.h>
#include <string.h>

#define MAX_ARRAYS 16
#define MAX_SIZE ((gsize) 1 << 20)

typedef enum {
  VALUES_ORDINARY,
  VALUES_FEW,
  VALUES_EDGES,
  VALUES_RARE_EDGES,
  N_VALUES,
} Values;

typedef struct {
  Array array;
  Fence fence;
  guint8 *expected;
} Slot;

static struct {
  Slot slots[MAX_ARRAYS];
  guint n_slots;
  guint64 state;
  Values values;
  gboolean is_timed;
} self;

static guint64
draw (void)
{
  self.state ^= self.state << 13;
  self.state ^= self.state >> 7;
  self.state ^= self.state << 17;
  return self.state;
}

gsize
draw_below (gsize limit)
{
  return (draw () >> 32) * limit >> 32;
}

/* Next to a power of 2, where the types end; or of any size. */
static gint64
draw_edge (void)
{
  const guint64 near = ((guint64) 1 << draw_below (64)) + draw_below (3) - 1;

  if (draw_below (2))
    return (gint64) draw () >> draw_below (64);
  return (gint64) (draw_below (2) ? near : 0 - near);
}

static void
store (guint8 *to, GvType type, gint64 whole, gdouble real)
{
  const gfloat single = (gfloat) real;
  const void *from = &whole;

  if (type >= GV_TYPE_F32)
    from = type == GV_TYPE_F32 ? (const void *) &single : &real;
  memcpy (to, from, gv_types[type].size);
}

static void
store_edge (guint8 *to, GvType type)
{
  static const gdouble specials[] = {NAN, INFINITY, -INFINITY, 0.0, -0.0};
  const gint64 edge = draw_edge ();
  const guint64 bits = draw ();

  if (bits % 4 == 0)
    memcpy (to, &(guint64){draw ()}, gv_types[type].size);
  else if (bits % 4 == 1)
    store (to, type, edge, specials[draw_below (G_N_ELEMENTS (specials))]);
  else
    store (to, type, edge, (gdouble) edge / (gdouble) (bits % 4 - 1));
}

static void
store_drawn (guint8 *to, const Array *array)
{
  const gboolean has_range = array->low != 0 || array->high != 0;

  if (has_range || self.values == VALUES_FEW) {
    const gint64 whole = has_range
        ? array->low + (gint64) draw_below (array->high - array->low + 1)
        : (gint64) draw_below (5) - 2;

    store (to, array->type, whole, (gdouble) whole);
  } else if (self.values == VALUES_EDGES ||
      (self.values == VALUES_RARE_EDGES && draw_below (100) == 0)) {
    store_edge (to, array->type);
  } else {
    const gint64 whole = 1 + (gint64) draw_below (30000);

    store (to, array->type, whole, (gdouble) whole / 3001);
  }
}

gpointer
array_new (const Array *array)
{
  const gsize element = gv_types[array->type].size;
  const gsize size = array->count * element + array->slack;

  g_assert_cmpuint (self.n_slots, <, MAX_ARRAYS);

  Slot *slot = &self.slots[self.n_slots++];
  if (!slot->expected) {
    slot->fence = fence_new (MAX_SIZE);
    slot->expected = g_malloc (MAX_SIZE);
  }
  slot->array = *array;
  if (self.is_timed) {
    /* At different places in their pages, as tiles are. */
    fence_place (&slot->fence, size + (gsize) 320 * self.n_slots, 64, 0);
  } else {
    fence_place (
        &slot->fence, size, MAX (array->alignment, 1), draw_below (G_MAXINT));
  }
  for (gsize i = 0; array->role <= ROLE_STATE && i < array->count; i++)
    store_drawn (slot->fence.data + i * element, array);
  return slot->fence.data;
}

void
arrays_begin (guint64 seed, gboolean is_timed)
{
  self.n_slots = 0;
  self.state = (2 * seed + 1) * 0x9e3779b97f4a7c15;
  self.values = is_timed ? VALUES_ORDINARY : draw_below (N_VALUES);
  self.is_timed = is_timed;
}

void
arrays_note_inputs (void)
{
  for (Slot *slot = self.slots; slot < self.slots + self.n_slots; slot++) {
    if (slot->array.role == ROLE_INPUT)
      memcpy (slot->expected, slot->fence.data, slot->fence.size);
  }
}

typedef union {
  guint64 bits;
  gfloat single;
  gdouble real;
} Element;

static Element
element_at (const guint8 *data, GvType type, gsize index)
{
  Element element = {0};

  memcpy (&element, data + index * gv_types[type].size, gv_types[type].size);
  return element;
}

/* Which NaN comes out depends on the order of an instruction's operands. */
static gboolean
agree (const Array *array, Element a, Element b)
{
  const guint64 distance = MAX (a.bits, b.bits) - MIN (a.bits, b.bits);

  if (array->type == GV_TYPE_F32 && (isnan (a.single) || isnan (b.single)))
    return isnan (a.single) && isnan (b.single);
  if (array->type == GV_TYPE_F64 && isnan (a.real))
    return isnan (b.real) != 0;
  return distance <= array->ulps;
}

static gchar *
compare (const Slot *slot)
{
  const Array *array = &slot->array;

  if (memcmp (slot->fence.data, slot->expected,
          slot->fence.size - array->slack) == 0)
    return NULL;
  for (gsize i = 0; i < array->count; i++) {
    const Element got = element_at (slot->fence.data, array->type, i);
    const Element expected = element_at (slot->expected, array->type, i);

    if (!agree (array, got, expected)) {
      return g_strdup_printf ("element %zu of array %td has the bits "
                              "%" G_GINT64_MODIFIER "x, not "
                              "%" G_GINT64_MODIFIER "x",
          i, slot - self.slots, got.bits, expected.bits);
    }
  }
  return NULL;
}

gchar *
arrays_end (gboolean is_plain)
{
  gchar *problem = NULL;

  for (guint i = 0; !problem && i < self.n_slots; i++) {
    const Slot *slot = &self.slots[i];

    if (!fence_is_intact (&slot->fence))
      problem = g_strdup_printf ("it wrote outside array %u", i);
    else if (is_plain && slot->array.role != ROLE_INPUT)
      memcpy (slot->expected, slot->fence.data, slot->fence.size);
    else if (slot->array.role != ROLE_WORK)
      problem = compare (slot);
  }
  return problem;
}
