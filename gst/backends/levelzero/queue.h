/* Hands works to the device in order, and learns when they have finished:
 * through recycled command lists with fences, or through one immediate list
 * with recycled events. */
#pragma once

#include "backends/levelzero/session.h"

GvZeQueue *gv_ze_queue_new (
    GvZeSession *session, gboolean immediate, GError **error);
/* The queue must be idle. */
void gv_ze_queue_free (GvZeQueue *queue);

gboolean gv_ze_queue_submit (
    GvZeQueue *queue, const GvWork *work, GError **error);
/* Notes which works up to @wanted have ended, and fails at one that was killed.
 * Never blocks. */
gboolean gv_ze_queue_poll (GvZeQueue *queue, GvTicket wanted, GError **error);
gboolean gv_ze_queue_probe (GvZeQueue *queue, GError **error);
GvTicket gv_ze_queue_finished (const GvZeQueue *queue);

/* Whether the device has finished or lost all that it was given, a work that
 * failed half-way included. Never blocks. */
gboolean gv_ze_queue_is_idle (GvZeQueue *queue);
