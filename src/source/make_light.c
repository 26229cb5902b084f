// The public calls that give a source its light.
#include "base/arguments.h"
#include "base/input_limits.h"
#include "source/source.h"

static bool check_lamp(const clv_source *source, const clv_lamp *own, clv_error *error)
{
    bool is_point = own->kind == CLV_LAMP_POINT;
    return REQUIRE((unsigned)own->kind <= CLV_LAMP_SURFACE, error,
                   "there is no such kind of lamp") &&
           REQUIRE((unsigned)own->falloff <= CLV_FALLOFF_NONE, error, "there is no such falloff") &&
           check_point(own->color, "the colour", error) &&
           check_point(own->position, "the position", error) &&
           check_point(own->direction, "the direction", error) &&
           check_length(own->range, "the range", error) &&
           check_length(own->spread, "the spread", error) &&
           REQUIRE(own->inner_cone >= 0 && own->inner_cone <= own->cone && own->cone <= 360, error,
                   "the cones must be from 0 to 360 degrees, and the inner no wider") &&
           REQUIRE(!is_point || own->falloff == CLV_FALLOFF_NONE || own->range > 0, error,
                   "the lamp has no range") &&
           (own->kind == CLV_LAMP_SURFACE
                ? check_index(own->material, source->materials.count, "materials", error)
                : REQUIRE((is_point && own->cone == 0) || !vec3_is_zero(own->direction), error,
                          "the lamp has no direction"));
}

bool clv_source_add_lamp(clv_source *source, const clv_lamp *given, clv_error *error)
{
    lamp added = {0};
    bool done = source_check_stage(source, SOURCE_OPEN, error) && GIVEN(given, error) &&
                SIZED_READ(clv_lamp, &added.basic, given, error) &&
                check_lamp(source, &added.basic, error) &&
                (ARRAY_PUSH(source->lighting.lamps, added) || FAIL_MEMORY(error));
    if (done) {
        source->lighting.is_wanted = true;
    }
    return done;
}

bool clv_source_set_baking(clv_source *source, const clv_baking *baking, clv_error *error)
{
    clv_baking own;
    bool done = source_check_stage(source, SOURCE_OPEN, error) &&
                SIZED_READ(clv_baking, &own, baking, error) &&
                check_length(own.texel, "the texel", error) &&
                check_point(own.ambient, "the ambient light", error) &&
                check_length(own.occlusion_depth, "the depth of occlusion", error) &&
                REQUIRE(own.bounces <= LIMIT_BOUNCES, error, "light bounces at most %u times",
                        LIMIT_BOUNCES);
    if (done) {
        source->lighting.basic = own;
        source->lighting.is_wanted = true;
    }
    return done;
}
