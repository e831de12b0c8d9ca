project('gpuvecop', 'c',
  version: '0.2.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'warning_level=2', 'buildtype=debugoptimized'])

cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DGV_VERSION="@0@"'.format(meson.project_version()),
  # Results are bit-identical everywhere only if a * b + c rounds twice.
  '-ffp-contract=off',
  '-fvisibility=hidden',
  cc.get_supported_arguments(
    '-Wmissing-prototypes', '-Wstrict-prototypes', '-Wshadow', '-Wvla',
    '-Wno-unused-parameter', '-Wno-missing-field-initializers'),
  language: 'c')

# It takes a variable that is only there to be cleaned up, a locker, for unused.
if cc.get_id() == 'clang' and cc.version().version_compare('< 15')
  add_project_arguments('-Wno-unused-variable', language: 'c')
endif

gst_version = '>= 1.22'
glib_deps = [
  dependency('glib-2.0', version: '>= 2.70'),
  dependency('gmodule-no-export-2.0'),
  dependency('threads'),
  cc.find_library('m'),
]
gst_deps = [
  dependency('gstreamer-1.0', version: gst_version),
  dependency('gstreamer-allocators-1.0', version: gst_version),
  dependency('gstreamer-base-1.0', version: gst_version),
  dependency('gstreamer-audio-1.0', version: gst_version),
  dependency('gstreamer-video-1.0', version: gst_version),
]
gst_app_dep = dependency('gstreamer-app-1.0', version: gst_version)
gst_check_dep = dependency('gstreamer-check-1.0', version: gst_version,
  required: get_option('tests'))

subdir('kernels')
subdir('gst')
subdir('tools')
if gst_check_dep.found()
  subdir('pipelines')
  subdir('tests')
endif
