/* What a back end provides. Back ends include this header and what it
 * includes, and nothing else from the engine but error.h, log.h and timeout.h.
 *
 * The engine validates, locks, caches, waits and tracks where data lives. For
 * one open device it makes one call at a time, from any thread, except that
 * @compile may overlap any call but another @compile, and @run overlaps freely.
 * No call prints or aborts, and only @probe and @close wait for submitted work,
 * unless the driver blocks in an immediate list. */
#pragma once

#include "engine/error.h"
#include "engine/plan/plan.h"

/* Storage starts at, and is as long as, a multiple of this. */
#define GV_ALIGNMENT 64

#define GV_VENDOR_INTEL 0x8086

typedef struct GvBackend GvBackend;

/* Opaque to the engine: each back end casts them to its own structures. */
typedef struct GvSession GvSession; /* an open device */
typedef struct GvCode GvCode; /* a compiled unit, or the CPU's prepared plan */

typedef struct GvBlock GvBlock; /* opaque to back ends */

/* Rises by one with each work on a device, from 1. */
typedef guint64 GvTicket;

typedef enum {
  GV_DEVICE_GPU,
  GV_DEVICE_CPU,
  GV_DEVICE_ACCELERATOR,
} GvDeviceType;

typedef enum {
  GV_MEMORY_AUTO,
  GV_MEMORY_SHARED,
  GV_MEMORY_HOST,
  GV_MEMORY_DEVICE,
  GV_MEMORY_BUFFER,
  GV_N_MEMORY_MODES,
} GvMemoryMode;

typedef enum {
  GV_SUBMIT_AUTO,
  GV_SUBMIT_QUEUE,
  GV_SUBMIT_IMMEDIATE,
} GvSubmitMode;

typedef struct {
  guint compute_units; /* as OpenCL counts them: EUs on Intel GPUs */
  guint simd_width; /* work-items that run in step; 1 if unknown */
  gsize max_group_size;
  gsize local_memory;
  gsize max_argument_bytes; /* of one kernel's arguments together */
  guint64 max_allocation;
  guint64 global_memory;
  gboolean fp64;
  gboolean exact_divide; /* f32 div and sqrt are built to round correctly */
  gboolean subnormals; /* in f32 */
} GvLimits;

typedef struct {
  const GvBackend *backend;
  gchar name[128];
  gchar vendor[128];
  gchar driver[192]; /* platform and version; part of the disk cache's key */
  gchar compiler[256]; /* changes when the compiler does; likewise */
  guint vendor_id, device_id;
  GvDeviceType type;
  gboolean unified; /* shares the host's memory */
  /* Work that was killed can look finished, and only its time tells. So the
   * engine polls twice a second even when nobody waits. */
  gboolean hides_kills;
  guint memory_modes; /* a bit for each GvMemoryMode that @open accepts */
  GvMemoryMode default_memory; /* what auto stands for */
  GvLimits limits;
  gchar problem[256]; /* if not empty, why it cannot be used and what to do */
  /* The @problem is only a lack of a compiler from OpenCL C. */
  gboolean runs_only_spirv;
  guint spirv_version; /* the newest that it loads, or 0 */
  /* Static: why it takes no dma-bufs; NULL if @import may be tried. */
  const gchar *import_problem;
  gpointer handles[2]; /* the back end's, valid for the life of the process */
} GvDeviceInfo;

typedef enum {
  GV_USE_STREAM, /* host and device both touch it */
  GV_USE_DEVICE, /* scratch and constants: only kernels touch it */
} GvStorageUse;

typedef enum {
  /* Host and device see the same bytes once a work has finished. */
  GV_SHARING_COHERENT,
  /* Two copies. A transfer copies its range. */
  GV_SHARING_MIRRORED,
  /* One copy that one side owns, at first the host. A transfer hands over all
   * of it, whatever its range. It may be freed on either side. */
  GV_SHARING_EXCLUSIVE,
} GvSharing;

/* The first member of the back end's own structure. */
typedef struct {
  gsize size;
  /* The same for its whole life; NULL for GV_USE_DEVICE and for an import. */
  guint8 *host;
  GvSharing sharing;
} GvStorage;

typedef struct {
  GvStorage *storage;
  gsize offset, size;
} GvRange;

/* OpenCL C 1.2, or SPIR-V that the device loads. The back end picks the
 * compiler options from the device alone. */
typedef struct {
  const gchar *text;
  const gchar *const *kernels; /* NULL-terminated; a missing one is an error */
  const GvSpirv *spirv; /* if not NULL, it counts instead of @text */
} GvUnit;

typedef struct {
  GvStorage *storage; /* a pointer into it; or if NULL, a value: */
  gsize size;
  guint8 value[16];
  /* Of the pointer: a multiple of GV_ALIGNMENT, and 0 in an OpenCL buffer. */
  gsize offset;
} GvArgument;

typedef struct {
  /* It must see the results of all earlier commands of its work. */
  gboolean after_barrier;

  /* A launch, if @code is not NULL. Each @global is a multiple of its @local.
   * If local[0] is 0, the back end picks divisors as the driver suggests. */
  GvCode *code;
  guint kernel; /* an index into the unit's kernels */
  guint n_arguments;
  const GvArgument *arguments;
  guint dims;
  gsize global[3], local[3];

  /* Else a copy on the device. */
  GvRange from, to;
} GvCommand;

/* Uploads, then commands, then downloads; any may be empty. Works take effect
 * as if one ran after the other, but a back end may overlap the parts that
 * share no storage. Nothing in here outlives @submit but storage and code. */
