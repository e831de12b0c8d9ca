/* What a device can do at best, measured through its back end. */
#include "contenders.h"
#include "data.h"
#include "engine/runtime/module.h"

#include <string.h>

#define IN_FLIGHT 4

typedef struct {
  GvContender contender;
  GvDevice *device;
  GvCounters *counters;
  GvArray *data;
  gsize size;
  guint n_pairs;
  GvBlock *from[IN_FLIGHT], *to[IN_FLIGHT];
  GvModule *module; /* if set, its kernel does the copy */
} Limit;

static const GvUnit one_word_unit = {
    "kernel void copy_word (global const int *from, global int *to)\n"
    "{ *to = *from; }\n",
    (const gchar *const[]){"copy_word", NULL},
};

static GvTicket
submit_copy (Limit *self, guint pair, gboolean read_back, GError **error)
{
  GvStorage *from = gv_block_storage (self->from[pair]);
  GvStorage *to = gv_block_storage (self->to[pair]);
  const GvArgument arguments[] = {{.storage = from}, {.storage = to}};
  const GvAccess accesses[] = {
      {.block = self->from[pair]},
      {.block = self->to[pair], .written = TRUE, .read_back = read_back},
  };
  GvCommand command = {
      .from = {from, 0, self->size}, .to = {to, 0, self->size}};

  if (self->module)
    command = (GvCommand){.code = gv_module_code (self->module),
        .n_arguments = G_N_ELEMENTS (arguments),
        .arguments = arguments,
        .dims = 1,
        .global = {1, 1, 1},
        .local = {1, 1, 1}};
  return gv_blocks_submit (self->device, accesses, G_N_ELEMENTS (accesses),
      &command, 1, self->counters, error);
}

static gboolean
run_on_host (GvContender *contender, guint count, GError **error)
{
  Limit *self = (Limit *) contender;

  for (guint n = 0; n < count; n++)
    memcpy (gv_block_storage (self->to[n % self->n_pairs])->host,
        gv_block_storage (self->from[n % self->n_pairs])->host, self->size);
  return TRUE;
}

static gboolean
run_on_device (GvContender *contender, guint count, GError **error)
{
  Limit *self = (Limit *) contender;
  GvTicket ticket = submit_copy (self, 0, FALSE, error);

  return ticket && gv_device_wait (self->device, ticket, NULL, error);
}

static gboolean
run_over_bus (GvContender *contender, guint count, GError **error)
{
  Limit *self = (Limit *) contender;
  GvTicket ticket = 0;

  for (guint n = 0; n < count; n++) {
    guint pair = n % self->n_pairs;

    /* Waits for the pair's last turn, and makes its bytes count as new. */
    gv_block_map (self->from[pair], TRUE, NULL);
    gv_block_unmap (self->from[pair], TRUE);
    ticket = submit_copy (self, pair, TRUE, error);
    if (!ticket)
      return FALSE;
  }
  return gv_device_wait (self->device, ticket, NULL, error);
}

static gsize
check (GvContender *contender, GError **error)
{
  Limit *self = (Limit *) contender;
  const guint8 *copy = gv_block_map (self->to[0], FALSE, NULL);
  gsize checked = gv_device_check (self->device, error)
      ? gv_data_check_copy (self->data, copy, self->size, error)
      : 0;

  gv_block_unmap (self->to[0], FALSE);
  return checked;
}

static void
clear (GvContender *contender)
{
  Limit *self = (Limit *) contender;

  for (guint pair = 0; pair < self->n_pairs; pair++) {
    g_clear_pointer (&self->from[pair], gv_block_free);
    g_clear_pointer (&self->to[pair], gv_block_free);
  }
  g_clear_pointer (&self->module, gv_module_release);
  g_clear_pointer (&self->data, gv_array_unref);
  gv_counters_unref (self->counters);
}

static GvContender *
limit_new (GvDevice *device, gsize size, gboolean overlaps, GError **error)
{
  Limit *self = g_new0 (Limit, 1);
  g_autoptr (GvContender) contender = &self->contender;

  *contender = (GvContender){
      .overlaps = overlaps,
      .run = overlaps ? run_over_bus : run_on_device,
      .check = check,
      .clear = clear,
  };
  if (gv_device_is_host (device))
    contender->run = run_on_host;
  self->device = device;
  self->counters = gv_counters_new ();
  self->size = size;
  self->n_pairs = overlaps ? IN_FLIGHT : 1;
  self->data = gv_data_random_bytes (size, error);
  if (!self->data)
    return NULL;
  for (guint pair = 0; pair < self->n_pairs; pair++) {
    if (!(self->from[pair] =
                gv_data_to_block (device, self->data, size, error)) ||
        !(self->to[pair] = gv_data_to_block (device, NULL, size, error)))
      return NULL;
  }
  return g_steal_pointer (&contender);
}

GvContender *
gv_limit_copy_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  return limit_new (
      track->device, gv_workload_traffic (workload) / 2, FALSE, error);
}

GvContender *
gv_limit_bus_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  return limit_new (
      track->device, gv_workload_input_size (workload), TRUE, error);
}

GvContender *
gv_limit_launch_new (
    const GvTrack *track, const GvWorkload *workload, GError **error)
{
  g_autoptr (GvContender) contender =
      limit_new (track->device, sizeof (gint32), FALSE, error);
  Limit *self = (Limit *) contender;

  if (!self)
    return NULL;
  self->module =
      gv_module_get (self->device, &one_word_unit, self->counters, error);
  return self->module ? g_steal_pointer (&contender) : NULL;
}
