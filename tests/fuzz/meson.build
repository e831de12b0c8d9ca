# These link only with clang; see `run`. The parsers need none of the CPU's
# loops, which are slow to build with the fuzzer's instrumentation.
fuzzed_engine = static_library('gvfuzzed', engine_sources,
  include_directories: source_root,
  dependencies: glib_deps + engine_deps,
  build_by_default: false)

foreach target, shared : {
  'chain': ['planning.c'],
  'formula': ['planning.c'],
  'npy': [],
  'npystream': npy_cutter_sources,
  'spirv': [],
  'tensors': ['../../gst/tensors/reader.c', '../../gst/tensors/tensor.c'],
  'text': [],
}
  executable('fuzz-' + target, target + '.c', shared,
    include_directories: source_root,
    dependencies: target == 'npystream' ? gst_deps : glib_deps,
    link_with: fuzzed_engine,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false)
endforeach
