#include "standins.h"

#include <gst/base/base.h>
#include <gst/check/check.h>
#include <string.h>

#define TENSORS "other/tensors"
#define RATES "framerate=[0/1,2147483647/1]"
#define ANY_TENSORS TENSORS ",format={static,flexible}," RATES

/* All that NNStreamer keeps of a structure. */
typedef struct {
  gboolean is_flexible;
  gint count, rate_n, rate_d;
  const gchar *types, *dimensions;
} Config;

static const gchar *
read_list (const GstStructure *structure, const gchar *field, gint count)
{
  const gchar *text = gst_structure_get_string (structure, field);
  g_auto (GStrv) entries = g_strsplit_set (text ? text : "", ",.", -1);

  if (gst_structure_has_field (structure, field) &&
      (gint) g_strv_length (entries) != count)
    g_warning ("%s does not have %d entries in %s", field, count,
        gst_structure_to_string (structure));
  return text;
}

static Config
read_config (const GstStructure *structure)
{
  Config config = {g_strcmp0 (gst_structure_get_string (structure, "format"),
                       "flexible") == 0};

  if (!gst_structure_has_name (structure, TENSORS))
    g_warning ("%s is no tensor", gst_structure_get_name (structure));
  gst_structure_get_fraction (
      structure, "framerate", &config.rate_n, &config.rate_d);
  if (!config.is_flexible) {
    gst_structure_get_int (structure, "num_tensors", &config.count);
    config.types = read_list (structure, "types", config.count);
    config.dimensions = read_list (structure, "dimensions", config.count);
  }
  return config;
}

static GstCaps *
write_config (Config config)
{
  GstCaps *caps = gst_caps_from_string (config.is_flexible
          ? TENSORS ",format=flexible," RATES
          : TENSORS ",format=static,num_tensors=[1,256]," RATES);

  if (config.count)
    gst_caps_set_simple (caps, "num_tensors", G_TYPE_INT, config.count,
        "dimensions", G_TYPE_STRING, config.dimensions ? config.dimensions : "",
        NULL);
  if (config.count && config.types)
    gst_caps_set_simple (caps, "types", G_TYPE_STRING, config.types, NULL);
  if (config.rate_d)
    gst_caps_set_simple (caps, "framerate", GST_TYPE_FRACTION, config.rate_n,
        config.rate_d, NULL);
  return caps;
}

static void
read_sides (const gchar *text, gint sides[4])
{
  g_auto (GStrv) parts = g_strsplit (text ? text : "", ":", -1);

  for (guint i = 0; i < 4; i++)
    sides[i] = i < g_strv_length (parts)
        ? (gint) g_ascii_strtoll (parts[i], NULL, 10)
        : text != NULL;
}

static void
add_pads (GstElementClass *klass, const gchar *sink, const gchar *source)
{
  g_autoptr (GstCaps) sink_caps = gst_caps_from_string (sink);
  g_autoptr (GstCaps) source_caps = gst_caps_from_string (source);

  gst_element_class_set_static_metadata (klass, "Stand-in", "Filter", "-", "-");
  gst_element_class_add_pad_template (klass,
      gst_pad_template_new ("sink", GST_PAD_SINK, GST_PAD_ALWAYS, sink_caps));
  gst_element_class_add_pad_template (klass,
      gst_pad_template_new ("src", GST_PAD_SRC, GST_PAD_ALWAYS, source_caps));
}

typedef GstBaseTransform Transform;
typedef GstBaseTransformClass TransformClass;

static GType transform_get_type (void);
G_DEFINE_TYPE (Transform, transform, GST_TYPE_BASE_TRANSFORM)

/* It reads every structure, whichever way it goes. */
static GstCaps *
transform_caps (GstBaseTransform *base, GstPadDirection direction,
    GstCaps *caps, GstCaps *filter)
{
  GstCaps *result = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++)
    gst_caps_append (
        result, write_config (read_config (gst_caps_get_structure (caps, i))));
  if (filter)
    gst_caps_take (&result,
        gst_caps_intersect_full (result, filter, GST_CAPS_INTERSECT_FIRST));
  return result;
}

static void
transform_class_init (TransformClass *klass)
{
  add_pads (GST_ELEMENT_CLASS (klass), ANY_TENSORS, ANY_TENSORS);
  klass->transform_caps = transform_caps;
}

static void
transform_init (Transform *self)
{
}

typedef struct {
  GstElement parent;
  GstPad *sinkpad, *srcpad;
  gsize tensor_size; /* of bytes; else 0 */
} Converter;
typedef GstElementClass ConverterClass;

static GType converter_get_type (void);
G_DEFINE_TYPE (Converter, converter, GST_TYPE_ELEMENT)

/* By the first structure downstream, and only if that names a type. */
static GstCaps *
possible_input (Converter *self)
{
  g_autoptr (GstCaps) peer = gst_pad_peer_query_caps (self->srcpad, NULL);
  GstCaps *caps =
      gst_caps_make_writable (gst_pad_get_pad_template_caps (self->sinkpad));
  const Config config = gst_caps_get_size (peer)
      ? read_config (gst_caps_get_structure (peer, 0))
      : (Config){0};
  GstStructure *video = gst_caps_get_structure (caps, 0);
  gint sides[4];

  read_sides (config.dimensions, sides);
  if (g_strcmp0 (config.types, "uint8") != 0)
    return caps;
  gst_structure_set (
      gst_caps_get_structure (caps, 1), "format", G_TYPE_STRING, "U8", NULL);
  if (sides[0] == 1 || sides[0] == 3)
    gst_structure_set (
        video, "format", G_TYPE_STRING, sides[0] == 1 ? "GRAY8" : "RGB", NULL);
  if (sides[1] && sides[2])
    gst_structure_set (video, "width", G_TYPE_INT, sides[1], "height",
        G_TYPE_INT, sides[2], NULL);
  return caps;
}

