// Counts one frame, without drawing it.
//
// The nodes give the subsectors from front to back. Each run of a seg's columns that no wall has
// filled is a drawseg. Floors and ceilings of one height, flat and light share a visplane, which
// holds one span in each column, so another is needed whenever a drawseg meets columns that are
// taken. A solidseg is a run of filled columns.
#include "formats/doom/check/meter.h"
#include "formats/doom/check/meter_state.h"

enum {
    EYE_HEIGHT = 41,
    HEAD_ROOM = 4,
    COUNTED_VISPLANES = 1024, // the count stops here
    COLUMN_WORDS = COLUMNS / 64,
    // A wall's edges are followed across the picture with this many bits of a row.
    ROW_BITS = 12,
};

typedef struct column_set {
    uint64_t words[COLUMN_WORDS];
} column_set;

typedef struct visplane {
    int64_t look; // its height, flat and light
    column_set taken;
} visplane;

typedef struct frame {
    const frame_meter *meter;
    int eye[2], eye_height;
    binary_angle heading;
    frame_cost cost;
    int solidsegs;
    column_set filled;
    int clips[2][COLUMNS]; // the rows at which the floor's side and the ceiling's are covered
    const meter_sector *sector;
    visplane *open[2]; // the subsector's floor and ceiling, or NULL where that is not seen
    visplane planes[COUNTED_VISPLANES];
} frame;

// The first column from `from` on that is in the set, or that is not; or COLUMNS.
static int next_column(const column_set *set, int from, bool is_in)
{
    for (int at = from / 64; at < COLUMN_WORDS; at++) {
        uint64_t bits = (is_in ? set->words[at] : ~set->words[at]) & UINT64_MAX
                                                                         << MAX(from - 64 * at, 0);
        if (bits) {
            return 64 * at + __builtin_ctzll(bits);
        }
    }
    return COLUMNS;
}

static void add_column(column_set *set, int column)
{
    set->words[column / 64] |= (uint64_t)1 << column % 64;
}

static bool is_filled(const frame *view, int column)
{
    return column < 0 || column >= COLUMNS || view->filled.words[column / 64] >> column % 64 & 1;
}

static binary_angle arctangent(const frame *view, uint32_t rise, uint32_t run)
{
    return view->meter->arctangents[MIN((rise << 19) / (run << 8), SLOPES)];
}

// The table covers one eighth of the turn, and the other seven mirror it.
static binary_angle angle_to(const frame *view, int x, int y)
{
    x = (int16_t)(x - view->eye[0]);
    y = (int16_t)(y - view->eye[1]);
    uint32_t across = (uint32_t)abs(x), up = (uint32_t)abs(y);
    if (across + up == 0) {
        return 0;
    }
    bool is_steep = up >= across, falls = (x < 0) != ((y < 0) != is_steep);
    binary_angle part = is_steep ? arctangent(view, across, up) : arctangent(view, up, across);
    binary_angle axis = is_steep ? (y < 0 ? 3 : 1) * QUARTER_TURN : x < 0 ? HALF_TURN : 0;
    return falls ? axis - part - (axis != 0) : axis + part;
}

static fixed sine(const frame *view, binary_angle angle)
{
    return view->meter->sines[angle >> FINE_SHIFT];
}

// The columns from the first angle to the second, which lies to its right, without the last.
static bool find_columns(const frame *view, const binary_angle angles[2], int columns[2])
{
    binary_angle edge = view->meter->angle_of_column[0], span = angles[0] - angles[1];
    for (int end = 0; end < 2; end++) {
        binary_angle turned = angles[end] - view->heading;
        binary_angle inward = end == 0 ? turned + edge : edge - turned;
        if (inward > 2 * edge) {
            if (inward - 2 * edge >= span) {
                return false;
            }
            turned = end == 0 ? edge : -edge;
        }
        columns[end] = view->meter->column_of_angle[(turned + QUARTER_TURN) >> FINE_SHIFT];
    }
    return columns[0] < columns[1];
}

