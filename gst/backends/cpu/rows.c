#include "backends/cpu/rows.h"

typedef struct {
  gsize row;
  guint64 last_use;
} Entry;

struct GvRows {
  GvView *view;
  GvSweep *sweep;
  guint8 *memory;
  gsize row_points, row_bytes;

  Entry *entries;
  gsize n_entries;
  guint32 *last_entries; /* by row: where it was, which may have moved on */
  guint64 clock;
};

GvRows *
gv_rows_new (const GvSlot *slot, GvView *view, GvSweep *sweep, gsize points)
{
  GvRows *self = g_new (GvRows, 1);

  *self = (GvRows){view, sweep, view->data, points / slot->n_rows,
      slot->count * gv_types[slot->type].size,
      g_new0 (Entry, slot->n_kept_rows), slot->n_kept_rows,
      g_new0 (guint32, slot->n_rows)};
  return self;
}

void
gv_rows_free (GvRows *self)
{
  g_free (self->entries);
  g_free (self->last_entries);
  g_free (self);
}

void
gv_rows_forget (GvRows *self)
{
  for (gsize i = 0; i < self->n_entries; i++)
    self->entries[i].row = G_MAXSIZE;
}

static void
compute_row (GvRows *self, gsize row)
{
  Entry *entries = self->entries;
  guint32 oldest = 0;

  for (guint32 i = 1; i < self->n_entries; i++)
    oldest = entries[i].last_use < entries[oldest].last_use ? i : oldest;
  entries[oldest].row = row;
  self->last_entries[row] = oldest;

  /* The view has no stride, so any row is stored at its start. */
  self->view->data = self->memory + oldest * self->row_bytes;
  gv_sweep_run (
      self->sweep, row * self->row_points, (row + 1) * self->row_points);
}

guint8 *
gv_rows_fetch (GvRows *self, gsize row)
{
  if (self->entries[self->last_entries[row]].row != row)
    compute_row (self, row);

  const gsize entry = self->last_entries[row];
  self->entries[entry].last_use = ++self->clock;
  return self->memory + entry * self->row_bytes;
}
