/* What the files of the OpenCL back end share. Functions that stand in the
 * GvBackend table have the contracts that backend.h gives them. */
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
  cl_mem buffer; /* what kernels see with GV_MEMORY_BUFFER, */
  guint8 *pointer; /* and with the other modes */
  cl_mem host_buffer; /* whose mapping base.host is, if any; may be @buffer */
  gboolean mapped; /* once the commands enqueued so far have run */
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

/* devices.c */
gboolean gv_cl_enumerate (GArray *devices, GError **error);
cl_int gv_cl_find_extension (
    cl_device_id device, const gchar *name, gboolean *found);

/* session.c. Sleeps until the setup lane is empty, but not for ever. */
gboolean gv_cl_finish_setup (GvSession *session, GError **error);

/* kills.c */
/* Whether the oldest unfinished work may be killed before the next poll. */
gboolean gv_cl_is_overdue (
    const GvSession *session, const GvClPending *work, gint64 now);
/* Intel's driver looks for a hang only while it waits. A callback makes it wait
 * in a thread of its own, and end the event with an error if it finds one. */
void gv_cl_look_for_hang (const GvSession *session, cl_event event);
gboolean gv_cl_probe (GvSession *session, GError **error);
/* After a reset, a new context opens as ever, but runs nothing. */
gboolean gv_cl_check_not_banned (GvSession *session, GError **error);

/* storage.c */
GvStorage *gv_cl_alloc (GvSession *session, gsize size, GvStorageUse use,
    gconstpointer contents, gsize contents_size, GError **error);
void gv_cl_free (GvSession *session, GvStorage *base);
cl_int gv_cl_upload (
    GvSession *session, const GvRange *range, const GvClOrder *order);
cl_int gv_cl_download (
    GvSession *session, const GvRange *range, const GvClOrder *order);
cl_int gv_cl_copy (GvSession *session, const GvRange *from, const GvRange *to,
    const GvClOrder *order);

/* compile.c */
GvCode *gv_cl_compile (GvSession *session, const GvUnit *unit, GBytes *binary,
    GBytes **new_binary, GError **error);
gsize gv_cl_group_limit (GvSession *session, const GvCode *code);
void gv_cl_release (GvSession *session, GvCode *code);

/* submit.c */
gboolean gv_cl_submit (GvSession *session, const GvWork *work, GError **error);
gboolean gv_cl_poll (
    GvSession *session, GvTicket wanted, GvTicket *finished, GError **error);
/* Never blocks. If it sets *@finished, the host sees the command's results. */
gboolean gv_cl_poll_event (cl_event event, gboolean *finished, GError **error);
/* Drops the events of all works, whether or not they have been seen to end. */
void gv_cl_forget_pending (GvSession *session);
