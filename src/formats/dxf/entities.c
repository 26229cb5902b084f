#include "formats/dxf/entities.h"

// An arc has a side for each 10 degrees or less.
#define ARC_STEP (PI / 18)

enum {
    CODE_NAME = 2,
    CODE_X = 10,
    CODE_Y = 20,
    CODE_Z = 30,
    CODE_ELEVATION = 38,
    CODE_THICKNESS = 39,
    CODE_RADIUS = 40,
    CODE_START_WIDTH = 40,
    CODE_SCALE = 41,
    CODE_BULGE = 42,
    CODE_WIDTH = 43,
    CODE_GRID_SPACING = 44,
    CODE_ANGLE = 50,
    CODE_INVISIBLE = 60,
    CODE_PAPER_SPACE = 67,
    CODE_FLAGS = 70,
    CODE_GRID_COUNT = 70,
    CODE_MESH_SIZE = 71,
    CODE_FACE_VERTEX = 71,
    CODE_FITTED_MESH_SIZE = 73,
    CODE_LIST_ITEM = 90,
    CODE_SUBDIVISIONS = 91,
    CODE_FACE_LIST = 93,
    CODE_EXTRUSION = 210,

    POLYLINE_CLOSED = 1,
    POLYLINE_FITTED = 4,
    POLYLINE_IN_3D = 8,
    POLYLINE_GRID = 16,
    POLYLINE_CLOSED_ACROSS = 32,
    POLYLINE_FACES = 64,
    VERTEX_OF_SPLINE_FRAME = 16,
};

assembly_node *dxf_block_named(dxf_reader *dxf, word name)
{
    g_autofree char *key = g_ascii_strup(name.start, (gssize)name.length);
    return assembly_node_for(&dxf->blocks, key);
}

static bool push(dxf_reader *dxf, point_array *points, clv_vec3 point)
{
    return ARRAY_PUSH(*points, point) || FAIL_MEMORY(dxf->in->error);
}

static bool leave_out_line(dxf_reader *dxf)
{
    assembly_leave_out(dxf->block, "lines, curves and points");
    return true;
}

// A triangle is written as a quadrilateral that repeats its third corner.
static bool add_face(dxf_reader *dxf, const clv_vec3 *corners, size_t count, uint32_t style)
{
    count -= count == 4 && vec3_equal(corners[2], corners[3]);
    if (count < 3) {
        return leave_out_line(dxf);
    }
    polygon_mesh *mesh = &dxf->block->mesh;
    if (!mesh_add_winding(mesh, (polygon){.material = style, .line = dxf->record.line},
                          (winding){corners, count}, dxf->in->error)) {
        return false;
    }
    for (size_t i = mesh->vertices.count - count; i < mesh->vertices.count; i++) {
        mesh->vertices.items[i].position = vec3_sub(mesh->vertices.items[i].position, dxf->base);
    }
    return true;
}

// The entity's own coordinate system, by the reference's "arbitrary axis algorithm".
static transform object_axes(const dxf_record *record)
{
    clv_vec3 up = vec3_normalize(dxf_point(record, CODE_EXTRUSION));
    up = vec3_is_zero(up) ? vec3_axis(2) : up;
    bool is_near_z = fabs(up.x) < 1.0 / 64 && fabs(up.y) < 1.0 / 64;
    clv_vec3 right = vec3_normalize(vec3_cross(vec3_axis(is_near_z ? 1 : 2), up));
    return (transform){.x = right, .y = vec3_cross(up, right), .z = up};
}

static clv_vec3 thickness_of(const dxf_record *record)
{
    return vec3_scale(object_axes(record).z, dxf_number(record, CODE_THICKNESS, 0));
}

// A path with a thickness is a wall.
static bool add_walls(dxf_reader *dxf, const clv_vec3 *path, size_t count)
{
    clv_vec3 rise = thickness_of(&dxf->record);
    if (vec3_is_zero(rise)) {
        return leave_out_line(dxf);
    }
    bool done = true;
    for (size_t i = 1; done && i < count; i++) {
        clv_vec3 wall[] = {path[i - 1], path[i], vec3_add(path[i], rise),
                           vec3_add(path[i - 1], rise)};
        done = vec3_equal(path[i - 1], path[i]) || add_face(dxf, wall, 4, dxf->style);
    }
    return done;
}

