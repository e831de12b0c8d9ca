# Shared with the benchmark.
measure_dep = declare_dependency(
  link_with: static_library('gvmeasure',
    'json.c',
    'measure/data.c',
    'measure/element.c',
    'measure/kinds.c',
    'measure/limits.c',
    'measure/pictures.c',
    'measure/pipeline.c',
    'measure/race.c',
    'measure/resident.c',
    'measure/workload.c',
    dependencies: elements_dep),
  include_directories: include_directories('.'),
  dependencies: elements_dep)

gpuvec_sources = files(
  'bench.c',
  'check.c',
  'devices.c',
  'explain.c',
  'main.c',
)

gpuvec = executable('gpuvec', gpuvec_sources,
  dependencies: [measure_dep, reference_dep],
  install: true)
