// Reading the output of `ibnetdiscover`, with or without `-p`, and the short form that ibsim takes.
#pragma once

#include <ibwire/fabric/detail/scanner.hpp>
#include <ibwire/fabric/detail/survey.hpp>

#include <bit>

namespace ibwire::detail {

/// A line that looks like none of the forms is passed over: it is a warning, a banner or a prompt.
/// One that starts like a form must be whole.
class TopologyReader {
public:
    Result<> read(std::string_view text, const TextPlace& line) {
        line_ = line;
        Scanner in{text};
        if (in.take("#")) {
            if (in.number("Initiated from node", {}, 16)) {
                home_ = Guid{in.number("port", {}, 16).value_or(0)};
            } else if (const auto number = in.number("No cable is listed for [", "]")) {
                read_lone_port(in, *number);
            }
            return success();
        }
        if (const auto number = in.number("[", "]")) {
            return text.find('"') != std::string_view::npos ? read_port(in, *number) : success();
        }
        for (const auto& [word, type] : headers) {
            Scanner ahead = in;
            const auto ports = ahead.number(word);
            if (ports && ahead.rest().starts_with('"')) return read_header(ahead, type, *ports);
        }
        if (Scanner ahead = in; take_listed_type(ahead) && ahead.number()) return read_listing(in);
        if (in.take("@[") || ((in.take("include") || in.take("module")) && in.quoted())) {
            return line.error("ibsim's aliases, modules and includes are not supported");
        }
        if (Scanner ahead = in; ahead.word() == "do") return check_command(ahead);
        if (text.find(" 0x") != std::string_view::npos &&
            text.find("' - '") != std::string_view::npos) {
            return line.error("something stands before this line of ibnetdiscover -p");
        }
        read_setting(in);
        return success();
    }

    bool is_empty() const { return survey_.is_empty(); }

    Result<Topology> finish() && { return std::move(survey_).build(home_, is_short_form_); }

private:
    using End = Survey::End;
    using Rating = Survey::Rating;

    static constexpr std::pair<std::string_view, NodeType> headers[] = {
        {"Switch", NodeType::switch_},
        {"Ca", NodeType::channel_adapter},
        {"Hca", NodeType::channel_adapter},
        {"Rt", NodeType::router}};

    /// ibsim's commands that change a fabric, and what does their job here.
    static constexpr std::pair<std::string_view, std::string_view> commands[] = {
        {"link", "list the cable under its nodes"},
        {"unlink", "use `ibwire sim down` in the run"},
        {"clear", "use `ibwire sim down` in the run"},
        {"relink", "use `ibwire sim up` in the run"},
        {"guid", "put `caguid=` or `switchguid=` before the node"},
        {"error", "use `ibwire sim drop` in the run"},
        {"baselid", "use `ibportstate ... lid` in the run"},
        {"performanceset", "use `ibwire sim counters` in the run"}};

    /// After `do`. ibsim takes any start of a command's name, in either case. To pass over one
    /// would give a test a healthy fabric in place of its faulty one.
    Result<> check_command(Scanner in) const {
        const auto refusal = [&](std::string_view typed, std::string_view advice) {
            return line_.error("ibsim's command " + in_quotes(typed) +
                               " is not run: " + std::string{advice});
        };
        if (in.take("!")) return refusal("!", "put its commands in the run's script");
        const std::string_view typed = in.word();
        const auto is_alike = [](char given, char lower) { return (given | 0x20) == lower; };
        for (const auto& [name, advice] : commands) {
            if (std::ranges::equal(typed, name.substr(0, typed.size()), is_alike) && in.quoted())
                return refusal(typed, advice);
        }
        return success();
    }

    static std::optional<NodeType> take_listed_type(Scanner& in) {
        if (in.take("SW")) return NodeType::switch_;
        if (in.take("CA")) return NodeType::channel_adapter;
        return in.take("RT") ? std::optional{NodeType::router} : std::nullopt;
    }

    static LinkWidth width_with(u64 lane_count) {
        for (const LinkWidth width : link_widths) {
            if (lanes(width) == lane_count) return width;
        }
        return {};
    }

    static LinkSpeed speed_named(std::string_view text) {
        for (u8 code = 1; LinkSpeed{code} <= LinkSpeed::gbps_25; ++code) {
            if (Link{.speed = LinkSpeed{code}}.speed_name() == text) return LinkSpeed{code};
        }
        return {};
    }

    u64& next_guid(NodeType type) { return next_guids_[static_cast<u8>(type) - 1U]; }

