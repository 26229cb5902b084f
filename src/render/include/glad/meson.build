# glad always writes to include/glad under the folder that it is given, and Meson wants a target's
# output in the target's own folder: hence this one. Without --reproducible, glad goes online.
glad_header = custom_target(
  output: 'gl.h',
  command: [
    find_program('glad'),
    '--quiet',
    '--reproducible',
    '--api=gl:core=3.3',
    '--extensions=',
    '--out-path=@OUTDIR@/../..',
    'c',
    '--header-only',
  ],
)
