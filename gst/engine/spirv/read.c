#include "engine/spirv/read.h"

#include <string.h>

#include "engine/spirv/check.h"
#include "engine/spirv/grammar.h"

#define MAGIC 0x07230203
#define NEWEST_VERSION GV_SPIRV_VERSION (1, 6)
#define LARGEST_BOUND 0x3fffff /* that every driver has to take */

#define OCLOC "`ocloc compile -file FILE.cl -spv_only`"

/* What else the same compilers write. */
static const struct {
  const gchar *signature, *name;
} others[] = {
    {"\177ELF", "a native binary"},
    {"CTNI", "a native binary"},
    {"!<arch>\n", "an archive of native binaries"},
    {"BC\xc0\xde", "LLVM bitcode"},
    {"; SPIR-V", "the text of a disassembled module"},
};

static gboolean
refuse_other (const gchar *bytes, gsize size, GError **error)
{
  if (size == 0)
    return gv_fail (error, GV_ERROR_FILE, "it is empty; make it with " OCLOC);
  for (guint i = 0; i < G_N_ELEMENTS (others); i++) {
    const gsize length = strlen (others[i].signature);

    if (size >= length && memcmp (bytes, others[i].signature, length) == 0)
      return gv_fail (error, GV_ERROR_FILE,
          "it is %s, not SPIR-V; make that with " OCLOC, others[i].name);
  }
  return gv_fail (error, GV_ERROR_FILE,
      "it is not SPIR-V; make that with " OCLOC
      ", or if it is OpenCL C, end its name in .cl");
}

/* In the host's byte order, which is the only one that Intel's driver takes. */
static GBytes *
copy_words (gconstpointer bytes, gsize size, GError **error)
{
  guint32 magic = 0;

  if (size >= sizeof magic)
    memcpy (&magic, bytes, sizeof magic);
  if (magic != MAGIC && GUINT32_SWAP_LE_BE (magic) != MAGIC) {
    refuse_other (bytes, size, error);
    return NULL;
  }
  if (size % sizeof magic != 0 || size <= GV_SPV_HEADER_WORDS * sizeof magic) {
    gv_fail (error, GV_ERROR_FILE,
        "its %zu bytes are no whole module, so it is cut short or damaged; "
        "compile it again",
        size);
    return NULL;
  }

  guint32 *words = g_memdup2 (bytes, size);
  for (gsize i = 0; magic != MAGIC && i < size / sizeof magic; i++)
    words[i] = GUINT32_SWAP_LE_BE (words[i]);
  return g_bytes_new_take (words, size);
}

static gboolean
read_header (GvSpirv *spirv, GError **error)
{
  const guint32 *header = g_bytes_get_data (spirv->code, NULL);

  spirv->version = header[GV_SPV_VERSION_WORD];
  if (spirv->version & 0xff0000ff || header[GV_SPV_SCHEMA_WORD] != 0 ||
      header[GV_SPV_BOUND_WORD] > LARGEST_BOUND)
    return gv_fail (
        error, GV_ERROR_FILE, "its header is damaged; compile it again");
  if (spirv->version < GV_SPIRV_VERSION (1, 0) ||
      spirv->version > NEWEST_VERSION)
    return gv_fail (error, GV_ERROR_FILE,
        "it is SPIR-V " GV_SPIRV_VERSION_FORMAT
        ", and only 1.0 to " GV_SPIRV_VERSION_FORMAT
        " are known; compile it for one of those",
        GV_SPIRV_VERSION_ARGS (spirv->version),
        GV_SPIRV_VERSION_ARGS (NEWEST_VERSION));
  return TRUE;
}

GvSpirv *
gv_spirv_read (gconstpointer bytes, gsize size, GError **error)
{
  g_autoptr (GvSpirv) spirv = g_atomic_rc_box_new0 (GvSpirv);

  spirv->definitions = g_hash_table_new (NULL, NULL);
  spirv->code = copy_words (bytes, size, error);
  if (!spirv->code || !read_header (spirv, error) ||
      !gv_spirv_check (spirv, error))
    return NULL;
  return g_steal_pointer (&spirv);
}
