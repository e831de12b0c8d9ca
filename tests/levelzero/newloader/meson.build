# In a folder of its own, which a bed puts on the library path.
new_loader = shared_library('ze_loader', 'loader.c',
  soversion: '1',
  c_args: '-DREAL_LOADER="@0@"'.format(
    run_command(cc.cmd_array(), '-print-file-name=libze_loader.so.1',
      check: true).stdout().strip()),
  include_directories: source_root,
  dependencies: [glib_deps, dependency('dl')])
new_loader_folder = meson.current_build_dir()
