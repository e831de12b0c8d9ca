#include "engine/runtime/move.h"

#include "engine/generator/geometry.h"
#include "engine/generator/sources.h"
#include "engine/runtime/module.h"

#include <string.h>

/* As move.cl has them. */
#define N_ARGUMENTS 10
#define PIECE 16
/* Small enough for any kernel on any device that allows it at all. */
#define GROUP 64

GvFrame
gv_frame_in_block (const GvLayout *layout, GvBlock *block)
{
  GvFrame frame = {GV_NO_SURFACE};

  for (guint i = 0; i < gv_layout_n_planes (layout); i++) {
    const GvPlane plane = gv_layout_plane (layout, i);

    frame.planes[i] = (GvView){block, plane.offset, .stride = plane.stride};
  }
  return frame;
}

static GvArgument
count_argument (gsize count)
{
  const guint32 value = (guint32) count;
  GvArgument argument = {.size = sizeof value};

  memcpy (argument.value, &value, sizeof value);
  return argument;
}

static GvArgument *
add_plane (GvArgument *next, const GvFrame *frame, guint index)
{
  const GvView *view = &frame->planes[index];

  *next++ = (GvArgument){gv_block_storage (view->block)};
  *next++ = count_argument (view->offset);
  *next++ = count_argument (view->stride);
  *next++ = count_argument (frame->kind);
  return next;
}

static GvModule *
get_module (GvDevice *device, GvCounters *counters, GError **error)
{
  g_autofree gchar *text = g_strdup_printf (
      "#define Y_TILED %d\n#define TILE_4 %d\n%s\n%s\n%s", GV_SURFACE_Y_TILED,
      GV_SURFACE_TILE_4, gv_numbers_cl, gv_surfaces_cl, gv_move_cl);

  return gv_module_get (device,
      &(GvUnit){text, (const gchar *const[]){"move", NULL}}, counters, error);
}

GvTicket
gv_frame_move (GvDevice *device, const GvLayout *layout, const GvFrame *to,
    const GvFrame *from, GvCounters *counters, GError **error)
{
  const guint n_planes = gv_layout_n_planes (layout);
  GvModule *module = get_module (device, counters, error);
  GvArgument arguments[GV_MAX_PLANES][N_ARGUMENTS];
  GvCommand commands[GV_MAX_PLANES];
  GvAccess accesses[2 * GV_MAX_PLANES];

  if (!module)
    return 0;

  const gsize group = MIN (gv_geometry_group (gv_device_info (device)), GROUP);
  for (guint i = 0; i < n_planes; i++) {
    const GvPlane plane = gv_layout_plane (layout, i);
    const gsize pieces = gv_divide_up (plane.row_size, PIECE) * plane.n_rows;
    GvArgument *sizes = add_plane (add_plane (arguments[i], to, i), from, i);

    sizes[0] = count_argument (plane.row_size);
    sizes[1] = count_argument (plane.n_rows);
    commands[i] = (GvCommand){.code = gv_module_code (module),
        .n_arguments = N_ARGUMENTS,
        .arguments = arguments[i],
        .dims = 1,
        .global = {gv_divide_up (pieces, group) * group, 1, 1},
        .local = {group, 1, 1}};
    accesses[i] = (GvAccess){to->planes[i].block, .written = TRUE};
    accesses[n_planes + i] = (GvAccess){from->planes[i].block};
  }

  const GvTicket ticket = gv_blocks_submit (
      device, accesses, 2 * n_planes, commands, n_planes, counters, error);
  gv_module_release (module);
  return ticket;
}
