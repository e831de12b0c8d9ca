/* The back end alone, below the engine: the order and overlap of works. */
#include "engine/backend.h"
#include "pose.h"

#define N_STORAGES 5
#define STORAGE_SIZE ((gsize) 640 << 10)
#define N_VALUES (STORAGE_SIZE / sizeof (guint32))

static const GvBackend *const backend = &gv_backend_opencl;

static const gchar *const kernels[] = {"advance", NULL};
static const GvUnit unit = {
    "kernel void advance (global const uint *in, global uint *out) {\n"
    "  out[get_global_id (0)] = in[get_global_id (0)] * 3 + 1;\n"
    "}\n",
    kernels};

typedef struct {
  GvSession *session;
  GvCode *code;
  GvStorage *storages[N_STORAGES];
  GvTicket ticket;
} Bench;

static void
open_bench (Bench *bench, GvMemoryMode memory)
{
  g_autoptr (GArray) devices = g_array_new (FALSE, TRUE, sizeof (GvDeviceInfo));
  GError *error = NULL;

  *bench = (Bench){0};
  fail_unless (backend->enumerate (devices, &error));
  bench->session = backend->open (&g_array_index (devices, GvDeviceInfo, 0),
      memory, GV_SUBMIT_AUTO, &error);
  g_assert_no_error (error);
  bench->code = backend->compile (bench->session, &unit, NULL, NULL, &error);
  g_assert_no_error (error);
  for (guint i = 0; i < N_STORAGES; i++) {
    bench->storages[i] = backend->alloc (
        bench->session, STORAGE_SIZE, GV_USE_STREAM, NULL, 0, &error);
    g_assert_no_error (error);
    fail_unless_equals_int (bench->storages[i]->sharing, GV_SHARING_MIRRORED);
  }
}

static void
wait_for (Bench *bench, GvTicket ticket)
{
  GvTicket finished = 0;

  while (finished < ticket) {
    fail_unless (backend->poll (bench->session, ticket, &finished, NULL));
    fail_unless (finished <= ticket);
    g_usleep (200);
  }
}

static void
close_bench (Bench *bench)
{
  wait_for (bench, bench->ticket);
  for (guint i = 0; i < N_STORAGES; i++)
    backend->free (bench->session, bench->storages[i]);
  backend->release (bench->session, bench->code);
  backend->close (bench->session);
}

/* The three parts of a work, by storage index; -1 leaves a part out. */
typedef struct {
  gint upload, from, to, download;
  gboolean copy; /* instead of the kernel */
  gsize size;
} Job;

static void
submit (Bench *bench, Job job)
{
  GvStorage **storages = bench->storages;
  GvRange upload = {storages[MAX (job.upload, 0)], 0, job.size};
  GvRange download = {storages[MAX (job.download, 0)], 0, job.size};
  GvArgument arguments[] = {{storages[MAX (job.from, 0)]}, {storages[job.to]}};
  GvCommand command = {
      .code = job.copy ? NULL : bench->code,
      .n_arguments = 2,
      .arguments = arguments,
      .dims = 1,
      .global = {job.size / sizeof (guint32)},
      .from = {arguments[0].storage, 0, job.size},
      .to = {arguments[1].storage, 0, job.size},
  };
  GvWork work = {++bench->ticket, &upload, job.upload >= 0, &command,
      job.from >= 0, &download, job.download >= 0};
  GError *error = NULL;

  backend->submit (bench->session, &work, &error);
  g_assert_no_error (error);
}

typedef struct {
  guint32 host[N_STORAGES][N_VALUES], device[N_STORAGES][N_VALUES];
} Model;

static void
imitate (Model *model, Job job)
{
  if (job.upload >= 0)
    memcpy (model->device[job.upload], model->host[job.upload], job.size);
  for (gsize i = 0; job.from >= 0 && i < job.size / sizeof (guint32); i++) {
    guint32 value = model->device[job.from][i];

    model->device[job.to][i] = job.copy ? value : value * 3 + 1;
  }
  if (job.download >= 0)
    memcpy (model->host[job.download], model->device[job.download], job.size);
}

static Job
random_job (GRand *random)
{
  Job job = {
      .upload = g_rand_int_range (random, -1, N_STORAGES),
      .from = g_rand_int_range (random, -1, N_STORAGES),
      .download = g_rand_int_range (random, -1, N_STORAGES),
      .copy = g_rand_boolean (random),
      .size = g_rand_boolean (random) ? STORAGE_SIZE : 1024,
  };

  job.to = (job.from + g_rand_int_range (random, 1, N_STORAGES)) % N_STORAGES;
  return job;
}

static const GvMemoryMode mirrored[] = {GV_MEMORY_BUFFER, GV_MEMORY_DEVICE};

