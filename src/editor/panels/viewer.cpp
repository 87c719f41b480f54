#include "editor/panels/elements.hpp"

#include <fmt/format.h>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <imgui_internal.h>

#include <algorithm>

namespace ghost::editor {
namespace {

using namespace std::chrono_literals;
using Vector = glm::dvec3;

Vector vector_of(Value list) {
    return {list.at(0).number(list.number()), list.at(1).number(list.number()), list.at(2).number(list.number())};
}

std::string spell_vector(Vector v) {
    v = glm::round(v * 1000.0) / 1000.0;
    return spell(std::array{v.x, v.y, v.z});
}

/// Where a point of the world is in the picture, by a camera as `scene_view` gives it. Nothing if it is behind that.
std::optional<ImVec2> project(Value camera, Box picture, Vector point) {
    const Vector away = point - vector_of(camera["position"]);
    const double depth = glm::dot(away, vector_of(camera["ahead"]));
    const double heights =
        2 * camera["slope"].number() * (camera["orthographic"].flag() ? camera["distance"].number() : depth);
    if (depth < 1e-4) {
        return std::nullopt;
    }
    const double x = (glm::dot(away, vector_of(camera["right"])) / heights) - camera["shift"].at(0).number();
    const double y = (glm::dot(away, vector_of(camera["up"])) / heights) - camera["shift"].at(1).number();
    return picture.center() + (ImVec2(static_cast<float>(x), static_cast<float>(-y)) * picture.size().y);
}

/// A camera of the viewer's own, which the show knows nothing of.
struct Orbit {
    Vector position;
    Vector target;

    void turn(ImVec2 by) {
        const Vector away = position - target;
        const double distance = std::max(glm::length(away), 1e-3);
        const double yaw = std::atan2(away.x, away.z) - by.x;
        const double pitch = std::clamp(std::asin(away.y / distance) + by.y, -1.55, 1.55);
        position = target + (distance *
                             Vector(std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)));
    }
    std::string json() const {
        return spell(std::array{position.x, position.y, position.z, target.x, target.y, target.z});
    }
};

class Viewer : public Panel {
public:
    void draw(Desk& desk) override {
        const std::string scene = find_scene(desk);
        draw_tabs(desk, !scene.empty());
        const Box area = ui::free_box();
        const bool in_3d = mode_ == Mode::scene && !scene.empty();
        if (std::exchange(scene_, scene) != scene) {
            orbit_.reset();
        }
        std::string node = in_3d ? scene : desk.viewed;
        if (const Node* current = desk.graph().current();
            mode_ == Mode::selection && current != nullptr && current->pictured) {
            node = desk.path_of(current->source(0));
        }
        ImGui::SetNextItemAllowOverlap();
        ImGui::InvisibleButton("picture", ImMax(area.size(), {1, 1}), ImGuiButtonFlags_MouseButtonMask_);
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.AddRectFilled(area.low, area.high, theme::well, px(4));
        const Box frame = ui::fit(area, shape_);
        const auto side = static_cast<std::uint32_t>(
            std::clamp(std::ceil(std::max(frame.size().x, frame.size().y) / 64) * 64, 64.0F, 1280.0F));
        if (in_3d && !orbit_ && !is_render_) {
            orbit_ = {{3, 2, 5}, {0, 0, 0}};
        }
        const Live::Picture& picture = desk.live.view(node, side, in_3d && orbit_ ? orbit_->json() : "");
        if (picture.full.area() == 0 || !picture.error.empty()) {
            const bool no_output = node.empty() && desk.client.show().document.settings().output.empty();
            ui::draw_text(list, ImGui::GetFont(), ImGui::GetFontSize(), {area.low.x, area.center().y}, area.size().x,
                          no_output ? "The show has no output yet" : (picture.error.empty() ? "" : "No picture"),
                          theme::faint, 0.5F);
            return;
        }
        shape_ = {static_cast<float>(picture.full.width), static_cast<float>(picture.full.height)};
        const Box box = ui::fit(area, shape_);
        list.AddImage(picture.texture.id(), box.low, box.high);
        ui::mark("picture", "viewer", box);
        size_ = fmt::format("{} × {}", picture.full.width, picture.full.height);
        if (in_3d) {
            draw_scene(desk, box, area);
        }
    }

private:
    enum class Mode : std::uint8_t { output, selection, scene };

