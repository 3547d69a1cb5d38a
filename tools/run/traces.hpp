// How `ibwire run --record` tells its programs where to write.
#pragma once

#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

namespace ibwire::tool {

/// A run may be inside another, so a program may have several. Each is a variable of the
/// environment.
struct RunTrace {
    std::string path;
    int spool = -1;  ///< The id of its `Spool`.
    bool shows_keys = false;
    bool has_all_programs = false;  ///< Whether every program on the fabric writes to it.

    /// Those of the runs that this process is inside, from the outermost on.
    static std::vector<RunTrace> inherited() {
        std::vector<RunTrace> traces;
        while (const char* const text = std::getenv(variable(traces.size()).c_str())) {
            RunTrace& trace = traces.emplace_back();
            std::istringstream words{text};
            words.imbue(std::locale::classic());
            words >> trace.spool >> trace.shows_keys >> trace.has_all_programs >> std::ws;
            std::getline(words, trace.path, '\0');
        }
        return traces;
    }

    /// The programs that start from now on write to this one too.
    void bequeath() const {
        const std::string text = std::to_string(spool) + (shows_keys ? " 1" : " 0") +
                                 (has_all_programs ? " 1 " : " 0 ") + path;
        setenv(variable(inherited().size()).c_str(), text.c_str(), 1);
    }

    /// For a run with a fabric of its own, whose traffic does not belong in them.
    static void disown_inherited() {
        for (std::size_t depth = inherited().size(); depth-- > 0;)
            unsetenv(variable(depth).c_str());
    }

private:
    static std::string variable(std::size_t depth) {
        return "IBWIRE_RUN_TRACE_" + std::to_string(depth);
    }
};

}  // namespace ibwire::tool
