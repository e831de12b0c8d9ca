/* Collects the commands of one job after another, and keeps the scratch memory
 * that they use. Each command depends on the one before it. A costly job is
 * submitted in pieces. */
#pragma once

#include "engine/runtime/block.h"

typedef struct GvBatch GvBatch;

GvBatch *gv_batch_new (GvDevice *device, const GvPlan *plan);
void gv_batch_free (GvBatch *batch);

/* @job must stay until the batch is submitted. */
gboolean gv_batch_begin (GvBatch *batch, const GvJob *job, GError **error);
/* Adds the job's copies that come before the stages of @section. */
void gv_batch_carry (GvBatch *batch, guint section);
/* Returns the last piece's ticket, or 0 on failure. */
GvTicket gv_batch_submit (GvBatch *batch, GvCounters *counters, GError **error);

/* Of any slot but a constant. */
const GvView *gv_batch_view (const GvBatch *batch, guint slot);
const GvView *gv_batch_output_plane (const GvBatch *batch, guint plane);

/* Returns *@block, which is made or replaced if it is under @size bytes. */
GvBlock *gv_batch_scratch (
    GvBatch *batch, GvBlock **block, gsize size, GError **error);
/* Copies a tight input to the start of scratch memory, where its view then is
 * for the rest of the job. */
gboolean gv_batch_rebase (GvBatch *batch, guint slot, GError **error);
/* It comes before the next launch's arguments. */
void gv_batch_copy (GvBatch *batch, const GvCarry *bytes);

/* Whether a kernel can be given the address @offset bytes into a block. */
gboolean gv_batch_can_point_at (const GvBatch *batch, gsize offset);

/* The next launch's arguments, in order. */
void gv_batch_add_pointer (
    GvBatch *batch, const GvView *view, gboolean written);
void gv_batch_add_block (GvBatch *batch, GvBlock *block, gboolean written);
void gv_batch_add_number (GvBatch *batch, const GvNumber *number, GvType type);
void gv_batch_add_count (GvBatch *batch, gsize count);

/* Takes the code, kernel and grid from @launch. */
void gv_batch_launch (
    GvBatch *batch, const GvCommand *launch, gboolean is_one_of_many);
/* The same for a grid of one or two dimensions that may be cut between any two
 * work-groups. For each dimension the kernel has a further parameter, a uint to
 * add to get_group_id (). */
void gv_batch_launch_in_parts (
    GvBatch *batch, const GvCommand *launch, guint64 group_cost);
