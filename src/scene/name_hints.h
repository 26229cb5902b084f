// What glTF cannot say of a material, or not so that every viewer draws it, goes at the end of its
// name. The writer adds these, and the reader takes them off again.
#ifndef SCENE_NAME_HINTS_H
#define SCENE_NAME_HINTS_H

#define HINT_UNLIT " [unlit]"
#define HINT_OVERBRIGHT " [overbright]"
#define HINT_LIGHTMAP " [lightmap]" // the occlusion texture is all its light

#endif
