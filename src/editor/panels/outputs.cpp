#include "editor/desk.hpp"
#include "show/operation.hpp"

#include <fmt/format.h>
#include <glm/mat3x3.hpp>
#include <glm/matrix.hpp>
#include <imgui_internal.h>

#include <algorithm>

/// The venue's outputs: their settings, and handles for the corner pin, the mesh and the masks.
namespace ghost::editor {
namespace {

using namespace std::chrono_literals;
using Point = glm::dvec2;
using Points = std::vector<Point>;

Points points_of(Value list) {
    Points points;
    for (const Value point : list.items()) {
        points.emplace_back(point.at(0).number(), point.at(1).number());
    }
    return points;
}

std::string spell_points(const Points& points) {
    std::vector<std::string> spelled;
    for (const Point point : points) {
        spelled.push_back(spell(std::array{std::round(point.x * 1e5) / 1e5, std::round(point.y * 1e5) / 1e5}));
    }
    return list_of(spelled);
}

Points even_grid(int columns, int rows) {
    Points points;
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            points.emplace_back(column / (columns - 1.0), row / (rows - 1.0));
        }
    }
    return points;
}

/// Takes the unit square to four corners, clockwise from the top left: the matrix that takes three axes and their sum
/// to those corners, after the inverse of the one that takes them to the square's.
glm::dmat3 homography(const Points& corners) {
    const auto from_axes = [](const Points& to) {
        const glm::dmat3 three(glm::dvec3(to[0], 1), glm::dvec3(to[1], 1), glm::dvec3(to[2], 1));
        const glm::dvec3 weights = glm::inverse(three) * glm::dvec3(to[3], 1);
        return glm::dmat3(three[0] * weights.x, three[1] * weights.y, three[2] * weights.z);
    };
    return from_axes(corners) * glm::inverse(from_axes({{0, 0}, {1, 0}, {1, 1}, {0, 1}}));
}

Point mapped(const glm::dmat3& matrix, Point point) {
    const glm::dvec3 to = matrix * glm::dvec3(point, 1);
    return Point(to) / to.z;
}

class Outputs : public Panel {
public:
    void draw(Desk& desk) override {
        if (!desk.client.status()["venue"]) {
            draw_offer(desk);
            return;
        }
        if (std::exchange(heard_, desk.client.heard("venue_changed")) != desk.client.heard("venue_changed") ||
            venue_.empty()) {
            read(desk);
        }
        const auto outputs = Value{venue_}["value"]["outputs"].members();
        auto chosen = std::ranges::find(outputs, name_, &std::pair<std::string, Value>::first);
        chosen = chosen == outputs.end() ? outputs.begin() : chosen;
        name_ = chosen == outputs.end() ? "" : chosen->first;
        const Value status = desk.live.poll("outputs", "output_status", "{}", 1s);
        ImGui::BeginChild("settings", px(290, 0));
        draw_list(desk, outputs);
        if (chosen != outputs.end()) {
            const ui::Id id(name_);
            ImGui::BeginDisabled(desk.client.locked);
            draw_settings(desk, chosen->second, status);
            ImGui::EndDisabled();
        }
        ImGui::EndChild();
        ImGui::SameLine(0, px(14));
        ImGui::BeginChild("stage", {}, 0, ImGuiWindowFlags_NoScrollbar);
        if (chosen != outputs.end()) {
            draw_tools(desk, chosen->second);
            draw_stage(desk, chosen->second, status);
        } else {
            ui::placeholder("No outputs", "Add one for each projector or screen");
        }
        ImGui::EndChild();
    }

private:
    enum class Tool : std::uint8_t { corners, mesh, masks };

