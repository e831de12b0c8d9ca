#include "backends/cpu/tiers.h"

#include <string.h>

#ifdef __x86_64__
#include <cpuid.h>
#define X86_LOOPS(tier) GV_LOOPS (tier)
#else
#define X86_LOOPS(tier) \
  { \
    NULL \
  }
#endif

GV_DECLARE_LOOPS (portable);
GV_DECLARE_LOOPS (sse2);
GV_DECLARE_LOOPS (avx2);
GV_DECLARE_LOOPS (avx512);

enum {
  PORTABLE,
  SSE2,
  AVX2,
  AVX512,
  N_TIERS,
};

static const GvTier tiers[N_TIERS] = {
    [PORTABLE] = {"portable", GV_LOOPS (portable)},
    [SSE2] = {"sse2", X86_LOOPS (sse2)},
    [AVX2] = {"avx2", X86_LOOPS (avx2)},
    [AVX512] = {"avx512", X86_LOOPS (avx512)},
};

/* These are the features that meson.build enables. */
static guint
best_tier (void)
{
#ifdef __x86_64__
  guint other, features = 0;

  /* Clang 14 has no name for this one. */
  __get_cpuid (1, &other, &other, &features, &other);
  if (!__builtin_cpu_supports ("avx2") || !__builtin_cpu_supports ("fma") ||
      !(features & bit_F16C))
    return SSE2;
  if (!__builtin_cpu_supports ("avx512f") ||
      !__builtin_cpu_supports ("avx512bw") ||
      !__builtin_cpu_supports ("avx512dq") ||
      !__builtin_cpu_supports ("avx512vl"))
    return AVX2;
  return AVX512;
#else
  return PORTABLE;
#endif
}

const GvTier *
gv_tier_choose (GError **error)
{
  const gchar *cap = g_getenv ("GPUVECOP_CPU");

  if (!cap || !*cap)
    return &tiers[best_tier ()];
  for (guint tier = 0; tier < N_TIERS; tier++) {
    if (g_ascii_strcasecmp (cap, tiers[tier].name) == 0)
      return &tiers[MIN (tier, best_tier ())];
  }
  gv_fail (error, GV_ERROR_NO_DEVICE,
      "GPUVECOP_CPU is \"%s\"; unset it, or set it to portable, sse2, avx2 or "
      "avx512",
      cap);
  return NULL;
}

void
gv_processor_names (gchar **model, gchar **vendor)
{
  /* Each has room for a terminator. */
  guint brand[13] = {0};
  guint maker[4] = {0};

#ifdef __x86_64__
  guint leaves;

  __get_cpuid (0, &leaves, &maker[0], &maker[2], &maker[1]);
  for (gsize part = 0; part < 3; part++) {
    guint *words = &brand[4 * part];

    __get_cpuid (0x80000002 + part, words, words + 1, words + 2, words + 3);
  }
#endif
  *model = g_strstrip (g_strdup (brand[0] ? (const gchar *) brand : "CPU"));
  *vendor = g_strdup (maker[0] ? (const gchar *) maker : "unknown");
}
