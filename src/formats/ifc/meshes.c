// IFC's shapes that list their faces: face sets, and boundary representations with flat faces.
#include "formats/ifc/shapes.h"

typedef struct face_set {
    ifc_model *ifc;
    step_value points, normals;
    step_value point_numbers; // if there are any, a face's numbers lead to these
    ifc_region region;
} face_set;

static bool add_loop(face_set *set, step_value numbers)
{
    for (size_t i = 0; i < step_count(numbers); i++) {
        double number = step_number(numbers, i, 0);
        step_value other = step_at_number(set->point_numbers, number);
        step_value point =
            step_at_number(set->points, other.kind == STEP_NUMBER ? other.number : number);
        if (point.kind == STEP_NONE) {
            left_out_add(&set->ifc->left_out, "face sets that use a point that they lack", 1);
            return false;
        }
        if (!ifc_push_point(set->ifc, &set->region.points, ifc_vector(point))) {
            return false;
        }
    }
    return ifc_end_loop(set->ifc, &set->region);
}

static bool add_face(face_set *set, step_value face, uint32_t surface, ifc_solid *solid)
{
    bool is_triangle = face.kind == STEP_LIST;
    step_value holes = is_triangle ? (step_value){0} : step_at(face, 1);
    size_t first = solid->vertices.count;
    set->region.points.count = set->region.ends.count = 0;
    bool done = add_loop(set, is_triangle ? face : step_at(face, 0));
    for (size_t i = 0; done && set->region.ends.count > 0 && i < step_count(holes); i++) {
        done = add_loop(set, step_at(holes, i));
    }
    done = done && ifc_add_region(set->ifc, &set->region, surface, solid);
    for (size_t i = 0; is_triangle && solid->vertices.count == first + 3 && i < 3; i++) {
        step_value normal = step_at_number(set->normals, step_number(face, i, 0));
        vec3_to_floats(vec3_normalize(ifc_vector(normal)), solid->vertices.items[first + i].normal);
    }
    return done;
}

bool ifc_make_face_set(ifc_model *ifc, step_value set, uint32_t surface, ifc_solid *solid)
{
    bool has_polygons = step_is(set, "IfcPolygonalFaceSet");
    // IFC 4.3 has "closed" before the normals, and earlier drafts after them.
    step_value normals = step_at(set, step_at(set, 2).kind == STEP_LIST ? 2 : 1);
    face_set work = {.ifc = ifc,
                     .points = step_at(step_at(set, 0), 0),
                     .point_numbers = step_at(set, has_polygons ? 3 : 4)};
    // The first IFC 4 gave triples of numbers for the normals in that last place.
    if (!has_polygons && step_at(work.point_numbers, 0).kind != STEP_LIST &&
        step_count(normals) ==
            step_count(work.point_numbers.kind ? work.point_numbers : work.points)) {
        work.normals = normals;
    }
    step_value faces = step_at(set, has_polygons ? 2 : 3), map = ifc_links_of(ifc, set).colors;
    bool done = true;
    for (size_t i = 0; done && i < step_count(faces); i++) {
        step_value color =
            step_at_number(step_at(step_at(map, 2), 0), step_number(step_at(map, 3), i, 0));
        uint32_t own = ifc_color_surface(ifc, color, step_number(map, 1, 1));
        done = add_face(&work, step_at(faces, i), own > 0 ? own : surface, solid);
    }
    ifc_free_region(&work.region);
    return done;
}

static bool add_bound(ifc_model *ifc, step_value bound, ifc_region *region)
{
    step_value loop = step_at(bound, 0), points = step_at(loop, 0);
    size_t first = region->points.count;
    bool done = step_is(loop, "IfcPolyLoop") || ifc_leave_out(ifc, loop);
    for (size_t i = 0; done && i < step_count(points); i++) {
        done = ifc_push_point(ifc, &region->points, ifc_vector(step_at(points, i)));
    }
    if (step_is(step_at(bound, 1), "F")) {
        ifc_reverse(&region->points, first, region->points.count);
    }
    return done && ifc_end_loop(ifc, region);
}

// The outline need not be marked, and is then the largest bound.
static bool add_bounded_face(ifc_model *ifc, step_value bounds, ifc_region *region)
{
    size_t outline = 0;
    double largest = 0;
    for (size_t i = 0; step_count(bounds) > 1 && i < step_count(bounds); i++) {
        region->points.count = region->ends.count = 0;
        if (!add_bound(ifc, step_at(bounds, i), region)) {
            return false;
        }
        double area = region->ends.count > 0 ? polygon_area(winding_of(region->points)) : 0;
        outline = area > largest ? i : outline;
        largest = greater(area, largest);
    }
    region->points.count = region->ends.count = 0;
    bool done = ifc_spend(ifc, 1);
    for (size_t i = 0; done && i < step_count(bounds); i++) {
        done = add_bound(ifc, step_at(bounds, (outline + i) % step_count(bounds)), region);
    }
    return done;
}

static bool add_shell(ifc_model *ifc, step_value shell, uint32_t surface, ifc_solid *solid)
{
    ifc_region region = {0};
    bool done = ifc_spend(ifc, 1);
    for (size_t i = 0; done && i < step_count(step_at(shell, 0)); i++) {
        step_value face = step_at(step_at(shell, 0), i);
        uint32_t own = ifc_style_surface(ifc, ifc_links_of(ifc, face).style);
        done = add_bounded_face(ifc, step_at(face, 0), &region) &&
               ifc_add_region(ifc, &region, own > 0 ? own : surface, solid);
    }
    ifc_free_region(&region);
    return done;
}

// A solid has one shell and perhaps a list of voids. A surface model has only a list.
bool ifc_make_shells(ifc_model *ifc, step_value model, uint32_t surface, ifc_solid *solid)
{
    if (step_is(model, "IfcConnectedFaceSet IfcOpenShell IfcClosedShell")) {
        return add_shell(ifc, model, surface, solid);
    }
    bool is_solid = step_at(model, 0).kind == STEP_ENTITY;
    step_value shells = step_at(model, is_solid);
    bool done = !is_solid || add_shell(ifc, step_at(model, 0), surface, solid);
    for (size_t i = 0; done && i < step_count(shells); i++) {
        done = add_shell(ifc, step_at(shells, i), surface, solid);
    }
    return done;
}
