// The capture that --write names.
#pragma once

#include "common/standard_output.hpp"

#include <ibwire/adapters/descriptor.hpp>
#include <ibwire/core/escape.hpp>

#include <sys/stat.h>

#include <cerrno>
#include <csignal>
#include <span>
#include <vector>

namespace ibwire::tool {

/// Only its owner may read it, as for a trace. The path "-" is standard output.
class OutputFile {
public:
    /// An existing file is replaced only with `force`, and never if it is one of `inputs`.
    static Result<OutputFile> create(const std::string& path, bool force,
                                     std::span<const std::string> inputs) {
        std::signal(SIGPIPE, SIG_IGN);
        if (path == "-" && ::isatty(STDOUT_FILENO) != 0)
            return Error::malformed("a capture is not for a terminal: name a file, or use a pipe");
        struct stat target{};
        const bool exists =
            (path == "-" ? ::fstat(STDOUT_FILENO, &target) : ::stat(path.c_str(), &target)) == 0;
        const bool is_stream = exists && !S_ISREG(target.st_mode) && !S_ISBLK(target.st_mode);
        for (const std::string& input : inputs) {
            if (exists && !is_stream && is_same(input, target))
                return Error::malformed(printable(path) +
                                        " cannot be both an input and the output");
        }
        if (path == "-") return OutputFile{path, Descriptor{::dup(STDOUT_FILENO)}};

        constexpr mode_t owner_only = 0600;
        const int how = is_stream ? 0 : force ? O_CREAT : O_CREAT | O_EXCL;
        Descriptor file = open_descriptor(path, O_WRONLY | how, owner_only);
        if (file && (is_stream || (::fchmod(*file, owner_only) == 0 && ::ftruncate(*file, 0) == 0)))
            return OutputFile{path, std::move(file)};
        Error error = os_error("cannot create " + printable(path), errno);
        if (error.cause == std::errc::file_exists) error.message += "; --force replaces it";
        return error;
    }

    void write(ByteSpan bytes) {
        constexpr std::size_t enough = 1 << 16;
        if (buffer_.size() + bytes.size() > enough) flush();
        if (bytes.size() > enough) pass_on(bytes);
        else buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
    }

    void flush() {
        pass_on(buffer_);
        buffer_.clear();
    }

    /// False once there is no point in writing more.
    bool is_open() const { return error_ == 0 && !has_lost_reader(*file_); }

    /// Returns `status` unless a write failed. A reader that left is no failure.
    int close(int status) {
        flush();
        if (error_ == 0 && ::close(file_.release()) != 0) error_ = errno;
        if (error_ == 0 || error_ == EPIPE) return status;
        return fail(exit_failed, os_error("cannot write " + printable(path_), error_).message);
    }

private:
    OutputFile(std::string path, Descriptor file)
        : path_{std::move(path)}, file_{std::move(file)} {}

    void pass_on(ByteSpan bytes) {
        if (error_ == 0 && !write_all(*file_, bytes)) error_ = errno;
    }

    static bool is_same(const std::string& input, const struct stat& target) {
        struct stat facts{};
        const int failed =
            input == "-" ? ::fstat(STDIN_FILENO, &facts) : ::stat(input.c_str(), &facts);
        return failed == 0 && facts.st_dev == target.st_dev && facts.st_ino == target.st_ino;
    }

    std::string path_;
    Descriptor file_;
    std::vector<std::byte> buffer_;
    int error_ = 0;
};

}  // namespace ibwire::tool