// Adds to the corners those between an arc's two ends. The bulge is the tangent of a quarter of
// its angle, which runs counter-clockwise.
static bool add_arc(dxf_reader *dxf, clv_vec3 from, clv_vec3 to, double bulge)
{
    double angle = 4 * atan(bulge);
    if (!(fabs(angle) > ARC_STEP)) {
        return true;
    }
    clv_vec3 across = vec3_cross(vec3_axis(2), vec3_sub(to, from));
    clv_vec3 centre = vec3_add_scaled(vec3_lerp(from, to, 0.5), across, (1 / bulge - bulge) / 4);
    int sides = (int)ceil(fabs(angle) / ARC_STEP - 1e-9);
    bool done = true;
    for (int i = 1; done && i < sides; i++) {
        clv_vec3 spoke = vec3_rotate(vec3_sub(from, centre), vec3_axis(2), angle * i / sides);
        done = push(dxf, &dxf->corners, vec3_add(centre, spoke));
    }
    return done;
}

// The points are x, y and the bulge of the side that starts there, in the entity's own axes.
static bool add_outline(dxf_reader *dxf, double elevation, bool is_closed)
{
    const dxf_record *record = &dxf->record;
    if (dxf_number(record, CODE_THICKNESS, 0) == 0) {
        return leave_out_line(dxf);
    }
    const point_array *points = &dxf->points;
    dxf->corners.count = 0;
    for (size_t i = 0; points->count > 0 && i < points->count + is_closed; i++) {
        clv_vec3 from = points->items[i % points->count],
                 to = points->items[(i + 1) % points->count];
        double bulge = i + 1 < points->count + is_closed ? from.z : 0;
        from.z = to.z = elevation;
        if (!push(dxf, &dxf->corners, from) || !add_arc(dxf, from, to, bulge)) {
            return false;
        }
    }
    transform axes = object_axes(record);
    for (size_t i = 0; i < dxf->corners.count; i++) {
        dxf->corners.items[i] = transform_point(&axes, dxf->corners.items[i]);
    }
    return add_walls(dxf, dxf->corners.items, dxf->corners.count);
}

static bool add_flat_polyline(dxf_reader *dxf, double elevation)
{
    const dxf_record *record = &dxf->record;
    if (dxf_number(record, CODE_WIDTH, 0) != 0 || dxf_number(record, CODE_START_WIDTH, 0) != 0) {
        assembly_leave_out(dxf->block, "the widths of polylines");
    }
    return add_outline(dxf, elevation, dxf_integer(record, CODE_FLAGS) & POLYLINE_CLOSED);
}

static bool read_light_polyline(dxf_reader *dxf)
{
    for (size_t i = 0; i < dxf->record.groups.count; i++) {
        const dxf_group *group = &dxf->record.groups.items[i];
        if (group->code == CODE_X && !push(dxf, &dxf->points, (clv_vec3){group->number, 0, 0})) {
            return false;
        }
        if (dxf->points.count > 0) {
            clv_vec3 *last = &dxf->points.items[dxf->points.count - 1];
            last->y = group->code == CODE_Y ? group->number : last->y;
            last->z = group->code == CODE_BULGE ? group->number : last->z;
        }
    }
    return add_flat_polyline(dxf, dxf_number(&dxf->record, CODE_ELEVATION, 0));
}

// An arc or a circle, in two halves.
static bool read_arc(dxf_reader *dxf)
{
    const dxf_record *record = &dxf->record;
    clv_vec3 centre = dxf_point(record, CODE_X);
    double radius = dxf_number(record, CODE_RADIUS, 0), start = dxf_number(record, CODE_ANGLE, 0);
    double sweep = fmod(dxf_number(record, CODE_ANGLE + 1, start) - start, 360);
    sweep += sweep <= 0 ? 360 : 0;
    for (int i = 0; i < (sweep == 360 ? 2 : 3); i++) {
        double angle = radians(start + sweep * i / 2);
        clv_vec3 point = {centre.x + radius * cos(angle), centre.y + radius * sin(angle),
                          tan(radians(sweep) / 8)};
        if (!push(dxf, &dxf->points, point)) {
            return false;
        }
    }
    return add_outline(dxf, centre.z, sweep == 360);
}

static bool read_line(dxf_reader *dxf)
{
    clv_vec3 ends[] = {dxf_point(&dxf->record, CODE_X), dxf_point(&dxf->record, CODE_X + 1)};
    return add_walls(dxf, ends, 2);
}

// Returns how many are given.
static size_t read_corners(const dxf_record *record, clv_vec3 corners[4])
{
    size_t count = 0;
    for (int i = 0; i < 4; i++) {
        bool is_given = dxf_find(record, CODE_X + i) || dxf_find(record, CODE_Y + i);
        corners[i] = is_given || i == 0 ? dxf_point(record, CODE_X + i) : corners[i - 1];
        count += is_given;
    }
    return count;
}

static bool read_face(dxf_reader *dxf)
{
    clv_vec3 corners[4];
    return add_face(dxf, corners, read_corners(&dxf->record, corners), dxf->style);
}

