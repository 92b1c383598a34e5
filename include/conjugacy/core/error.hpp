#pragma once

#include <array>
#include <atomic>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <string>
#include <string_view>

#include "conjugacy/core/config.hpp"
#include "conjugacy/core/scalar.hpp"

namespace conjugacy {

/// Which standard exception an error is.
enum class ErrorKind : std::uint8_t { domain_error, invalid_argument, runtime_error };

/// Receives every error under `-fno-exceptions`. If it returns, the program aborts.
using ErrorHandler = void (*)(ErrorKind kind, const char* message);

namespace detail {

inline void print_error(ErrorKind /*kind*/, const char* message) {
  static_cast<void>(std::fprintf(stderr, "conjugacy: %s\n", message));
}

inline std::atomic<ErrorHandler> error_handler{print_error};

inline void append(std::string& message, std::string_view text) { message += text; }

/// Numbers appear with all their digits, so that 1.0000000000000002 is not reported as 1.
template <Number T>
void append(std::string& message, T x) {
  if constexpr (std::is_arithmetic_v<T>) {
    std::array<char, 64> text{};
    message.append(text.data(), std::to_chars(text.data(), text.data() + text.size(), +x).ptr);
  } else {
    append(message, static_cast<double>(x));
  }
}

/// The one way out for every error. The message is the pieces joined.
template <std::derived_from<std::domain_error> DomainError = std::domain_error, class... Pieces>
[[noreturn]] CONJUGACY_COLD void fail([[maybe_unused]] ErrorKind kind, Pieces... pieces) {
  std::string message;
  (append(message, pieces), ...);
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  if (kind == ErrorKind::invalid_argument) {
    throw std::invalid_argument(message);
  }
  if (kind == ErrorKind::runtime_error) {
    throw std::runtime_error(message);
  }
  throw DomainError(message);
#else
  error_handler.load()(kind, message.c_str());
  std::abort();
#endif
}

/// Whether an action ends without such an error. Without exceptions, an error never returns.
template <std::derived_from<std::exception> Error = std::logic_error, std::invocable F>
bool succeeds(const F& action) {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
  try {
    action();
  } catch (const Error&) {
    return false;
  }
#else
  action();
#endif
  return true;
}

/// Names a parameter, or one entry of it, in a message.
struct Parameter {
  const char* owner;
  const char* name;
  Index entry = -1;

  [[nodiscard]] Parameter operator[](Index i) const { return {owner, name, i}; }
};

inline void append(std::string& message, const Parameter& parameter) {
  message.append(parameter.owner).append(": ").append(parameter.name);
  if (parameter.entry >= 0) {
    message.append("[").append(std::to_string(parameter.entry)).append("]");
  }
}

/// Returns `value` if it keeps its rule.
template <Number T>
CONJUGACY_INLINE T require(bool kept, Parameter parameter, T value, const char* rule) {
  if (!kept) [[unlikely]] {
    fail(ErrorKind::domain_error, Parameter{parameter.owner, parameter.name, parameter.entry},
         " is ", value, ", but must be ", rule);
  }
  return value;
}

template <Scalar T>
CONJUGACY_INLINE T require_finite(Parameter parameter, T value) {
  return require(is_finite(value), parameter, value, "finite");
}

template <Scalar T>
CONJUGACY_INLINE T require_positive(Parameter parameter, T value) {
  return require(value > 0 && value <= largest<T>, parameter, value, "finite and above 0");
}

template <Scalar T>
CONJUGACY_INLINE T require_non_negative(Parameter parameter, T value) {
  return require(value >= 0 && value <= largest<T>, parameter, value, "finite and at least 0");
}

template <Scalar T>
CONJUGACY_INLINE T require_probability(Parameter parameter, T value) {
  return require(value >= 0 && value <= 1, parameter, value, "in [0, 1]");
}

inline void require_size(Parameter parameter, Index size, Index expected) {
  if (size != expected) [[unlikely]] {
    fail(ErrorKind::invalid_argument, parameter, " has size ", size, ", but must have size ",
         expected);
  }
}

/// Reports a moment or mode that does not exist, and why.
template <class... Pieces>
[[noreturn]] void undefined(Parameter quantity, Pieces... reason) {
  fail(ErrorKind::domain_error, quantity, " is undefined, because ", reason...);
}

}  // namespace detail

/// Replaces the handler, and returns the old one. `nullptr` restores the default, which prints.
inline ErrorHandler set_error_handler(ErrorHandler handler) {
  return detail::error_handler.exchange(handler != nullptr ? handler : detail::print_error);
}

}  // namespace conjugacy
