// The types from which C++ and GLSL share a struct. Under scalar block layout both lay it out alike.
//
//     #ifndef IMAGE_BLUR_H
//     #define IMAGE_BLUR_H
//     #include "gpu/shared.h"
//     SHARED_BEGIN(ghost::image)
//     struct BlurConstants { ReadImage source; WriteImage target; vec2 direction; };
//     SHARED_END
//     #endif
//
// Use `uint` for a flag, since `bool` differs in size, and put Address members first, since they align to 8 bytes.
#ifndef GPU_SHARED_H
#define GPU_SHARED_H

#ifdef __cplusplus

#include <cstdint>

// NOLINTBEGIN(readability-identifier-naming, performance-enum-size): GLSL's names and sizes
namespace ghost::gpu::glsl {

using uint = std::uint32_t;

template <typename T>
struct Vector2 {
    T x, y;
};
template <typename T>
struct Vector3 {
    T x, y, z;
};
template <typename T>
struct Vector4 {
    T x, y, z, w;
};

using vec2 = Vector2<float>;
using vec3 = Vector3<float>;
using vec4 = Vector4<float>;
using ivec2 = Vector2<std::int32_t>;
using ivec3 = Vector3<std::int32_t>;
using ivec4 = Vector4<std::int32_t>;
using uvec2 = Vector2<uint>;
using uvec3 = Vector3<uint>;
using uvec4 = Vector4<uint>;

/// Places in the bindless tables, which a pass gets by declaring a read or a write.
enum class ReadImage : uint {};
enum class WriteImage : uint {};

/// A device address.
using Address = std::uint64_t;

} // namespace ghost::gpu::glsl
// NOLINTEND(readability-identifier-naming, performance-enum-size)

#define SHARED_BEGIN(space)                                                                                            \
    namespace space {                                                                                                  \
    using namespace ::ghost::gpu::glsl;
#define SHARED_END }

#else

#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

#define ReadImage uint
#define WriteImage uint
#define Address uint64_t
#define SHARED_BEGIN(space)
#define SHARED_END

#endif
#endif
