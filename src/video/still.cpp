#include "video/still.hpp"

#include "video/helper/helper.hpp"
#include "video/helper/mapping.hpp"

namespace ghost::video {

Still read_still(const std::filesystem::path& file) {
    Helper helper(Job::still, file.native(), file.native());
    const auto spec = unpack<gpu::ImageSpec>(helper.await(std::chrono::minutes(2)));
    const auto pixels = std::make_shared<const Mapping>(helper.memory(), Extent{0, spec.bytes()});
    return {spec, {pixels->bytes(), pixels}};
}

} // namespace ghost::video
