/* A plan made ready on a device. One thread uses a program at a time. */
#pragma once

#include "engine/runtime/block.h"

typedef struct GvProgram GvProgram;

/* Where a stream's items are. The caller has checked that they all lie inside,
 * and has claimed the inputs' blocks. */
typedef struct {
  /* On a device that runs kernels. @offset and @stride are multiples of the
   * element size; the output's @offset is 0. */
  GvBlock *block;
  gsize offset;
  /* On a host device, instead. */
  guint8 *data;

  gsize stride; /* of video rows, in bytes */
} GvView;

typedef struct {
  gsize items; /* from 1 to gv_program_max_items() */
  GvView views[GV_SLOT_SCRATCH]; /* by slot */
  gdouble params[GV_N_PARAMS];
  gboolean read_back; /* the host will read the output */
  const gint *interrupt; /* as for gv_device_wait(); may be NULL */
} GvJob;

/* Compiles what is not cached, and puts the operands on the device. */
GvProgram *gv_program_new (
    GvDevice *device, GvPlan *plan, GvCounters *counters, GError **error);
/* May be called while its jobs are unfinished. */
void gv_program_free (GvProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GvProgram, gv_program_free)

const GvPlan *gv_program_plan (const GvProgram *program);
gsize gv_program_max_items (const GvProgram *program);

/* Starts a job. *@ticket is what to wait for; 0 if it has already run. It waits
 * while the device has much of this program's work still to do. */
gboolean gv_program_submit (
    GvProgram *program, const GvJob *job, GvTicket *ticket, GError **error);
