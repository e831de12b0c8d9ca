mix_sources = files(
  'aggregate.c',
  'events.c',
  'gstgpuvecmix.c',
  'pad.c',
  'pairing.c',
  'queries.c',
  'wiring.c',
)
