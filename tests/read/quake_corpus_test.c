#include "formats/common/bytes.h"
#include "read/quake.h"

#define LIBREQUAKE "quake-map/librequake/lq1/maps/src/"

// The counts are those of the files themselves, as the corpus lists them.
TEST(every_librequake_map_opens_whole)
{
    const struct {
        const char *name;
        size_t brushes, missing_textures;
    } maps[] = {
        {LIBREQUAKE "dm/lqdm2.map", 130, 0},     {LIBREQUAKE "dm/lqdm3.map", 582, 0},
        {LIBREQUAKE "dm/lqdm8.map", 507, 0},     {LIBREQUAKE "e1/e1m4.map", 179, 0},
        {LIBREQUAKE "e1/lq_e1m7.map", 1149, 15}, {LIBREQUAKE "e2/e2m2.map", 2731, 0},
        {LIBREQUAKE "e4/e4m4.map", 3977, 0},     {LIBREQUAKE "misc/old-start.map", 206, 2},
        {LIBREQUAKE "misc/slope.map", 103, 0},   {LIBREQUAKE "misc/start.map", 238, 0},
    };
    for (size_t i = 0; i < COUNT_OF(maps); i++) {
        g_autoptr(clv_source) source = read_path(corpus_path(maps[i].name));
        bool has_fog = strstr(maps[i].name, "lq_e1m7");
        require(source->brushwork.brushes.count == maps[i].brushes &&
                    source->missing_textures.count == maps[i].missing_textures &&
                    source->warnings.all.count == (maps[i].missing_textures > 0) &&
                    has_fog ==
                        (source->fogs.count > 0 && source->fogs.items->falloff == FOG_SQUARED) &&
                    source->start.given,
                "%s: %zu brushes, %zu missing textures, %zu warnings", maps[i].name,
                source->brushwork.brushes.count, source->missing_textures.count,
                source->warnings.all.count);
    }
}

TEST(the_maps_of_other_tools_lack_only_their_textures)
{
    const char *folders[] = {"quake-map/ericw-tools", "quake-map/trenchbroom"};
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        const char *folder = corpus_path(folders[i]);
        g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
        for (const char *name; (name = g_dir_read_name(listing));) {
            if (g_str_has_suffix(name, ".map")) {
                g_autofree char *path = g_build_filename(folder, name, NULL);
                g_autoptr(clv_source) source = read_path(path);
                assert_warning(source, 0, WARNING_MISSING_TEXTURE, "missing");
                assert_int_equal(source->warnings.all.count, 1);
                count++;
            }
        }
    }
    assert_true(count >= 25);
}

TEST(quake_3_maps_open_with_their_patches)
{
    g_autoptr(clv_source) source = read_path(corpus_path("quake-map/q3/plat23.map"));
    assert_int_equal(source->brushwork.brushes.count, 3735 - 189);
    assert_true(source->mesh.polygons.count > 189);
    assert_warning(source, 0, WARNING_MISSING_TEXTURE, "missing");
    assert_int_equal(source->warnings.all.count, 1);
    g_autoptr(clv_source) tiny = read_path(corpus_path("quake-map/q3/tiny_structural_brush.map"));
    assert_int_equal(tiny->brushwork.brushes.count, 7);
}

static double float_at(const uint8_t *bytes)
{
    uint32_t bits = u32_at(bytes);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// `stored` is a compiled level's two axes, each with its offset, in texels.
static bool has_projection(const clv_source *source, const uint8_t *stored)
{
    for (size_t i = 0; i < source->brushwork.sides.count; i++) {
        const brush_side *side = &source->brushwork.sides.items[i];
        bool is_equal = side->material != NO_INDEX;
        const clv_material *material = &source->materials.items[is_equal ? side->material : 0];
        for (size_t k = 0; is_equal && k < 8; k++) {
            const image *picture = &source->images.items[material->texture];
            double texels = k >= 4          ? picture->height
                            : material->sky ? 2 * picture->width
                                            : picture->width;
            const texture_axis *uv = &side->uv[k / 4];
            double ours = texels * (k % 4 == 3 ? uv->offset : vec3_along(uv->axis, (int)(k % 4)));
            is_equal = fabs(ours - float_at(stored + 4 * k)) < 1e-3;
        }
        if (is_equal) {
            return true;
        }
    }
    return false;
}

TEST(textures_lie_as_in_the_level_that_qbsp_compiled)
{
    enum {
        TEXINFO_LUMP_AT = 52,
        FACE_LUMP_AT = 60,
        TEXINFO_BYTES = 40,
        FACE_BYTES = 20
    };
    const char *compiled = corpus_path("quake-bsp/librequake/lqdm3.bsp");
    g_autoptr(clv_source) source = read_path(corpus_path(LIBREQUAKE "dm/lqdm3.map"));
    g_autofree uint8_t *bsp = NULL;
    assert_true(g_file_get_contents(compiled, (char **)&bsp, NULL, NULL));
    const uint8_t *faces = bsp + u32_at(bsp + FACE_LUMP_AT);
    size_t face_count = u32_at(bsp + FACE_LUMP_AT + 4) / FACE_BYTES, matched = 0;
    for (size_t i = 0; i < face_count; i++) {
        size_t texinfo = u32_at(faces + i * FACE_BYTES + 8) >> 16;
        matched +=
            has_projection(source, bsp + u32_at(bsp + TEXINFO_LUMP_AT) + texinfo * TEXINFO_BYTES);
    }
    assert_int_equal(face_count, 3091);
    assert_int_equal(matched, face_count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_librequake_map_opens_whole),
        cmocka_unit_test(the_maps_of_other_tools_lack_only_their_textures),
        cmocka_unit_test(quake_3_maps_open_with_their_patches),
        cmocka_unit_test(textures_lie_as_in_the_level_that_qbsp_compiled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
