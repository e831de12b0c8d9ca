#include "media.h"

#define PADDING_BYTE 0xa5
#define MAX_TENSORS 70
#define DEFAULT_MAX_ELEMENTS 3000

static RefShape
draw_shape (GRand *rand, const RefRecipe *recipe, gsize budget)
{
  gsize axes[REF_MAX_RANK] = {recipe->length};
  guint rank = 1;
  RefShape shape;

  if (recipe->media == REF_VIDEO) {
    axes[0] = MIN (gst_video_format_get_info (recipe->video)->n_components, 3);
    rank = 3;
  } else if (recipe->media == REF_TENSORS) {
    rank = 1 + ref_draw_below (rand, REF_MAX_RANK);
  }

  for (guint i = 0; i < rank; i++) {
    gsize limit = rank == 1 || (recipe->media == REF_VIDEO && i == 1)
        ? (ref_draw_chance (rand, 8) ? budget : 70)
        : 9;

    if (axes[i] == 0)
      axes[i] = ref_draw_size (rand, MIN (limit, budget));
    budget = MAX (budget / axes[i], 1);
  }
  if (recipe->style == REF_CURVE && rank > 1)
    axes[rank - 1] *= budget;
  shape = ref_shape (rank, axes);
  return recipe->media == REF_VIDEO ? shape
                                    : ref_shape_without_leading_ones (&shape);
}

/* Each tensor is a buffer, even if it came as one of many vectors. */
static gsize
limit_vectors (const RefRecipe *recipe, gsize limit)
{
  for (guint i = 0; i < recipe->n_ops; i++)
    if (recipe->ops[i] == REF_RESHAPE || ref_op_needs_frames (recipe->ops[i]))
      return MIN (limit, MAX_TENSORS);
  return limit;
}

static gsize
draw_items (GRand *rand, const RefRecipe *recipe, gsize fitting)
{
  if (recipe->items > 0)
    return recipe->items;
  if (recipe->media >= REF_VIDEO)
    return ref_draw_size (rand, 3);
  if (recipe->style != REF_ANY_STYLE)
    return fitting;
  return ref_draw_size (rand, limit_vectors (recipe, fitting));
}

void
ref_draw_input (RefCase *self)
{
  const RefRecipe *recipe = &self->recipe;
  gsize budget =
      recipe->max_elements ? recipe->max_elements : DEFAULT_MAX_ELEMENTS;
  RefType type = recipe->type;
  gsize item;

  if (recipe->media == REF_VIDEO)
    type = recipe->video == GST_VIDEO_FORMAT_GRAY16_LE ? REF_U16 : REF_U8;
  self->input.media = recipe->media;
  self->input.was_tensor = recipe->media == REF_TENSORS;
  self->input.shape = draw_shape (self->rand, recipe, budget);
  ref_stream_set_type (&self->input, type);

  item = ref_shape_count (&self->input.shape);
  self->items = draw_items (self->rand, recipe, MAX (budget / item, 2));

  self->samples = g_new0 (RefNumber, self->items * item);
  for (gsize i = 0; i < self->items * item; i++)
    self->samples[i] = ref_draw_sample (self->rand, type, recipe->flavour);
}

gsize
ref_alpha_offset (const GstVideoFormatInfo *format)
{
  return 6 - format->poffset[0] - format->poffset[1] - format->poffset[2];
}

guint8
ref_alpha_of (gsize pixel)
{
  return (guint8) (pixel * 37 + 11);
}

static gchar *
stream_caps (const RefCase *self, const RefStream *stream, GstVideoFormat video)
{
  const gchar *rate = self->input.media >= REF_VIDEO ? ",framerate=25/1" : "";
  const RefTypeInfo *type = &ref_types[stream->type];
  const gsize *axes = stream->shape.axes;

  if (stream->media == REF_AUDIO && type->audio)
    return g_strdup_printf (
        "audio/x-raw,format=%s,layout=interleaved,rate=8000,channels=%zu",
        type->audio, axes[0]);
  if (stream->media < REF_VIDEO)
    return g_strdup_printf (
        "application/x-vectors,type=%s,length=%zu", type->name, axes[0]);
  if (video != GST_VIDEO_FORMAT_UNKNOWN)
    return g_strdup_printf ("video/x-raw,format=%s,width=%zu,height=%zu%s",
        gst_video_format_to_string (video), axes[1], axes[2], rate);
  return g_strdup_printf ("other/tensors,format=static,num_tensors=1,types=%s,"
                          "dimensions=(string)%zu:%zu:%zu:%zu%s",
      type->long_name, axes[0], axes[1], axes[2], axes[3], rate);
}

gchar *
ref_input_caps (const RefCase *self)
{
  const RefStream *input = &self->input;
  g_autofree gchar *caps = stream_caps (self, input, self->recipe.video);

  if (input->media == REF_UNTYPED)
    return self->recipe.seed % 2 ? g_strdup ("application/octet-stream") : NULL;
  if (input->media == REF_AUDIO && input->shape.axes[0] > 2)
    return g_strconcat (caps, ",channel-mask=(bitmask)0", NULL);
  return g_steal_pointer (&caps);
}