    /// The render that is selected, or else the one that was shown, or the level's last; or an object by itself.
    std::string find_scene(Desk& desk) {
        const Graph& graph = desk.graph();
        const auto renders = [](const Node* node) { return node != nullptr && node->type->name == "scene.render"; };
        const Node* node = graph.current();
        if (const std::string& prefix = desk.client.level().prefix; !renders(node)) {
            node = scene_.starts_with(prefix) ? graph.find(scene_.substr(prefix.size())) : nullptr;
        }
        if (!renders(node) && std::exchange(searched_, desk.client.epoch()) != desk.client.epoch()) {
            const auto last = std::ranges::find_last_if(graph.nodes, [&](const Node& each) { return renders(&each); });
            node = last.empty() ? nullptr : &last.front();
        }
        is_render_ = renders(node);
        node = is_render_ ? node : graph.current();
        return is_render_ || (node != nullptr && node->output_on_header && node->type->outputs[0].type == Type::object)
                   ? desk.path_of(node->name)
                   : "";
    }

    void draw_tabs(Desk& desk, bool has_scene) {
        if (std::exchange(viewed_, desk.viewed) != desk.viewed) {
            mode_ = Mode::output;
        }
        if (ui::tab("Output", mode_ == Mode::output && desk.viewed.empty())) {
            mode_ = Mode::output;
            desk.viewed.clear();
        }
        ImGui::SameLine(0, 0);
        mode_ = ui::tab("Selection", mode_ == Mode::selection) ? Mode::selection : mode_;
        if (has_scene) {
            ImGui::SameLine(0, 0);
            mode_ = ui::tab("3D", mode_ == Mode::scene) ? Mode::scene : mode_;
        }
        if (!desk.viewed.empty()) {
            ImGui::SameLine(0, 0);
            const ui::Id id("viewed");
            mode_ = ui::tab(desk.viewed, mode_ == Mode::output) ? Mode::output : mode_;
        }
        const float button = ImGui::GetFrameHeight();
        if (ImGui::GetWindowPos().x + ImGui::GetWindowWidth() - ui::item_box().high.x >
            ui::width_of(size_) + button + px(36)) {
            ui::align_right(ui::width_of(size_) + button + px(6));
            ui::label(size_, theme::faint);
        }
        ui::align_right(button);
        if (ui::icon_button("enlarge the viewer", desk.viewer_is_large ? ui::Icon::shrink : ui::Icon::expand,
                            "Change places with the canvas (Ctrl+E)")) {
            desk.viewer_is_large = !desk.viewer_is_large;
        }
        ImGui::Dummy({0, 0});
    }

