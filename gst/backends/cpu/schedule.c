#include "backends/cpu/schedule.h"

#include "backends/cpu/seat.h"
#include "backends/cpu/workers.h"

#include <string.h>

/* From so many on, threads take whole batches, and wait for no stage. */
#define MANY_BATCHES 4

typedef struct {
  gsize room; /* for the items of a batch */
  gboolean writes_state; /* so its batches run in order */
  GvPieceTime batch_time;
} Section;

struct GvSchedule {
  const GvPlan *plan;
  const GvLoops *loops;
  GPtrArray *seats; /* of GvSeat; more are made when they are wanted */
  gboolean is_short_of_memory;
  Section sections[GV_MAX_SECTIONS];
  GvPieceTime *piece_times; /* by stage */
};

/* A stage on one batch; or all of a section's stages on all its items. */
typedef struct {
  GvSchedule *schedule;
  GvBatch batch;
  guint stage;
} Work;

static GvSeat *
seat_at (const GvSchedule *self, guint seat)
{
  return self->seats->pdata[seat];
}

static gboolean
add_seat (GvSchedule *self, GError **error)
{
  GvSeat *seat = gv_seat_new (self->plan, self->loops,
      self->seats->len > 0 ? seat_at (self, 0) : NULL, error);

  if (seat)
    g_ptr_array_add (self->seats, seat);
  return seat != NULL;
}

GvSchedule *
gv_schedule_new (const GvPlan *plan, const GvLoops *loops, GError **error)
{
  GvSchedule *self = g_new (GvSchedule, 1);

  *self = (GvSchedule){plan, loops,
      g_ptr_array_new_with_free_func ((GDestroyNotify) gv_seat_free),
      .piece_times = g_new0 (GvPieceTime, plan->stages->len)};
  for (guint section = 0; section <= plan->last_section; section++)
    self->sections[section].room = gv_batch_find_room (plan, section);
  for (guint i = 0; i < plan->stages->len; i++) {
    const GvStage *stage = gv_plan_stage (plan, i);

    self->sections[stage->section].writes_state |=
        gv_plan_result (plan, stage)->kind == GV_SLOT_STATE;
  }
  if (!add_seat (self, error))
    g_clear_pointer (&self, gv_schedule_free);
  return self;
}

void
gv_schedule_free (GvSchedule *self)
{
  g_ptr_array_unref (self->seats);
  g_free (self->piece_times);
  g_free (self);
}

static guint
set_seats (gpointer data, guint wanted)
{
  GvSchedule *self = ((Work *) data)->schedule;

  while (self->seats->len < wanted && !self->is_short_of_memory)
    self->is_short_of_memory = !add_seat (self, NULL);
  return MIN (wanted, self->seats->len);
}

static void
join_stage (gpointer data, guint seat)
{
  const Work *work = data;
  GvSeat *own = seat_at (work->schedule, seat);

  gv_seat_set_params (own, work->batch.job);
  gv_seat_turn_to (own, &work->batch, seat_at (work->schedule, 0));
}

static void
run_pieces (gpointer data, guint seat, gsize first, gsize end)
{
  const Work *work = data;

  gv_host_stage_run (
      gv_seat_stage (seat_at (work->schedule, seat), work->stage),
      work->batch.count, first, end);
}

/* The stages from @first up to @end that are for @batch, from @seat. Only seat
 * 0 may have other @n_threads than 1. */
static void
run_batch (GvSchedule *self, guint seat, const GvBatch *batch, guint first,
    guint end, guint n_threads)
{
  static const GvTask task = {set_seats, join_stage, run_pieces};
  GvSeat *own = seat_at (self, seat);

  gv_seat_turn_to (own, batch, own);
  for (guint i = first; i < end; i++) {
    GvHostStage *stage = gv_seat_stage (own, i);

    if (i >= self->plan->n_table_stages &&
        gv_plan_stage (self->plan, i)->section != batch->section)
      continue;

    const gsize n_pieces = gv_host_stage_count_pieces (stage, batch->count);
    if (n_pieces == 1 || n_threads == 1) {
      gv_host_stage_run (stage, batch->count, 0, n_pieces);
    } else if (n_pieces > 1) {
      gv_workers_run (&task, &(Work){self, *batch, i}, n_pieces, n_threads,
          &self->piece_times[i]);
    }
    gv_host_stage_clear_padding (stage);
  }
}

static void
run_batches (
    const Work *work, guint seat, gsize first, gsize end, guint n_threads)
{
  const GvPlan *plan = work->schedule->plan;
  const gsize room = work->schedule->sections[work->batch.section].room;

  for (gsize item = first * room; item < end * room; item += room) {
    run_batch (work->schedule, seat,
        &(GvBatch){work->batch.job, work->batch.section, item,
            MIN (room, work->batch.count - item)},
        plan->n_table_stages, plan->stages->len, n_threads);
  }
}

static void
join_section (gpointer data, guint seat)
{
  const Work *work = data;

  gv_seat_set_params (seat_at (work->schedule, seat), work->batch.job);
}

static void
run_own_batches (gpointer data, guint seat, gsize first, gsize end)
{
  run_batches (data, seat, first, end, 1);
}

static void
run_section (GvSchedule *self, const GvJob *job, guint index)
{
  static const GvTask task = {set_seats, join_section, run_own_batches};
  Section *section = &self->sections[index];
  Work work = {self, {job, index, 0, gv_job_items (job, index)}};
  const gsize n_batches = gv_count_pieces (work.batch.count, section->room);

  for (guint i = 0; i < job->n_carries; i++) {
    const GvCarry *carry = &job->carries[i];

    if (carry->section == index)
      memcpy (carry->to.data, carry->from.data, carry->size);
  }
  if (n_batches < MANY_BATCHES || section->writes_state ||
      job->n_threads == 1) {
    run_batches (&work, 0, 0, n_batches, job->n_threads);
  } else {
    gv_workers_run (
        &task, &work, n_batches, job->n_threads, &section->batch_time);
  }
}

void
gv_schedule_run (GvSchedule *self, const GvJob *job, guint first_stage)
{
  const GvPlan *plan = self->plan;

  gv_seat_set_params (seat_at (self, 0), job);
  if (first_stage < plan->n_table_stages) {
    run_batch (self, 0, &(GvBatch){job, .count = 1}, first_stage,
        plan->n_table_stages, job->n_threads);
  }
  for (guint section = 0; section <= plan->last_section; section++)
    run_section (self, job, section);
}
