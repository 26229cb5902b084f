// What all formats share: opening a file, finding those that it names, and loading images.
#include "base/input_limits.h"
#include "read/reading.h"

#include <unistd.h>

static const char *model_with_texture(const char *folder, const char *statements)
{
    g_autofree char *library = g_build_filename(folder, "model.mtl", NULL);
    g_autofree char *model = g_build_filename(folder, "model.obj", NULL);
    g_autofree char *text = g_strconcat("newmtl a\n", statements, NULL);
    scratch_text(library, text);
    return scratch_text(model, "mtllib model.mtl\n" TRIANGLE_VERTICES
                               "vt 0 0\nusemtl a\nf 1/1 2/1 3/1\nusemtl b\nf 1/1 2/1 3/1\n");
}

TEST(each_unusable_file_has_its_own_message)
{
    assert_refused(scratch_path("absent.obj"), CLV_ERROR_FILE, "cannot open the file");
    assert_refused(scratch_path("folder/"), CLV_ERROR_FILE, "this is a folder");
    assert_refused(scratch_text("empty.glb", ""), CLV_ERROR_FORMAT, "the file is empty");
    assert_refused(scratch_text("a.docx", "x"), CLV_ERROR_FORMAT, "unknown extension .docx");
    assert_refused(scratch_text("a.b/model", "x"), CLV_ERROR_FORMAT, "no extension");
    assert_refused(scratch_text("points.obj", TRIANGLE_VERTICES), CLV_ERROR_FORMAT, "no faces");
    assert_refused(scratch_text("mark.obj", "\xEF\xBB\xBF"), CLV_ERROR_FORMAT, "no faces");
    assert_refused(scratch_text("mark.json", "\xEF\xBB\xBF"), CLV_ERROR_FORMAT, "end of file");
    assert_refused(scratch_bytes("wide.obj", "\xFF\xFEv\0", 4), CLV_ERROR_FORMAT, "UTF-16");
    assert_refused(scratch_text("bad.glb", "nonsense"), CLV_ERROR_FORMAT, "line 1");

    const char *huge = scratch_text("huge.obj", "#");
    assert_int_equal(truncate(huge, LIMIT_FILE_BYTES + 1L), 0);
    assert_refused(huge, CLV_ERROR_LIMIT, "larger than the limit");
}

TEST(extensions_match_in_any_case)
{
    g_autoptr(clv_source) source = read_text("my model.OBJ", TRIANGLE_VERTICES "f 1 2 3");
    assert_string_equal(source->format, "obj");
}

TEST(a_texture_is_found_however_it_is_named_and_loaded_once)
{
    scratch_png("named/Textures/Gr\xC3\xBCn Wall.png", 1, "\x01\x02\x03\xFF");
    const char *names[] = {"Textures\\Gr\xC3\xBCn Wall.png", "textures/GR\xC3\x9CN WALL.PNG",
                           "C:\\Users\\me\\Textures\\Gr\xC3\xBCn Wall.png",
                           "/no/such/folder/Gru\xCC\x88n Wall.png"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        g_autofree char *text = g_strdup_printf(
            "map_Kd %s\nnewmtl b\nmap_Kd ./Textures/Gr\xC3\xBCn Wall.png", names[i]);
        g_autoptr(clv_source) source = read_path(model_with_texture("named", text));
        assert_int_equal(source->warnings.all.count, 0);
        assert_int_equal(source->images.count, 1);
        assert_memory_equal(image_of(source, 0)->pixels, "\x01\x02\x03\xFF", 4);
    }
}

TEST(data_paths_are_searched_after_the_models_folder)
{
    scratch_png("near/a.png", 1, "AAA\xFF");
    scratch_png("far/a.png", 1, "XXX\xFF");
    scratch_png("far/b.png", 1, "BBB\xFF");
    const char *path = model_with_texture("near", "map_Kd a.png\nnewmtl b\nmap_Kd b.png");
    const char *folders[] = {scratch_path("nowhere"), scratch_path("far")};
    g_autoptr(clv_source) source =
        read_source(path, &(read_options){.data_paths = folders, .data_path_count = 2}, NULL);
    require(source, "not read");
    assert_int_equal(image_of(source, 0)->pixels[0], 'A');
    assert_int_equal(image_of(source, 1)->pixels[0], 'B');
}

