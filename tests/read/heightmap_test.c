// Each heightmap format, written here by hand or by its own library, and the corpus's real files.
#include "read/reading.h"

#include <png.h>
#include <tiffio.h>

static clv_source *read_with(const char *path, terrain_options options)
{
    clv_source *source = NULL;
    require_ok(source = read_source(path, &(read_options){.terrain = options}, &error));
    return source;
}

static const char *saved_png(const char *name, uint32_t format, uint32_t width, const void *pixels)
{
    png_image picture = {
        .version = PNG_IMAGE_VERSION, .width = width, .height = 2, .format = format};
    assert_true(png_image_write_to_file(&picture, scratch_path(name), 0, pixels, 0, NULL));
    return scratch_path(name);
}

TEST(a_16_bit_ramp_keeps_its_256_heights)
{
    uint16_t ramp[512];
    for (int i = 0; i < 512; i++) {
        ramp[i] = (uint16_t)(1000 + i % 256);
    }
    g_autoptr(clv_source) source = read_path(saved_png("ramp.png", PNG_FORMAT_LINEAR_Y, 256, ramp));
    for (uint32_t column = 0; column < 256; column++) {
        assert_near(terrain_height(source->terrains.items, 1, column), 1000 + column, 0);
    }
    assert_near(source->bounds.min.z, 1000, 0);
    assert_near(source->bounds.max.z, 1255, 0);
}

TEST(a_pngs_transparent_grey_is_a_void)
{
    FILE *file = fopen(scratch_path("keyed.png"), "wb");
    png_structp writer = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop header = png_create_info_struct(writer);
    require(file && header, "cannot write the image");
    png_init_io(writer, file);
    png_set_IHDR(writer, header, 3, 2, 16, PNG_COLOR_TYPE_GRAY, 0, 0, 0);
    png_set_tRNS(writer, header, NULL, 0, &(png_color_16){.gray = 0});
    png_write_info(writer, header);
    png_write_row(writer, (const uint8_t[]){0, 0, 1, 0, 1, 1});
    png_write_row(writer, (const uint8_t[]){1, 2, 1, 3, 1, 4});
    png_write_end(writer, NULL);
    png_destroy_write_struct(&writer, &header);
    fclose(file);
    g_autoptr(clv_source) source = read_path(scratch_path("keyed.png"));
    assert_int_equal(source->terrains.items->tile_count, 1);
    assert_near(source->bounds.min.z, 256, 0);
}

TEST(a_fine_8_bit_map_is_not_flattened_for_its_steps)
{
    static uint8_t ramp[8192][2];
    for (size_t row = 0; row < COUNT_OF(ramp); row++) {
        ramp[row][0] = ramp[row][1] = (uint8_t)(row / 32);
    }
    g_autoptr(clv_source) source = read_with(scratch_bytes("fine.r8", ramp, sizeof ramp),
                                             (terrain_options){.raw_size = {2, 8192}});
    assert_near(-source->bounds.min.y / 255, 5.5, 1);
}

