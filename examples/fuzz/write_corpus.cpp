// write_corpus FOLDER DICTIONARY: seeds for every record, and the words of their headers.
#include <ibwire/adapters/fuzz_corpus.hpp>

#include <iostream>

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    ibwire::Result<> written = ibwire::fuzz::write_corpus(argv[1]);
    if (written) written = ibwire::fuzz::write_dictionary(argv[2]);
    if (!written) std::cerr << written.error().message << '\n';
    return written ? 0 : 1;
}
