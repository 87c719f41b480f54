#include "engine/engine_process.hpp"

#include "base/channel.hpp"
#include "base/process.hpp"
#include "control/live.hpp"
#include "engine/control/replay.hpp"
#include "engine/literal_edits.hpp"
#include "engine/outputs/messages.hpp"
#include "graph/link.hpp"
#include "nodes/preload.hpp"
#include "nodes/registry.hpp"
#include "nodes/scripts/plugins/plugins.hpp"

#include <poll.h>
#include <sys/resource.h>

#include <algorithm>
#include <csignal>
#include <future>

namespace ghost::engine {
namespace {

using Kind = Message::Kind;
using Pictures = std::vector<std::string>;

/// Turns the keeper's messages into work for the frame thread, in order, doing the parsing and compiling itself.
class Receiver {
public:
    /// The host is made once it has been told the first show's pictures.
    Receiver(std::promise<Pictures> pictures, std::shared_future<Host*> host, std::function<void(std::string)> send)
        : pictures_(std::move(pictures)), host_(std::move(host)), send_(std::move(send)) {}

    /// Takes in all that has come, once the channel or the descriptor is ready.
    void serve(Channel& channel) {
        const std::scoped_lock lock(mutex_);
        while (const auto bytes = channel.receive()) {
            receive(Message::unpack(*bytes));
        }
        asked_.run();
        catch_up();
    }
    void end() {
        const std::scoped_lock lock(mutex_);
        post(&Host::end);
    }
    int descriptor() const { return asked_.descriptor(); }

    /// The Host::Relinker, for the frame thread.
    Program relink(std::vector<graph::PinRequest> requests, Patience patience) {
        asked_.post([this, requests = std::move(requests), show = shows_loaded_] {
            if (show == shows_) {
                grant(requests);
            }
        });
        if (patience == Patience::live) {
            return {};
        }
        const std::scoped_lock lock(mutex_);
        asked_.run();
        if (shows_loaded_ != shows_) {
            return {};
        }
        Program program = link();
        superseded_ = programs_ - 1;
        host_.get()->controls().set_edits(edits_);
        return program;
    }

private:
    void receive(const Message& message) {
        const auto& fields = message.fields;
        edits_ += is_recorded_edit(message.kind) ? 1 : 0;
        switch (message.kind) {
        case Kind::subpatch:
            library_.put(fields[0], fields[2].empty() ? graph::Library::Content(
                                                            show::Document::parse(std::string(fields[1]), fields[0]))
                                                      : std::unexpected(std::string(fields[2])));
            return;
        case Kind::plugins:
            nodes::plugins::adopt(fields[0]);
            return;
        case Kind::pins:
            library_.declarations().unpack(told_ = fields[0]);
            return;
        case Kind::show:
        case Kind::new_show:
            document_ = std::make_unique<show::Document>(show::Document::parse(std::string(fields[1]), fields[0]));
            if (fresh_ = message.kind == Kind::new_show; fresh_) {
                library_.declarations().unpack(told_ = "");
                ++shows_;
            }
            [[fallthrough]];
        case Kind::relink:
            netlist_ = nullptr;
            return;
        case Kind::patch:
            patch(fields[0]);
            return;
        case Kind::file:
            post([file = std::filesystem::path(fields[0])](Host& host) { host.reload(file); });
            return;
        case Kind::watching:
            post(&Host::files_watched);
            return;
        case Kind::call:
            post([call = Call(message.number(0), {std::string(fields[1]), std::string(fields[2]), "",
                                                  message.number(3)})](Host& host) { host.call(call); });
            return;
        case Kind::order:
            post([serial = message.number(0), events = std::string(fields[1])](Host& host) {
                host.controls().order(serial, std::as_bytes(std::span(events)));
            });
            return;
        case Kind::cancel:
            post([id = message.number(0)](Host& host) { host.cancel(id); });
            return;
        case Kind::quarantine: {
            std::vector<std::uint64_t> keys(fields.size());
            for (std::size_t field = 0; field < keys.size(); ++field) {
                keys[field] = message.number(field);
            }
            post([keys](Host& host) { host.quarantine(keys); });
            return;
        }
        case Kind::repaint:
        case Kind::venue:
        case Kind::places:
        case Kind::safe_image:
            post(work_for_outputs(message));
            return;
        case Kind::stop:
            post(&Host::stop);
            return;
        default:
            return;
        }
    }

    /// Links the show if it has to be. A burst of patches is linked once, and the old plan runs meanwhile.
    void catch_up() {
        if (netlist_ == nullptr && document_) {
            Program program = link();
            post_edit([this, program = std::move(program), fresh = std::exchange(fresh_, false),
                       show = shows_](Host& host) mutable {
                shows_loaded_ = show;
                host.load(std::move(program), fresh);
            });
        }
    }

    Program link() {
        graph::Netlist netlist = graph::link(*document_, nodes::registry(), library_);
        if (auto pictures = std::exchange(pictures_, std::nullopt)) {
            pictures->set_value(nodes::named_pictures(netlist));
        }
        tell_pins();
        Program program = host_.get()->compile(document_->settings(), std::move(netlist));
        netlist_ = &program.evaluator->netlist();
        ++programs_;
        return program;
    }

