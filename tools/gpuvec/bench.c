/* gpuvec bench: each device beside its own limits, and each GPU beside the CPU.
 */
#include "commands.h"
#include "import/trials.h"
#include "measure/contenders.h"
#include "versus.h"

#include <math.h>
#include <stdlib.h>

#define MIB ((gsize) 1 << 20)
#define SECONDS_EACH 0.25
#define QUICK_SECONDS_EACH 0.005
/* A large job should hide the launch and outgrow the caches. */
#define LARGE_JOB_SECONDS 0.002
#define PROBE_SIZE (32 * MIB)
/* In the place of the large size, this gives the buffers of a usual stream. */
#define USUAL_SIZE (32 * MIB)
#define TIMED_FRAMES 192
#define QUICK_TIMED_FRAMES 16

typedef enum {
  SHAPE_BYTES, /* the device's large size */
  SHAPE_BUFFER, /* a typical large buffer */
  SHAPE_SMALL,
  SHAPE_FRAME,
  SHAPE_LETTERBOX,
  SHAPE_ONE_VECTOR,
  SHAPE_NARROW_BATCH,
  SHAPE_WIDE_BATCH,
} Shape;

typedef struct {
  const gchar *name, *title;
  const gchar *kind;
  Shape shape;
  GvContenderNew product;
  const gchar *limit_name;
  GvContenderNew limit; /* NULL if arithmetic bounds the job */
} Job;

static const Job jobs[] = {
    {"addinc", "addinc on i32", "addinc", SHAPE_BYTES, gv_resident_new, "copy",
        gv_limit_copy_new},
    {"clip", "gain, offset, clip", "clip", SHAPE_BYTES, gv_resident_new, "copy",
        gv_limit_copy_new},
    {"flatfield", "dark and flat field", "flatfield", SHAPE_FRAME,
        gv_resident_new, "copy", gv_limit_copy_new},
    {"colour", "colour matrix", "colour", SHAPE_FRAME, gv_resident_new, "copy",
        gv_limit_copy_new},
    {"planar", "RGB to planar f32", "planar", SHAPE_FRAME, gv_resident_new,
        "copy", gv_limit_copy_new},
    {"letterbox", "NV12 to letterbox", "letterbox", SHAPE_LETTERBOX,
        gv_resident_new, "copy", gv_limit_copy_new},
    {"sgemv-one", "sgemv", "sgemv", SHAPE_ONE_VECTOR, gv_resident_new, "copy",
        gv_limit_copy_new},
    {"sgemv-narrow", "sgemv", "sgemv", SHAPE_NARROW_BATCH, gv_resident_new},
    {"sgemv-wide", "sgemv", "sgemv", SHAPE_WIDE_BATCH, gv_resident_new},
    {"stream", "addinc, host to host", "addinc", SHAPE_BUFFER,
        gv_element_stream_new, "bus", gv_limit_bus_new},
    {"latency", "one buffer, in to out", "addinc", SHAPE_SMALL,
        gv_element_call_new, "launch", gv_limit_launch_new},
};

typedef struct {
  GvTrack track;
  gsize large; /* bytes */
  gdouble seconds;
  GvJson *json; /* NULL to print text */
  const gchar *only; /* a part of the titles of the jobs to run, or NULL */
  GvImportTrials imports;
} Bench;

