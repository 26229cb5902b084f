# The commands and options come from --help, so that the page cannot fall behind.
if meson.can_run_host_binaries()
  help_text = custom_target(output: 'help.txt', command: [cleave, '--help'], capture: true)
  custom_target(
    input: [files('fill.awk'), help_text, files('cleave.1.in')],
    output: 'cleave.1',
    command: [find_program('awk'), '-v', 'version=' + meson.project_version(), '-f', '@INPUT@'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif
