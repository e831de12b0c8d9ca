# A bed is an environment that tests run in: GPUVEC_TEST_PROPS, which the
# helpers set on every element, and the variables that pick the driver. Any
# folder under tests/ may add to these; tests/meson.build registers the result.
#
#   beds += {'NAME': {'GPUVEC_TEST_PROPS': 'backend=opencl', 'VARIABLE': 'value'}}
#   bed_depends += {'NAME': [targets that the bed loads]}
#   bed_tests += {'program': exe, 'beds': ['cpu', 'NAME']}
#
# A test without 'beds' runs on every bed in common_beds. It may also have
# 'name', 'args', 'env' (a dictionary), 'depends' and 'timeout'. Its meson suite
# is its bed: `meson test --suite pocl`.
#
# A bed sees no OpenCL or Level Zero driver unless it names one, in
# GPUVEC_TEST_DRIVER (see on-bed) or in the loaders' own variables.
beds = {
  'cpu': {'GPUVEC_TEST_PROPS': 'backend=cpu'},
  'pocl': {
    'GPUVEC_TEST_PROPS': 'backend=opencl',
    'GPUVEC_TEST_DRIVER': 'pocl',
  },
  'oclgrind': {
    'GPUVEC_TEST_PROPS': 'backend=opencl',
    'GPUVEC_TEST_DRIVER': 'oclgrind',
  },
}
foreach memory : ['buffer', 'shared', 'host', 'device']
  beds += {'intel-cpu-' + memory: {
    'GPUVEC_TEST_PROPS': 'backend=opencl memory=' + memory,
    'GPUVEC_TEST_DRIVER': 'intel-cpu',
  }}
endforeach
common_beds = beds.keys()
bed_depends = {}
bed_tests = []

on_bed = find_program('on-bed')

# For a test that needs no bed: test(..., env: test_env).
test_state = meson.project_build_root() / 'test-state'
test_env = {
  'GPUVEC_TEST_STATE': test_state,
  'XDG_CACHE_HOME': test_state / 'cache',
  'GST_REGISTRY': test_state / 'registry.bin',
  'GST_PLUGIN_PATH': '',
  'G_DEBUG': 'fatal-criticals',
  'G_SLICE': 'always-malloc',
  # Meson would draw one. Intel's compiler reads freed memory in its SPIR-V
  # translator, and crashes if that is filled with 1, 2 or 3.
  'MALLOC_PERTURB_': '165',
}

# Meson's own rules would add a sanitizer, which gst-launch does not have.
quick_pocl = []
pocl_libraries = ['-Wl,--no-as-needed', '-l:libpocl.so.2.10.0', '-l:libLLVM-15.so.1']
# A compiler check would be cached from before PoCL was installed.
has_pocl_3_1 = run_command(cc.cmd_array(), '-shared', '-o', '/dev/null',
  pocl_libraries, check: false).returncode() == 0
if host_machine.cpu_family() == 'x86_64' and cc.has_header('CL/cl_icd.h') and has_pocl_3_1
  quick_pocl = custom_target(input: 'quick-pocl.c', output: 'quick-pocl.so',
    command: [cc.cmd_array(), '-O2', '-Wall', '-D_GNU_SOURCE', '-fPIC', '-shared',
      '-o', '@OUTPUT@', '@INPUT@', pocl_libraries],
    build_by_default: true)
  test_env += {'GPUVEC_TEST_QUICK_POCL': quick_pocl.full_path()}
endif

test_deps = [elements_dep, gst_deps, gst_app_dep,
  gst_check_dep]
test_dep = declare_dependency(
  link_with: static_library('gvtest',
    'bed.c', 'faults.c', 'harness.c', 'pipeline.c', 'reasons.c',
    dependencies: test_deps),
  include_directories: include_directories('.'),
  dependencies: test_deps)

# The CPU tiers that this processor can run. Unlike a driver, an instruction set
# cannot be installed; tests/cpu has the widest tier's code for any processor.
runnable_tiers = []
foreach tier : cpu_tiers.keys()
  feature = {'avx2': 'avx2', 'avx512': 'avx512vl'}.get(tier, '')
  probe = 'int main (void) { return !__builtin_cpu_supports ("@0@"); }'
  if feature == '' or cc.run(probe.format(feature), name: tier).returncode() == 0
    runnable_tiers += tier
  else
    message('This processor has no @0@, so that tier is not tested'.format(tier))
  endif
endforeach