    static void draw_offer(Desk& desk) {
        ui::placeholder(
            "No venue",
            "A venue file holds what belongs to the room and not to the show: projectors, warps, blends and masks");
        const auto open = [&desk](const std::filesystem::path& file, bool create) {
            desk.later([&desk, file, create] {
                desk.client.command("venue_open",
                                    fmt::format(R"({{"file":{},"create":{}}})", quote(file.native()), create));
            });
        };
        const std::filesystem::path folder = desk.client.levels().front()->folder;
        ui::center(px(266));
        if (ui::button("Use venue.json", ui::Tone::primary, px(130, 0)) && desk.client.may_edit()) {
            std::error_code unknown;
            open(folder / "venue.json", !std::filesystem::exists(folder / "venue.json", unknown));
        }
        ui::tooltip("Beside the show. It is made if it is not there");
        ImGui::SameLine();
        if (ui::button("Open another…", ui::Tone::plain, px(130, 0)) && desk.client.may_edit()) {
            desk.picker.open({"Open a venue", folder, {".json"}, [open](const auto& file) { open(file, false); }});
        }
    }

    void read(Desk& desk) { venue_ = desk.client.link().ask("venue_get").json; }

    void edit(Desk& desk, const Patch& patch) {
        desk.later([this, &desk, patch, gesture = desk.gesture()] {
            if (desk.client.edit_venue(patch, gesture)) {
                read(desk);
            }
        });
    }
    std::string path(std::string_view key = "") const {
        return show::path_to("/outputs", name_) + (key.empty() ? "" : "/") + std::string(key);
    }
    void set(Desk& desk, std::string_view key, std::string_view json) { edit(desk, Patch().add(path(key), json)); }

    void draw_list(Desk& desk, std::span<const std::pair<std::string, Value>> outputs) {
        for (const auto& [name, output] : outputs) {
            if (ui::button(name, name == name_ ? ui::Tone::on : ui::Tone::plain)) {
                name_ = name;
                handle_.reset();
            }
            if (ui::item_box().high.x + px(90) < ImGui::GetWindowPos().x + ImGui::GetWindowWidth()) {
                ImGui::SameLine();
            }
        }
        if (ui::icon_button("add an output", ui::Icon::plus, "Add an output")) {
            Patch patch = Value{venue_}["value"]["outputs"] ? Patch() : Patch().add("/outputs", "{}");
            const std::string name = edits::free_name("output", [&](const std::string& wanted) {
                return std::ranges::contains(outputs, wanted, &std::pair<std::string, Value>::first);
            });
            edit(desk, patch.add(show::path_to("/outputs", name), "{}"));
            desk.later([this, name] { name_ = name; });
        }
    }

    void draw_settings(Desk& desk, Value output, Value status) {
        const float labels = 84;
        std::vector<std::string> displays{"A window"};
        for (const Value display : status["displays"].items()) {
            displays.push_back(display["connector"].string());
        }
        const Value display = output["display"];
        ui::property("display", labels);
        if (const auto choice = ui::choice_field(
                "display", displays,
                !display ? displays[0] : (display.is_string() ? display : display["connector"]).string())) {
            const Value chosen = status["displays"].at(*choice - 1);
            const std::string identity =
                chosen["edid"].string().empty()
                    ? quote(displays[*choice])
                    : fmt::format(R"({{"edid": {}, "connector": {}}})", chosen["edid"].text, chosen["connector"].text);
            edit(desk, *choice != 0 ? Patch().add(path("display"), identity)
                                    : (display ? Patch().remove(path("display")) : Patch()));
        }
        ui::property("slice", labels);
        std::vector<double> slice = output["slice"] ? output["slice"].numbers() : std::vector<double>{0, 0, 1, 1};
        const float width = (ImGui::GetContentRegionAvail().x - px(9)) / 4;
        for (std::size_t part = 0; part < slice.size(); ++part) {
            if (part != 0) {
                ImGui::SameLine(0, px(3));
            }
            ImGui::SetNextItemWidth(width);
            if (const auto next = ui::number_field(fmt::format("slice.{}", part), slice[part], {0, 1, true})) {
                slice[part] = *next;
                set(desk, "slice", spell(slice));
            }
            ui::tooltip("Left, top, width and height, as shares of the source");
        }
        ui::property("test card", labels);
        if (ui::toggle("test card", output["test_card"].flag())) {
            set(desk, "test_card", output["test_card"].flag() ? "false" : "true");
        }
        ui::section("Edge blend");
        for (const std::string_view key : {"left", "right", "top", "bottom", "gamma"}) {
            ui::property(key, labels);
            if (const auto next = ui::number_field(key, output["blend"][key].number(key == "gamma" ? 2.2 : 0),
                                                   key == "gamma" ? ui::Range{1, 3} : ui::Range{0, 0.5})) {
                edit(desk, (output["blend"] ? Patch() : Patch().add(path("blend"), "{}"))
                               .add(fmt::format("{}/{}", path("blend"), key), spell(*next)));
            }
        }
        ui::property("black lift", labels);
        if (const auto lift = ui::number_field("black lift", output["black_lift"].number(), {0, 0.2})) {
            set(desk, "black_lift", spell(*lift));
        }
        ImGui::Dummy(px(0, 4));
        if (ui::button("Remove this output")) {
            edit(desk, Patch().remove(path()));
        }
    }

