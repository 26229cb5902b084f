// Finding the outline and the area of a band.
#include "level/band.h"

static double height_at(rise line, double along)
{
    return along == 1 ? line.at[1] : line.at[0] + along * (line.at[1] - line.at[0]);
}

static band_stop stop_at(const band *shape, double along)
{
    band_stop stop = {along, -HUGE_VAL, HUGE_VAL};
    for (size_t i = 0; i < shape->count; i++) {
        stop.bottom = greater(stop.bottom, height_at(shape->bottoms[i], along));
        stop.top = lesser(stop.top, height_at(shape->tops[i], along));
    }
    return stop;
}

// Inserts a stop where the two lines cross, if that is between the first stop and the last.
static size_t add_bend(const band *shape, rise a, rise b, band_stop *stops, size_t count)
{
    double from = a.at[0] - b.at[0], to = a.at[1] - b.at[1];
    double along = from * to < 0 ? from / (from - to) : 0;
    if (along <= stops[0].along || along >= stops[count - 1].along) {
        return count;
    }
    size_t at = count;
    for (; stops[at - 1].along > along; at--) {
        stops[at] = stops[at - 1];
    }
    stops[at] = stop_at(shape, along);
    return count + 1;
}

size_t band_stops(const band *shape, band_stop stops[BAND_MOST_STOPS])
{
    double start = 0, end = 1;
    for (size_t i = 0; i < shape->count; i++) {
        for (size_t k = 0; k < shape->count; k++) {
            double from = shape->tops[i].at[0] - shape->bottoms[k].at[0];
            double to = shape->tops[i].at[1] - shape->bottoms[k].at[1];
            if (from <= 0 && to <= 0) {
                return 0;
            }
            start = from < 0 ? greater(start, from / (from - to)) : start;
            end = to < 0 ? lesser(end, from / (from - to)) : end;
        }
    }
    if (start >= end) {
        return 0;
    }
    stops[0] = stop_at(shape, start);
    stops[1] = stop_at(shape, end);
    size_t count = 2;
    for (size_t i = 0; i < shape->count; i++) {
        for (size_t k = 0; k < i; k++) {
            count = add_bend(shape, shape->bottoms[i], shape->bottoms[k], stops, count);
            count = add_bend(shape, shape->tops[i], shape->tops[k], stops, count);
        }
    }
    return count;
}

double band_area(const band *shape)
{
    band_stop stops[BAND_MOST_STOPS];
    size_t count = band_stops(shape, stops);
    double area = 0;
    for (size_t i = 1; i < count; i++) {
        band_stop a = stops[i - 1], b = stops[i];
        area += (b.along - a.along) * (a.top - a.bottom + b.top - b.bottom) / 2;
    }
    return area;
}
