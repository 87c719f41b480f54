#include "base/descriptor.hpp"
#include "base/error.hpp"
#include "engine/journal/folder.hpp"
#include "engine/journal/writer.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

namespace ghost::engine::journal {
namespace {

namespace fs = std::filesystem;

/// The least time between syncs, so that a dragged slider does not wear the disk.
constexpr auto sync_interval = std::chrono::milliseconds(50);

[[noreturn]] void fail_to_write() { fail_errno("cannot write a journal in {}", folder().string()); }

void make_folder() {
    std::error_code error;
    fs::create_directories(folder().parent_path(), error);
    if (mkdir(folder().c_str(), S_IRWXU) != 0 && errno != EEXIST) {
        errno = error ? error.value() : errno;
        fail_to_write();
    }
}

/// Private to the user, and locked.
std::shared_ptr<std::FILE> create(const fs::path& path) {
    const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    std::FILE* opened = descriptor < 0 ? nullptr : fdopen(descriptor, "w");
    if (opened == nullptr) {
        fail_to_write();
    }
    std::shared_ptr<std::FILE> file(opened, [](std::FILE* closing) { std::fclose(closing); });
    if (std::setvbuf(opened, nullptr, _IONBF, 0) != 0 || flock(descriptor, LOCK_EX) != 0) {
        fail_to_write();
    }
    return file;
}

void write(std::FILE* file, std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), file) != bytes.size()) {
        fail_to_write();
    }
}

void sync_file(std::FILE* file) {
    if (fdatasync(fileno(file)) != 0) {
        fail_to_write();
    }
}

void sync_folder() {
    for (const fs::path& each : {folder(), folder().parent_path()}) { // The first may be new.
        fsync(Descriptor(open(each.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)).get());
    }
}

} // namespace

Writer::~Writer() {
    writing_.wait();
    syncing_.wait();
}

void Writer::attempt(std::move_only_function<void()> work) {
    try {
        work();
    } catch (const std::exception& error) {
        set_error(error.what());
    }
}

void Writer::queue(std::move_only_function<void()> work) {
    ++queued_;
    writing_.add([this, work = std::move(work)] mutable {
        attempt(std::move(work));
        ++done_;
        wake_();
    });
}

std::string Writer::error() const {
    const std::scoped_lock lock(mutex_);
    return error_;
}

void Writer::set_error(std::string error) {
    const std::scoped_lock lock(mutex_);
    error_ = std::move(error);
    wake_();
}

void Writer::start(Start start) {
    queue([this, start = std::move(start)] mutable { write_start(std::move(start)); });
}

void Writer::write_start(Start start) {
    Encoder encoder;
    std::string bytes = encoder.begin(start.show.native(), start.base);
    if (start.now) {
        start.patches = {start.now(std::move(start.base))};
    }
    for (const std::string& patch : start.patches) {
        encoder.add_patch(bytes, patch);
    }
    make_folder();
    const bool first = !file_;
    const bool replaces = !first || !superseded_.empty();
    name_ = first ? new_name(start.show) : name_;
    const fs::path draft = path_of(name_, draft_suffix);
    std::shared_ptr<std::FILE> file = create(draft);
    try {
        write(file.get(), bytes);
        if (replaces) {
            sync_file(file.get());
        }
        fs::rename(draft, path_of(name_, interrupted_suffix));
    } catch (...) {
        unlink(draft.c_str());
        throw;
    }
    file_ = std::move(file);
    encoder_ = encoder;
    start_bytes_ = bytes.size();
    set_error("");
    sync_soon();
    if (replaces) {
        sync_folder();
        erase_superseded();
    }
    if (first) {
        syncing_.add([this, show = std::move(start.show)] {
            attempt([&] {
                tidy(show);
                sync_folder();
            });
        });
    }
}

void Writer::append(std::vector<std::string> patches) {
    queue([this, patches = std::move(patches)] {
        if (file_ && error().empty()) { // Nothing after a gap could be applied.
            std::string bytes;
            for (const std::string& patch : patches) {
                encoder_.add_patch(bytes, patch);
            }
            write(file_.get(), bytes);
            sync_soon();
        }
    });
}

void Writer::sync_soon() {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(unsynced_, file_)) {
        return;
    }
    syncing_.add([this] {
        std::unique_lock taking(mutex_);
        const std::shared_ptr<std::FILE> file = std::exchange(unsynced_, nullptr);
        taking.unlock();
        attempt([&] { sync_file(file.get()); });
        std::this_thread::sleep_for(sync_interval);
    });
}

void Writer::supersede(std::string name) {
    queue([this, name = std::move(name)] { superseded_.push_back(name); });
}

void Writer::erase_superseded() {
    for (const std::string& name : std::exchange(superseded_, {})) {
        erase(name);
    }
}

void Writer::remove() {
    queue([this] {
        set_error("");
        const std::shared_ptr<std::FILE> locked = std::exchange(file_, nullptr);
        if (locked) {
            erase(name_);
        }
        erase_superseded();
        syncing_.add([this] { attempt(sync_folder); });
    });
}

void Writer::set_aside() {
    queue([this] {
        if (file_) {
            journal::set_aside(name_);
            syncing_.add([this] { attempt(sync_folder); });
        }
    });
}

} // namespace ghost::engine::journal
