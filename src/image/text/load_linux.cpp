#include "base/error.hpp"
#include "base/files.hpp"
#include "image/text/typesetter.hpp"

#include <dlfcn.h>

namespace ghost::image::text {

std::unique_ptr<Foundry> open_foundry() {
    const std::filesystem::path root = program_file().parent_path().parent_path();
    void* module = dlopen((root / "lib/ghostlight/libghostlight-text.so").c_str(), RTLD_NOW | RTLD_LOCAL);
    void* open = module != nullptr ? dlsym(module, "ghostlight_text_foundry") : nullptr;
    if (open == nullptr) {
        fail("cannot load the text module: {}", dlerror()); // NOLINT(concurrency-mt-unsafe): per thread
    }
    return std::unique_ptr<Foundry>(
        reinterpret_cast<decltype(ghostlight_text_foundry)*>(open)((root / "share/ghostlight/fonts").c_str()));
}

} // namespace ghost::image::text
