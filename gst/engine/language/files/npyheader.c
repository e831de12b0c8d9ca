#include "engine/language/files/npyheader.h"

#include <string.h>

#include "engine/language/files/magic.h"
#include "engine/language/files/raw.h"

/* NumPy needs more only for structured types. */
#define MAX_TEXT_SIZE 65535
/* As NumPy has them: the room for the first side, and where values start. */
#define MAX_DIGITS 21
#define ALIGNMENT 64
/* No Python, so numpy.load() fails, and quotes it. */
#define UNFINISHED "unfinished: "

typedef struct {
  const gchar *start, *at;
} Scanner;

static gboolean
take (Scanner *scanner, const gchar *token)
{
  while (g_ascii_isspace (*scanner->at))
    scanner->at++;
  if (!g_str_has_prefix (scanner->at, token))
    return FALSE;
  scanner->at += strlen (token);
  return TRUE;
}

static gboolean
fail_expecting (const Scanner *scanner, const gchar *what, GError **error)
{
  return gv_fail (error, GV_ERROR_FILE,
      "its .npy header is corrupt: expected %s at column %td; save it again "
      "with numpy.save()",
      what, scanner->at - scanner->start + 1);
}

static gchar *
scan_string (Scanner *scanner)
{
  if (!take (scanner, "'") && !take (scanner, "\""))
    return NULL;

  const gchar *start = scanner->at;
  const gchar *end = strchr (start, start[-1]);
  if (!end)
    return NULL;
  scanner->at = end + 1;
  return g_strndup (start, end - start);
}

static gchar *
describe_type (GvType type)
{
  return g_strdup_printf ("%c%c%zu", gv_types[type].size > 1 ? '<' : '|',
      gv_types[type].name[0], gv_types[type].size);
}

static gboolean
scan_type (Scanner *scanner, GvNpyHeader *header, GError **error)
{
  if (take (scanner, "["))
    return gv_fail (error, GV_ERROR_FILE,
        "it has a structured dtype; save a plain array of numbers");

  g_autofree gchar *descr = scan_string (scanner);
  if (!descr || !descr[0] || !strchr ("<>|=", descr[0]))
    return fail_expecting (scanner, "a dtype such as '<f4'", error);

  header->is_bool = g_str_equal (descr + 1, "b1");
  header->type = header->is_bool ? GV_TYPE_U8 : GV_TYPE_NONE;
  for (GvType type = GV_TYPE_I8; type < GV_N_TYPES; type++) {
    g_autofree gchar *known = describe_type (type);

    if (g_str_equal (descr + 1, known + 1))
      header->type = type;
  }
  if (descr[1] == 'c')
    return gv_fail (error, GV_ERROR_FILE,
        "its dtype '%.20s' is complex; save the part that you need, such as "
        "a.real, a.imag or abs(a), or save both parts along a last axis with "
        "`numpy.save('out.npy', numpy.stack([a.real, a.imag], -1))`",
        descr);
  if (header->type == GV_TYPE_NONE)
    return gv_fail (error, GV_ERROR_FILE,
        "its dtype '%.20s' is not supported; convert the array with "
        "astype('float32') or astype('int64')",
        descr);
  if (gv_types[header->type].size > 1 && !strchr ("<>", descr[0]))
    return fail_expecting (scanner, "a dtype with a byte order", error);
  header->byte_order = descr[0] == '>' ? G_BIG_ENDIAN : G_LITTLE_ENDIAN;
  return TRUE;
}

static gboolean
scan_order (Scanner *scanner, GvNpyHeader *header, GError **error)
{
  header->fortran_order = take (scanner, "True");
  return header->fortran_order || take (scanner, "False") ||
      fail_expecting (scanner, "True or False", error);
}

static gboolean
scan_shape (Scanner *scanner, GvNpyHeader *header, GError **error)
{
  if (!take (scanner, "("))
    return fail_expecting (scanner, "a shape", error);

  while (!take (scanner, ")")) {
    gchar *end;

    if (!g_ascii_isdigit (*scanner->at))
      return fail_expecting (scanner, "a size", error);
    if (header->rank == GV_MAX_RANK)
      return gv_fail (error, GV_ERROR_FILE,
          "it has more than %d axes; reshape the array", GV_MAX_RANK);

    const guint64 size = g_ascii_strtoull (scanner->at, &end, 10);
    header->shape[header->rank++] = MIN (size, G_MAXSIZE);
    scanner->at = end;
    /* Python 2 marked long integers. */
    take (scanner, "L");
    if (!take (scanner, ",") && *scanner->at != ')')
      return fail_expecting (scanner, "a comma", error);
  }
  return TRUE;
}

static gboolean
parse_text (const gchar *text, gsize size, GvNpyHeader *header, GError **error)
{
  static const struct {
    const gchar *name;
    gboolean (*scan) (Scanner *scanner, GvNpyHeader *header, GError **error);
  } keys[] = {
      {"descr", scan_type},
      {"fortran_order", scan_order},
      {"shape", scan_shape},
  };
  gboolean seen[G_N_ELEMENTS (keys)] = {FALSE};
  Scanner scanner = {text, text};

  if (take (&scanner, UNFINISHED))
    return gv_fail (error, GV_ERROR_FILE,
        "npyenc did not finish it, since its pipeline failed or was stopped "
        "without EOS; write it again, and give gst-launch-1.0 the option -e if "
        "you stop it with Ctrl-C");
  if (!take (&scanner, "{"))
    return fail_expecting (&scanner, "{", error);

  for (guint count = 0; count < G_N_ELEMENTS (keys); count++) {
    if (count > 0 && !take (&scanner, ","))
      return fail_expecting (&scanner, "a comma and another key", error);

    g_autofree gchar *name = scan_string (&scanner);
    guint key = 0;
    while (key < G_N_ELEMENTS (keys) && g_strcmp0 (name, keys[key].name) != 0)
      key++;
    if (key == G_N_ELEMENTS (keys) || seen[key] || !take (&scanner, ":"))
      return fail_expecting (
          &scanner, "descr, fortran_order and shape, once each", error);
    seen[key] = TRUE;
    if (!keys[key].scan (&scanner, header, error))
      return FALSE;
  }

  take (&scanner, ",");
  if (!take (&scanner, "}"))
    return fail_expecting (&scanner, "}", error);
  return (take (&scanner, "") && scanner.at == text + size) ||
      fail_expecting (&scanner, "the header's end", error);
}

