/* What the stand-in's files share. All of it is under one lock. */
#pragma once

#include "standin.h"

#include <glib.h>
#include <level_zero/ze_ddi.h>

#define MAX_ALLOCATION (G_GUINT64_CONSTANT (1) << 30)
#define MAX_GROUP_SIZE 512
#define MAX_ARGUMENT_BYTES 2048
#define COMPUTE_GROUP 1

extern __attribute__ ((visibility ("default"))) Standin standin;

/* Objects. A handle is a number that is never used again. */

typedef struct Object Object;

typedef struct {
  const gchar *name;
  gsize size;
  void (*clear) (Object *object);
  void (*lose) (Object *object); /* the device has just been reset */
} Kind;

typedef struct Context Context;

struct Object {
  const Kind *kind;
  gpointer handle;
  Object *parent; /* which must outlive it */
  Context *context;
  guint children;
  guint uses; /* by commands that are submitted but have not run */
};

struct Context {
  Object base;
  gboolean hung;
};

extern const Kind context_kind;

gpointer object_new (const Kind *kind, gpointer parent);
/* With a NULL @kind, any will do. */
gpointer object_get (const Kind *kind, gconstpointer handle);
/* The whole of a zeSomethingDestroy. It destroys even when it is made to fail.
 */
ze_result_t object_destroy (
    const Kind *kind, gconstpointer handle, const gchar *call);

/* Calls. */

G_NORETURN void misuse (const gchar *format, ...) G_GNUC_PRINTF (1, 2);

#define REQUIRE(condition, ...) ((condition) ? (void) 0 : misuse (__VA_ARGS__))

extern GRecMutex driver_lock;
/* Counts a call, and gives the failure that is due. */
ze_result_t count_call (const gchar *name);

/* Starts each entry point: locks until it returns, and may fail it. */
#define ENTER() ENTER_COUNTING (TRUE)
#define ENTER_POLL() \
  ENTER_COUNTING (standin.failure != ZE_RESULT_ERROR_DEVICE_LOST)
#define ENTER_COUNTING(counts) \
  G_GNUC_UNUSED g_autoptr (GRecMutexLocker) locker = \
      g_rec_mutex_locker_new (&driver_lock); \
  ze_result_t injected = (counts) ? count_call (__func__) : ZE_RESULT_SUCCESS; \
  if (injected != ZE_RESULT_SUCCESS) \
  return injected

/* The kernel driver's count, which the process keeps for life. */
extern gboolean was_reset;
gboolean is_banned (void);
/* What Intel's driver makes of the kernel driver's refusal. */
#define BANNED ZE_RESULT_ERROR_UNKNOWN

/* Defines the function through which the loader gets a table's entries. */
#define TABLE(Name, name, ...) \
  ze_result_t zeGet##Name##ProcAddrTable ( \
      ze_api_version_t version, ze_##name##_dditable_t *table) \
  { \
    *table = (ze_##name##_dditable_t){__VA_ARGS__}; \
    return ZE_RESULT_SUCCESS; \
  } \
  extern Standin standin

void take_signal_handlers (void);

/* devices.c */

gboolean device_is_integrated (ze_device_handle_t device);

/* memory.c */

typedef struct Import Import;

typedef struct {
  Object base;
  guint8 *address; /* what the caller knows */
  guint8 *bytes; /* where the contents are */
  gsize size;
  Import *import; /* or NULL */
} Memory;

/* The allocation of @context that holds all of the range. */
Memory *memory_at (const Context *context, gconstpointer address, gsize size);
/* Device memory; NULL if the file cannot be mapped. */
Memory *memory_over_file (ze_context_handle_t handle, gint fd, gsize size);
/* From now on it can only be freed. */
void memory_break (Memory *memory);

/* imports.c */

/* Of a driver that imports as the flags say. */
guint32 driver_version (void);
ze_result_t import_memory (ze_context_handle_t context,
    ze_device_handle_t device, const ze_external_memory_import_fd_t *source,
    gsize size, gpointer *address);
void import_free (Import *import);

/* pocl.c */

typedef struct Program Program;
typedef struct Function Function;

typedef struct {
  guint8 bytes[128]; /* a value, or a pointer that PoCL can follow */
  gsize size;
  gboolean is_pointer;
} Argument;

GBytes *spirv_to_bitcode (gconstpointer spirv, gsize size);
/* Gives NULL and *@log for code that does not build. */
Program *program_new (GBytes *code, gboolean is_source, gchar **log);

/* NULL if there is no such kernel. Fills what PoCL knows of @properties, and
 * appends an Argument without a value for each parameter. */
Function *function_new (Program *program, const gchar *name,
    ze_kernel_properties_t *properties, GArray *parameters);
void function_free (Function *function);
void function_run (Function *function, const GArray *arguments,
    const gsize global[3], const gsize local[3]);

/* Commands: lists.c records them, and stream.c runs them. */

typedef enum {
  COMMAND_LAUNCH,
  COMMAND_COPY,
  COMMAND_BARRIER,
  COMMAND_RANGES_BARRIER,
  COMMAND_SIGNAL, /* once all before it have run, but it holds nothing back */
} CommandType;

/* Reference counted, with g_rc_box. */
typedef struct {
  CommandType type;
  StandinFate fate; /* of the request that it is part of */
  GPtrArray *needs; /* handles of what must live until it has run */
  GPtrArray *memory; /* handles of what it touches or, as a barrier, covers */
  gpointer signal; /* the handle of a fence or event */

  Function *function;
  GArray *arguments; /* of Argument */
  gsize global[3], local[3];

  guint8 *to, *from;
  gsize size;
} Command;

Command *command_new (CommandType type);
void command_unref (gpointer command);

/* kernels.c: a launch with the kernel's arguments and group size of now. */
Command *kernel_launch (const Context *context, ze_kernel_handle_t handle,
    const ze_group_count_t *count);

/* modules.c */

typedef struct {
  Object base;
  Program *program;
  GBytes *binary;
} Module;

extern const Kind module_kind;

/* stream.c: what a queue or an immediate list has been given. */

typedef struct {
  GQueue commands;
  guint64 fences, last_fence_reached; /* by their numbers, from 1 */
  /* Handles of memory that has been touched since the last barrier, and that an
   * earlier barrier on ranges left out. */
  GHashTable *touched, *uncovered;
} Stream;

/* A fence or an event. */
typedef struct {
  Object base;
  Stream *stream; /* that will signal it, if any */
  guint64 fence; /* its number there; 0 for an event */
  gboolean signalled;
  gboolean host_scope;
  gint64 first_poll;
} Signal;

void stream_init (Stream *stream);
void stream_push (Stream *stream, Command *command, StandinFate fate);
/* Takes standin.next_launch if @command is a launch. */
StandinFate take_fate (const Command *command);
void stream_run_all (Stream *stream);
void stream_kill_all (Stream *stream);
void stream_clear (Stream *stream);
ze_result_t signal_wait (Signal *signal, guint64 timeout);
void signal_reset (Signal *signal);

/* queues.c */

extern const Kind event_kind;

/* lists.c */

void check_queue_desc (const ze_command_queue_desc_t *desc);
/* Pushes the commands of a closed list, and gives their fate. */
StandinFate list_execute (ze_command_list_handle_t handle, Stream *stream);
