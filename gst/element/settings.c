#include "element/settings.h"

#include "element/matrix.h"
#include "engine/steps/table.h"
#include "stream/runner.h"

#define DEFAULT_OP "addinc"
#define DEFAULT_MAX_IN_FLIGHT 4
#define MOST_THREADS 1024
#define LONGEST_RAMP (60 * 60 * 1000)

#define FLAGS (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS)
#define LIVE (FLAGS | GST_PARAM_MUTABLE_PLAYING)
#define FIXED (FLAGS | GST_PARAM_MUTABLE_READY)

static const GEnumValue partial_values[] = {
    {GST_GPUVEC_PARTIAL_ERROR, "Fail, and say how many bytes are left",
        "error"},
    {GST_GPUVEC_PARTIAL_DROP, "Drop the bytes, with a warning", "drop"},
    {GST_GPUVEC_PARTIAL_PAD, "Complete the vector with zeros", "pad"},
    {0},
};

static const GEnumValue overflow_values[] = {
    {FALSE, "Take the nearest value that fits", "saturate"},
    {TRUE, "Keep the low bits", "wrap"},
    {0},
};

static const GEnumValue zero_copy_values[] = {
    {GST_GPUVEC_ZERO_COPY_AUTO, "Use them in place, or else copy", "auto"},
    {GST_GPUVEC_ZERO_COPY_REQUIRE, "Fail rather than copy, and say why",
        "require"},
    {GST_GPUVEC_ZERO_COPY_OFF, "Always copy", "off"},
    {0},
};

static const GEnumValue pairing_values[] = {
    {FALSE, "The latest that starts no later, else the first", "time"},
    {TRUE, "Frame by frame", "position"},
    {0},
};

static const GEnumValue backend_values[] = {
    {GV_BACKEND_AUTO, "A GPU that can run the chain, else the CPU", "auto"},
    {GV_BACKEND_LEVEL_ZERO, "An Intel GPU through Level Zero", "level-zero"},
    {GV_BACKEND_OPENCL, "Any OpenCL device, a GPU if there is one", "opencl"},
    {GV_BACKEND_CPU, "The processor's vector units; needs no driver", "cpu"},
    {0},
};

static const GEnumValue memory_values[] = {
    {GV_MEMORY_AUTO, "No copies on unified memory, else pinned staging",
        "auto"},
    {GV_MEMORY_SHARED, "Shared USM", "shared"},
    {GV_MEMORY_HOST, "Host USM", "host"},
    {GV_MEMORY_DEVICE, "Device USM, with copies to and from it", "device"},
    {GV_MEMORY_BUFFER, "Plain OpenCL buffers", "buffer"},
    {0},
};

static const GEnumValue submit_values[] = {
    {GV_SUBMIT_AUTO, "The back end's choice", "auto"},
    {GV_SUBMIT_QUEUE, "Command lists on a command queue", "queue"},
    {GV_SUBMIT_IMMEDIATE, "An immediate command list", "immediate"},
    {0},
};

/* gst-launch takes a value's name as well as its nick. */
static const GEnumValue *
list_type_values (void)
{
  static GEnumValue values[GV_N_TYPES + 1];

  for (GvType type = 0; type < GV_N_TYPES; type++)
    values[type] = (GEnumValue){
        (gint) type, gv_types[type].long_name, gv_types[type].name};
  return values;
}

static void
install_enum (GObjectClass *klass, guint id, const gchar *name,
    const gchar *type_name, const GEnumValue *values, const gchar *blurb)
{
  GType type = g_type_from_name (type_name);

  if (!type) {
    type = g_enum_register_static (type_name, values);
    gst_type_mark_as_plugin_api (type, 0);
  }
  g_object_class_install_property (
      klass, id, g_param_spec_enum (name, name, blurb, type, 0, FIXED));
}

static const gchar *
op_blurb (void)
{
  g_autofree gchar *steps = gv_steps_summary ();
  g_autofree gchar *blurb = g_strdup_printf (
      "The chain: steps between commas, arguments after colons, as in "
      "sub:@dark.npy,mul:1.5,clamp:0:255. Steps: %s. An operand is a number, a "
      "list 1:2:3, p0 to p7, a .npy, raw or text @FILE, or in gpuvecmix sink_1 "
      "to sink_7",
      steps);

  return g_intern_string (blurb);
}

