#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace ghost::scene {

/// The errors of nodes that go on working, or that only come to light after they have run, by the nodes' keys.
class Problems {
public:
    /// An empty message is none.
    void set(std::uint64_t key, std::string_view message) {
        if (message.empty()) {
            version_ += messages_.erase(key);
        } else if (std::string& known = messages_[key]; known != message) {
            known = message;
            ++version_;
        }
    }

    const std::map<std::uint64_t, std::string>& all() const { return messages_; }
    std::uint64_t version() const { return version_; }

private:
    std::map<std::uint64_t, std::string> messages_;
    std::uint64_t version_ = 0;
};

/// One node's, which ends with it.
class Problem {
public:
    Problem(Problems& problems, std::uint64_t key) : problems_(problems), key_(key) {}
    ~Problem() { set(""); }
    Problem(const Problem&) = delete;
    Problem& operator=(const Problem&) = delete;

    void set(std::string_view message) { problems_.set(key_, message); }

private:
    Problems& problems_;
    std::uint64_t key_;
};

} // namespace ghost::scene
