#include "versus.h"

#include "measure/contenders.h"

static void
print_row (const GvVersusJob *job, const GvTiming *gpu, const GvTiming *cpu,
    const gchar *faster)
{
  g_print ("  %-22s %-16s", job->title, job->shape);
  if (!faster) {
    g_print (" FAILED on the %s: %s\n", gpu->error ? "GPU" : "CPU",
        (gpu->error ? gpu : cpu)->error->message);
    return;
  }

  g_autofree gchar *winner = g_ascii_strup (faster, -1);

  g_print (" %9.1f us %9.1f us  %s, %.2f x\n", gpu->median * 1e6,
      cpu->median * 1e6, winner,
      MAX (gpu->median, cpu->median) / MIN (gpu->median, cpu->median));
}

void
gv_versus_begin (const GvVersus *self)
{
  if (self->json)
    gv_json_begin_object (self->json, "host_to_host");
  else
    g_print ("\n  %-39s %12s %12s  %s\n", "From host to host, for each buffer",
        "this GPU", "backend=cpu", "faster");
}

gboolean
gv_versus_run (const GvVersus *self, const GvVersusJob *job)
{
  const GvContenderNew streams[] = {gv_element_stream_new, gv_cpu_stream_new};
  const GvContenderNew calls[] = {gv_element_call_new, gv_cpu_call_new};
  GvTiming timings[2], *gpu = &timings[0], *cpu = &timings[1];
  const gchar *faster = NULL;

  gv_race (self->gpu, job->workload, job->single ? calls : streams, 2,
      self->seconds, timings);
  if (!gpu->error && !cpu->error)
    faster = gpu->median < cpu->median ? "gpu" : "cpu";

  if (self->json) {
    gv_json_begin_object (self->json, job->name);
    gv_json_string (self->json, "shape", job->shape);
    gv_timing_to_json (gpu, self->json, "gpu");
    gv_timing_to_json (cpu, self->json, "cpu");
    gv_json_string (self->json, "faster", faster);
    gv_json_end (self->json);
  } else {
    print_row (job, gpu, cpu, faster);
  }
  gv_timing_clear (gpu);
  gv_timing_clear (cpu);
  return faster != NULL;
}

void
gv_versus_end (const GvVersus *self)
{
  if (self->json)
    gv_json_end (self->json);
  else
    g_print ("\n");
}

const gchar *
gv_versus_obstacle (const GvInventory *inventory, gint only)
{
  const gchar *obstacle = "there is no usable GPU, so the CPU runs every job; "
                          "'gpuvec devices' says why";

  for (guint i = 0; i < inventory->devices->len; i++) {
    const GvDeviceInfo *info =
        &g_array_index (inventory->devices, GvDeviceInfo, i);

    if (info->type != GV_DEVICE_GPU || info->problem[0])
      continue;
    if (only == -1 || (guint) only == i)
      return NULL;
    obstacle = "--device names no usable GPU; leave it out";
  }
  return obstacle;
}