static visplane *new_plane(frame *view, int64_t look)
{
    view->cost.visplanes += view->cost.visplanes < COUNTED_VISPLANES;
    visplane *made = &view->planes[view->cost.visplanes - 1];
    *made = (visplane){.look = look};
    return made;
}

static visplane *find_plane(frame *view, const meter_sector *sector, int flat)
{
    int64_t look = sector->flats[flat] == SKY ? 0
                                              : (int64_t)sector->flats[flat] << 32 |
                                                    (int64_t)(uint16_t)sector->heights[flat] << 16 |
                                                    (uint16_t)sector->light;
    for (int i = 0; i < view->cost.visplanes; i++) {
        if (view->planes[i].look == look) {
            return &view->planes[i];
        }
    }
    return new_plane(view, look);
}

// How much a wall at this distance from the eye is magnified in a column.
static fixed scale_at(const frame *view, binary_angle normal, fixed distance, int column)
{
    binary_angle turn = view->meter->angle_of_column[column];
    fixed above =
        fixed_times(COLUMNS / 2 * UNIT, sine(view, QUARTER_TURN + view->heading + turn - normal));
    fixed below = fixed_times(distance, sine(view, QUARTER_TURN + turn));
    return below > above >> 16 ? CLAMP(fixed_over(above, below), 256, 64 * UNIT) : 64 * UNIT;
}

// The game finds the distance to a seg's line through its tables, from the seg's first end.
static fixed distance_to(const frame *view, const meter_seg *seg, binary_angle first_end)
{
    int across = abs(seg->ends[0][0] - view->eye[0]), up = abs(seg->ends[0][1] - view->eye[1]);
    fixed longer = MIN(MAX(across, up), INT16_MAX) * UNIT,
          shorter = MIN(MIN(across, up), INT16_MAX) * UNIT;
    fixed slope = longer > 0 ? fixed_over(shorter, longer) : 0;
    fixed direct =
        fixed_over(longer, sine(view, view->meter->arctangents[slope >> 5] + QUARTER_TURN));
    binary_angle off = seg->angle + QUARTER_TURN - first_end;
    off = MIN(MIN(off, -off), QUARTER_TURN);
    return fixed_times(direct, sine(view, QUARTER_TURN - off));
}

// The row of a level edge of the wall, which changes evenly from column to column.
typedef struct wall_edge {
    int64_t row, step;
} wall_edge;

static wall_edge edge_at(const frame *view, int height, fixed scale, fixed scale_step)
{
    fixed rise = (height - view->eye_height) * (1 << ROW_BITS);
    return (wall_edge){(ROWS / 2 << ROW_BITS) - (int64_t)fixed_times(rise, scale),
                       -(int64_t)fixed_times(scale_step, rise)};
}

// An edge that has the floor below it is rounded down, and one with the ceiling above it up.
static int row_of(wall_edge edge, int columns_on, bool rounds_up)
{
    return (int)((edge.row + edge.step * columns_on + (rounds_up ? (1 << ROW_BITS) - 1 : 0)) >>
                 ROW_BITS);
}

typedef struct drawseg {
    int first, end;
    bool marks[2], has_step[2];
    wall_edge near[2], far[2];
} drawseg;

