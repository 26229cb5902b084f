#include "source/lamps.h"

void light_plan_free(light_plan *plan)
{
    ARRAY_FREE(plan->lamps);
    ARRAY_FREE(plan->rules);
    ARRAY_FREE(plan->patterns);
    ARRAY_FREE(plan->receivers);
    warnings_free(&plan->warnings);
}

const light_rule *light_rule_of_brush(const light_plan *plan, uint32_t brush_index)
{
    static const light_rule usual = {0};
    for (size_t low = 0, high = plan->rules.count; low < high;) {
        const light_rule *middle = &plan->rules.items[(low + high) / 2];
        if (brush_index < middle->first_brush) {
            high = (low + high) / 2;
        } else if (brush_index - middle->first_brush >= middle->brush_count) {
            low = (low + high) / 2 + 1;
        } else {
            return middle;
        }
    }
    return &usual;
}
