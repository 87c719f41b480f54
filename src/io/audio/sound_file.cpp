#include "io/audio/sound_file.hpp"

#include "base/error.hpp"

#include <dlfcn.h>
#include <sndfile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <vector>

namespace ghost::audio {
namespace {

/// libsndfile brings seven codec libraries, which a show without sound should not wait for.
struct Library {
    template <typename Function>
    Function* find(const char* name) const {
        if (handle == nullptr) {
            fail("cannot read sound files: {}", dlerror()); // NOLINT(concurrency-mt-unsafe): glibc's is per thread
        }
        return reinterpret_cast<Function*>(dlsym(handle, name));
    }

    void* handle = dlopen("libsndfile.so.1", RTLD_NOW);
    decltype(sf_open)* open = find<decltype(sf_open)>("sf_open");
    decltype(sf_close)* close = find<decltype(sf_close)>("sf_close");
    decltype(sf_seek)* seek = find<decltype(sf_seek)>("sf_seek");
    decltype(sf_readf_float)* read = find<decltype(sf_readf_float)>("sf_readf_float");
    decltype(sf_command)* command = find<decltype(sf_command)>("sf_command");
    decltype(sf_error)* error = find<decltype(sf_error)>("sf_error");
    decltype(sf_strerror)* reason = find<decltype(sf_strerror)>("sf_strerror");
    decltype(sf_get_chunk_iterator)* find_chunk = find<decltype(sf_get_chunk_iterator)>("sf_get_chunk_iterator");
    decltype(sf_get_chunk_size)* chunk_size = find<decltype(sf_get_chunk_size)>("sf_get_chunk_size");
};

const Library& library() {
    static const Library loaded;
    return loaded;
}

bool is_mp3(int format) { return (format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG; }

} // namespace

SoundFile::SoundFile(std::filesystem::path file) : path_(std::move(file)) {
    if (std::error_code error; !std::filesystem::is_regular_file(path_, error)) {
        fail("cannot read {}: {}", path_.string(), error ? error.message() : "it is not a regular file");
    }
    SF_INFO info{};
    {
        static std::mutex opening; // Why an open failed is kept in a global.
        const std::scoped_lock lock(opening);
        file_ = {library().open(std::filesystem::absolute(path_).c_str(), SFM_READ, &info), library().close};
        if (!file_ && library().error(nullptr) == SF_ERR_SYSTEM) {
            fail("cannot read {}: {}", path_.string(), library().reason(nullptr));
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
        const SF_CHUNK_ITERATOR* found = library().find_chunk(file_.get(), &chunk);
        if (found != nullptr && library().chunk_size(found, &chunk) == 0 && chunk.datalen < unknown_size &&
            chunk.datalen > std::filesystem::file_size(path_)) {
            fail("{} is cut short: its header promises {} bytes of sound", path_.string(), chunk.datalen);
        }
    }
    std::array<char, 4096>
        log{}; // An Ogg file has no length in its header, and only this says that its end is missing.
    library().command(file_.get(), SFC_GET_LOG_INFO, log.data(), log.size());
    if (std::string_view(log.data()).contains("Last page lacks an end-of-stream bit")) {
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
    if (library().seek(file_.get(), next_, SEEK_SET) != next_) {
        fail_at(to, "is damaged or cut short");
    }
    std::vector<float> skipped((to - next_) * channels_);
    library().read(file_.get(), skipped.data(), to - next_);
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
    const std::int64_t end = begin + library().read(file_.get(), samples.data(), count);
    next_ = begin + count;
    // The length of an MP3 may be an estimate from its size, which counts its tags too.
    if (end != next_ && !(is_mp3(format_) && length_ - end < (length_ / 100) + (rate_ / 10))) {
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
