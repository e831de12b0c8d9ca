/* The stand-in is as strict as it says. Else a pass on it would mean little. */
#include "backends/levelzero/session.h"
#include "control.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

static const GvBackend *const backend = &gv_backend_level_zero;

static GvSession *session;
static GvCode *code;
static GvStorage *storage;
static GvArgument arguments[2];

static void
open_session (void)
{
  const GvUnit unit = {
      "kernel void set (global int *x, int value) { *x = value; }",
      (const gchar *const[]){"set", NULL}};
  g_autoptr (GArray) devices =
      g_array_new (FALSE, FALSE, sizeof (GvDeviceInfo));
  g_autoptr (GBytes) binary = NULL;

  fail_unless (backend->enumerate (devices, NULL));
  session = backend->open (&g_array_index (devices, GvDeviceInfo, 0),
      GV_MEMORY_SHARED, GV_SUBMIT_IMMEDIATE, NULL);
  code = backend->compile (session, &unit, NULL, &binary, NULL);
  storage =
      backend->alloc (session, GV_ALIGNMENT, GV_USE_STREAM, NULL, 0, NULL);
  fail_unless (code && storage);
  arguments[0] = (GvArgument){storage};
  arguments[1] = (GvArgument){.size = sizeof (gint32), .value = {1}};
}

static GvCommand
set_command (const GvArgument *with)
{
  return (GvCommand){.code = code,
      .n_arguments = 2,
      .arguments = with,
      .dims = 1,
      .global = {1},
      .local = {1}};
}

static void
submit (GvTicket ticket, const GvCommand *commands, guint count)
{
  const GvWork work = {
      .ticket = ticket, .commands = commands, .n_commands = count};

  fail_unless (backend->submit (session, &work, NULL));
}

static void
submit_one (void)
{
  GvCommand command = set_command (arguments);

  submit (1, &command, 1);
}

static GvTicket
poll_once (void)
{
  GvTicket finished = 0;

  fail_unless (backend->poll (session, G_MAXUINT64, &finished, NULL));
  return finished;
}

/* Whether the host may read there, asked without a fault. */
static gboolean
is_readable (gconstpointer address)
{
  int ends[2];
  gboolean readable;

  fail_unless (pipe (ends) == 0);
  readable = write (ends[1], address, 1) == 1;
  close (ends[0]);
  close (ends[1]);
  return readable;
}

GST_START_TEST (work_runs_late_and_backwards)
{
  const GvArgument two[] = {{storage}, {.size = sizeof (gint32), .value = {2}}};
  GvCommand commands[] = {set_command (arguments), set_command (two)};
  const gint32 *result = (const gint32 *) storage->host;
  GvStorage *scratch =
      backend->alloc (session, GV_ALIGNMENT, GV_USE_DEVICE, NULL, 0, NULL);

  submit (1, commands, 2);
  fail_unless (poll_once () == 0 && *result == 0x7f7f7f7f);
  fail_unless (poll_once () == 1 && *result == 1);
  commands[1].after_barrier = TRUE;
  submit (2, commands, 2);
  fail_unless (poll_once () == 1);
  fail_unless (poll_once () == 2 && *result == 2);

  fail_unless (is_readable (result));
  fail_if (is_readable (storage->host + storage->size));
  fail_if (is_readable (((GvZeStorage *) scratch)->device));
  backend->free (session, scratch);
  backend->free (session, g_steal_pointer (&storage));
  fail_if (is_readable (result));
}
GST_END_TEST;

static void
give_wrong_size (void)
{
  arguments[1].size = sizeof (gint64);
  submit_one ();
}

static void
leave_argument_unset (void)
{
  GvCommand command = set_command (arguments);

  command.n_arguments = 1;
  ((GvZeCode *) code)->kernels[0].properties.numKernelArgs = 1;
  submit (1, &command, 1);
}

static void
free_behind_the_back_end (void)
{
  gv_ze.zeMemFree (((GvZeSession *) session)->context, storage->host);
}

static void
use_after_free (void)
{
  free_behind_the_back_end ();
  submit_one ();
}

static void
free_in_use (void)
{
  submit_one ();
  free_behind_the_back_end ();
}

static void
leak (void)
{
  exit (0);
}

GST_START_TEST (misuse_aborts)
{
  static const struct {
    void (*commit) (void);
    const gchar *report;
  } misuses[] = {
      {give_wrong_size, "wrong size"},
      {leave_argument_unset, "is unset"},
      {use_after_free, "use after free"},
      {free_in_use, "while the device may use it"},
      {leak, "leaked"},
  };

  /* None of these runs a kernel, so a child needs none of PoCL's threads. */
  for (guint i = 0; i < G_N_ELEMENTS (misuses); i++) {
    const gchar *path = gv_test_file ("report", "", 0);
    g_autofree gchar *report = NULL;
    int status;
    pid_t child = fork ();

    if (child == 0) {
      dup2 (open (path, O_WRONLY), STDERR_FILENO);
      misuses[i].commit ();
      _exit (0);
    }
    fail_unless (waitpid (child, &status, 0) == child);
    fail_unless (WIFSIGNALED (status) && WTERMSIG (status) == SIGABRT,
        "The stand-in let \"%s\" pass", misuses[i].report);
    fail_unless (g_file_get_contents (path, &report, NULL, NULL));
    gv_assert_mentions (report, misuses[i].report);
  }
}
GST_END_TEST;

static void
close_session (void)
{
  if (storage)
    backend->free (session, storage);
  backend->release (session, code);
  backend->close (session);
}

static Suite *
hostility_suite (void)
{
  Suite *suite = suite_create ("hostility");
  TCase *test_case = gv_test_case (suite, "stand-in");

  tcase_add_checked_fixture (test_case, open_session, close_session);
  tcase_add_test (test_case, work_runs_late_and_backwards);
  tcase_add_test (test_case, misuse_aborts);
  return suite;
}

GV_TEST_MAIN (hostility)
