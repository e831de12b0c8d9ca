#include "engine/language/files/foreign.h"

/* Raw values may start with a shorter signature by chance. */
#define MIN_RAW_SIGNATURE_SIZE 8

#define IN_PYTHON(module, array) \
  "convert it in Python: `import numpy" module \
  "; numpy.save('out.npy', " array ")`"

#define WITH_NPYENC(decoder) \
  "convert it with `gst-launch-1.0 filesrc location=FILE ! " decoder \
  " ! npyenc ! filesink location=out.npy`"

/* Pillow would cut colours of 16 bits to 8, and give a palette's indices. */
#define WITH_OPENCV \
  "convert it in Python: `import numpy, cv2; a = cv2.imread(FILE, " \
  "cv2.IMREAD_UNCHANGED); numpy.save('out.npy', a if a.ndim == 2 else " \
  "a[..., [2, 1, 0, 3][:a.shape[2]]])`"

#define PNG "\\x89PNG\\r\\n\\x1a\\n"

/* Strict, since a column of text may be named P2. */
#define NETPBM_GAP "\\s++(#[^\\n]*+\\s++)*+"
#define NETPBM_SIDES \
  NETPBM_GAP "\\d+( \\d+" NETPBM_GAP "\\d+\\r?\\n|" NETPBM_GAP \
             "\\d+" NETPBM_GAP "(255|65535)\\s)"

/* OpenCV would stretch these to 255. */
#define AS_WORDS \
  "convert it in Python: `import numpy, re; t = re.sub('#.*', '', " \
  "open(FILE).read()).split(); numpy.save('out.npy', numpy.array(t[4:], " \
  "'u2').reshape(int(t[2]), int(t[1]), -1).squeeze())`"

/* The first that matches counts. */
static const struct {
  const gchar *signature, *name, *advice;
} formats[] = {
    {"PK\\x03\\x04.{26}[^\\x00]+\\.npy", "a NumPy .npz archive",
        IN_PYTHON ("", "numpy.load(FILE)[NAME]")},
    {"PK\\x03\\x04", "a ZIP archive, such as an .xlsx or .ods spreadsheet",
        "save the sheet as CSV, or unpack the archive"},
    {"\\x1f\\x8b\\x08", "compressed with gzip", "unpack it with gunzip"},
    {"MATLAB 7\\.3 MAT-file", "a MATLAB MAT file of version 7.3",
        IN_PYTHON (", h5py", "h5py.File(FILE)[NAME][()].T")},
    {"MATLAB 5\\.0 MAT-file", "a MATLAB MAT file",
        IN_PYTHON (", scipy.io", "scipy.io.loadmat(FILE)[NAME]")},
    {"\\x89HDF\\r\\n\\x1a\\n", "an HDF5 file",
        IN_PYTHON (", h5py", "h5py.File(FILE)[NAME][()]")},
    {"II[*+]\\x00(\\x08\\x00\\x00\\x00)?|MM\\x00[*+](\\x00\\x00\\x00\\x08)?",
        "a TIFF image",
        IN_PYTHON (
            ", tifffile", "tifffile.imread(FILE)") ", which for LZW needs the "
                                                   "package imagecodecs"},
    /* pngdec 1.22 mixes up the components of these. */
    {PNG ".{16}\\x10[\\x02\\x04\\x06]",
        "a PNG image with colour or alpha of 16 bits", WITH_OPENCV},
    {PNG ".{17}\\x00", "a PNG image", WITH_NPYENC ("pngdec")},
    /* The step drops alpha, which an operand cannot have. */
    {PNG, "a PNG image", WITH_NPYENC ("pngdec ! gpuvecop op=tensor")},
    {"\\xff\\xd8\\xff(...(JFIF|Exif))?", "a JPEG image",
        WITH_NPYENC ("jpegdec ! gpuvecop op=rgb")},
    {"P[23]" NETPBM_SIDES, "a plain PGM or PPM image", AS_WORDS},
    {"P[56]" NETPBM_SIDES, "a PGM or PPM image", WITH_OPENCV},
    {"P[14]" NETPBM_GAP "\\d+ \\d+\\s.", "a PBM image", WITH_OPENCV},
};

/* The size of the match at the start of @bytes, or 0. */
static gint
match_signature (const gchar *signature, const gchar *bytes, gsize size)
{
  g_autoptr (GRegex) regex = g_regex_new (
      signature, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  gint end = 0;

  if (g_regex_match_full (regex, bytes, (gssize) size, 0, 0, &match, NULL))
    g_match_info_fetch_pos (match, 0, NULL, &end);
  return end;
}

gboolean
gv_refuse_foreign (
    const gchar *start, gsize size, gboolean is_raw, GError **error)
{
  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    if (match_signature (formats[i].signature, start, size) >=
        (is_raw ? MIN_RAW_SIGNATURE_SIZE : 1))
      return gv_fail (error, GV_ERROR_FILE, "it is %s, which is not read; %s",
          formats[i].name, formats[i].advice);
  }
  return TRUE;
}