    /// `vendid=0x2c9` and its kin, which apply to the node that follows.
    void read_setting(Scanner in) {
        const auto hex = [&](std::string_view key) { return in.number(key, {}, 16); };
        if (const auto vendor = hex("vendid=")) {
            next_.vendor_id = static_cast<u32>(std::min(*vendor, all_ones(32)));
        } else if (const auto device = hex("devid=")) next_.device_id = static_cast<u16>(*device);
        else if (const auto image = hex("sysimgguid=")) next_.system_image_guid = Guid{*image};
        else if (const auto ca = hex("caguid=")) next_guid(NodeType::channel_adapter) = *ca;
        else if (const auto hca = hex("hcaguids=")) next_guid(NodeType::channel_adapter) = *hca;
        else if (const auto router = hex("rtguid=")) next_guid(NodeType::router) = *router;
        else if (const auto hub = hex("switchguid=")) {
            next_guid(NodeType::switch_) = *hub;
            next_port0_guid_ = Guid{in.number("(", ")", 16).value_or(0)};
        } else {
            read_option(in, "width=", "speed=", "extspeed=", usual_);
        }
    }

    /// ibsim's options are masks of what is enabled, and the best of that is what a link gets.
    static bool read_option(Scanner& in, std::string_view width, std::string_view speed,
                            std::string_view extended, Rating& rating) {
        const auto best = [](u64 mask) { return std::bit_floor(static_cast<u8>(mask & 0xF)); };
        if (const auto widths = in.number(width)) {
            rating.width =
                *widths >= 16 && (*widths & 0xE) == 0 ? LinkWidth::x2 : LinkWidth{best(*widths)};
        } else if (const auto speeds = in.number(speed)) {
            rating.speed = std::max(rating.speed > LinkSpeed::qdr ? rating.speed : LinkSpeed{},
                                    link_speed(BaseSpeed{best(*speeds)}, ExtendedSpeed::none));
        } else if (const auto extended_speeds = in.number(extended)) {
            rating.speed = std::max(
                rating.speed, link_speed(BaseSpeed::none, ExtendedSpeed{best(*extended_speeds)}));
        } else {
            return false;
        }
        return true;
    }

    /// `Switch 36 "S-0002c903007b78b0"  # "leaf" enhanced port 0 lid 19 lmc 0`
    Result<> read_header(Scanner in, NodeType type, u64 ports) {
        const auto id = in.quoted();
        if (!id) return line_.error("the node's name has no closing quote");
        current_ = survey_.mention(*id, line_);
        if (survey_[current_].node) {
            return line_.error("node " + in_quotes(*id) + " is defined twice");
        }

        Scanner in_id{id->substr(std::min<std::size_t>(1, id->size()))};
        const auto stated = id->size() == 18 ? in_id.number("-", {}, 16) : std::nullopt;
        const bool is_discovered = stated && in_id.rest().empty();
        Node node = next_;
        node.type = type;
        node.port_count = static_cast<u8>(std::min<u64>(ports, 255));
        node.guid = Guid{is_discovered ? *stated : next_guid(type)};
        if (!is_discovered && node.system_image_guid == Guid{}) node.system_image_guid = node.guid;
        next_guid(type) = node.guid.value() + (node.is_switch() ? 1 : ports + 1);
        const auto name = in.take("#") ? in.quoted('"', true) : std::nullopt;
        if (!name && is_discovered) {
            survey_.warn(line_, "the node has no description in plain quotes");
        }
        node.name = name.value_or(*id);

        End port0{current_, 0, next_port0_guid_ != Guid{} ? next_port0_guid_ : node.guid};
        while (node.is_switch() && !in.rest().empty()) {
            if (!read_address(in, port0) && in.word() == "enhanced") node.enhanced_port0 = true;
        }
        if (node.is_switch()) survey_.state(line_, port0);
        survey_.define(current_, std::move(node), line_);
        survey_[current_].lacks_ports = is_discovered;
        is_short_form_ = is_short_form_ && !is_discovered;
        next_.system_image_guid = next_port0_guid_ = {};
        return success();
    }

    /// `lid 19`, and perhaps `lmc 0`.
    static bool read_address(Scanner& in, End& end) {
        const auto lid = in.number("lid");
        if (!lid) return false;
        end.lid = *lid;
        end.lmc = in.number("lmc").value_or(0);
        return true;
    }

    /// What may follow a port's number: `[ext 7]` in a chassis, and a host's port GUID.
    static void read_port_details(Scanner& in, End& end) {
        in.number("[ext", "]");
        end.guid = Guid{in.number("(", ")", 16).value_or(0)};
    }

    /// `4xHDR`, or `4x HDR`.
    void read_rating(Scanner& in, Rating& rating) {
        const std::string_view text = in.rest();
        const auto width = in.number("", "x");
        if (!width && !in.take("??")) return;
        const Rating stated{width_with(width.value_or(0)), speed_named(in.word())};
        if (stated.width != LinkWidth{}) rating.width = stated.width;
        if (stated.speed != LinkSpeed{}) rating.speed = stated.speed;
        if ((stated.width == LinkWidth{} || stated.speed == LinkSpeed{}) &&
            !in.rest().starts_with('\'')) {
            survey_.warn(line_, "unknown width or speed in " + in_quotes(text.substr(0, 12)));
        }
    }

