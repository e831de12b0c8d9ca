/* Excuses two blocks that GLib and GStreamer themselves never free. Their
 * frames cannot be unwound cheaply, so no suppression could tell these blocks
 * from the project's. */
#include <dlfcn.h>
#include <gst/gst.h>
#include <sanitizer/allocator_interface.h>
#include <sanitizer/lsan_interface.h>

/* Some programs do not link GStreamer. */
#pragma weak gst_registry_get
#pragma weak gst_registry_lookup_feature

/* Volatile, or the compiler runs the constructor itself. */
static volatile gboolean started;

__attribute__ ((constructor)) static void
start (void)
{
  started = TRUE;
}

/* GLib's first table of quarks, which it makes as it is loaded. */
void
__sanitizer_malloc_hook ( // NOLINT(bugprone-reserved-identifier)
    const volatile void *ptr, size_t size)
{
  if (!started)
    __lsan_ignore_object ((const void *) ptr);
}

/* The factory of the leaks tracer. */
void
gst_deinit (void)
{
  static gboolean excused;

  if (!excused)
    __lsan_ignore_object (
        gst_registry_lookup_feature (gst_registry_get (), "leaks"));
  excused = TRUE;
  ((void (*) (void)) dlsym (RTLD_NEXT, "gst_deinit")) ();
}
