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
  guint64 clock;
};

GvRows *
gv_rows_new (const GvSlot *slot, GvView *view, GvSweep *sweep, gsize points)
{
  GvRows *self = g_new (GvRows, 1);

  *self = (GvRows){view, sweep, view->data, points / slot->n_rows,
      slot->count * gv_types[slot->type].size,
      g_new0 (Entry, slot->n_kept_rows), slot->n_kept_rows};
  return self;
}

void
gv_rows_free (GvRows *self)
{
  g_free (self->entries);
  g_free (self);
}

void
gv_rows_forget (GvRows *self)
{
  for (gsize i = 0; i < self->n_entries; i++)
    self->entries[i].row = G_MAXSIZE;
}

guint8 *
gv_rows_fetch (GvRows *self, gsize row)
{
  Entry *entries = self->entries;
  gsize found = 0;

  for (gsize i = 1; i < self->n_entries && entries[found].row != row; i++) {
    if (entries[i].row == row || entries[i].last_use < entries[found].last_use)
      found = i;
  }

  guint8 *memory = self->memory + found * self->row_bytes;
  if (entries[found].row != row) {
    /* The view has no stride, so any row is stored at its start. */
    self->view->data = memory;
    gv_sweep_run (
        self->sweep, row * self->row_points, (row + 1) * self->row_points);
  }
  entries[found] = (Entry){row, ++self->clock};
  return memory;
}
