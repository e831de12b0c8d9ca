/* What the contenders that call OpenCL directly have in common. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120

#include "peers.h"

#include <CL/cl.h>

/* The first member of such a contender's own structure. */
typedef struct {
  GvContender contender;
  const GvWorkload *workload;
  cl_device_id device;
  cl_context context;
  cl_command_queue queues[2];
  GPtrArray *buffers; /* of cl_mem */
  GArray *mappings;
  GvArray *data; /* what a copy copies */
  cl_kernel kernel;
  cl_mem inputs[GV_WORKLOAD_STREAMS], output;
  cl_int status; /* of the first call that failed */
} GvRaw;

/* A structure of @size bytes, with a context on the track's device. */
GvRaw *gv_raw_new (gsize size, const GvTrack *track, const GvWorkload *workload,
    GError **error);

/* Failures add up in @status, so a run of calls needs one gv_raw_succeeded().
 */
void gv_raw_note (GvRaw *self, cl_int status);
gboolean gv_raw_succeeded (const GvRaw *self, GError **error);
/* The contender if all went well, else NULL, and it is freed. */
GvContender *gv_raw_finish (GvRaw *self, GError **error);

/* Memory that lives as long as the contender. @contents may be NULL. */
cl_mem gv_raw_buffer (GvRaw *self, gsize size, gconstpointer contents);
gpointer gv_raw_pinned (GvRaw *self, gsize size, gconstpointer contents);

/* The first @size bytes of @output, from g_malloc. */
gpointer gv_raw_read_output (GvRaw *self, gsize size);
