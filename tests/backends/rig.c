#include "rig.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define N_VALUES (GV_RIG_SIZE / sizeof (guint32))
#define PATIENCE (60 * G_TIME_SPAN_SECOND)

static const gchar *const kernels[] = {"advance", NULL};
static const GvUnit unit = {
    "kernel void advance (global const uint *in, global uint *out) {\n"
    "  out[get_global_id (0)] = in[get_global_id (0)] + 1;\n"
    "}\n",
    kernels};

GvDeviceInfo
gv_rig_device (const GvBackend *backend, guint index)
{
  g_autoptr (GArray) devices = g_array_new (FALSE, TRUE, sizeof (GvDeviceInfo));
  g_autoptr (GError) error = NULL;

  backend->enumerate (devices, &error);
  g_assert_no_error (error);
  g_assert_cmpuint (index, <, devices->len);
  return g_array_index (devices, GvDeviceInfo, index);
}

GvRig
gv_rig_open (GvDeviceInfo device, GvMemoryMode memory)
{
  g_autoptr (GError) error = NULL;
  GvRig rig = {device.backend};

  g_assert_cmpstr (device.problem, ==, "");
  rig.session = rig.backend->open (&device,
      memory == GV_MEMORY_AUTO ? device.default_memory : memory, GV_SUBMIT_AUTO,
      &error);
  g_assert_no_error (error);
  return rig;
}

void
gv_rig_close (GvRig *rig)
{
  if (rig->code) {
    gv_rig_free (rig, rig->stream);
    rig->backend->release (rig->session, rig->code);
  }
  rig->backend->close (rig->session);
}

gint
gv_rig_dma_buf (void)
{
  const gint fd = memfd_create ("dma-buf", MFD_CLOEXEC);

  g_assert_cmpint (ftruncate (fd, GV_RIG_SIZE), ==, 0);
  return fd;
}

guint
gv_rig_duplicates (gint fd)
{
  g_autoptr (GDir) folder = g_dir_open ("/proc/self/fd", 0, NULL);
  struct stat file, other;
  const gchar *name;
  guint count = 0;

  g_assert_cmpint (fstat (fd, &file), ==, 0);
  while ((name = g_dir_read_name (folder)))
    count += fstat ((gint) strtol (name, NULL, 10), &other) == 0 &&
        other.st_dev == file.st_dev && other.st_ino == file.st_ino;
  return count - 1;
}

void
gv_rig_assert_no_duplicates (gint fd)
{
  const gint64 deadline = g_get_monotonic_time () + PATIENCE;

  while (gv_rig_duplicates (fd) > 0 && g_get_monotonic_time () < deadline)
    g_usleep (1000);
  fail_unless_equals_int (gv_rig_duplicates (fd), 0);
}

GvStorage *
gv_rig_import (GvRig *rig, gint fd)
{
  g_autoptr (GError) error = NULL;
  GvStorage *storage =
      rig->backend->import (rig->session, fd, GV_RIG_SIZE, &error);

  g_assert_no_error (error);
  g_assert_true (storage->size == GV_RIG_SIZE && !storage->host);
  return storage;
}

void
gv_rig_free (GvRig *rig, GvStorage *storage)
{
  rig->backend->free (rig->session, storage);
}

void
gv_rig_assert_refused (GvRig *rig, gint fd, const gchar *word)
{
  const guint before = gv_rig_duplicates (fd);
  g_autoptr (GError) error = NULL;

  fail_if (rig->backend->import (rig->session, fd, GV_RIG_SIZE, &error));
  gv_assert_mentions (error->message, word);
  fail_unless_equals_int (gv_rig_duplicates (fd), before);
}

void
gv_rig_prepare (GvRig *rig)
{
  static GBytes *binary; /* of the first build, to save time */
  g_autoptr (GError) error = NULL;

  if (rig->code)
    return;
  rig->code =
      rig->backend->compile (rig->session, &unit, binary, &binary, &error);
  g_assert_no_error (error);
  rig->stream = rig->backend->alloc (
      rig->session, GV_RIG_SIZE, GV_USE_STREAM, NULL, 0, &error);
  g_assert_no_error (error);
}

gboolean
gv_rig_submit (GvRig *rig, GvStorage *import, gboolean write)
{
  gv_rig_prepare (rig);

  const GvRange ranges[] = {
      {rig->stream, 0, GV_RIG_SIZE}, {import, 0, GV_RIG_SIZE}};
  const guint n_ranges = import->sharing == GV_SHARING_COHERENT ? 1 : 2;
  /* Mirrored storage only goes the way that the kernel needs. */
  const gboolean one_way = rig->stream->sharing == GV_SHARING_MIRRORED;
  const guint no_upload = one_way && !write, no_download = one_way && write;
  const GvArgument arguments[] = {
      {write ? rig->stream : import}, {write ? import : rig->stream}};
  const GvCommand command = {.code = rig->code,
      .n_arguments = 2,
      .arguments = arguments,
      .dims = 1,
      .global = {N_VALUES}};

  return rig->backend->submit (rig->session,
      &(GvWork){++rig->ticket, ranges + no_upload, n_ranges - no_upload,
          &command, 1, ranges + no_download, n_ranges - no_download},
      NULL);
}

gboolean
gv_rig_wait (GvRig *rig)
{
  GvTicket finished = 0;

  while (rig->backend->poll (rig->session, rig->ticket, &finished, NULL)) {
    if (finished == rig->ticket)
      return TRUE;
    g_usleep (200);
  }
  return FALSE;
}

static void
assert_count_from (const guint32 *values, guint32 first)
{
  for (guint32 i = 0; i < N_VALUES; i++)
    g_assert_cmpuint (values[i], ==, first + i);
}

void
gv_rig_assert_in_place (GvRig *rig, GvStorage *import, gint fd)
{
  g_autofree guint32 *values = g_malloc (GV_RIG_SIZE);
  const guint32 first = g_random_int ();

  for (guint32 i = 0; i < N_VALUES; i++)
    values[i] = first + i;
  fail_unless (pwrite (fd, values, GV_RIG_SIZE, 0) == GV_RIG_SIZE);
  fail_unless (gv_rig_submit (rig, import, FALSE) && gv_rig_wait (rig));
  assert_count_from ((const guint32 *) rig->stream->host, first + 1);

  fail_unless (gv_rig_submit (rig, import, TRUE) && gv_rig_wait (rig));
  fail_unless (pread (fd, values, GV_RIG_SIZE, 0) == GV_RIG_SIZE);
  assert_count_from (values, first + 2);
}
