#include "nodes/scripts/plugins/call.hpp"

#include "base/error.hpp"
#include "graph/context.hpp"
#include "graph/element.hpp"
#include "nodes/scripts/plugins/canvas.hpp"
#include "nodes/services.hpp"

#include <ghostlight_plugin.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace ghost::nodes::plugins {
namespace {

using graph::Type;

constexpr std::size_t most_state_bytes = std::size_t{64} << 20;

const GhostlightNode& find_native(const Description& wanted) try {
    for (const Description& found : open_library(wanted.pins->file)) {
        if (found.name == wanted.name && found.pins->id == wanted.pins->id) {
            return *found.native;
        }
    }
    fail("its pins have changed since Ghostlight started");
} catch (const Error& error) {
    fail("plug-in {}: {}", wanted.pins->file, error.what());
}

/// What one node of the show holds.
struct Instance {
    explicit Instance(const Description& description)
        : native(find_native(description)), canvases(description.pins->outputs.size()) {}
    ~Instance() {
        if (local != nullptr && native.release != nullptr) {
            native.release(local);
        }
    }
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;

    const GhostlightNode& native;
    void* local = nullptr;
    std::vector<GhostlightInput> inputs;
    std::vector<std::unique_ptr<Canvas>> canvases; ///< For each output; null unless it has had pixels.
};

/// The host's side of a call.
struct Call : GhostlightCall {
    graph::Context& context;
    Instance& instance;
    std::uint64_t painted = 0; ///< A bit for each output.
    std::string error;

    /// An exception must not pass through the plug-in.
    template <auto Member, typename... Arguments>
    static auto serve(GhostlightCall* call, Arguments... arguments) noexcept {
        Call& self = static_cast<Call&>(*call);
        try {
            return (self.*Member)(arguments...);
        } catch (const std::exception& failure) {
            self.error = failure.what();
            return decltype((self.*Member)(arguments...))();
        }
    }

    /// `kind` is string, image, or number for all the others.
    graph::Spread& output(std::uint32_t index, Type kind) const {
        const auto& pins = context.type->outputs;
        if (index >= pins.size()) {
            fail("the plug-in asked for output {}, and there are {}", index, pins.size());
        }
        if ((pins[index].type < Type::string ? Type::number : pins[index].type) != kind) {
            fail("the plug-in took the {} \"{}\" for a {} output", name(pins[index].type), pins[index].name,
                 name(kind));
        }
        return context.outputs[index];
    }

    void* give_state(std::size_t size) const {
        if (size > most_state_bytes) {
            fail("a state of {} bytes is over the limit of {} MB", size, most_state_bytes >> 20);
        }
        context.state_bytes->reserve(1); // So that an empty one is not taken for a failure.
        return context.states<std::byte>(size).data();
    }

    double* give_numbers(std::uint32_t index, std::size_t count) const {
        graph::Spread& spread = output(index, Type::number);
        spread.resize(1); // Likewise.
        double* words = spread.resize(count);
        std::fill_n(words, count * spread.view().width, 0.0);
        return words;
    }

    int take_string(std::uint32_t index, const char* text, std::size_t size) const {
        output(index, Type::string).append({text, size});
        return 1;
    }

    std::uint8_t* give_pixels(std::uint32_t index, std::uint32_t width, std::uint32_t height) {
        output(index, Type::image);
        std::unique_ptr<Canvas>& canvas = instance.canvases[index];
        if (!canvas) {
            canvas = std::make_unique<Canvas>(context.services->images, context.moving);
        }
        painted |= std::uint64_t{1} << index;
        return reinterpret_cast<std::uint8_t*>(canvas->draft({width, height}));
    }

    /// Makes each output what its type promises to the nodes downstream.
    void finish() const {
        for (std::uint32_t index = 0; index < context.outputs.size(); ++index) {
            const graph::Pin& pin = context.type->outputs[index];
            graph::Spread& spread = context.outputs[index];
            const std::uint32_t count = spread.view().count;
            if (pin.single && pin.type != Type::image && count != 1) {
                fail("the plug-in gave {} elements on \"{}\", which carries one", count, pin.name);
            }
            if (pin.type != Type::number && graph::is_scalar(pin.type)) {
                for (double& number : std::span(spread.resize(count), count)) {
                    number = pin.type == Type::integer ? static_cast<double>(graph::to_integer(std::floor(number)))
                                                       : static_cast<double>(number != 0);
                }
            }
        }
        for (std::uint32_t index = 0; index < context.outputs.size(); ++index) {
            if (context.type->outputs[index].type == Type::image) {
                graph::Out<image::Wire>(context.outputs[index])
                    .push((painted >> index & 1) != 0 ? instance.canvases[index]->show() : image::Wire{});
            }
        }
    }
};

} // namespace

void call(const Description& description, graph::Context& context) {
    auto& instance = context.local<Instance>(description);
    instance.inputs.assign_range(context.inputs | std::views::transform([](const graph::View& view) {
                                     return GhostlightInput{view.words, view.text, view.count, view.width};
                                 }));
    const graph::Frame& frame = *context.frame;
    Call made{{.inputs = instance.inputs.data(),
               .clock = {frame.index, frame.seconds, frame.delta, frame.beat, frame.beat_delta, frame.tempo},
               .held = context.held ? 1U : 0U,
               .local = &instance.local,
               .state = Call::serve<&Call::give_state>,
               .numbers = Call::serve<&Call::give_numbers>,
               .string = Call::serve<&Call::take_string>,
               .pixels = Call::serve<&Call::give_pixels>},
              context,
              instance};
    const char* failure = instance.native.run(&made);
    if (!made.error.empty() || failure != nullptr) {
        const std::string_view message = made.error.empty() ? std::string_view(failure) : made.error;
        fail("{:.1000}", message.empty() ? "the plug-in failed, and gave no reason" : message);
    }
    made.finish();
}

} // namespace ghost::nodes::plugins