static void
install_chain (GObjectClass *klass)
{
  static const gchar *const params[GV_N_PARAMS] = {
      "p0", "p1", "p2", "p3", "p4", "p5", "p6", "p7"};

  g_object_class_install_property (klass, GST_GPUVEC_PROP_OP,
      g_param_spec_string ("op", "op", op_blurb (), DEFAULT_OP, LIVE));
  g_object_class_install_property (klass, GST_GPUVEC_PROP_OPERAND,
      g_param_spec_string ("operand", "operand",
          "The operand of steps written without one, such as 100, 1:2:3 or "
          "@file.npy. If unset, it is sink_1 in gpuvecmix, and 0 for add and "
          "addinc in gpuvecop",
          NULL, LIVE));
  g_object_class_install_property (klass, GST_GPUVEC_PROP_MATRIX,
      gst_gpuvec_matrix_param_spec ("matrix",
          "The matrix of an sgemv step without a file: a row for each output, "
          "a "
          "column for each input, as in \"<<0.5,0.25>,<0,1>>\"",
          LIVE));
  for (guint i = 0; i < GV_N_PARAMS; i++)
    g_object_class_install_property (klass, GST_GPUVEC_PROP_P0 + i,
        g_param_spec_double (params[i], params[i],
            "A number that op can use by this name, as in mul:p0; read once "
            "for each input buffer. On audio, a control binding is followed "
            "sample by sample",
            -G_MAXDOUBLE, G_MAXDOUBLE, 0, LIVE | GST_PARAM_CONTROLLABLE));
  g_object_class_install_property (klass, GST_GPUVEC_PROP_POST_MESSAGES,
      g_param_spec_boolean ("post-messages", "post-messages",
          "Post each result, of up to 4096 values, as the element message "
          "`gpuvec`. A buffer of many vectors or samples gives one, for its "
          "last",
          FALSE, LIVE));
  g_object_class_install_property (klass, GST_GPUVEC_PROP_RAMP,
      g_param_spec_double ("ramp", "ramp",
          "On audio, the milliseconds over which a change of pN, an operand or "
          "a matrix fades in, linearly and from the current value",
          0, LONGEST_RAMP, 0, LIVE));
  g_object_class_install_property (klass, GST_GPUVEC_PROP_N_THREADS,
      g_param_spec_uint ("n-threads", "n-threads",
          "The most threads that the CPU back end uses for a buffer that is "
          "large enough to gain. 0 is one for each core that the process may "
          "use. The result is the same",
          0, MOST_THREADS, 0, LIVE));
}

static void
install_options (GObjectClass *klass)
{
  install_enum (klass, GST_GPUVEC_PROP_TYPE, "type", "GstGpuvecType",
      list_type_values (),
      "The element type of untyped input. auto takes it from a file name such "
      "as x.f32; else it is i32 if every step is integer, and f32 if op starts "
      "with sgemv");
  g_object_class_install_property (klass, GST_GPUVEC_PROP_LENGTH,
      g_param_spec_uint ("length", "length",
          "The elements in a vector of untyped input, up to 2^28. 0 takes it "
          "from the first list, file or matrix in op, else 1",
          0, G_MAXUINT, 0, FIXED));
  install_enum (klass, GST_GPUVEC_PROP_PARTIAL, "partial", "GstGpuvecPartial",
      partial_values, "What to do when the stream ends inside a vector");
  install_enum (klass, GST_GPUVEC_PROP_OVERFLOW, "overflow",
      "GstGpuvecOverflow", overflow_values,
      "What an integer becomes in an integer type that cannot hold it");
  g_object_class_install_property (klass, GST_GPUVEC_PROP_FUSE,
      g_param_spec_boolean ("fuse", "fuse",
          "Join neighbouring steps into one kernel. false runs a kernel for "
          "each "
          "step, with barriers between, and gives the same result",
          TRUE, FIXED));
  g_object_class_install_property (klass, GST_GPUVEC_PROP_MAX_IN_FLIGHT,
      g_param_spec_uint ("max-in-flight", "max-in-flight",
          "Buffers on the device at once; put a queue after the element to use "
          "them. 1 waits for each result before pushing it",
          1, GST_GPUVEC_MAX_IN_FLIGHT, DEFAULT_MAX_IN_FLIGHT, FIXED));
  install_enum (klass, GST_GPUVEC_PROP_ZERO_COPY, "zero-copy",
      "GstGpuvecZeroCopy", zero_copy_values,
      "What to do with frames in a decoder's, camera's or encoder's memory");
}

