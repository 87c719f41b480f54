#include "io/jpeg.hpp"

#include "base/error.hpp"
#include "base/limits.hpp"

#include <jerror.h>
#include <jpeglib.h>

#include <algorithm>
#include <array>
#include <cstdio> // jpeglib.h needs it.
#include <cstring>
#include <utility>
#include <vector>

namespace ghost::io {
namespace {

using namespace std::literals;

/// Each scan of a progressive file is a pass over the whole picture. Encoders write about ten.
constexpr int most_scans = 500;
constexpr int exif_marker = JPEG_APP0 + 1;

/// A decompressor whose errors are exceptions.
struct Decoder : jpeg_decompress_struct {
    explicit Decoder(std::string_view file_name) : jpeg_decompress_struct{}, name(file_name) {
        err = jpeg_std_error(&errors);
        errors.error_exit = refuse;
        errors.emit_message = [](j_common_ptr common, int level) {
            // Cameras leave stray bytes and odd headers, which cost no pixel. The other warnings do.
            constexpr std::array harmless{JWRN_EXTRANEOUS_DATA, JWRN_JFIF_MAJOR, JWRN_ADOBE_XFORM, JWRN_NOT_SEQUENTIAL};
            if (level < 0 && !std::ranges::contains(harmless, common->err->msg_code)) {
                refuse(common);
            }
        };
        jpeg_create_decompress(this);
        monitor.progress_monitor = [](j_common_ptr common) {
            if (of(common).input_scan_number > most_scans) {
                fail("{}: the JPEG is over the limit of {} scans", of(common).name, most_scans);
            }
        };
        progress = &monitor;
    }
    ~Decoder() { jpeg_destroy_decompress(this); }
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;

    static Decoder& of(j_common_ptr common) {
        return *static_cast<Decoder*>(reinterpret_cast<j_decompress_ptr>(common));
    }

    [[noreturn]] static void refuse(j_common_ptr common) {
        std::array<char, JMSG_LENGTH_MAX> message{};
        common->err->format_message(common, message.data());
        fail("{}: cannot read the JPEG: {}", of(common).name, message.data());
    }

    std::string_view name;
    jpeg_error_mgr errors{};
    jpeg_progress_mgr monitor{};
};

/// The orientation tag in the first directory of a TIFF block, or 1.
std::size_t tiff_orientation(std::string_view tiff) {
    const auto number = [tiff](std::size_t at, std::size_t bytes) {
        std::size_t value = 0;
        for (std::size_t byte = 0; byte < bytes && at + bytes <= tiff.size(); ++byte) {
            value = value << 8 | static_cast<std::uint8_t>(tiff[at + (tiff[0] == 'M' ? byte : bytes - 1 - byte)]);
        }
        return value;
    };
    constexpr std::size_t tag = 0x112;
    constexpr std::size_t entry_bytes = 12;
    const std::size_t directory = number(4, 4);
    for (std::size_t entry = 0; entry < number(directory, 2); ++entry) {
        if (const std::size_t at = directory + 2 + (entry * entry_bytes); number(at, 2) == tag) {
            const std::size_t value = number(at + 8, 2);
            return value >= 1 && value <= 8 ? value : 1;
        }
    }
    return 1;
}

std::size_t orientation(const Decoder& decoder) {
    constexpr std::string_view mark = "Exif\0\0"sv;
    for (const auto* marker = decoder.marker_list; marker != nullptr; marker = marker->next) {
        if (const std::string_view text(reinterpret_cast<const char*>(marker->data), marker->data_length);
            text.starts_with(mark)) {
            return tiff_orientation(text.substr(mark.size()));
        }
    }
    return 1;
}

/// Adobe's programs store each ink as the light that it lets through.
void inks_to_rgba(std::span<JSAMPLE> row, bool adobe) {
    const auto light = [adobe](JSAMPLE ink) { return adobe ? ink : 255 - ink; };
    for (std::size_t at = 0; at < row.size(); at += 4) {
        const int black = light(std::exchange(row[at + 3], 255));
        for (JSAMPLE& ink : row.subspan(at, 3)) {
            ink = static_cast<JSAMPLE>(((light(ink) * black) + 127) / 255);
        }
    }
}

} // namespace

bool is_jpeg(std::string_view file) { return file.starts_with("\xff\xd8\xff"); }

Picture decode_jpeg(std::string_view file, std::string_view name) {
    Decoder decoder(name);
    jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char*>(file.data()), file.size());
    jpeg_save_markers(&decoder, exif_marker, 0xffff);
    jpeg_read_header(&decoder, TRUE);
    const Size stored{decoder.image_width, decoder.image_height};
    if (std::max(stored.width, stored.height) > limits::image_side) {
        fail("{}: {}x{} pixels are over the limit of {} a side", name, stored.width, stored.height, limits::image_side);
    }
    const bool inks = decoder.out_color_space == JCS_CMYK;
    decoder.out_color_space = inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(&decoder);

    const std::size_t way = orientation(decoder);
    const bool transposed = way > 4;
    const bool backwards = way == 2 || way == 3 || way == 7 || way == 8; // Along a stored row.
    const bool upwards = way == 3 || way == 4 || way == 6 || way == 7;   // From one stored row to the next.
    Picture picture{transposed ? Size{stored.height, stored.width} : stored};
    picture.memory = std::make_unique_for_overwrite<std::byte[]>(stored.area() * 4); // NOLINT(modernize-avoid-c-arrays)
    std::vector<JSAMPLE> row(std::size_t{stored.width} * 4);
    for (std::size_t y = 0; y < stored.height; ++y) {
        JSAMPROW start = row.data();
        jpeg_read_scanlines(&decoder, &start, 1);
        if (inks) {
            inks_to_rgba(row, decoder.saw_Adobe_marker != FALSE);
        }
        const std::size_t line = upwards ? stored.height - 1 - y : y;
        for (std::size_t x = 0; x < stored.width; ++x) {
            const std::size_t along = backwards ? stored.width - 1 - x : x;
            const std::size_t place = transposed ? (along * stored.height) + line : (line * stored.width) + along;
            std::memcpy(&picture.memory[place * 4], &row[x * 4], 4);
        }
    }
    return picture;
}

} // namespace ghost::io
