# It needs only the library. tests/cross compares what it prints on each system.
if installs
  executable(
    'fingerprint',
    'fingerprint.c',
    link_language: 'c',
    dependencies: cleave_dep,
    build_by_default: false,
  )
endif
