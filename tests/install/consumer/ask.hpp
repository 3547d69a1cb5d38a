#pragma once

#include <ibwire/adapters/chunked_file.hpp>
#include <ibwire/client.hpp>

/// The path from LID 1 to LID 2, as JSON.
std::string ask(ibwire::Client& client);

/// Its first chunk, as text.
std::string start_of(ibwire::ChunkedFile file);
