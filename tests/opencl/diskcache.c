/* The disk cache, by itself and under the element. */
#include "engine/runtime/diskcache.h"
#include "gvtest.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define MIB ((goffset) 1 << 20)
#define N_PROCESSES 4

static const gchar *folder;

static void
use_new_cache (void)
{
  folder = gv_test_use_empty_cache ();
}

static const gchar *
key_of (guint number)
{
  g_autofree gchar *key = g_strdup_printf ("%064x", number);

  return g_intern_string (key);
}

static const gchar *
path_of (const gchar *key)
{
  g_autofree gchar *path = g_build_filename (folder, key, NULL);

  return g_intern_string (path);
}

static void
store_text (const gchar *key, const gchar *text)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  gv_disk_cache_store (key, bytes);
}

static pid_t
start_process (gint (*function) (gint), gint argument)
{
  pid_t pid = fork ();

  if (pid == 0)
    _exit (function (argument));
  fail_unless (pid > 0);
  return pid;
}

static gint
exit_code_of (pid_t pid)
{
  int status;

  fail_unless (waitpid (pid, &status, 0) == pid && WIFEXITED (status));
  return WEXITSTATUS (status);
}

GST_START_TEST (any_damage_is_a_miss)
{
  g_autofree gchar *contents = NULL;
  const gchar *path = path_of (key_of (1));
  gsize size;

  fail_if (gv_disk_cache_load (key_of (1)) != NULL);
  store_text (key_of (1), "binary");
  gv_assert_bytes (gv_disk_cache_load (key_of (1)), "binary", 6);
  fail_unless (g_file_get_contents (path, &contents, &size, NULL));

  for (gsize i = 0; i < size; i++) {
    fail_unless (truncate (path, (off_t) i) == 0);
    fail_if (gv_disk_cache_load (key_of (1)) != NULL, "Cut at %zu", i);
    contents[i] ^= 1;
    g_file_set_contents_full (path, contents, (gssize) size, 0, 0600, NULL);
    fail_if (gv_disk_cache_load (key_of (1)) != NULL, "Changed at %zu", i);
    contents[i] ^= 1;
  }

  g_file_set_contents (path_of (key_of (2)), contents, (gssize) size, NULL);
  fail_if (gv_disk_cache_load (key_of (2)) != NULL, "Another key's file");
  fail_unless (mkfifo (path_of (key_of (3)), 0600) == 0);
  fail_if (gv_disk_cache_load (key_of (3)) != NULL, "A pipe");
}
GST_END_TEST;

static void
make_file (const gchar *path, goffset size, time_t modified)
{
  const struct timespec times[] = {{modified}, {modified}};
  int fd = g_open (path, O_CREAT | O_WRONLY, 0600);

  fail_unless (fd >= 0 && (size < 0 || ftruncate (fd, size) == 0));
  fail_unless (futimens (fd, times) == 0);
  close (fd);
}

GST_START_TEST (the_entries_used_longest_ago_make_room)
{
  store_text (key_of (0), "old, but used again");
  make_file (path_of (key_of (0)), -1, 1);
  for (guint i = 1; i <= 20; i++)
    make_file (path_of (key_of (i)), 10 * MIB, 1000 + i);
  make_file (path_of ("not-ours"), 10 * MIB, 1);

  g_bytes_unref (gv_disk_cache_load (key_of (0)));
  store_text (key_of (21), "new");

  /* Twelve of 10 MiB fit in 128 MiB. */
  for (guint i = 0; i <= 21; i++)
    fail_unless_equals_int (
        g_file_test (path_of (key_of (i)), G_FILE_TEST_EXISTS),
        i == 0 || i > 8);
  fail_unless (g_file_test (path_of ("not-ours"), G_FILE_TEST_EXISTS));
}
GST_END_TEST;