    void draw_scene(Desk& desk, Box picture, Box area) {
        const Node* selected = desk.graph().current();
        element_ = selected != nullptr && selected->name == picked_ ? element_ : 0;
        const std::string sight =
            fmt::format(R"("node":{},"camera":{})", quote(scene_), orbit_ ? orbit_->json() : "null");
        const Value view =
            desk.live.poll("scene", "scene_view",
                           fmt::format(R"({{{},"object":{},"element":{}}})", sight,
                                       selected != nullptr ? quote(desk.path_of(selected->name)) : "null", element_),
                           33ms);
        const Value camera = view["camera"];
        if (!camera) {
            return;
        }
        const bool on_handle =
            selected != nullptr && view["object"] && draw_handles(desk, *selected, camera, view["object"], picture);
        const ImGuiIO& io = ImGui::GetIO();
        const bool dragging = ImGui::IsItemActive() && !on_handle &&
                              (ImGui::IsMouseDragging(0) || ImGui::IsMouseDragging(1) || ImGui::IsMouseDragging(2));
        const float wheel = ImGui::IsItemHovered() ? io.MouseWheel : 0;
        if (dragging || wheel != 0) {
            const Vector position = vector_of(camera["position"]);
            Orbit& orbit =
                orbit_
                    ? *orbit_
                    : orbit_.emplace(position, position + (vector_of(camera["ahead"]) * camera["distance"].number()));
            const ImVec2 pull = dragging ? io.MouseDelta / picture.size().y : ImVec2();
            const double distance = glm::length(orbit.position - orbit.target);
            if (io.MouseDown[0] && !io.KeyShift) {
                orbit.turn(pull * 3);
            } else {
                const Vector shift =
                    ((vector_of(camera["up"]) * double{pull.y}) - (vector_of(camera["right"]) * double{pull.x})) *
                    (2 * camera["slope"].number() * distance);
                orbit = {orbit.position + shift, orbit.target + shift};
            }
            orbit.position = orbit.target + (glm::normalize(orbit.position - orbit.target) *
                                             std::clamp(distance * std::pow(0.88, wheel), 0.02, 1e5));
        } else if (ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(0) && !on_handle &&
                   io.MouseDragMaxDistanceSqr[0] < 16) {
            const ImVec2 at = (io.MousePos - picture.low) / picture.size();
            desk.client.send("scene_pick",
                             fmt::format(R"({{{},"at":[{},{}],"aspect":{}}})", sight, at.x, at.y, shape_.x / shape_.y),
                             [this, &desk](Value reply) { select(desk, reply["hit"]); });
        }
        ui::tooltip("Click to select. Drag to orbit, drag with the right button to pan, and scroll to move closer");
        draw_camera_buttons(desk, camera["node"].string(), area);
    }

    void select(Desk& desk, Value hit) {
        const std::string path = hit["node"].string();
        const std::string& prefix = desk.client.level().prefix;
        const std::string rest = path.starts_with(prefix) ? path.substr(prefix.size()) : "";
        picked_ = desk.graph().find(rest) != nullptr ? rest : rest.substr(0, rest.find('/'));
        element_ = picked_ == rest ? static_cast<std::size_t>(hit["element"].number()) : 0;
        desk.graph().select(picked_);
        desk.client.touch();
    }

    void draw_camera_buttons(Desk& desk, const std::string& path, Box area) {
        if (!orbit_ || !is_render_) {
            return;
        }
        const Orbit orbit = *orbit_;
        ImGui::SetCursorScreenPos({area.low.x + px(6), area.high.y - ImGui::GetFrameHeight() - px(6)});
        if (ui::button("Show's camera")) {
            orbit_.reset();
        }
        ui::tooltip("This view is the editor's own. Go back to what the audience sees");
        const std::string& prefix = desk.client.level().prefix;
        if (const Node* camera = path.starts_with(prefix) ? desk.graph().find(path.substr(prefix.size())) : nullptr) {
            const bool driven = !desk.graph().sources(*camera, "position").empty() ||
                                !desk.graph().sources(*camera, "target").empty() ||
                                desk.graph().input(*camera, "transform") != nullptr;
            ImGui::SameLine();
            ImGui::BeginDisabled(driven || desk.client.locked);
            if (ui::button("Move it here")) {
                desk.edit(Patch()
                              .add(input_path(camera->name, "position"), spell_vector(orbit.position))
                              .add(input_path(camera->name, "target"), spell_vector(orbit.target)));
                orbit_.reset();
            }
            ui::tooltip(driven ? "The show's camera is moved by wires" : "Give the show's camera this view");
            ImGui::EndDisabled();
        }
    }

