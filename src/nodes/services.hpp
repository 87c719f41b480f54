#pragma once

namespace ghost::audio {
class Sounds;
} // namespace ghost::audio

namespace ghost::control {
class Service;
} // namespace ghost::control

namespace ghost::graph {
class PinRequests;
} // namespace ghost::graph

namespace ghost::image {
class Compositor;
namespace text {
class Typesetter;
} // namespace text
} // namespace ghost::image

namespace ghost::io {
class Assets;
} // namespace ghost::io

namespace ghost::physics {
class World;
} // namespace ghost::physics

namespace ghost::scene {
class World;
} // namespace ghost::scene

namespace ghost::video {
class Media;
} // namespace ghost::video

namespace ghost::nodes {

class Shaders;

/// What the engine offers to nodes. Each part outlives every node.
struct Services {
    image::Compositor& images;
    io::Assets& assets;
    /// The frame has to be the same on every run, so it must not look at the time of day.
    bool exact = false;
    /// The frame must not wait, so a node shows its old file while a new one goes up to the GPU a slice at a time.
    bool hurried = false;
    /// Set by a node that does, to be run again on the next frame.
    bool uploading = false;
    video::Media* media = nullptr;
    Shaders* shaders = nullptr;
    image::text::Typesetter* text = nullptr;
    scene::World* world = nullptr;
    physics::World* physics = nullptr;
    graph::PinRequests* pins = nullptr;  ///< For nodes/follower.hpp.
    control::Service* control = nullptr; ///< Keys, the mouse, MIDI and OSC.
    audio::Sounds* sounds = nullptr;
};

} // namespace ghost::nodes