GST_START_TEST (works_take_effect_in_order)
{
  const GvShimControl *shim = pose_as ("discrete,usm");
  g_autoptr (GRand) random =
      g_rand_new_with_seed (gv_test_setting ("GPUVEC_TEST_SEED", 1));
  g_autofree Model *model = g_new (Model, 1);
  Bench bench;

  open_bench (&bench, mirrored[__i__]);
  for (gint n = 0; n < N_STORAGES; n++) {
    Job fill = {n, -1, 0, -1, .size = STORAGE_SIZE};

    for (gsize i = 0; i < N_VALUES; i++)
      model->host[n][i] = g_rand_int (random);
    memcpy (bench.storages[n]->host, model->host[n], STORAGE_SIZE);
    submit (&bench, fill);
    imitate (model, fill);
  }
  for (guint n = 0; n < (gv_test_long () ? 10000 : 300); n++) {
    Job job = random_job (random);

    submit (&bench, job);
    imitate (model, job);
    if (n % 16 == 15)
      wait_for (&bench, bench.ticket - g_rand_int_range (random, 0, 16));
  }
  wait_for (&bench, bench.ticket);
  for (guint n = 0; n < N_STORAGES; n++)
    gv_assert_bytes (g_bytes_new (bench.storages[n]->host, STORAGE_SIZE),
        model->host[n], STORAGE_SIZE);
  close_bench (&bench);
  fail_unless_equals_int (shim->live_objects (), 0);
}
GST_END_TEST;

GST_START_TEST (transfers_overlap_the_kernels_of_other_works)
{
  const GvShimControl *shim = pose_as ("discrete,usm");
  Bench bench;

  open_bench (&bench, mirrored[__i__]);
  submit (&bench, (Job){0, 0, 1, -1, .size = STORAGE_SIZE});
  fail_unless_equals_int (shim->counts ().overlapping_transfers, 0);
  submit (&bench, (Job){2, 2, 3, -1, .size = STORAGE_SIZE});
  fail_unless_equals_int (shim->counts ().overlapping_transfers, 1);
  submit (&bench, (Job){-1, -1, 0, 1, .size = STORAGE_SIZE});
  fail_unless_equals_int (shim->counts ().overlapping_transfers, 2);
  close_bench (&bench);
  fail_unless_equals_int (shim->counts ().pageable_transfers, 0);
}
GST_END_TEST;

GST_START_TEST (a_large_constant_arrives_whole)
{
  const gsize size = ((gsize) 32 << 20) + 1000;
  const gsize offset = size - STORAGE_SIZE;
  g_autofree guint8 *contents = g_malloc (size);
  GvCommand copy = {0};
  GvStorage *constant;
  Bench bench;

  pose_as ("discrete,usm");
  open_bench (&bench, mirrored[__i__]);
  for (gsize i = 0; i < size; i++)
    contents[i] = i % 251;
  constant = backend->alloc (bench.session, GST_ROUND_UP_64 (size),
      GV_USE_DEVICE, contents, size, NULL);
  copy.from = (GvRange){constant, offset, STORAGE_SIZE};
  copy.to = (GvRange){bench.storages[0], 0, STORAGE_SIZE};
  fail_unless (backend->submit (bench.session,
      &(GvWork){++bench.ticket, NULL, 0, &copy, 1, &copy.to, 1}, NULL));
  wait_for (&bench, bench.ticket);
  gv_assert_bytes (g_bytes_new (bench.storages[0]->host, STORAGE_SIZE),
      contents + offset, STORAGE_SIZE);
  backend->free (bench.session, constant);
  close_bench (&bench);
}
GST_END_TEST;

GST_START_TEST (each_call_of_a_build_fails_in_turn)
{
  const GvShimControl *shim = pose_as ("discrete");
  guint nth = 0, live;
  Bench bench;

  open_bench (&bench, GV_MEMORY_BUFFER);
  live = shim->live_objects ();
  for (gboolean cacheable = FALSE; !cacheable;) {
    g_autoptr (GBytes) binary = NULL;
    g_autoptr (GError) error = NULL;
    const gchar *call;
    GvCode *code;

    shim->fail_call (++nth);
    code = backend->compile (bench.session, &unit, NULL, &binary, &error);
    call = shim->failed_call ();
    shim->fail_call (0);
    cacheable = binary != NULL;
    fail_unless (cacheable == !call);
    if (call && !g_str_equal (call, "clGetProgramInfo")) {
      fail_unless (!code && error, "The failure of %s went unnoticed", call);
    } else {
      fail_unless (code && !error);
      backend->release (bench.session, code);
    }
    fail_unless_equals_int (shim->live_objects (), live);
  }
  fail_unless (nth > 5);
  close_bench (&bench);
}
GST_END_TEST;

static Suite *
works_suite (void)
{
  Suite *suite = suite_create ("works");
  TCase *tests = gv_test_case (suite, "mirrored");
  const gint modes = G_N_ELEMENTS (mirrored);

  tcase_add_loop_test (tests, works_take_effect_in_order, 0, modes);
  tcase_add_loop_test (
      tests, transfers_overlap_the_kernels_of_other_works, 0, modes);
  tcase_add_loop_test (tests, a_large_constant_arrives_whole, 0, modes);
  tcase_add_test (tests, each_call_of_a_build_fails_in_turn);
  return suite;
}

GV_TEST_MAIN (works)
