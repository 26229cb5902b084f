# What release 0.1.0 promised still holds. The script `record` says where the stored files are from.
test_programs += {'release/commands': [], 'release/files': [], 'release/walking': [document]}

# This program sees only the release's headers and today's shared library, so it cannot have the
# support library, which brings today's headers and a static copy of the core.
if installs
  test(
    'release/program',
    tap,
    args: executable(
      'release_program',
      'program_test.c',
      include_directories: 'include',
      link_with: shared_cleave,
      dependencies: [cmocka, cc.find_library('m')],
    ),
    protocol: 'tap',
    suite: 'quick',
  )
endif
