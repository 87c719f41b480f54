#include "base/error.hpp"
#include "base/files.hpp"
#include "physics/jolt/machine.hpp"

#include <dlfcn.h>

namespace ghost::physics::jolt {

std::unique_ptr<Machine> open_machine(const Capacity& capacity) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi")) {
        fail("Jolt needs a processor with AVX2");
    }
    const std::filesystem::path file = program_file().parent_path() / "../lib/ghostlight/libghostlight-jolt.so";
    void* module = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* open = module != nullptr ? dlsym(module, "ghostlight_jolt_machine") : nullptr;
    if (open == nullptr) {
        fail("cannot load the Jolt module: {}", dlerror()); // NOLINT(concurrency-mt-unsafe): per thread
    }
    return std::unique_ptr<Machine>(reinterpret_cast<decltype(ghostlight_jolt_machine)*>(open)(&capacity));
}

} // namespace ghost::physics::jolt
