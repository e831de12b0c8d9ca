/* A plan's stages for one thread, with its own tiles, rows and scratch. */
#pragma once

#include "backends/cpu/stage.h"

typedef struct GvTranslation GvTranslation;

/* Items of a job that run together. */
typedef struct {
  const GvJob *job;
  guint section;
  gsize first, count;
} GvBatch;

/* The most items in a batch. */
gsize gv_batch_find_room (const GvPlan *plan, guint section);

/* It shares the tables and matrices of @model, unless that is NULL. All three
 * outlive the result. Fails only if memory is short. */
GvTranslation *gv_translation_new (const GvPlan *plan, const GvLoops *loops,
    const GvTranslation *model, GError **error);
void gv_translation_free (GvTranslation *self);

GvHostStage *gv_translation_stage (const GvTranslation *self, guint index);

/* Before anything of @job runs. */
void gv_translation_set_params (GvTranslation *self, const GvJob *job);
/* Has the stages run on @batch, with their intermediates in the scratch of
 * @owner, which another thread may be using. */
void gv_translation_turn_to (
    GvTranslation *self, const GvBatch *batch, const GvTranslation *owner);
