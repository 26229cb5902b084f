#include "store/version1.h"

enum {
    // In a material's record.
    THIN_AT = 109,
    PASSABLE_AT = 110,
    // The bytes that are used of the shorter records.
    SCENE_BYTES = 200,
    POLYGON_BYTES = 16,
    MATERIAL_BYTES = 116,
    PLAN_BYTES = 58,
    SECTOR_BYTES = 328,
    OWNER_BYTES = 12,
    STAGELESS_MATERIAL_BYTES = 136, // in the first files of version 2
};

// An owner is read as a part. Its first vertex is kept in `entity` until complete_parts has used
// it.
static const record_field owner_fields[] = {
    {"name", 0, 4, offsetof(named_part, name), sizeof(char *), VALUE_POINTER, SECTION_TEXT,
     .least = 1},
    {"line", 4, 4, offsetof(named_part, line), 4, .rule = VALUE_ANY},
    {"first_vertex", 8, 4, offsetof(named_part, entity), 4, .rule = VALUE_ANY},
};

// Keeps the leading fields that lie within so many bytes.
static void shorten(section_layout *layout, size_t size)
{
    size_t count = 0;
    while (count < layout->field_count &&
           layout->fields[count].at + layout->fields[count].size <= (int)size) {
        count++;
    }
    layout->size = size;
    layout->field_count = count;
}

void layouts_allow_stageless_materials(section_layout layouts[SECTION_COUNT], size_t record_size)
{
    if (record_size == STAGELESS_MATERIAL_BYTES) {
        shorten(&layouts[SECTION_MATERIALS], record_size);
    }
}

void version1_change_layouts(section_layout layouts[SECTION_COUNT])
{
    shorten(&layouts[SECTION_SCENE], SCENE_BYTES);
    shorten(&layouts[SECTION_POLYGONS], POLYGON_BYTES);
    shorten(&layouts[SECTION_MATERIALS], MATERIAL_BYTES);
    shorten(&layouts[SECTION_PLAN], PLAN_BYTES);
    shorten(&layouts[SECTION_PLAN_SECTORS], SECTOR_BYTES);
    layouts[SECTION_PARTS].size = OWNER_BYTES;
    layouts[SECTION_PARTS].fields = owner_fields;
    layouts[SECTION_PARTS].field_count = COUNT_OF(owner_fields);
    // These have fields filled in, so they must be copied out of the read-only mapping.
    const section_kind changed[] = {SECTION_BRUSH_SIDES, SECTION_PLAN_SECTORS, SECTION_PLAN_LINES,
                                    SECTION_PORTALS};
    for (size_t i = 0; i < COUNT_OF(changed); i++) {
        layouts[changed[i]].is_copied = true;
    }
}

static collision collision_of(version1_materials materials, uint32_t index)
{
    if (index == NO_INDEX) {
        return (collision){0};
    }
    const uint8_t *record = materials.records + index * materials.stride;
    return (collision){.thin = record[THIN_AT] != 0, .passable = record[PASSABLE_AT] != 0};
}

// Whether a polygon comes before the first of an owner's.
static bool is_before(const clv_source *source, const polygon *face, const named_part *owner)
{
    return source->brushwork.is_compiled
               ? source->mesh.corners.items[face->first_corner] < owner->entity
               : face->line < owner->line;
}

// Turns owners into parts. Owners and geometry are both in file order, so one pass merges them.
static void complete_parts(clv_source *source)
{
    const brush_set *set = &source->brushwork;
    uint32_t polygons = 0, brushes = 0;
    for (size_t i = 0; i < source->parts.count; i++) {
        named_part *part = &source->parts.items[i];
        const named_part *next = part + 1;
        bool is_last = i + 1 == source->parts.count;
        geometry_range range = {.first_polygon = polygons, .first_brush = brushes};
        while (polygons < source->mesh.polygons.count &&
               (is_last || is_before(source, &source->mesh.polygons.items[polygons], next))) {
            polygons++;
        }
        while (!set->is_compiled && brushes < set->brushes.count &&
               (is_last || set->brushes.items[brushes].line < next->line)) {
            brushes++;
        }
        range.polygon_count = polygons - range.first_polygon;
        range.brush_count = brushes - range.first_brush;
        part->range = range;
        part->entity = NO_INDEX;
    }
}

void version1_complete_scene(clv_scene *scene, clv_source *source, version1_materials materials)
{
    for (size_t i = 0; i < scene->mesh.polygons.count; i++) {
        polygon *face = &scene->mesh.polygons.items[i];
        face->collision = collision_of(materials, face->material);
    }
    for (size_t i = 0; i < source->brushwork.sides.count; i++) {
        brush_side *side = &source->brushwork.sides.items[i];
        side->collision = collision_of(materials, side->material);
    }
    complete_parts(source);
}

static void complete_paint(plan_texture *paint, version1_materials materials)
{
    paint->collision = collision_of(materials, paint->material);
}

void version1_complete_plan(stored_plan *stored, const clv_scene *scene,
                            version1_materials materials)
{
    floor_plan *plan = &stored->plan;
    plan->place = transform_identity();
    plan->bounds = scene->bounds;
    plan->tolerance = scene->tolerance;
    stored->layout.first_polygon =
        (uint32_t)(scene_loose_count(scene) - stored->layout.homes.count);
    for (size_t i = 0; i < 2 * plan->sectors.count; i++) {
        complete_paint(&plan->sectors.items[i / 2].flats[i % 2].paint, materials);
    }
    for (size_t i = 0; i < 2 * plan->lines.count; i++) {
        for (int part = LOWER; part <= MIDDLE; part++) {
            complete_paint(&plan->lines.items[i / 2].sides[i % 2].paints[part], materials);
        }
    }
}

void version1_complete_mover(mover *thing, version1_materials materials)
{
    if (!thing->body) {
        thing->blob->collision = collision_of(materials, thing->materials.items[0]);
        return;
    }
    for (size_t i = 0; i < thing->body->mesh.polygons.count; i++) {
        polygon *face = &thing->body->mesh.polygons.items[i];
        face->collision = collision_of(materials, thing->materials.items[face->material]);
    }
}
