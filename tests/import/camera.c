#include "camera.h"

#include <sys/mman.h>
#include <unistd.h>

#include "../levelzero/standin/standin.h"
#include "../opencl/shim/control.h"

Camera
camera_new (const gchar *caps, const gchar *op, const gchar *properties)
{
  Camera camera = {gv_test_harness (caps, "gpuvecop %s %s", op, properties),
      gv_test_harness (caps, "gpuvecop %s backend=cpu zero-copy=off", op)};
  g_autoptr (GstCaps) parsed = gst_caps_from_string (caps);

  fail_unless (gst_video_info_from_caps (&camera.info, parsed));
  return camera;
}

void
camera_set_caps (Camera *camera, const gchar *caps)
{
  g_autoptr (GstCaps) parsed = gst_caps_from_string (caps);

  fail_unless (gst_video_info_from_caps (&camera->info, parsed));
  gst_harness_set_src_caps_str (camera->tested, caps);
  gst_harness_set_src_caps_str (camera->reference, caps);
}

void
camera_clear (Camera *camera)
{
  g_clear_pointer (&camera->tested, gst_harness_teardown);
  g_clear_pointer (&camera->reference, gst_harness_teardown);
}

gint
new_file (gsize size)
{
  const gint fd = memfd_create ("frame", MFD_CLOEXEC);

  fail_unless (fd >= 0 && ftruncate (fd, (off_t) size) == 0);
  return fd;
}

GstMemory *
wrap_file (gint fd, gsize size)
{
  g_autoptr (GstAllocator) allocator = gst_dmabuf_allocator_new ();

  return gst_dmabuf_allocator_alloc (allocator, fd, size);
}

static void
append_file (GstBuffer *frame, gsize lead, gsize size)
{
  GstMemory *memory = wrap_file (new_file (lead + size), lead + size);

  gst_memory_resize (memory, (gssize) lead, size);
  gst_buffer_append_memory (frame, memory);
}

GstBuffer *
camera_frame (const Camera *camera, Planes planes)
{
  GstVideoInfo info = camera->info;
  const guint n_planes = GST_VIDEO_INFO_N_PLANES (&info);
  GstBuffer *frame = gst_buffer_new ();
  gsize size = 0;

  for (guint i = 0; i < n_planes; i++) {
    info.offset[i] = size;
    info.stride[i] += (gint) planes.padding;
    size += (gsize) info.stride[i] * GST_VIDEO_INFO_COMP_HEIGHT (&info, i);
    if (planes.apart)
      append_file (frame, planes.lead * (i + 1), size - info.offset[i]);
  }
  if (!planes.apart)
    append_file (frame, planes.lead, size);
  gst_buffer_add_video_meta_full (frame, 0, GST_VIDEO_INFO_FORMAT (&info),
      info.width, info.height, n_planes, info.offset, info.stride);
  refill (frame);
  return frame;
}

void
refill (GstBuffer *frame)
{
  for (guint i = 0; i < gst_buffer_n_memory (frame); i++) {
    GstMemory *memory = gst_buffer_peek_memory (frame, i);
    g_autofree guint8 *noise = g_malloc (memory->maxsize);

    for (gsize k = 0; k < memory->maxsize; k++)
      noise[k] = (guint8) g_random_int ();
    fail_unless (pwrite (gst_dmabuf_memory_get_fd (memory), noise,
                     memory->maxsize, 0) == (gssize) memory->maxsize);
  }
}

void
camera_expect_right (const Camera *camera, GstBuffer *frame)
{
  ck_assert_int_eq (
      gst_harness_push (camera->reference, gst_buffer_ref (frame)),
      GST_FLOW_OK);
  ck_assert_int_eq (
      gst_harness_push (camera->tested, gst_buffer_ref (frame)), GST_FLOW_OK);

  /* A camera takes its memory back at once, and fills it again. */
  g_autoptr (GBytes) expected = gv_test_pull (camera->reference);
  ck_assert_int_eq (GST_MINI_OBJECT_REFCOUNT_VALUE (frame), 1);
  if (gst_is_dmabuf_memory (gst_buffer_peek_memory (frame, 0)))
    refill (frame);
  fail_unless (g_bytes_get_size (expected) > 0);
  gv_assert_pull (camera->tested, g_bytes_get_data (expected, NULL),
      g_bytes_get_size (expected));
}

void
camera_expect_error (const Camera *camera, GstBuffer *frame, const gchar *word)
{
  ck_assert_int_eq (gst_harness_push (camera->tested, gst_buffer_ref (frame)),
      GST_FLOW_ERROR);

  g_autofree gchar *error =
      gv_test_message (camera->tested->element, GST_MESSAGE_ERROR);
  gv_assert_mentions (error, word);
  ck_assert_uint_eq (gst_harness_buffers_in_queue (camera->tested), 0);
}

guint64
camera_stat (const Camera *camera, const gchar *name)
{
  return gv_test_stat (camera->tested->element, name);
}

gboolean
driver_is_standin (void)
{
  return strstr (gv_test_props (), "level-zero") != NULL;
}

void
driver_behave (const gchar *as_standin, const gchar *as_shim)
{
  g_autofree gchar *pose = g_strconcat ("integrated,", as_shim, NULL);

  g_setenv ("GPUVEC_STANDIN", as_standin, TRUE);
  g_setenv ("GPUVEC_SHIM", pose, TRUE);
}

static Standin *
standin (void)
{
  return gv_test_symbol (g_getenv ("ZE_ENABLE_ALT_DRIVERS"), STANDIN_SYMBOL);
}

static const GvShimControl *
shim (void)
{
  return gv_test_symbol ("libOpenCL.so.1", "gv_shim_control");
}

guint
driver_count_imports (void)
{
  return driver_is_standin () ? standin ()->imports
                              : shim ()->counts ().imports;
}

void
driver_fail_call (guint nth)
{
  if (!driver_is_standin ()) {
    shim ()->fail_call (nth);
    return;
  }
  standin ()->failed_call = NULL;
  standin ()->failure = ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY;
  standin ()->fail_at = nth ? standin ()->calls + nth : 0;
}

gboolean
driver_has_failed_a_call (void)
{
  return (driver_is_standin () ? standin ()->failed_call
                               : shim ()->failed_call ()) != NULL;
}

void
driver_hang (void)
{
  (driver_is_standin () ? standin ()->hang : shim ()->hang) ();
}

void
driver_resume (void)
{
  if (driver_is_standin ())
    standin ()->resume ();
  else
    shim ()->fail_call (0);
}
