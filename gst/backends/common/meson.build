engine_sources += files('duplicate.c', 'library.c', 'signals.c')
engine_deps += dependency('dl')
