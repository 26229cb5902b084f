#include "formats/gltf/draco_module.h"

#include "formats/gltf/constants.h"

#include <draco/compression/decode.h>

static uint32_t component_type_of(draco::DataType type)
{
    switch (type) {
    case draco::DT_INT8:
        return GLTF_BYTE;
    case draco::DT_UINT8:
        return GLTF_UNSIGNED_BYTE;
    case draco::DT_INT16:
        return GLTF_SHORT;
    case draco::DT_UINT16:
        return GLTF_UNSIGNED_SHORT;
    case draco::DT_INT32:
        return GLTF_INT;
    case draco::DT_UINT32:
        return GLTF_UNSIGNED_INT;
    case draco::DT_FLOAT32:
        return GLTF_FLOAT;
    default:
        return 0;
    }
}

static void write_indices(const draco::Mesh &mesh, FILE *out)
{
    draco_array array = {3 * mesh.num_faces(), 1, GLTF_UNSIGNED_INT};
    fwrite(&array, sizeof array, 1, out);
    for (draco::FaceIndex i(0); i < mesh.num_faces(); ++i) {
        const draco::Mesh::Face &face = mesh.face(i);
        const uint32_t corners[] = {face[0].value(), face[1].value(), face[2].value()};
        fwrite(corners, sizeof corners, 1, out);
    }
}

static bool write_attribute(const draco::Mesh &mesh, uint32_t id, FILE *out)
{
    const draco::PointAttribute *attribute = mesh.GetAttributeByUniqueId(id);
    if (!attribute || component_type_of(attribute->data_type()) == 0) {
        return false;
    }
    draco_array array = {mesh.num_points(), static_cast<uint32_t>(attribute->num_components()),
                         component_type_of(attribute->data_type())};
    fwrite(&array, sizeof array, 1, out);
    auto component_size = static_cast<size_t>(draco::DataTypeLength(attribute->data_type()));
    for (draco::PointIndex i(0); i < mesh.num_points(); ++i) {
        if (attribute->mapped_index(i).value() >= attribute->size()) {
            return false;
        }
        fwrite(attribute->GetAddressOfMappedIndex(i), component_size, array.width, out);
    }
    return true;
}

bool draco_write_mesh(const uint8_t *bytes, size_t size, const uint32_t *ids, size_t id_count,
                      FILE *out)
{
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes), size);
    auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    bool done = decoded.ok();
    if (done) {
        write_indices(*decoded.value(), out);
    }
    for (size_t i = 0; done && i < id_count; i++) {
        done = write_attribute(*decoded.value(), ids[i], out);
    }
    return done;
}