    void grant(std::span<const graph::PinRequest> requests) {
        std::ranges::for_each(requests, [this](const auto& request) { library_.declarations().grant(request); });
        if (netlist_ == nullptr || library_.declarations().outdate(netlist_->declared.get())) {
            netlist_ = nullptr;
        } else {
            tell_pins();
        }
    }

    void tell_pins() {
        if (std::string known = library_.declarations().pack(); known != told_) {
            send_(Message{Kind::pins, {told_ = std::move(known)}}.pack());
        }
    }

    /// Work on the latest program, which is dropped if the frame thread has by then linked a later one.
    void post_edit(std::move_only_function<void(Host&)> work) {
        post([this, work = std::move(work), program = programs_, edits = edits_](Host& host) mutable {
            if (program > superseded_) {
                work(host);
                host.controls().set_edits(edits);
            }
        });
    }

    void post(std::move_only_function<void(Host&)> work) {
        catch_up();
        unposted_.push_back(std::move(work));
        if (!pictures_) {
            for (auto& each : std::exchange(unposted_, {})) {
                host_.get()->post([host = host_.get(), each = std::move(each)] mutable { each(*host); });
            }
        }
    }

    void patch(std::string_view text) {
        const show::Change change = show::apply_patch(*document_, text, {show::PatchKind::replay});
        auto edits = netlist_ == nullptr ? std::nullopt : literal_edits(*netlist_, *document_, change);
        if (!edits) {
            netlist_ = nullptr;
        } else if (!edits->empty() || change.settings) {
            post_edit([edits = std::move(*edits), settings = document_->settings()](Host& host) mutable {
                host.edit(std::move(edits), settings);
            });
        }
    }

    std::optional<std::promise<Pictures>> pictures_;
    std::shared_future<Host*> host_;
    std::function<void(std::string)> send_;
    std::mutex mutex_; ///< The frame thread takes it only for a frame that has to be exact.
    Mailbox asked_;
    std::vector<std::move_only_function<void(Host&)>> unposted_; ///< What came before the first show.
    std::unique_ptr<show::Document> document_;
    graph::Library library_{graph::Declarations::Rule::by_node};
    std::string told_;                        ///< The pins that the keeper has.
    const graph::Netlist* netlist_ = nullptr; ///< Of the latest program, which lives until a later one is posted.
    bool fresh_ = false;
    std::uint64_t edits_ = 0;        ///< The messages that have changed the document.
    std::uint64_t shows_ = 0;        ///< These count the new shows,
    std::uint64_t programs_ = 0;     ///< and the links.
    std::uint64_t shows_loaded_ = 0; ///< These two are the frame thread's.
    std::uint64_t superseded_ = 0;
};

void send_fatal(Channel& channel, const std::exception& error) {
    channel.send(Message{Kind::fatal, {error.what()}}.pack());
    channel.flush(Clock::now() + std::chrono::seconds(1));
    std::_Exit(1); // The other thread is in no state to be waited for.
}

/// The thread that owns the channel.
void serve_keeper(Channel& channel, Mailbox& outbox, Receiver& receiver) {
    try {
        while (!channel.closed()) {
            std::array<pollfd, 3> watched{{{channel.descriptor(), channel.events()},
                                           {outbox.descriptor(), POLLIN},
                                           {receiver.descriptor(), POLLIN}}};
            poll_until(watched, Clock::time_point::max());
            receiver.serve(channel);
            outbox.run();
            channel.flush();
        }
        receiver.end();
    } catch (const std::exception& error) {
        send_fatal(channel, error);
    }
}

} // namespace

int run_engine_process(HostOptions options) {
    std::signal(SIGINT, SIG_IGN); // A terminal's Ctrl-C and a service's stop are for the keeper to act on.
    std::signal(SIGTERM, SIG_IGN);
    pthread_setname_np(pthread_self(), "ghostlight"); // It was started as /proc/self/exe.
    // The next engine cannot start while a core is dumped. Linux takes a limit of 1 to mean no dump to a pipe either.
    const rlimit no_core{1, 1};
    setrlimit(RLIMIT_CORE, &no_core);
    Channel channel{Descriptor(first_passed_descriptor)};
    Board board(first_passed_descriptor + 1);
    Mailbox outbox;
    std::optional<Host> host;
    std::promise<Host*> made;
    std::promise<Pictures> naming;
    std::future<Pictures> pictures = naming.get_future();
    const auto send = [&](std::string bytes) {
        outbox.post([&channel, bytes = std::move(bytes)] { channel.send(bytes); });
    };
    Receiver receiver(std::move(naming), made.get_future(), send);
    const std::jthread server(serve_keeper, std::ref(channel), std::ref(outbox), std::ref(receiver));
    try {
        options.engine.pictures = pictures.get();
        host.emplace(options, board, send);
        host->relink_through(std::bind_front(&Receiver::relink, &receiver));
    } catch (...) {
        made.set_exception(std::current_exception());
        return 1;
    }
    made.set_value(&*host);
    try {
        host->run();
    } catch (...) {
        outbox.post([error = std::current_exception()] { std::rethrow_exception(error); });
        return 1;
    }
    return 0;
}

} // namespace ghost::engine
