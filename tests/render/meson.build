pictures = declare_dependency(
  link_with: static_library('pictures', 'pictures.c', 'sheets.c', dependencies: [support, render]),
  dependencies: render,
)
test_programs += {'render/exactness': [pictures, readers], 'render/pixels': [pictures]}
test_programs += {'render/terrain': [pictures, readers], 'render/terrain_pixels': []}
test_programs += {'render/materials': [pictures], 'render/movers': [pictures]}
test_programs += {'render/cracks': [pictures, level]}
test_programs += {'render/portability': [pictures, level]}
test_programs += {'render/occlusion': [pictures, level]}
