#include "io/radiance.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"

#include <glm/gtc/packing.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <sstream>

namespace ghost::io {
namespace {

using Rgbe = std::array<std::uint8_t, 4>;

class Reader {
public:
    Reader(std::string_view bytes, std::string_view name) : bytes_(bytes), name_(name) {}

    std::string_view take(std::size_t count) {
        if (count > bytes_.size()) {
            fail("{} is cut short", name_);
        }
        const std::string_view taken = bytes_.substr(0, count);
        bytes_.remove_prefix(count);
        return taken;
    }

    std::string_view line() {
        const std::string_view text = take(std::min(bytes_.find('\n'), bytes_.size()) + 1);
        return text.substr(0, text.find_last_not_of("\r\n") + 1);
    }

    /// A row is plain pixels, or else each of its four channels in runs.
    void row(std::span<Rgbe> pixels) {
        const std::array mark{'\2', '\2', static_cast<char>(pixels.size() >> 8), static_cast<char>(pixels.size())};
        if (pixels.size() < 8 || !bytes_.starts_with(std::string_view(mark))) {
            take(pixels.size_bytes()).copy(reinterpret_cast<char*>(pixels.data()), pixels.size_bytes());
            return;
        }
        take(mark.size());
        for (std::size_t channel = 0; channel < 4; ++channel) {
            for (std::size_t at = 0; at < pixels.size();) {
                const std::size_t code = static_cast<std::uint8_t>(take(1)[0]);
                const std::size_t count = code > 128 ? code - 128 : code;
                if (count == 0 || at + count > pixels.size()) {
                    fail("{} is damaged: a run does not fit its row", name_);
                }
                const std::string_view values = take(code > 128 ? 1 : count);
                for (std::size_t next = 0; next < count; ++next) {
                    pixels[at++][channel] = static_cast<std::uint8_t>(values[code > 128 ? 0 : next]);
                }
            }
        }
    }

private:
    std::string_view bytes_;
    std::string_view name_;
};

std::uint64_t to_halves(const Rgbe& pixel) {
    const float unit = pixel[3] == 0 ? 0 : std::ldexp(1.0F, pixel[3] - 136);
    return glm::packHalf4x16({glm::min(glm::vec3(pixel[0], pixel[1], pixel[2]) * unit, 65504.0F), 1});
}

} // namespace

bool is_radiance(std::string_view file) { return file.starts_with("#?"); }

Radiance decode_radiance(std::string_view file, std::string_view name) {
    Reader reader(file, name);
    for (std::string_view line = reader.line(); !line.empty(); line = reader.line()) {
        if (line.starts_with("FORMAT=") && !line.contains("rgbe")) {
            fail("{} has the format {}; save it as RGBE", name, line.substr(7));
        }
    }
    std::istringstream layout{std::string(reader.line())};
    std::string down;
    std::string across;
    Size size;
    if (!(layout >> down >> size.height >> across >> size.width) || (down != "-Y" && down != "+Y") || across != "+X") {
        fail("{} does not give its size as \"-Y height +X width\"", name);
    }
    if (size.area() == 0 || std::max(size.width, size.height) > limits::image_side) {
        fail("{} is {} by {} pixels, and a side must be from 1 to {}", name, size.width, size.height,
             limits::image_side);
    }
    // No run packs more than 127 pixels into 8 bytes.
    if (size.area() > file.size() * 16) {
        fail("{} is cut short", name);
    }
    Radiance picture{size, std::vector<std::uint64_t>(size.area())};
    std::vector<Rgbe> row(size.width);
    for (std::size_t y = 0; y < size.height; ++y) {
        reader.row(row);
        std::ranges::transform(row, &picture.pixels[(down == "-Y" ? y : size.height - 1 - y) * size.width], to_halves);
    }
    return picture;
}

} // namespace ghost::io
