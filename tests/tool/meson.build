test('tool-measure',
  executable('tool-measure', 'measure.c', dependencies: measure_dep),
  env: test_env,
  timeout: 300)

tool_beds = ['cpu']
if '-DGV_HAVE_OPENCL' in engine_args
  tool_beds += 'pocl'
endif
bed_tests += {
  'name': 'tool-benchmark',
  'program': test_python.full_path(),
  'args': [files('benchmark.py'), benchmark_run.full_path(), benchmark_worker],
  'beds': [tool_beds[-1]],
}

if 'standin' in beds
  tool_beds += 'standin'
endif
bed_tests += {
  'name': 'tool-commands',
  'program': test_python.full_path(),
  'args': [files('commands.py'), gpuvec],
  'beds': tool_beds,
}
