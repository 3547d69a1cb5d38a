// C++20 has no std::move_only_function.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstring>
#include <new>
#include <utility>

namespace ibwire::detail {

/// Holds anything that can be called with `Args`, even if it cannot be copied. A small one needs
/// no allocation.
template <class... Args>
class Callback {
public:
    Callback() = default;
    Callback(std::nullptr_t) {}

    template <class F>
        requires(!std::same_as<F, Callback> && std::invocable<F&, Args...>)
    Callback(F function) {
        if constexpr (std::is_pointer_v<F> || requires { function.operator bool(); }) {
            if (!function) return;
        }
        if constexpr (is_small<F>) hold(std::move(function));
        else hold(Boxed<F>{std::move(function)});
    }

    Callback(Callback&& other) noexcept { *this = std::move(other); }
    Callback& operator=(Callback&& other) noexcept {
        if (this == &other) return *this;
        clear();
        call_ = std::exchange(other.call_, nullptr);
        leave_ = other.leave_;
        if (call_ == nullptr) return *this;
        if (leave_ != nullptr) leave_(other.room_, room_);
        else std::memcpy(room_, other.room_, capacity);
        return *this;
    }
    ~Callback() { clear(); }

    explicit operator bool() const { return call_ != nullptr; }
    void operator()(Args... args) { call_(room_, args...); }

    void clear() {
        if (std::exchange(call_, nullptr) != nullptr && leave_ != nullptr) leave_(room_, nullptr);
    }

private:
    static constexpr std::size_t capacity = 6 * sizeof(void*);

    template <class F>
    static constexpr bool is_small = sizeof(F) <= capacity && alignof(F) <= alignof(void*) &&
                                     std::is_nothrow_move_constructible_v<F>;

    template <class F>
    struct Boxed {
        F* function;

        explicit Boxed(F&& given) : function{new F(std::move(given))} {}
        Boxed(Boxed&& other) noexcept : function{std::exchange(other.function, nullptr)} {}
        ~Boxed() { delete function; }
        void operator()(Args... args) { static_cast<void>((*function)(args...)); }
    };

    template <class F>
    void hold(F function) {
        new (room_) F(std::move(function));
        call_ = [](void* room, Args... args) {
            static_cast<void>((*std::launder(static_cast<F*>(room)))(args...));
        };
        if (std::is_trivially_copyable_v<F>) return;
        leave_ = [](void* room, void* to) {
            F* const held = std::launder(static_cast<F*>(room));
            if (to != nullptr) new (to) F(std::move(*held));
            held->~F();
        };
    }

    void (*call_)(void* room, Args...) = nullptr;
    // Moves it to `to`, if that is not null, and destroys it. Null if copying its bytes will do.
    void (*leave_)(void* room, void* to) = nullptr;
    alignas(void*) std::byte room_[capacity]{};
};

}  // namespace ibwire::detail
