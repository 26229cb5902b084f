#include <cleave/base.h>

clv_version clv_library_version(void)
{
    return (clv_version){CLV_VERSION_MAJOR, CLV_VERSION_MINOR, CLV_VERSION_PATCH};
}
