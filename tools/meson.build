subdir('reference')
subdir('gpuvec')
subdir('benchmark')
subdir('isacost')
