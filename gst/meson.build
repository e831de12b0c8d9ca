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
