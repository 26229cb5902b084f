trial_needs = [check, dependency('zlib')]
trial = declare_dependency(
  link_with: static_library(
    'trial',
    'bundle.c',
    'questions.c',
    'shapes.c',
    'trial.c',
    'unpack.c',
    dependencies: [support, trial_needs],
  ),
  dependencies: trial_needs,
)

# scripts/fuzz builds these.
executable(
  'fuzzer',
  'extremes.c',
  'fuzzer.c',
  dependencies: [support, trial],
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)
recorder = static_library(
  'recorder',
  'record_seeds.c',
  dependencies: [support, trial],
  build_by_default: false,
)

test_programs += {'fuzz/replay': trial}
