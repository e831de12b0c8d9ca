/* Runs submitted commands: as late as it may, and in the worst order. */
#include "driver.h"

#include <string.h>

#define HANG_CHECK_PERIOD (500 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_WAIT_NS 1000000000

Command *
command_new (CommandType type)
{
  Command *command = g_rc_box_new0 (Command);

  command->type = type;
  command->needs = g_ptr_array_new ();
  command->memory = g_ptr_array_new ();
  return command;
}

static void
command_clear (gpointer data)
{
  Command *command = data;

  g_ptr_array_unref (command->needs);
  g_ptr_array_unref (command->memory);
  g_clear_pointer (&command->arguments, g_array_unref);
}

void
command_unref (gpointer command)
{
  g_rc_box_release_full (command, command_clear);
}

static void
count_use (gpointer handle, gpointer change)
{
  ((Object *) object_get (NULL, handle))->uses += GPOINTER_TO_INT (change);
}

static void
count_uses (const Command *command, gint change)
{
  g_ptr_array_foreach (command->needs, count_use, GINT_TO_POINTER (change));
  g_ptr_array_foreach (command->memory, count_use, GINT_TO_POINTER (change));
  if (command->signal)
    count_use (command->signal, GINT_TO_POINTER (change));
}

static void
retire (gpointer command)
{
  count_uses (command, -1);
  command_unref (command);
}

void
stream_init (Stream *stream)
{
  stream->touched = g_hash_table_new (NULL, NULL);
  stream->uncovered = g_hash_table_new (NULL, NULL);
}

void
stream_kill_all (Stream *stream)
{
  g_queue_clear_full (&stream->commands, retire);
}

void
stream_clear (Stream *stream)
{
  REQUIRE (!stream->commands.head, "a queue was destroyed while it is busy");
  g_hash_table_unref (stream->touched);
  g_hash_table_unref (stream->uncovered);
}

static gboolean
move_to (gpointer handle, gpointer unused, gpointer set)
{
  g_hash_table_add (set, handle);
  return TRUE;
}

/* A barrier on ranges promises nothing about other memory. */
static void
check_coherence (Stream *stream, const Command *command)
{
  if (command->type == COMMAND_BARRIER ||
      command->type == COMMAND_RANGES_BARRIER)
    g_hash_table_foreach_remove (stream->touched, move_to, stream->uncovered);
  if (command->type == COMMAND_BARRIER)
    g_hash_table_remove_all (stream->uncovered);

  for (guint i = 0; i < command->memory->len; i++) {
    gpointer handle = command->memory->pdata[i];
    const Memory *memory = object_get (NULL, handle);

    if (command->type == COMMAND_RANGES_BARRIER) {
      g_hash_table_remove (stream->uncovered, handle);
    } else {
      REQUIRE (!g_hash_table_contains (stream->uncovered, handle),
          "a barrier's ranges left out %p", (gpointer) memory->address);
      g_hash_table_add (stream->touched, handle);
    }
  }
}

StandinFate
take_fate (const Command *command)
{
  return command->type == COMMAND_LAUNCH
      ? atomic_exchange (&standin.next_launch, STANDIN_RUNS)
      : STANDIN_RUNS;
}

void
stream_push (Stream *stream, Command *command, StandinFate fate)
{
  command->fate = fate;
  if (command->signal) {
    Signal *signal = object_get (NULL, command->signal);

    REQUIRE (!signal->stream && !signal->signalled,
        "a %s was used again without a reset", signal->base.kind->name);
    signal->stream = stream;
    signal->fence = command->type == COMMAND_SIGNAL ? ++stream->fences : 0;
  }
  count_uses (command, 1);
  check_coherence (stream, command);
  g_queue_push_tail (&stream->commands, g_rc_box_acquire (command));
}