typedef struct {
  GvTicket ticket;
  const GvRange *uploads;
  guint n_uploads;
  const GvCommand *commands;
  guint n_commands;
  const GvRange *downloads;
  guint n_downloads;
} GvWork;

/* Where a stream's items are. The caller has checked that they all lie inside,
 * and has claimed the inputs' blocks. */
typedef struct {
  /* On a device that runs kernels. @offset and @stride are multiples of the
   * element size; the output's @offset is 0. */
  GvBlock *block;
  gsize offset;
  /* On a host device, instead, with any alignment. */
  guint8 *data;

  gsize stride; /* of video rows, in bytes */
} GvView;

/* A surface is a frame in memory that another device owns. A tiled plane starts
 * at a tile, and is whole tiles wide and high. */
typedef enum {
  GV_NO_SURFACE,
  GV_SURFACE_LINEAR,
  GV_SURFACE_Y_TILED,
  GV_SURFACE_TILE_4,
} GvSurfaceKind;

#define GV_TILE_WIDTH 128 /* in bytes */
#define GV_TILE_HEIGHT 32
/* Of the offsets and strides of a surface that is written. */
#define GV_SURFACE_ALIGNMENT 16

typedef struct {
  GvSurfaceKind of[GV_N_STREAMS];
} GvSurfaces;

/* A copy that a state needs before the stages of @section. */
typedef struct {
  GvView from, to;
  gsize size;
  guint section;
} GvCarry;

typedef struct {
  /* Of the inputs: up to gv_program_max_items(), and 0 only for a backlog. */
  gsize items;
  GvView views[GV_N_PLANE_SLOTS]; /* by slot; the plan says how many count */
  gdouble params[GV_N_JOB_PARAMS];
  gboolean read_back; /* the host will read the output */
  guint n_threads; /* the most that a host device uses; 0 for its cores */
  const gint *interrupt; /* as for gv_device_wait(); may be NULL */

  /* See gv_program_adapt(). An output surface has @output_planes for a view. */
  GvSurfaces surfaces;
  GvView output_planes[GV_MAX_PLANES];

  /* The program sets these. */
  gsize frames[GV_MAX_SECTIONS]; /* the items of later sections; perhaps 0 */
  const GvView *states; /* by slot */
  const GvCarry *carries;
  guint n_carries;
} GvJob;

static inline gsize
gv_job_items (const GvJob *job, guint section)
{
  return section ? job->frames[section] : job->items;
}

struct GvBackend {
  const gchar *name;

  /* Appends a GvDeviceInfo for each device, loading the driver on first use.
   * With no device it fails, and says which package or permission is missing.
   * The engine makes one such call at a time in the process. */
  gboolean (*enumerate) (GArray *devices, GError **error);

  /* @memory is one of the device's modes. Calls are serialised as above. */
  GvSession *(*open) (const GvDeviceInfo *info, GvMemoryMode memory,
      GvSubmitMode submit, GError **error);
  /* All storage and code has been released. */
  void (*close) (GvSession *session);

  /* @size is a multiple of GV_ALIGNMENT. For GV_USE_DEVICE, the first
   * @contents_size bytes are set from @contents before this returns. A shortage
   * is GV_ERROR_MEMORY. */
  GvStorage *(*alloc) (GvSession *session, gsize size, GvStorageUse use,
      gconstpointer contents, gsize contents_size, GError **error);
  /* Storage and code are released only when no unfinished work uses them, or
   * after the device has failed. */
  void (*free) (GvSession *session, GvStorage *storage);
  void (*release) (GvSession *session, GvCode *code);

  /* Back ends that run kernels. */

  /* Storage over all @size bytes of the dma-buf @fd, which stays the caller's.
   * It is coherent, or exclusive if the driver wants it handed over. A session
   * has one import of a dma-buf at a time, and only kernels touch it. A failure
   * leaves the device usable. */
  GvStorage *(*import) (
      GvSession *session, gint fd, gsize size, GError **error);
  /* Builds from @binary if that is not NULL, else from the unit. A build from
   * the unit sets *@new_binary to what would rebuild it, or to NULL. */
  GvCode *(*compile) (GvSession *session, const GvUnit *unit, GBytes *binary,
      GBytes **new_binary, GError **error);
  /* If a kernel requires a larger group than it can be launched with, the
   * largest that it could; else 0. May be NULL. */
  gsize (*group_limit) (GvSession *session, const GvCode *code);
  /* Starts the work. A failure here, in @poll or in @probe ends the device's
   * use: only @free, @release and @close follow. */
  gboolean (*submit) (GvSession *session, const GvWork *work, GError **error);
  /* Raises *@finished, at most to @wanted, to the last ticket up to which all
   * works have finished and their results are visible to the host. Work that
   * was killed is a failure. */
  gboolean (*poll) (
      GvSession *session, GvTicket wanted, GvTicket *finished, GError **error);
  /* Called each second that a wait sees no progress, since drivers tell no poll
   * of a reset. It may block for a moment, and may leave its finding to @poll.
   */
  gboolean (*probe) (GvSession *session, GError **error);

  /* The CPU back end, which has finished a job when its call returns. */

  /* @plan is placed, has no user kernel, and outlives the code. */
  GvCode *(*prepare) (GvSession *session, const GvPlan *plan, GError **error);
  /* Runs the stages from @first_stage on. One call at a time for each @code. */
  void (*run) (
      GvSession *session, GvCode *code, const GvJob *job, guint first_stage);
};

extern const GvBackend gv_backend_level_zero;
extern const GvBackend gv_backend_opencl;
extern const GvBackend gv_backend_cpu;
