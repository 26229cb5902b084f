// Limits on input. docs/formats.md states them for users.
#ifndef BASE_INPUT_LIMITS_H
#define BASE_INPUT_LIMITS_H

// Corners of one face. Dividing a concave face takes time quadratic in this.
#define LIMIT_FACE_CORNERS 32768U

// Vertices, and corners of all faces, in one scene. Keeps every index within 32 bits.
#define LIMIT_SCENE_CORNERS 200000000U

// Size of a coordinate. Its fourth power, which areas need, stays far from overflow.
#define LIMIT_COORDINATE 1e30

// Sides of one brush. Finding its corners takes time quadratic in this.
#define LIMIT_BRUSH_SIDES 1024U

// Size of a brush's coordinates. A brush that reaches further counts as open.
#define LIMIT_BRUSH_COORDINATE 16777216.0

// What one .map may name, and the pixels of all the textures that it uses.
#define LIMIT_MAP_WADS 256
#define LIMIT_MAP_TEXTURES 16384U
#define LIMIT_MAP_TEXTURE_PIXELS 250000000U

// Control points along one side of a curved patch. Editors stop at 31.
#define LIMIT_PATCH_SIDE 255

// What a compiled level may make of its lumps, whose records can be used many times over.
#define LIMIT_QUAKE_CORNERS 12000000U
#define LIMIT_LIGHTMAP_PIXELS 64000000U
#define LIMIT_BSP_MODELS 16384U
#define LIMIT_BSP_DEPTH 4096U

// Linedefs, sidedefs, sectors, vertices or things in a floor plan, and the size of any number in
// it.
#define LIMIT_PLAN_ITEMS 1000000U
#define LIMIT_PLAN_NUMBER 1e9

// Slabs (3D floors) in one sector, and the sides of all slabs together.
#define LIMIT_SECTOR_SLABS 128U
#define LIMIT_SLAB_SIDES 4000000U

// Kinds of coloured light and fog in one level. Their numbers have 16 bits.
#define LIMIT_ATMOSPHERES 65535U

// Lumps that one text lump includes, at all depths together, and textures that are patches of one
// another.
#define LIMIT_INCLUDED_LUMPS 1024U
#define LIMIT_TEXTURE_NESTING 16U

// Overlapping linedefs on one straight line that keep their middle textures.
#define LIMIT_COVERED_SHEETS 256U

// Pixels along one side of an image that is read or drawn.
#define LIMIT_IMAGE_SIDE 16384

// Pixels of all the images in one scene, at four bytes each.
#define LIMIT_SCENE_PIXELS 500000000U

// Heights along one side of a terrain.
#define LIMIT_TERRAIN_SIDE 16385U

// Bytes in a world file, a .prj or a .aux.xml, and the images of a TIFF that are searched for a
// mask.
#define LIMIT_SIDE_FILE_BYTES 4000000
#define LIMIT_TIFF_IMAGES 64U

// Terrains in one level, and their tiles together: those of two of the largest. That keeps the
// numbers of their triangles within 32 bits.
#define LIMIT_TERRAINS 256U
#define LIMIT_TERRAIN_TILES 536870912U

// The tiles of one terrain that are divided into cells. Each adds two faces to their tree.
#define LIMIT_CELL_TILES 16384U

// The sides of two cells that are tried for merging, since each is tested against every corner.
#define LIMIT_MERGED_SIDES 512U

// Floor plans in one level. Each query tries them all.
#define LIMIT_PLANS 256U

// Bytes in one file that is read. Keeps every size within an int, which stb takes.
#define LIMIT_FILE_BYTES 2000000000

// CPU time and memory that assimp may take for a file, by its size. The slowest formats, zipped,
// need a few seconds and a few hundred MB for each MB.
#define LIMIT_IMPORT_SECONDS 3
#define LIMIT_IMPORT_SECONDS_PER_MB 20
#define LIMIT_IMPORT_BYTES 1000000000
#define LIMIT_IMPORT_BYTES_PER_BYTE 1000

