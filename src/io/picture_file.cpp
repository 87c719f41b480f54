#include "io/picture_file.hpp"

#include "base/files.hpp"
#include "base/limits.hpp"
#include "io/jpeg.hpp"
#include "io/png_chunks.hpp"

namespace ghost::io {

bool is_picture(std::string_view bytes) { return is_jpeg(bytes) || bytes.starts_with(png::signature.substr(0, 4)); }

Picture decode_picture(std::string bytes, std::string_view name) {
    return is_jpeg(bytes) ? decode_jpeg(bytes, name) : decode_png(std::move(bytes), name);
}

Picture read_picture(const std::filesystem::path& file) {
    return decode_picture(read_file(file, limits::picture_file_bytes), file.native());
}

} // namespace ghost::io
