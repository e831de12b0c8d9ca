if cc.has_header('CL/cl_ext.h', required: get_option('opencl'))
  engine_args += '-DGV_HAVE_OPENCL'
  engine_sources += files(
    'api.c',
    'compile.c',
    'devices.c',
    'kills.c',
    'session.c',
    'storage.c',
    'submit.c',
  )
endif
