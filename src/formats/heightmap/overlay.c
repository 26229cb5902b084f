// Laying an image on a terrain: by its georeference, or else stretched over all of it.
#include "base/input_limits.h"
#include "draw/terrain_colors.h"
#include "formats/common/files.h"
#include "formats/common/textures.h"
#include "formats/heightmap/georeference.h"

enum {
    EDGE_SAMPLES = 16, // along each side of an image, to find its bounds on the grid
    WARP_SPAN = 32,    // pixels between those that are projected exactly
};

// Two coordinate systems count as one if they place the image within this many pixels.
#define SAME_PLACE 0.05

typedef struct laying {
    const terrain *ground;
    image picture;
    georeference known;
    coordinate_mapping mapping; // from the terrain's system to the image's
} laying;

static bool read_picture(reader *in, const char *path, laying *work)
{
    work->known = georeference_none();
    if (file_has_extension(path, ".tif .tiff")) {
        return tiff_read_picture(in, path, &work->picture, &work->known);
    }
    g_autoptr(GBytes) bytes = file_read(path, in->error);
    return bytes && image_decode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                                 &work->picture, in->error);
}

// As x and y.
static clv_vec3 uv_at(const laying *work, const coordinate_mapping *mapping, grid_point at)
{
    const terrain_survey *survey = &work->ground->survey;
    const georeference *known = &work->known;
    clv_vec3 point = {survey->first[0] + at.column * survey->step[0],
                      survey->first[1] + at.row * survey->step[1], 0};
    clv_vec3 offset = vec3_sub(coordinate_mapping_apply(mapping, point, false), known->corner);
    double area = vec3_cross(known->column_step, known->row_step).z;
    return (clv_vec3){vec3_cross(offset, known->row_step).z / area / work->picture.width,
                      vec3_cross(known->column_step, offset).z / area / work->picture.height, 0};
}

// The image's bounds, with columns as x and rows as y.
static clv_box bounds_on_grid(const laying *work)
{
    const terrain_survey *survey = &work->ground->survey;
    clv_box bounds = box_empty();
    for (int i = 0; i < 4 * (EDGE_SAMPLES + 1); i++) {
        int along = i / 4;
        double uv[2] = {i % 2, i % 2};
        uv[i / 2 % 2] = (double)along / EDGE_SAMPLES;
        clv_vec3 point = vec3_add_scaled(work->known.corner, work->known.column_step,
                                         uv[0] * work->picture.width);
        point = vec3_add_scaled(point, work->known.row_step, uv[1] * work->picture.height);
        point = coordinate_mapping_apply(&work->mapping, point, true);
        if (isfinite(point.x + point.y)) {
            bounds = box_with_point(bounds,
                                    (clv_vec3){(point.x - survey->first[0]) / survey->step[0],
                                               (point.y - survey->first[1]) / survey->step[1], 0});
        }
    }
    return bounds;
}

static double pixels_between(const laying *work, clv_vec3 a, clv_vec3 b)
{
    return hypot((a.x - b.x) * work->picture.width, (a.y - b.y) * work->picture.height);
}

static void warp_row(const laying *work, clv_box area, int y, image *warped)
{
    double row = area.min.y + (area.max.y - area.min.y) * (y + 0.5) / warped->height;
    double step = (area.max.x - area.min.x) / warped->width;
    uint8_t *pixel = warped->pixels + 4 * (size_t)y * (size_t)warped->width;
    clv_vec3 from = {0}, to = uv_at(work, &work->mapping, (grid_point){row, area.min.x + step / 2});
    for (int x = 0; x < warped->width; x++, pixel += 4) {
        if (x % WARP_SPAN == 0) {
            from = to;
            to = uv_at(work, &work->mapping,
                       (grid_point){row, area.min.x + step * (x + WARP_SPAN + 0.5)});
        }
        clv_vec3 uv = vec3_lerp(from, to, (double)(x % WARP_SPAN) / WARP_SPAN);
        double color[4] = {0};
        if (uv.x >= 0 && uv.x <= 1 && uv.y >= 0 && uv.y <= 1) {
            terrain_sample_image(&work->picture, uv.x, uv.y, false, color);
        }
        for (int k = 0; k < 4; k++) {
            pixel[k] = color_byte(color[k]);
        }
    }
}