    void draw_tools(Desk& desk, Value output) {
        for (const auto& [words, tool] :
             {std::pair("Corners", Tool::corners), std::pair("Mesh", Tool::mesh), std::pair("Masks", Tool::masks)}) {
            if (ui::button(words, tool_ == tool ? ui::Tone::on : ui::Tone::plain)) {
                tool_ = tool;
                handle_.reset();
            }
            ImGui::SameLine(0, tool == Tool::masks ? px(18) : px(3));
        }
        const char* key = tool_ == Tool::corners ? "corners" : (tool_ == Tool::mesh ? "mesh" : "masks");
        if (tool_ == Tool::mesh) {
            static const std::vector<std::string> sizes{"3 × 3", "4 × 4", "5 × 5", "7 × 7", "9 × 9", "17 × 17"};
            const Value mesh = output["mesh"];
            ImGui::SetNextItemWidth(px(96));
            if (const auto size = ui::choice_field(
                    "mesh", sizes,
                    mesh ? fmt::format("{} × {}", mesh["columns"].integer(3), mesh["rows"].integer(3)) : "None")) {
                set(desk, "mesh", fmt::format(R"({{"columns": {0}, "rows": {0}}})", std::stoi(sizes[*size])));
            }
            ui::tooltip("Another size starts from an even grid");
            ImGui::SameLine();
        } else if (tool_ == Tool::masks) {
            if (ui::button("+ Add a mask")) {
                edit(desk,
                     (output["masks"] ? Patch() : Patch().add(path("masks"), "[]"))
                         .add(path("masks/-"), R"({"points": [[0.4, 0.35], [0.6, 0.35], [0.6, 0.65], [0.4, 0.65]]})"));
            }
            ImGui::SameLine();
        }
        ImGui::BeginDisabled(!output[key]);
        if (ui::button(tool_ == Tool::corners ? "Reset" : "Remove")) {
            const bool one = tool_ == Tool::masks && handle_ && handle_->shape < output["masks"].items().size();
            edit(desk, Patch().remove(one ? fmt::format("{}/{}", path(key), handle_->shape) : path(key)));
            handle_.reset();
        }
        ImGui::EndDisabled();
        ImGui::SameLine(0, px(14));
        ui::label(tool_ == Tool::masks ? "Double-click to add a point after the chosen one"
                                       : "Arrow keys move the chosen handle by a pixel",
                  theme::faint);
    }

    /// Some points that are one value of the venue.
    struct Shape {
        std::string key;
        Points points;
        glm::dmat3 to_output{1};
    };
    struct Handle {
        std::size_t shape;
        std::size_t point;
    };

