/* H.264 streams, and the pictures that the mock makes of them. */
#pragma once

#include "watch.h"

#define CLIP_RATE 25

typedef struct {
  guint width, height, n_frames;
  guint qp; /* another gives other pictures */
  guint gop; /* 0 for one IDR picture */
  guint black, gray; /* as in the mock's options */
} Clip;

/* Each size costs a compile for each chain and layout, so there are few. The
 * first is whole tiles. The second has an odd number of chroma rows and
 * columns, and ends inside a tile and a macroblock both ways. */
#define WHOLE_TILES 256, 128
#define RAGGED 322, 182

/* Parts of a gst-launch line that end before the decoder. The strings last. The
 * first can seek. The second has @count clips as one stream, and can restart.
 */
const gchar *clip_in_container (const Clip *clip);
const gchar *clips_in_a_row (const Clip *clips, guint count);

GstCaps *clip_caps (const Clip *clip);
GPtrArray *clip_pictures (const Clip *clip);
