# Shared with the benchmark.
measure_deps = [elements_dep, dependency('gstreamer-controller-1.0')]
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
    'measure/reductions.c',
    'measure/resident.c',
    'measure/signals.c',
    'measure/workload.c',
    dependencies: measure_deps),
  include_directories: include_directories('.'),
  dependencies: measure_deps)

clip_source = files('import/clip.c')
gpuvec_sources = clip_source + files(
  'bench.c',
  'check.c',
  'devices.c',
  'explain.c',
  'import/codecs.c',
  'import/replay.c',
  'import/trials.c',
  'main.c',
  'versus.c',
)

system_plugins = gst_deps[0].get_variable('pluginsdir')
gpuvec = executable('gpuvec', gpuvec_sources,
  c_args: '-DGV_SYSTEM_PLUGINS="@0@"'.format(system_plugins),
  dependencies: [measure_dep, reference_dep],
  install: true)