/* Sets @sizes, and returns them in words. */
static gchar *
fit_shape (Shape shape, gsize large, gsize sizes[GV_WORKLOAD_SIZES])
{
  gsize scale = (gsize) sqrt ((gdouble) large / (16 * 9 * 16));

  switch (shape) {
    case SHAPE_BYTES:
    case SHAPE_BUFFER:
    case SHAPE_SMALL:
      sizes[0] = shape == SHAPE_SMALL ? 4096
          : shape == SHAPE_BUFFER     ? MIN (large, 16 * MIB)
                                      : large;
      return g_format_size_full (sizes[0], G_FORMAT_SIZE_IEC_UNITS);
    case SHAPE_FRAME:
      /* 1080p, 4K or 8K where there is room for them. */
      scale = scale >= 480 ? 480 : scale >= 240 ? 240 : MIN (scale, 120);
      sizes[0] = 16 * scale;
      sizes[1] = 9 * scale;
      return g_strdup_printf ("%zux%zu", sizes[0], sizes[1]);
    case SHAPE_LETTERBOX:
      /* 1080p to a detector's 640 x 640, or a fifth of each side. */
      scale = large >= USUAL_SIZE ? 5 : 1;
      sizes[0] = 384 * scale;
      sizes[1] = 216 * scale;
      sizes[2] = 128 * scale;
      return g_strdup_printf ("%zux%zu to %zu", sizes[0], sizes[1], sizes[2]);
    case SHAPE_ONE_VECTOR:
      sizes[1] = 4096;
      sizes[0] = large / sizeof (gfloat) / sizes[1];
      sizes[2] = 1;
      break;
    case SHAPE_NARROW_BATCH:
      sizes[0] = sizes[1] = 64;
      sizes[2] = large / 2048;
      break;
    case SHAPE_WIDE_BATCH:
      sizes[0] = sizes[1] = 1024;
      sizes[2] = large / (MIB / 8);
      break;
  }
  return g_strdup_printf ("%zux%zu, %zu", sizes[0], sizes[1], sizes[2]);
}

static void
print_row (const Job *job, const gchar *shape, gdouble bytes, gdouble flops,
    const GvTiming *product, const GvTiming *limit)
{
  const GError *error =
      product->error || !limit ? product->error : limit->error;

  g_print ("  %-22s %-16s", job->title, shape);
  if (error) {
    g_print (" FAILED: %s\n", error->message);
    return;
  }
  g_print (" %9.1f us", product->median * 1e6);
  if (job->shape == SHAPE_SMALL)
    g_print ("%16s", "");
  else
    g_print (" %7.1f %-7s", (limit ? bytes : flops) / product->median * 1e-9,
        limit ? "GB/s" : "GFLOP/s");
  if (limit)
    g_print (" %3.0f%% of %s (%.1f us)", 100 * limit->median / product->median,
        job->limit_name, limit->median * 1e6);
  g_print ("\n");
}

static gboolean
run_job (const Bench *bench, const Job *job, GError **error)
{
  gsize sizes[GV_WORKLOAD_SIZES] = {0};
  g_autofree gchar *shape = fit_shape (job->shape, bench->large, sizes);
  g_autoptr (GvWorkload) workload = gv_workload_new (job->kind, sizes, error);
  const GvContenderNew contenders[] = {job->product, job->limit};
  gboolean has_limit = job->limit &&
      !(job->shape == SHAPE_SMALL && gv_device_is_host (bench->track.device));
  GvTiming timings[2] = {0};

  if (!workload)
    return FALSE;
  gv_race (&bench->track, workload, contenders, has_limit ? 2 : 1,
      bench->seconds, timings);

  gsize bytes = job->product == gv_resident_new
      ? gv_workload_traffic (workload)
      : gv_workload_input_size (workload);
  gsize flops = workload->matrix ? 2 * sizes[0] * sizes[1] * sizes[2] : 0;

  if (bench->json) {
    gv_json_begin_object (bench->json, job->name);
    gv_json_string (bench->json, "shape", shape);
    gv_json_integer (bench->json, "bytes", bytes);
    if (flops)
      gv_json_integer (bench->json, "flops", flops);
    gv_timing_to_json (&timings[0], bench->json, "product");
    if (has_limit)
      gv_timing_to_json (&timings[1], bench->json, job->limit_name);
    gv_json_end (bench->json);
  } else {
    print_row (job, shape, (gdouble) bytes, (gdouble) flops, &timings[0],
        has_limit ? &timings[1] : NULL);
  }

  gboolean right = !timings[0].error && !timings[1].error;

  gv_timing_clear (&timings[0]);
  gv_timing_clear (&timings[1]);
  return right;
}

