bed_tests += {
  'name': 'docs',
  'program': test_python.full_path(),
  'args': ['-B', '-m', 'unittest', 'discover', meson.current_source_dir()],
  'beds': ['pocl'],
  'env': user_env + {
    'GPUVEC_TEST_COMMAND': gpuvec.full_path(),
    'PYTHONPATH': meson.project_source_root() / 'tests/steps',
  },
  'depends': user_depends,
}
