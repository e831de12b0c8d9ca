test('planner', executable('planner', 'planner.c', dependencies: test_dep),
  env: test_env)

bed_tests += {
  'program': executable('neighbours', 'neighbours.c', dependencies: test_dep),
  'beds': ['cpu'],
}