static gboolean
holds_back (const Command *command)
{
  if (command->type == COMMAND_BARRIER)
    return !(standin.flags & STANDIN_NO_WORK_BARRIERS);
  return command->type == COMMAND_RANGES_BARRIER &&
      !(standin.flags & STANDIN_NO_STAGE_BARRIERS);
}

static void
meet_fate (Command *command)
{
  was_reset |= command->fate == STANDIN_RESET;
  if (is_banned ())
    command->fate = STANDIN_RESET;
}

static void
run (const Command *command)
{
  if (command->fate != STANDIN_RUNS)
    return;
  if (command->type == COMMAND_LAUNCH)
    function_run (
        command->function, command->arguments, command->global, command->local);
  else if (command->type == COMMAND_COPY)
    memcpy (command->to, command->from, command->size);
}

static void
run_to_next_barrier (Stream *stream)
{
  GList *last = stream->commands.head;
  gboolean done = FALSE;

  while (last->next && !holds_back (last->data))
    last = last->next;
  for (GList *link = stream->commands.head; link != last->next;
       link = link->next)
    meet_fate (link->data);
  for (const GList *link = last; link; link = link->prev)
    run (link->data);

  while (!done) {
    Command *command;

    done = stream->commands.head == last;
    command = g_queue_pop_head (&stream->commands);
    if (command->signal && command->fate == STANDIN_RUNS) {
      Signal *signal = object_get (NULL, command->signal);

      stream->last_fence_reached =
          MAX (stream->last_fence_reached, signal->fence);
      signal->stream = NULL;
      signal->signalled = TRUE;
    }
    retire (command);
  }
}

void
stream_run_all (Stream *stream)
{
  while (stream->commands.head)
    run_to_next_barrier (stream);
}

static gboolean
is_satisfied (const Signal *signal)
{
  return signal->signalled ||
      (signal->stream && signal->fence &&
          signal->fence <= signal->stream->last_fence_reached);
}

static void
run_until (const Signal *signal)
{
  while (
      !is_satisfied (signal) && signal->stream && signal->stream->commands.head)
    run_to_next_barrier (signal->stream);
}

static gboolean
poll_signal (Signal *signal)
{
  gint64 now = g_get_monotonic_time ();

  if (!signal->first_poll)
    signal->first_poll = now;
  else if (!signal->base.context->hung &&
      now - signal->first_poll >= standin.busy_ms * G_TIME_SPAN_MILLISECOND)
    run_until (signal);
  return is_satisfied (signal);
}

ze_result_t
signal_wait (Signal *signal, guint64 timeout)
{
  const gint64 start = g_get_monotonic_time ();

  standin.polls++;
  standin.blocking_waits += timeout != 0;
  REQUIRE (timeout <= (standin.flags & STANDIN_OLD ? LONGEST_WAIT_NS : 0),
      "a needless wait with a timeout, which would spin on a core");
  REQUIRE (signal->host_scope, "the host waits for an event without its scope");
  REQUIRE (signal->signalled || signal->stream, "nothing signals this wait");
  if (standin.flags & STANDIN_NO_WAITS)
    return ZE_RESULT_SUCCESS;

  while (!poll_signal (signal)) {
    const gint64 limit = (gint64) timeout / 1000;
    const gint64 waited = MIN (g_get_monotonic_time () - start, limit);

    if (was_reset && waited >= HANG_CHECK_PERIOD)
      return ZE_RESULT_ERROR_DEVICE_LOST;
    if (waited == limit)
      return ZE_RESULT_NOT_READY;
    g_usleep (G_TIME_SPAN_MILLISECOND);
  }
  return ZE_RESULT_SUCCESS;
}

void
signal_reset (Signal *signal)
{
  /* So that a missing wait shows as wrong results, and not as misuse. */
  if (standin.flags & STANDIN_NO_WAITS)
    run_until (signal);
  REQUIRE (signal->base.uses == 0, "a %s was reset before it was signalled",
      signal->base.kind->name);
  signal->stream = NULL;
  signal->signalled = FALSE;
  signal->first_poll = 0;
}
