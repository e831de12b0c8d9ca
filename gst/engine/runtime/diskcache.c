/* One file for each key: a SHA-256 of the key and the binary, then the binary.
 * Files appear by renaming, so no lock is needed between processes. */
#include "engine/runtime/diskcache.h"

#include "engine/log.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define DIGEST_SIZE 32
#define KEY_LENGTH ((gsize) 2 * DIGEST_SIZE)
#define MAX_FILE_SIZE ((goffset) 32 << 20)
#define MAX_FOLDER_SIZE ((goffset) 128 << 20)

typedef struct {
  gchar *path;
  goffset size;
  gint64 last_use;
} Entry;

static gchar *
cache_folder (void)
{
  return g_build_filename (g_get_user_cache_dir (), "gpuvecop", NULL);
}

static void
compute_digest (
    const gchar *key, const guint8 *binary, gsize size, guint8 *digest)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_SHA256);
  gsize digest_size = DIGEST_SIZE;

  g_checksum_update (checksum, (const guchar *) key, -1);
  g_checksum_update (checksum, binary, (gssize) size);
  g_checksum_get_digest (checksum, digest, &digest_size);
}

/* Reads rather than maps: a mapped file that is truncated raises SIGBUS. */
static GBytes *
read_entry (const gchar *path)
{
  GStatBuf status;
  gchar *contents;
  gsize size;

  if (g_stat (path, &status) != 0 || !S_ISREG (status.st_mode) ||
      status.st_size > MAX_FILE_SIZE ||
      !g_file_get_contents (path, &contents, &size, NULL))
    return NULL;
  return g_bytes_new_take (contents, size);
}

static gboolean
is_intact (const gchar *key, GBytes *entry)
{
  gsize size;
  const guint8 *contents = g_bytes_get_data (entry, &size);
  guint8 digest[DIGEST_SIZE];

  if (size <= DIGEST_SIZE)
    return FALSE;
  compute_digest (key, contents + DIGEST_SIZE, size - DIGEST_SIZE, digest);
  return memcmp (digest, contents, DIGEST_SIZE) == 0;
}

GBytes *
gv_disk_cache_load (const gchar *key)
{
  g_autofree gchar *folder = cache_folder ();
  g_autofree gchar *path = g_build_filename (folder, key, NULL);
  g_autoptr (GBytes) entry = read_entry (path);

  if (!entry)
    return NULL;
  if (!is_intact (key, entry)) {
    GV_LOG (GV_LOG_PLAN, "ignoring %s, which is corrupt", path);
    return NULL;
  }
  /* The time of change stands for the last use: few systems keep atime. */
  utimensat (AT_FDCWD, path, NULL, 0);
  return g_bytes_new_from_bytes (
      entry, DIGEST_SIZE, g_bytes_get_size (entry) - DIGEST_SIZE);
}

static void
clear_entry (gpointer entry)
{
  g_free (((Entry *) entry)->path);
}

static gint
compare_newest_first (gconstpointer a, gconstpointer b)
{
  gint64 first = ((const Entry *) a)->last_use;
  gint64 second = ((const Entry *) b)->last_use;

  return (first < second) - (first > second);
}

/* Entries, and the temporary files of writers that were killed. */
static GArray *
list_entries (const gchar *folder)
{
  GArray *entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const gchar *name;

  g_array_set_clear_func (entries, clear_entry);
  while (dir && (name = g_dir_read_name (dir))) {
    g_autofree gchar *path = g_build_filename (folder, name, NULL);
    GStatBuf status;

    if (strspn (name, "0123456789abcdef") == KEY_LENGTH &&
        g_lstat (path, &status) == 0) {
      Entry entry = {g_steal_pointer (&path), status.st_size,
          status.st_mtim.tv_sec * G_USEC_PER_SEC +
              status.st_mtim.tv_nsec / 1000};

      g_array_append_val (entries, entry);
    }
  }
  return entries;
}

/* Deletes the entries used longest ago until @room more bytes fit. */
static void
make_room (const gchar *folder, goffset room)
{
  g_autoptr (GArray) entries = list_entries (folder);
  goffset total = room;

  g_array_sort (entries, compare_newest_first);
  for (guint i = 0; i < entries->len; i++) {
    const Entry *entry = &g_array_index (entries, Entry, i);

    total += MIN (entry->size, MAX_FOLDER_SIZE);
    if (total > MAX_FOLDER_SIZE)
      g_unlink (entry->path);
  }
}

void
gv_disk_cache_store (const gchar *key, GBytes *binary)
{
  g_autofree gchar *folder = cache_folder ();
  g_autofree gchar *path = g_build_filename (folder, key, NULL);
  g_autofree guint8 *contents = NULL;
  g_autoptr (GError) error = NULL;
  gsize size;
  const guint8 *data = g_bytes_get_data (binary, &size);
  goffset file_size = (goffset) (DIGEST_SIZE + size);

  if (size == 0 || file_size > MAX_FILE_SIZE)
    return;
  contents = g_malloc (file_size);
  compute_digest (key, data, size, contents);
  memcpy (contents + DIGEST_SIZE, data, size);

  /* Private, since what is found here is run. */
  g_mkdir_with_parents (folder, 0700);
  make_room (folder, file_size);
  if (!g_file_set_contents_full (path, (const gchar *) contents, file_size,
          G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
          0600, &error))
    GV_LOG (GV_LOG_PLAN, "not cached: %s", error->message);
}
