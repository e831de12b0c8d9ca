# What the tests of each back end's imports share.
rig_dep = declare_dependency(
  link_with: static_library('rig', 'rig.c', 'any-driver.c',
    dependencies: test_dep),
  include_directories: include_directories('.'),
  dependencies: test_dep)
listing_test = files('listing.py')
