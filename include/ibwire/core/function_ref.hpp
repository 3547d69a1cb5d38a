// Passing a callback to a function that is no template.
#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

namespace ibwire {

template <class Signature>
class FunctionRef;

/// Refers to a function object, as C++26's `std::function_ref` does. It neither copies nor owns
/// that object, so use it only as a parameter.
template <class Returned, class... Arguments>
class FunctionRef<Returned(Arguments...)> {
public:
    template <class F, class Plain = std::remove_reference_t<F>>
        requires(!std::same_as<std::remove_cv_t<Plain>, FunctionRef> &&
                 std::invocable<Plain&, Arguments...>)
    FunctionRef(F&& function)  // NOLINT(bugprone-forwarding-reference-overload)
        : call_{[](Target target, Arguments... arguments) {
              if constexpr (std::is_function_v<Plain>) {
                  return static_cast<Returned>(reinterpret_cast<Plain*>(target.function)(
                      std::forward<Arguments>(arguments)...));
              } else {
                  return static_cast<Returned>(
                      (*static_cast<Plain*>(target.object))(std::forward<Arguments>(arguments)...));
              }
          }} {
        if constexpr (std::is_function_v<Plain>) {
            target_.function = reinterpret_cast<void (*)()>(&function);
        } else {
            target_.object = const_cast<std::remove_const_t<Plain>*>(&function);
        }
    }

    Returned operator()(Arguments... arguments) const {
        return call_(target_, std::forward<Arguments>(arguments)...);
    }

private:
    union Target {
        void* object;
        void (*function)();
    };

    Returned (*call_)(Target, Arguments...);
    Target target_{};
};

}  // namespace ibwire
