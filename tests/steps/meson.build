step_beds = ['cpu']
if '-DGV_HAVE_OPENCL' in engine_args
  step_beds += 'pocl'
endif

bed_tests += {
  'name': 'steps',
  'program': test_python.full_path(),
  'args': ['-B', '-m', 'unittest', 'discover', meson.current_source_dir()],
  'beds': step_beds,
  'env': user_env,
  'depends': user_depends,
}

# Other back ends are held to the CPU's bits, so these compile nothing.
bed_tests += {
  'name': 'oracles',
  'program': test_python.full_path(),
  'args': ['-B', '-m', 'unittest', 'discover',
    meson.current_source_dir() / 'oracles'],
  'beds': ['cpu'],
  'env': user_env + {'PYTHONPATH': meson.current_source_dir()},
  'depends': user_depends,
}
