dump = executable('dump', 'dump.c', dependencies: engine_dep)

foreach name : ['binary', 'foreign', 'headers', 'text']
  test('files-' + name, test_python,
    args: ['-B', files('test_@0@.py'.format(name))],
    env: test_env + {'GPUVEC_TEST_DUMP': dump.full_path()},
    depends: dump,
    suite: 'files',
    timeout: 300)
endforeach
