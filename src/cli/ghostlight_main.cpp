#include "base/limits.hpp"
#include "base/nearest.hpp"
#include "cli/commands.hpp"
#include "nodes/scripts/plugins/plugins.hpp"

#include <CLI/CLI.hpp>

#include <charconv>
#include <iostream>

namespace ghost::cli {
namespace {

Size parse_size(const std::string& text) {
    Size size;
    const char* end = text.data() + text.size();
    const char* cross = std::from_chars(text.data(), end, size.width).ptr;
    if ((*cross != 'x' && *cross != 'X') || std::from_chars(cross + 1, end, size.height).ptr != end ||
        size.area() == 0) {
        throw CLI::ValidationError("--size", "expected WIDTHxHEIGHT, such as 1920x1080");
    }
    if (std::max(size.width, size.height) > limits::image_side) {
        throw CLI::ValidationError("--size", "a side is over the limit of " + std::to_string(limits::image_side));
    }
    return size;
}

std::string check_transport(const std::string& text) {
    std::uint16_t port = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), port);
    return text == "stdio" || (error == std::errc() && *end == '\0') ? "" : "expected stdio, or a port up to 65535";
}

/// CLI11 would read a number with a leading zero as octal.
std::string without_leading_zeros(std::string text) {
    return text.erase(0, std::min(text.find_first_not_of('0'), text.size() - 1));
}

int describe_plugin(const Arguments& arguments) { nodes::plugins::describe(arguments.name); }

