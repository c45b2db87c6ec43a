/* Draco allocates whatever a stream claims, and trusts some of its numbers. So its decoders are
 * wrapped, to check those between their stages. */
#include "formats/gltf/draco_stream.h"

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/compression/point_cloud/point_cloud_kd_tree_decoder.h>
#include <draco/compression/point_cloud/point_cloud_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

#include <cstdio>
#include <cstring>
#include <memory>

namespace {

/* Roughly the bytes that Draco works with. An attribute with seams has its own corner table. */
constexpr uint64_t FACE_COST = 64, SEAM_COST = 24, POINT_COST = 8, COMPONENT_COST = 8;

/* Each reads the counts that start a stream's geometry, and gives the bytes that they call for. */
uint64_t edgebreaker_cost(draco::DecoderBuffer ahead) {
    uint32_t vertices = 0, faces = 0;
    uint8_t seamed_attributes = 0;
    (void)(draco::DecodeVarint(&vertices, &ahead) && draco::DecodeVarint(&faces, &ahead) &&
           ahead.Decode(&seamed_attributes));
    return faces * (FACE_COST + SEAM_COST * seamed_attributes) + vertices * POINT_COST;
}

uint64_t sequential_cost(draco::DecoderBuffer ahead) {
    uint32_t faces = 0, points = 0;
    (void)(draco::DecodeVarint(&faces, &ahead) && draco::DecodeVarint(&points, &ahead));
    return faces * FACE_COST + points * POINT_COST;
}

uint64_t cloud_cost(draco::DecoderBuffer ahead) {
    uint32_t points = 0;
    (void)ahead.Decode(&points);
    return points * POINT_COST;
}

template <class Decoder, uint64_t (*geometry_cost)(draco::DecoderBuffer)>
class Checked : public Decoder {
  public:
    explicit Checked(uint64_t memory) : memory_left(memory) {}
    bool is_too_large = false;

  protected:
    bool DecodeGeometryData() override {
        return take(geometry_cost(*this->buffer())) && Decoder::DecodeGeometryData() &&
               has_valid_corners();
    }

    bool DecodeAllAttributes() override {
        const draco::PointCloud &cloud = *this->point_cloud();
        for (int32_t i = 0; i < cloud.num_attributes(); i++)
            if (!take(COMPONENT_COST * cloud.num_points() * cloud.attribute(i)->num_components()))
                return false;
        return Decoder::DecodeAllAttributes();
    }

  private:
    uint64_t memory_left;

    bool take(uint64_t bytes) {
        is_too_large = bytes > memory_left;
        memory_left -= is_too_large ? 0 : bytes;
        return !is_too_large;
    }

    bool has_valid_corners() const {
        const auto &mesh = static_cast<const draco::Mesh &>(*this->point_cloud());
        for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face)
            for (const draco::PointIndex &corner : mesh.face(face))
                if (corner >= mesh.num_points())
                    return false;
        return true;
    }
};

glpick_status fail(glpick_error *why, glpick_status status, const char *reason) {
    (void)std::snprintf(why->message, sizeof why->message, "%s", reason);
    return why->status = status;
}

template <class Decoder>
glpick_status decode_as(draco::DecoderBuffer *buffer, uint64_t memory, draco::Mesh *mesh,
                        glpick_error *why) {
    Decoder decoder(memory);
    const draco::DecoderOptions options;
    const draco::Status status = decoder.Decode(options, buffer, mesh);
    if (status.ok())
        return GLPICK_OK;
    return fail(why, decoder.is_too_large ? GLPICK_ERROR_LIMIT : GLPICK_ERROR_FORMAT,
                status.error_msg());
}

