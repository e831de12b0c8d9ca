/* Which is faster for a job, a GPU or the CPU back end: as a user gets them,
 * through the element from host to host, and with the default threads. */
#pragma once

#include "measure/race.h"

typedef struct {
  const GvTrack *gpu;
  gdouble seconds; /* for each of the two */
  GvJson *json; /* NULL to print text */
} GvVersus;

typedef struct {
  const gchar *name, *title, *shape;
  const GvWorkload *workload;
  gboolean single; /* one buffer at a time, instead of a stream */
} GvVersusJob;

void gv_versus_begin (const GvVersus *self);
/* FALSE if either failed, which it reports. */
gboolean gv_versus_run (const GvVersus *self, const GvVersusJob *job);
void gv_versus_end (const GvVersus *self);

/* Why no device in @inventory is compared, or NULL if one is. @only is the
 * index of the device that is measured, or -1 for all. */
const gchar *gv_versus_obstacle (const GvInventory *inventory, gint only);
