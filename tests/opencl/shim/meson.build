# In a folder of its own, which a bed puts on the library path.
opencl_shim = shared_library('OpenCL',
  'buffer.c', 'device.c', 'import.c', 'kills.c', 'program.c', 'queue.c',
  'state.c', 'tracker.c', 'usm.c',
  soversion: '1',
  include_directories: source_root,
  dependencies: [glib_deps, dependency('dl')])
opencl_shim_folder = meson.current_build_dir()
