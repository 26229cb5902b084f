// Placing objects and the camera by the terrain: "survey" and "on_ground".
#include "formats/level_file/level.h"
#include "source/terrain_survey.h"

static bool from_survey(const field *at, clv_vec3 surveyed, clv_vec3 *point)
{
    return source_from_survey(at->in->source, surveyed, point) ||
           FIELD_FAIL(at, "no terrain before this comes from a file that says where it lies");
}

// Lowers `lowest` to the ground at a point of the object.
static void probe(const field *item, const transform *place, double x, double y, double z,
                  double *lowest)
{
    *lowest = fmin(*lowest,
                   source_ground_at(item->in->source, transform_point(place, (clv_vec3){x, y, z})));
}

static double number_at(const json_t *list, size_t index)
{
    return json_number_value(json_array_get(list, index));
}

// The lowest ground under the corners of a box, walls or a polygon, so that none of them floats.
// For any other object, the ground under its origin. NaN if there is none.
static double ground_under(const field *item, const transform *place)
{
    const json_t *box = json_object_get(item->json, "box");
    const json_t *ends[] = {json_object_get(box, "min"), json_object_get(box, "max")};
    const json_t *points = json_object_get(item->json, "walls");
    points = points ? points : json_object_get(item->json, "polygon");
    double lowest = NAN;
    for (size_t i = 0; box && i < 4; i++) {
        probe(item, place, number_at(ends[i % 2], 0), number_at(ends[i / 2], 1),
              number_at(ends[0], 2), &lowest);
    }
    for (size_t i = 0; i < json_array_size(points); i++) {
        const json_t *point = json_array_get(points, i);
        probe(item, place, number_at(point, 0), number_at(point, 1), number_at(point, 2), &lowest);
    }
    return box || points ? lowest : source_ground_at(item->in->source, place->origin);
}

static void lift(const field *item, double ground, clv_vec3 *point)
{
    if (isnan(ground)) {
        member_leave_out(item, "on_ground", "no terrain before this lies under it");
    } else {
        point->z += ground;
    }
}

bool level_place_on_terrain(const field *item, transform *place)
{
    field survey = field_member(item, "survey");
    bool has_height = json_array_size(survey.json) > 2, is_on_ground = survey.json && !has_height;
    double given[3] = {0};
    clv_vec3 point = {0, 0, 0};
    if (!member_flag(item, "on_ground", &is_on_ground) ||
        (survey.json &&
         !(field_numbers(&survey, has_height ? 3 : 2, given) &&
           from_survey(&survey, (clv_vec3){given[0], given[1], given[2]}, &point)))) {
        return false;
    }
    point.z = is_on_ground ? 0 : point.z;
    place->origin = vec3_add(place->origin, point);
    double ground = is_on_ground ? ground_under(item, place) : 0;
    if (isnan(ground) && !json_object_get(item->json, "on_ground")) {
        field_warn(&survey, WARNING_ASSUMED, "this is off the terrain, so its height is 0");
    }
    lift(item, ground, &place->origin);
    return true;
}

bool level_start_on_terrain(const field *camera)
{
    start_view *start = &camera->in->source->start;
    bool is_surveyed = false, is_on_ground = false;
    bool done = !camera->json || (member_flag(camera, "survey", &is_surveyed) &&
                                  member_flag(camera, "on_ground", &is_on_ground));
    clv_vec3 *points[] = {&start->eye, &start->target};
    for (size_t i = 0; done && i < COUNT_OF(points); i++) {
        double above = points[i]->z;
        done = !is_surveyed || from_survey(camera, *points[i], points[i]);
        if (done && is_on_ground) {
            points[i]->z = above;
            lift(camera, source_ground_at(camera->in->source, *points[i]), points[i]);
        }
    }
    return done;
}
