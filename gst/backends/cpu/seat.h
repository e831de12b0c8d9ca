/* A plan's stages for one thread, with its own tiles, rows and scratch. */
#pragma once

#include "backends/cpu/stage.h"

typedef struct GvSeat GvSeat;

/* Items of a job that run together. */
typedef struct {
  const GvJob *job;
  guint section;
  gsize first, count;
} GvBatch;

/* The most items in a batch. */
gsize gv_batch_find_room (const GvPlan *plan, guint section);

/* It shares the tables, matrices and whole frames of @model, unless that is
 * NULL. All three outlive the result. Fails only if memory is short. */
GvSeat *gv_seat_new (const GvPlan *plan, const GvLoops *loops,
    const GvSeat *model, GError **error);
void gv_seat_free (GvSeat *self);

GvHostStage *gv_seat_stage (const GvSeat *self, guint index);

/* Before anything of @job runs. */
void gv_seat_set_params (GvSeat *self, const GvJob *job);
/* Has the stages run on @batch, with their intermediates in the scratch of
 * @owner, which another thread may be using. */
void gv_seat_turn_to (GvSeat *self, const GvBatch *batch, const GvSeat *owner);