static GstBuffer *
new_buffer (
    GRand *rand, GstAllocator *allocator, const guint8 *data, gsize size)
{
  gsize skew = ref_draw_chance (rand, 3) ? ref_draw_size (rand, 70) : 0;
  GstBuffer *buffer;

  if (size > 1 && ref_draw_chance (rand, 8)) {
    gsize first = ref_draw_size (rand, size - 1);

    buffer = new_buffer (rand, allocator, data, first);
    return gst_buffer_append (
        buffer, gst_buffer_new_memdup (data + first, size - first));
  }
  buffer = gst_buffer_new_allocate (
      g_rand_boolean (rand) ? allocator : NULL, skew + size, NULL);
  if (!buffer)
    buffer = gst_buffer_new_allocate (NULL, skew + size, NULL);
  gst_buffer_resize (buffer, (gssize) skew, (gssize) size);
  gst_buffer_fill (buffer, 0, data, size);
  return buffer;
}

static GstBuffer *
new_frame (RefCase *self, GstAllocator *allocator, gsize index)
{
  const gsize *axes = self->input.shape.axes;
  const GstVideoFormatInfo *format =
      gst_video_format_get_info (self->recipe.video);
  gsize pixel_size = format->pixel_stride[0], row = axes[1] * pixel_size;
  gboolean with_meta = g_rand_boolean (self->rand);
  gsize offset = with_meta ? ref_draw_below (self->rand, 20) : 0;
  gsize stride =
      with_meta ? row + ref_draw_below (self->rand, 20) : GST_ROUND_UP_4 (row);
  gsize size = offset + stride * axes[2], pixels = axes[1] * axes[2];
  g_autofree guint8 *data = memset (g_malloc (size), PADDING_BYTE, size);
  GstBuffer *buffer;

  for (gsize i = 0; i < pixels; i++) {
    guint8 *pixel =
        data + offset + i / axes[1] * stride + i % axes[1] * pixel_size;
    gsize number = index * pixels + i;

    for (gsize c = 0; c < axes[0]; c++)
      ref_store (self->input.type, self->samples[number * axes[0] + c],
          pixel + format->poffset[c]);
    if (pixel_size == 4)
      pixel[ref_alpha_offset (format)] = ref_alpha_of (number);
  }

  buffer = new_buffer (self->rand, allocator, data, size);
  if (with_meta)
    gst_buffer_add_video_meta_full (buffer, 0, format->format, axes[1], axes[2],
        1, (gsize[GST_VIDEO_MAX_PLANES]){offset},
        (gint[GST_VIDEO_MAX_PLANES]){(gint) stride});
  return buffer;
}

static gsize
draw_cut (RefCase *self, gsize item_size, gsize left)
{
  if (self->input.media == REF_TENSORS)
    return item_size;
  if (self->recipe.items || ref_draw_chance (self->rand, 3))
    return left;
  if (self->input.media == REF_UNTYPED)
    return ref_draw_size (self->rand, left);
  return ref_draw_size (self->rand, left / item_size) * item_size;
}

GPtrArray *
ref_input_buffers (RefCase *self, GstAllocator *allocator)
{
  GPtrArray *buffers =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_buffer_unref);
  gsize element_size = ref_types[self->input.type].size;
  gsize item_size = ref_shape_count (&self->input.shape) * element_size;
  gsize size = self->items * item_size;
  g_autofree guint8 *data = NULL;

  if (self->input.media == REF_VIDEO) {
    for (gsize i = 0; i < self->items; i++)
      g_ptr_array_add (buffers, new_frame (self, allocator, i));
    return buffers;
  }

  data = g_malloc (size);
  for (gsize i = 0; i < size / element_size; i++)
    ref_store (self->input.type, self->samples[i], data + i * element_size);
  for (gsize at = 0, cut; at < size; at += cut) {
    cut = draw_cut (self, item_size, size - at);
    g_ptr_array_add (
        buffers, new_buffer (self->rand, allocator, data + at, cut));
  }
  return buffers;
}

GstVideoFormat
ref_output_video_format (const RefCase *self, const RefStream *output)
{
  gsize components = output->shape.axes[0];

  if (output->media != REF_VIDEO)
    return GST_VIDEO_FORMAT_UNKNOWN;
  if (!output->was_tensor && output->type == self->input.type &&
      components == self->input.shape.axes[0])
    return self->recipe.video;
  if (output->type == REF_U8 && components == 3)
    return GST_VIDEO_FORMAT_RGB;
  if (output->type == REF_U8 && components == 1)
    return GST_VIDEO_FORMAT_GRAY8;
  if (output->type == REF_U16 && components == 1)
    return GST_VIDEO_FORMAT_GRAY16_LE;
  return GST_VIDEO_FORMAT_UNKNOWN;
}

gchar *
ref_output_caps (const RefCase *self, const RefStream *output)
{
  return stream_caps (self, output, ref_output_video_format (self, output));
}
