#include "shader/reflection.hpp"

#include <fmt/format.h>
#include <spirv/unified1/spirv.hpp>

#include <bit>
#include <span>

namespace ghost::shader {
namespace {

using Words = std::span<std::uint32_t>;
using Kind = Reflection::Resource::Kind;

constexpr std::uint32_t most_block_bytes = 65536;
constexpr std::uint32_t whole = ~0U; ///< In place of a member's index.

constexpr auto storage_formats = std::to_array<std::pair<spv::ImageFormat, gpu::Format>>({
    {spv::ImageFormatUnknown, gpu::Format::rgba16f},   {spv::ImageFormatRgba16f, gpu::Format::rgba16f},
    {spv::ImageFormatRgba32f, gpu::Format::rgba32f},   {spv::ImageFormatRgba8, gpu::Format::rgba8},
    {spv::ImageFormatR16f, gpu::Format::r16f},         {spv::ImageFormatR32f, gpu::Format::r32f},
    {spv::ImageFormatRg16f, gpu::Format::rg16f},       {spv::ImageFormatRg32f, gpu::Format::rg32f},
    {spv::ImageFormatR32ui, gpu::Format::r32ui},       {spv::ImageFormatRgba8Snorm, gpu::Format::rgba8_snorm},
    {spv::ImageFormatRg32ui, gpu::Format::rg32ui},     {spv::ImageFormatRgba32ui, gpu::Format::rgba32ui},
    {spv::ImageFormatRgba16ui, gpu::Format::rgba16ui}, {spv::ImageFormatRgba8ui, gpu::Format::rgba8ui},
    {spv::ImageFormatR32i, gpu::Format::r32i},         {spv::ImageFormatRg32i, gpu::Format::rg32i},
    {spv::ImageFormatRgba32i, gpu::Format::rgba32i},   {spv::ImageFormatRgba16i, gpu::Format::rgba16i},
    {spv::ImageFormatRgba8i, gpu::Format::rgba8i},
});

std::string text_of(Words words) { return reinterpret_cast<const char*>(words.data()); }

class Reflector {
public:
    Reflector(Spirv& words, std::uint32_t first_binding, const std::string& name)
        : file_(name), definitions_(words.at(3)), result_{.bindings = first_binding} {
        for (Words rest = Words(words).subspan(5); !rest.empty(); rest = rest.subspan(rest[0] >> 16)) {
            read(static_cast<spv::Op>(rest[0] & 0xffff), rest.subspan(1, (rest[0] >> 16) - 1));
        }
    }

    Reflection finish() {
        for (std::size_t axis = 0; axis < workgroup_ids_.size(); ++axis) {
            result_.workgroup.at(axis) = operand(workgroup_ids_[axis], 2);
        }
        return std::move(result_);
    }

private:
    struct Definition {
        spv::Op op = spv::OpNop;
        Words operands;
    };

    void read(spv::Op op, Words operands) {
        if (op == spv::OpName) {
            names_[{operands[0], whole}] = text_of(operands.subspan(1));
        } else if (op == spv::OpMemberName) {
            names_[{operands[0], operands[1]}] = text_of(operands.subspan(2));
        } else if (op == spv::OpDecorate) {
            decorations_[{operands[0], whole, operands[1]}] = &operands.back();
        } else if (op == spv::OpMemberDecorate) {
            decorations_[{operands[0], operands[1], operands[2]}] = &operands.back();
        } else if (op == spv::OpExecutionMode && operands[1] == spv::ExecutionModeLocalSize) {
            result_.workgroup = {operands[2], operands[3], operands[4]};
        } else if (op == spv::OpExecutionModeId && operands[1] == spv::ExecutionModeLocalSizeId) {
            workgroup_ids_ = operands.subspan(2);
        } else if (op >= spv::OpTypeVoid && op <= spv::OpTypePointer) {
            definitions_.at(operands[0]) = {op, operands};
        } else if ((op >= spv::OpConstantTrue && op <= spv::OpSpecConstantComposite) || op == spv::OpVariable) {
            definitions_.at(operands[1]) = {op, operands};
        }
        if (op == spv::OpVariable) {
            variable(operands[1], operand(operands[0], 2), operands[2]);
        } else if (op == spv::OpStore && op_of(operands[0]) == spv::OpVariable &&
                   operand(operands[0], 2) == spv::StorageClassPrivate) {
            constant(operands[1], name(operands[0]));
        }
    }

