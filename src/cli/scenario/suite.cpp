#include "base/files.hpp"
#include "base/jobs.hpp"
#include "cli/commands.hpp"
#include "cli/scenario/run.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace ghost::cli {
namespace {

namespace fs = std::filesystem;
using namespace scenario;

double seconds_since(Clock::time_point start) { return milliseconds(Clock::now() - start) / 1000; }

/// In the order given, a folder's files by name, and each only once.
std::vector<Outcome> find_scenarios(const std::vector<std::string>& paths) {
    std::vector<Outcome> found;
    std::set<fs::path> seen;
    for (const std::string& path : paths) {
        std::set<fs::path> files;
        if (std::error_code unknown; !fs::is_directory(path, unknown)) {
            files.insert(path);
        } else {
            for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
                // Editors keep their locks and drafts under hidden names.
                if (const std::string name = entry.path().filename();
                    name.ends_with(".scenario.json") && !name.starts_with('.') && !entry.is_directory()) {
                    files.insert(entry.path());
                }
            }
        }
        if (files.empty()) {
            fail("there is no file named *.scenario.json under {}", path);
        }
        for (const fs::path& file : files) {
            if (seen.insert(real_path(file)).second) {
                found.push_back({file});
            }
        }
    }
    return found;
}

/// Hands scenarios out to hosts, and prints their outcomes in order.
class Suite {
public:
    explicit Suite(const Arguments& arguments)
        : arguments_(arguments), outcomes_(find_scenarios(arguments.scenarios)), done_(outcomes_.size()),
          references_(arguments.out.empty() ? "test-failures" : arguments.out, arguments.update) {}

    std::span<const Outcome> run() {
        const std::size_t jobs = arguments_.jobs.value_or(std::clamp(core_count() / 2, 1U, 4U));
        std::vector<std::jthread> workers;
        while (workers.size() < std::min(jobs, outcomes_.size())) {
            workers.emplace_back([this] { work(); });
        }
        return outcomes_;
    }

private:
    void work() {
        std::optional<Host> host;
        // Drivers make devices one at a time, so hosts that started together would all be late. In turn, the first is
        // at work while the next starts, and none starts once there is nothing left for it.
        std::unique_lock turn(starting_);
        for (std::size_t index = 0; (index = next_++) < outcomes_.size();) {
            Outcome& outcome = outcomes_[index];
            try {
                const Scenario scenario = read_scenario(outcome.file);
                if (!host || host->size() != scenario.size) {
                    host.emplace(arguments_.gpu, scenario.size);
                }
                turn = {};
                const Clock::time_point start = Clock::now();
                if (!run_scenario(scenario, *host, references_, outcome)) {
                    host.reset();
                }
                outcome.seconds = seconds_since(start);
            } catch (const std::exception& error) {
                outcome.failure = {error.what()};
            }
            const std::scoped_lock lock(printing_);
            for (done_[index] = true; printed_ < done_.size() && done_[printed_]; ++printed_) {
                if (!arguments_.json) {
                    fmt::println("{}", outcomes_[printed_].text());
                    std::fflush(stdout);
                }
            }
        }
    }

    const Arguments& arguments_;
    std::vector<Outcome> outcomes_;
    std::atomic<std::size_t> next_ = 0;
    std::mutex starting_;
    std::mutex printing_;
    std::vector<bool> done_;
    std::size_t printed_ = 0;
    References references_;
};

} // namespace

int run_scenarios(const Arguments& arguments) {
    const Clock::time_point start = Clock::now();
    Suite suite(arguments);
    const std::span<const Outcome> outcomes = suite.run();
    const double seconds = seconds_since(start);
    fmt::println("{}", arguments.json ? json_report(outcomes, seconds) : summary(outcomes, seconds));
    if (!arguments.junit.empty()) {
        fs::create_directories(fs::absolute(arguments.junit).parent_path());
        write_file(arguments.junit, junit_report(outcomes, seconds), Durability::crash);
    }
    return std::ranges::any_of(outcomes, [](const Outcome& outcome) { return outcome.failure.has_value(); }) ? 1 : 0;
}

} // namespace ghost::cli
