#include "editor/ui/widgets.hpp"

#include <numbers>

namespace ghost::editor::ui {

void draw_icon(ImDrawList& list, Icon icon, ImVec2 center, float size, ImU32 color) {
    const float unit = size / 2; // Shapes go from -1 to 1.
    const float weight = std::max(size / 8, 1.2F);
    const auto at = [&](float x, float y) { return center + (ImVec2(x, y) * unit); };
    const auto stroke = [&](std::initializer_list<ImVec2> points, ImDrawFlags flags = 0) {
        for (const ImVec2 point : points) {
            list.PathLineTo(at(point.x, point.y));
        }
        list.PathStroke(color, weight, flags);
    };
    const auto block = [&](ImVec2 low, ImVec2 high) {
        list.AddRectFilled(at(low.x, low.y), at(high.x, high.y), color, unit / 6);
    };
    switch (icon) {
    case Icon::play:
        return list.AddTriangleFilled(at(-0.6F, -0.85F), at(0.85F, 0), at(-0.6F, 0.85F), color);
    case Icon::pause:
        block({-0.7F, -0.8F}, {-0.2F, 0.8F});
        return block({0.2F, -0.8F}, {0.7F, 0.8F});
    case Icon::step:
        list.AddTriangleFilled(at(-0.8F, -0.75F), at(0.35F, 0), at(-0.8F, 0.75F), color);
        return block({0.45F, -0.75F}, {0.8F, 0.75F});
    case Icon::stop:
        return block({-0.7F, -0.7F}, {0.7F, 0.7F});
    case Icon::lock:
    case Icon::unlock:
        block({-0.75F, -0.1F}, {0.75F, 0.95F});
        list.PathLineTo(at(-0.45F, 0));
        list.PathArcTo(at(0, -0.5F), unit * 0.45F, std::numbers::pi_v<float>,
                       std::numbers::pi_v<float> * (icon == Icon::lock ? 2 : 1.8F));
        return icon == Icon::lock ? stroke({{0.45F, 0}}) : stroke({});
    case Icon::plus:
        stroke({{-0.8F, 0}, {0.8F, 0}});
        return stroke({{0, -0.8F}, {0, 0.8F}});
    case Icon::cross:
        stroke({{-0.6F, -0.6F}, {0.6F, 0.6F}});
        return stroke({{0.6F, -0.6F}, {-0.6F, 0.6F}});
    case Icon::more:
        for (const float y : {-0.7F, 0.0F, 0.7F}) {
            list.AddCircleFilled(at(0, y), weight, color);
        }
        return;
    case Icon::folder:
        return stroke({{-1, -0.75F}, {-0.3F, -0.75F}, {0, -0.4F}, {1, -0.4F}, {1, 0.75F}, {-1, 0.75F}},
                      ImDrawFlags_Closed);
    case Icon::file:
        return stroke({{-0.7F, -0.9F}, {0.2F, -0.9F}, {0.7F, -0.4F}, {0.7F, 0.9F}, {-0.7F, 0.9F}}, ImDrawFlags_Closed);
    case Icon::expand:
        stroke({{0.1F, -0.8F}, {0.8F, -0.8F}, {0.8F, -0.1F}});
        return stroke({{-0.1F, 0.8F}, {-0.8F, 0.8F}, {-0.8F, 0.1F}});
    case Icon::shrink:
        stroke({{0.2F, -0.9F}, {0.2F, -0.2F}, {0.9F, -0.2F}});
        return stroke({{-0.2F, 0.9F}, {-0.2F, 0.2F}, {-0.9F, 0.2F}});
    case Icon::right:
        return stroke({{-0.3F, -0.6F}, {0.3F, 0}, {-0.3F, 0.6F}});
    case Icon::down:
        return stroke({{-0.6F, -0.3F}, {0, 0.3F}, {0.6F, -0.3F}});
    case Icon::pin:
        list.AddCircleFilled(at(0, -0.4F), unit * 0.55F, color);
        return stroke({{0, 0}, {0, 1}});
    case Icon::fit:
        for (const ImVec2 corner : {ImVec2(-1, -1), ImVec2(1, -1), ImVec2(1, 1), ImVec2(-1, 1)}) {
            stroke({corner * ImVec2(0.85F, 0.3F), corner * 0.85F, corner * ImVec2(0.3F, 0.85F)});
        }
        return;
    case Icon::code:
        stroke({{-0.35F, -0.65F}, {-1, 0}, {-0.35F, 0.65F}});
        return stroke({{0.35F, -0.65F}, {1, 0}, {0.35F, 0.65F}});
    }
}

void draw_lamp(ImDrawList& list, ImVec2 center, float radius) {
    for (const float reach : {2.2F, 1.9F, 1.6F, 1.3F}) {
        list.AddCircleFilled(center, radius * reach, theme::faded(theme::accent, 0.09F), 32);
    }
    list.AddCircleFilled(center, radius, theme::accent, 24);
    list.AddCircleFilled(center, radius * 0.55F, theme::rgb(0xfff1d0), 24);
}

} // namespace ghost::editor::ui
