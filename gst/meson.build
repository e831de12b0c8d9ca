source_root = include_directories('.')

# Each folder adds to these.
engine_sources = []
engine_args = []
engine_deps = []
engine_parts = []

subdir('engine')
subdir('backends/common')
subdir('backends/cpu')
subdir('backends/opencl')
subdir('backends/levelzero')

engine_lib = static_library('gvengine', engine_sources,
  c_args: engine_args,
  include_directories: source_root,
  dependencies: glib_deps + engine_deps,
  link_whole: engine_parts,
  pic: true)
engine_dep = declare_dependency(
  link_with: engine_lib,
  compile_args: engine_args,
  include_directories: source_root,
  dependencies: glib_deps + engine_deps)

subdir('mix')
subdir('npy')

elements_lib = static_library('gvelements', mix_sources, npy_sources,
  files(
    'caps/audio.c',
    'caps/caps.c',
    'caps/encoding.c',
    'caps/formats.c',
    'caps/forms.c',
    'caps/picture.c',
    'caps/publish.c',
    'caps/routes.c',
    'caps/sizes.c',
    'caps/tensors.c',
    'element/advice.c',
    'element/answers.c',
    'element/bundles.c',
    'element/changes.c',
    'element/context.c',
    'element/curves.c',
    'element/driver.c',
    'element/fit.c',
    'element/follower.c',
    'element/inputs.c',
    'element/lanes.c',
    'element/loader.c',
    'element/matrix.c',
    'element/messages.c',
    'element/parts.c',
    'element/properties.c',
    'element/queries.c',
    'element/refusal.c',
    'element/settings.c',
    'element/setup.c',
    'element/stats.c',
    'element/upstream.c',
    'elements.c',
    'gstgpuvecop.c',
    'op/flow.c',
    'stream/allocator.c',
    'stream/bytes.c',
    'stream/debug.c',
    'stream/frame.c',
    'stream/framer.c',
    'stream/geometry.c',
    'stream/import/cache.c',
    'stream/import/guard.c',
    'stream/import/importer.c',
    'stream/import/port.c',
    'stream/import/surface.c',
    'stream/import/traits.c',
    'stream/import/va.c',
    'stream/job.c',
    'stream/origin.c',
    'stream/output.c',
    'stream/reporter.c',
    'stream/runner.c',
    'stream/samples.c',
    'stream/timeline.c',
    'tensors/buffer.c',
    'tensors/choice.c',
    'tensors/reader.c',
    'tensors/tensor.c',
  ),
  dependencies: [engine_dep] + gst_deps,
  pic: true)
elements_dep = declare_dependency(
  link_with: elements_lib,
  dependencies: [engine_dep] + gst_deps)

plugin = shared_library('gstgpuvecop', 'plugin.c',
  dependencies: elements_dep,
  install: true,
  install_dir: get_option('libdir') / 'gstreamer-1.0')
