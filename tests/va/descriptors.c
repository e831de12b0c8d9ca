/* What a driver says of a decoder's surface, and where it puts the pixels. Both
 * the mock and Intel's driver must give these answers. */
#include "gvtest.h"
#include "tiles.h"

#include <drm_fourcc.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <va/va_drm.h>
#include <va/va_drmcommon.h>

#define CALL(call) fail_unless_equals_int (call, VA_STATUS_SUCCESS)

static const struct {
  guint width, height, pitch, chroma;
} sizes[] = {
    {1920, 1080, 1920, 2088960},
    {1000, 562, 1024, 589824},
    {322, 182, 384, 73728},
    {130, 70, 256, 24576},
};

static VASurfaceID
new_surface (VADisplay display, guint width, guint height)
{
  VASurfaceAttrib hint = {VASurfaceAttribUsageHint, VA_SURFACE_ATTRIB_SETTABLE,
      {VAGenericValueTypeInteger, {.i = VA_SURFACE_ATTRIB_USAGE_HINT_DECODER}}};
  VASurfaceID surface;

  CALL (vaCreateSurfaces (
      display, VA_RT_FORMAT_YUV420, width, height, &surface, 1, &hint, 1));
  return surface;
}

/* Returns the noise, as tight NV12. */
static guint8 *
put_noise (VADisplay display, VASurfaceID surface, guint width, guint height)
{
  VAImageFormat format = {VA_FOURCC_NV12, VA_LSB_FIRST, 12};
  gsize luma = (gsize) width * height;
  guint8 *noise = g_malloc (luma * 3 / 2), *bytes;
  g_autoptr (GRand) random = g_rand_new_with_seed (width);
  VAImage image;

  for (gsize i = 0; i < luma * 3 / 2; i++)
    noise[i] = g_rand_int (random);
  CALL (vaCreateImage (display, &format, (int) width, (int) height, &image));
  CALL (vaMapBuffer (display, image.buf, (void **) &bytes));
  for (guint plane = 0; plane < 2; plane++)
    gmm_tile (GMM_LINEAR, bytes + image.offsets[plane], image.pitches[plane],
        noise + plane * luma, width, width, height >> plane);
  CALL (vaUnmapBuffer (display, image.buf));
  CALL (vaPutImage (display, surface, image.image_id, 0, 0, width, height, 0, 0,
      width, height));
  CALL (vaDestroyImage (display, image.image_id));
  return noise;
}

static void
assert_pixels (
    const VADRMPRIMESurfaceDescriptor *descriptor, const guint8 *nv12)
{
  guint width = descriptor->width, height = descriptor->height;
  gsize luma = (gsize) width * height;
  g_autofree guint8 *rows = g_malloc (luma * 3 / 2);
  guint8 *bytes = mmap (NULL, descriptor->objects[0].size, PROT_READ,
      MAP_SHARED, descriptor->objects[0].fd, 0);

  fail_if (bytes == MAP_FAILED);
  for (guint plane = 0; plane < 2; plane++)
    gmm_untile (GMM_TILE_Y, bytes + descriptor->layers[0].offset[plane],
        descriptor->layers[0].pitch[plane], rows + plane * luma, width, width,
        height >> plane);
  fail_unless (memcmp (rows, nv12, luma * 3 / 2) == 0);
  munmap (bytes, descriptor->objects[0].size);
}

static void
assert_numbers (const VADRMPRIMESurfaceDescriptor *descriptor, guint size)
{
  fail_unless_equals_int (descriptor->width, sizes[size].width);
  fail_unless_equals_int (descriptor->height, sizes[size].height);
  fail_unless_equals_int (descriptor->num_objects, 1);
  fail_unless_equals_uint64 (
      descriptor->objects[0].drm_format_modifier, I915_FORMAT_MOD_Y_TILED);
  fail_unless_equals_int (descriptor->num_layers, 1);
  fail_unless_equals_int (descriptor->layers[0].drm_format, DRM_FORMAT_NV12);
  fail_unless_equals_int (descriptor->layers[0].num_planes, 2);
  for (guint plane = 0; plane < 2; plane++) {
    fail_unless_equals_int (
        descriptor->layers[0].pitch[plane], sizes[size].pitch);
    fail_unless_equals_int (
        descriptor->layers[0].offset[plane], plane * sizes[size].chroma);
  }
}

GST_START_TEST (nv12_is_y_tiled_in_one_object)
{
  guint width = sizes[__i__].width, height = sizes[__i__].height;
  int node = open (g_getenv ("GPUVEC_TEST_VA_NODE"), O_RDWR | O_CLOEXEC);
  VADisplay display = vaGetDisplayDRM (node);
  VADRMPRIMESurfaceDescriptor descriptor;
  g_autofree guint8 *noise = NULL;
  VASurfaceID surface;
  int major, minor;

  CALL (vaInitialize (display, &major, &minor));
  surface = new_surface (display, width, height);
  noise = put_noise (display, surface, width, height);
  CALL (vaExportSurfaceHandle (display, surface,
      VA_SURFACE_ATTRIB_MEM_TYPE_DRM_PRIME_2,
      VA_EXPORT_SURFACE_READ_ONLY | VA_EXPORT_SURFACE_COMPOSED_LAYERS,
      &descriptor));
  assert_numbers (&descriptor, __i__);
  assert_pixels (&descriptor, noise);

  close (descriptor.objects[0].fd);
  CALL (vaDestroySurfaces (display, &surface, 1));
  CALL (vaTerminate (display));
  close (node);
}
GST_END_TEST;

static Suite *
descriptors_suite (void)
{
  Suite *suite = suite_create ("va-descriptors");

  tcase_add_loop_test (gv_test_case (suite, "descriptors"),
      nv12_is_y_tiled_in_one_object, 0, G_N_ELEMENTS (sizes));
  return suite;
}

GV_TEST_MAIN (descriptors)