    /// Three arrows that move the object's `position`. Returns whether the mouse is theirs.
    bool draw_handles(Desk& desk, const Node& node, Value camera, Value object, Box picture) {
        constexpr std::array colors{theme::rgb(0xf0606a), theme::rgb(0x7fd060), theme::cool};
        const Vector origin = vector_of(object["position"]);
        const auto middle = project(camera, picture, origin);
        if (!middle) {
            return false;
        }
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.PushClipRect(picture.low, picture.high, true);
        const bool movable =
            node.type->input("position") && desk.graph().sources(node, "position").empty() && !desk.client.locked;
        const double reach = glm::distance(origin, vector_of(camera["position"])) * camera["slope"].number() * 2 *
                             px(64) / picture.size().y;
        for (int axis = 0; movable && axis < 3; ++axis) {
            const Vector along = vector_of(object["axes"].at(axis));
            const double units = reach / std::max(glm::length(along), 1e-9);
            const ImVec2 arrow = project(camera, picture, origin + (along * units)).value_or(*middle) - *middle;
            const float length = std::sqrt(ImLengthSqr(arrow));
            if (length < px(8)) { // It points at the camera.
                continue;
            }
            const ImVec2 mouse = ImGui::GetMousePos();
            const bool hot =
                drag_ ? drag_->axis == axis
                      : ImGui::IsItemHovered() &&
                            ImLengthSqr(ImLineClosestPoint(*middle + (arrow * 0.2F), *middle + (arrow * 1.15F), mouse) -
                                        mouse) < px(7) * px(7);
            if (hot && !drag_ && ImGui::IsItemActivated() && ImGui::IsMouseDown(0)) {
                drag_ = {axis, arrow * static_cast<float>(units / (length * length)), mouse,
                         elements_of({desk.graph().setting(node, "position")}, Type::vec3)};
            }
            const ImVec2 unit = arrow / length;
            const ImVec2 side = ImVec2(-unit.y, unit.x) * px(5);
            const ImU32 color = hot ? theme::accent : colors.at(axis);
            list.AddLine(*middle, *middle + arrow, theme::rgb(0, 110), px(4.5F));
            list.AddLine(*middle, *middle + arrow, color, px(2.2F));
            list.AddTriangleFilled(*middle + arrow - side, *middle + arrow + (unit * px(13)), *middle + arrow + side,
                                   color);
            ui::mark("handle", std::string(1, "xyz"[axis]), {*middle + arrow, *middle + arrow});
        }
        list.AddCircleFilled(*middle, px(5.5F), theme::rgb(0, 140));
        list.AddCircleFilled(*middle, px(4), theme::accent);
        list.PopClipRect();
        const bool taken = drag_.has_value();
        if (drag_ && !ImGui::IsMouseDown(0)) {
            drag_.reset();
        } else if (drag_ && ImGui::GetIO().MouseDelta != ImVec2() && !drag_->before.empty()) {
            std::vector<std::string> elements = elements_of({desk.graph().setting(node, "position")}, Type::vec3);
            elements.resize(std::max<std::size_t>(elements.size(), 1));
            std::string& moved = elements[element_ % elements.size()];
            Vector position = vector_of({drag_->before[element_ % drag_->before.size()]});
            position[drag_->axis] += ImDot(ImGui::GetMousePos() - drag_->from, drag_->units_a_pixel);
            moved = spell_vector(position);
            desk.set_input(node, "position", literal_of(elements, Type::vec3));
        }
        return taken;
    }

    struct Drag {
        int axis;
        ImVec2 units_a_pixel;
        ImVec2 from;
        std::vector<std::string> before;
    };

    Mode mode_ = Mode::output;
    std::string viewed_;
    std::string size_;
    ImVec2 shape_{16, 9};
    std::string scene_;
    bool is_render_ = false;
    std::uint64_t searched_ = 0; ///< The epoch in which the level was last searched for one.
    std::optional<Orbit> orbit_;
    std::string picked_;
    std::size_t element_ = 0;
    std::optional<Drag> drag_;
};

} // namespace

std::unique_ptr<Panel> make_viewer() { return std::make_unique<Viewer>(); }

} // namespace ghost::editor