// In a glTF: the nodes, primitives and morph targets, as often as each is placed; the sets of four
// joints that move one vertex; and the bytes that are decoded or copied from the file.
#define LIMIT_GLTF_PLACEMENTS 4000000U
#define LIMIT_GLTF_JOINT_SETS 16U
#define LIMIT_GLTF_DECODED_BYTES 2000000000U

// Files in one archive, and the bytes that one of them may unpack to.
#define LIMIT_ARCHIVE_MEMBERS 1000000U
#define LIMIT_MEMBER_BYTES 500000000

// Lines in the header of a PLY file.
#define LIMIT_PLY_HEADER_LINES 4096U

// DXF's blocks, 3MF's components or IFC's mapped items, placements or solids inside one another.
#define LIMIT_ASSEMBLY_DEPTH 256U

// The work of making an IFC file's shapes, which it may use many times over. A step is about one
// corner that is made, or one face that is tested against a plane.
#define LIMIT_IFC_STEPS 10000000U
#define LIMIT_IFC_STEPS_PER_BYTE 100U

// The work of one boolean, where a step is about one pair of faces whose boxes overlap, and the new
// corners that it may make.
#define LIMIT_BOOLEAN_STEPS 200000000U
#define LIMIT_BOOLEAN_POINTS 4000000U

// Booleans inside one another in a level file.
#define LIMIT_BOOLEAN_DEPTH 256U

// The convex pieces that colliders or brushes are made from.
#define LIMIT_CONVEX_PIECES 1000000U

// Level files inside one another.
#define LIMIT_INCLUDE_DEPTH 16U

// Corners that included files and generated shapes add to a level, at all depths together.
#define LIMIT_EXPANDED_CORNERS 24000000U

// Compiled levels that are placed in one world. Each file of them takes one of the process's maps.
#define LIMIT_WORLD_PLACEMENTS 16384U

// The brushes, polygons and terrain triangles among which a way is found, and the work of dividing
// the space between them. A step tests one face against one plane.
#define LIMIT_OBSTACLES 100000U
#define LIMIT_HULL_STEPS 200000000U

// The regions among which visibility is found. The table has a bit for each pair.
#define LIMIT_VISIBLE_REGIONS 65536U

// The samples of light that are baked, the lamps once each that has a size or an area is divided,
// and the bounces.
#define LIMIT_BAKED_SAMPLES 8000000U
#define LIMIT_LAMPS 200000U
#define LIMIT_BOUNCES 100U

// Fragments into which moving objects are cut for one frame, at all stages together.
#define LIMIT_MOVING_FRAGMENTS 16000000U

// Voxels along one side of an implicit surface's grid, and of one that is rebuilt every frame.
#define LIMIT_VOLUME_VOXELS 512U
#define LIMIT_MOVING_VOXELS 128U

// Texels along one side of a lightmap that lights fall on.
#define LIMIT_LIT_SIDE 256U

// Missing textures that are listed by name. Each is compared with all before it.
#define LIMIT_MISSING_TEXTURES 4096U

// Warnings kept for one scene. A last one says that there were more.
#define LIMIT_WARNINGS 200U

// Of a check: the warnings that are listed with one code, the effects of a game's rules, and the
// columns in which a way to the exit is sought.
#define LIMIT_PROBLEMS_OF_CODE 500U
#define LIMIT_RULE_EFFECTS 200000U
#define LIMIT_SURVEY_COLUMNS 8000000U

// The default fragment budget is the base plus so many for each polygon.
#define BUDGET_BASE_FRAGMENTS 2000000U
#define BUDGET_FRAGMENTS_PER_POLYGON 4U

// The cuts that a floor plan may take, likewise.
#define BUDGET_BASE_PLAN_NODES 200000U
#define BUDGET_PLAN_NODES_PER_LINE 4U

// Polygon-against-plane tests that a textbook splitter rule may spend.
#define BUDGET_TEXTBOOK_TESTS 10000000000U

#endif