class CommandLine {
public:
    CommandLine() {
        app_.set_version_flag("--version", "ghostlight " GHOSTLIGHT_VERSION);
        app_.require_subcommand(1)->fallthrough();
        app_.add_option("--gpu", arguments_.gpu, "\"cpu\", or part of a device's name; by default the best present")
            ->type_name("cpu|NAME");
        app_.add_option("--plugins", arguments_.plugin_folders, "Load native nodes from this folder; may be repeated")
            ->allow_extra_args(false)
            ->type_name("DIR");
        add(nodes::plugins::describing_command, "", describe_plugin)
            .group("")
            ->add_option("FILE", arguments_.name)
            ->required();

        CLI::App& play = show(add("play", "Play a show", cli::play));
        play.add_flag("--offscreen", arguments_.offscreen, "Open no window");
        play.add_flag("--fullscreen", arguments_.fullscreen, "Fill the screen, with no cursor")
            ->excludes("--offscreen");
        venue(play, "Send the show to the outputs and fixtures of this file")->envname("GHOSTLIGHT_VENUE");
        play.add_flag("--recover", arguments_.recover, "Start with the unsaved edits of a run that was interrupted");
        play.add_flag("--paused", arguments_.paused, "Start held");
        play.add_option("--mcp", arguments_.mcp, "Serve MCP on standard input and output, or over HTTP on a local port")
            ->check(check_transport)
            ->type_name("stdio|PORT");
        frames(play);
        play.add_option("--screenshot", arguments_.screenshot, "Write the last picture at the end")->type_name("PNG");
        play.add_option("--record", arguments_.recording, "Record the clock, the inputs and the edits to a new file")
            ->type_name("FILE");
        size(play);

        CLI::App& edit = add("edit", "Open the editor on a show, and start the show unless it is playing", cli::edit);
        edit.add_option("SHOW", arguments_.show, "The show file; without one, the welcome screen");
        edit.add_flag("--offscreen", arguments_.offscreen, "A show that it starts opens no window, and ends with it");
        size(edit);

        CLI::App& engine = *add("engine", "", be_engine).group(""); // In no group, and so not in the help.
        engine.add_option("--window", arguments_.window)->required();
        frames(engine);
        size(engine);

        CLI::App& render = add("render", "Draw frames offline, the same bytes on every run", cli::render);
        show(render);
        frames(render);
        size(render);
        render.add_option("--out", arguments_.out, "Where to write the frames, such as frame_%04d.png or clip.mp4");
        render.add_option("--start", arguments_.start, "The time of frame 0")->type_name("SECONDS");
        render.add_option("--replay", arguments_.recording, "Run the frames of a recording; by default all of them")
            ->excludes("--start")
            ->type_name("FILE");
        render
            .add_flag("--inputs-only", arguments_.inputs_only, "Replay into the show as it is now, without the edits")
            ->needs("--replay");
        render.add_flag("--alpha", arguments_.alpha, "Keep straight alpha, instead of compositing over black");
        CLI::Option* output = text(render, "--output", arguments_.output, "Draw what this output of the venue is sent");
        output->type_name("NAME")->excludes("--alpha")->needs(
            venue(render, "The venue that has that output")->needs(output));
        render.add_option("--report", arguments_.report, "Write timings to this file")->type_name("JSON");
        json(render);

        add_tools();

        CLI::App& nodes = json(add("nodes", "List the node types, or describe one or a family", list_nodes));
        nodes.add_option("TYPE", arguments_.name, "Such as image.blur, or image");
        text(nodes, "--file", arguments_.file_used, "With the pins that this shader or script declares")
            ->type_name("PATH");
        nodes.add_flag("--markdown", arguments_.markdown, "Print the node reference")->excludes("--json");

        json(add("devices", "List the sound devices and MIDI ports", list_devices));

        json(add("displays", "List the displays, as a venue names them", list_displays));

        json(add("new", "Start a show in a folder", new_show)).add_option("DIR", arguments_.name)->required();

        CLI::App& test = json(add("test", "Run scenarios: scripted checks of a show", run_scenarios));
        test.add_option("SCENARIO", arguments_.scenarios, "Files, or folders of *.scenario.json")->required();
        test.add_option("--jobs", arguments_.jobs, "How many hosts run side by side")
            ->check(CLI::Range(1U, 64U).description(""))
            ->type_name("N");
        test.add_option("--junit", arguments_.junit, "Also write the results to this file")->type_name("XML");
        test.add_flag("--update", arguments_.update, "Write the reference images that are missing or differ");
        test.add_option("--out", arguments_.out, "Where the pictures of failures go; test-failures by default")
            ->type_name("DIR");

        CLI::App& bench = json(add("bench", "Time a workload, or all of them", run_benchmarks));
        bench.add_option("NAME", arguments_.name);
        bench.add_option("--count", arguments_.count, "The size of the workload")
            ->transform(without_leading_zeros)
            ->check(CLI::Range(1U, limits::spread_length).description(""))
            ->type_name("N");
        frames(bench);
        size(bench);
        bench.add_flag("--peers", arguments_.peers, "Also time the best peer");
        bench.add_option("--pictures", arguments_.pictures, "Save the pictures that it compares here")
            ->check(CLI::ExistingDirectory.description(""))
            ->type_name("FOLDER");
        bench.add_option("--emit", arguments_.emit, "Write the workload's show instead of running it")
            ->type_name("SHOW");
    }

    int run(int argc, char** argv) {
        try {
            app_.parse(argc, argv);
        } catch (const CLI::ParseError& error) {
            if (app_.get_subcommands().empty() && !app_.remaining().empty()) {
                refuse_subcommand(app_.remaining().front());
            }
            return app_.exit(error) == 0 ? 0 : 2;
        }
        if (!arguments_.plugin_folders.empty()) {
            for (const std::string& problem : nodes::plugins::discover(arguments_.plugin_folders)) {
                std::cerr << "ghostlight: " << problem << '\n';
            }
        }
        return chosen_(arguments_);
    }

private:
    [[noreturn]] void refuse_subcommand(const std::string& typed) {
        Nearest nearest(typed);
        for (const CLI::App* command :
             app_.get_subcommands([](const CLI::App* one) { return !one->get_group().empty(); })) {
            nearest.offer(command->get_name());
        }
        throw Misuse("there is no subcommand \"" + typed + '"' + nearest.hint() + "\nRun with --help to list them.");
    }

