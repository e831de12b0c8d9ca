/* Long jobs reach the driver in short pieces, a few at a time. */
#include "gvtest.h"
#include "rig.h"

#define GIB ((guint64) 1 << 30)

/* An N100's multiply-adds in a second, at its peak. */
#define N100_RATE 145e9
/* Kernels may run at a tenth of that. */
#define LONGEST_PIECE 0.05
#define LONGEST_QUEUE 0.4

typedef struct {
  Stream stream;
  const gchar *op;
  guint repeats; /* of @op, beyond the first */
  gsize items;
  gdouble operations; /* the least that the job needs */
} Job;

static GvPlan *
plan_job (const Job *job)
{
  g_autoptr (GString) op = g_string_new (job->op);

  for (guint i = 0; i < job->repeats; i++)
    g_string_append_printf (op, ",%s", job->op);
  return rig_plan (&job->stream, op->str, FALSE);
}

/* A device that executes nothing, and finishes a work when it is waited for. */

static GArray *launched; /* by ticket: the first kernel's work-items so far */
static GvTicket done;
static gdouble largest_work, largest_queue; /* in those work-items */
static gint interrupt;

static gdouble
launched_until (GvTicket ticket)
{
  return ticket ? g_array_index (launched, gdouble, ticket - 1) : 0;
}

static GvSession *
idle_open (const GvDeviceInfo *info, GvMemoryMode memory, GvSubmitMode submit,
    GError **error)
{
  launched = g_array_new (FALSE, FALSE, sizeof (gdouble));
  largest_work = largest_queue = 0;
  done = 0;
  return (GvSession *) launched;
}

static void
idle_close (GvSession *session)
{
  g_clear_pointer (&launched, g_array_unref);
}

static GvStorage *
idle_alloc (GvSession *session, gsize size, GvStorageUse use,
    gconstpointer contents, gsize contents_size, GError **error)
{
  return g_memdup2 (&(GvStorage){size}, sizeof (GvStorage));
}

static void
idle_free (GvSession *session, GvStorage *storage)
{
  g_free (storage);
}

/* The code is the number of the kernels that do the main work. */
static GvCode *
idle_compile (GvSession *session, const GvUnit *unit, GBytes *binary,
    GBytes **new_binary, GError **error)
{
  const guint count = g_strv_length ((GStrv) unit->kernels) -
      g_strv_contains (unit->kernels, "product_finish");

  return g_memdup2 (&count, sizeof count);
}

static void
idle_release (GvSession *session, GvCode *code)
{
  g_free (code);
}

static gboolean
idle_submit (GvSession *session, const GvWork *work, GError **error)
{
  gdouble items = 0, total;

  for (guint i = 0; i < work->n_commands; i++) {
    const GvCommand *launch = &work->commands[i];

    if (launch->kernel < *(const guint *) launch->code)
      items += (gdouble) (launch->global[0] * launch->global[1]);
  }
  total = launched_until (launched->len) + items;
  g_array_append_val (launched, total);
  largest_work = MAX (largest_work, items);
  largest_queue = MAX (largest_queue, total - launched_until (done));
  return TRUE;
}

static gboolean
idle_poll (
    GvSession *session, GvTicket wanted, GvTicket *finished, GError **error)
{
  if (!interrupt)
    *finished = done = wanted;
  return TRUE;
}

static const GvBackend idle_backend = {"idle", .open = idle_open,
    .close = idle_close, .alloc = idle_alloc, .free = idle_free,
    .release = idle_release, .compile = idle_compile, .submit = idle_submit,
    .poll = idle_poll};

static const GvDeviceInfo n100 = {&idle_backend, "N100", .vendor_id = 0x8086,
    .unified = TRUE,
    .limits = {24, 16, 512, 64 << 10, 2048, 4 * GIB, 16 * GIB}};
static const GvDeviceInfo h100 = {&idle_backend, "H100", .vendor_id = 0x10de,
    .limits = {132, 32, 1024, 48 << 10, 4352, 20 * GIB, 80 * GIB, TRUE, TRUE}};

