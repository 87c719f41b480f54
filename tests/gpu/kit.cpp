#include "kit.hpp"

#include "shaders/test_add_image.hpp"
#include "shaders/test_mix_words.hpp"

#include <algorithm>
#include <cstdlib>

namespace ghost::test {

// NOLINTBEGIN(concurrency-mt-unsafe): tests change variables only while they have no Gpu
Variable::Variable(const char* name, const char* value) : name_(name) {
    if (const char* before = std::getenv(name)) {
        before_ = before;
    }
    value != nullptr ? setenv(name, value, 1) : unsetenv(name);
}

Variable::~Variable() { before_ ? setenv(name_, before_->c_str(), 1) : unsetenv(name_); }

bool validating() {
    const char* value = std::getenv("GHOSTLIGHT_VALIDATE");
    return value != nullptr && std::string_view(value) == "1";
}
// NOLINTEND(concurrency-mt-unsafe)

gpu::ReadImage add(gpu::Gpu& gpu, gpu::Image from, gpu::Image to, float amount, gpu::Label label) {
    gpu::Pass pass = gpu.pass(label);
    const AddImage constants{pass.read(from), pass.write(to), {amount, amount, amount, amount}};
    pass.dispatch(gpu.pipeline(shaders::test_add_image), gpu::cover(gpu.spec(to).size, {8, 8}), constants);
    return constants.source;
}

gpu::Image chain(gpu::Gpu& gpu, gpu::Image from, int length) {
    for (int i = 0; i < length; ++i) {
        const gpu::Image to = gpu.transient_image(gpu.spec(from));
        add(gpu, from, to, 1);
        from = to;
    }
    return from;
}

void mix(gpu::Gpu& gpu, gpu::Buffer first, gpu::Buffer second, gpu::Buffer to, std::uint32_t count) {
    gpu::Pass pass = gpu.pass(any_label);
    pass.dispatch(gpu.pipeline(shaders::test_mix_words), {(count + 63) / 64},
                  MixWords{pass.read(first), pass.read(second), pass.write(to), count});
}

double total(const std::vector<gpu::Total>& totals, std::string_view label) {
    const auto found = std::ranges::find(totals, gpu::Label(label), &gpu::Total::label);
    return found != totals.end() ? found->amount : 0;
}

} // namespace ghost::test