    void add_tools() {
        venue(json(show(add("validate", "Check a show and its files, or a venue", validate))),
              "Also check this venue against the show");
        json(show(add("inspect", "Sum up a show", inspect)));

        CLI::App& query = json(show(add("query", "List a show's nodes, or print one value", cli::query)));
        const std::array selectors{
            text(query, "--type", arguments_.type_glob, "Nodes of such a type, as in image.*")->type_name("GLOB"),
            text(query, "--name", arguments_.name_glob, "Nodes of such a name")->type_name("GLOB"),
            text(query, "--feeds", arguments_.feeds, "Nodes upstream of this one")->type_name("NODE"),
            text(query, "--fed-by", arguments_.fed_by, "Nodes downstream of this one")->type_name("NODE"),
            text(query, "--file", arguments_.file_used, "Nodes that use such a file")->type_name("PATH|GLOB")};
        CLI::Option* pointer = text(query, "--pointer", arguments_.pointer, "Print the value at a JSON Pointer");
        for (CLI::Option* selector : selectors) {
            pointer->excludes(selector);
        }

        CLI::App& patch = json(show(add("patch", "Apply a JSON Patch to a show, whole or not at all", cli::patch)));
        patch.add_option("PATCH_FILE", arguments_.second_file, "- for standard input")->required();
        patch.add_flag("--dry-run", arguments_.dry_run, "Say what would change, and write nothing");

        CLI::App& diff = json(show(add("diff", "Print the JSON Patch that turns one show into another", cli::diff)));
        diff.add_option("OTHER", arguments_.second_file, "The show to turn it into")->required();

        CLI::App& pack = json(show(add("pack", "Copy a show and all its files into one movable folder", cli::pack)));
        pack.add_option("DIR", arguments_.name, "A new or empty folder")->required();
        pack.add_flag("--skip-computed", arguments_.skip_computed, "Leave out files whose paths the show computes");
    }

    CLI::App& add(const char* name, const char* description, int (*command)(const Arguments&)) {
        return *app_.add_subcommand(name, description)->callback([this, command] { chosen_ = command; });
    }
    CLI::App& show(CLI::App& command) {
        command.add_option("SHOW", arguments_.show, "The show file")->required();
        return command;
    }
    CLI::Option* venue(CLI::App& command, const char* description) {
        return command.add_option("--venue", arguments_.venue, description)->type_name("FILE");
    }
    CLI::App& json(CLI::App& command) {
        command.add_flag("--json", arguments_.json, "Print JSON");
        return command;
    }
    /// Unlike CLI11's own optionals, it tells an empty text from none.
    static CLI::Option* text(CLI::App& command, const char* name, std::optional<std::string>& value,
                             const char* description) {
        return command.add_option_function<std::string>(
            name, [&value](const std::string& given) { value = given; }, description);
    }
    CLI::Option* frames(CLI::App& command) {
        return command.add_option("--frames", arguments_.frames, "How many frames to run")
            ->transform(without_leading_zeros)
            ->check(CLI::Range(std::int64_t{1}, std::int64_t{1} << 53, "1 or more").description(""))
            ->type_name("N");
    }
    void size(CLI::App& command) {
        command
            .add_option_function<std::string>(
                "--size", [this](const std::string& text) { arguments_.size = parse_size(text); },
                "Draw at this size instead of the show's")
            ->type_name("WxH");
    }

    CLI::App app_{"Ghostlight: real-time visuals for shows that cannot stop.", "ghostlight"};
    Arguments arguments_;
    int (*chosen_)(const Arguments&) = nullptr;
};

} // namespace
} // namespace ghost::cli

int main(int argc, char** argv) {
    try {
        return ghost::cli::CommandLine().run(argc, argv);
    } catch (const std::exception& error) {
        std::cerr << "ghostlight: " << error.what() << '\n';
        return dynamic_cast<const ghost::cli::Misuse*>(&error) != nullptr ? 2 : 1;
    }
}
