// The floors, walls, doors and lifts of an overview. Floors are painted from the lowest up, and the
// higher are lighter.
#include "base/sort.h"
#include "check/overview_sheet.h"
#include "inspect/slice.h"

#include <cleave/trace.h>

// A polygon is a floor if its normal is within this cosine of up, and else a wall.
#define FLOOR_COSINE 0.5

// A wall is drawn if a floor lies within this many of the level's tolerances of its foot.
#define FOOT_TOLERANCES 100.0

// The widths of lines, in lines of text.
#define WALL_WIDTH 0.09
#define STEP_WIDTH 0.035
#define PART_WIDTH 0.13

enum {
    STEP_COLOR = 0x8b93a1,
    LIQUID_COLOR = 0xbcd8f0,
};

typedef struct layer {
    double height;
    uint32_t polygon; // or NO_INDEX
    bool is_floor;
    const heat_sample *sample;
} layer;

static uint32_t floor_color(double share)
{
    clv_vec3 color =
        vec3_lerp((clv_vec3){196, 192, 184}, (clv_vec3){246, 243, 235}, clamp(share, 0, 1));
    return (uint32_t)color.x << 16 | (uint32_t)color.y << 8 | (uint32_t)color.z;
}

static void add_floor(const overview_sheet *sheet, uint32_t index, double share,
                      point_array scratch[3])
{
    const clv_tree *tree = sheet->level->tree;
    winding shape = tree_polygon_winding(tree, index);
    scratch->count = 0;
    must(ARRAY_APPEND(*scratch, shape.points, shape.count) &&
         (isinf(sheet->cut) ||
          polygon_clip(scratch, (clv_plane){vec3_scale(sheet->axes.forward, -1), sheet->cut}, 0,
                       scratch + 1)));
    for (size_t i = 0; i < scratch->count; i++) {
        scratch->items[i] = sheet_pixel(sheet, scratch->items[i]);
    }
    bool is_liquid = tree->scene->mesh.polygons.items[index].collision.passable;
    if (scratch->count >= 3) {
        drawing_add(
            sheet->made, winding_of(*scratch),
            (drawn_shape){.color = is_liquid ? LIQUID_COLOR : floor_color(share), .opacity = 1});
    }
}

// A lintel has no floor at its foot, and so leaves its doorway open.
static void add_wall(const overview_sheet *sheet, uint32_t index, double bottom)
{
    const clv_tree *tree = sheet->level->tree;
    winding shape = tree_polygon_winding(tree, index);
    double margin = FOOT_TOLERANCES * tree->scene->tolerance, top = bottom;
    clv_vec3 ends[2], down = sheet->axes.forward;
    if (!polygon_section(shape, (clv_plane){vec3_scale(down, -1), bottom + margin}, 0, ends)) {
        return;
    }
    for (size_t i = 0; i < shape.count; i++) {
        top = greater(top, sheet_height(sheet, shape.points[i]));
    }
    clv_vec3 foot =
        vec3_add_scaled(vec3_lerp(ends[0], ends[1], 0.5), tree->planes.items[index].normal, margin);
    bool is_step = top - bottom <= tree->scene->source->machinery.body.step;
    if (clv_tree_trace(tree, foot, vec3_add_scaled(foot, down, 4 * margin)).hit) {
        sheet_line(sheet, ends[0], ends[1], is_step ? STEP_COLOR : INK,
                   is_step ? STEP_WIDTH : (STEP_WIDTH + WALL_WIDTH) / 2);
    }
}

static void add_heat(const overview_sheet *sheet, const heat_map *heat, const heat_sample *sample)
{
    clv_vec3 corners[4];
    heat_square(sample, corners);
    for (size_t i = 0; i < 4; i++) {
        corners[i] = sheet_pixel(sheet, corners[i]);
    }
    drawing_add(sheet->made, (winding){corners, 4},
                (drawn_shape){.color = heat_color(heat, sample->values[0]), .opacity = 1});
}

static void add_layers(const overview_sheet *sheet, const heat_map *heat)
{
    const clv_tree *tree = sheet->level->tree;
    ARRAY(layer) layers = {0};
    for (uint32_t i = 0; i < tree->scene->mesh.polygons.count; i++) {
        winding shape = tree_polygon_winding(tree, i);
        double rise = sheet_height(sheet, tree->planes.items[i].normal), bottom = HUGE_VAL;
        for (size_t k = 0; k < shape.count; k++) {
            bottom = lesser(bottom, sheet_height(sheet, shape.points[k]));
        }
        bool is_floor = rise >= FLOOR_COSINE;
        if (bottom < sheet->cut && !scene_material_of(tree->scene, i)->sky &&
            (is_floor || (rise > -FLOOR_COSINE && !scene_layout_of(tree->scene, i)))) {
            must(ARRAY_PUSH(layers, (layer){is_floor ? sheet_height(sheet, polygon_centre(shape)) -
                                                           tree->scene->tolerance
                                                     : bottom,
                                            i, .is_floor = is_floor}));
        }
    }
    for (size_t i = 0; heat && i < heat->samples.count; i++) {
        const heat_sample *at = &heat->samples.items[i];
        must(at->feet.z >= sheet->cut ||
             ARRAY_PUSH(layers,
                        (layer){at->feet.z - tree->scene->tolerance / 2, NO_INDEX, .sample = at}));
    }
    SORT(layer, layers.items, layers.count, by_leading_double);
    point_array scratch[3] = {{0}};
    for (size_t i = 0, rank = 0; i < layers.count; i++) {
        rank = layers.items[i].height > layers.items[rank].height ? i : rank;
        if (heat && layers.items[i].sample) {
            add_heat(sheet, heat, layers.items[i].sample);
        } else if (layers.items[i].is_floor) {
            add_floor(sheet, layers.items[i].polygon, (double)rank / (double)layers.count, scratch);
        } else {
            add_wall(sheet, layers.items[i].polygon, layers.items[i].height);
        }
    }
    for (size_t i = 0; i < COUNT_OF(scratch); i++) {
        ARRAY_FREE(scratch[i]);
    }
    ARRAY_FREE(layers);
}

