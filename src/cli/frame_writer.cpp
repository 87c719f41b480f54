#include "cli/frame_writer.hpp"

#include "base/files.hpp"
#include "cli/commands.hpp"
#include "io/png.hpp"

#include <fmt/format.h>

#include <charconv>

namespace ghost::cli {

FrameWriter::FrameWriter(std::string_view pattern, std::int64_t frames) {
    for (std::size_t at = 0; at < pattern.size(); ++at) {
        const std::size_t end = pattern.find_first_not_of("0123456789", at + 1);
        if (pattern[at] == '%' && !digits_ && end - at <= 3 && pattern[end] == 'd') {
            std::from_chars(&pattern[at + 1], &pattern[end], digits_.emplace(0));
            at = end;
        } else {
            (digits_ ? after_ : before_) += pattern[at];
            at += pattern.substr(at).starts_with("%%") ? 1 : 0;
        }
    }
    const std::string extension = file_for(0).extension();
    if (extension != ".png" && extension != ".PNG") {
        throw Misuse("the name given to --out must end in .png, .mp4 or .mov");
    }
    if (!digits_ && frames > 1) {
        throw Misuse("--out needs a place for the frame's number, as in frame_%04d.png");
    }
}

std::filesystem::path FrameWriter::file_for(std::int64_t frame) const {
    return digits_ ? fmt::format("{}{:0{}}{}", before_, frame, *digits_, after_) : before_;
}

Clock::duration FrameWriter::add(engine::Engine& engine, gpu::Image picture, std::int64_t frame, bool changed) {
    const Clock::time_point start = Clock::now();
    wait(core_count() + 1);
    const Clock::duration waited = Clock::now() - start;

    std::packaged_task<std::string()> encode;
    if (changed || !latest_.valid()) {
        encode = std::packaged_task<std::string()>([pixels = engine.gpu().read_back(picture),
                                                    size = engine.gpu().spec(picture).size,
                                                    alpha = engine.options().alpha == image::Alpha::straight] mutable {
            return io::encode_png(std::exchange(pixels, {}).wait(), size, alpha);
        });
        latest_ = encode.get_future();
    }
    std::packaged_task<void()> write([png = latest_, file = file_for(frame)] {
        std::error_code told_by_write;
        std::filesystem::create_directories(file.parent_path(), told_by_write);
        write_file(file, png.get(), Durability::crash);
    });
    writes_.push_back(write.get_future());
    jobs_.add([encode = std::move(encode), write = std::move(write)] mutable {
        if (encode.valid()) {
            encode();
        }
        write();
    });
    return waited;
}

void FrameWriter::wait(std::size_t unfinished) {
    while (writes_.size() > unfinished) {
        std::future<void> oldest = std::move(writes_.front());
        writes_.pop_front();
        oldest.get();
    }
}

void FrameWriter::finish() { wait(0); }

} // namespace ghost::cli
