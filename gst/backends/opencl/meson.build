if cc.has_header('CL/cl_ext.h', required: get_option('opencl'))
  engine_args += '-DGV_HAVE_OPENCL'
  engine_sources += files(
    'api.c',
    'ban.c',
    'compile.c',
    'devices.c',
    'drain.c',
    'import.c',
    'kills.c',
    'opencl.c',
    'poll.c',
    'storage.c',
    'submit.c',
  )
endif
