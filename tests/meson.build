# The distribution's NumPy is for the distribution's Python.
test_python = find_program('/usr/bin/python3', 'python3')

subdir('common')
subdir('engine')
subdir('files')
subdir('element')
subdir('mix')
subdir('tensors')
subdir('stress')
subdir('generator')
subdir('cpu')
subdir('backends')
subdir('opencl')
subdir('levelzero')
subdir('spirv')
subdir('va')
subdir('import')
subdir('fuzz')
subdir('tool')
subdir('vm')

# These load the plugin into the system's programs, which have no sanitizer.
user_env = {
  'GST_PLUGIN_PATH': meson.project_build_root() / 'gst',
  'GST_REGISTRY': test_state / 'user-registry.bin',
}
user_depends = [plugin, gpuvec]
subdir('npy')
if get_option('b_sanitize') == 'none'
  subdir('compat')
  subdir('steps')
  subdir('pipelines')
  subdir('docs')
  subdir('isacost')
endif

# On a device these check only kernels, of which a sanitizer sees nothing.
of_kernels = ['conversions', 'division', 'mix-broadcast', 'mix-stack',
  'thresholds']
# These have another bed's kernels, in other memory or submitted otherwise.
other_modes = ['intel-cpu-host', 'intel-cpu-device', 'standin-queue-host',
  'standin-queue-device', 'standin-immediate-shared', 'standin-immediate-host']
same_kernels = other_modes + ['intel-cpu-shared', 'standin-immediate-device']
# PoCL compiles these as it does for users: again for each work-group size.
specialised = ['element-pocl', 'examples-pocl']

# They start first, so that none is left to run alone at the end.
longest = ['examples', 'steps']
# These come next, so that no two beds compile the same kernel at once.
first_beds = ['pocl', 'standin-queue-shared', 'intel-cpu-buffer']

foreach entry : bed_tests
  foreach bed : entry.get('beds', common_beds)
    name = 'name' in entry ? entry['name'] : entry['program'].name()
    full_name = '@0@-@1@'.format(name, bed)
    env = test_env + beds[bed] + entry.get('env', {})
    if full_name in specialised
      env += {'POCL_WORK_GROUP_SPECIALIZATION': '1'}
    elif bed in other_modes
      env += {'GPUVEC_TEST_SWEEPS': 'none'}
    endif
    suites = [bed]
    if name in of_kernels and bed != 'cpu'
      suites += bed in same_kernels ? ['kernels', 'repeats'] : 'kernels'
    endif
    test(full_name, on_bed,
      args: [entry['program'], entry.get('args', [])],
      env: env,
      depends: [quick_pocl, bed_depends.get(bed, []), entry.get('depends', [])],
      suite: suites,
      priority: name in longest ? 2 : (bed in first_beds).to_int(),
      timeout: entry.get('timeout', 900))
  endforeach
endforeach