/* A point cloud is decoded as a mesh with no faces. */
glpick_status decode(draco::DecoderBuffer buffer, uint64_t memory, draco::Mesh *mesh,
                     glpick_error *why) {
    draco::DecoderBuffer ahead = buffer;
    draco::DracoHeader header;
    if (!draco::PointCloudDecoder::DecodeHeader(&ahead, &header).ok())
        return fail(why, GLPICK_ERROR_FORMAT, "it does not start as one does");
    /* Earlier versions have their counts elsewhere, and glTF has never allowed them. */
    if (DRACO_BITSTREAM_VERSION(header.version_major, header.version_minor) <
        DRACO_BITSTREAM_VERSION(2, 2))
        return fail(why, GLPICK_ERROR_FORMAT, "its version is older than 2.2");
    const bool is_mesh = header.encoder_type == draco::TRIANGULAR_MESH;
    if (is_mesh && header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING)
        return decode_as<Checked<draco::MeshEdgebreakerDecoder, edgebreaker_cost>>(&buffer, memory,
                                                                                   mesh, why);
    if (is_mesh && header.encoder_method == draco::MESH_SEQUENTIAL_ENCODING)
        return decode_as<Checked<draco::MeshSequentialDecoder, sequential_cost>>(&buffer, memory,
                                                                                 mesh, why);
    if (header.encoder_method == draco::POINT_CLOUD_KD_TREE_ENCODING)
        return decode_as<Checked<draco::PointCloudKdTreeDecoder, cloud_cost>>(&buffer, memory, mesh,
                                                                              why);
    if (header.encoder_method == draco::POINT_CLOUD_SEQUENTIAL_ENCODING)
        return decode_as<Checked<draco::PointCloudSequentialDecoder, cloud_cost>>(&buffer, memory,
                                                                                  mesh, why);
    return fail(why, GLPICK_ERROR_FORMAT, "its method is unknown");
}

const draco::Mesh &mesh_of(const gp_draco *decoded) {
    return *static_cast<const draco::Mesh *>(decoded->geometry);
}

uint32_t component_type(draco::DataType type) {
    /* The integer types are in the same order as OpenGL's, from GL_BYTE on. */
    constexpr uint32_t GL_BYTE = 5120, GL_FLOAT = 5126;
    if (type >= draco::DT_INT8 && type <= draco::DT_UINT32)
        return GL_BYTE + static_cast<uint32_t>(type - draco::DT_INT8);
    return type == draco::DT_FLOAT32 ? GL_FLOAT : 0;
}

} // namespace

glpick_status gp_draco_decode(const void *bytes, size_t size, uint64_t memory, gp_draco *decoded,
                              glpick_error *why) {
    try {
        draco::DecoderBuffer buffer;
        buffer.Init(static_cast<const char *>(bytes), size);
        auto mesh = std::make_unique<draco::Mesh>();
        const glpick_status status = decode(buffer, memory, mesh.get(), why);
        if (status < 0)
            return status;
        decoded->point_count = mesh->num_points();
        decoded->face_count = mesh->num_faces();
        decoded->geometry = mesh.release();
        return GLPICK_OK;
    } catch (const std::bad_alloc &) {
        return fail(why, GLPICK_ERROR_MEMORY, "out of memory");
    } catch (const std::exception &) {
        return fail(why, GLPICK_ERROR_FORMAT, "a count is out of range");
    }
}

void gp_draco_release(gp_draco *decoded) {
    delete &mesh_of(decoded);
    *decoded = gp_draco{};
}

bool gp_draco_describe(const gp_draco *decoded, uint32_t id, gp_draco_attribute *attribute) {
    const draco::PointAttribute *own = mesh_of(decoded).GetAttributeByUniqueId(id);
    if (own)
        *attribute = {component_type(own->data_type()), own->num_components(),
                      static_cast<uint32_t>(own->byte_stride()), own->normalized()};
    return own != nullptr;
}

bool gp_draco_copy_attribute(const gp_draco *decoded, uint32_t id, void *elements) {
    const draco::PointAttribute &own = *mesh_of(decoded).GetAttributeByUniqueId(id);
    const auto size = static_cast<size_t>(own.byte_stride());
    const size_t stored = own.buffer() ? own.buffer()->data_size() / size : 0;
    if (!own.is_mapping_identity() && own.indices_map_size() < decoded->point_count)
        return false;
    for (uint32_t point = 0; point < decoded->point_count; point++) {
        const draco::AttributeValueIndex value = own.mapped_index(draco::PointIndex(point));
        if (value.value() >= stored)
            return false;
        std::memcpy(static_cast<char *>(elements) + point * size, own.GetAddress(value), size);
    }
    return true;
}

void gp_draco_copy_faces(const gp_draco *decoded, uint32_t *indices) {
    for (draco::FaceIndex face(0); face < decoded->face_count; ++face)
        for (const draco::PointIndex &corner : mesh_of(decoded).face(face))
            *indices++ = corner.value();
}