static gboolean
submit_job (GvDevice *device, const Job *test, guint times, GError **error)
{
  g_autoptr (GvPlan) plan = plan_job (test);
  g_autoptr (GvCounters) counters = gv_counters_new ();
  g_autoptr (GvProgram) program = rig_program (device, plan, counters);
  g_autoptr (GvBlock) input = gv_block_new (device, 1, GV_USE_STREAM, NULL);
  g_autoptr (GvBlock) output = gv_block_new (device, 1, GV_USE_STREAM, NULL);
  const GvJob job = {test->items, {{input}, [GV_SLOT_OUTPUT] = {output}},
      .interrupt = &interrupt};
  GvTicket ticket;

  ck_assert_uint_le (job.items, gv_program_max_items (program));
  for (guint i = 0; i < times; i++) {
    if (!gv_program_submit (program, &job, &ticket, error))
      return FALSE;
    ck_assert_uint_eq (ticket, launched->len);
  }
  return TRUE;
}

static const Job long_jobs[] = {
    {VECTORS (F32, 4096), "sgemv:{i8 4096,4096 0}", 0, 32768, 0x1p39},
    {TENSOR (U8, 1, 65536, 1024), "sgemv:{i8 1024,1024 0}", 0, 1, 0x1p36},
    /* Even one work-group would take too long for all the columns. */
    {VECTORS (U8, 1 << 21), "sgemv:{i8 32,2097152 0}", 0, 384, 0x3p33},
    /* A power is a logarithm and an exponential, of ten operations or more. */
    {VECTORS (F16, 1), "pow:1.5", 255, 1 << 29, 0x1p29 * 256 * 20},
    {TENSOR (F16, 1, 16384, 16384), "tanh", 99, 1, 0x1p28 * 100 * 10},
    /* A transform has 1.5 N log2 (N) operations, or more. */
    {VECTORS (U8, 1024), "rfft:out=power", 0, 1 << 18, 0x1p28 * 15},
    {VECTORS (U8, 65536), "rfft:out=power", 0, 1 << 12, 0x1p28 * 24},
    /* Short enough alone, but not in a long queue. */
    {VECTORS (F32, 1024), "sgemv:{i8 1024,1024 0}", 0, 2048, 0x1p31},
};

GST_START_TEST (test_n100_gets_short_pieces_and_a_short_queue)
{
  g_autoptr (GvDevice) device = rig_open_device (&n100);
  const guint times = 64;
  gdouble seconds_per_item;

  ck_assert (submit_job (device, &long_jobs[__i__], times, NULL));
  seconds_per_item = times * long_jobs[__i__].operations / N100_RATE /
      launched_until (launched->len);
  ck_assert_msg (largest_work * seconds_per_item < LONGEST_PIECE,
      "A piece takes %g s", largest_work * seconds_per_item);
  ck_assert_msg (largest_queue * seconds_per_item < LONGEST_QUEUE,
      "%g s are queued", largest_queue * seconds_per_item);
}
GST_END_TEST

GST_START_TEST (test_a_long_job_can_be_interrupted)
{
  g_autoptr (GvDevice) device = rig_open_device (&n100);
  g_autoptr (GError) error = NULL;

  interrupt = TRUE;
  ck_assert (!submit_job (device, &long_jobs[3], 1, &error));
  interrupt = FALSE;
  ck_assert (g_error_matches (error, GV_ERROR, GV_ERROR_INTERRUPTED));
  ck_assert (submit_job (device, &long_jobs[3], 1, NULL));
}
GST_END_TEST

GST_START_TEST (test_few_user_kernels_are_queued)
{
  g_autoptr (GvDevice) device = rig_open_device (&n100);
  g_autofree gchar *op = g_strdup_printf ("kernel:@%s:k",
      gv_test_file (
          "k.cl", "kernel void k (global int *a, global int *b) {}", -1));

  ck_assert (
      submit_job (device, &(Job){VECTORS (I32, 1), op, 0, 1}, 256, NULL));
  ck_assert_msg (largest_queue > 4 && largest_queue <= 16, "%g", largest_queue);
}
GST_END_TEST

static gpointer
unclaim_late (gpointer block)
{
  g_usleep (200 * G_TIME_SPAN_MILLISECOND);
  gv_block_unclaim (block);
  return NULL;
}

/* A job keeps its claims until its last piece, however long that takes. */
GST_START_TEST (test_a_map_outwaits_a_long_job)
{
  g_setenv ("GPUVECOP_TIMEOUT_MS", "20", TRUE);

  g_autoptr (GvDevice) device = rig_open_device (&n100);
  g_autoptr (GvBlock) block = gv_block_new (device, 1, GV_USE_STREAM, NULL);
  g_autoptr (GError) error = NULL;

  ck_assert (gv_block_claim (block));

  GThread *job = g_thread_new ("job", unclaim_late, block);
  gv_block_map (block, TRUE, &error);
  ck_assert_msg (!error, "%s", error ? error->message : "");
  gv_block_unmap (block, TRUE);
  g_thread_join (job);
}
GST_END_TEST

