// Text in, the blocks of hex in it out.
#pragma once

#include <ibwire/core/error.hpp>
#include <ibwire/core/function_ref.hpp>
#include <ibwire/paste/detail/hex_row.hpp>

#include <array>
#include <functional>
#include <vector>

namespace ibwire {

inline constexpr std::size_t max_hex_line_size = std::size_t{32} << 20;
inline constexpr std::size_t max_pasted_size = std::size_t{64} << 20;    ///< Bytes in one block.
inline constexpr std::size_t max_repeated_size = std::size_t{64} << 10;  ///< Bytes behind one `*`.

/// The bytes of one dump.
struct HexBlock {
    std::vector<std::byte> bytes;
    u64 first_line = 0;  ///< Zero if the bytes did not come from text.
    u64 last_line = 0;
    bool has_offsets = false;  ///< So that no line inside it can be missing.
    /// Its label says that it is part of a message: libibmad's "mad data", or what tshark has
    /// reassembled.
    bool is_payload = false;
    std::string problem = {};  ///< Empty, or why the bytes are not to be trusted, with the line.
};

/// Any function that takes a `const HexBlock&`.
using BlockSink = FunctionRef<void(const HexBlock&)>;

/// Reads dumps with any other lines around and between them. Text may be cut into chunks anywhere.
class HexReader {
public:
    /// Other lines can fall inside a dump as well as after it. Where no offset or label settles
    /// that, `ends(bytes so far, the next row)` says whether a block has ended. It is also asked,
    /// with no next row, whether a long line is a block by itself.
    using Boundary = std::function<bool(ByteSpan, ByteSpan)>;

    explicit HexReader(Boundary ends) : ends_{std::move(ends)} {}

    /// Only a line past the limit is an error here, and ends the reading.
    Result<> feed(std::string_view text, BlockSink deliver) {
        // Each is sought anew only once it is passed, since a text may have just one of the two.
        std::size_t at = 0, line_feed = text.find('\n'), carriage_return = text.find('\r');
        while (at < text.size() && !overlong_) {
            if (std::exchange(after_return_, false) && text[at] == '\n') {
                ++at;
                continue;
            }
            if (line_feed < at) line_feed = text.find('\n', at);
            if (carriage_return < at) carriage_return = text.find('\r', at);
            const std::size_t end = std::min({line_feed, carriage_return, text.size()});
            const std::string_view part = text.substr(at, end - at);
            overlong_ = line_start_.size() + part.size() > max_hex_line_size;
            if (overlong_) break;
            if (end == text.size() || !line_start_.empty()) line_start_ += part;
            if (end == text.size()) break;
            after_return_ = end == carriage_return;
            at = end + 1;
            end_line(line_start_.empty() ? part : line_start_, deliver);
        }
        return state();
    }

    /// Delivers the last block.
    Result<> finish(BlockSink deliver) {
        if (!overlong_) end_line(line_start_, deliver);
        end_block(deliver);
        return state();
    }

    /// How many blocks have been delivered.
    u64 blocks() const { return blocks_; }

private:
    using Row = detail::HexRow;

    static constexpr std::size_t least_first_row = 8;  // Digits. Fewer are a number in a log.
    static constexpr std::size_t least_frame = 42;     // Bytes: an ARP request.

    Result<> state() const {
        if (!overlong_) return success();
        return Error::malformed("line " + std::to_string(line_number_ + 1) +
                                " is longer than the limit of " +
                                std::to_string(max_hex_line_size >> 20) + " MiB");
    }

    /// Bytes outside ASCII, such as those of a byte-order mark or a no-break space, count as
    /// blanks; Wireshark's middle dot, as the dot it stands for.
    static char tidy_character(char c) {
        const auto byte = static_cast<u8>(c);
        const char other = byte == 0xB7 ? '.' : ' ';
        const auto lower = static_cast<char>(byte >= 'A' && byte <= 'Z' ? byte + 32 : byte);
        return byte >= ' ' && byte <= '~' ? lower : other;
    }

    /// In lower case and without mail quoting.
    std::string_view tidy(std::string_view line) {
        if (tidy_.size() < line.size()) tidy_.resize(line.size());
        char* const start = tidy_.data();
        // A vector at a time. The last may overlap the one before.
        std::array<char, 16> step{};
        if (line.size() < step.size()) std::ranges::transform(line, start, tidy_character);
        for (std::size_t next = 0; next < line.size() && line.size() >= step.size();
             next += step.size()) {
            const std::size_t at = std::min(next, line.size() - step.size());
            std::memcpy(step.data(), &line[at], step.size());
            for (char& each : step) each = tidy_character(each);
            std::memcpy(start + at, step.data(), step.size());
        }
        line = {start, line.size()};
        while (line.starts_with(' ') || line.starts_with('>')) line.remove_prefix(1);
        while (line.ends_with(' ')) line.remove_suffix(1);
        return line;
    }

    void end_line(std::string_view original, BlockSink deliver) {
        ++line_number_;
        const std::string_view line = tidy(original);
        row_.parse(line, original);
        if (row_.opens_block) end_block(deliver);

        if (row_.kind == Row::Kind::bytes) {
            if (row_.offset) take_offset_row(deliver);
            else take_bare_row(deliver);
        } else if (row_.kind == Row::Kind::odd) {
            if (row_.offset == u64{0} ||
                (after_gap_ && !block_.has_offsets && ends_(block_.bytes, {})))
                end_block(deliver);
            block_.has_offsets = block_.has_offsets || row_.offset;
            fail(std::string{row_.problem});
        } else if (row_.kind == Row::Kind::stray) {
            if (block_.problem.empty()) end_block(deliver);
            fail(std::string{row_.problem});
        } else if (row_.kind == Row::Kind::repeat) {
            repeating_ = block_.has_offsets;
        } else {
            take_prose(line, deliver);
        }
        after_gap_ = row_.kind == Row::Kind::prose;
        line_start_.clear();
    }