static void mark_column(frame *view, const drawseg *wall, int column)
{
    int *floor = &view->clips[FLOOR][column], *ceiling = &view->clips[CEILING][column];
    int on = column - wall->first;
    int top = MAX(row_of(wall->near[CEILING], on, true), *ceiling + 1);
    int bottom = MIN(row_of(wall->near[FLOOR], on, false), *floor - 1);
    if (wall->marks[CEILING] && *ceiling + 1 < MIN(top, *floor)) {
        add_column(&view->open[CEILING]->taken, column);
    }
    if (wall->marks[FLOOR] && MAX(bottom, *ceiling) + 1 < *floor) {
        add_column(&view->open[FLOOR]->taken, column);
    }
    if (wall->has_step[CEILING]) {
        *ceiling = MAX(MIN(row_of(wall->far[CEILING], on, false), *floor - 1), top - 1);
    } else if (wall->marks[CEILING]) {
        *ceiling = top - 1;
    }
    if (wall->has_step[FLOOR]) {
        *floor = MIN(MAX(row_of(wall->far[FLOOR], on, true), *ceiling + 1), bottom + 1);
    } else if (wall->marks[FLOOR]) {
        *floor = bottom + 1;
    }
}

static bool is_closed(const meter_sector *front, const meter_sector *back)
{
    return !back || back->heights[CEILING] <= front->heights[FLOOR] ||
           back->heights[FLOOR] >= front->heights[CEILING];
}

static void add_drawseg(frame *view, const meter_seg *seg, binary_angle first_end, int first,
                        int end)
{
    if (++view->cost.drawsegs > MOST_DRAWSEGS) {
        return;
    }
    fixed distance = distance_to(view, seg, first_end);
    fixed scale = scale_at(view, seg->angle + QUARTER_TURN, distance, first);
    fixed step = end - first > 1
                     ? (scale_at(view, seg->angle + QUARTER_TURN, distance, end - 1) - scale) /
                           (end - 1 - first)
                     : 0;
    const meter_sector *front = view->sector, *back = seg->back ? seg->back : front;
    drawseg wall = {first, .end = end};
    for (int flat = FLOOR; flat <= CEILING; flat++) {
        // Between two skies there is no upper wall.
        bool is_sky = flat == CEILING && front->flats[flat] == SKY && back->flats[flat] == SKY;
        int near = (is_sky ? back : front)->heights[flat], far = back->heights[flat];
        wall.marks[flat] = view->open[flat] &&
                           (is_closed(front, seg->back) || near != far ||
                            front->flats[flat] != back->flats[flat] || front->light != back->light);
        wall.has_step[flat] = seg->has_texture[flat] && (flat == FLOOR ? far > near : far < near);
        wall.near[flat] = edge_at(view, near, scale, step);
        wall.far[flat] = edge_at(view, far, scale, step);
    }
    for (int flat = CEILING; flat >= FLOOR; flat--) {
        if (wall.marks[flat] && next_column(&view->open[flat]->taken, first, true) < end) {
            view->open[flat] = new_plane(view, view->open[flat]->look);
        }
    }
    for (int column = first; column < end; column++) {
        mark_column(view, &wall, column);
    }
}

static void add_seg(frame *view, const meter_seg *seg)
{
    const meter_sector *front = view->sector, *back = seg->back;
    bool is_solid = is_closed(front, back);
    if (!is_solid && !seg->has_texture[MIDDLE] && memcmp(front, back, sizeof *front) == 0) {
        return;
    }
    binary_angle angles[] = {angle_to(view, seg->ends[0][0], seg->ends[0][1]),
                             angle_to(view, seg->ends[1][0], seg->ends[1][1])};
    int columns[2];
    if (angles[0] - angles[1] >= HALF_TURN || !find_columns(view, angles, columns)) {
        return;
    }
    for (int first = next_column(&view->filled, columns[0], false); first < columns[1];) {
        int end = MIN(next_column(&view->filled, first, true), columns[1]);
        add_drawseg(view, seg, angles[0], first, end);
        view->solidsegs += is_solid ? 1 - is_filled(view, first - 1) - is_filled(view, end) : 0;
        for (int column = first; is_solid && column < end; column++) {
            add_column(&view->filled, column);
        }
        first = next_column(&view->filled, end, false);
    }
}

static const meter_sector *sector_of(const frame_meter *meter, uint32_t child)
{
    return meter->segs.items[meter->subsectors.items[child - IS_SUBSECTOR].first].front;
}

