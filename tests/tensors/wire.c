#include "wire.h"

#include <string.h>

#define MOST_MEMORIES 16
#define TYPE_U8 5

/* In NNStreamer's order. A test's uint64 values are written as i64. */
static guint32
type_of (const gchar *values)
{
  static const gchar *const names[] = {"i32 ", "u32 ", "i16 ", "u16 ", "i8 ",
      "u8 ", "f64 ", "f32 ", "i64 ", "u64 ", "f16 "};
  guint32 type = 0;

  while (type < G_N_ELEMENTS (names) - 1 &&
      !g_str_has_prefix (values, names[type]))
    type++;
  return type;
}

GstMemory *
tensor_of (const gchar *text)
{
  const gboolean has_header = g_ascii_isdigit (text[0]);
  const gchar *values = has_header ? strchr (text, ' ') + 1 : text;
  g_autoptr (GString) readable = g_string_new (values);

  g_string_replace (readable, "u64", "i64", 1);

  g_autoptr (GstBuffer) buffer = buffer_of (readable->str);
  if (has_header) {
    guint32 words[HEADER_SIZE / 4] = {0xfeedcced, 0xde001000,
        type_of (values), [WORD_FORMAT] = 1, [WORD_MEDIA] = 4};
    gchar *next = (gchar *) text;

    for (guint i = WORD_SIDES; next < values; i++, next++)
      words[i] = (guint32) g_ascii_strtoull (next, &next, 10);
    buffer =
        gst_buffer_append (gst_buffer_new_memdup (words, sizeof words), buffer);
  }
  return gst_buffer_get_all_memory (buffer);
}

void
set_word (GstBuffer *buffer, gsize offset, guint32 word)
{
  fail_unless_equals_int (gst_buffer_fill (buffer, offset, &word, 4), 4);
}

GstBuffer *
flattened (GstBuffer *buffer)
{
  gst_buffer_replace_all_memory (buffer, gst_buffer_get_all_memory (buffer));
  return buffer;
}

/* An entry has the bytes of a flexible tensor, or a static one's vector. */
static GstMemory *
pack (gchar **texts)
{
  g_autoptr (GstBuffer) packed =
      gst_buffer_new_wrapped (g_malloc0 (TABLE_SIZE), TABLE_SIZE);

  set_word (packed, 0, 0xf00dc0de);
  set_word (packed, 8, g_strv_length (texts) - 1);
  for (guint i = 0; texts[i]; i++) {
    GstMemory *tensor = tensor_of (texts[i]);
    g_auto (GStrv) words = g_strsplit (texts[i], " ", -1);
    const gboolean has_header = g_ascii_isdigit (texts[i][0]);

    if (i == 0) {
      set_word (packed, 16, tensor->size);
    } else {
      set_word (packed, ENTRY_AT (i - 1) + 8,
          has_header ? TYPE_U8 : type_of (texts[i]));
      set_word (packed, ENTRY_AT (i - 1) + 12,
          has_header ? tensor->size : g_strv_length (words) - 1);
    }
    gst_buffer_append_memory (packed, tensor);
  }
  return gst_buffer_get_all_memory (packed);
}

GstBuffer *
bundle_of (const gchar *texts)
{
  g_auto (GStrv) each = g_strsplit (texts, "|", -1);
  const guint count = g_strv_length (each);
  GstBuffer *buffer = gst_buffer_new ();

  for (guint i = 0; i < MIN (count, MOST_MEMORIES); i++)
    gst_buffer_append_memory (buffer,
        count > MOST_MEMORIES && i == MOST_MEMORIES - 1 ? pack (each + i)
                                                        : tensor_of (each[i]));
  return buffer;
}

static GBytes *
bytes_of_memory (GstBuffer *buffer, guint index)
{
  GstMapInfo map;

  fail_unless (gst_buffer_map_range (buffer, index, 1, &map, GST_MAP_READ));

  GBytes *bytes = g_bytes_new (map.data, map.size);
  gst_buffer_unmap (buffer, &map);
  return bytes;
}

void
expect_bundle_at (const gchar *place, GstBuffer *got, const gchar *texts)
{
  g_autoptr (GstBuffer) expected = bundle_of (texts);

  fail_unless (got != NULL, "%s: no buffer came", place);
  fail_unless (gst_buffer_n_memory (got) == gst_buffer_n_memory (expected),
      "%s: %u memories came", place, gst_buffer_n_memory (got));
  for (guint i = 0; i < gst_buffer_n_memory (got); i++) {
    g_autoptr (GBytes) bytes = bytes_of_memory (expected, i);
    g_autofree gchar *where = g_strdup_printf ("%s, memory %u", place, i);

    gv_assert_bytes_at (where, bytes_of_memory (got, i),
        g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
  }
  gst_buffer_unref (got);
}

GstHarness *
harness_around (const gchar *caps, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree gchar *line = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autoptr (GstElement) row = gv_test_parse ("%s", line);
  for (GstPadDirection way = GST_PAD_SRC; way <= GST_PAD_SINK; way++) {
    g_autoptr (GstPad) end = gst_bin_find_unlinked_pad (GST_BIN (row), way);

    gst_element_add_pad (
        row, gst_ghost_pad_new (way == GST_PAD_SRC ? "src" : "sink", end));
  }

  GstHarness *harness = gst_harness_new_with_element (row, "sink", "src");
  gst_harness_set_src_caps_str (harness, caps);
  return harness;
}
