/* Runs submitted commands: as late as it may, and in the worst order. */
#include "driver.h"

#include <string.h>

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
stream_drop_commands (Stream *stream)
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

void
stream_push (Stream *stream, Command *command)
{
  if (command->signal) {
    Signal *signal = object_get (NULL, command->signal);

    REQUIRE (!signal->stream && !signal->signalled,
        "a %s was used again without a reset", signal->base.kind->name);
    signal->stream = stream;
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
run (const Command *command)
{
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
  for (const GList *link = last; link; link = link->prev)
    run (link->data);

  while (!done) {
    Command *command;

    done = stream->commands.head == last;
    command = g_queue_pop_head (&stream->commands);
    if (command->signal) {
      Signal *signal = object_get (NULL, command->signal);

      signal->stream = NULL;
      signal->signalled = TRUE;
    }
    retire (command);
  }
}

static void
run_until (const Signal *signal)
{
  while (signal->stream && signal->stream->commands.head)
    run_to_next_barrier (signal->stream);
}

ze_result_t
signal_wait (Signal *signal, guint64 timeout)
{
  gint64 now = g_get_monotonic_time ();

  standin.polls++;
  RETURN_IF_LOST (signal);
  REQUIRE (timeout == 0, "a wait with a timeout, which would spin on a core");
  REQUIRE (signal->host_scope, "the host waits for an event without its scope");
  REQUIRE (signal->signalled || signal->stream, "nothing signals this wait");
  if (standin.flags & STANDIN_NO_WAITS)
    return ZE_RESULT_SUCCESS;

  if (!signal->first_poll)
    signal->first_poll = now;
  else if (!signal->base.context->hung &&
      now - signal->first_poll >= standin.busy_ms * G_TIME_SPAN_MILLISECOND)
    run_until (signal);
  return signal->signalled ? ZE_RESULT_SUCCESS : ZE_RESULT_NOT_READY;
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