    void paint_picture(Desk& desk, Value output, Box screen, const std::function<Point(Point)>& warp) const {
        constexpr int cells = 24;
        const Live::Picture& picture = desk.live.thumbnail(output["source"].string(), 448);
        const std::vector<double> slice =
            output["slice"].items().size() == 4 ? output["slice"].numbers() : std::vector<double>{0, 0, 1, 1};
        ImDrawList& list = *ImGui::GetWindowDrawList();
        const auto place = [&](int x, int y) { return on(screen, warp(Point(x, y) / double{cells})); };
        const auto uv = [&](int x, int y) {
            return ImVec2(static_cast<float>(slice[0] + (slice[2] * x / cells)),
                          static_cast<float>(slice[1] + (slice[3] * y / cells)));
        };
        list.AddRectFilled(screen.low, screen.high, theme::rgb(0));
        list.PushClipRect(screen.low, screen.high, true);
        list.PushTexture(picture.texture.id());
        for (int cell = 0; picture.full.area() != 0 && cell < cells * cells; ++cell) {
            const int x = cell % cells;
            const int y = cell / cells;
            list.PrimReserve(6, 4);
            list.PrimQuadUV(place(x, y), place(x + 1, y), place(x + 1, y + 1), place(x, y + 1), uv(x, y), uv(x + 1, y),
                            uv(x + 1, y + 1), uv(x, y + 1), theme::rgb(0xffffff));
        }
        list.PopTexture();
        for (const Value mask : output["masks"].items()) {
            std::ranges::for_each(points_of(mask["points"]), [&](Point point) { list.PathLineTo(on(screen, point)); });
            list.PathFillConcave(theme::rgb(0, mask["invert"].flag() ? 0 : 215));
        }
        list.PopClipRect();
        list.AddRect(screen.low, screen.high, theme::hover);
    }

    static ImVec2 on(Box screen, Point point) {
        return screen.low + (ImVec2(static_cast<float>(point.x), static_cast<float>(point.y)) * screen.size());
    }

    void draw_stage(Desk& desk, Value output, Value status) {
        ImVec2 pixels(1920, 1080);
        for (const Value each : status["outputs"].items()) {
            pixels = each["name"].string() == name_ && each["size"].at(0).number() > 0
                         ? ImVec2(each["size"].at(0).real(), each["size"].at(1).real(1))
                         : pixels;
        }
        const Box area = ui::free_box();
        const Box screen =
            ui::fit({area.low + px(16, 12), ImMax(area.high - px(16, 12), area.low + px(40, 40))}, pixels);
        ImGui::InvisibleButton("stage", ImMax(area.size(), {1, 1}));
        ui::mark("stage", name_, screen);
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.AddRectFilled(area.low, area.high, theme::canvas, px(4));
        const Points corners = output["corners"].items().size() == 4 ? points_of(output["corners"])
                                                                     : Points{{0, 0}, {1, 0}, {1, 1}, {0, 1}};
        const glm::dmat3 pin = homography(corners);
        const Value mesh = output["mesh"];
        const int columns = std::max(mesh["columns"].integer(mesh ? 3 : 2), 2);
        const int rows = std::max(mesh["rows"].integer(mesh ? 3 : 2), 2);
        Points grid = points_of(mesh["points"]);
        grid = std::ssize(grid) == std::ptrdiff_t{columns} * rows ? grid : even_grid(columns, rows);
        paint_picture(desk, output, screen, [&](Point at) { // A smooth mesh is drawn here with straight cells.
            const Point cell = glm::min(glm::floor(at * Point(columns - 1, rows - 1)), Point(columns - 2, rows - 2));
            const Point share = (at * Point(columns - 1, rows - 1)) - cell;
            const Point* first = &grid[static_cast<std::size_t>((cell.y * columns) + cell.x)];
            return mapped(pin, glm::mix(glm::mix(first[0], first[1], share.x),
                                        glm::mix(first[columns], first[columns + 1], share.x), share.y));
        });
        std::vector<Shape> shapes;
        if (tool_ == Tool::corners || (tool_ == Tool::mesh && mesh)) {
            shapes.push_back(tool_ == Tool::corners ? Shape{"corners", corners} : Shape{"mesh/points", grid, pin});
        }
        for (const Value mask : tool_ == Tool::masks ? output["masks"].items() : std::vector<Value>()) {
            shapes.push_back({fmt::format("masks/{}/points", shapes.size()), points_of(mask["points"])});
        }
        take_input(desk, shapes, screen, pixels);
        for (std::size_t index = 0; index < shapes.size(); ++index) {
            paint_shape(shapes[index], index, screen, tool_ == Tool::mesh ? static_cast<std::size_t>(columns) : 0);
        }
    }