static void
install_device (GObjectClass *klass)
{
  install_enum (klass, GST_GPUVEC_PROP_BACKEND, "backend", "GstGpuvecBackend",
      backend_values, "What runs the chain");
  g_object_class_install_property (klass, GST_GPUVEC_PROP_DEVICE,
      g_param_spec_string ("device", "device",
          "An index from `gpuvec devices`; or gpu, cpu or accelerator; or part "
          "of a device's or vendor's name. Empty takes the best",
          "", FIXED));
  install_enum (klass, GST_GPUVEC_PROP_MEMORY, "memory", "GstGpuvecMemoryMode",
      memory_values, "Where buffers lie, on OpenCL and Level Zero");
  install_enum (klass, GST_GPUVEC_PROP_SUBMIT, "submit", "GstGpuvecSubmit",
      submit_values, "How Level Zero is given its work");
  g_object_class_install_property (klass, GST_GPUVEC_PROP_DEVICE_NAME,
      g_param_spec_string ("device-name", "device-name",
          "The device in use, from PAUSED on", NULL,
          G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (klass, GST_GPUVEC_PROP_STATS,
      g_param_spec_boxed ("stats", "stats",
          "The backend, and counts since the start: buffers, launches, "
          "barriers, "
          "compiles (from source), allocations (from the driver), bytes-staged "
          "(host copies), bytes-uploaded, bytes-downloaded, frames-imported "
          "and frames-exported",
          GST_TYPE_STRUCTURE, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
}

void
gst_gpuvec_settings_install (GObjectClass *klass, gboolean mixing)
{
  /* Two classes may initialise at once, and they share the enum types. */
  G_LOCK_DEFINE_STATIC (install);

  G_LOCK (install);
  install_chain (klass);
  install_options (klass);
  install_device (klass);
  if (mixing)
    install_enum (klass, GST_GPUVEC_PROP_PAIRING, "pairing", "GstGpuvecPairing",
        pairing_values,
        "Which frame or tensor of another input meets one of sink_0");
  else
    g_object_class_install_property (klass, GST_GPUVEC_PROP_APPLY,
        g_param_spec_string ("apply", "apply",
            "Which of several tensors in a buffer the chain runs on, as in "
            "0,2; the others pass unchanged",
            GST_GPUVEC_APPLY_ALL, FIXED));
  G_UNLOCK (install);
}

void
gst_gpuvec_settings_init (GstGpuvecSettings *settings)
{
  *settings = (GstGpuvecSettings){.op = g_strdup (DEFAULT_OP),
      .apply = g_strdup (GST_GPUVEC_APPLY_ALL),
      .options = {.fuse = TRUE, .max_in_flight = DEFAULT_MAX_IN_FLIGHT},
      .device = g_strdup ("")};
  g_value_init (&settings->matrix, GST_TYPE_ARRAY);
}

void
gst_gpuvec_settings_copy (GstGpuvecSettings *to, const GstGpuvecSettings *from)
{
  *to = *from;
  to->op = g_strdup (from->op);
  to->operand = g_strdup (from->operand);
  to->apply = g_strdup (from->apply);
  to->device = g_strdup (from->device);
  if (to->arrays)
    g_hash_table_ref (to->arrays);
  to->matrix = (GValue) G_VALUE_INIT;
  gst_value_init_and_copy (&to->matrix, &from->matrix);
}

void
gst_gpuvec_settings_clear (GstGpuvecSettings *settings)
{
  g_free (settings->op);
  g_free (settings->operand);
  g_free (settings->apply);
  g_free (settings->device);
  g_clear_pointer (&settings->arrays, g_hash_table_unref);
  g_value_unset (&settings->matrix);
}

static void
replace_string (gchar **string, const GValue *value)
{
  g_free (*string);
  *string = g_value_dup_string (value);
}

void
gst_gpuvec_settings_set (
    GstGpuvecSettings *settings, guint id, const GValue *value)
{
  switch (id) {
    case GST_GPUVEC_PROP_OP:
      replace_string (&settings->op, value);
      break;
    case GST_GPUVEC_PROP_OPERAND:
      replace_string (&settings->operand, value);
      break;
    case GST_GPUVEC_PROP_MATRIX:
      g_value_copy (value, &settings->matrix);
      break;
    case GST_GPUVEC_PROP_TYPE:
      settings->options.type = g_value_get_enum (value);
      break;
    case GST_GPUVEC_PROP_LENGTH:
      settings->options.length = g_value_get_uint (value);
      break;
    case GST_GPUVEC_PROP_PARTIAL:
      settings->options.partial = g_value_get_enum (value);
      break;
    case GST_GPUVEC_PROP_OVERFLOW:
      settings->options.wrap = g_value_get_enum (value);
      break;
    case GST_GPUVEC_PROP_FUSE:
      settings->options.fuse = g_value_get_boolean (value);
      break;
    case GST_GPUVEC_PROP_MAX_IN_FLIGHT:
      settings->options.max_in_flight = g_value_get_uint (value);
      break;
    case GST_GPUVEC_PROP_ZERO_COPY:
      settings->options.zero_copy = g_value_get_enum (value);
      break;
    case GST_GPUVEC_PROP_PAIRING:
      settings->options.frames_by_position = g_value_get_enum (value);
      break;
    case GST_GPUVEC_PROP_APPLY:
      replace_string (&settings->apply, value);
      break;
    case GST_GPUVEC_PROP_BACKEND:
      settings->backend = g_value_get_enum (value);
      break;
    case GST_GPUVEC_PROP_DEVICE:
      replace_string (&settings->device, value);
      break;
    case GST_GPUVEC_PROP_MEMORY:
      settings->memory = g_value_get_enum (value);
      break;
    case GST_GPUVEC_PROP_SUBMIT:
      settings->submit = g_value_get_enum (value);
      break;
    case GST_GPUVEC_PROP_POST_MESSAGES:
      settings->controls.post_messages = g_value_get_boolean (value);
      break;
    case GST_GPUVEC_PROP_RAMP:
      settings->controls.ramp = g_value_get_double (value);
      break;
    case GST_GPUVEC_PROP_N_THREADS:
      settings->controls.n_threads = g_value_get_uint (value);
      break;
    default:
      settings->controls.params[id - GST_GPUVEC_PROP_P0] =
          g_value_get_double (value);
  }
}

static void
add_array (gpointer name, gpointer bytes, gpointer arrays)
{
  g_hash_table_insert (arrays, g_strdup (name), g_bytes_ref (bytes));
}

void
gst_gpuvec_settings_set_array (
    GstGpuvecSettings *settings, const gchar *name, GBytes *bytes)
{
  g_autoptr (GHashTable) before = settings->arrays;

  settings->arrays = g_hash_table_new_full (
      g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref);
  if (before)
    g_hash_table_foreach (before, add_array, settings->arrays);
  if (bytes)
    add_array ((gpointer) name, bytes, settings->arrays);
  else
    g_hash_table_remove (settings->arrays, name);
}

void
gst_gpuvec_settings_get (
    const GstGpuvecSettings *settings, guint id, GValue *value)
{
  switch (id) {
    case GST_GPUVEC_PROP_OP:
      g_value_set_string (value, settings->op);
      break;
    case GST_GPUVEC_PROP_OPERAND:
      g_value_set_string (value, settings->operand);
      break;
    case GST_GPUVEC_PROP_MATRIX:
      g_value_copy (&settings->matrix, value);
      break;
    case GST_GPUVEC_PROP_TYPE:
      g_value_set_enum (value, (gint) settings->options.type);
      break;
    case GST_GPUVEC_PROP_LENGTH:
      g_value_set_uint (value, (guint) settings->options.length);
      break;
    case GST_GPUVEC_PROP_PARTIAL:
      g_value_set_enum (value, (gint) settings->options.partial);
      break;
    case GST_GPUVEC_PROP_OVERFLOW:
      g_value_set_enum (value, settings->options.wrap);
      break;
    case GST_GPUVEC_PROP_FUSE:
      g_value_set_boolean (value, settings->options.fuse);
      break;
    case GST_GPUVEC_PROP_MAX_IN_FLIGHT:
      g_value_set_uint (value, settings->options.max_in_flight);
      break;
    case GST_GPUVEC_PROP_ZERO_COPY:
      g_value_set_enum (value, (gint) settings->options.zero_copy);
      break;
    case GST_GPUVEC_PROP_PAIRING:
      g_value_set_enum (value, settings->options.frames_by_position);
      break;
    case GST_GPUVEC_PROP_APPLY:
      g_value_set_string (value, settings->apply);
      break;
    case GST_GPUVEC_PROP_BACKEND:
      g_value_set_enum (value, (gint) settings->backend);
      break;
    case GST_GPUVEC_PROP_DEVICE:
      g_value_set_string (value, settings->device);
      break;
    case GST_GPUVEC_PROP_MEMORY:
      g_value_set_enum (value, (gint) settings->memory);
      break;
    case GST_GPUVEC_PROP_SUBMIT:
      g_value_set_enum (value, (gint) settings->submit);
      break;
    case GST_GPUVEC_PROP_POST_MESSAGES:
      g_value_set_boolean (value, settings->controls.post_messages);
      break;
    case GST_GPUVEC_PROP_RAMP:
      g_value_set_double (value, settings->controls.ramp);
      break;
    case GST_GPUVEC_PROP_N_THREADS:
      g_value_set_uint (value, settings->controls.n_threads);
      break;
    default:
      g_value_set_double (
          value, settings->controls.params[id - GST_GPUVEC_PROP_P0]);
  }
}
