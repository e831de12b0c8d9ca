/* GLib drops its first table of quarks on purpose when it outgrows it. Its
 * frames cannot be unwound cheaply, so no suppression can tell that block from
 * others. Instead, what libraries allocate before the program's own code starts
 * is no leak. */
#include <sanitizer/allocator_interface.h>
#include <sanitizer/lsan_interface.h>

static int started;

__attribute__ ((constructor)) static void
start (void)
{
  started = 1;
}

void
__sanitizer_malloc_hook ( // NOLINT(bugprone-reserved-identifier)
    const volatile void *ptr, size_t size)
{
  if (!started)
    __lsan_ignore_object ((const void *) ptr);
}