/* Where the text starts. Version 1 has two bytes for its length, later ones
 * four. */
static gsize
text_offset (guint major)
{
  return GV_NPY_MAGIC_SIZE + (major == 1 ? 4 : 6);
}

gboolean
gv_npy_header_measure (
    const guint8 *start, gsize size, gsize *header_size, GError **error)
{
  guint32 length = 0;

  if (size < GV_NPY_MAGIC_SIZE ||
      memcmp (start, GV_NPY_MAGIC, GV_NPY_MAGIC_SIZE) != 0)
    return gv_fail (error, GV_ERROR_FILE,
        "it is not in the .npy format; save one array with numpy.save()");
  if (size < GV_NPY_START_SIZE)
    return gv_fail_truncated (error);

  const guint major = start[GV_NPY_MAGIC_SIZE];
  const guint minor = start[GV_NPY_MAGIC_SIZE + 1];
  if (major < 1 || major > 3 || minor != 0)
    return gv_fail (error, GV_ERROR_FILE,
        "it has .npy version %u.%u; save it in version 1, 2 or 3", major,
        minor);

  memcpy (&length, start + GV_NPY_MAGIC_SIZE + 2, major == 1 ? 2 : 4);
  length = GUINT32_FROM_LE (length);
  if (length > MAX_TEXT_SIZE)
    return gv_fail (error, GV_ERROR_FILE,
        "its .npy header of %u bytes is too long; save a plain array of "
        "numbers",
        length);
  *header_size = MAX (text_offset (major) + length, GV_NPY_START_SIZE);
  return TRUE;
}

gboolean
gv_npy_header_parse (
    const guint8 *bytes, gsize size, GvNpyHeader *header, GError **error)
{
  const gsize offset = text_offset (bytes[GV_NPY_MAGIC_SIZE]);
  g_autofree gchar *text =
      g_strndup ((const gchar *) bytes + offset, size - offset);

  *header = (GvNpyHeader){.size = size};
  return parse_text (text, size - offset, header, error);
}

gsize
gv_npy_header_count (const GvNpyHeader *header)
{
  gsize count = 1;

  for (guint axis = 0; axis < header->rank; axis++) {
    if (!g_size_checked_mul (&count, count, header->shape[axis]))
      count = G_MAXSIZE;
  }
  return count;
}

gboolean
gv_npy_header_check_size (
    const GvNpyHeader *header, guint64 file_size, GError **error)
{
  const guint64 has = file_size - MIN (file_size, header->size);
  guint64 needed;

  if (!g_uint64_checked_mul (
          &needed, gv_npy_header_count (header), gv_types[header->type].size))
    needed = G_MAXUINT64;
  return has == needed ||
      gv_fail (error, GV_ERROR_FILE,
          "it %s: its shape needs %" G_GUINT64_FORMAT
          " bytes of values and it has %" G_GUINT64_FORMAT "; save it again",
          has < needed ? "is truncated"
                       : "holds more than one array, or trailing bytes",
          needed, has);
}

gboolean
gv_npy_header_is_native (const GvNpyHeader *header)
{
  return !header->is_bool &&
      (header->byte_order == G_BYTE_ORDER || gv_types[header->type].size == 1);
}

void
gv_npy_make_native (const GvNpyHeader *header, guint8 *values, gsize count)
{
  if (header->byte_order != G_BYTE_ORDER)
    gv_swap_bytes (values, count, gv_types[header->type].size);
  for (gsize i = 0; header->is_bool && i < count; i++)
    values[i] = values[i] != 0;
}

GBytes *
gv_npy_header_write (GvType type, guint rank, const gsize *shape, gint64 items)
{
  g_autofree gchar *descr = describe_type (type);
  g_autofree gchar *first = g_strdup_printf ("%" G_GINT64_FORMAT, items);
  const gchar *mark = items < 0 ? UNFINISHED : "";
  GString *bytes =
      g_string_new_len (GV_NPY_MAGIC "\1\0\0\0", (gssize) text_offset (1));

  g_string_append_printf (bytes,
      "%s{'descr': '%s', 'fortran_order': False, 'shape': (%s%s", mark, descr,
      first, rank ? "" : ",");
  for (guint axis = 0; axis < rank; axis++)
    g_string_append_printf (bytes, ", %zu", shape[axis]);
  g_string_append (bytes, "), }");

  const gsize least =
      bytes->len - strlen (mark) - strlen (first) + MAX_DIGITS + 1;
  const gsize size = (least / ALIGNMENT + 1) * ALIGNMENT;
  const guint16 length = GUINT16_TO_LE (size - text_offset (1));
  g_string_append_printf (bytes, "%*s", (gint) (size - bytes->len), "\n");
  memcpy (bytes->str + GV_NPY_MAGIC_SIZE + 2, &length, sizeof length);
  return g_string_free_to_bytes (bytes);
}
