#include "workload.h"

#include "data.h"
#include "kinds.h"

#include <glib/gstdio.h>
#include <math.h>

/* The most terms of a matrix product that one check sums. */
#define CHECK_TERMS ((gsize) 1 << 27)
/* The fewest values that are worth a thread of a check. */
#define VALUES_FOR_A_THREAD 65536

static gboolean
save_arrays (const GvWorkload *self, const gchar *name, GvArray *const *arrays,
    guint count, GError **error)
{
  for (guint i = 0; i < count; i++) {
    g_autofree gchar *path =
        g_strdup_printf ("%s/%s%u.npy", self->folder, name, i);

    if (!gv_data_save_npy (arrays[i], path, error))
      return FALSE;
  }
  return TRUE;
}

GvWorkload *
gv_workload_new (
    const gchar *kind, const gsize sizes[GV_WORKLOAD_SIZES], GError **error)
{
  g_autoptr (GvWorkload) self = g_new0 (GvWorkload, 1);

  self->folder = g_dir_make_tmp ("gpuvec-XXXXXX", error);
  if (!self->folder || !gv_workload_define (self, kind, sizes, error) ||
      !save_arrays (self, "operand", self->operands, self->n_operands, error))
    return NULL;
  return g_steal_pointer (&self);
}

static void
remove_folder (const gchar *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const gchar *name;

  while (dir && (name = g_dir_read_name (dir))) {
    g_autofree gchar *path = g_build_filename (folder, name, NULL);

    g_remove (path);
  }
  g_rmdir (folder);
}

void
gv_workload_free (GvWorkload *self)
{
  if (self->folder)
    remove_folder (self->folder);
  for (guint i = 0; i < self->n_inputs; i++)
    g_clear_pointer (&self->inputs[i], gv_array_unref);
  for (guint i = 0; i < self->n_operands; i++)
    gv_array_unref (self->operands[i]);
  g_free (self->folder);
  g_free (self->op);
  g_free (self->caps);
  g_free (self->totals);
  g_free (self);
}

gboolean
gv_workload_save_inputs (const GvWorkload *self, GError **error)
{
  return save_arrays (self, "input", self->inputs, self->n_inputs, error);
}

gsize
gv_workload_input_size (const GvWorkload *self)
{
  return gv_data_size (self->inputs[0]);
}

gsize
gv_workload_output_size (const GvWorkload *self)
{
  return self->output_count * gv_types[self->output_type].size;
}

gsize
gv_workload_traffic (const GvWorkload *self)
{
  gsize bytes = self->n_inputs * gv_workload_input_size (self) +
      gv_workload_output_size (self);

  for (guint i = 0; i < self->n_operands; i++)
    bytes += gv_data_size (self->operands[i]);
  return bytes;
}

static gboolean
share_a_factor (gsize a, gsize b)
{
  while (b != 0) {
    gsize rest = a % b;

    a = b;
    b = rest;
  }
  return a != 1;
}

static gsize
sample_step (const GvWorkload *self)
{
  if (!self->matrix)
    return 1;

  gsize terms = self->matrix->count / self->matrix->shape[0];
  gsize step = self->output_count * terms / CHECK_TERMS + 1;

  /* So that the sample meets every row, and every place in a tile. */
  while (share_a_factor (step, 2 * self->matrix->shape[0]))
    step++;
  return step;
}

/* The values from @first to before @end, @step apart. */
typedef struct {
  const GvWorkload *workload;
  const GvArray *result;
  gdouble slack;
  gsize first, end, step;
  GThread *thread;
} Part;

/* Returns a GError, or NULL. */
static gpointer
check_part (gpointer data)
{
  const Part *part = data;
  GError *error = NULL;

  for (gsize i = part->first; i < part->end && !error; i += part->step) {
    gdouble tolerance = 0, value = gv_array_real (part->result, i);
    gdouble right = part->workload->expect (part->workload, i, &tolerance);

    if (!(fabs (value - right) <= tolerance + part->slack))
      gv_fail (&error, GV_ERROR_DEVICE,
          "wrong result: value %zu is %.10g instead of %.10g", i, value, right);
  }
  return error;
}

gsize
gv_workload_check (const GvWorkload *self, gconstpointer output, gsize size,
    gdouble slack, GError **error)
{
  if (size != gv_workload_output_size (self)) {
    gv_fail (error, GV_ERROR_DEVICE, "wrong result: %zu bytes instead of %zu",
        size, gv_workload_output_size (self));
    return 0;
  }

  const GvArray result = {.type = self->output_type,
      .count = self->output_count,
      .data = (gpointer) output};
  /* The sample ends on the last value, where partial tiles are. */
  const gsize step = sample_step (self), first = (result.count - 1) % step;
  const gsize count = (result.count - 1) / step + 1;
  const gsize n_parts =
      MIN (count / VALUES_FOR_A_THREAD + 1, g_get_num_processors ());
  g_autofree Part *parts = g_new (Part, n_parts);
  gsize checked = count;

  for (gsize i = 0; i < n_parts; i++) {
    parts[i] = (Part){self, &result, slack, first + count * i / n_parts * step,
        first + count * (i + 1) / n_parts * step, step};
    if (i > 0)
      parts[i].thread = g_thread_new ("check", check_part, &parts[i]);
  }
  for (gsize i = 0; i < n_parts; i++) {
    GError *problem =
        i > 0 ? g_thread_join (parts[i].thread) : check_part (&parts[i]);

    if (problem) {
      g_propagate_error (checked ? error : NULL, problem);
      checked = 0;
    }
  }
  return checked;
}
