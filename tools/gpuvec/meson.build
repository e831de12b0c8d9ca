# Shared with the benchmark.
measure_sources = files(
  'json.c',
)
measure_dep = declare_dependency(
  link_with: static_library('gvmeasure', measure_sources,
    dependencies: get_variable('elements_dep', engine_dep)),
  include_directories: include_directories('.'),
  dependencies: get_variable('elements_dep', engine_dep))

gpuvec_sources = files(
  'devices.c',
  'main.c',
)

gpuvec = executable('gpuvec', gpuvec_sources,
  dependencies: [measure_dep],
  install: true)