static void add_subsector(frame *view, uint32_t child)
{
    const meter_sector *sector = view->sector = sector_of(view->meter, child);
    view->open[FLOOR] =
        sector->heights[FLOOR] < view->eye_height ? find_plane(view, sector, FLOOR) : NULL;
    view->open[CEILING] =
        sector->heights[CEILING] > view->eye_height || sector->flats[CEILING] == SKY
            ? find_plane(view, sector, CEILING)
            : NULL;
    meter_subsector segs = view->meter->subsectors.items[child - IS_SUBSECTOR];
    for (uint32_t i = 0; i < segs.count; i++) {
        add_seg(view, &view->meter->segs.items[segs.first + i]);
    }
    view->cost.solidsegs = MAX(view->cost.solidsegs, view->solidsegs);
}

// Whether any column between the box's two outermost corners is still open.
static bool may_show(const frame *view, const int box[4])
{
    int xs[] = {box[2], box[3]}, ys[] = {box[1], box[0]};
    int east = view->eye[0] <= xs[0] ? -1 : view->eye[0] >= xs[1];
    int north = view->eye[1] >= ys[1] ? 1 : -(view->eye[1] <= ys[0]);
    if (east == 0 && north == 0) {
        return true;
    }
    binary_angle angles[2];
    for (int end = 0; end < 2; end++) {
        int way = end == 0 ? 1 : -1;
        angles[end] = angle_to(view, xs[north != 0 ? way * north > 0 : east > 0],
                               ys[east != 0 ? way * east < 0 : north > 0]);
    }
    int columns[2];
    return angles[0] - angles[1] >= HALF_TURN ||
           (find_columns(view, angles, columns) &&
            next_column(&view->filled, columns[0], false) < columns[1]);
}

// A point on a line along an axis counts as to its west or its south.
static int side_of(const meter_node *node, const int eye[2])
{
    int64_t x = eye[0] - node->origin[0], y = eye[1] - node->origin[1];
    return node->run[0] == 0   ? (x <= 0) == (node->run[1] > 0)
           : node->run[1] == 0 ? (y <= 0) == (node->run[0] < 0)
                               : y * node->run[0] >= x * node->run[1];
}

// meter_create bounds the depth.
static void descend(frame *view, uint32_t child) // NOLINT(misc-no-recursion)
{
    if (child & IS_SUBSECTOR) {
        add_subsector(view, child);
        return;
    }
    const meter_node *node = &view->meter->nodes.items[child];
    int side = side_of(node, view->eye);
    descend(view, node->children[side]);
    if (may_show(view, node->boxes[!side])) {
        descend(view, node->children[!side]);
    }
}

frame_cost meter_frame(const frame_meter *meter, plan_point eye, double degrees)
{
    frame view;
    memset(&view, 0, offsetof(frame, planes));
    view.meter = meter;
    view.eye[0] = (int)round(clamp(eye.x, INT16_MIN, INT16_MAX));
    view.eye[1] = (int)round(clamp(eye.y, INT16_MIN, INT16_MAX));
    view.heading = (binary_angle)(int64_t)round(remainder(degrees, 360) / 90 * QUARTER_TURN);
    view.solidsegs = 2; // one beyond each side of the picture
    for (int column = 0; column < COLUMNS; column++) {
        view.clips[FLOOR][column] = ROWS;
        view.clips[CEILING][column] = -1;
    }
    uint32_t root = meter->nodes.count > 0 ? (uint32_t)meter->nodes.count - 1 : IS_SUBSECTOR,
             at = root;
    while (!(at & IS_SUBSECTOR)) {
        at = meter->nodes.items[at].children[side_of(&meter->nodes.items[at], view.eye)];
    }
    const int *heights = sector_of(meter, at)->heights;
    view.eye_height = MIN(heights[FLOOR] + EYE_HEIGHT, heights[CEILING] - HEAD_ROOM);
    descend(&view, root);
    return view.cost;
}