// A SOLID is a filled quadrilateral whose corners zigzag. With a thickness it is a prism.
static bool read_solid(dxf_reader *dxf)
{
    clv_vec3 base[5], bottom[4], top[4], rise = thickness_of(&dxf->record);
    transform axes = object_axes(&dxf->record);
    read_corners(&dxf->record, base);
    SWAP(clv_vec3, base[2], base[3]);
    size_t count = vec3_equal(base[2], base[3]) ? 3 : 4;
    for (size_t i = 0; i < count; i++) {
        base[i] = transform_point(&axes, base[i]);
    }
    if (vec3_is_zero(rise)) {
        return add_face(dxf, base, count, dxf->style);
    }
    if (vec3_dot(polygon_area_vector((winding){base, count}), rise) < 0) {
        SWAP(clv_vec3, base[1], base[count - 1]);
    }
    base[count] = base[0];
    for (size_t i = 0; i < count; i++) {
        bottom[i] = base[count - i];
        top[i] = vec3_add(base[i], rise);
    }
    return add_face(dxf, bottom, count, dxf->style) && add_face(dxf, top, count, dxf->style) &&
           add_walls(dxf, base, count + 1);
}

static bool add_listed_corner(dxf_reader *dxf, int64_t index)
{
    if (index < 0 || (size_t)index >= dxf->points.count) {
        error_set(dxf->in->error, CLV_ERROR_FORMAT,
                  "the file is damaged: a face uses a vertex that its mesh lacks");
        if (dxf->record.line > 0) {
            error_prefix(dxf->in->error, "line %u: ", dxf->record.line);
        }
        return false;
    }
    return push(dxf, &dxf->corners, dxf->points.items[index]);
}

// Vertices count from 1, and a minus sign only hides an edge.
static bool read_polyface_face(dxf_reader *dxf)
{
    dxf->corners.count = 0;
    for (int i = 0; i < 4; i++) {
        int32_t number = abs(dxf_integer(&dxf->vertex, CODE_FACE_VERTEX + i));
        if (number > 0 && !add_listed_corner(dxf, number - 1)) {
            return false;
        }
    }
    uint32_t style;
    return dxf_styles_add(&dxf->styles, &dxf->vertex, dxf->style, &style, dxf->in->error) &&
           add_face(dxf, dxf->corners.items, dxf->corners.count, style);
}

static bool add_grid(dxf_reader *dxf, int32_t flags)
{
    int code = flags & POLYLINE_FITTED ? CODE_FITTED_MESH_SIZE : CODE_MESH_SIZE;
    size_t rows = (size_t)abs(dxf_integer(&dxf->record, code)),
           columns = (size_t)abs(dxf_integer(&dxf->record, code + 1));
    if (rows * columns != dxf->points.count || dxf->points.count == 0) {
        assembly_leave_out(dxf->block, "polygon meshes with the wrong number of vertices");
        return true;
    }
    const clv_vec3 *at = dxf->points.items;
    bool done = true;
    for (size_t row = 0; row + !(flags & POLYLINE_CLOSED) < rows; row++) {
        for (size_t k = 0; done && k + !(flags & POLYLINE_CLOSED_ACROSS) < columns; k++) {
            size_t below = ring_next(row, rows), beside = ring_next(k, columns);
            clv_vec3 corners[] = {at[row * columns + k], at[row * columns + beside],
                                  at[below * columns + beside], at[below * columns + k]};
            done = add_face(dxf, corners, 4, dxf->style);
        }
    }
    return done;
}

// Reads the VERTEX records that follow. The faces of a polyface mesh are among them.
static bool read_polyline(dxf_reader *dxf)
{
    int32_t flags = dxf_integer(&dxf->record, CODE_FLAGS);
    bool is_flat = !(flags & (POLYLINE_IN_3D | POLYLINE_GRID | POLYLINE_FACES)), has_faces = false;
    while (word_is(dxf->stream.next_type, "VERTEX")) {
        if (!dxf_stream_read(&dxf->stream, &dxf->vertex)) {
            return false;
        }
        clv_vec3 point = dxf_point(&dxf->vertex, CODE_X);
        point.z = is_flat ? dxf_number(&dxf->vertex, CODE_BULGE, 0) : point.z;
        bool is_face = !is_flat && dxf_integer(&dxf->vertex, CODE_FACE_VERTEX) != 0;
        bool is_frame = flags & POLYLINE_FITTED &&
                        dxf_integer(&dxf->vertex, CODE_FLAGS) & VERTEX_OF_SPLINE_FRAME;
        has_faces |= is_face;
        if (is_face ? !read_polyface_face(dxf) : !is_frame && !push(dxf, &dxf->points, point)) {
            return false;
        }
    }
    return has_faces               ? true
           : flags & POLYLINE_GRID ? add_grid(dxf, flags)
           : is_flat               ? add_flat_polyline(dxf, dxf_number(&dxf->record, CODE_Z, 0))
                                   : leave_out_line(dxf);
}

