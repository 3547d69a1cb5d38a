#include <ibwire/adapters/capture_file.hpp>
#include <ibwire/print/message.hpp>

#include <iostream>

int main(int argc, char** argv) {
    using namespace ibwire;
    if (argc != 2) return 2;
    Output out;
    MessagePrinter printer{out};
    const Result<> whole =
        read_capture(argv[1], [&](const Message& message) { printer.print(message); });
    std::cout << out.text();
    return whole ? 0 : 1;
}
