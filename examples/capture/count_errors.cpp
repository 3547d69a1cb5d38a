// count_errors CAPTURE: how often each error status occurs.
#include <ibwire/adapters/capture_file.hpp>

#include <iostream>
#include <map>

int main(int argc, char** argv) {
    using namespace ibwire;
    if (argc != 2) return 2;

    std::map<std::string, int> errors;
    const Result<> read = read_capture(argv[1], [&](const Message& message) {
        const Result<Mad> mad = Mad::parse(message.bytes);
        if (!mad || !message.error.empty()) ++errors["damaged"];
        else if (!mad->status().is_ok()) ++errors[status_text(mad->status(), mad->mgmt_class())];
    });

    for (const auto& [words, count] : errors) std::cout << count << ' ' << words << '\n';
    if (!read) std::cerr << read.error() << '\n';
    return read ? 0 : 1;
}
