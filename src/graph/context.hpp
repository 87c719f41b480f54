#pragma once

#include "graph/frame.hpp"
#include "graph/spread.hpp"

#include <memory>
#include <type_traits>

namespace ghost::nodes {
/// What the engine offers to nodes. The graph only passes it along.
struct Services;
} // namespace ghost::nodes

namespace ghost::graph {

struct NodeType;

/// What a node holds that is not state and can be made again: handles, loaded files, scratch memory.
using Local = std::unique_ptr<void, void (*)(void*)>;

/// All that a node's function may touch.
///
/// The function computes the outputs and the next state from the inputs and the state. It may be called many times
/// for one frame, and each call starts from the state with which the frame began. The next state takes effect only
/// if the frame ran, and only if the call did not throw. A node whose inputs and state stand still is not called.
struct Context {
    std::span<const View> inputs; ///< An input that is single holds exactly one element.
    std::span<Spread> outputs;
    const Frame* frame = nullptr; ///< A node that reads more of it than `delta` must be declared `every_frame`.
    nodes::Services* services = nullptr;
    Bytes* state_bytes = nullptr; ///< Empty at first. Pointer-free, because it is copied and compared as bytes.
    Local* local_object = nullptr;
    bool moving = false; ///< Whether the node is downstream of time, and so likely to change on most frames.
    bool held = false;   ///< The frame is being drawn again, so the call must have no effect outside the node.
    const NodeType* type = nullptr; ///< Says which pins there are, where a file declares them.
    std::uint64_t key = 0;          ///< From the node's path and type.

    /// The state as `count` values, zero at first. T must have no padding, which would hide that it stands still.
    template <typename T>
    std::span<T> states(std::size_t count) const {
        static_assert(std::is_trivially_copyable_v<T>);
        state_bytes->resize(count * sizeof(T));
        return {reinterpret_cast<T*>(state_bytes->data()), count};
    }

    template <typename T>
    T& state() const {
        return states<T>(1)[0];
    }

    /// The node's own T, made from `arguments` on first use. It outlives plans, and is destroyed on the frame thread.
    template <typename T, typename... Arguments>
    T& local(Arguments&&... arguments) const {
        if (!*local_object) {
            *local_object =
                Local(new T(std::forward<Arguments>(arguments)...), [](void* made) { delete static_cast<T*>(made); });
        }
        return *static_cast<T*>(local_object->get());
    }
};

} // namespace ghost::graph
