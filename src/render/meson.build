subdir('include/glad')

render_needs = [
  core,
  compiled,
  inspect,
  dependency('cglm', include_type: 'system').partial_dependency(compile_args: true),
  dependency('egl'),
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
    'camera.c',
    'canvas.c',
    'gl.c',
    'headless.c',
    'lists.c',
    'marks.c',
    'mesh.c',
    'moving.c',
    'overlay.c',
    'peel.c',
    'choosing.c',
    'passes.c',
    'renderer.c',
    'surface_shader.c',
    'surfaces.c',
    'target.c',
    'terrain_mesh.c',
    'terrain_pages.c',
    'world_view.c',
    embedded_shaders,
    c_args: strict_warnings,
    dependencies: render_needs,
  ),
  dependencies: render_needs,
)
