subdir('include/glad')

render_needs = [
  inspect,
  platform,
  dependency('cglm', include_type: 'system').partial_dependency(compile_args: true),
  stb,
  declare_dependency(
    sources: glad_header,
    include_directories: include_directories('include', is_system: true),
  ),
]
render = declare_dependency(
  link_with: static_library(
    'render',
    'atlas.c',
    'canvas.c',
    'fog.c',
    'gl.c',
    'headless.c',
    'lists.c',
    'marks.c',
    'mesh.c',
    'overlay.c',
    'passes.c',
    'peel.c',
    'prepare.c',
    'projection.c',
    'renderer.c',
    'surface_shader.c',
    'surfaces.c',
    'target.c',
    'terrain_mesh.c',
    'terrain_pages.c',
    embedded_shaders,
    c_args: strict_warnings,
    dependencies: render_needs,
  ),
  dependencies: render_needs,
)
