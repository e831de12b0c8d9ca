engine_sources += files(
  'access.c',
  'arena.c',
  'backend.c',
  'band.c',
  'calls.c',
  'columns.c',
  'compute.c',
  'cursor.c',
  'folder.c',
  'fusion.c',
  'gather.c',
  'idioms.c',
  'locate.c',
  'lower.c',
  'matrix.c',
  'mix.c',
  'motifs/bilinear.c',
  'motifs/colour.c',
  'motifs/demosaic.c',
  'motifs/find.c',
  'motifs/match.c',
  'motifs/motif.c',
  'narrow.c',
  'multiplier.c',
  'rows.c',
  'schedule.c',
  'seat.c',
  'stage.c',
  'sweep.c',
  'tiers.c',
  'translator.c',
  'value.c',
  'workers.c',
)

cpu_loop_sources = files(
  'loops/convert.c',
  'loops/fir.c',
  'loops/fold.c',
  'loops/fourier.c',
  'loops/fused.c',
  'loops/math.c',
  'loops/mixer.c',
  'loops/pictures.c',
  'loops/product.c',
  'loops/shuffle.c',
)
# No result depends on these; they let loops with conditions vectorise.
cpu_loop_args = ['-O2', '-ftree-vectorize', '-fno-math-errno',
  '-fno-trapping-math']
# This saves much build time, and costs only the last few elements of a buffer.
cpu_gcc_args = ['--param=vect-epilogues-nomask=0']
cpu_build_args = cc.get_id() == 'gcc' ? cpu_gcc_args : []
# A short loop that straddles two cache lines can take a quarter longer.
cpu_build_args += '-falign-loops=32'
# clang warns of each loop that it leaves scalar, as it must with sanitizers.
if cc.get_id() == 'clang'
  cpu_build_args += '-Wno-pass-failed'
endif
# On unrolled code, full debug information and this check take most of a build.
if get_option('debug')
  cpu_build_args += '-g1'
endif
if get_option('b_sanitize').contains('undefined')
  cpu_build_args += '-fno-sanitize=pointer-overflow'
endif

cpu_avx2_args = ['-mavx2', '-mfma', '-mf16c']
cpu_wide_args = ['-DGV_VECTOR_BYTES=64', '-DGV_REGISTERS=32']
cpu_tiers = {
  'portable': ['-DGV_VECTOR_BYTES=16', '-DGV_REGISTERS=@0@'.format(
    host_machine.cpu_family() == 'aarch64' ? 32 : 16)],
}
if host_machine.cpu_family() == 'x86_64'
  x86 = '-DGV_PRIMITIVES="backends/cpu/loops/x86.h"'
  cpu_tiers += {
    'sse2': [x86, '-DGV_VECTOR_BYTES=16', '-DGV_REGISTERS=16'],
    'avx2': [x86, '-DGV_VECTOR_BYTES=32', '-DGV_REGISTERS=16', cpu_avx2_args],
    'avx512': [x86, cpu_wide_args, cpu_avx2_args, '-mavx512f', '-mavx512bw',
      '-mavx512dq', '-mavx512vl', '-mprefer-vector-width=512'],
  }
endif

foreach tier, args : cpu_tiers
  engine_parts += static_library('gvloops-' + tier, cpu_loop_sources,
    c_args: [cpu_loop_args, cpu_build_args, args, '-DGV_TIER=' + tier],
    include_directories: source_root,
    dependencies: glib_deps,
    pic: true)
endforeach