static gboolean
compare_job (
    const Bench *bench, const GvVersus *versus, const Job *job, GError **error)
{
  const gsize usual = MIN (bench->large, USUAL_SIZE);
  gsize sizes[GV_WORKLOAD_SIZES] = {0};
  g_autofree gchar *shape = fit_shape (
      job->shape, job->shape == SHAPE_BYTES ? usual / 8 : usual, sizes);
  g_autoptr (GvWorkload) workload = gv_workload_new (job->kind, sizes, error);

  return workload &&
      gv_versus_run (versus,
          &(GvVersusJob){job->name, job->title, shape, workload,
              .single = job->product == gv_element_call_new});
}

/* Times a copy, and sizes the large jobs by it. */
static gboolean
fit_to_device (Bench *bench, GError **error)
{
  const GvLimits *limits = &gv_device_info (bench->track.device)->limits;
  guint64 room = MIN (limits->max_allocation, limits->global_memory / 32);
  const gsize sizes[GV_WORKLOAD_SIZES] = {MIN (PROBE_SIZE, room)};
  const GvContenderNew copy = gv_limit_copy_new;
  g_autoptr (GvWorkload) workload = gv_workload_new ("addinc", sizes, error);
  GvTiming timing;

  if (!workload)
    return FALSE;
  gv_race (&bench->track, workload, &copy, 1, 0, &timing);
  if (timing.error) {
    g_propagate_error (error, timing.error);
    return FALSE;
  }

  gdouble wanted = (gdouble) sizes[0] * LARGE_JOB_SECONDS / timing.best;

  bench->large = 64 * MIB;
  while ((gdouble) bench->large < wanted && bench->large < 512 * MIB)
    bench->large *= 2;
  while (bench->large > room && bench->large > MIB)
    bench->large /= 2;
  return TRUE;
}

static gboolean
has_jobs (const Bench *bench)
{
  for (gsize i = 0; i < G_N_ELEMENTS (jobs); i++) {
    if (gpuvec_is_chosen (jobs[i].title, bench->only))
      return TRUE;
  }
  return FALSE;
}

static gboolean
run_jobs (const Bench *bench, GError **error)
{
  gboolean right = TRUE;

  for (gsize i = 0; i < G_N_ELEMENTS (jobs) && !*error; i++) {
    if (gpuvec_is_chosen (jobs[i].title, bench->only))
      right &= run_job (bench, &jobs[i], error);
  }
  return right;
}

static gboolean
compare_jobs (const Bench *bench, GError **error)
{
  const GvVersus versus = {&bench->track, bench->seconds, bench->json};
  gboolean right = TRUE;

  gv_versus_begin (&versus);
  for (gsize i = 0; i < G_N_ELEMENTS (jobs) && !*error; i++) {
    if (gpuvec_is_chosen (jobs[i].title, bench->only))
      right &= compare_job (bench, &versus, &jobs[i], error);
  }
  gv_versus_end (&versus);
  return right;
}

static gboolean
measure_device (Bench bench, GError **error)
{
  const gboolean wanted = has_jobs (&bench);
  g_autoptr (GvDevice) device =
      wanted ? gv_request_open (&bench.track.request, NULL, error) : NULL;

  bench.track.device = device;
  const gboolean ready =
      device && (bench.large > 0 || fit_to_device (&bench, error));

  if (bench.json)
    gv_json_begin_object (bench.json, "jobs");
  gboolean right = ready ? run_jobs (&bench, error) : !wanted;

  if (bench.json)
    gv_json_end (bench.json);
  if (ready && !*error && gv_device_info (device)->type == GV_DEVICE_GPU)
    right &= compare_jobs (&bench, error);
  return right;
}

