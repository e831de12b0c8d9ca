/* The loops of loops.c as contenders: the bare call on a freshly filled input.
 */
#include "loops.h"
#include "peers.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  const gchar *kind;
  void (*run) (const GvLoopData *data);
  gboolean in_place;
  const gchar *libmvec_symbol;
} Loop;

static const Loop loops[] = {
    {"addinc", gv_loop_addinc, TRUE},
    {"add-u8", gv_loop_add_u8, TRUE},
    {"flatfield", gv_loop_flatfield, TRUE},
    {"gamma", gv_loop_table, TRUE},
    {"sigmoid", gv_loop_sigmoid, TRUE, "_ZGVdN8v_expf"},
    {"tanh", gv_loop_tanh, TRUE, "_ZGVdN8v_tanhf"},
    {"softmax", gv_loop_softmax, TRUE, "_ZGVdN8v_expf"},
    {"argmax", gv_loop_argmax, FALSE},
    {"planar", gv_loop_planar, FALSE},
    {"channels", gv_loop_downmix, FALSE},
};

typedef struct {
  GvContender contender;
  const Loop *loop;
  GvLoopData data;
} PlainC;

static gboolean
prepare (GvContender *contender, GError **error)
{
  GvLoopData *data = &((PlainC *) contender)->data;

  memcpy (data->values, data->workload->inputs[0]->data,
      gv_workload_input_size (data->workload));
  return TRUE;
}

static gboolean
run (GvContender *contender, guint count, GError **error)
{
  PlainC *self = (PlainC *) contender;

  self->loop->run (&self->data);
  return TRUE;
}

static gsize
check (GvContender *contender, GError **error)
{
  PlainC *self = (PlainC *) contender;
  const GvLoopData *data = &self->data;

  return gv_workload_check (data->workload,
      self->loop->in_place ? data->values : data->output,
      gv_workload_output_size (data->workload), 0, error);
}

static void
clear (GvContender *contender)
{
  PlainC *self = (PlainC *) contender;

  g_aligned_free (self->data.values);
  g_aligned_free (self->data.output);
}

static const Loop *
find_loop (const GvWorkload *workload)
{
  const GvArray *matrix = workload->matrix;

  if (matrix && (matrix->shape[0] != 2 || matrix->shape[1] != 6))
    return NULL;
  if (g_str_equal (workload->kind, "softmax") &&
      workload->inputs[0]->shape[1] % GV_LOOP_LANES != 0)
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (loops); i++) {
    if (g_str_equal (workload->kind, loops[i].kind))
      return &loops[i];
  }
  return NULL;
}

static void
tabulate_gamma (guint8 table[256])
{
  for (guint level = 0; level < 256; level++) {
    gfloat unit = (gfloat) level * (gfloat) (1 / 255.0);

    table[level] =
        (guint8) rintf (powf (unit, (gfloat) (1 / GV_WORKLOAD_GAMMA)) * 255);
  }
}

static gchar *
libc_version (void)
{
  gchar text[64] = "";

  confstr (_CS_GNU_LIBC_VERSION, text, sizeof text);
  return g_strdup (text);
}

/* In whole cache lines, and so in whole vectors. */
static gpointer
allocate (gsize size)
{
  return g_aligned_alloc0 (size / GV_ALIGNMENT + 1, GV_ALIGNMENT, GV_ALIGNMENT);
}

gboolean
gv_plain_c_is_supported (GError **error)
{
  return (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("fma")) ||
      gv_fail (error, GV_ERROR_NO_DEVICE, "the processor lacks AVX2 or FMA");
}

GvContender *
gv_plain_c_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  const Loop *loop = find_loop (workload);

  if (!loop) {
    gv_fail (error, GV_ERROR_SETTINGS, "no C loop does this %s workload",
        workload->kind);
    return NULL;
  }
  if (!gv_plain_c_is_supported (error))
    return NULL;

  PlainC *self = g_new0 (PlainC, 1);
  g_autoptr (GvContender) contender = &self->contender;

  *contender = (GvContender){
      .prepare = prepare, .run = run, .check = check, .clear = clear};
  if (loop->libmvec_symbol &&
      !gv_peer_symbol (
          "libmvec.so.1", loop->libmvec_symbol, &self->data.function, error))
    return NULL;
  contender->version =
      loop->libmvec_symbol ? libc_version () : g_strdup (GV_WORKER_COMPILER);
  self->loop = loop;
  self->data.workload = workload;
  self->data.values = allocate (gv_workload_input_size (workload));
  if (!loop->in_place)
    self->data.output = allocate (gv_workload_output_size (workload));
  if (loop->run == gv_loop_table)
    tabulate_gamma (self->data.table);
  return g_steal_pointer (&contender);
}
