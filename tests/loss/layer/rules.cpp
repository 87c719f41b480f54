#include "rules.hpp"

#include <chrono>
#include <cstdlib>
#include <fstream>
#include <map>
#include <sstream>

namespace ghost::test {

Rules::Rule Rules::parse(const std::string& line) {
    static const std::map<std::string, VkResult> results{{"lost", VK_ERROR_DEVICE_LOST},
                                                         {"memory", VK_ERROR_OUT_OF_DEVICE_MEMORY},
                                                         {"host_memory", VK_ERROR_OUT_OF_HOST_MEMORY},
                                                         {"surface_lost", VK_ERROR_SURFACE_LOST_KHR},
                                                         {"out_of_date", VK_ERROR_OUT_OF_DATE_KHR},
                                                         {"refused", VK_ERROR_INITIALIZATION_FAILED}};
    Rule rule;
    std::istringstream words(line);
    words >> rule.call;
    if (rule.call == "shader") {
        words >> rule.text;
    }
    words >> rule.nth;
    for (std::string word; words >> word;) {
        rule.lasting |= word == "lasting";
        rule.every |= word == "every";
        rule.fault.sticky |= word == "sticky";
        if (word == "width") {
            words >> rule.least_width;
        } else if (const auto found = results.find(word); found != results.end()) {
            rule.fault.result = found->second;
        }
    }
    return rule;
}

void Rules::refresh() {
    const char* name = std::getenv("FAULT_FILE"); // NOLINT(concurrency-mt-unsafe): nothing sets variables
    file_ = name != nullptr ? name : "";
    std::stringstream text;
    text << std::ifstream(file_).rdbuf();
    if (text.str() != text_) {
        text_ = text.str();
        rules_.clear();
        for (std::string line; std::getline(text, line);) {
            rules_.push_back(parse(line));
        }
    }
}

Fault Rules::count(Rule& rule) const {
    ++rule.seen;
    if (rule.seen == rule.nth ||
        (rule.seen > rule.nth && (rule.lasting || (rule.every && rule.seen % rule.nth == 0)))) {
        log("failed " + rule.call);
        return rule.fault;
    }
    return {};
}

Fault Rules::on_call(std::string_view call, std::uint32_t width) {
    refresh();
    for (Rule& rule : rules_) {
        if (const Fault fault = rule.call == call && width >= rule.least_width ? count(rule) : Fault{};
            fault.result != VK_SUCCESS) {
            return fault;
        }
    }
    return {};
}

Fault Rules::on_shader(std::string_view code) {
    for (Rule& rule : rules_) {
        if (rule.call == "shader" && code.contains(rule.text)) {
            return count(rule);
        }
    }
    return {};
}

void Rules::log(std::string_view what) const {
    const std::chrono::duration<double, std::milli> now = std::chrono::steady_clock::now().time_since_epoch();
    std::ofstream(file_ + ".log", std::ios::app) << std::to_string(now.count()) + ' ' + std::string(what) + '\n';
}

} // namespace ghost::test