    /// With no `columns` it is a polygon.
    void paint_shape(const Shape& shape, std::size_t index, Box screen, std::size_t columns) const {
        ImDrawList& list = *ImGui::GetWindowDrawList();
        const std::size_t count = shape.points.size();
        const auto place = [&](std::size_t point) {
            return on(screen, mapped(shape.to_output, shape.points[point % count]));
        };
        for (std::size_t point = 0; point < count; ++point) {
            if (columns == 0 || (point + 1) % columns != 0) {
                list.AddLine(place(point), place(point + 1), theme::faded(theme::cool, 0.85F), px(1.2F));
            }
            if (columns != 0 && point + columns < count) {
                list.AddLine(place(point), place(point + columns), theme::faded(theme::cool, 0.85F), px(1.2F));
            }
        }
        for (std::size_t point = 0; point < count; ++point) {
            const float radius = px(count > 100 ? 3 : 5.5F);
            list.AddCircleFilled(place(point), radius + px(1.5F), theme::well, 16);
            list.AddCircleFilled(
                place(point), radius,
                handle_ && handle_->shape == index && handle_->point == point ? theme::accent : theme::text, 16);
            ui::mark("warp", fmt::format("{}.{}", index, point), {place(point), place(point)});
        }
    }

    void take_input(Desk& desk, std::vector<Shape>& shapes, Box screen, ImVec2 pixels) {
        const ImGuiIO& io = ImGui::GetIO();
        const auto place = [&](Handle handle) {
            return on(screen, mapped(shapes[handle.shape].to_output, shapes[handle.shape].points[handle.point]));
        };
        float nearest = px(14) * px(14);
        for (std::size_t shape = 0; ImGui::IsItemActivated() && shape < shapes.size(); ++shape) {
            for (std::size_t point = 0; point < shapes[shape].points.size(); ++point) {
                if (const float away = ImLengthSqr(place({shape, point}) - io.MousePos); away < nearest) {
                    nearest = away;
                    handle_ = {shape, point};
                    grip_ = place({shape, point}) - io.MousePos;
                }
            }
        }
        grip_ = ImGui::IsItemActive() ? grip_ : std::nullopt;
        if (!handle_ || handle_->shape >= shapes.size() || handle_->point >= shapes[handle_->shape].points.size()) {
            return;
        }
        Shape& shape = shapes[handle_->shape];
        const auto axis = [](ImGuiKey less, ImGuiKey more) {
            return (ImGui::IsKeyPressed(more) ? 1.0F : 0.0F) - (ImGui::IsKeyPressed(less) ? 1.0F : 0.0F);
        };
        const ImVec2 nudge = io.WantTextInput ? ImVec2()
                                              : ImVec2(axis(ImGuiKey_LeftArrow, ImGuiKey_RightArrow),
                                                       axis(ImGuiKey_UpArrow, ImGuiKey_DownArrow));
        ImVec2 to = place(*handle_) + (nudge * (io.KeyShift ? 10.0F : 1.0F) / pixels * screen.size());
        if (grip_ && ImGui::IsMouseDragging(0, 2) && io.MouseDelta != ImVec2()) {
            to = io.MousePos + *grip_;
        } else if (tool_ == Tool::masks && !grip_ && ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(0)) {
            to = io.MousePos;
            shape.points.insert(shape.points.begin() + static_cast<std::ptrdiff_t>(++handle_->point), Point());
        } else if (nudge == ImVec2()) {
            return;
        }
        const ImVec2 share = (to - screen.low) / screen.size();
        shape.points[handle_->point] = mapped(glm::inverse(shape.to_output), {share.x, share.y});
        set(desk, shape.key, spell_points(shape.points));
    }

    std::string venue_;
    std::uint64_t heard_ = 0;
    std::string name_; ///< Of the output that is chosen.
    Tool tool_ = Tool::corners;
    std::optional<Handle> handle_;
    std::optional<ImVec2> grip_; ///< From the pointer to it, while it is held.
};

} // namespace

std::unique_ptr<Panel> make_outputs() { return std::make_unique<Outputs>(); }

} // namespace ghost::editor
