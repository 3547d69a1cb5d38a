// What a preloaded library keeps for each port that its program has open.
#pragma once

#include <map>
#include <memory>
#include <mutex>

namespace ibwire::tool {

/// Thread-safe. A `State` outlives the closing of its port while another thread still uses it.
template <class State>
class Ports {
public:
    static void add(int id, std::shared_ptr<State> state) {
        const std::scoped_lock lock{table().mutex};
        table().states[id] = std::move(state);
    }

    static void remove(int id) {
        const std::scoped_lock lock{table().mutex};
        table().states.erase(id);
    }

    static std::shared_ptr<State> find(int id) {
        const std::scoped_lock lock{table().mutex};
        const auto found = table().states.find(id);
        return found != table().states.end() ? found->second : nullptr;
    }

private:
    struct Table {
        std::mutex mutex;
        std::map<int, std::shared_ptr<State>> states;
    };

    /// Never destroyed, because a program's threads may go on receiving while it exits.
    static Table& table() {
        static auto* const only = new Table;
        return *only;
    }
};

}  // namespace ibwire::tool
