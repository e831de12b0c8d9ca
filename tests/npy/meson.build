# None of this depends on the back end.
bed_tests += {
  'program': executable('npy-streams', 'streams.c', dependencies: element_dep),
  'beds': ['cpu'],
}

bed_tests += {
  'program': executable('set-array', 'arrays.c', dependencies: element_dep),
  'beds': ['cpu'],
}

if get_option('b_sanitize') == 'none'
  bed_tests += {
    'name': 'npy-files',
    'program': test_python.full_path(),
    'args': ['-B', '-m', 'unittest', 'discover', meson.current_source_dir()],
    'beds': ['cpu'],
    'env': user_env,
    'depends': user_depends,
  }
endif
