bed_tests += {
  'name': 'docs',
  'program': test_python.full_path(),
  'args': ['-B', files('test_docs.py')],
  'beds': ['pocl'],
  'env': user_env + {'GPUVEC_TEST_COMMAND': gpuvec.full_path()},
  'depends': user_depends,
}
