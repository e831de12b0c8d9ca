#include "media.h"

#include "frames.h"
#include "pictures.h"

#define MAX_TENSORS 70
#define DEFAULT_MAX_ELEMENTS 3000

static RefShape
draw_shape (GRand *rand, const RefRecipe *recipe, gsize budget)
{
  gsize axes[REF_MAX_RANK] = {recipe->length};
  guint rank = 1;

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
  return ref_shape (rank, axes);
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
  if (recipe->style == REF_CURVE || recipe->style == REF_SURVEY)
    return fitting;
  return ref_draw_size (rand, limit_vectors (recipe, fitting));
}

static gboolean
has_demosaic (const RefRecipe *recipe)
{
  for (guint i = 0; i < recipe->n_ops; i++)
    if (recipe->ops[i] == REF_DEMOSAIC)
      return TRUE;
  return FALSE;
}

static void
draw_format (RefCase *self, gsize budget)
{
  const RefRecipe *recipe = &self->recipe;
  RefStream *input = &self->input;

  input->media = recipe->media;
  input->was_tensor = recipe->media == REF_TENSORS;
  if (recipe->media == REF_VIDEO)
    ref_draw_video_format (self);
  else
    ref_stream_set_type (input, recipe->type);
  input->mosaic = input->shape.axes[0] == 1 && has_demosaic (recipe);
  input->home_type = input->coding.yuv ? REF_U8 : input->type;
  input->home_bits = input->coding.yuv ? 8 : input->bits;

  if (recipe->shape.rank > 0)
    input->shape = ref_shape (recipe->shape.rank, recipe->shape.axes);
  else if (recipe->style >= REF_PICTURES && recipe->media >= REF_VIDEO)
    input->shape = ref_draw_picture_shape (self, budget);
  else
    input->shape = draw_shape (self->rand, recipe, budget);
  if (recipe->media == REF_VIDEO)
    ref_settle_video_format (self);
  else
    input->shape = ref_shape_without_leading_ones (&input->shape);
}

void
ref_draw_input (RefCase *self)
{
  const RefRecipe *recipe = &self->recipe;
  const RefStream *input = &self->input;
  gsize budget =
      recipe->max_elements ? recipe->max_elements : DEFAULT_MAX_ELEMENTS;
  gsize item;

  draw_format (self, budget);
  item = ref_shape_count (&input->shape);
  self->items = draw_items (self->rand, recipe, MAX (budget / item, 2));

  self->samples = g_new0 (RefNumber, self->items * item);
  for (gsize i = 0; i < self->items * item; i++)
    self->samples[i] =
        ref_draw_sample (self->rand, input->type, recipe->flavour);
  if (recipe->flavour == REF_RUNS)
    ref_draw_runs (self->rand, input->type, self->samples, self->items * item);
  if (input->bits < 8 * ref_types[input->type].size)
    for (gsize i = 0; i < self->items * item; i++)
      self->samples[i] = (guint) self->samples[i] % (1U << input->bits);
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
  g_autofree gchar *caps = NULL;

  if (input->media == REF_VIDEO)
    return ref_video_caps (self);
  if (input->media == REF_UNTYPED)
    return self->recipe.seed % 2 ? g_strdup ("application/octet-stream") : NULL;
  caps = stream_caps (self, input, GST_VIDEO_FORMAT_UNKNOWN);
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
  gboolean with_meta = g_rand_boolean (self->rand);
  GstVideoInfo layout = ref_draw_frame_layout (self, with_meta);
  g_autofree guint8 *data = ref_frame_bytes (self, &layout, index);
  guint planes = layout.finfo->n_planes;
  guint memories = ref_draw_chance (self->rand, 3) ? planes : 1;
  GstBuffer *buffer = gst_buffer_new ();

  for (gsize i = 1, start = 0, end; i <= memories; i++, start = end) {
    end = i < memories ? layout.offset[i] : layout.size;
    buffer = gst_buffer_append (
        buffer, new_buffer (self->rand, allocator, data + start, end - start));
  }
  if (with_meta)
    gst_buffer_add_video_meta_full (buffer, 0,
        self->recipe.bayer_bits ? GST_VIDEO_FORMAT_ENCODED : self->recipe.video,
        layout.width, layout.height, planes, layout.offset, layout.stride);
  if (ref_coding_has_fields (&self->input.coding, index))
    GST_BUFFER_FLAG_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED);
  return buffer;
}

static gsize
draw_cut (RefCase *self, gsize item_size, gsize left)
{
  if (self->input.media == REF_TENSORS)
    return item_size;
  if (!self->recipe.cut &&
      (self->recipe.items || ref_draw_chance (self->rand, 3)))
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
  if (self->output)
    return self->output;
  if (output->type == REF_U8 && components == 3) {
    const GstVideoFormatInfo *input = self->video.finfo;

    if (!output->was_tensor && GST_VIDEO_FORMAT_INFO_IS_RGB (input) &&
        input->n_planes == 1)
      return input->format;
    return output->blue_first ? GST_VIDEO_FORMAT_BGR : GST_VIDEO_FORMAT_RGB;
  }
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

gchar *
ref_downstream_caps (const RefCase *self)
{
  GString *caps;

  if (!self->output)
    return NULL;
  caps = g_string_new ("video/x-raw,format=");
  g_string_append (caps, gst_video_format_to_string (self->output));
  ref_append_colorimetry (caps, self->output_colorimetry);
  return g_string_free (caps, FALSE);
}
