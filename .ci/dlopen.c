/* Intel's compiler loads its parts with RTLD_DEEPBIND, which the sanitizers
 * refuse. Linked into each program, this stands in front of their dlopen. */
#include <dlfcn.h>

/* NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizers' name */
void *__interceptor_dlopen (const char *file, int mode);

void *
dlopen (const char *file, int mode)
{
  return __interceptor_dlopen (file, mode & ~RTLD_DEEPBIND);
}