    void take_prose(std::string_view line, BlockSink deliver) {
        const bool source = line.ends_with(" bytes):");  // tshark's label for each part of a frame.
        const bool payload = line.ends_with("mad data") || (source && !line.starts_with("frame ") &&
                                                            !line.starts_with("packet "));
        if (payload || source || line == "send buf" || line == "rcv buf" || line == "sa request:" ||
            line == "sa response:") {
            end_block(deliver);
            block_.is_payload = payload;
        }
    }

    void take_offset_row(BlockSink deliver) {
        if (*row_.offset == 0 || !block_.has_offsets) end_block(deliver);
        block_.has_offsets = true;
        reach(*row_.offset);
        append_row();
    }

    void take_bare_row(BlockSink deliver) {
        const std::string& digits = row_.digits;
        if (block_.has_offsets && digits.size() <= 8) {
            // hexdump and od end with the length. A last row of one byte also has no second group.
            const u64 number = *parse_digits<u64>(digits, 16);
            if (digits.size() == 6 && number >> 8 == block_.bytes.size()) {
                row_.digits.erase(0, 4);
                return append_row();
            }
            if (!after_gap_ || repeating_) reach(number);
            return;
        }
        if (block_.has_offsets || ends_before_row()) end_block(deliver);
        if (block_.first_line != 0 || digits.size() >= least_first_row) append_row();
    }

    bool ends_before_row() {
        if (block_.first_line == 0) return false;
        if (after_gap_) return ends_(block_.bytes, row_start());
        const bool long_line =
            block_.first_line == block_.last_line && !half_ && block_.bytes.size() >= least_frame;
        return long_line && ends_(block_.bytes, {});
    }

    /// The first bytes of the row.
    ByteSpan row_start() {
        const std::size_t size = std::min(row_start_.size(), row_.digits.size() / 2);
        row_.decode(std::span{row_start_}.first(size));
        return std::span{row_start_}.first(size);
    }

    /// Checks that the block has come to `offset`, after writing out any `*`.
    void reach(u64 offset) {
        std::vector<std::byte>& bytes = block_.bytes;
        if (!block_.problem.empty()) return;
        if (std::exchange(repeating_, false) && offset > bytes.size() && row_size_ > 0) {
            if (offset - bytes.size() > max_repeated_size) {
                return fail("a * stands for more than the limit of " +
                            std::to_string(max_repeated_size >> 10) + " KiB");
            }
            for (std::size_t rows = (offset - bytes.size()) / row_size_, n = rows * row_size_;
                 n > 0; --n) {
                bytes.push_back(bytes[bytes.size() - row_size_]);
            }
        }
        if (offset != bytes.size()) {
            fail("the offset is " + to_hex(offset) + " where " + to_hex(bytes.size()) +
                 " is due: is a line missing?");
        }
    }

    void append_row() {
        mark_line();
        if (block_.bytes.size() + row_.digits.size() / 2 > max_pasted_size) {
            fail("the block is larger than the limit of " + std::to_string(max_pasted_size >> 20) +
                 " MiB");
        }
        if (!block_.problem.empty()) return;
        const std::size_t before = block_.bytes.size();
        std::string& digits = row_.digits;
        if (half_) digits.insert(digits.begin(), *half_);
        half_ = digits.size() % 2 != 0 ? std::optional{digits.back()} : std::nullopt;
        block_.bytes.resize(before + digits.size() / 2);
        row_.decode(std::span{block_.bytes}.subspan(before));
        row_size_ = block_.bytes.size() - before;
    }

    void mark_line() {
        if (block_.first_line == 0) block_.first_line = line_number_;
        block_.last_line = line_number_;
    }

    void fail(const std::string& why) {
        mark_line();
        fail_at(line_number_, why);
    }

    void fail_at(u64 line, const std::string& why) {
        if (block_.problem.empty()) block_.problem = "line " + std::to_string(line) + ": " + why;
    }

    void end_block(BlockSink deliver) {
        if (block_.first_line == 0) return;
        if (half_) fail_at(block_.last_line, "the hex ends in the middle of a byte");
        if (repeating_) fail_at(block_.last_line + 1, "no offset says where this * ends");
        ++blocks_;
        deliver(block_);
        block_.bytes.clear();
        block_ = {std::move(block_.bytes)};
        half_.reset();
        row_size_ = 0;
        repeating_ = false;
    }

    Boundary ends_;
    std::string line_start_;  // Of a line that a later chunk ends.
    std::string tidy_;
    u64 line_number_ = 0;
    u64 blocks_ = 0;
    Row row_;
    std::array<std::byte, 4> row_start_{};
    HexBlock block_;
    std::optional<char> half_;  // The first digit of a byte that the next line completes.
    std::size_t row_size_ = 0;
    bool repeating_ = false;
    bool after_gap_ = false;
    bool after_return_ = false;
    bool overlong_ = false;
};

}  // namespace ibwire