/* Returns how many loads missed or were torn. */
static gint
store_and_load (gint process)
{
  g_autofree gchar *text = g_strnfill (20000, (gchar) ('a' + process));
  gint bad = 0;

  for (guint i = 0; i < 20; i++) {
    g_autoptr (GBytes) bytes = NULL;
    const gchar *data;
    gsize size = 0;

    store_text (key_of (1), text);
    bytes = gv_disk_cache_load (key_of (1));
    data = bytes ? g_bytes_get_data (bytes, &size) : NULL;
    bad += !data || size != 20000 || memcmp (data, data + 1, size - 1) != 0;
  }
  return bad;
}

GST_START_TEST (an_entry_is_replaced_at_one_stroke)
{
  pid_t pids[N_PROCESSES];

  for (gint i = 0; i < N_PROCESSES; i++)
    pids[i] = start_process (store_and_load, i);
  for (gint i = 0; i < N_PROCESSES; i++)
    fail_unless_equals_int (exit_code_of (pids[i]), 0);
}
GST_END_TEST;

/* Returns 10 plus the number of compiles, since a failed check exits with 1. */
static gint
run_element (gint unused)
{
  GstHarness *harness = gv_test_harness (NULL, "gpuvecop op=inc");

  gv_test_push (harness, GV_VALUES (gint32, 1, 2, 3));
  gv_assert_pull (harness, GV_VALUES (gint32, 2, 3, 4));
  return 10 + (gint) gv_test_stat (harness->element, "compiles");
}

static gint
compiles_of_new_process (void)
{
  return exit_code_of (start_process (run_element, 0)) - 10;
}

static const gchar *
only_key (void)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const gchar *key = g_intern_string (g_dir_read_name (dir));

  fail_unless (key && !g_dir_read_name (dir), "Not exactly one file");
  return key;
}

GST_START_TEST (a_second_process_compiles_only_what_is_damaged)
{
  fail_unless_equals_int (compiles_of_new_process (), 1);
  fail_unless_equals_int (compiles_of_new_process (), 0);

  fail_unless (truncate (path_of (only_key ()), 100) == 0);
  fail_unless_equals_int (compiles_of_new_process (), 1);
  fail_unless_equals_int (compiles_of_new_process (), 0);

  store_text (only_key (), "intact, but nothing that the driver would load");
  fail_unless_equals_int (compiles_of_new_process (), 1);
  fail_unless_equals_int (compiles_of_new_process (), 0);
}
GST_END_TEST;

GST_START_TEST (processes_fill_the_cache_together)
{
  pid_t pids[N_PROCESSES];

  for (gint i = 0; i < N_PROCESSES; i++)
    pids[i] = start_process (run_element, 0);
  for (gint i = 0; i < N_PROCESSES; i++)
    fail_unless (exit_code_of (pids[i]) >= 10);
  only_key ();
  fail_unless_equals_int (compiles_of_new_process (), 0);
}
GST_END_TEST;

GST_START_TEST (an_unwritable_folder_costs_only_time)
{
  /* Permissions would not stop root. */
  make_file (folder, 0, 1);
  fail_unless_equals_int (compiles_of_new_process (), 1);
  fail_unless_equals_int (compiles_of_new_process (), 1);
}
GST_END_TEST;

static Suite *
disk_cache_suite (void)
{
  Suite *suite = suite_create ("disk-cache");
  TCase *tests = gv_test_case (suite, "disk-cache");

  tcase_add_checked_fixture (tests, use_new_cache, NULL);
  tcase_add_test (tests, any_damage_is_a_miss);
  tcase_add_test (tests, the_entries_used_longest_ago_make_room);
  tcase_add_test (tests, an_entry_is_replaced_at_one_stroke);
  tcase_add_test (tests, a_second_process_compiles_only_what_is_damaged);
  tcase_add_test (tests, processes_fill_the_cache_together);
  tcase_add_test (tests, an_unwritable_folder_costs_only_time);
  return suite;
}

GV_TEST_MAIN (disk_cache)
