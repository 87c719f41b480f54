#pragma once

#include "base/error.hpp"

#include <dlfcn.h>

namespace ghost::audio {

/// A shared library that a show without sound should not wait for. It stays loaded.
class SharedLibrary {
public:
    /// Throws Error if it is missing.
    explicit SharedLibrary(const char* name) : handle_(dlopen(name, RTLD_NOW)) {
        if (handle_ == nullptr) {
            fail("sound needs a library: {}", dlerror()); // NOLINT(concurrency-mt-unsafe): glibc's is per thread
        }
    }

protected:
    void* find(const char* name) const { return dlsym(handle_, name); }

private:
    void* handle_;
};

} // namespace ghost::audio

/// In a class derived from SharedLibrary, a member that is the library's function of that name.
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define GHOST_IMPORT(function) decltype(&::function) function = reinterpret_cast<decltype(&::function)>(find(#function))
