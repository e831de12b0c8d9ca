/* The device's and the bus's limits, in bare OpenCL calls. */
#include "measure/data.h"
#include "opencl.h"

#define WORDS_PER_ITEM 4

typedef struct {
  GvRaw raw;
  gsize size;
  gpointer host_inputs[GV_WORKLOAD_STREAMS], host_output;
} Limit;

static const gchar *addinc_source =
    "kernel void addinc (global const int4 *in, global int4 *out) {\n"
    "  size_t i = get_global_id (0);\n"
    "  out[i] = in[i] + " G_STRINGIFY (GV_WORKLOAD_ADDEND) " + 1;\n}\n";

static gboolean
run_copy (GvContender *contender, guint count, GError **error)
{
  GvRaw *raw = (GvRaw *) contender;

  gv_raw_note (raw,
      clEnqueueCopyBuffer (raw->queues[0], raw->inputs[0], raw->output, 0, 0,
          ((Limit *) raw)->size, 0, NULL, NULL));
  gv_raw_note (raw, clFinish (raw->queues[0]));
  return gv_raw_succeeded (raw, error);
}

static gsize
check_copy (GvContender *contender, GError **error)
{
  Limit *self = (Limit *) contender;
  g_autofree gpointer copy = gv_raw_read_output (&self->raw, self->size);

  return gv_raw_succeeded (&self->raw, error)
      ? gv_data_check_copy (self->raw.data, copy, self->size, error)
      : 0;
}

GvContender *
gv_raw_copy_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  gsize size = gv_workload_traffic (workload) / 2;
  g_autoptr (GvArray) data = size <= gv_workload_input_size (workload)
      ? gv_array_ref (workload->inputs[0])
      : gv_data_random_bytes (size, error);
  GvRaw *raw =
      data ? gv_raw_new (sizeof (Limit), track, workload, error) : NULL;

  if (!raw)
    return NULL;
  ((Limit *) raw)->size = size;
  raw->contender.run = run_copy;
  raw->contender.check = check_copy;
  raw->data = gv_array_ref (data);
  raw->inputs[0] = gv_raw_buffer (raw, size, data->data);
  raw->output = gv_raw_buffer (raw, size, NULL);
  return gv_raw_finish (raw, error);
}

static void
upload (Limit *self, guint input)
{
  gv_raw_note (&self->raw,
      clEnqueueWriteBuffer (self->raw.queues[0], self->raw.inputs[input],
          CL_FALSE, 0, self->size, self->host_inputs[input], 0, NULL, NULL));
}

static void
download (Limit *self, guint queue, cl_bool blocking)
{
  gv_raw_note (&self->raw,
      clEnqueueReadBuffer (self->raw.queues[queue], self->raw.output, blocking,
          0, self->size, self->host_output, 0, NULL, NULL));
}

static gboolean
run_bus (GvContender *contender, guint count, GError **error)
{
  Limit *self = (Limit *) contender;
  GvRaw *raw = &self->raw;

  for (guint n = 0; n < count; n++) {
    for (guint i = 0; i < raw->workload->n_inputs; i++)
      upload (self, i);
    download (self, 1, CL_FALSE);
    gv_raw_note (raw, clFlush (raw->queues[0]));
    gv_raw_note (raw, clFlush (raw->queues[1]));
  }
  gv_raw_note (raw, clFinish (raw->queues[0]));
  gv_raw_note (raw, clFinish (raw->queues[1]));
  return gv_raw_succeeded (raw, error);
}

static gsize
check_bus (GvContender *contender, GError **error)
{
  Limit *self = (Limit *) contender;

  return gv_data_check_copy (
      self->raw.workload->inputs[0], self->host_output, self->size, error);
}

static Limit *
transfers_new (const GvTrack *track, const GvWorkload *workload,
    gboolean pinned, GError **error)
{
  GvRaw *raw = gv_raw_new (sizeof (Limit), track, workload, error);
  Limit *self = (Limit *) raw;

  if (!raw)
    return NULL;
  self->size = gv_workload_input_size (workload);
  for (guint i = 0; i < workload->n_inputs; i++) {
    gpointer data = workload->inputs[i]->data;

    raw->inputs[i] = gv_raw_buffer (raw, self->size, NULL);
    self->host_inputs[i] =
        pinned ? gv_raw_pinned (raw, self->size, data) : data;
  }
  raw->output = gv_raw_buffer (raw, self->size, workload->inputs[0]->data);
  if (pinned)
    self->host_output = gv_raw_pinned (raw, self->size, NULL);
  else if ((raw->data = gv_data_random_bytes (self->size, NULL)))
    self->host_output = raw->data->data;
  else
    gv_raw_note (raw, CL_OUT_OF_HOST_MEMORY);
  return self;
}

GvContender *
gv_raw_bus_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  Limit *self = transfers_new (track, workload, TRUE, error);

  if (!self)
    return NULL;
  self->raw.contender.overlaps = TRUE;
  self->raw.contender.run = run_bus;
  self->raw.contender.check = check_bus;
  return gv_raw_finish (&self->raw, error);
}

static gboolean
run_addinc (GvContender *contender, guint count, GError **error)
{
  Limit *self = (Limit *) contender;
  GvRaw *raw = &self->raw;
  size_t items = raw->workload->output_count / WORDS_PER_ITEM;

  upload (self, 0);
  gv_raw_note (raw,
      clEnqueueNDRangeKernel (
          raw->queues[0], raw->kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
  download (self, 0, CL_TRUE);
  return gv_raw_succeeded (raw, error);
}

static gsize
check_addinc (GvContender *contender, GError **error)
{
  Limit *self = (Limit *) contender;

  return gv_workload_check (
      self->raw.workload, self->host_output, self->size, 0, error);
}

static void
build_addinc (GvRaw *raw)
{
  cl_int status;
  cl_program program = clCreateProgramWithSource (
      raw->context, 1, &addinc_source, NULL, &status);

  gv_raw_note (raw, status);
  if (!program)
    return;
  gv_raw_note (raw, clBuildProgram (program, 1, &raw->device, "", NULL, NULL));
  raw->kernel = clCreateKernel (program, "addinc", &status);
  gv_raw_note (raw, status);
  clReleaseProgram (program);
  if (raw->status != CL_SUCCESS)
    return;
  gv_raw_note (
      raw, clSetKernelArg (raw->kernel, 0, sizeof (cl_mem), &raw->inputs[0]));
  gv_raw_note (
      raw, clSetKernelArg (raw->kernel, 1, sizeof (cl_mem), &raw->output));
}

static GvContender *
addinc_new (const GvTrack *track, const GvWorkload *workload, gboolean pinned,
    GError **error)
{
  Limit *self = transfers_new (track, workload, pinned, error);

  if (!self)
    return NULL;
  self->raw.contender.run = run_addinc;
  self->raw.contender.check = check_addinc;
  build_addinc (&self->raw);
  return gv_raw_finish (&self->raw, error);
}

GvContender *
gv_raw_plain_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  return addinc_new (track, workload, FALSE, error);
}

GvContender *
gv_raw_pinned_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  return addinc_new (track, workload, TRUE, error);
}
