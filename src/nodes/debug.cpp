#include "base/error.hpp"
#include "base/time.hpp"
#include "graph/declare.hpp"
#include "image/load/load.hpp"
#include "image/stage.hpp"
#include "nodes/registry.hpp"
#include "nodes/services.hpp"

#include <csignal>
#include <thread>

namespace ghost::nodes {
namespace {

using namespace graph;
using namespace graph::pin;

enum class Fault : std::uint8_t { none, thrown, crash, hang, slow };
constexpr auto fault_names = std::to_array<std::string_view>({"none", "throw", "crash", "hang", "slow"});

void cause(Fault fault, double ms) {
    const Clock::time_point start = Clock::now();
    switch (fault) {
    case Fault::none:
        break;
    case Fault::thrown:
        fail("debug.fault was set to throw");
    case Fault::crash:
        std::raise(SIGSEGV);
        break;
    case Fault::hang:
        while (true) {
            std::this_thread::sleep_for(std::chrono::hours(1));
        }
    case Fault::slow:
        while (milliseconds(Clock::now() - start) < ms) { // Busy, as a costly node is.
        }
        break;
    }
}

struct LoadStage {
    explicit LoadStage(const Context& context) : stage(context.services->images, true) {}

    ghost::image::Load load;
    ghost::image::Stage stage;
};

} // namespace

void add_debug(Registry& registry) {
    registry.add(node("debug.fault",
                      "Passes its input on, or fails as asked, to rehearse failures. Runs on every frame.",
                      {number("x").may_be_empty(), choice("mode", fault_names),
                       number("ms", 50).range(0, 100).doc("How long \"slow\" takes")},
                      {number("out")},
                      [](In<double> x, Fault fault, double ms, Out<double> out) {
                          cause(fault, ms);
                          out.spread().append(x.view(), 0, x.size());
                      })
                     .every_frame());
    registry.add(node("debug.gpu_load",
                      "Passes an image on after some GPU work, to rehearse an overload. Runs on every frame.",
                      {pin::image("image"),
                       number("ms", 10).range(0, 100).doc("At full size. All loads together stop at 400 a frame")},
                      {pin::image("out")},
                      [](Context& context, ghost::image::Wire input, double ms) {
                          auto& local = context.local<LoadStage>(context);
                          local.load.ms = ms;
                          return local.stage.paint(local.load, {&input, 1});
                      })
                     .every_frame());
}

} // namespace ghost::nodes
