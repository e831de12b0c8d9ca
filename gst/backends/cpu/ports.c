#include "backends/cpu/ports.h"

#include <string.h>

#define ALPHA 3

static gboolean
is_video (const GvPort *port)
{
  return port->layout.media == GV_MEDIA_VIDEO;
}

static gboolean
has_alpha (const GvPort *port)
{
  return is_video (port) && port->layout.pixel_length > ALPHA;
}

/* Whether pixels are anything but their components in order. */
static gboolean
is_shuffled (const GvPort *port)
{
  for (guint c = 0; is_video (port) && c < port->layout.pixel_length; c++) {
    if (port->layout.order[c] != c)
      return TRUE;
  }
  return has_alpha (port);
}

static GvCursor
port_cursor (const GvPort *port, guint width)
{
  const GvLayout *layout = &port->layout;
  const gsize size = gv_types[layout->type].size;

  if (!is_video (port))
    return (GvCursor){.slot = port->slot, .step = width * size};
  return (GvCursor){.slot = port->slot,
      .step = layout->pixel_length * size,
      .span = layout->shape[1],
      .jump = gv_layout_default_stride (layout),
      .jumps_by_stride = port->slot < GV_MAX_INPUTS};
}

/* Alpha is left in the plane after the value's last. */
GvValue
gv_port_load (GvBuilder *builder, const GvPort *port, guint width)
{
  const GvCursor cursor = port_cursor (port, width);
  GvValue value = gv_value_at (
      gv_sweep_cursor (builder->sweep, &cursor), port->layout.type, width);

  if (is_shuffled (port)) {
    GvValue pixels = value;

    pixels.width = port->layout.pixel_length;
    gv_value_arrange (builder, &pixels, pixels.width);
    for (guint c = 0; c < pixels.width; c++)
      value.planes[c] = pixels.planes[port->layout.order[c]];
    value.n_planes = width;
  }
  return value;
}

static void
copy_bytes (void *const *at, gsize n)
{
  memmove (at[0], at[1], n);
}

static void
store_place (GvBuilder *builder, GvPlace place, const GvCursor *cursor)
{
  if (gv_sweep_redirect (builder->sweep, place, cursor))
    return;
  gv_sweep_add (builder->sweep,
      &(GvPass){copy_bytes, cursor->step, 2,
          {gv_sweep_cursor (builder->sweep, cursor), place}});
}

void
gv_cursor_store (GvBuilder *builder, GvValue *value, const GvCursor *cursor)
{
  gv_value_arrange (builder, value, 1);
  store_place (builder, value->planes[0], cursor);
}

static void
store_planes (GvBuilder *builder, GvValue *value, const GvStage *stage)
{
  const gsize size = gv_types[value->type].size;

  gv_value_arrange (builder, value, value->width);
  for (guint plane = 0; plane < value->width; plane++) {
    store_place (builder, value->planes[plane],
        &(GvCursor){.slot = stage->output.slot,
            .offset = plane * stage->plane_size * size,
            .step = size,
            .span = stage->plane_size,
            .jump = stage->planes * stage->plane_size * size});
  }
}

typedef struct {
  gsize planes, plane_size;
  gsize width, size;
} Scatter;

static inline void
scatter_sized (void *const *at, gsize n, gsize size)
{
  const Scatter shape = *(const Scatter *) at[2];
  const gsize first = *(const gsize *) at[3] * shape.width;
  const gsize block = shape.planes * shape.plane_size;
  guint8 *out = (guint8 *) at[0] + first / block * block * size;
  const guint8 *in = at[1];
  gsize plane = first % shape.planes;
  gsize along = first % block / shape.planes;

  for (gsize i = 0; i < n; i++) {
    memcpy (
        out + (plane * shape.plane_size + along) * size, in + i * size, size);
    if (++plane < shape.planes)
      continue;
    plane = 0;
    if (++along == shape.plane_size) {
      along = 0;
      out += block * size;
    }
  }
}

static void
scatter (void *const *at, gsize n)
{
  switch (((const Scatter *) at[2])->size) {
    case 1:
      scatter_sized (at, n, 1);
      break;
    case 2:
      scatter_sized (at, n, 2);
      break;
    case 4:
      scatter_sized (at, n, 4);
      break;
    default:
      scatter_sized (at, n, 8);
  }
}

/* For planes that are not the elements of a unit. */
static void
store_scattered (GvBuilder *builder, GvValue *value, const GvStage *stage)
{
  GvSweep *sweep = builder->sweep;
  const Scatter shape = {stage->planes, stage->plane_size, value->width,
      gv_types[value->type].size};

  gv_value_arrange (builder, value, 1);
  gv_sweep_add (sweep,
      &(GvPass){scatter, value->width, 4,
          {gv_sweep_cursor (sweep, &(GvCursor){.slot = stage->output.slot}),
              value->planes[0],
              gv_sweep_fixed (
                  sweep, gv_arena_copy (builder->arena, &shape, sizeof shape)),
              gv_sweep_position (sweep)}});
}

static GvPlace
load_alpha (GvBuilder *builder, const GvStage *stage, const GvValue *input)
{
  const GvPort source = {0, stage->output.layout};

  return stage->input.slot == 0
      ? input->planes[ALPHA]
      : gv_port_load (builder, &source, ALPHA).planes[ALPHA];
}

void
gv_port_store (GvBuilder *builder, GvValue *value, const GvStage *stage,
    const GvValue *input)
{
  const GvPort *port = &stage->output;
  const GvCursor cursor = port_cursor (port, value->width);

  gv_value_convert (builder, value, port->layout.type);
  if (gv_stage_transposes (stage)) {
    if (stage->planes == value->width)
      store_planes (builder, value, stage);
    else
      store_scattered (builder, value, stage);
    return;
  }

  if (is_shuffled (port)) {
    gv_value_arrange (builder, value, value->width);

    GvValue components = *value;
    if (has_alpha (port))
      components.planes[ALPHA] = load_alpha (builder, stage, input);
    value->width = value->n_planes = port->layout.pixel_length;
    for (guint c = 0; c < value->width; c++)
      value->planes[port->layout.order[c]] = components.planes[c];
  }
  gv_cursor_store (builder, value, &cursor);
}
