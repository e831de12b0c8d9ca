subdir('reference')
subdir('gpuvec')
subdir('benchmark')
