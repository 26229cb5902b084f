pictures = declare_dependency(
  link_with: static_library('pictures', 'pictures.c', 'sheets.c', dependencies: [support, render]),
  dependencies: render,
)
test_programs += {'render/exactness': [pictures, formats], 'render/pixels': [pictures]}
test_programs += {'render/terrain': [pictures, formats], 'render/terrain_pixels': []}
test_programs += {'render/terrain_dress': [pictures, document]}
test_programs += {'render/materials': [pictures], 'render/movers': [pictures]}
test_programs += {'render/stages': [pictures], 'render/level_stages': []}
test_programs += {'render/cracks': [pictures, document]}
test_programs += {'render/portability': [pictures, document]}
test_programs += {'render/occlusion': [pictures, document]}
test_programs += {'render/reuse': [pictures]}
