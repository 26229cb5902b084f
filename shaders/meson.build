# `surface.vert` becomes the array `surface_vert` and its length `surface_vert_len`.
xxd = find_program('xxd')
embedded_shaders = []
foreach name : [
  'canvas.frag',
  'canvas.vert',
  'copy.frag',
  'fragment.glsl',
  'physical.glsl',
  'screen.vert',
  'shading_rules.h',
  'stages.glsl',
  'surface.frag',
  'surface.glsl',
  'surface.vert',
  'terrain.frag',
  'terrain.vert',
  'terrain_page.h',
  'terrain_sky.frag',
  'wireframe.frag',
]
  embedded_shaders += custom_target(
    input: name,
    output: name + '.c',
    command: [xxd, '-i', '-n', name.underscorify(), '@INPUT@', '@OUTPUT@'],
  )
endforeach