    spv::Op op_of(std::uint32_t id) const { return definitions_.at(id).op; }
    std::uint32_t operand(std::uint32_t id, std::size_t index) const {
        return index < definitions_.at(id).operands.size() ? definitions_[id].operands[index] : 0;
    }
    std::uint32_t member_count(std::uint32_t type) const {
        return static_cast<std::uint32_t>(definitions_[type].operands.size() - 1);
    }
    std::string name(std::uint32_t id, std::uint32_t member = whole) const {
        const auto found = names_.find({id, member});
        return found == names_.end() ? "" : found->second;
    }
    std::uint32_t* decoration(std::uint32_t id, spv::Decoration which, std::uint32_t member = whole) const {
        const auto found = decorations_.find({id, member, which});
        return found == decorations_.end() ? nullptr : found->second;
    }
    std::uint32_t number(std::uint32_t id, spv::Decoration which, std::uint32_t member = whole) const {
        const std::uint32_t* value = decoration(id, which, member);
        return value ? *value : 0;
    }
    std::string path_to(const std::string& path, std::uint32_t type, std::uint32_t part) const {
        const std::string member = name(type, part);
        return op_of(type) == spv::OpTypeArray ? fmt::format("{}[{}]", path, part)
                                               : path + (path.empty() || member.empty() ? "" : ".") + member;
    }
    /// Whether the type is more than one field.
    bool has_parts(std::uint32_t type) const {
        const spv::Op inner = op_of(type) == spv::OpTypeArray ? op_of(operand(type, 1)) : spv::OpNop;
        return op_of(type) == spv::OpTypeStruct || inner == spv::OpTypeStruct || inner == spv::OpTypeArray;
    }

    void variable(std::uint32_t id, std::uint32_t type, std::uint32_t storage) {
        if (storage == spv::StorageClassOutput && decoration(id, spv::DecorationLocation)) {
            result_.outputs[name(id)] = number(id, spv::DecorationLocation);
        }
        std::uint32_t* binding = decoration(id, spv::DecorationBinding);
        if (!binding) {
            return;
        }
        *binding = result_.bindings++;
        if (std::uint32_t* set = decoration(id, spv::DecorationDescriptorSet)) {
            *set = 0;
        }
        Reflection::Resource resource{.name = name(id).empty() ? name(type) : name(id), .binding = *binding};
        if (op_of(type) == spv::OpTypeSampler) {
            resource.kind = Kind::sampler;
        } else if (op_of(type) == spv::OpTypeImage || op_of(type) == spv::OpTypeSampledImage) {
            image(type, resource);
        } else if (op_of(type) != spv::OpTypeStruct) {
            fail("{}: '{}' is an array of textures or blocks; declare them one by one", file_, resource.name);
        } else if (storage == spv::StorageClassStorageBuffer || decoration(type, spv::DecorationBufferBlock)) {
            resource.kind = Kind::buffer;
            resource.fixed_bytes =
                static_cast<std::uint32_t>(std::min<std::uint64_t>(size(type, 0, resource.stride), whole));
        } else {
            const std::uint64_t bytes = size(type, 0, resource.stride);
            if (bytes > most_block_bytes) {
                fail("{}: a block of uniforms takes {} bytes, and the limit is {}", file_, bytes, most_block_bytes);
            }
            result_.blocks.push_back({*binding, static_cast<std::uint32_t>(bytes + 15) & ~15U});
            fields(type, name(id), {});
            return;
        }
        result_.resources.push_back(std::move(resource));
    }

    void image(std::uint32_t type, Reflection::Resource& resource) const {
        if (op_of(type) == spv::OpTypeSampledImage) {
            resource.kind = Kind::combined_texture;
            type = operand(type, 1);
        }
        const std::uint32_t dimension = operand(type, 2);
        const bool layered = operand(type, 4) != 0 || operand(type, 5) != 0;
        if (operand(type, 6) == 2) {
            const auto format = std::ranges::find(storage_formats, operand(type, 7), [](auto& f) { return f.first; });
            if (dimension != spv::Dim2D || layered || format == storage_formats.end()) {
                fail("{}: storage image '{}' must be 2D, in a format that docs/dialects.md lists", file_,
                     resource.name);
            }
            resource.kind = Kind::storage_image;
            resource.format = format->second;
            return;
        }
        if (dimension < spv::Dim2D || dimension > spv::DimCube || layered || operand(type, 3) == 1 ||
            op_of(operand(type, 1)) != spv::OpTypeFloat) {
            fail("{}: texture '{}' must be a 2D, 3D or cube texture of colours", file_, resource.name);
        }
        using enum Texture::Shape;
        resource.shape = dimension == spv::Dim2D ? flat : dimension == spv::Dim3D ? volume : cube;
    }

