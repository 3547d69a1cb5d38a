// Input that is no capture: text with hex in it, or the raw bytes of one block.
#pragma once

#include <ibwire/paste/hex_reader.hpp>

#include <algorithm>

namespace ibwire {

/// Finds the blocks of bytes in input that is no capture.
class BlockReader {
public:
    explicit BlockReader(HexReader::Boundary ends) : hex_{std::move(ends)} {}

    /// Chunks may be cut anywhere. An error ends the reading.
    Result<> feed(ByteSpan chunk, BlockSink deliver) {
        if (form_ == Form::text) return hex_.feed(as_text(chunk), deliver);
        if (raw_.bytes.size() + chunk.size() > max_pasted_size) form_ = Form::too_large;
        if (form_ == Form::too_large) return unusable();
        raw_.bytes.insert(raw_.bytes.end(), chunk.begin(), chunk.end());
        return form_ == Form::unknown && raw_.bytes.size() >= sniffed_size ? decide(deliver)
                                                                           : success();
    }

    /// Delivers the last block. Input without any is an error.
    Result<> finish(BlockSink deliver) {
        if (form_ == Form::unknown) {
            if (Result<> fed = decide(deliver); !fed) return fed;
        }
        if (form_ == Form::raw && !is_archive()) return deliver(raw_), success();
        if (form_ != Form::text) return unusable();
        if (Result<> whole = hex_.finish(deliver); !whole) return whole;
        return hex_.blocks() == 0 ? unusable() : success();
    }

private:
    enum class Form : u8 { unknown, text, raw, utf_16, too_large };

    static constexpr std::size_t sniffed_size = 64;

    static std::string_view as_text(ByteSpan bytes) {
        return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
    }

    // Any MAD has a zero byte in its common header, and text has none.
    Result<> decide(BlockSink deliver) {
        const std::string_view start = as_text(raw_.bytes).substr(0, sniffed_size);
        if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
            form_ = Form::utf_16;
            return unusable();
        }
        form_ = start.find('\0') == std::string_view::npos ? Form::text : Form::raw;
        return form_ == Form::text ? feed(std::exchange(raw_.bytes, {}), deliver) : success();
    }

    bool is_archive() const {
        constexpr std::size_t tar_magic_at = 257;
        const std::string_view all = as_text(raw_.bytes);
        return all.starts_with("PK\3\4") ||
               all.substr(std::min(tar_magic_at, all.size())).starts_with("ustar");
    }

    Result<> unusable() const {
        if (is_archive()) return Error::malformed("this is a zip or tar archive: unpack it first");
        if (form_ == Form::utf_16) return Error::malformed("this text is UTF-16: save it as UTF-8");
        if (form_ == Form::text)
            return Error::malformed("this is no pcap or pcapng file, and has no hex dump in it");
        return Error::malformed("this is no pcap or pcapng file, and above the limit of " +
                                std::to_string(max_pasted_size >> 20) + " MiB for raw MADs");
    }

    Form form_ = Form::unknown;
    HexReader hex_;
    HexBlock raw_;
};

}  // namespace ibwire