static void add_linedef(const overview_sheet *sheet, const floor_plan *plan, const linedef *line,
                        uint32_t color, double width)
{
    sheet_line(sheet, plan_placed_point(plan, plan_at(line->ends[0], 0)),
               plan_placed_point(plan, plan_at(line->ends[1], 0)), color, width);
}

// The floor of one side of a line, or infinity where that side is solid or above the cut.
static double floor_beside(const overview_sheet *sheet, const floor_plan *plan, const linedef *line,
                           int side)
{
    if (line->sides[side].sector == NO_INDEX) {
        return HUGE_VAL;
    }
    const plan_flat *flats = plan->sectors.items[line->sides[side].sector].flats;
    double floor = plan_height(&flats[FLOOR], line->ends[0]);
    bool is_cut_away =
        sheet_height(sheet, plan_placed_point(plan, plan_at(line->ends[0], floor))) >= sheet->cut;
    return is_cut_away || plan_height(&flats[CEILING], line->ends[0]) <= floor ? HUGE_VAL : floor;
}

static void add_plan(const overview_sheet *sheet, const floor_plan *plan)
{
    for (int is_wall = 0; is_wall < 2; is_wall++) {
        for (size_t i = 0; i < plan->lines.count; i++) {
            const linedef *line = &plan->lines.items[i];
            double front = floor_beside(sheet, plan, line, 0),
                   back = floor_beside(sheet, plan, line, 1);
            if (front != back && (isinf(front) || isinf(back)) == is_wall) {
                add_linedef(sheet, plan, line, is_wall ? INK : STEP_COLOR,
                            is_wall ? WALL_WIDTH : STEP_WIDTH);
            }
        }
    }
}

void sheet_add_level(const overview_sheet *sheet, const heat_map *heat)
{
    const clv_tree *tree = sheet->level->tree;
    add_layers(sheet, heat);
    for (size_t i = 0; i < tree->scene->source->plans.count; i++) {
        add_plan(sheet, &tree->scene->source->plans.items[i]);
    }
    slice_lines lines = {0};
    must(isinf(sheet->cut) ||
         slice_fragments(tree, (clv_plane){vec3_scale(sheet->axes.forward, -1), sheet->cut},
                         &lines));
    for (size_t i = 0; i < lines.count; i++) {
        sheet_line(sheet, lines.items[i].ends[0], lines.items[i].ends[1], INK, WALL_WIDTH);
    }
    ARRAY_FREE(lines);
}

// A part has the colour of the key that its rule needs. The caller frees them.
static uint32_t *color_parts(const game_rules *rules)
{
    uint32_t *colors = g_new(uint32_t, rules->parts.count);
    for (size_t i = 0; i < rules->parts.count; i++) {
        colors[i] = strstr(rules->parts.items[i].name, "door") ? DOOR_COLOR : LIFT_COLOR;
    }
    for (size_t i = 0; i < rules->all.count; i++) {
        const game_rule *at = &rules->all.items[i];
        for (size_t k = 0; at->lock[0] && k < at->effect_count; k++) {
            if (rule_effect_at(rules, at, k)->kind == EFFECT_MOVE) {
                colors[rule_effect_at(rules, at, k)->target] =
                    rules_key_of(rules, at->lock[0])->color;
            }
        }
    }
    return colors;
}

static double width_of(uint32_t color)
{
    return color == LIFT_COLOR ? WALL_WIDTH : color == DOOR_COLOR ? PART_WIDTH : 2 * PART_WIDTH;
}

void sheet_add_parts(const overview_sheet *sheet)
{
    const clv_source *source = sheet->level->scene->source;
    const game_rules *rules = &source->rules;
    const floor_plan *plan = rules->game ? source->plans.items : NULL;
    g_autofree uint32_t *colors = color_parts(rules),
                        *of_sectors = g_new0(uint32_t, plan ? plan->sectors.count : 1);
    for (uint32_t i = 0; i < rules->parts.count && rules->game; i++) {
        const machine *shape = &rules->machinery.machines.items[i];
        clv_box box = box_moved(rules->parts.items[i].bounds,
                                transform_translation(rules_offset_at(rules, i, 0)));
        if (box.min.z >= sheet->cut || shape->habit == HABIT_ABSENT) {
            continue;
        }
        if (shape->kind != MACHINE_MODEL) {
            of_sectors[shape->index] = of_sectors[shape->index] && colors[i] == LIFT_COLOR
                                           ? of_sectors[shape->index]
                                           : colors[i];
            continue;
        }
        static const unsigned ring[] = {0, 1, 3, 2, 0};
        for (size_t k = 0; k < 4; k++) {
            sheet_line(sheet, box_corner(box, ring[k]), box_corner(box, ring[k + 1]), colors[i],
                       width_of(colors[i]));
        }
    }
    for (size_t i = 0; plan && i < 2 * plan->lines.count; i++) {
        const linedef *line = &plan->lines.items[i / 2];
        uint32_t own = line->sides[i % 2].sector, other = line->sides[!(i % 2)].sector;
        if (own != NO_INDEX && other != NO_INDEX && of_sectors[own] &&
            of_sectors[own] != of_sectors[other]) {
            add_linedef(sheet, plan, line, of_sectors[own], width_of(of_sectors[own]));
        }
    }
}
