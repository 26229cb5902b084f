// Paints the levels' textures into the folder that it is given. Each one tiles.
#include "base/array.h"
#include "base/hash.h"
#include "geometry/vec3.h"

#include <stb_image_write.h>
#include <stb_perlin.h>
#include <stdio.h>

#define SIDE 256
#define ATLAS_SIDE 512

typedef struct paint {
    clv_vec3 color;
    double alpha;
} paint;

// From about -1 to 1, repeating once across the image. The frequencies are powers of two.
static double noise(double u, double v, int across, int down, int layer)
{
    double sum = 0;
    for (int step = 1; step <= 8 && across * step <= 128 && down * step <= 128; step *= 2) {
        sum +=
            stb_perlin_noise3((float)(u * across * step), (float)(v * down * step),
                              (float)(layer * 3.7 + step * 0.31), across * step, down * step, 0) /
            (double)step;
    }
    return sum;
}

// From 0 to 1, the same for the same arguments.
static double chance(int a, int b, int purpose)
{
    uint64_t state = hash_mix(hash_mix(hash_mix(1, (uint64_t)a), (uint64_t)b), (uint64_t)purpose);
    return random_between(&state, 0, 1);
}

static double ramp(double value, double from, double to)
{
    double t = clamp((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

typedef struct block {
    int column, row;
    double inset; // distance from the nearest joint, as a share of the image
} block;

// Every other row is moved along by `stagger` of a block.
static block block_at(double u, double v, int columns, int rows, double stagger)
{
    int row = (int)(v * rows);
    double x = u * columns + stagger * (row % 2), along = x - floor(x), down = v * rows - row;
    return (block){(int)x % columns, row,
                   lesser(lesser(along, 1 - along) / columns, lesser(down, 1 - down) / rows)};
}

static paint jointed(clv_vec3 face, clv_vec3 joint, double inset, double width)
{
    clv_vec3 worn = vec3_scale(face, 0.93 + 0.07 * ramp(inset, width, 4 * width));
    return (paint){vec3_lerp(joint, worn, ramp(inset, width / 2, 1.5 * width)), 1};
}

static paint marble(double u, double v)
{
    block tile = block_at(u, v, 2, 2, 0);
    bool dark = (tile.column + tile.row) % 2;
    double vein = 1 - ramp(fabs(noise(u, v, 4, 2, tile.column + 2 * tile.row)), 0, 0.09);
    clv_vec3 ground = dark ? (clv_vec3){0.56, 0.58, 0.61} : (clv_vec3){0.92, 0.90, 0.86};
    clv_vec3 face = vec3_lerp(ground, (clv_vec3){0.72, 0.72, 0.73}, 0.45 * vein);
    return jointed(vec3_scale(face, 1 + 0.04 * noise(u, v, 8, 8, 5)), (clv_vec3){0.5, 0.5, 0.5},
                   tile.inset, 0.003);
}

static paint stone(double u, double v)
{
    block ashlar = block_at(u, v, 2, 4, 0.5);
    clv_vec3 face = vec3_lerp((clv_vec3){0.93, 0.88, 0.79}, (clv_vec3){0.85, 0.79, 0.69},
                              chance(ashlar.column, ashlar.row, 0));
    return jointed(vec3_scale(face, 1 + 0.045 * noise(u, v, 8, 16, ashlar.row)),
                   (clv_vec3){0.66, 0.61, 0.54}, ashlar.inset, 0.004);
}

static paint brick(double u, double v)
{
    block one = block_at(u, v, 4, 12, 0.5);
    clv_vec3 face = vec3_lerp((clv_vec3){0.76, 0.43, 0.31}, (clv_vec3){0.6, 0.32, 0.25},
                              chance(one.column, one.row, 1));
    return jointed(vec3_scale(face, 1 + 0.12 * noise(u, v, 16, 16, 1)), (clv_vec3){0.8, 0.75, 0.68},
                   one.inset + 0.002 * noise(u, v, 32, 32, 2), 0.005);
}

static paint wood(double u, double v)
{
    block plank = block_at(u, v, 1, 6, 0.4);
    double grain = 0.5 + 0.5 * noise(u, v, 2, 32, plank.row) + 0.4 * chance(0, plank.row, 2) - 0.2;
    return jointed(vec3_lerp((clv_vec3){0.44, 0.28, 0.17}, (clv_vec3){0.66, 0.47, 0.29}, grain),
                   (clv_vec3){0.25, 0.16, 0.1}, plank.inset, 0.003);
}

// Voronoi cells round one random point in each square of a grid, with lead between them.
static paint stained_glass(double u, double v)
{
    static const clv_vec3 dyes[] = {{0.1, 0.35, 0.85}, {0.1, 0.62, 0.85}, {0.15, 0.25, 0.7},
                                    {0.1, 0.7, 0.65},  {0.4, 0.72, 0.95}, {1, 0.75, 0.2}};
    enum {
        CELLS = 5,
    };
    clv_vec3 here = {u * CELLS, v * CELLS, 0}, sites[25];
    size_t nearest = 0;
    for (int i = 0; i < 25; i++) {
        int x = (int)here.x + i % 5 - 2, y = (int)here.y + i / 5 - 2;
        int a = (x + CELLS) % CELLS, b = (y + CELLS) % CELLS;
        sites[i] = (clv_vec3){x + 0.1 + 0.8 * chance(a, b, 3), y + 0.1 + 0.8 * chance(a, b, 4), 0};
        if (vec3_distance(here, sites[i]) < vec3_distance(here, sites[nearest])) {
            nearest = (size_t)i;
        }
    }
    clv_vec3 own = sites[nearest];
    double inset = 1;
    for (size_t i = 0; i < COUNT_OF(sites); i++) {
        clv_vec3 to_border = vec3_sub(vec3_lerp(own, sites[i], 0.5), here);
        double distance = vec3_dot(to_border, vec3_normalize(vec3_sub(sites[i], own)));
        inset = i == nearest ? inset : lesser(inset, distance);
    }
    size_t dye_count = COUNT_OF(dyes);
    double pick = chance((int)(own.x + CELLS) % CELLS, (int)(own.y + CELLS) % CELLS, 5);
    double glass = ramp(inset, 0.015, 0.04);
    return (paint){
        vec3_lerp((clv_vec3){0.1, 0.1, 0.13}, dyes[(size_t)(pick * (double)dye_count)], glass),
        1 - glass * (0.3 + 0.08 * noise(u, v, 8, 8, 6))};
}

// One sheet of glass, to be tinted by its material: denser and darker along its edges.
static paint pane(double u, double v)
{
    double inset = block_at(u, v, 1, 1, 0).inset, inside = ramp(inset, 0.008, 0.018);
    double shade = 0.6 + 0.4 * inside;
    return (paint){{shade, shade, shade}, 1 - inside * (0.24 + 0.14 * ramp(inset, 0, 0.3))};
}

// Sand, grass, rock or snow.
static clv_vec3 ground(int kind, double u, double v)
{
    static const clv_vec3 dark[] = {
        {0.68, 0.61, 0.42}, {0.25, 0.41, 0.16}, {0.26, 0.26, 0.26}, {0.7, 0.74, 0.8}};
    static const clv_vec3 light[] = {
        {0.78, 0.71, 0.52}, {0.38, 0.53, 0.22}, {0.43, 0.41, 0.37}, {0.79, 0.81, 0.85}};
    return vec3_lerp(dark[kind], light[kind],
                     0.5 + 0.25 * noise(u, v, 4, 4, kind) + 0.5 * noise(u, v, 16, 16, kind));
}

// Bits 0 to 3 of `arms` lead north, east, south and west.
static clv_vec3 road(int arms, double u, double v)
{
    double x = u - 0.5, y = v - 0.5, distance = hypot(x, y);
    double along[] = {-y, x, y, -x};
    for (int i = 0; i < 4; i++) {
        distance =
            arms >> i & 1 && along[i] > 0 ? lesser(distance, fabs(along[(i + 1) % 4])) : distance;
    }
    clv_vec3 gravel = vec3_scale((clv_vec3){0.72, 0.64, 0.52}, 1 + 0.14 * noise(u, v, 32, 32, 7) -
                                                                   0.2 * ramp(distance, 0.2, 0.36));
    return vec3_lerp(gravel, ground(1, u, v),
                     ramp(distance + 0.04 * noise(u, v, 8, 8, 8), 0.33, 0.37));
}

// The valley's atlas, of 8 x 8 tiles: see tile_at in make_valley.c.
static paint tiles(double u, double v)
{
    int tile = (int)(8 * v) * 8 + (int)(8 * u), kind = tile / 16, bits = tile % 16;
    u = fmod(8 * u, 1);
    v = fmod(8 * v, 1);
    if (kind == 3) {
        return (paint){road(bits, u, v), 1};
    }
    double cover = (1 - v) * ((bits & 1) * (1 - u) + (bits >> 1 & 1) * u) +
                   v * ((bits >> 2 & 1) * (1 - u) + (bits >> 3) * u);
    cover += 1.2 * cover * (1 - cover) * noise(u, v, 4, 4, 9);
    return (paint){vec3_lerp(ground(kind, u, v), ground(kind + 1, u, v), ramp(cover, 0.3, 0.7)), 1};
}

static bool write_texture(const char *folder, const char *name, paint (*painter)(double, double))
{
    static uint8_t pixels[ATLAS_SIDE][ATLAS_SIDE][4];
    int side = painter == tiles ? ATLAS_SIDE : SIDE;
    for (int y = 0; y < side; y++) {
        for (int x = 0; x < side; x++) {
            paint dab = painter((x + 0.5) / side, (y + 0.5) / side);
            double channels[] = {dab.color.x, dab.color.y, dab.color.z, dab.alpha};
            for (int i = 0; i < 4; i++) {
                pixels[y][x][i] = (uint8_t)lround(255 * clamp(channels[i], 0, 1));
            }
        }
    }
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.png", folder, name);
    bool done = stbi_write_png(path, side, side, 4, pixels, sizeof pixels[0]);
    if (!done) {
        perror(path);
    }
    return done;
}

int main(int count, char **arguments)
{
    if (count != 2) {
        fputs("usage: make_textures FOLDER\n", stderr);
        return 2;
    }
    const char *folder = arguments[1];
    bool done = write_texture(folder, "marble", marble) && write_texture(folder, "stone", stone) &&
                write_texture(folder, "brick", brick) && write_texture(folder, "wood", wood) &&
                write_texture(folder, "stained-glass", stained_glass) &&
                write_texture(folder, "pane", pane) && write_texture(folder, "tiles", tiles);
    return done ? 0 : 1;
}
