/* CLBlast, on data that stays on the device. */
#include "blas.h"
#include "measure/data.h"
#include "opencl.h"

#define LIBRARY "libclblast.so.1"

typedef struct {
  GvRaw raw;
  cl_mem matrix, scratch;
  int (*sgemv) (int order, int transpose, size_t m, size_t n, float alpha,
      cl_mem a, size_t a_offset, size_t lda, cl_mem x, size_t x_offset,
      size_t incx, float beta, cl_mem y, size_t y_offset, size_t incy,
      cl_command_queue *queue, cl_event *event);
  int (*sgemm) (int order, int transpose_a, int transpose_b, size_t m, size_t n,
      size_t k, float alpha, cl_mem a, size_t a_offset, size_t lda, cl_mem b,
      size_t b_offset, size_t ldb, float beta, cl_mem c, size_t c_offset,
      size_t ldc, cl_command_queue *queue, cl_event *event, cl_mem scratch);
  int (*scratch_size) (int order, int transpose_a, int transpose_b, size_t m,
      size_t n, size_t k, size_t a_offset, size_t lda, size_t b_offset,
      size_t ldb, size_t c_offset, size_t ldc, cl_command_queue *queue,
      size_t *size);
} ClBlast;

static gboolean
run (GvContender *contender, guint count, GError **error)
{
  ClBlast *self = (ClBlast *) contender;
  GvRaw *raw = &self->raw;
  gsize rows = raw->workload->matrix->shape[0];
  gsize columns = raw->workload->matrix->shape[1];
  gsize vectors = raw->workload->items;

  gv_raw_note (raw,
      vectors == 1 ? self->sgemv (BLAS_ROW_MAJOR, BLAS_AS_IS, rows, columns, 1,
                         self->matrix, 0, columns, raw->inputs[0], 0, 1, 0,
                         raw->output, 0, 1, raw->queues, NULL)
                   : self->sgemm (BLAS_ROW_MAJOR, BLAS_AS_IS, BLAS_TRANSPOSED,
                         vectors, rows, columns, 1, raw->inputs[0], 0, columns,
                         self->matrix, 0, columns, 0, raw->output, 0, rows,
                         raw->queues, NULL, self->scratch));
  gv_raw_note (raw, clFinish (raw->queues[0]));
  return gv_raw_succeeded (raw, error);
}

static gsize
check (GvContender *contender, GError **error)
{
  GvRaw *raw = (GvRaw *) contender;
  gsize size = gv_workload_output_size (raw->workload);
  g_autofree gpointer result = gv_raw_read_output (raw, size);

  return gv_raw_succeeded (raw, error)
      ? gv_workload_check (raw->workload, result, size, 0, error)
      : 0;
}

/* Without one, sgemm would allocate in every call. */
static void
add_scratch (ClBlast *self)
{
  GvRaw *raw = &self->raw;
  gsize rows = raw->workload->matrix->shape[0];
  gsize columns = raw->workload->matrix->shape[1];
  size_t size = 0;

  gv_raw_note (raw,
      self->scratch_size (BLAS_ROW_MAJOR, BLAS_AS_IS, BLAS_TRANSPOSED,
          raw->workload->items, rows, columns, 0, columns, 0, columns, 0, rows,
          raw->queues, &size));
  if (size > 0)
    self->scratch = gv_raw_buffer (raw, size, NULL);
}

GvContender *
gv_clblast_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  GvRaw *raw = gv_raw_new (sizeof (ClBlast), track, workload, error);
  ClBlast *self = (ClBlast *) raw;

  if (!raw)
    return NULL;
  if (!gv_peer_symbol (LIBRARY, "CLBlastSgemv", &self->sgemv, error) ||
      !gv_peer_symbol (
          LIBRARY, "CLBlastSgemmWithTempBuffer", &self->sgemm, error) ||
      !gv_peer_symbol (
          LIBRARY, "CLBlastSGemmTempBufferSize", &self->scratch_size, error)) {
    gv_contender_free (&raw->contender);
    return NULL;
  }

  /* So that no old NaN can meet beta. */
  g_autofree gpointer zeros = g_malloc0 (gv_workload_output_size (workload));

  raw->contender.run = run;
  raw->contender.check = check;
  raw->output = gv_raw_buffer (raw, gv_workload_output_size (workload), zeros);
  raw->inputs[0] = gv_raw_buffer (
      raw, gv_workload_input_size (workload), workload->inputs[0]->data);
  self->matrix = gv_raw_buffer (
      raw, gv_data_size (workload->matrix), workload->matrix->data);
  if (workload->items > 1)
    add_scratch (self);
  return gv_raw_finish (raw, error);
}
