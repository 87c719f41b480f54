#pragma once

#include <cstddef>
#include <memory>

namespace ghost::test {

/// Another program's Link, with a quantum of 4. Only for use inside a network namespace.
class LinkPeer {
public:
    explicit LinkPeer(double tempo);
    ~LinkPeer();

    std::size_t peers() const;
    double tempo() const;
    void set_tempo(double tempo);
    double beat() const;
    /// The beat that its timeline gives at one fixed time, which moves if the tempo or the phase does.
    double anchor() const;

private:
    struct Link;

    std::unique_ptr<Link> link_;
};

} // namespace ghost::test
