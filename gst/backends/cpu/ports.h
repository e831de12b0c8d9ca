/* Loads and stores streams: tight ones, video, and planes. */
#pragma once

#include "backends/cpu/value.h"

/* A unit of video is a pixel. The result has the port's type. */
GvValue gv_port_load (GvBuilder *builder, const GvPort *port, guint width);

/* Stores a value as it is, interleaved. */
void gv_cursor_store (
    GvBuilder *builder, GvValue *value, const GvCursor *cursor);

/* Converts and stores the stage's result. @input is what gv_port_load() gave
 * for the stage's input. Row padding is left alone. */
void gv_port_store (GvBuilder *builder, GvValue *value, const GvStage *stage,
    const GvValue *input);

/* Whether the stage's @planes change the order of any elements. */
static inline gboolean
gv_stage_transposes (const GvStage *stage)
{
  return stage->planes > 1 && stage->plane_size > 1;
}
