user_kernels = executable('user-kernels', 'user.c', dependencies: test_dep)
bed_tests += {'program': user_kernels, 'env': {'GST_CHECKS': 'test_run_*'}}

bed_tests += {
  'program': executable('thresholds', 'thresholds.c', dependencies: test_dep),
}

conversions = executable('conversions', 'conversions.c',
  dependencies: [test_dep, reference_dep])
bed_tests += {'program': conversions}
foreach tier : runnable_tiers
  bed_tests += {
    'program': conversions,
    'name': 'conversions-' + tier,
    'env': {'GPUVECOP_CPU': tier},
    'beds': ['cpu'],
  }
endforeach

if engine_args.contains('-DGV_HAVE_OPENCL')
  rig = static_library('rig', 'rig.c', dependencies: test_dep)
  bed_tests += [
    # A failed build is never cached, so these run once for each compiler.
    {
      'program': user_kernels,
      'name': 'user-kernel-errors',
      'env': {'GST_CHECKS': 'test_error_*'},
      'beds': ['pocl', 'intel-cpu-buffer'],
    },
    {
      'program': executable('variants', 'variants.c',
        link_with: rig, dependencies: test_dep),
      'beds': ['oclgrind'],
    },
    {
      'program': executable('division', 'division.c',
        link_with: rig, dependencies: [test_dep, reference_dep]),
      'beds': ['pocl', 'intel-cpu-buffer'],
    },
    {
      'program': executable('pieces', 'pieces.c',
        link_with: rig, dependencies: test_dep),
      'beds': ['cpu', 'pocl', 'opencl-discrete', 'intel-cpu-device'],
    },
    {
      'program': test_python.full_path(),
      'name': 'explain',
      'args': [files('test_explain.py'), gpuvec],
      'beds': ['pocl'],
    },
  ]
endif
