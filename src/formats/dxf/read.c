// DXF: its sections, and from its blocks to the source. Each layer becomes a part.
#include "formats/common/face_material.h"
#include "formats/common/files.h"
#include "formats/dxf/entities.h"

enum {
    CODE_NAME = 2,
    CODE_X = 10,
    CODE_FLAGS = 70,

    BLOCK_IS_EXTERNAL = 4,
};

// No block has this key, as theirs are in upper case.
#define MODEL_SPACE "model space"

static bool start_block(dxf_reader *dxf)
{
    dxf->block = dxf_block_named(dxf, dxf_text(&dxf->record, CODE_NAME));
    dxf->block->is_defined = true;
    dxf->base = dxf_point(&dxf->record, CODE_X);
    if (dxf_integer(&dxf->record, CODE_FLAGS) & BLOCK_IS_EXTERNAL) {
        assembly_leave_out(dxf->block, "the external reference \"%.60s\"", dxf->block->name);
    }
    return true;
}

static bool read_record(dxf_reader *dxf)
{
    const dxf_record *record = &dxf->record;
    if (word_index(record->type, "SECTION ENDSEC ENDBLK") >= 0) {
        bool is_model =
            word_is(record->type, "SECTION") && word_is(dxf_text(record, CODE_NAME), "ENTITIES");
        dxf->block = is_model ? assembly_node_for(&dxf->blocks, MODEL_SPACE) : NULL;
        dxf->base = (clv_vec3){0, 0, 0};
        return true;
    }
    if (word_is(record->type, "BLOCK")) {
        return start_block(dxf);
    }
    return dxf->block ? dxf_read_entity(dxf)
                      : !word_is(record->type, "LAYER") ||
                            dxf_styles_define_layer(&dxf->styles, record, dxf->in->error);
}

static bool read_records(dxf_reader *dxf)
{
    for (;;) {
        dxf->stream.checks_numbers = dxf->block != NULL;
        if (!dxf_stream_read(&dxf->stream, &dxf->record)) {
            return false;
        }
        if (!dxf->record.type.start) {
            source_warn(dxf->in->source, WARNING_BAD_GEOMETRY,
                        "the file seems cut short, as it has no \"EOF\"");
            return true;
        }
        if (word_is(dxf->record.type, "EOF")) {
            return true;
        }
        if (!read_record(dxf)) {
            return false;
        }
    }
}

typedef struct painter {
    dxf_reader *dxf;
    face_material surface;
    index_array layers; // by face; NO_INDEX for one that is hidden
} painter;

static bool paint_faces(void *context, const placed_node *copy)
{
    painter *work = context;
    reader *in = work->dxf->in;
    polygon_mesh *mesh = &in->source->mesh;
    for (size_t i = 0; i < copy->range.polygon_count; i++) {
        polygon *face = &mesh->polygons.items[copy->range.first_polygon + i];
        dxf_style style = dxf_styles_resolve(&work->dxf->styles, face->material, copy);
        uint8_t rgba[] = {(uint8_t)(style.color >> 16), (uint8_t)(style.color >> 8),
                          (uint8_t)style.color, (uint8_t)style.alpha};
        for (size_t k = 0; k < face->corner_count; k++) {
            vertex *corner = &mesh->vertices.items[mesh->corners.items[face->first_corner + k]];
            memcpy(corner->color, rgba, sizeof rgba);
        }
        if (!(ARRAY_PUSH(work->layers, style.layer) || FAIL_MEMORY(in->error)) ||
            !face_material_apply(in, &work->surface, true, face)) {
            return false;
        }
    }
    return true;
}

// A counting sort, with the layers in the order of their first faces.
static bool gather_layers(dxf_reader *dxf, const index_array *layers)
{
    clv_source *source = dxf->in->source;
    polygon_array *faces = &source->mesh.polygons;
    g_autofree uint32_t *counts = g_new0(uint32_t, dxf->styles.layers.count + 1);
    g_autofree uint32_t *places = g_new0(uint32_t, dxf->styles.layers.count + 1);
    g_autofree polygon *unsorted = g_memdup2(faces->items, faces->count * sizeof *unsorted);
    for (size_t i = 0; i < layers->count; i++) {
        if (layers->items[i] != NO_INDEX) {
            counts[layers->items[i]]++;
        }
    }
    faces->count = 0;
    for (size_t i = 0; i < layers->count; i++) {
        uint32_t layer = layers->items[i];
        if (layer == NO_INDEX) {
            continue;
        }
        if (counts[layer] > 0) {
            named_part part = {
                dxf->styles.layers.items[layer].name,
                0,
                NO_INDEX,
                {.first_polygon = (uint32_t)faces->count, .polygon_count = counts[layer]}};
            if (!source_add_part(source, part, dxf->in->error)) {
                return false;
            }
            places[layer] = part.range.first_polygon;
            faces->count += counts[layer];
            counts[layer] = 0;
        }
        faces->items[places[layer]++] = unsorted[i];
    }
    if (faces->count < layers->count) {
        source_warn(source, WARNING_BAD_GEOMETRY,
                    "left out faces on layers that are off or frozen (%zu)",
                    layers->count - faces->count);
    }
    return true;
}

static void note_missing_block(G_GNUC_UNUSED void *key, void *node, G_GNUC_UNUSED void *context)
{
    assembly_node *block = node;
    if (!block->is_defined) {
        assembly_leave_out(block, "the block \"%.60s\", which the file does not define",
                           block->name);
    }
}

static bool place_model(dxf_reader *dxf)
{
    component model = {.node = assembly_node_for(&dxf->blocks, MODEL_SPACE),
                       .place = transform_identity()};
    model.node->is_defined = true;
    g_hash_table_foreach(dxf->blocks.nodes, note_missing_block, NULL);
    painter work = {.dxf = dxf, .surface = face_material_grey(1)};
    bool done = assembly_check(model.node, dxf->in->error) &&
                assembly_place(dxf->in, &model, paint_faces, &work);
    assembly_warn(&dxf->blocks, dxf->in->source);
    done = done && gather_layers(dxf, &work.layers);
    ARRAY_FREE(work.layers);
    return done;
}

bool read_dxf(reader *in)
{
    g_autoptr(GBytes) bytes = reader_bytes(in);
    dxf_reader dxf = {.in = in};
    bool done = bytes && dxf_stream_start(&dxf.stream, bytes, in->error) && read_records(&dxf) &&
                place_model(&dxf);
    g_bytes_unref(dxf.stream.file);
    dxf_styles_free(&dxf.styles);
    assembly_free(&dxf.blocks);
    ARRAY_FREE(dxf.record.groups);
    ARRAY_FREE(dxf.vertex.groups);
    ARRAY_FREE(dxf.points);
    ARRAY_FREE(dxf.corners);
    return done;
}
