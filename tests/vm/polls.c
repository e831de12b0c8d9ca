#include "polls.h"

#include <poll.h>
#include <stdatomic.h>

int real_poll (struct pollfd *fds, nfds_t count, int ms) __asm__("__real_poll");
int wrap_poll (struct pollfd *fds, nfds_t count, int ms) __asm__("__wrap_poll");

static atomic_uint in_vain;
static atomic_bool lying;

int
wrap_poll (struct pollfd *fds, nfds_t count, int ms)
{
  int ready;

  if (lying) {
    for (nfds_t i = 0; i < count; i++)
      fds[i].revents = fds[i].events;
    return (int) count;
  }
  ready = real_poll (fds, count, ms);
  in_vain += ready == 0;
  return ready;
}

guint
polls_in_vain (void)
{
  return in_vain;
}

void
polls_lie (void)
{
  lying = TRUE;
}
