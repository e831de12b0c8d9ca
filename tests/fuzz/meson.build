# These link only with clang; see `run`.
foreach target : ['chain', 'npy', 'text']
  executable('fuzz-' + target, target + '.c',
    dependencies: engine_dep,
    link_args: '-fsanitize=fuzzer',
    build_by_default: false)
endforeach
