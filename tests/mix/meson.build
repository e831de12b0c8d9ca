mix_rig = static_library('gvmixrig', 'rig.c', dependencies: test_dep)

# What the jobs compute depends on the back end; the rest does not.
foreach name, on : {
  'arrival': ['cpu'],
  'broadcast': common_beds,
  'colour': ['cpu'],
  'jobs': common_beds,
  'pairing': ['cpu'],
  'seeks': ['cpu'],
  'stack': common_beds,
  'timing': ['cpu'],
  'wiring': ['cpu'],
}
  program = executable('mix-' + name, name + '.c',
    link_with: mix_rig,
    dependencies: test_dep)
  bed_tests += {'program': program, 'beds': on}
  if name == 'jobs'
    mix_jobs_test = program
  endif
endforeach
