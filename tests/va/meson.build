# For other folders, each if it is found ():
#
#   gmm_tiles_dep   tiles.h
#   on_va           runs a program under the va plugin, given the variables in
#                   va_env and the targets in va_depends
gmm_tiles_dep = dependency('', required: false)
on_va = dependency('', required: false)

if host_machine.cpu_family() != 'x86_64'
  subdir_done()
endif

# Without their packages the tests are left out, except in CI.
in_ci = run_command('sh', '-c', 'test "$CI" = true', check: false).returncode() == 0

# Programs without a sanitizer load these, such as GStreamer's plugin scanner.
plain = {'pic': true, 'override_options': ['b_sanitize=none']}

gmm = dependency('igdgmm', required: in_ci)
if not gmm.found()
  subdir_done()
endif
gmm_tiles = static_library('gmm-tiles', 'tiles.c',
  c_args: ['-msse4.1', '-fno-strict-aliasing', '-isystem',
    gmm.get_variable('includedir')],
  dependencies: glib_deps,
  kwargs: plain)
gmm_tiles_dep = declare_dependency(link_with: gmm_tiles,
  include_directories: include_directories('.'))

va_headers = []
foreach name : ['libva', 'libdrm']
  package = dependency(name, required: in_ci, include_type: 'system')
  if not package.found()
    subdir_done()
  endif
  va_headers += package.partial_dependency(compile_args: true)
endforeach

va_modules = {
  'fake-node': [
    static_library('fake-node',
      'node/calls.c', 'node/i915.c', 'node/ipc.c', 'node/udev.c',
      dependencies: [glib_deps, va_headers],
      kwargs: plain),
  ],
  'mock_drv_video': [
    static_library('mock-va',
      'mock/buffers.c', 'mock/codecs.c', 'mock/configs.c', 'mock/driver.c',
      'mock/export.c', 'mock/images.c', 'mock/options.c', 'mock/picture.c',
      'mock/surfaces.c',
      dependencies: [glib_deps, va_headers],
      kwargs: plain),
    gmm_tiles,
  ],
}
# Meson's own link would add a sanitizer build's c_link_args. The mock stays
# loaded, to keep its counts.
va_depends = []
foreach name, archives : va_modules
  va_depends += custom_target(input: archives, output: name + '.so',
    command: [cc.cmd_array(), '-shared', '-o', '@OUTPUT@', '-Wl,-z,nodelete',
      '-Wl,--whole-archive', '@INPUT@', '-Wl,--no-whole-archive',
      '-Wl,--as-needed,-z,defs', '-lgobject-2.0', '-lglib-2.0'],
    build_by_default: true)
endforeach
va_env = {'GPUVEC_TEST_VA': meson.current_build_dir()}
on_va = find_program('on-va')