// Replaces the picture by one of the same detail whose pixels follow the grid, over this area.
static bool warp(laying *work, clv_box area, terrain_overlay *overlay, clv_error *error)
{
    clv_vec3 middle = box_centre(area), size = vec3_sub(area.max, area.min);
    const grid_point ends[2][2] = {{{middle.y, area.min.x}, {middle.y, area.max.x}},
                                   {{area.min.y, middle.x}, {area.max.y, middle.x}}};
    int sides[2];
    for (int k = 0; k < 2; k++) {
        double pixels = pixels_between(work, uv_at(work, &work->mapping, ends[k][0]),
                                       uv_at(work, &work->mapping, ends[k][1]));
        double most =
            lesser(hypot(work->picture.width, work->picture.height) * 2, LIMIT_IMAGE_SIDE);
        sides[k] = (int)clamp(ceil(pixels), 1, most);
        overlay->to_uv[k][k] = 1 / vec3_along(size, k);
        overlay->to_uv[k][2] = -vec3_along(area.min, k) / vec3_along(size, k);
    }
    image warped = {work->picture.name, sides[0], sides[1],
                    malloc(4 * (size_t)sides[0] * (size_t)sides[1])};
    if (!warped.pixels) {
        return FAIL_MEMORY(error);
    }
    for (int y = 0; y < warped.height; y++) {
        warp_row(work, area, y, &warped);
    }
    free(work->picture.pixels);
    work->picture = warped;
    return true;
}

static bool place_by_georeference(reader *in, laying *work, terrain_overlay *overlay)
{
    const terrain *ground = work->ground;
    const coordinate_mapping same = {0};
    clv_box area = bounds_on_grid(work);
    area = (clv_box){vec3_max(area.min, (clv_vec3){0, 0, 0}),
                     vec3_min(area.max, (clv_vec3){ground->columns, ground->rows, 0})};
    overlay->is_given = area.min.x < area.max.x && area.min.y < area.max.y;
    if (!overlay->is_given) {
        source_warn(in->source, WARNING_ASSUMED,
                    "left out %s, which starts at %.10g, %.10g and misses the terrain at %.10g, "
                    "%.10g%s",
                    work->picture.name, work->known.corner.x, work->known.corner.y,
                    ground->survey.first[0], ground->survey.first[1],
                    work->mapping.operation ? ""
                                            : "; a .prj beside each names its coordinate system");
        return true;
    }
    grid_point corners[] = {{area.min.y, area.min.x}, {area.max.y, area.max.x}};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        if (!(pixels_between(work, uv_at(work, &work->mapping, corners[i]),
                             uv_at(work, &same, corners[i])) < SAME_PLACE)) {
            return warp(work, area, overlay, in->error);
        }
    }
    clv_vec3 first = uv_at(work, &same, (grid_point){0, 0});
    clv_vec3 east = vec3_sub(uv_at(work, &same, (grid_point){0, ground->columns}), first);
    clv_vec3 south = vec3_sub(uv_at(work, &same, (grid_point){ground->rows, 0}), first);
    for (int k = 0; k < 2; k++) {
        overlay->to_uv[k][0] = vec3_along(east, k) / ground->columns;
        overlay->to_uv[k][1] = vec3_along(south, k) / ground->rows;
        overlay->to_uv[k][2] = vec3_along(first, k);
    }
    return true;
}

// An image with a pixel for each node has them on the nodes. Any other reaches from edge to edge.
static void stretch(const laying *work, terrain_overlay *overlay)
{
    const double tiles[] = {work->ground->columns, work->ground->rows};
    bool is_by_node = work->picture.width == tiles[0] + 1 && work->picture.height == tiles[1] + 1;
    for (int k = 0; k < 2; k++) {
        overlay->to_uv[k][k] = 1 / (tiles[k] + is_by_node);
        overlay->to_uv[k][2] = is_by_node ? overlay->to_uv[k][k] / 2 : 0;
    }
    overlay->is_given = true;
}

static bool place(reader *in, const coordinate_system *system, laying *work,
                  terrain_overlay *overlay)
{
    const georeference *known = &work->known;
    if (known->is_placed && survey_is_given(&work->ground->survey) &&
        isnormal(vec3_cross(known->column_step, known->row_step).z)) {
        bool done = coordinate_mapping_open(in, system, &known->system, &work->mapping) &&
                    place_by_georeference(in, work, overlay);
        coordinate_mapping_close(&work->mapping);
        return done;
    }
    if (known->is_placed) {
        source_warn(in->source, WARNING_ASSUMED, "%s is stretched over the terrain, as %s",
                    work->picture.name,
                    survey_is_given(&work->ground->survey)
                        ? "its pixel size is no usable number"
                        : "the heights do not say where they lie");
    }
    stretch(work, overlay);
    return true;
}

bool terrain_read_overlay(reader *in, const char *path, const terrain *ground,
                          const coordinate_system *system, terrain_overlay *overlay)
{
    g_autofree char *name = g_filename_display_basename(path), *own = g_path_get_basename(path);
    const char *extension = strrchr(own, '.');
    laying work = {.ground = ground, .picture.name = name};
    *overlay = (terrain_overlay){0};
    bool done =
        read_picture(in, path, &work) &&
        (!extension || !extension[1] || georeference_read_side_files(in, path, &work.known)) &&
        place(in, system, &work, overlay);
    if (!done || !overlay->is_given) {
        free(work.picture.pixels);
        return done;
    }
    overlay->image = (uint32_t)in->source->images.count;
    return source_add_image(in->source, work.picture, in->error);
}
