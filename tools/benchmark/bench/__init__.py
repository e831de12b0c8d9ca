"""The benchmark of gpuvecop; tools/benchmark/run starts it."""
