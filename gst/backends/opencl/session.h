/* The types that the files of the OpenCL back end share. In their headers,
 * functions of the GvBackend table have the contracts that backend.h gives. */
#pragma once

#include "backends/opencl/api.h"
#include "engine/backend.h"

/* Indices into GvDeviceInfo.handles. */
enum {
  GV_CL_PLATFORM,
  GV_CL_DEVICE
};

/* Each lane is an in-order queue. Where storage is not mirrored, works use
 * only GV_LANE_COMPUTE. */
typedef enum {
  GV_LANE_UPLOAD,
  GV_LANE_COMPUTE,
  GV_LANE_DOWNLOAD,
  GV_N_WORK_LANES,
  /* Prepares and retires storage without standing behind any work. */
  GV_LANE_SETUP = GV_N_WORK_LANES,
  GV_N_LANES,
} GvLane;

/* The last command of a work on each lane; NULL if none is unfinished. */
typedef struct {
  cl_event last[GV_N_WORK_LANES];
  gint64 submitted; /* if the device hides kills */
} GvClPending;

struct GvSession {
  GvDeviceInfo info;
  GvMemoryMode memory;
  GvSharing sharing; /* of stream storage */
  cl_device_id device;
  cl_context context;
  cl_command_queue queues[GV_N_LANES];
  gboolean misstates_group_limits;
  GvClUsm usm; /* unless @memory is GV_MEMORY_BUFFER */
  gboolean has_imported; /* and has looked for these, which may be NULL: */
  GvClHandOver acquire, release;

  GvTicket finished;
  GArray *pending; /* of GvClPending, from ticket @finished + 1 on */
  gint64 last_progress; /* if the device hides kills */
  gboolean overdue; /* so no completion can be believed any more */

  /* Given up after a failure while commands may still use them. */
  GSList *late_storage, *late_code;
  gboolean hung; /* the setup lane has timed out */
};

typedef struct {
  GvStorage base;
  cl_mem buffer; /* what kernels see with GV_MEMORY_BUFFER or of an import, */
  guint8 *pointer; /* and otherwise */
  cl_mem host_buffer; /* whose mapping base.host is, if any; may be @buffer */
  gboolean mapped; /* once the commands enqueued so far have run */
  gboolean imported, acquired; /* the second likewise */
  GvTicket last_use[GV_N_WORK_LANES];
} GvClStorage;

typedef struct {
  cl_kernel handle;
  gsize max_group_size;
  gsize required_group[3]; /* zeros without reqd_work_group_size */
} GvClKernel;

struct GvCode {
  cl_program program;
  GvTicket last_use;
  guint n_kernels;
  GvClKernel kernels[];
};

/* The events that a command waits for, and where to put its own, if wanted. */
typedef struct {
  cl_command_queue queue;
  cl_uint n_waits;
  const cl_event *waits;
  cl_event *done;
} GvClOrder;

static inline GvClPending *
gv_cl_pending_work (GvSession *session, GvTicket ticket)
{
  return &g_array_index (
      session->pending, GvClPending, ticket - session->finished - 1);
}
