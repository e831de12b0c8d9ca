#include "backends/common/signals.h"

#include <dlfcn.h>
#include <glib.h>
#include <signal.h>
#include <string.h>
#include <sys/auxv.h>

/* The classic signals; no driver is known to take a real-time one. */
#define N_SIGNALS 32

static GMutex lock;
static guint open_pairs;
static struct sigaction saved[N_SIGNALS];

static Dl_info
object_at (gconstpointer address)
{
  Dl_info object;

  if (!dladdr (address, &object))
    return (Dl_info){.dli_fname = ""};
  return object;
}

static gboolean
may_stay (int number, const struct sigaction *action)
{
  Dl_info owner = object_at (action->sa_handler);

  if (action->sa_handler == SIG_IGN)
    return TRUE;
  if (!owner.dli_fbase)
    return FALSE;
  if (number == SIGFPE && strstr (owner.dli_fname, "libpocl"))
    return saved[number].sa_handler == SIG_DFL;
  return owner.dli_fbase ==
      object_at ((gconstpointer) getauxval (AT_PHDR)).dli_fbase ||
      strstr (owner.dli_fname, "libglib-");
}

void
gv_signals_save (void)
{
  g_mutex_lock (&lock);
  /* Inside another pair, a driver's handlers may be in place already. */
  if (open_pairs++ == 0) {
    for (int number = 1; number < N_SIGNALS; number++)
      sigaction (number, NULL, &saved[number]);
  }
  g_mutex_unlock (&lock);
}

void
gv_signals_restore (void)
{
  g_mutex_lock (&lock);
  for (int number = 1; number < N_SIGNALS; number++) {
    struct sigaction now;

    if (sigaction (number, NULL, &now) != 0 ||
        now.sa_handler == saved[number].sa_handler)
      continue;
    if (may_stay (number, &now))
      saved[number] = now;
    else
      sigaction (number, &saved[number], NULL);
  }
  open_pairs--;
  g_mutex_unlock (&lock);
}
