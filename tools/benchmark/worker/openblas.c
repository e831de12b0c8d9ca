/* OpenBLAS on one thread: the bare call, without GStreamer around it. */
#include "blas.h"
#include "peers.h"

#include <string.h>

#define LIBRARY "libopenblas.so.0"

typedef struct {
  GvContender contender;
  const GvWorkload *workload;
  gfloat *matrix, *input, *output;
  void (*sgemv) (int order, int transpose, int m, int n, float alpha,
      const float *a, int lda, const float *x, int incx, float beta, float *y,
      int incy);
  GvSgemm sgemm;
} OpenBlas;

static gboolean
run (GvContender *contender, guint count, GError **error)
{
  OpenBlas *self = (OpenBlas *) contender;
  int rows = (int) self->workload->matrix->shape[0];
  int columns = (int) self->workload->matrix->shape[1];
  int vectors = (int) self->workload->items;

  if (vectors == 1)
    self->sgemv (BLAS_ROW_MAJOR, BLAS_AS_IS, rows, columns, 1, self->matrix,
        columns, self->input, 1, 0, self->output, 1);
  else
    self->sgemm (BLAS_ROW_MAJOR, BLAS_AS_IS, BLAS_TRANSPOSED, vectors, rows,
        columns, 1, self->input, columns, self->matrix, columns, 0,
        self->output, rows);
  return TRUE;
}

static gsize
check (GvContender *contender, GError **error)
{
  OpenBlas *self = (OpenBlas *) contender;

  return gv_workload_check (self->workload, self->output,
      gv_workload_output_size (self->workload), 0, error);
}

static void
clear (GvContender *contender)
{
  OpenBlas *self = (OpenBlas *) contender;

  g_aligned_free (self->matrix);
  g_aligned_free (self->input);
  g_aligned_free (self->output);
}

/* On a cache line, as the product's memory is. */
static gfloat *
aligned_copy (const GvArray *array)
{
  return memcpy (g_aligned_alloc (array->count, sizeof (gfloat), GV_ALIGNMENT),
      array->data, array->count * sizeof (gfloat));
}

gboolean
gv_openblas_load (GvSgemm *sgemm, GError **error)
{
  void (*set_threads) (int count);

  if (!gv_peer_symbol (LIBRARY, "cblas_sgemm", sgemm, error) ||
      !gv_peer_symbol (
          LIBRARY, "openblas_set_num_threads", &set_threads, error))
    return FALSE;
  set_threads (1);
  return TRUE;
}

GvContender *
gv_openblas_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  OpenBlas *self = g_new0 (OpenBlas, 1);
  g_autoptr (GvContender) contender = &self->contender;
  const char *(*get_config) (void);

  *contender = (GvContender){.run = run, .check = check, .clear = clear};
  if (!gv_peer_symbol (LIBRARY, "cblas_sgemv", &self->sgemv, error) ||
      !gv_peer_symbol (LIBRARY, "openblas_get_config", &get_config, error) ||
      !gv_openblas_load (&self->sgemm, error))
    return NULL;
  contender->version = g_strdup (get_config ());
  self->workload = workload;
  self->matrix = aligned_copy (workload->matrix);
  self->input = aligned_copy (workload->inputs[0]);
  self->output =
      g_aligned_alloc0 (workload->output_count, sizeof (gfloat), GV_ALIGNMENT);
  return g_steal_pointer (&contender);
}
