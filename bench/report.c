#include "bench.h"

#include <stdio.h>

static int missed;

void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "bench: %s\n", g_strdup_vprintf(format, arguments));
    va_end(arguments);
    exit(2);
}

const char *named(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_intern_string(text);
}

static const char *figure(double value, const char *unit)
{
    int decimals = value >= 100 || value == floor(value) ? 0 : value >= 10 ? 1 : value >= 1 ? 2 : 3;
    return named("%.*f%s%s", decimals, value, unit[0] ? " " : "", unit);
}

static void print_row(const char *what, const char *value, const char *peer, const char *target)
{
    printf("| %-52s | %10s | %-40s | %-24s |\n", what, value, peer, target);
}

void print_table_head(const char *title)
{
    printf("\n### %s\n\n", title);
    print_row("Measure", "Cleave", "Beside (Cleave's ratio to it)", "Target");
    puts("|---|---:|---|---|");
}

static const char *judge(double value, double target, const char *target_text)
{
    bool met = value <= target;
    missed += !met;
    return named("at most %s: %s", target_text, met ? "met" : "MISSED");
}

static const char *comparison(double value, const char *unit, const char *peer, double peer_value)
{
    return named("%s %s (%.3fx)", peer, figure(peer_value, unit), value / peer_value);
}

void row(const char *what, double value, const char *unit)
{
    print_row(what, figure(value, unit), "", "");
}

void row_at_most(const char *what, double value, const char *unit, double target)
{
    print_row(what, figure(value, unit), "", judge(value, target, figure(target, unit)));
}

void row_at_least(const char *what, double value, const char *unit, double target)
{
    missed += value < target;
    print_row(what, figure(value, unit), "",
              named("at least %s: %s", figure(target, unit), value < target ? "MISSED" : "met"));
}

void row_beside(const char *what, double value, const char *unit, const char *peer,
                double peer_value)
{
    print_row(what, figure(value, unit), comparison(value, unit, peer, peer_value), "");
}

void row_ratio_at_most(const char *what, double value, const char *unit, const char *peer,
                       double peer_value, double target)
{
    print_row(what, figure(value, unit), comparison(value, unit, peer, peer_value),
              target == NO_TARGET ? "" : judge(value / peer_value, target, named("%.3gx", target)));
}

void row_skipped(const char *what, const char *reason)
{
    print_row(what, "skipped", reason, "");
}

int missed_targets(void)
{
    return missed;
}