static gboolean
converter_query (GstPad *pad, GstObject *parent, GstQuery *query)
{
  GstCaps *filter;

  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION)
    return FALSE;
  if (GST_QUERY_TYPE (query) != GST_QUERY_CAPS)
    return gst_pad_query_default (pad, parent, query);

  g_autoptr (GstCaps) caps = possible_input ((Converter *) parent);
  gst_query_parse_caps (query, &filter);
  if (filter)
    gst_caps_take (&caps,
        gst_caps_intersect_full (filter, caps, GST_CAPS_INTERSECT_FIRST));
  gst_query_set_caps_result (query, caps);
  return TRUE;
}

/* It takes over the spelling of any structure that has the same sides. */
static gboolean
announce (Converter *self, Config config)
{
  g_autoptr (GstCaps) peer = gst_pad_peer_query_caps (self->srcpad, NULL);
  gint own[4], other[4];

  read_sides (config.dimensions, own);
  for (guint i = 0; i < gst_caps_get_size (peer); i++) {
    const GstStructure *structure = gst_caps_get_structure (peer, i);
    const gchar *spelt = gst_structure_get_string (structure, "dimensions");

    if (i == 0 && read_config (structure).is_flexible)
      g_warning ("the converter would make flexible tensors");
    if (!spelt && gst_structure_has_field (structure, "dimensions"))
      g_critical ("dimensions is no string");
    read_sides (spelt, other);
    if (memcmp (own, other, sizeof own) == 0)
      config.dimensions = spelt;
  }

  g_autoptr (GstCaps) caps = write_config (config);
  return gst_pad_push_event (self->srcpad, gst_event_new_caps (caps));
}

static gboolean
take_caps (Converter *self, const GstStructure *input)
{
  const gchar *format = gst_structure_get_string (input, "format");
  Config config = {.count = 1, .rate_d = 1, .types = "uint8"};
  gint sides[3] = {g_strcmp0 (format, "RGB") == 0 ? 3 : 1, 1, 1};

  if (gst_structure_has_name (input, "video/x-raw")) {
    gst_structure_get (input, "width", G_TYPE_INT, &sides[1], "height",
        G_TYPE_INT, &sides[2], NULL);
    if (g_strcmp0 (format, "GRAY16_LE") == 0)
      config.types = "uint16";
  } else if (gst_structure_has_name (input, "audio/x-raw")) {
    gst_structure_get_int (input, "channels", &sides[0]);
    sides[1] = CONVERTER_FRAMES;
    config.types = g_strcmp0 (format, "U8") == 0 ? "uint8" : "int16";
  } else if (gst_structure_has_name (input, "application/octet-stream")) {
    config.types = "float32";
    sides[0] = 3;
    sides[1] = 4;
    self->tensor_size = sizeof (gfloat[3][4]);
  } else {
    return FALSE;
  }

  g_autofree gchar *dimensions =
      g_strdup_printf ("%d:%d:%d:1", sides[0], sides[1], sides[2]);
  gst_structure_get_fraction (
      input, "framerate", &config.rate_n, &config.rate_d);
  config.dimensions = dimensions;
  return announce (self, config);
}

static gboolean
converter_event (GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstCaps *caps;

  if (GST_EVENT_TYPE (event) != GST_EVENT_CAPS)
    return gst_pad_event_default (pad, parent, event);

  g_autoptr (GstEvent) taken = event;
  gst_event_parse_caps (taken, &caps);
  return take_caps ((Converter *) parent, gst_caps_get_structure (caps, 0));
}

static GstFlowReturn
converter_chain (GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  const Converter *self = (Converter *) parent;
  const gsize size = gst_buffer_get_size (buffer);
  const gsize each = self->tensor_size ? self->tensor_size : size;
  GstFlowReturn flow = GST_FLOW_OK;

  fail_unless (size % each == 0, "a buffer ends inside a tensor");
  for (gsize at = 0; at < size && flow == GST_FLOW_OK; at += each)
    flow = gst_pad_push (self->srcpad,
        gst_buffer_copy_region (buffer, GST_BUFFER_COPY_ALL, at, each));
  gst_buffer_unref (buffer);
  return flow;
}

static void
converter_class_init (ConverterClass *klass)
{
  add_pads (klass,
      "video/x-raw,format={RGB,GRAY8,GRAY16_LE};"
      "audio/x-raw,format={S16LE,U8},layout=interleaved;"
      "application/octet-stream;" TENSORS ",format=flexible," RATES,
      ANY_TENSORS);
}

static GstPad *
add_pad (Converter *self, const gchar *name)
{
  GstPad *pad = gst_pad_new_from_template (
      gst_element_get_pad_template (&self->parent, name), name);

  gst_element_add_pad (&self->parent, pad);
  return pad;
}

static void
converter_init (Converter *self)
{
  self->sinkpad = add_pad (self, "sink");
  self->srcpad = add_pad (self, "src");
  gst_pad_set_query_function (self->sinkpad, converter_query);
  gst_pad_set_event_function (self->sinkpad, converter_event);
  gst_pad_set_chain_function (self->sinkpad, converter_chain);
}

void
register_standins (void)
{
  gst_element_register (NULL, "converter", 0, converter_get_type ());
  gst_element_register (NULL, "transform", 0, transform_get_type ());
}