    /// `[1](2c903) "S-0002c903007b78b0"[19]  # lid 26 lmc 0 "leaf" lid 19 4xFDR`
    Result<> read_port(Scanner in, u64 number) {
        End near{current_, number};
        read_port_details(in, near);
        if (!in.rest().starts_with('"') && current_ == nowhere) return success();
        const auto id = in.quoted();
        if (!id) return line_.error("this port names no peer");
        if (current_ == nowhere)
            return line_.error("this port belongs to no node; is the start of the file cut off?");
        const auto far_number = in.number("[", "]");
        if (!far_number && !is_short_form_) return line_.error("the peer's port number is missing");
        End far{survey_.mention(*id, line_), far_number.value_or(1)};
        read_port_details(in, far);

        Rating rating = usual_;
        while (read_option(in, "w=", "s=", "e=", rating)) {
        }
        if (in.take("#")) {
            // A line that ends with the LID may have lost some of its digits.
            if (!survey_[current_].node->is_switch() && read_address(in, near) &&
                in.rest().empty()) {
                near.lid = 0;
            }
            in.quoted('"', true);
            read_address(in, far);
            read_rating(in, rating);
        }
        survey_.state(line_, near, far, rating);
        survey_[current_].lacks_ports = false;
        return success();
    }

    /// The rest of `# No cable is listed for [1](2c903) lid 26 lmc 0`.
    void read_lone_port(Scanner in, u64 number) {
        if (current_ == nowhere) return;
        End end{current_, number};
        read_port_details(in, end);
        read_address(in, end);
        survey_.state(line_, end);
        survey_[current_].lacks_ports = false;
    }

    struct Listed {
        NodeType type;
        End end;
    };

    /// `CA 134 1 0x7cfe9003003b4bde`
    static std::optional<Listed> read_listed_end(Scanner& in) {
        const auto type = take_listed_type(in);
        const auto lid = in.number();
        const auto number = in.number();
        const auto guid = in.rest().starts_with("0x") ? in.number(16) : std::nullopt;
        if (!type || !lid || !number || !guid) return std::nullopt;
        return Listed{*type, {nowhere, *number, Guid{*guid}, *lid}};
    }

    /// This form has no node GUIDs. A host's ports are known for its own by their name, and by
    /// GUIDs that count up with their numbers.
    End define_listed(Listed listed, std::string_view name) {
        auto& [type, end] = listed;
        const bool is_switch = type == NodeType::switch_;
        const std::string id =
            is_switch ? to_string(end.guid)
                      : to_hex(end.guid.value() - end.number) + " " + std::string{name};
        end.node = survey_.mention_copy(id, line_);
        std::optional<Node>& node = survey_[end.node].node;
        if (!node) {
            survey_.define(end.node, {type, std::string{name}, 1, end.guid, end.guid}, line_);
        }
        node->guid = node->system_image_guid = std::min(node->guid, end.guid);
        node->port_count = static_cast<u8>(std::clamp<u64>(end.number, node->port_count, 255));
        return end;
    }

    /// At the first `' - '`.
    static std::optional<std::array<std::string_view, 2>> split_names(std::string_view both) {
        for (std::size_t at = 0; at < both.size(); ++at) {
            if (both[at] != '\'') continue;
            Scanner after{both.substr(at + 1)};
            if (after.take("-") && after.rest().starts_with('\'')) {
                return std::array{both.substr(0, at), after.rest().substr(1)};
            }
        }
        return std::nullopt;
    }

    /// `CA 134 1 0x7cfe 4x EDR - SW 1719 10 0x7cff ( 'o0001 HCA-1' - 'leaf' )`, or for a port with
    /// no link `SW 2052 37 0x506b 4x ??? 'leaf'`.
    Result<> read_listing(Scanner in) {
        is_short_form_ = false;
        const auto damaged = [&] {
            return line_.error(
                "this line of ibnetdiscover -p is cut off, or its punctuation was changed");
        };
        const std::optional<Listed> near = read_listed_end(in);
        if (!near) return damaged();
        Rating rating;
        read_rating(in, rating);
        if (const auto name = in.quoted('\'', true)) {
            survey_.state(line_, define_listed(*near, *name));
            return success();
        }
        const std::optional<Listed> far = in.take("-") ? read_listed_end(in) : std::nullopt;
        const auto both = far && in.take("(") ? in.quoted('\'', true) : std::nullopt;
        const auto names = both ? split_names(*both) : std::nullopt;
        if (!names || !in.take(")")) return damaged();
        const End near_end = define_listed(*near, names->front());
        survey_.state(line_, near_end, define_listed(*far, names->back()), rating);
        return success();
    }

    Survey survey_;
    TextPlace line_;
    Index current_ = nowhere;
    Node next_;
    Guid next_port0_guid_;
    std::array<u64, 3> next_guids_{0x10'0000, 0x20'0000, 0x30'0000};  // ibsim's, by node type.
    Rating usual_;
    Guid home_;
    bool is_short_form_ = true;
};

}  // namespace ibwire::detail
