stress_beds = ['cpu', 'pocl']
if '-DGV_HAVE_OPENCL' in engine_args
  stress_beds += 'opencl-discrete'
endif

bed_tests += [
  {
    'program': executable('stress-threads', 'threads.c', 'ramp.c', 'source.c',
      dependencies: test_dep),
    'beds': stress_beds,
  },
  {
    'program': executable('stress-buffers', 'buffers.c', dependencies: test_dep),
    'beds': stress_beds,
  },
  {
    'program': executable('stress-framing', 'framing.c', dependencies: test_dep),
    'beds': stress_beds,
  },
]

stress_oversize = executable('stress-oversize', 'oversize.c',
  dependencies: test_dep)
if '-DGV_HAVE_OPENCL' in engine_args
  foreach pose : ['discrete', 'integrated']
    bed_tests += {
      'program': stress_oversize,
      'name': 'stress-oversize-' + pose,
      'env': {'GPUVEC_SHIM': pose + ',small'},
      'beds': ['opencl-discrete'],
    }
  endforeach
endif