TEST(the_colours_tell_grey_from_terrarium_and_terrain_rgb)
{
    const struct {
        const char *format;
        uint8_t low[3], high[3];
        double low_height, high_height;
    } cases[] = {
        {"png", {100, 100, 100}, {140, 140, 140}, 100, 140},
        {"terrarium", {127, 255, 128}, {137, 219, 64}, -0.5, 2523.25},
        {"terrain-rgb", {1, 134, 160}, {2, 224, 37}, 0, 8845.3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint8_t pixels[6][4] = {{0}};
        for (int k = 1; k < 6; k++) {
            memcpy(pixels[k], k < 3 ? cases[i].low : cases[i].high, 3);
            pixels[k][3] = 255;
        }
        g_autoptr(clv_source) source = read_path(saved_png("tile.png", PNG_FORMAT_RGBA, 3, pixels));
        assert_string_equal(source->format, cases[i].format);
        assert_int_equal(source->terrains.items->tile_count, 1);
        assert_near(source->bounds.min.z, cases[i].low_height, 1e-3);
        assert_near(source->bounds.max.z, cases[i].high_height, 1e-3);
    }
}

TEST(a_map_tiles_path_gives_its_size_and_an_option_its_encoding)
{
    const uint8_t pixels[] = {128, 128, 128, 128, 128, 128, 129, 129, 129, 129, 129, 129};
    g_autoptr(clv_source) source = read_with(saved_png("11/385/803.png", PNG_FORMAT_RGB, 2, pixels),
                                             (terrain_options){.encoding = ENCODING_TERRARIUM});
    assert_near(source->bounds.min.z, 128.5, 0);
    // The Grand Canyon, at 36.1 degrees north.
    assert_near(2 * source->terrains.items->scale.x, 40075017.0 / 2048 * cos(radians(36.1)), 10);
}

TEST(a_raw_file_says_what_was_assumed_and_takes_options)
{
    const char *path = scratch_bytes("land.RAW", "\1\2\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0", 18);
    g_autoptr(clv_source) square = read_path(path);
    assert_warning(square, 0, WARNING_ASSUMED, "3 x 3 heights of 16 bits, little-endian");
    assert_near(square->bounds.max.z, 0x201, 0);
    g_autoptr(clv_source) told = read_with(path, (terrain_options){.raw_size = {3, 3},
                                                                   .byte_order = BYTES_BIG_ENDIAN,
                                                                   .height_scale = 2,
                                                                   .tile_size = 7});
    assert_int_equal(told->warnings.all.count, 0);
    assert_near_point(told->bounds.max, 14, 0, 2 * 0x102, 0);
    g_autoptr(clv_source) bytes = read_with(path, (terrain_options){.raw_size = {9, 2}});
    assert_int_equal(bytes->terrains.items->columns, 8);
    assert_near(bytes->bounds.max.z, 2, 0);
    const float reals[] = {0.25F, -3, 7.5F, 1};
    g_autoptr(clv_source) floats = read_path(scratch_bytes("land.r32", reals, sizeof reals));
    assert_near(floats->bounds.max.z, 7.5, 0);

    clv_error error;
    assert_null(read_source(path, &(read_options){.terrain.raw_size = {4, 2}}, &error));
    assert_contains(error.message,
                    "land.RAW: 4 x 2 heights of 16 bits take 16 bytes, but the file has 18");
    assert_refused(scratch_bytes("odd.r16", "123456789", 9), CLV_ERROR_FORMAT, "--raw-size");
}

TEST(an_srtm_tile_has_signed_heights_voids_and_the_cells_of_its_latitude)
{
    const char heights[] = "\x80\0\0\1\0\2\xff\xfe\0\4\0\5\0\6\0\7\1\0";
    g_autoptr(clv_source) source = read_path(scratch_bytes("s61w046.hgt", heights, 18));
    assert_int_equal(source->terrains.items->tile_count, 3);
    // A degree at 60.5 degrees is 54.95 km by 111.42 km.
    assert_near_point(source->bounds.min, 0, -111421, -2, 20);
    assert_near_point(source->bounds.max, 54955, 0, 256, 20);
    assert_near(source->bounds.min.z, -2, 0);
    g_autoptr(clv_source) renamed = read_path(scratch_bytes("peak.hgt", heights, 18));
    assert_warning(renamed, 0, WARNING_ASSUMED, "equator");
    assert_refused(scratch_bytes("N00E000.hgt", heights, 16), CLV_ERROR_FORMAT, "16 bytes");
}

TEST(a_northern_srtm_tile_has_half_the_columns)
{
    size_t size = 2UL * 1801 * 3601;
    g_autofree uint8_t *heights = g_malloc0(size);
    heights[2 * 1801 + 1] = 7;
    g_autoptr(clv_source) source = read_path(scratch_bytes("N60E010.hgt", heights, size));
    assert_int_equal(source->terrains.items->columns, 1800);
    assert_near(terrain_height(source->terrains.items, 1, 0), 7, 0);
    assert_near_point(source->bounds.max, 54955, 0, 7, 20);
    assert_near(source->bounds.min.y, -111421, 20);
}

TEST(an_esri_grid_reads_alike_however_it_is_spelled)
{
    const char *spellings[] = {
        "ncols 3\nnrows 2\nxllcorner 5\nyllcorner 5\ndx 10\ndy 20\nNODATA_value -1\n-1 2 3\n4 5 "
        "6.5\n",
        "\xEF\xBB\xBF DY\t20\r\nNRows 2\r\n\r\nYLLCENTER 0\r\nxllcenter 0\r\nDX 1e1\r\nNCOLS 3\r\n"
        " -9999.0 2\r\n3 4\r\n5 6.5",
        "ncols 3 nrows 2 cellsize 10 dy 20 nodata_value nan\nnan 2 3 4 5 6.5\n\n",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        g_autoptr(clv_source) source = read_text("grid.asc", spellings[i]);
        assert_int_equal(source->terrains.items->tile_count, 1);
        assert_near_point(source->bounds.min, 0, -20, 2, 0);
        assert_near_point(source->bounds.max, 20, 0, 6.5, 0);
    }
    g_autoptr(clv_source) degrees = read_text(
        "grid.asc", "ncols 2\nnrows 2\nxllcorner 7\nyllcorner 60\ncellsize 0.001\n1 2\n3 40\n");
    assert_warning(degrees, 0, WARNING_ASSUMED, "degrees");
    assert_near(degrees->terrains.items->scale.x, 55.8, 0.01);
}

TEST(an_esri_grids_faults_name_their_line)
{
    const char *cases[][2] = {
        {"ncols 3\nnrows 3\ncellsize 1\n1 2 3\n1 2\n1 2 3\n",
         "line 5, column 1: this row has 2 heights"},
        {"ncols 3\nnrows 3\ncellsize 1\n1 2 3\n1 2\n1 2 3 4\n",
         "line 5, column 1: this row has 2 heights"},
        {"ncols 2\nnrows 3\ncellsize 1\n1 2\n1 2\n",
         "line 5, column 4: the file ends with 4 heights"},
        {"ncols 2\nnrows 2\ncellsize 1\n1 2\n1 2,5\n",
         "line 5, column 3: \"2,5\" has a decimal comma"},
        {"ncols 2\nnrows 2\n1 2\n1 2\n", "line 3, column 1: the header ends without cellsize"},
        {"ncols 2\nnrow 2\n", "line 2, column 1: \"nrow\" is not a keyword"},
        {"ncols 2.5\n", "whole number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_refused(scratch_text("bad.asc", cases[i][0]), CLV_ERROR_FORMAT, cases[i][1]);
    }
    assert_refused(scratch_text("huge.asc", "ncols 2000000000\nnrows 9\ncellsize 1\n1 2"),
                   CLV_ERROR_LIMIT, "16385");
}

// 20 x 18, with cells of 0.001 x 0.002 whose top edge is at 60.018.
static TIFF *start_geotiff(const char *name, const char *mode, int bits, int format, uint16_t model)
{
    static char label[] = "geo";
    static const TIFFFieldInfo tags[] = {
        {33550, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, label},
        {33922, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, label},
        {34735, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, label},
        {42113, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, label},
    };
    TIFF *file = TIFFOpen(scratch_path(name), mode);
    require(file, "cannot write %s", name);
    TIFFMergeFieldInfo(file, tags, COUNT_OF(tags));
    TIFFSetField(file, TIFFTAG_IMAGEWIDTH, 20);
    TIFFSetField(file, TIFFTAG_IMAGELENGTH, 18);
    TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, bits);
    TIFFSetField(file, TIFFTAG_SAMPLEFORMAT, format);
    TIFFSetField(file, TIFFTAG_COMPRESSION, COMPRESSION_LZW);
    TIFFSetField(file, 33550, 3, (double[]){0.001, 0.002, 0});
    TIFFSetField(file, 33922, 6, (double[]){0, 0, 0, 7, 60.018, 0});
    TIFFSetField(file, 34735, 8, (uint16_t[]){1, 1, 0, 1, 1024, 0, 1, model});
    TIFFSetField(file, 42113, "-100");
    return file;
}

static void assert_geotiff_heights(const clv_source *source)
{
    assert_int_equal(source->terrains.items->tile_count, 19 * 17 - 1);
    for (uint32_t i = 1; i < 20 * 18; i++) {
        assert_near(terrain_height(source->terrains.items, i / 20, i % 20), i - 100.0, 0);
    }
}

TEST(a_geotiff_of_big_endian_integer_strips_in_degrees)
{
    TIFF *file = start_geotiff("strips.tif", "wb", 16, SAMPLEFORMAT_INT, 2);
    TIFFSetField(file, TIFFTAG_ROWSPERSTRIP, 5);
    for (uint32_t row = 0; row < 18; row++) {
        int16_t line[20];
        for (uint32_t column = 0; column < 20; column++) {
            line[column] = (int16_t)((int)(20 * row + column) - 100);
        }
        assert_int_equal(TIFFWriteScanline(file, line, row, 0), 1);
    }
    TIFFClose(file);
    g_autoptr(clv_source) source = read_path(scratch_path("strips.tif"));
    assert_geotiff_heights(source);
    assert_near_point(source->terrains.items->scale, 55.8, 222.82, 1, 0.01);
}

TEST(a_geotiff_of_float_tiles_in_metres)
{
    TIFF *file = start_geotiff("tiles.tiff", "w", 32, SAMPLEFORMAT_IEEEFP, 1);
    TIFFSetField(file, TIFFTAG_TILEWIDTH, 16);
    TIFFSetField(file, TIFFTAG_TILELENGTH, 16);
    for (uint32_t tile = 0; tile < 4; tile++) {
        float samples[256];
        uint32_t left = tile % 2 * 16, top = tile / 2 * 16;
        for (uint32_t i = 0; i < 256; i++) {
            uint32_t node = 20 * (top + i / 16) + left + i % 16;
            samples[i] = (float)node - 100;
        }
        assert_true(TIFFWriteTile(file, samples, left, top, 0, 0) > 0);
    }
    TIFFClose(file);
    g_autoptr(clv_source) source = read_path(scratch_path("tiles.tiff"));
    assert_geotiff_heights(source);
    assert_near_point(source->terrains.items->scale, 0.001, 0.002, 1, 0);
    assert_refused(scratch_text("text.tif", "not an image"), CLV_ERROR_FORMAT, "not a TIFF");
    assert_refused(scratch_text("text.png", "not an image"), CLV_ERROR_FORMAT, "not a PNG");
}

TEST(every_terrain_of_the_corpus_opens_with_its_published_range)
{
    const struct {
        const char *name;
        uint32_t columns, rows;
        double low, high; // NaN where the corpus states none
    } files[] = {
        {"terrain/srtm/N27E086.hgt", 1201, 1201, 192, 8840},
        {"terrain/asc/hugo_site.asc", 76, 55, 1660, 1711},
        {"terrain/asc/pre_runout_DEM.asc", 80, 122, 189, 582},
        {"terrain/terrarium/terrarium.png", 256, 256, 715, 2489},
        {"terrain/r16/heightmap.r16", 256, 256, 4500, 48308},
        {"terrain/png16/everest-513-derived.png", 513, 513, 1404, 8840},
        {"terrain/png8/real1_grayscale.png", 512, 512, NAN, NAN},
        {"terrain/png8/simulation_grayscale.png", 512, 512, NAN, NAN},
        {"terrain/png8/raylib-heightmap.png", 128, 128, NAN, NAN},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        g_autoptr(clv_source) source = read_path(corpus_path(files[i].name));
        assert_int_equal(source->terrains.items->columns + 1, files[i].columns);
        assert_int_equal(source->terrains.items->rows + 1, files[i].rows);
        assert_int_equal(source->warnings.all.count, g_str_has_suffix(files[i].name, ".r16"));
        if (!isnan(files[i].low)) {
            assert_near(source->bounds.min.z, files[i].low, 1);
            assert_near(source->bounds.max.z, files[i].high, 1);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_16_bit_ramp_keeps_its_256_heights),
        cmocka_unit_test(a_pngs_transparent_grey_is_a_void),
        cmocka_unit_test(a_fine_8_bit_map_is_not_flattened_for_its_steps),
        cmocka_unit_test(the_colours_tell_grey_from_terrarium_and_terrain_rgb),
        cmocka_unit_test(a_map_tiles_path_gives_its_size_and_an_option_its_encoding),
        cmocka_unit_test(a_raw_file_says_what_was_assumed_and_takes_options),
        cmocka_unit_test(an_srtm_tile_has_signed_heights_voids_and_the_cells_of_its_latitude),
        cmocka_unit_test(a_northern_srtm_tile_has_half_the_columns),
        cmocka_unit_test(an_esri_grid_reads_alike_however_it_is_spelled),
        cmocka_unit_test(an_esri_grids_faults_name_their_line),
        cmocka_unit_test(a_geotiff_of_big_endian_integer_strips_in_degrees),
        cmocka_unit_test(a_geotiff_of_float_tiles_in_metres),
        cmocka_unit_test(every_terrain_of_the_corpus_opens_with_its_published_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
