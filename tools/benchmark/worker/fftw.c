/* A log-mel from the best libraries, on one thread: FFTW with a measured plan,
 * OpenBLAS and libmvec, with C loops between them. */
#include "blas.h"
#include "loops.h"
#include "measure/signals.h"
#include "peers.h"

#define FFTW "libfftw3f.so.3"
#define FFTW_MEASURE 0

typedef struct {
  GvContender contender;
  GvLoopData data; /* whose @values are the result */
  gsize frames;
  gfloat window[GV_MEL_FRAME];
  gfloat *samples, *windowed, *spectra, *powers;
  gpointer plan;

  gpointer (*new_plan) (int rank, const int *sizes, int count, float *in,
      const int *in_sizes, int in_stride, int in_distance, float *out,
      const int *out_sizes, int out_stride, int out_distance, unsigned flags);
  void (*execute) (gpointer plan);
  void (*destroy_plan) (gpointer plan);
  GvSgemm sgemm;
} Fftw;

static gboolean
run (GvContender *contender, guint count, GError **error)
{
  Fftw *self = (Fftw *) contender;

  gv_loop_frames (self->windowed, self->samples, self->window, self->frames);
  self->execute (self->plan);
  gv_loop_powers (self->powers, self->spectra, self->frames * GV_MEL_BINS);
  self->sgemm (BLAS_ROW_MAJOR, BLAS_AS_IS, BLAS_TRANSPOSED, (int) self->frames,
      GV_MEL_BANDS, GV_MEL_BINS, 1, self->powers, GV_MEL_BINS,
      self->data.workload->matrix->data, GV_MEL_BINS, 0, self->data.values,
      GV_MEL_BANDS);
  gv_loop_floored_log (&self->data);
  return TRUE;
}

static gsize
check (GvContender *contender, GError **error)
{
  const GvLoopData *data = &((Fftw *) contender)->data;

  return gv_workload_check (data->workload, data->values,
      gv_workload_output_size (data->workload), 0, error);
}

static void
clear (GvContender *contender)
{
  Fftw *self = (Fftw *) contender;

  if (self->plan)
    self->destroy_plan (self->plan);
  g_aligned_free (self->samples);
  g_aligned_free (self->windowed);
  g_aligned_free (self->spectra);
  g_aligned_free (self->powers);
  g_aligned_free (self->data.values);
}

static gfloat *
new_floats (gsize count)
{
  return g_aligned_alloc0 (count, sizeof (gfloat), GV_ALIGNMENT);
}

static gboolean
load_libraries (Fftw *self, GError **error)
{
  const gchar *version;

  if (!gv_plain_c_is_supported (error) ||
      !gv_peer_symbol (FFTW, "fftwf_version", &version, error) ||
      !gv_peer_symbol (
          FFTW, "fftwf_plan_many_dft_r2c", &self->new_plan, error) ||
      !gv_peer_symbol (FFTW, "fftwf_execute", &self->execute, error) ||
      !gv_peer_symbol (
          FFTW, "fftwf_destroy_plan", &self->destroy_plan, error) ||
      !gv_peer_symbol (
          "libmvec.so.1", "_ZGVdN8v_log10f", &self->data.function, error) ||
      !gv_openblas_load (&self->sgemm, error))
    return FALSE;
  self->contender.version = g_strdup (version);
  return TRUE;
}

GvContender *
gv_fftw_new (const GvTrack *track, const GvWorkload *workload, GError **error)
{
  Fftw *self = g_new0 (Fftw, 1);
  g_autoptr (GvContender) contender = &self->contender;
  const gsize frames = workload->items / GV_MEL_HOP;

  *contender = (GvContender){.run = run, .check = check, .clear = clear};
  if (!load_libraries (self, error))
    return NULL;
  self->frames = frames;
  self->data.workload = workload;
  self->data.values = new_floats (workload->output_count);
  self->samples = new_floats (GV_MEL_LEAD + workload->items);
  self->windowed = new_floats (frames * GV_MEL_FRAME);
  self->spectra = new_floats (frames * GV_MEL_BINS * 2);
  self->powers = new_floats (frames * GV_MEL_BINS);
  for (gsize i = 0; i < GV_MEL_FRAME; i++)
    self->window[i] = (gfloat) gv_mel_window (i);
  for (gsize i = 0; i < GV_MEL_LEAD + workload->items; i++)
    self->samples[i] = gv_mel_sample (workload, i);
  self->plan = self->new_plan (1, (const int[]){GV_MEL_FRAME}, (int) frames,
      self->windowed, NULL, 1, GV_MEL_FRAME, self->spectra, NULL, 1,
      GV_MEL_BINS, FFTW_MEASURE);
  if (self->plan)
    return g_steal_pointer (&contender);
  gv_fail (error, GV_ERROR_DEVICE, "FFTW made no plan");
  return NULL;
}