static gboolean
bench_device (Bench bench, const GvDeviceInfo *info, guint index)
{
  g_autofree gchar *number = g_strdup_printf ("%u", index);
  g_autoptr (GError) error = NULL;
  GvJson *json = bench.json;

  if (json) {
    gv_json_begin_object (json, NULL);
    gv_json_integer (json, "index", index);
    gv_json_string (json, "backend", info->backend->name);
    gv_json_string (json, "name", info->name);
  } else {
    g_print ("device %u: %s (%s)\n", index, info->name, info->backend->name);
  }

  bench.track.request.device = number;
  gboolean right = measure_device (bench, &error);

  if (!error)
    right &= gv_import_trials_run (&bench.imports, info, index);
  if (json) {
    gv_json_string (json, "error", error ? error->message : NULL);
    gv_json_boolean (json, "ok", right);
    gv_json_end (json);
  } else if (error) {
    g_print ("  FAILED: %s\n", error->message);
  }
  return right;
}

static gboolean
bench_devices (Bench bench, gint only)
{
  g_autoptr (GvInventory) inventory = gv_inventory_new ();
  const gchar *obstacle = gv_versus_obstacle (inventory, only);
  gboolean right = TRUE, found = FALSE;

  if (bench.json) {
    gv_json_string (bench.json, "not_compared", obstacle);
    gv_json_begin_array (bench.json, "devices");
  }
  for (guint i = 0; i < inventory->devices->len; i++) {
    const GvDeviceInfo *info =
        &g_array_index (inventory->devices, GvDeviceInfo, i);

    if (only == -1 ? !info->problem[0] : (guint) only == i) {
      found = TRUE;
      right &= bench_device (bench, info, i);
    }
  }
  if (!found)
    g_printerr ("gpuvec bench: there is no device %d; 'gpuvec devices' lists "
                "them\n",
        only);
  else if (obstacle && !bench.json && has_jobs (&bench))
    g_print ("GPU and CPU are not compared: %s\n", obstacle);
  return right && found;
}

static void
print_nothing (const gchar *format, ...)
{
}

int
gpuvec_bench (int argc, char **argv)
{
  gboolean as_json = FALSE, quick = FALSE;
  gint only = -1;
  g_autofree gchar *part = NULL;
  const GOptionEntry entries[] = {
      {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL},
      {"device", 0, 0, G_OPTION_ARG_INT, &only,
          "Only this device from 'gpuvec devices'", "INDEX"},
      {"only", 0, 0, G_OPTION_ARG_STRING, &part,
          "Only the jobs with this in their title, such as 'import'", "TEXT"},
      {"quick", 0, 0, G_OPTION_ARG_NONE, &quick,
          "Small jobs and short runs: the figures mean little", NULL},
      {NULL},
  };
  g_autoptr (GError) error = NULL;

  if (!gpuvec_parse_options (argc, argv,
          "Measures each device beside its own limits, says for each job "
          "whether a GPU or the CPU is faster, and checks every result.",
          entries))
    return GPUVEC_EXIT_USAGE;
  if (!gv_contenders_init (&error)) {
    g_printerr ("gpuvec bench: %s\n", error->message);
    return EXIT_FAILURE;
  }

  g_autoptr (GvJson) json = gv_json_new ();
  const Bench bench = {.large = quick ? MIB : 0,
      .seconds = quick ? QUICK_SECONDS_EACH : SECONDS_EACH,
      .json = as_json ? json : NULL,
      .only = part,
      .imports = {.only = part,
          .small = quick,
          .large = !quick,
          .timed = quick ? QUICK_TIMED_FRAMES : TIMED_FRAMES,
          .print = as_json ? print_nothing : g_print,
          .json = json}};

  if (!has_jobs (&bench) && !gv_import_trials_match (&bench.imports)) {
    g_printerr ("gpuvec bench: no job has '%s' in its title\n", part);
    return GPUVEC_EXIT_USAGE;
  }

  gboolean right = bench_devices (bench, only);

  if (as_json)
    gv_json_print (json);
  return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
