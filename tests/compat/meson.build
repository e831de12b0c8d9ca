executable('compat-record', 'record.c', dependencies: reference_dep)

foreach part : ['chains', 'pipelines', 'surface']
  bed_tests += {
    'name': 'compat-' + part,
    'program': test_python.full_path(),
    'args': ['-B', files('test_@0@.py'.format(part))],
    'beds': ['pocl'],
    'env': user_env + {'GPUVEC_TEST_COMMAND': gpuvec.full_path()},
    'depends': user_depends,
  }
endforeach
