/* gpuvec-worker BACKEND [DEVICE]: measures on one device for the benchmark's
 * script. It describes the device, then answers each line of its input with a
 * line of JSON, which has an "error" if the request failed. The CPU back end
 * has one thread, unless a contender says otherwise.
 *
 *   load KIND SIZE...      makes a workload with new random data
 *   race SECONDS NAME...   times contenders on it, and checks their results
 *   share SECONDS NAME...  the same, but after each round it gives a "turn" of
 *                          some seconds to the script, until a line comes
 *   soak COUNT NAME        runs one contender long, and watches the memory
 *   save                   writes the inputs, for peers outside the worker
 *   check FILE SLACK       checks the result of such a peer
 */
#include "measure/contenders.h"
#include "peers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_CONTENDERS 8
#define SOAK_READINGS 10

typedef struct {
  GvTrack track;
  GvWorkload *workload;
} Worker;

#ifdef GV_WORKER_HAS_OPENCL
#define IF_OPENCL(peer) peer
#else
#define IF_OPENCL(peer) lacks_opencl

static GvContender *
lacks_opencl (const GvTrack *track, const GvWorkload *workload, GError **error)
{
  gv_fail (error, GV_ERROR_NO_DEVICE, "the worker was built without libOpenCL");
  return NULL;
}
#endif

#ifdef GV_WORKER_HAS_LOOPS
#define IF_LOOPS(peer) peer
#else
#define IF_LOOPS(peer) lacks_loops

static GvContender *
lacks_loops (const GvTrack *track, const GvWorkload *workload, GError **error)
{
  gv_fail (error, GV_ERROR_NO_DEVICE, "the C loops are built only for x86-64");
  return NULL;
}
#endif

static GvContender *
two_threads_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  return gv_element_call_new (
      &(GvTrack){track->request, track->device, 2}, workload, error);
}

static const struct {
  const gchar *name;
  GvContenderNew new;
  const gchar *kinds; /* of workload that it can do; NULL for all */
} contenders[] = {
    {"call", gv_element_call_new},
    {"stream", gv_element_stream_new},
    {"resident", gv_resident_new},
    {"two-threads", two_threads_new},
    {"default-threads", gv_cpu_call_new},
    {"cpu", gv_cpu_stream_new},
    {"audiomixmatrix", gv_audiomixmatrix_new, "channels"},
    {"audioconvert", gv_audioconvert_new, "channels"},
    {"volume", gv_volume_new, "gain-f32 gain-s16 fade-f32 fade-s16"},
    {"audiomixer", gv_audiomixer_new, "sum sum-live"},
    {"audiofirfilter", gv_audiofirfilter_new, "beams"},
    {"videoconvertscale", gv_videoconvertscale_new, "letterbox"},
    {"videoconvert", gv_videoconvert_new, "nv12"},
    {"bayer2rgb", gv_bayer2rgb_new, "demosaic"},
    {"openblas", gv_openblas_new, "sgemv channels"},
    {"c", IF_LOOPS (gv_plain_c_new),
        "addinc add-u8 flatfield planar channels softmax argmax"},
    {"table", IF_LOOPS (gv_plain_c_new), "gamma"},
    {"libmvec", IF_LOOPS (gv_plain_c_new), "sigmoid tanh"},
    {"libyuv", IF_LOOPS (gv_libyuv_new), "letterbox nv12"},
    {"fftw", IF_LOOPS (gv_fftw_new), "logmel"},
    {"clblast", IF_OPENCL (gv_clblast_new), "sgemv channels"},
    {"copy", IF_OPENCL (gv_raw_copy_new)},
    {"bus", IF_OPENCL (gv_raw_bus_new), "addinc mix"},
    {"plain", IF_OPENCL (gv_raw_plain_new), "addinc"},
    {"pinned", IF_OPENCL (gv_raw_pinned_new), "addinc"},
};

