/* Contexts, and what stands for decoding and encoding. */
#include "driver.h"

#include <string.h>

#define MACROBLOCK 16

typedef struct {
  gboolean decodes;
  VASurfaceID target;
  VAPictureParameterBufferH264 decoding;
  VAEncSequenceParameterBufferH264 sequence;
  VAEncPictureParameterBufferH264 encoding;
} Context;

static VAStatus
decode (VADriverContextP va, const Context *context, Surface *surface)
{
  const VAPictureParameterBufferH264 *parameters = &context->decoding;
  const Options *options = options_of (va);
  guint frame = parameters->CurrPic.TopFieldOrderCnt / 2;
  MockContent content = mock_content (frame, options->black, options->gray);
  g_autofree guint8 *nv12 =
      g_malloc_n (surface->width, surface->height * 3 / 2);
  Picture picture = tight_picture (nv12, surface->width, surface->height);

  for (guint i = 0; i < G_N_ELEMENTS (parameters->ReferenceFrames); i++) {
    const VAPictureH264 *entry = &parameters->ReferenceFrames[i];
    Surface *reference = object_find (va, SURFACES, entry->picture_id);

    if (reference)
      surface_check_decoded (reference);
    else if (!(entry->flags & VA_PICTURE_H264_INVALID))
      return VA_STATUS_ERROR_INVALID_SURFACE;
  }
  surface_check_decoded (surface);

  mock_picture (nv12, picture.width, picture.height, content,
      26 + parameters->pic_init_qp_minus26, frame);
  surface_write (surface, &picture);
  surface_mark_decoded (surface);
  mock_counts.decoded++;
  return VA_STATUS_SUCCESS;
}

static gchar *
checksum_line (const Surface *surface, guint width, guint height)
{
  gsize size = (gsize) width * height * 3 / 2;
  g_autofree guint8 *nv12 = g_malloc (size);
  Picture picture = tight_picture (nv12, width, height);
  g_autofree gchar *sum = NULL;

  surface_read (surface, &picture);
  sum = g_compute_checksum_for_data (G_CHECKSUM_MD5, nv12, size);
  return g_strconcat (sum, "\n", NULL);
}

static VAStatus
encode (VADriverContextP va, const Context *context, const Surface *surface)
{
  const VAEncSequenceParameterBufferH264 *sequence = &context->sequence;
  const Buffer *coded = object_find (va, BUFFERS, context->encoding.coded_buf);
  guint width = sequence->picture_width_in_mbs * MACROBLOCK -
      2 * sequence->frame_crop_right_offset;
  guint height = sequence->picture_height_in_mbs * MACROBLOCK -
      2 * sequence->frame_crop_bottom_offset;
  g_autofree gchar *line = NULL;
  VACodedBufferSegment *segment;

  if (!coded || coded->type != VAEncCodedBufferType)
    return VA_STATUS_ERROR_INVALID_BUFFER;
  if (width == 0 || width > surface->width || height == 0 ||
      height > surface->height)
    return VA_STATUS_ERROR_INVALID_PARAMETER;
  line = checksum_line (surface, width, height);
  if (coded->size < sizeof *segment + strlen (line))
    return VA_STATUS_ERROR_NOT_ENOUGH_BUFFER;

  segment = (VACodedBufferSegment *) coded->data;
  *segment = (VACodedBufferSegment){.size = strlen (line), .buf = segment + 1};
  memcpy (segment->buf, line, segment->size);
  mock_counts.encoded++;
  return VA_STATUS_SUCCESS;
}

static VAStatus
create_context (VADriverContextP va, VAConfigID config_id, int width,
    int height, int flags, VASurfaceID *targets, int count, VAContextID *id)
{
  LOCKED;
  const Config *config = object_find (va, CONFIGS, config_id);
  Context *context;

  if (!config)
    return VA_STATUS_ERROR_INVALID_CONFIG;
  context = g_new0 (Context, 1);
  context->decodes = config->entrypoint == VAEntrypointVLD;
  context->target = VA_INVALID_SURFACE;
  *id = object_add (va, CONTEXTS, context, g_free);
  return VA_STATUS_SUCCESS;
}

static VAStatus
destroy_context (VADriverContextP va, VAContextID id)
{
  LOCKED;

  return object_remove (va, CONTEXTS, id) ? VA_STATUS_SUCCESS
                                          : VA_STATUS_ERROR_INVALID_CONTEXT;
}

static VAStatus
begin_picture (VADriverContextP va, VAContextID id, VASurfaceID target)
{
  LOCKED;
  Context *context = object_find (va, CONTEXTS, id);

  if (!context)
    return VA_STATUS_ERROR_INVALID_CONTEXT;
  if (!object_find (va, SURFACES, target))
    return VA_STATUS_ERROR_INVALID_SURFACE;
  context->target = target;
  return VA_STATUS_SUCCESS;
}

static void
keep (const Buffer *buffer, VABufferType type, gpointer place, gsize size)
{
  if (buffer->type == type)
    memcpy (place, buffer->data, MIN (size, buffer->size));
}

static VAStatus
render_picture (VADriverContextP va, VAContextID id, VABufferID *ids, int count)
{
  LOCKED;
  Context *context = object_find (va, CONTEXTS, id);

  if (!context)
    return VA_STATUS_ERROR_INVALID_CONTEXT;
  for (int i = 0; i < count; i++) {
    const Buffer *buffer = object_find (va, BUFFERS, ids[i]);

    if (!buffer)
      return VA_STATUS_ERROR_INVALID_BUFFER;
    keep (buffer, VAPictureParameterBufferType, &context->decoding,
        sizeof context->decoding);
    keep (buffer, VAEncSequenceParameterBufferType, &context->sequence,
        sizeof context->sequence);
    keep (buffer, VAEncPictureParameterBufferType, &context->encoding,
        sizeof context->encoding);
  }
  return VA_STATUS_SUCCESS;
}

static VAStatus
end_picture (VADriverContextP va, VAContextID id)
{
  LOCKED;
  const Context *context = object_find (va, CONTEXTS, id);
  Surface *surface;

  if (!context)
    return VA_STATUS_ERROR_INVALID_CONTEXT;
  surface = object_find (va, SURFACES, context->target);
  if (!surface)
    return VA_STATUS_ERROR_INVALID_SURFACE;
  return context->decodes ? decode (va, context, surface)
                          : encode (va, context, surface);
}

void
add_codec_functions (struct VADriverVTable *table)
{
  table->vaCreateContext = create_context;
  table->vaDestroyContext = destroy_context;
  table->vaBeginPicture = begin_picture;
  table->vaRenderPicture = render_picture;
  table->vaEndPicture = end_picture;
}
