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
      'node/calls.c', 'node/i915.c', 'node/ipc.c', 'node/sync.c',
      'node/udev.c',
      dependencies: [glib_deps, va_headers],
      kwargs: plain),
  ],
  'mock_drv_video': [
    static_library('mock-va',
      'mock/buffers.c', 'mock/codecs.c', 'mock/configs.c', 'mock/copy.c',
      'mock/driver.c', 'mock/export.c', 'mock/images.c', 'mock/options.c',
      'mock/picture.c', 'mock/surfaces.c',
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

# Beds of their own, so that a GStreamer without the plugin can leave them out.
foreach name, base : {
  'va-cpu': 'cpu',
  'va-standin': 'standin',
  'va-opencl': 'opencl-integrated',
  'va-intel': 'standin',
}
  if base in beds
    # Else PoCL compiles again for each work-group size.
    beds += {name: beds[base] + va_env + {'POCL_WORK_GROUP_SPECIALIZATION': '0'}}
    bed_depends += {name: [bed_depends.get(base, []), va_depends]}
  endif
endforeach

va_rig = static_library('va-rig',
  'clips.c', 'mock/picture.c', 'rig.c', 'watch.c',
  dependencies: test_dep)

# The encoder of 1.22 leaks caps at a new size, also without our element.
va_extra_env = {'sizes': {'GST_TRACERS': '', 'LSAN_OPTIONS': 'detect_leaks=0'}}

# Which checks run where. OpenCL repeats those in which the back end has a part.
foreach name, checks : {
  'changes': {'va-standin': '*', 'va-opencl': 'a_restart_*,a_stop_*,nothing_*'},
  'fallbacks': {'va-standin': '*', 'va-opencl': 'a_lie_is_caught_with_*,frames_*'},
  'host': {'va-cpu': '*'},
  'intel': {'va-intel': '*'},
  'jobs': {'va-standin': '*', 'va-opencl': 'each_*,off_*,queues_*,two_*'},
  'mix': {'va-standin': '*', 'va-opencl': 'both_*'},
  'sizes': {'va-standin': '*'},
}
  program = executable('va-' + name, name + '.c',
    link_with: va_rig, dependencies: test_dep)
  foreach bed, pattern : checks
    if bed in beds
      bed_tests += {
        'program': on_va.full_path(),
        'name': program.name(),
        'args': [bed == 'va-intel' ? 'ihd' : 'mock', program],
        'env': {'GST_CHECKS': pattern} + va_extra_env.get(name, {}),
        'beds': [bed],
      }
    endif
  endforeach
endforeach

# The same descriptors from both drivers, so the mock is held to Intel's.
descriptors = executable('va-descriptors', 'descriptors.c',
  dependencies: [test_dep, gmm_tiles_dep, va_headers, dependency('libva-drm')])
foreach driver : ['mock', 'ihd']
  bed_tests += {
    'program': on_va.full_path(),
    'name': 'va-descriptors-' + driver,
    'args': [driver, descriptors],
    'beds': ['va-cpu'],
  }
endforeach