static GvContenderNew
find_contender (const Worker *worker, const gchar *name, GError **error)
{
  const gchar *kind = worker->workload->kind;

  for (gsize i = 0; i < G_N_ELEMENTS (contenders); i++) {
    if (g_str_equal (name, contenders[i].name) &&
        (!contenders[i].kinds || strstr (contenders[i].kinds, kind)))
      return contenders[i].new;
  }
  gv_fail (error, GV_ERROR_SETTINGS, "no contender %s does %s", name, kind);
  return NULL;
}

static gboolean
load (Worker *worker, gchar **words, GvJson *reply, GError **error)
{
  gsize sizes[GV_WORKLOAD_SIZES] = {0};

  for (guint i = 0; i < GV_WORKLOAD_SIZES && words[i + 1]; i++) {
    guint64 size;

    if (!g_ascii_string_to_unsigned (
            words[i + 1], 10, 1, G_MAXINT32, &size, error))
      return FALSE;
    sizes[i] = size;
  }
  g_clear_pointer (&worker->workload, gv_workload_free);
  worker->workload = gv_workload_new (words[0], sizes, error);
  if (!worker->workload)
    return FALSE;
  gv_json_string (reply, "folder", worker->workload->folder);
  gv_json_string (reply, "op", worker->workload->op);
  gv_json_string (reply, "caps", worker->workload->caps);
  gv_json_integer (reply, "traffic", gv_workload_traffic (worker->workload));
  return TRUE;
}

static gboolean
run_race (Worker *worker, gchar **words, void (*guest) (gdouble turn_seconds),
    GvJson *reply, GError **error)
{
  gchar **names = words + 1;
  guint count = MIN (g_strv_length (names), MAX_CONTENDERS);
  GvContenderNew entrants[MAX_CONTENDERS];
  GvTiming timings[MAX_CONTENDERS];

  for (guint i = 0; i < count; i++) {
    entrants[i] = find_contender (worker, names[i], error);
    if (!entrants[i])
      return FALSE;
  }
  gv_race_with_guest (&worker->track, worker->workload, entrants, count,
      g_ascii_strtod (words[0], NULL), guest, timings);
  for (guint i = 0; i < count; i++) {
    if (!g_error_matches (timings[i].error, GV_ERROR, GV_ERROR_NO_DEVICE))
      gv_timing_to_json (&timings[i], reply, names[i]);
    gv_timing_clear (&timings[i]);
  }
  return TRUE;
}

static gboolean
race (Worker *worker, gchar **words, GvJson *reply, GError **error)
{
  return run_race (worker, words, NULL, reply, error);
}

static void
give_turn (gdouble seconds)
{
  GvJson *offer = gv_json_new ();
  gint byte;

  gv_json_real (offer, "turn", seconds);
  gv_json_print (offer);
  gv_json_free (offer);
  do
    byte = getchar ();
  while (byte != '\n' && byte != EOF);
}

static gboolean
share (Worker *worker, gchar **words, GvJson *reply, GError **error)
{
  return run_race (worker, words, give_turn, reply, error);
}

static guint64
resident_bytes (void)
{
  g_autofree gchar *status = NULL;
  const gchar *line = NULL;

  if (g_file_get_contents ("/proc/self/status", &status, NULL, NULL))
    line = strstr (status, "VmRSS:");
  return line ? g_ascii_strtoull (line + strlen ("VmRSS:"), NULL, 10) * 1024
              : 0;
}

static gboolean
soak (Worker *worker, gchar **words, GvJson *reply, GError **error)
{
  guint64 count, memory[SOAK_READINGS + 1] = {resident_bytes ()};
  GvContenderNew new = find_contender (worker, words[1], error);
  gdouble best = G_MAXDOUBLE, seconds;

  if (!new ||
      !g_ascii_string_to_unsigned (
          words[0], 10, SOAK_READINGS, G_MAXINT32, &count, error))
    return FALSE;

  g_autoptr (GvContender) contender =
      new (&worker->track, worker->workload, error);

  if (!contender)
    return FALSE;

  guint batch = contender->overlaps ? (guint) count / SOAK_READINGS : 1;

  for (guint i = 1; i <= SOAK_READINGS; i++) {
    for (guint64 done = 0; done < count / SOAK_READINGS; done += batch) {
      if (!gv_contender_time (contender, batch, &seconds, error))
        return FALSE;
      best = MIN (best, seconds);
    }
    memory[i] = resident_bytes ();
  }

  gsize checked = contender->check (contender, error);

  gv_json_real (reply, "seconds", best);
  gv_json_integer (reply, "checked", checked);
  gv_json_begin_array (reply, "memory");
  for (guint i = 0; i <= SOAK_READINGS; i++)
    gv_json_integer (reply, NULL, memory[i]);
  gv_json_end (reply);
  return checked > 0;
}