TEST(an_unusable_texture_is_a_placeholder_and_one_warning)
{
    scratch_text("lost/text.png", "not an image");
    // Only the header of a TGA, which claims 20000 x 20000 pixels.
    scratch_bytes("lost/huge.tga", "\0\0\2\0\0\0\0\0\0\0\0\0\x20\x4E\x20\x4E\x18\0", 18);
    scratch_png("lost/cut.png", 1, "AAAA");
    assert_int_equal(truncate(scratch_path("lost/cut.png"), 45), 0);
    static const uint8_t grey[8 * 8] = {0};
    stbi_write_tga_with_rle = 0;
    assert_true(stbi_write_tga(scratch_path("lost/cut.tga"), 8, 8, 1, grey));
    assert_true(stbi_write_bmp(scratch_path("lost/cut.bmp"), 8, 8, 1, grey));
    assert_int_equal(truncate(scratch_path("lost/cut.tga"), 60), 0);
    assert_int_equal(truncate(scratch_path("lost/cut.bmp"), 200), 0);
    // Cut inside its last row, which lies past what stb reads ahead.
    static const uint8_t wide[2 * 300] = {0};
    assert_true(stbi_write_tga(scratch_path("lost/end.tga"), 300, 2, 1, wide));
    assert_int_equal(truncate(scratch_path("lost/end.tga"), sizeof wide), 0);
    // Its pixels' chunk claims 16 MB, of which nothing may be made up.
    static const char boastful[200] = "\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\0\1\0\0\0\1\10\0\0\0\0"
                                      "\0\0\0\0\1\0\0\0IDAT";
    scratch_bytes("lost/claim.png", boastful, sizeof boastful);
    const char *cases[][2] = {{"absent.png", "not found"},   {"cut.tga", "cut short"},
                              {"end.tga", "cut short"},      {"claim.png", "cut short"},
                              {"cut.bmp", "cut short"},      {"text.png", "not a PNG"},
                              {"huge.tga", "20000 x 20000"}, {"cut.png", "damaged"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autofree char *text =
            g_strdup_printf("map_Kd %s\nnewmtl b\nmap_Kd %s", cases[i][0], cases[i][0]);
        g_autoptr(clv_source) source = read_path(model_with_texture("lost", text));
        assert_int_equal(source->warnings.all.count, 1);
        assert_warning(source, 0, WARNING_MISSING_TEXTURE, cases[i][1]);
        assert_int_equal(source->missing_textures.count, 1);
        assert_string_equal(source->missing_textures.items[0], cases[i][0]);
        assert_string_equal(image_of(source, 1)->name, "placeholder");
    }
}

TEST(a_textures_alpha_chooses_the_blend)
{
    scratch_png("alpha/holes.png", 2, "AAA\xFFZZZ\0");
    scratch_png("alpha/mist.png", 2, "AAA\0ZZZ\x80");
    g_autoptr(clv_source) source =
        read_path(model_with_texture("alpha", "map_Kd holes.png\nnewmtl b\nmap_Kd mist.png"));
    assert_blend(material_of(source, 0), CLV_BLEND_OPAQUE, 1, 0.5);
    assert_blend(material_of(source, 1), CLV_BLEND_ALPHA, 1, 0);
}

TEST(a_mask_gives_its_brightness_or_its_own_alpha)
{
    scratch_png("mask/color.png", 1, "RGB\xFF");
    scratch_png("mask/grey.png", 2, "111\xFFzzz\xFF");
    scratch_png("mask/clear.png", 1, "zzz7");
    g_autoptr(clv_source) source = read_path(model_with_texture(
        "mask", "map_Kd color.png\nmap_d -imfchan l grey.png\nnewmtl b\nmap_d clear.png"));
    assert_int_equal(image_of(source, 0)->width, 2);
    assert_memory_equal(image_of(source, 0)->pixels, "RGB1RGBz", 8);
    assert_memory_equal(image_of(source, 1)->pixels, "\377\377\3777", 4);

    g_autoptr(clv_source) same =
        read_path(model_with_texture("mask", "map_Kd color.png\nmap_d color.png"));
    assert_memory_equal(image_of(same, 0)->pixels, "RGB\xFF", 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_unusable_file_has_its_own_message),
        cmocka_unit_test(extensions_match_in_any_case),
        cmocka_unit_test(a_texture_is_found_however_it_is_named_and_loaded_once),
        cmocka_unit_test(data_paths_are_searched_after_the_models_folder),
        cmocka_unit_test(an_unusable_texture_is_a_placeholder_and_one_warning),
        cmocka_unit_test(a_textures_alpha_chooses_the_blend),
        cmocka_unit_test(a_mask_gives_its_brightness_or_its_own_alpha),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
