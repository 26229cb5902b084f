#include "formats/ifc/model.h"

#include "base/input_limits.h"

bool ifc_check(ifc_model *ifc, bool done)
{
    ifc->has_failed |= !done;
    return !ifc->has_failed;
}

bool ifc_check_memory(ifc_model *ifc, bool done)
{
    return ifc_check(ifc, done || FAIL_MEMORY(ifc->in->error));
}

bool ifc_spend(ifc_model *ifc, size_t steps)
{
    ifc->steps_left -= (double)steps;
    return !ifc->has_failed &&
           ifc_check(ifc, ifc->steps_left >= 0 ||
                              FAIL(ifc->in->error, CLV_ERROR_LIMIT,
                                   "to make its shapes passes the limit of %u steps, and %u for "
                                   "each byte of the file",
                                   LIMIT_IFC_STEPS, LIMIT_IFC_STEPS_PER_BYTE));
}

bool ifc_enter(ifc_model *ifc)
{
    bool may = ifc_spend(ifc, 1) &&
               ifc_check(ifc, ifc->depth < LIMIT_ASSEMBLY_DEPTH ||
                                  FAIL(ifc->in->error, CLV_ERROR_LIMIT,
                                       "shapes or placements are made of themselves, or lie inside "
                                       "one another more than %u deep",
                                       LIMIT_ASSEMBLY_DEPTH));
    ifc->depth += may;
    return may;
}

bool ifc_leave_out(ifc_model *ifc, step_value record)
{
    word type = step_word(record);
    g_autofree char *description =
        record.kind == STEP_ENTITY
            ? g_strdup_printf("shapes that use %.*s, which is not supported", WORD_ARGUMENTS(type))
            : g_strdup("shapes that lack one of their parts");
    left_out_add(&ifc->left_out, description, 1);
    return false;
}

bool ifc_push_point(ifc_model *ifc, point_array *points, clv_vec3 point)
{
    return ifc_spend(ifc, 1) && ifc_check_memory(ifc, ARRAY_PUSH(*points, point));
}
