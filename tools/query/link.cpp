#include "query/link.hpp"

#include "common/adapters.hpp"

#include <ibwire/adapters/trace.hpp>
#ifdef IBWIRE_HAS_UMAD
#include <ibwire/adapters/umad.hpp>
#endif

namespace ibwire::tool {
namespace {

template <Transport T>
Result<AnyTransport> erased(Result<T> opened) {
    if (!opened) return opened.error();
    return AnyTransport{*std::move(opened)};
}

Result<AnyTransport> open_port([[maybe_unused]] const LinkOptions& link,
                               [[maybe_unused]] bool needs_sm) {
#ifdef IBWIRE_HAS_UMAD
    return erased(Umad::open({.device = link.device, .number = link.port, .needs_sm = needs_sm}));
#else
    return Error::transport("this ibwire was built without libibumad: use --fake or --replay",
                            std::errc::not_supported);
#endif
}

Result<ClientOptions> client_options(const LinkOptions& link) {
    const std::optional<u64> sm_key = parse_number(link.sm_key);
    const std::optional<u64> m_key = parse_number(link.m_key);
    if (!sm_key || !m_key)
        return Error::malformed("a key is a decimal number, or a hexadecimal one after 0x");
    ClientOptions options{.sm_key = *sm_key, .m_key = *m_key};
    if (link.timeout_ms)
        options.timeout = options.long_timeout = std::chrono::milliseconds{*link.timeout_ms};
    if (link.retries) options.retries = *link.retries;
    if (link.window) options.window = options.smp_window = *link.window;
    return options;
}

Result<AnyTransport> recorded(AnyTransport inner, const QueryOptions& options) {
    const LinkOptions& link = options.link;
    if (!link.record) return inner;
    return erased(create_trace(link, [&] {
        return Recorder::open(std::move(inner), *link.record, {link.force, options.show_keys});
    }));
}

}  // namespace

Link::Link(const QueryOptions& options, Dialect dialect, bool needs_sm)
    : options_{options}, transport_{open(dialect, needs_sm)} {
    if (!transport_) return;
    const Result<Port> port = transport_->port();
    if (port) port_ = *port;
    else transport_ = port.error();
}

Result<AnyTransport> Link::open(Dialect dialect, bool needs_sm) {
    const LinkOptions& link = options_.link;
    const auto node = link.node.empty() ? std::nullopt : std::optional{link.node};
    if (link.fake)
        return erased(open_fake(*link.fake, node, link.opa ? Dialect::omni_path : dialect));
    if (!link.replay) return open_port(link, needs_sm);
    Result<Replay> replay = Replay::open(*link.replay);
    if (replay) damage_ = replay->damage();
    return erased(std::move(replay));
}

int Link::run(const std::function<int(Client&)>& work) {
    const Result<ClientOptions> patience = client_options(options_.link);
    if (!patience) return fail(exit_usage, patience.error().message);
    if (!transport_) {
        const bool from_file = options_.link.replay || options_.link.fake;
        return fail(from_file ? exit_usage : exit_failed, transport_.error().message);
    }
    Result<AnyTransport> transport = recorded(*std::move(transport_), options_);
    if (!transport) return fail(exit_usage, transport.error().message);
    Client client{*std::move(transport), *patience};
    const int status = work(client);
    return damage_ ? fail(exit_failed, "the trace is damaged: " + damage_->message) : status;
}

}  // namespace ibwire::tool
