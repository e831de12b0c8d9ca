/* What the shim's files share. See control.h. */
#pragma once

#include "control.h"

#pragma GCC visibility push(default)
#include "backends/opencl/api.h"
#pragma GCC visibility pop

/* state.c */

#define REAL(name) ((__typeof__ (name) *) shim_real_function (#name))
gpointer shim_real_function (const gchar *name);

gboolean shim_poses_as (const gchar *word);

/* Counts the call, and says whether it is to fail. */
#define FAILS() shim_call_fails (__func__)
gboolean shim_call_fails (const gchar *name);
#define INJECTED CL_OUT_OF_RESOURCES
/* For a function that returns an object. */
gpointer shim_refuse (cl_int *status, cl_int code);

gboolean shim_is_lost (void);
gboolean shim_is_hung (void);
gboolean shim_aborts_commands (void);

#define COUNT(field) shim_count (offsetof (GvShimCounts, field))
void shim_count (gsize offset);

/* import.c */

gboolean shim_advertises_import (void);
/* NULL unless the pose has an extension function of that name for imports. */
gpointer shim_import_function (const gchar *name);
guint shim_live_imports (void);

/* kills.c */

void kill_next_launch (GvShimKill how, guint ms);
/* Notes a launch. FALSE if it is the one to be killed. */
gboolean kill_spares (cl_command_queue queue);
gboolean kill_has_banned (void);
void kill_forget_queue (cl_command_queue queue);
/* What a poll says of an event whose state would else be @state. */
cl_int kill_state_of (cl_event event, cl_int state);

/* tracker.c. These three return the new object, and ignore NULL. */

gpointer track_queue (cl_context context, cl_command_queue queue);
gpointer track_plain (gpointer handle);
/* @handle is a cl_mem or a USM pointer. */
gpointer track_memory (cl_context context, gpointer handle, gsize size);

/* From now on, addresses from @host on stand for the memory. */
void track_pinned (gpointer handle, gpointer host);
void track_mapped (cl_mem buffer, gboolean mapped);
/* From now on, kernels may use it only while it is acquired. */
void track_external (cl_mem buffer);
void track_acquired (cl_mem buffer, gboolean acquired);
void track_argument (cl_kernel kernel, cl_uint index, gconstpointer memory);
void track_release (gpointer handle);
guint track_live_objects (void);

typedef struct {
  cl_command_queue queue;
  cl_uint n_waits;
  const cl_event *waits;
  cl_event *done;
  cl_kernel kernel;
  gconstpointer touched[2]; /* cl_mem, or any address */
  gboolean transfer;
} TrackedCommand;

/* Records the command if @status is success. Returns @status. */
cl_int track_command (cl_int status, const TrackedCommand *command);

/* The last parameters of each clEnqueue function, and their use. */
#define ORDER \
  cl_uint num_events_in_wait_list, const cl_event *event_wait_list, \
      cl_event *event
#define SAME_ORDER num_events_in_wait_list, event_wait_list, event
#define TRACK(status, ...) \
  track_command ( \
      status, &(TrackedCommand){command_queue, SAME_ORDER, __VA_ARGS__})

/* Where a queue's last command, or an event's, stands in the queue. */
guint64 track_position (gpointer queue_or_event);
/* When a callback was first set on the event, after setting one if @set. */
gint64 track_callback (cl_event event, gboolean set);

void track_flush (cl_command_queue queue);
void track_poll (cl_event event);
/* The host has waited for an event or a whole queue. */
void track_wait (gpointer handle);
