// What GeoTIFF's tags, and the files beside a grid, say of its spacing and its heights.
#include "read/reading.h"

#include <tiffio.h>

#define SURVEY_FOOT (1200.0 / 3937)

// Zero means absent throughout.
typedef struct tiff_plan {
    uint16_t keys[4][2];
    double spacing, height_scale;
    const char *metadata;
    uint16_t bits, format; // by default, 16-bit integers
    uint16_t orientation;
    const void *samples; // two rows of three; by default, 100 to 600
} tiff_plan;

static TIFF *start_image(const char *name, const tiff_plan *plan)
{
    static char label[] = "geo";
    static const TIFFFieldInfo tags[] = {
        {33550, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, label},
        {33922, -1, -1, TIFF_DOUBLE, FIELD_CUSTOM, 1, 1, label},
        {34735, -1, -1, TIFF_SHORT, FIELD_CUSTOM, 1, 1, label},
        {42112, -1, -1, TIFF_ASCII, FIELD_CUSTOM, 1, 0, label},
    };
    TIFF *file = TIFFOpen(scratch_path(name), "w");
    require(file, "cannot write %s", name);
    TIFFMergeFieldInfo(file, tags, COUNT_OF(tags));
    TIFFSetField(file, TIFFTAG_IMAGEWIDTH, 3);
    TIFFSetField(file, TIFFTAG_IMAGELENGTH, 2);
    TIFFSetField(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(file, TIFFTAG_BITSPERSAMPLE, plan->bits ? plan->bits : 16);
    TIFFSetField(file, TIFFTAG_SAMPLEFORMAT, plan->format ? plan->format : SAMPLEFORMAT_UINT);
    TIFFSetField(file, TIFFTAG_ORIENTATION, plan->orientation ? plan->orientation : 1);
    if (plan->spacing != 0) {
        TIFFSetField(file, 33550, 3, (double[]){plan->spacing, plan->spacing, plan->height_scale});
        TIFFSetField(file, 33922, 6, (double[]){0, 1, 0, 7, 60, 0});
    }
    uint16_t keys[20] = {1, 1, 0, 0};
    for (size_t i = 0; i < 4 && plan->keys[i][0]; i++, keys[3]++) {
        memcpy(keys + 4 + 4 * i, (uint16_t[]){plan->keys[i][0], 0, 1, plan->keys[i][1]}, 8);
    }
    TIFFSetField(file, 34735, 4 + 4 * keys[3], keys);
    if (plan->metadata) {
        TIFFSetField(file, 42112, plan->metadata);
    }
    return file;
}

static void write_strip(TIFF *file, uint32_t strip, const void *samples)
{
    g_autofree void *copy = g_memdup2(samples, (size_t)TIFFStripSize(file));
    assert_true(TIFFWriteEncodedStrip(file, strip, copy, TIFFStripSize(file)) > 0);
}

static const uint16_t hundreds[] = {100, 200, 300, 400, 500, 600};

static clv_source *read_tiff(const char *name, tiff_plan plan)
{
    TIFF *file = start_image(name, &plan);
    write_strip(file, 0, plan.samples ? plan.samples : hundreds);
    TIFFClose(file);
    return read_path(scratch_path(name));
}

static double height_of(const clv_source *source, uint32_t row, uint32_t column)
{
    return terrain_height(source->terrains.items, row, column);
}

#define ITEM(role, sample, value)                                                                  \
    "<Item name='n' sample='" #sample "' role='" role "'>" value "</Item>"

TEST(the_bands_scale_and_offset_give_the_heights)
{
    g_autoptr(clv_source) source =
        read_tiff("a.tif", (tiff_plan){.spacing = 10,
                                       .metadata = "<GDALMetadata>" ITEM("offset", 0, "-5")
                                           ITEM("scale", 0, "0.1") ITEM("scale", 1, "7")
                                               ITEM("unittype", 0, "ft") "</GDALMetadata>"});
    assert_near(source->bounds.min.z, 5, 1e-5);
    assert_near(source->bounds.max.z, 55, 1e-5);
    assert_near(source->terrains.items->scale.x, 10 / 0.3048, 1e-9);
    tiff_plan tagged = {.spacing = 10, .height_scale = 0.5};
    g_autoptr(clv_source) alone = read_tiff("a.tif", tagged);
    assert_near(alone->bounds.max.z, 600, 0);
    memcpy(tagged.keys, (uint16_t[]){4096, 5703}, sizeof *tagged.keys);
    g_autoptr(clv_source) with_system = read_tiff("a.tif", tagged);
    assert_near(with_system->bounds.max.z, 300, 0);
}

TEST(the_tie_point_is_a_cells_corner_unless_a_pixel_is_a_point)
{
    // Column 0, row 1 is at 7, 60.
    g_autoptr(clv_source) area =
        read_tiff("a.tif", (tiff_plan){.keys = {{3072, 32611}}, .spacing = 10});
    assert_memory_equal(area->terrains.items->survey.first, ((double[]){12, 65}),
                        sizeof(double[2]));
    assert_int_equal(area->terrains.items->survey.epsg_code, 32611);
    g_autoptr(clv_source) point =
        read_tiff("a.tif", (tiff_plan){.keys = {{1025, 2}}, .spacing = 10});
    assert_memory_equal(point->terrains.items->survey.first, ((double[]){7, 70}),
                        sizeof(double[2]));
}

TEST(a_fourth_band_of_a_draped_tiff_is_alpha_only_if_it_says_so)
{
    const uint16_t kinds[] = {EXTRASAMPLE_UNSPECIFIED, EXTRASAMPLE_ASSOCALPHA,
                              EXTRASAMPLE_UNASSALPHA};
    const char *expected[] = {"\x10\x20\x30\xff", "\x50\xa0\xf0\x33", "\x10\x20\x30\x33"};
    source_destroy(read_tiff("a.tif", (tiff_plan){.spacing = 10}));
    read_options options = {.terrain.drape = scratch_path("photo.tif")};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        TIFF *file = start_image("photo.tif", &(tiff_plan){.spacing = 5, .bits = 8});
        TIFFSetField(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
        TIFFSetField(file, TIFFTAG_SAMPLESPERPIXEL, 4);
        TIFFSetField(file, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
        TIFFSetField(file, TIFFTAG_EXTRASAMPLES, 1, &kinds[i]);
        write_strip(file, 0, (uint8_t[24]){0x10, 0x20, 0x30, 0x33});
        TIFFClose(file);
        g_autoptr(clv_source) source = NULL;
        require_ok(source = read_source(scratch_path("a.tif"), &options, &error));
        const terrain_overlay *drape = &source->terrains.items->dress.drape;
        assert_memory_equal(source->images.items[drape->image].pixels, expected[i], 4);
        // The first node is at 12, 65, and the picture is 15 wide from 7, 65.
        assert_near(drape->to_uv[0][2], 1 / 3.0, 1e-12);
        assert_near(drape->to_uv[1][1], 1, 1e-12);
    }
}

TEST(epsg_codes_give_the_units)
{
    const struct {
        tiff_plan plan;
        double spacing;
    } cases[] = {
        {{.keys = {{1024, 1}, {3072, 32611}}}, 10},
        {{.keys = {{1024, 1}, {3072, 32611}, {4096, 6360}}}, 10 / SURVEY_FOOT},
        {{.keys = {{1024, 1}, {3072, 2263}, {4096, 5703}}}, 10 * SURVEY_FOOT},
        {{.keys = {{1024, 1}, {3072, 2263}}}, 10},
        {{.keys = {{1024, 1}, {3072, 2263}, {3076, 9036}, {4099, 9002}}}, 10000 / 0.3048},
        {{.keys = {{1024, 1}, {3072, 32611}, {4096, 5030}}}, 10},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tiff_plan plan = cases[i].plan;
        plan.spacing = 10;
        g_autoptr(clv_source) source = read_tiff("a.tif", plan);
        assert_near(source->terrains.items->scale.x, cases[i].spacing, 1e-9);
        assert_int_equal(source->warnings.all.count, 0);
    }
    g_autoptr(clv_source) unknown =
        read_tiff("a.tif", (tiff_plan){.keys = {{1024, 1}, {3072, 999}}, .spacing = 10});
    assert_warning(unknown, 0, WARNING_ASSUMED, "EPSG:999");
    g_autoptr(clv_source) depths =
        read_tiff("a.tif", (tiff_plan){.keys = {{4096, 5715}}, .spacing = 10});
    assert_near(depths->bounds.min.z, -600, 0);
}

// At 60 degrees north, a degree of longitude is 55.8 km.
TEST(degrees_are_converted_whether_or_not_the_file_says_so)
{
    g_autoptr(clv_source) coded =
        read_tiff("a.tif", (tiff_plan){.keys = {{2048, 4258}}, .spacing = 0.001});
    assert_near(coded->terrains.items->scale.x, 55.8, 0.01);
    assert_int_equal(coded->warnings.all.count, 0);
    g_autoptr(clv_source) silent = read_tiff("a.tif", (tiff_plan){.spacing = 0.001});
    assert_near(silent->terrains.items->scale.x, 55.8, 0.01);
    assert_warning(silent, 0, WARNING_ASSUMED, "degrees");
}

#define GEOGRAPHIC_WKT                                                                             \
    "GEOGCS[\"GCS_WGS_1984\",DATUM[\"D_WGS_1984\",SPHEROID[\"WGS_1984\",6378137.0,298.257223563]]" \
    ","                                                                                            \
    "PRIMEM[\"Greenwich\",0.0],UNIT[\"Degree\",0.0174532925199433]]"

TEST(a_world_file_places_a_plain_tiff)
{
    const char *names[] = {"1/a.TFW", "2/a.tifw", "3/a.wld"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        scratch_text(names[i], "2,5\r\n0\r\n0\r\n4\r\n500000\r\n5400000\r\n");
        g_autofree char *name = g_strdup_printf("%zu/a.tif", i + 1);
        g_autoptr(clv_source) source = read_tiff(name, (tiff_plan){0});
        assert_near_point(source->terrains.items->scale, 2.5, 4, 1, 0);
        assert_near(height_of(source, 0, 0), 400, 0); // its rows run northward
        g_autoptr(clv_source) tagged = read_tiff(name, (tiff_plan){.spacing = 10});
        assert_near(tagged->terrains.items->scale.x, 10, 0);
    }
    scratch_text("turned.tfw", "8 6 6 -8 0 0");
    g_autoptr(clv_source) turned = read_tiff("turned.tif", (tiff_plan){0});
    assert_near(turned->terrains.items->scale.x, 10, 0);
    assert_warning(turned, 0, WARNING_ASSUMED, "turn of 36.9 degrees");
    scratch_text("short.tfw", "1\n0\n0\n");
    g_autoptr(clv_source) cut = read_tiff("short.tif", (tiff_plan){0});
    assert_warning(cut, 0, WARNING_ASSUMED, "short.tfw is not used: line 4");
}

TEST(a_prj_gives_the_units_of_a_tiff_or_an_esri_grid)
{
    scratch_text("wide.tfw", "0.1 0 0 -0.1 7 60.05");
    scratch_text("wide.prj", GEOGRAPHIC_WKT "\r\n");
    g_autoptr(clv_source) tiff = read_tiff("wide.tif", (tiff_plan){0});
    const char *text = "ncols 2\nnrows 2\nxllcorner 7\nyllcorner 59.9\ncellsize 0.1\n1 1\n1 1\n";
    g_autoptr(clv_source) grid = read_text("wide.asc", text);
    assert_near(tiff->terrains.items->scale.x, 5580, 1);
    assert_near(grid->terrains.items->scale.x, 5580, 1);
    assert_int_equal(tiff->warnings.all.count + grid->warnings.all.count, 0);
    scratch_text("old.prj", "Projection UTM\nZone 32\n");
    g_autoptr(clv_source) old = read_text("old.asc", text);
    assert_warning(old, 0, WARNING_ASSUMED, "old.prj");
}

TEST(gdals_side_file_overrides_the_tags)
{
    scratch_text("pam.tif.aux.xml",
                 "<PAMDataset><SRS>" GEOGRAPHIC_WKT "</SRS>\n"
                 "<GeoTransform> 7, 1.0e-01, 0, 60.1, 0, -1.0e-01</GeoTransform>\n"
                 "<PAMRasterBand band='1'><NoDataValue>6.0E+02</NoDataValue><Scale>2</Scale>"
                 "</PAMRasterBand><PAMRasterBand band='2'><Scale>9</Scale></PAMRasterBand>"
                 "</PAMDataset>");
    g_autoptr(clv_source) source = read_tiff("pam.tif", (tiff_plan){.spacing = 10});
    assert_near(source->terrains.items->scale.x, 5580, 1);
    assert_near(source->bounds.max.z, 1000, 0);
    assert_int_equal(source->terrains.items->tile_count, 1);
}

TEST(half_floats_and_odd_integers_are_read)
{
    const struct {
        tiff_plan plan;
        double first, last;
    } cases[] = {
        {{.format = SAMPLEFORMAT_IEEEFP, .samples = (uint16_t[]){0xC100, 0, 0, 0, 0, 0x7BFF}},
         -2.5,
         65504},
        {{.format = SAMPLEFORMAT_IEEEFP, .samples = (uint16_t[]){1, 0, 0, 0, 0, 0x3C01}},
         0x1p-24,
         1 + 0x1p-10},
        {{.bits = 12, .samples = "\xAB\xC0\0\0\0\0\0\0\x12\x30"}, 0xABC, 0x123},
        {{.bits = 64, .format = SAMPLEFORMAT_INT, .samples = (int64_t[]){-3, 0, 0, 0, 0, 9}},
         -3,
         9},
        {{.orientation = ORIENTATION_BOTRIGHT}, 600, 100},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        g_autoptr(clv_source) source = read_tiff("a.tif", cases[i].plan);
        assert_near(height_of(source, 0, 0), cases[i].first, 0);
        assert_near(height_of(source, 1, 2), cases[i].last, 0);
    }
}

static void assert_last_is_void(const char *name)
{
    g_autoptr(clv_source) source = read_path(scratch_path(name));
    assert_int_equal(source->terrains.items->tile_count, 1);
    assert_near(source->bounds.min.z, 100, 0);
    assert_near(source->bounds.max.z, 500, 0);
    assert_int_equal(source->warnings.all.count, 0);
}

TEST(an_alpha_band_or_a_mask_marks_voids)
{
    for (int planes = 1; planes <= 2; planes++) {
        TIFF *file = start_image("alpha.tif", &(tiff_plan){0});
        TIFFSetField(file, TIFFTAG_SAMPLESPERPIXEL, 2);
        TIFFSetField(file, TIFFTAG_EXTRASAMPLES, 1, (uint16_t[]){EXTRASAMPLE_UNASSALPHA});
        TIFFSetField(file, TIFFTAG_PLANARCONFIG, planes);
        const uint16_t pairs[] = {100, 9, 200, 9, 300, 9, 400, 9, 500, 9, 600, 0};
        write_strip(file, 0, planes == 1 ? pairs : hundreds);
        if (planes == 2) {
            write_strip(file, 1, (uint16_t[]){9, 9, 9, 9, 9, 0});
        }
        TIFFClose(file);
        assert_last_is_void("alpha.tif");
    }
    TIFF *file = start_image("mask.tif", &(tiff_plan){0});
    write_strip(file, 0, hundreds);
    TIFFWriteDirectory(file);
    TIFFSetField(file, TIFFTAG_SUBFILETYPE, FILETYPE_MASK);
    TIFFSetField(file, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MASK);
    TIFFSetField(file, TIFFTAG_IMAGEWIDTH, 3);
    TIFFSetField(file, TIFFTAG_IMAGELENGTH, 2);
    write_strip(file, 0, "\xE0\xC0");
    TIFFClose(file);
    assert_last_is_void("mask.tif");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bands_scale_and_offset_give_the_heights),
        cmocka_unit_test(the_tie_point_is_a_cells_corner_unless_a_pixel_is_a_point),
        cmocka_unit_test(a_fourth_band_of_a_draped_tiff_is_alpha_only_if_it_says_so),
        cmocka_unit_test(epsg_codes_give_the_units),
        cmocka_unit_test(degrees_are_converted_whether_or_not_the_file_says_so),
        cmocka_unit_test(a_world_file_places_a_plain_tiff),
        cmocka_unit_test(a_prj_gives_the_units_of_a_tiff_or_an_esri_grid),
        cmocka_unit_test(gdals_side_file_overrides_the_tags),
        cmocka_unit_test(half_floats_and_odd_integers_are_read),
        cmocka_unit_test(an_alpha_band_or_a_mask_marks_voids),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