static gboolean
save (Worker *worker, gchar **words, GvJson *reply, GError **error)
{
  return gv_workload_save_inputs (worker->workload, error);
}

static gboolean
check (Worker *worker, gchar **words, GvJson *reply, GError **error)
{
  g_autofree gchar *result = NULL;
  gsize size;

  if (!g_file_get_contents (words[0], &result, &size, error))
    return FALSE;

  gsize checked = gv_workload_check (
      worker->workload, result, size, g_ascii_strtod (words[1], NULL), error);

  gv_json_integer (reply, "checked", checked);
  return checked > 0;
}

static const struct {
  const gchar *name;
  guint min_words;
  gboolean (*answer) (
      Worker *worker, gchar **words, GvJson *reply, GError **error);
} requests[] = {
    {"load", 2, load},
    {"race", 2, race},
    {"share", 2, share},
    {"soak", 2, soak},
    {"save", 0, save},
    {"check", 2, check},
};

static gboolean
answer (Worker *worker, const gchar *line, GvJson *reply, GError **error)
{
  g_auto (GStrv) words = NULL;

  if (!g_shell_parse_argv (line, NULL, &words, error))
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS (requests); i++) {
    if (g_str_equal (words[0], requests[i].name) &&
        g_strv_length (words) > requests[i].min_words &&
        (worker->workload || requests[i].answer == load))
      return requests[i].answer (worker, words + 1, reply, error);
  }
  return gv_fail (error, GV_ERROR_SETTINGS, "cannot do this now: %s", line);
}

static gboolean
start (Worker *worker, int argc, char **argv, GvJson *reply, GError **error)
{
  GvRequest *request = &worker->track.request;

  for (guint id = 0; id < GV_N_BACKENDS && argc > 1; id++) {
    if (g_str_equal (argv[1], gv_backend_names[id]))
      request->backend = id;
  }
  if (request->backend == GV_BACKEND_AUTO)
    return gv_fail (error, GV_ERROR_SETTINGS,
        "usage: gpuvec-worker level-zero|opencl|cpu [DEVICE]");
  request->device = argv[2];
  if (!gv_contenders_init (error))
    return FALSE;
  worker->track.device = gv_request_open (request, NULL, error);
  if (!worker->track.device)
    return FALSE;

  const GvDeviceInfo *info = gv_device_info (worker->track.device);

  gv_json_string (reply, "name", info->name);
  gv_json_string (reply, "driver", info->driver);
  gv_json_integer (reply, "global_memory", info->limits.global_memory);
  return TRUE;
}

static void
send_reply (GvJson *reply, GError **error)
{
  if (*error)
    gv_json_string (reply, "error", (*error)->message);
  gv_json_print (reply);
  gv_json_free (reply);
  g_clear_error (error);
}

int
main (int argc, char **argv)
{
  Worker worker = {.track.n_threads = 1};
  GError *error = NULL;
  GvJson *reply = gv_json_new ();
  gboolean started = start (&worker, argc, argv, reply, &error);
  gchar line[4096];

  gv_json_boolean (
      reply, "absent", g_error_matches (error, GV_ERROR, GV_ERROR_NO_DEVICE));
  send_reply (reply, &error);
  while (started && fgets (line, sizeof line, stdin)) {
    reply = gv_json_new ();
    answer (&worker, line, reply, &error);
    send_reply (reply, &error);
  }
  g_clear_pointer (&worker.workload, gv_workload_free);
  g_clear_pointer (&worker.track.device, gv_device_unref);
  return started ? EXIT_SUCCESS : EXIT_FAILURE;
}