// A MESH lists its vertices, and then for each face a count and that many indices.
static bool read_mesh(dxf_reader *dxf)
{
    const dxf_record *record = &dxf->record;
    const dxf_group *list = dxf_find(record, CODE_FACE_LIST);
    if (!list) {
        return leave_out_line(dxf);
    }
    for (const dxf_group *at = record->groups.items; at + 2 < list; at++) {
        if (at->code == CODE_X &&
            !push(dxf, &dxf->points, (clv_vec3){at[0].number, at[1].number, at[2].number})) {
            return false;
        }
    }
    if (dxf_integer(record, CODE_SUBDIVISIONS) > 0) {
        assembly_leave_out(dxf->block, "the smoothing of MESH entities");
    }
    const dxf_group *end = record->groups.items + record->groups.count;
    int32_t lacking = 0, listed = dxf_whole(list->number);
    bool done = true;
    for (const dxf_group *at = list + 1;
         done && at < end && at->code == CODE_LIST_ITEM && at - list <= listed; at++) {
        if (lacking <= 0) {
            lacking = dxf_whole(at->number);
            dxf->corners.count = 0;
        } else {
            done = add_listed_corner(dxf, dxf_whole(at->number)) &&
                   (--lacking > 0 ||
                    add_face(dxf, dxf->corners.items, dxf->corners.count, dxf->style));
        }
    }
    return done;
}

// A block is scaled, turned and moved within the INSERT's own axes. A grid is not scaled.
static bool read_insert(dxf_reader *dxf)
{
    const dxf_record *record = &dxf->record;
    transform turned = transform_rotation(vec3_axis(2), radians(dxf_number(record, CODE_ANGLE, 0)));
    turned.origin = dxf_point(record, CODE_X);
    turned = transform_compose(object_axes(record), turned);
    turned.origin = vec3_sub(turned.origin, dxf->base);
    clv_vec3 scale = {dxf_number(record, CODE_SCALE, 1), dxf_number(record, CODE_SCALE + 1, 1),
                      dxf_number(record, CODE_SCALE + 2, 1)};
    component added = {.node = dxf_block_named(dxf, dxf_text(record, CODE_NAME)),
                       .place = transform_compose(turned, transform_scaling(scale)),
                       .style = dxf->style};
    for (int i = 0; i < 2; i++) {
        double spacing = dxf_number(record, CODE_GRID_SPACING + i, 0);
        int32_t count = spacing != 0 ? dxf_integer(record, CODE_GRID_COUNT + i) : 1;
        added.repeats[i] = (uint32_t)MAX(count, 1) - 1;
        added.steps[i] = vec3_scale(i == 0 ? turned.x : turned.y, spacing);
    }
    return ARRAY_PUSH(dxf->block->components, added) || FAIL_MEMORY(dxf->in->error);
}

static const struct {
    const char *types;
    bool (*read)(dxf_reader *dxf);
} entities[] = {
    {"3DFACE", read_face},
    {"POLYLINE", read_polyline},
    {"MESH", read_mesh},
    {"INSERT", read_insert},
    {"SOLID TRACE", read_solid},
    {"LINE 3DLINE", read_line},
    {"LWPOLYLINE", read_light_polyline},
    {"ARC CIRCLE", read_arc},
    {"POINT SPLINE ELLIPSE RAY XLINE MLINE HELIX", leave_out_line},
};

bool dxf_read_entity(dxf_reader *dxf)
{
    const dxf_record *record = &dxf->record;
    if (word_index(record->type, "VERTEX SEQEND ATTDEF VIEWPORT LIGHT") >= 0 ||
        dxf_integer(record, CODE_INVISIBLE) == 1 || dxf_integer(record, CODE_PAPER_SPACE) == 1) {
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(entities); i++) {
        if (word_index(record->type, entities[i].types) >= 0) {
            dxf->points.count = 0;
            return dxf_styles_add(&dxf->styles, record, NO_INDEX, &dxf->style, dxf->in->error) &&
                   entities[i].read(dxf);
        }
    }
    bool is_acis = word_index(record->type, "3DSOLID BODY REGION SURFACE PLANESURFACE NURBSURFACE "
                                            "EXTRUDEDSURFACE LOFTEDSURFACE REVOLVEDSURFACE "
                                            "SWEPTSURFACE") >= 0;
    assembly_leave_out(dxf->block, "%.*s entities%s", WORD_ARGUMENTS(record->type),
                       is_acis ? ", which are ACIS models: save them as meshes" : "");
    return true;
}
