if cc.has_header('level_zero/ze_api.h', required: get_option('level-zero'))
  engine_sources += files(
    'api.c',
    'code.c',
    'devices.c',
    'import.c',
    'levelzero.c',
    'marks.c',
    'memory.c',
    'ocloc.c',
    'queue.c',
    'record.c',
  )
  engine_args += '-DGV_HAVE_LEVEL_ZERO'
endif
