#pragma once

namespace ghost::nodes::values {

#ifdef __x86_64__
[[gnu::target("avx2"), gnu::flatten]] void run_with_avx2(auto work) { work(); }
#endif

/// Runs `work`, with all that it calls inlined, on the widest vectors that the processor has. The bits are the same.
void run_wide(auto work) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        run_with_avx2(work);
        return;
    }
#endif
    work();
}

} // namespace ghost::nodes::values