/* The costliest jobs of the benchmark, and an N100's everyday ones. */
GST_START_TEST (test_short_jobs_stay_whole)
{
  static const struct {
    const GvDeviceInfo *info;
    Job job;
  } tests[] = {
      {&h100, {VECTORS (I32, 1), "addinc:100", 0, 1 << 28}},
      {&h100, {VECTORS (F32, 1024), "sgemv:{i8 1024,1024 0}", 0, 16384}},
      {&h100, {VECTORS (F32, 64), "sgemv:{i8 64,64 0}", 0, 1 << 20}},
      {&n100, {COLOUR ("RGB", 2160, 3840), "cast:f32,div:255,planar", 0, 1}},
      {&n100, {VECTORS (F32, 1024), "sgemv:{i8 1024,1024 0}", 0, 1024}},
  };

  for (guint i = 0; i < G_N_ELEMENTS (tests); i++) {
    g_autoptr (GvDevice) device = rig_open_device (tests[i].info);

    ck_assert (submit_job (device, &tests[i].job, 4, NULL));
    ck_assert_msg (launched->len == 4 && done == 0, "%s", tests[i].job.op);
  }
}
GST_END_TEST

/* The bed's device, as a GPU so small that modest jobs are cut. */

static const GvBackend *real_backend;
static guint works;

static gboolean
count_submit (GvSession *session, const GvWork *work, GError **error)
{
  works++;
  return real_backend->submit (session, work, error);
}

GST_START_TEST (test_pieces_give_the_whole_result)
{
  static const Job jobs[] = {
      {VECTORS (I32, 3), "add:1:2:3", 59, 150001},
      /* Several stages, where a piece ends one and starts the next. */
      {COLOUR ("RGB", 601, 1004),
          "mul:1:2:3,sgemv:{f32 9,3 2},sgemv:{f32 3,9 2},planar", 0, 1},
      {VECTORS (I16, 260), "sgemv:{f32 132,260 4}:y={f32 132 4}", 0, 3001},
      /* The columns are split, and the sums are finished by another kernel. */
      {VECTORS (U8, 40000), "sgemv:{f32 40,40000 1}", 0, 20},
      {VECTORS (U8, 30000), "sgemv:{f32 3,30000 1}", 0, 101},
      {VECTORS (U8, 1), "sgemv:{f32 12,1 4},div:2,div:4", 0, 150001},
      {VECTORS (I16, 400), "rfft", 0, 2001},
  };
  const Job *job = &jobs[__i__ % G_N_ELEMENTS (jobs)];
  GvDeviceInfo info = rig_bed_device ();
  GvBackend backend = *info.backend;

  real_backend = info.backend;
  backend.submit = count_submit;
  info.backend = &backend;
  rig_disguise (&info,
      (gsize) __i__ < G_N_ELEMENTS (jobs) ? PROFILE_INTEGRATED : PROFILE_CPU);
  info.limits.compute_units = 1;

  g_autoptr (GvDevice) device = rig_open_device (&info);
  g_autoptr (GvPlan) plan = plan_job (job);
  g_autoptr (GvCounters) counters = gv_counters_new ();
  g_autoptr (GvProgram) program = rig_program (device, plan, counters);

  for (gsize offset = 0; offset < 2; offset++) {
    works = 0;
    rig_compare (device, program, job->items, offset);
    ck_assert_msg (works > 1, "%s was not cut", job->op);
  }
  /* Each of the two results is fetched once. */
  ck_assert_uint_lt (counters->value[GV_COUNT_DOWNLOADED],
      3 * job->items * gv_layout_item_size (&plan->output));
}
GST_END_TEST

static Suite *
pieces_suite (void)
{
  Suite *suite = suite_create ("pieces");
  TCase *tests = gv_test_case (suite, "pieces");

  if (gv_test_on_cpu ()) {
    tcase_add_loop_test (tests, test_n100_gets_short_pieces_and_a_short_queue,
        0, G_N_ELEMENTS (long_jobs));
    tcase_add_test (tests, test_a_long_job_can_be_interrupted);
    tcase_add_test (tests, test_few_user_kernels_are_queued);
    tcase_add_test (tests, test_a_map_outwaits_a_long_job);
    tcase_add_test (tests, test_short_jobs_stay_whole);
  } else {
    tcase_add_loop_test (tests, test_pieces_give_the_whole_result, 0, 10);
  }
  return suite;
}

GV_TEST_MAIN (pieces)
