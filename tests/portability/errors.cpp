// Bad input throws or, without exceptions, reaches the handler and goes no further.
#include <sys/wait.h>
#include <unistd.h>

#include <conjugacy/conjugacy.hpp>
#include <csignal>
#include <cstdlib>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "checks.hpp"

namespace portability {
namespace {

namespace cj = conjugacy;

void pass_a_bad_parameter() { static_cast<void>(cj::Beta{-1.0, 2.0}); }

void pass_unequal_sizes() {
  std::vector<double> out(1);
  cj::log_pdf_into(cj::Beta{1.0, 2.0}, std::vector{0.25, 0.5}, out);
}

#ifdef __cpp_exceptions

template <class Error>
void expect_error(void (*call)(), std::string_view phrase) {
  bool named = false;
  try {
    call();
  } catch (const Error& error) {
    named = std::string_view{error.what()}.find(phrase) != std::string_view::npos;
  }
  expect(named);
}

void check_reporting() {
  expect_error<std::domain_error>(pass_a_bad_parameter, "alpha");
  expect_error<std::invalid_argument>(pass_unequal_sizes, "2");
}

#else

using Handler = void (*)(cj::ErrorKind, const char*);
constexpr int handled_status = 42;

// The call ends its process, so it runs in a child. Returns the child's wait status.
int status_of(void (*call)(), Handler handler) {
  const pid_t child = fork();
  if (child == 0) {
    close(STDERR_FILENO);
    if (handler != nullptr) {
      cj::set_error_handler(handler);
    }
    call();
    std::_Exit(EXIT_SUCCESS);
  }
  int status = 0;
  expect(waitpid(child, &status, 0) == child);
  return status;
}

template <cj::ErrorKind Expected>
void exit_if_kind_is(cj::ErrorKind kind, const char* message) {
  std::_Exit(kind == Expected && *message != '\0' ? handled_status : EXIT_FAILURE);
}

void check_reporting() {
  const auto handled = [](int status) {
    return WIFEXITED(status) && WEXITSTATUS(status) == handled_status;
  };
  const auto aborted = [](int status) {
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
  };
  expect(handled(status_of(pass_a_bad_parameter, exit_if_kind_is<cj::ErrorKind::domain_error>)));
  expect(handled(status_of(pass_unequal_sizes, exit_if_kind_is<cj::ErrorKind::invalid_argument>)));
  expect(aborted(status_of(pass_a_bad_parameter, nullptr)));
  expect(aborted(status_of(pass_a_bad_parameter, [](cj::ErrorKind, const char*) {})));
}

#endif

}  // namespace

void check_errors() {
  set_subject("bad input");
  check_reporting();
}

}  // namespace portability
