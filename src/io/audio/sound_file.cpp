#include "io/audio/sound_file.hpp"

#include "io/audio/library_linux.hpp"

#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <mutex>
#include <numeric>
#include <vector>

namespace ghost::audio {
namespace {

struct Library : SharedLibrary {
    using SharedLibrary::SharedLibrary;

    GHOST_IMPORT(sf_open);
    GHOST_IMPORT(sf_close);
    GHOST_IMPORT(sf_seek);
    GHOST_IMPORT(sf_readf_float);
    GHOST_IMPORT(sf_error);
    GHOST_IMPORT(sf_strerror);
    GHOST_IMPORT(sf_get_chunk_iterator);
    GHOST_IMPORT(sf_get_chunk_size);
};

const Library& library() {
    static const Library loaded("libsndfile.so.1");
    return loaded;
}

bool is_mp3(int format) { return (format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG; }

/// An Ogg file has no length in its header, and libsndfile takes whatever page comes last for its end (RFC 3533, 6).
bool has_last_page(const std::filesystem::path& file) {
    constexpr std::size_t header = 27;
    std::string tail(std::min<std::uintmax_t>(std::filesystem::file_size(file), 1 << 17), 0);
    std::ifstream(file, std::ios::binary).seekg(-std::ssize(tail), std::ios::end).read(tail.data(), std::ssize(tail));
    const std::size_t start = tail.rfind(std::string_view("OggS\0", 5));
    const std::span page = std::span(reinterpret_cast<const std::uint8_t*>(tail.data()), tail.size())
                               .subspan(std::min(start, tail.size()));
    if (page.size() < header || (page[5] & 4) == 0 || page.size() < header + page[26]) {
        return false;
    }
    const std::span lengths = page.subspan(header, page[26]);
    return page.size() >= std::accumulate(lengths.begin(), lengths.end(), header + lengths.size());
}

} // namespace

SoundFile::SoundFile(std::filesystem::path file) : path_(std::move(file)) {
    if (std::error_code error; !std::filesystem::is_regular_file(path_, error)) {
        fail("cannot read {}: {}", path_.string(), error ? error.message() : "it is not a regular file");
    }
    SF_INFO info{};
    {
        static std::mutex opening; // Why an open failed is kept in a global.
        const std::scoped_lock lock(opening);
        file_ = {library().sf_open(std::filesystem::absolute(path_).c_str(), SFM_READ, &info), library().sf_close};
        if (!file_ && library().sf_error(nullptr) == SF_ERR_SYSTEM) {
            fail("cannot read {}: {}", path_.string(), library().sf_strerror(nullptr));
        }
    }
    if (!file_) {
        fail("{} is damaged, or is not a WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3 file", path_.string());
    }
    format_ = info.format;
    rate_ = info.samplerate;
    channels_ = info.channels;
    length_ = info.frames;
    if (rate_ < lowest_rate || rate_ > highest_rate) {
        fail("{} has {} samples a second; the limits are {} and {}", path_.string(), rate_, lowest_rate, highest_rate);
    }
    check_whole();
}

void SoundFile::check_whole() {
    // A program that writes to a pipe cannot go back to its header, and leaves about 2 or 4 GiB there.
    constexpr std::uint32_t unknown_size = 0x7f00'0000;
    for (SF_CHUNK_INFO chunk : {SF_CHUNK_INFO{"data", 4}, SF_CHUNK_INFO{"SSND", 4}}) {
        const SF_CHUNK_ITERATOR* found = library().sf_get_chunk_iterator(file_.get(), &chunk);
        if (found != nullptr && library().sf_get_chunk_size(found, &chunk) == 0 && chunk.datalen < unknown_size &&
            chunk.datalen > std::filesystem::file_size(path_)) {
            fail("{} is cut short: its header promises {} bytes of sound", path_.string(), chunk.datalen);
        }
    }
    if ((format_ & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG && !has_last_page(path_)) {
        fail("{} is cut short: its last page is missing", path_.string());
    }
    if (length_ <= 0) {
        fail("{} holds no sound", path_.string());
    }
    if (length_ > std::int64_t{1} << 40) {
        fail("{} is cut short, or does not say how long it is", path_.string());
    }
    if ((format_ & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC) {
        std::vector<float> last(channels_);
        read(length_ - 1, last);
    }
}

void SoundFile::seek(std::int64_t to) {
    // These decoders carry state from packet to packet, and need a run-up to give what playing through would.
    const bool lossy = is_mp3(format_) || (format_ & SF_FORMAT_TYPEMASK) == SF_FORMAT_OGG;
    next_ = lossy ? std::max<std::int64_t>(to - (rate_ / 2), 0) : to;
    if (library().sf_seek(file_.get(), next_, SEEK_SET) != next_) {
        fail_at(to, "is damaged or cut short");
    }
    std::vector<float> skipped((to - next_) * channels_);
    library().sf_readf_float(file_.get(), skipped.data(), to - next_);
    next_ = to;
}

void SoundFile::read(std::int64_t first, std::span<float> samples) {
    constexpr float loudest = 1e6; // Some programs write floats on the scale of 16-bit integers.
    std::ranges::fill(samples, 0.0F);
    const std::int64_t begin = std::max<std::int64_t>(first, 0);
    const std::int64_t count = std::min(first + (std::ssize(samples) / channels_), length_) - begin;
    if (count <= 0) {
        return;
    }
    if (begin != next_) {
        seek(begin);
    }
    samples = samples.subspan((begin - first) * channels_, count * channels_);
    const std::int64_t end = begin + library().sf_readf_float(file_.get(), samples.data(), count);
    next_ = begin + count;
    // The length of an MP3 may be an estimate from its size, which counts its tags too.
    if (end != next_ && length_ - end >= (is_mp3(format_) ? (length_ / 100) + (rate_ / 10) : 0)) {
        fail_at(end, "is damaged or cut short");
    }
    const auto is_wild = [](float sample) { return !(std::abs(sample) <= loudest); };
    if (std::ranges::count_if(samples, is_wild) != 0) {
        fail_at(begin + ((std::ranges::find_if(samples, is_wild) - samples.begin()) / channels_),
                "has a sample that is huge or not a number");
    }
}

void SoundFile::fail_at(std::int64_t sample, const char* fault) {
    next_ = -1;
    fail("{} {} at {:.3f} s", path_.string(), fault, static_cast<double>(sample) / rate_);
}

} // namespace ghost::audio