    /// Without the array of no stated length, if it ends in one; that sets `stride`.
    std::uint64_t size(std::uint32_t type, std::uint32_t matrix_stride, std::uint32_t& stride) const {
        switch (op_of(type)) {
        case spv::OpTypeStruct: {
            std::uint64_t end = 0;
            for (std::uint32_t member = 0; member < member_count(type); ++member) {
                end = std::max(end, number(type, spv::DecorationOffset, member) +
                                        size(operand(type, member + 1),
                                             number(type, spv::DecorationMatrixStride, member), stride));
            }
            return end;
        }
        case spv::OpTypeRuntimeArray:
            stride = number(type, spv::DecorationArrayStride);
            return 0;
        case spv::OpTypeArray:
            return std::uint64_t{number(type, spv::DecorationArrayStride)} * length(type);
        case spv::OpTypeMatrix:
            return std::uint64_t{matrix_stride} * operand(type, 2);
        case spv::OpTypeVector:
            return size(operand(type, 1), 0, stride) * operand(type, 2);
        default:
            return operand(type, 1) / 8;
        }
    }

    std::uint32_t length(std::uint32_t array) const { return operand(operand(array, 2), 2); }

    void fields(std::uint32_t type, const std::string& path, Uniform layout) {
        if (has_parts(type)) {
            const bool array = op_of(type) == spv::OpTypeArray;
            for (std::uint32_t part = 0; part < (array ? length(type) : member_count(type)); ++part) {
                Uniform inner = layout;
                inner.offset +=
                    array ? part * number(type, spv::DecorationArrayStride) : number(type, spv::DecorationOffset, part);
                if (decoration(type, spv::DecorationMatrixStride, part)) {
                    inner.column_stride = number(type, spv::DecorationMatrixStride, part);
                }
                fields(operand(type, array ? 1 : part + 1), path_to(path, type, part), inner);
            }
            return;
        }
        if (op_of(type) == spv::OpTypeArray) {
            layout.count = length(type);
            layout.stride = number(type, spv::DecorationArrayStride);
            type = operand(type, 1);
        }
        for (auto [op, count] : {std::pair(spv::OpTypeMatrix, &layout.columns), {spv::OpTypeVector, &layout.rows}}) {
            if (op_of(type) == op) {
                *count = operand(type, 2);
                type = operand(type, 1);
            }
        }
        if (operand(type, 1) != 32) {
            fail("{}: uniform '{}' must be made of 32-bit numbers", file_, path);
        }
        using enum Uniform::Scalar;
        layout.scalar = op_of(type) == spv::OpTypeFloat ? f32 : operand(type, 2) != 0 ? i32 : u32;
        result_.blocks.back().fields.push_back({path, layout});
    }

    void constant(std::uint32_t id, const std::string& path) {
        if (op_of(id) == spv::OpConstantComposite && has_parts(operand(id, 0))) {
            for (std::uint32_t part = 0; part + 1 < member_count(id); ++part) {
                constant(operand(id, part + 2), path_to(path, operand(id, 0), part));
            }
        } else if (op_of(id) >= spv::OpConstantTrue && op_of(id) <= spv::OpConstantComposite) {
            if (const auto [numbers, added] = result_.constants.try_emplace(path); added) {
                flatten(id, numbers->second);
            }
        }
    }

    void flatten(std::uint32_t id, std::vector<double>& numbers) const {
        const std::uint32_t type = operand(id, 0);
        const std::uint32_t bits = operand(id, 2);
        if (op_of(id) == spv::OpConstantComposite) {
            for (const std::uint32_t part : definitions_[id].operands.subspan(2)) {
                flatten(part, numbers);
            }
        } else if (op_of(type) == spv::OpTypeFloat) {
            // By way of its shortest digits, so that 0.1 is shown as 0.1.
            numbers.push_back(std::strtod(fmt::format("{}", std::bit_cast<float>(bits)).c_str(), nullptr));
        } else if (op_of(type) == spv::OpTypeInt) {
            numbers.push_back(operand(type, 2) != 0 ? std::bit_cast<std::int32_t>(bits) : static_cast<double>(bits));
        } else {
            numbers.push_back(op_of(id) == spv::OpConstantTrue);
        }
    }

    const std::string& file_;
    std::vector<Definition> definitions_;
    std::map<std::array<std::uint32_t, 2>, std::string> names_;
    std::map<std::array<std::uint32_t, 3>, std::uint32_t*> decorations_;
    Words workgroup_ids_;
    Reflection result_;
};

} // namespace

Reflection reflect(Spirv& words, std::uint32_t first_binding, const std::string& name) {
    return Reflector(words, first_binding, name).finish();
}

} // namespace ghost::shader
