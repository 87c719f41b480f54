#include "io/picture_file.hpp"

#include "base/files.hpp"
#include "base/limits.hpp"
#include "io/jpeg.hpp"

namespace ghost::io {

Picture read_picture(const std::filesystem::path& file) {
    std::string bytes = read_file(file, limits::picture_file_bytes);
    return is_jpeg(bytes) ? decode_jpeg(bytes, file.native()) : decode_png(std::move(bytes), file.native());
}

} // namespace ghost::io
