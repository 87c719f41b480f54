#pragma once

#include "base/files.hpp"
#include "support/program.hpp"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

namespace ghost::test {

using Tree = nlohmann::json;
using Strings = std::vector<std::string>;

class Tools : public testing::Test {
protected:
    /// `nodes` and `settings` are the insides of objects; `settings` ends in a comma.
    void show(std::string_view name, const std::string& nodes, const std::string& settings = "") const {
        folder.write(name, R"({"ghostlight": 1, )" + settings + "\"nodes\": {\n" + nodes + "}}");
    }

    std::string read(std::string_view name) const { return read_file(folder / name, 1 << 24); }

    /// What a command prints under --json.
    Tree reply(Strings arguments, int code = 0) const {
        arguments.emplace_back("--json");
        const Finished finished = ghostlight(folder, arguments);
        EXPECT_EQ(finished.exit.code, code) << finished.errors << finished.output;
        return Tree::parse(finished.output);
    }

    /// What a command says as it fails.
    std::string refusal(const Strings& arguments, int code = 1) const {
        const Finished finished = ghostlight(folder, arguments);
        EXPECT_EQ(finished.exit.code, code) << finished.errors;
        return finished.errors;
    }

    static Strings each(const Tree& list, const char* key) {
        Strings values;
        for (const Tree& element : list) {
            values.push_back(element.at(key));
        }
        return values;
    }

    Scratch folder;
};

} // namespace ghost::test
