# AVX-512's register width and blocking, for processors that lack it.
wide_loops = static_library('gvloops-wide', cpu_loop_sources,
  c_args: [cpu_wide_args, '-DGV_TIER=wide', '-DGV_PRIMITIVES="wide.h"',
    '-O1', '-Wno-psabi', cpu_build_args],
  include_directories: source_root,
  dependencies: glib_deps)
guarded_dep = declare_dependency(
  sources: files('fence.c', 'guarded.c'),
  link_with: wide_loops,
  link_args: '-Wl,--wrap=gv_backend_cpu')

cpu_programs = {
  'cases': executable('cpu-cases', 'cases.c',
    dependencies: [guarded_dep, test_dep, reference_dep]),
  'numbers': executable('cpu-numbers', 'numbers.c',
    dependencies: [guarded_dep, engine_dep, reference_dep]),
}
foreach tier : runnable_tiers + ['wide']
  foreach name, program : cpu_programs
    suites = ['tiers']
    if name == 'cases' and tier != 'avx2'
      suites += tier == 'wide' and 'avx512' in runnable_tiers ? 'repeats' : 'other-tiers'
    endif
    test(name + '-' + tier, program,
      env: test_env + {
        'GPUVEC_TEST_TIER': tier,
        'GPUVEC_TEST_PROPS': 'backend=cpu',
      },
      suite: suites,
      timeout: 900)
  endforeach
endforeach

test('loops',
  executable('cpu-loops', 'fence.c', 'loops/arrays.c', 'loops/elements.c',
    'loops/folds.c', 'loops/fused.c', 'loops/main.c', 'loops/moves.c',
    'loops/pictures.c', 'loops/products.c',
    link_with: wide_loops, dependencies: engine_dep),
  env: test_env,
  suite: 'tiers',
  timeout: 900)

test('transforms',
  executable('cpu-transforms', 'transforms.c',
    link_with: wide_loops, dependencies: engine_dep),
  env: test_env,
  suite: 'tiers',
  timeout: 900)

bed_tests += {
  'program': executable('tables', 'tables.c', dependencies: test_dep),
  'beds': ['cpu'],
}

bed_tests += {
  'program': executable('threads', 'threads.c', dependencies: test_dep),
  'beds': ['cpu'],
}
bed_tests += {
  'name': 'thread-pieces',
  'program': executable('cpu-pieces', 'pieces.c',
    link_args: '-Wl,--wrap=gv_workers_run',
    dependencies: [test_dep, reference_dep]),
  'beds': ['cpu'],
}

bed_tests += {
  'name': 'motifs',
  'program': executable('cpu-motifs', 'motifs.c',
    link_args: '-Wl,--wrap=gv_motifs_find', dependencies: test_dep),
  'beds': ['cpu'],
}

# Only GLib's types are used, and those are the same on both processors.
glib_flags = run_command('pkg-config', '--cflags-only-I', 'glib-2.0',
  check: true).stdout().split()
test('arm', find_program('arm.py'),
  args: [
    executable('cpu-digest', 'digest.c', dependencies: engine_dep),
    files('digest.c'), cpu_loop_sources, cpu_loop_args, cpu_gcc_args,
    glib_flags, '-I' + meson.project_source_root() / 'gst',
    '-std=c11', '-D_GNU_SOURCE', '-ffp-contract=off', '-Wall', '-Werror',
    '-DGV_TIER=portable', '-DGV_VECTOR_BYTES=16', '-DGV_REGISTERS=32',
  ],
  suite: 'tiers',
  timeout: 900)
