// The game engines whose names for colliders are known.
#ifndef FORMATS_EXPORT_ENGINES_H
#define FORMATS_EXPORT_ENGINES_H

typedef enum engine_kind {
    ENGINE_GODOT,
    ENGINE_UNREAL,
} engine_kind;

// As --engine spells them, ending with NULL.
extern const char *const engine_names[];

#endif
