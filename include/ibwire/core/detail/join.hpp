// Putting a message together. A chain of `+` on strings is inlined, and so is slow to compile.
#pragma once

#include <ibwire/core/bits.hpp>

#include <initializer_list>
#include <optional>
#include <string>

namespace ibwire::detail {

/// Text, or a number to write in decimal.
struct Piece {
    std::string_view text;
    std::optional<u64> number;

    Piece(const char* words) : text{words} {}
    Piece(std::string_view words) : text{words} {}
    Piece(const std::string& words) : text{words} {}
    Piece(std::unsigned_integral auto count) : number{count} {}
};

[[gnu::cold, gnu::noinline]] inline std::string join_pieces(std::initializer_list<Piece> pieces) {
    std::string joined;
    for (const Piece& piece : pieces) {
        joined += piece.number ? std::string_view{std::to_string(*piece.number)} : piece.text;
    }
    return joined;
}

/// `join("port ", 3U, " is down")`
std::string join(const auto&... pieces) { return join_pieces({pieces...}); }

}  // namespace ibwire::detail
