#include "encode/encode.hpp"

#include "common/output_file.hpp"
#include "decode/source.hpp"

#include <ibwire/capture/json_reader.hpp>
#include <ibwire/capture/writer.hpp>

namespace ibwire::tool {
namespace {

/// Gives each message of the input to `deliver`, and returns the exit status. `pause` hears when a
/// pipe has no more for now, and says whether to go on.
int read_json(const EncodeOptions& options, MessageSink deliver, FunctionRef<bool(bool)> pause) {
    constexpr u64 most_shown = 20;
    u64 wrong = 0;
    const auto refuse = [&](const Error& error) {
        if (++wrong <= most_shown) complain(options.file, error);
    };
    bool any = false;
    const auto take = [&](const Message& message) { any = true, deliver(message); };
    JsonReader reader{refuse, {.show_keys = options.show_keys}};
    const Result<> whole = read_capture(options.file, take, reader, [&](const ChunkedFile& file) {
        return pause(!file.progress());
    });
    if (wrong > most_shown) warn("and " + std::to_string(wrong - most_shown) + " more are wrong");
    if (!whole) return complain(options.file, whole.error());
    if (!any && wrong == 0) warn("there is no message to encode");
    return wrong == 0 ? exit_done : exit_failed;
}

int encode_as_hex(const EncodeOptions& options) {
    StandardOutput out;
    // Lines that touch are read as one block, which can be cut apart only at a MAD's usual size.
    std::optional<bool> was_usual;
    const auto print = [&](const Message& message) {
        const Mad mad = *Mad::over(message.bytes);
        const bool is_usual = mad.dialect() == Dialect::infiniband && !mad.rmpp();
        if (was_usual && !(*was_usual && is_usual)) out << '\n';
        was_usual = is_usual;
        out << message.bytes << '\n';
    };
    return out.close(read_json(options, print, [&](bool is_live) {
        if (is_live) out.flush();
        return out.is_read();
    }));
}

}  // namespace

int encode(const EncodeOptions& options) {
    if (options.file != "-" && ::access(options.file.c_str(), R_OK) != 0)
        return fail(exit_usage, os_error("cannot open " + printable(options.file), errno).message);
    if (options.hex) return encode_as_hex(options);
    Result<OutputFile> file = OutputFile::create(*options.write, options.force, {&options.file, 1});
    if (!file) return fail(exit_usage, file.error().message);

    std::vector<std::byte> blocks;
    append_capture_header(blocks);
    file->write(blocks);
    int framing = exit_done;
    const auto write = [&](const Message& message) {
        blocks.clear();
        const Result<> framed = append_message(blocks, message);
        if (framed) file->write(blocks);
        else framing = complain(options.file, framed.error());
    };
    const int status = read_json(options, write, [&](bool is_live) {
        if (is_live) file->flush();
        return file->is_open();
    });
    return file->close(std::max(status, framing));
}

}  // namespace ibwire::tool
