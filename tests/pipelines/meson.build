example_beds = ['cpu']
if '-DGV_HAVE_OPENCL' in engine_args
  example_beds += 'pocl'
endif
if 'standin' in beds
  example_beds += 'standin'
endif

bed_tests += {
  'name': 'examples',
  'program': test_python.full_path(),
  'args': ['-B', files('test_examples.py')],
  'beds': example_beds,
  'env': user_env + {'GPUVEC_TEST_EMBED': embed_example.full_path()},
  'depends': [user_depends, embed_example],
}

if 'pocl' in example_beds and 'standin' in example_beds
  bed_tests += bed_tests[-1] + {
    'name': 'spirv-examples',
    'args': ['-B', files('test_examples.py'), '-k', 'spirv'],
    'beds': ['intel-cpu-shared'],
  }
endif
