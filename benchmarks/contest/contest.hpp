// What the runner hands to each contestant, and what it gets back.
//
// Contestants are modules built with different compilers and flags. Eigen's alignment and inline
// code depend on both, so only raw pointers and standard types cross this boundary.
#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace bench {

using Index = std::ptrdiff_t;

template <class T>
concept Number = std::is_arithmetic_v<T>;

enum class Element { float64, float32, int32, uint8 };

/// How vectors are held. The buffer behind a `range` is laid out as for `rows`.
enum class Layout { columns, rows, range };

inline constexpr double small_shape = 0.3;
inline constexpr double ordinary_shape = 2.7;
inline constexpr double huge_shape = 1.0e6;

/// The words in each document of `naive_bayes`.
inline constexpr Index document_length = 100;

/// The axes along which the rows of one workload differ.
struct Form {
  Index count = 4096;
  Element element = Element::float64;
  double shape = ordinary_shape;
  int dimension = 1;
  bool fixed = false;
  Layout layout = Layout::columns;
};

/// Every family takes its parameters from here. Matrices are column-major.
struct Parameters {
  double shape = 0;
  double second_shape = 0;
  double dof = 0;
  double wishart_dof = 0;
  double location = 1.5;
  double scale = 2.0;
  double prior_count = 3.0;
  double probability = 0.3;
  /// The mean of a count, and the trials or successes that give it with `probability`.
  double mean_count = 0;
  int trials = 0;
  int successes = 0;
  std::vector<double> concentration;
  std::vector<double> probabilities;
  std::vector<double> mean;
  std::vector<double> covariance;
  std::vector<double> factor;
};

using Values = std::vector<double>;

/// One way of doing the work: `run` is timed, and `result` reads one row of what it computed.
struct Entry {
  std::string method;
  std::function<void()> run;
  std::function<Values(Index row)> result;
};

struct Contest {
  std::string operation;
  std::string family;
  Form form;
  Parameters parameters;
  Index input_width = 1;
  Index output_width = 1;
  const void* input_buffer = nullptr;
  void* output_buffer = nullptr;
  std::vector<Entry> entries;

  [[nodiscard]] bool is(std::string_view an_operation, std::string_view a_family) const {
    return operation == an_operation && family == a_family;
  }

  [[nodiscard]] bool is_density() const {
    return operation == "log_pdf" || operation == "log_likelihood";
  }

  /// Whether the work is a score for each row in turn, from a belief that has seen them all.
  [[nodiscard]] bool is_online() const {
    return operation.ends_with("_step") || operation == "leave_one_out";
  }

  template <std::copyable T>
  [[nodiscard]] const T* input() const {
    return static_cast<const T*>(input_buffer);
  }

  template <std::copyable T>
  [[nodiscard]] T* output() const {
    return static_cast<T*>(output_buffer);
  }

  /// Enters a method that fills the output buffer, in the order given.
  template <Number T>
  void add(const std::string& method, std::function<void()> run, Layout layout = Layout::rows) {
    const Index row_step = layout == Layout::columns ? 1 : output_width;
    const Index column_step = layout == Layout::columns ? form.count : 1;
    auto result = [=, out = output<T>(), width = output_width](Index row) {
      Values values;
      for (Index column = 0; column < width; ++column) {
        values.push_back(static_cast<double>(out[(row * row_step) + (column * column_step)]));
      }
      return values;
    };
    entries.push_back({method, std::move(run), result});
  }

  /// Enters a method that returns one object, which `flatten` turns into numbers for the check.
  template <std::invocable Compute, std::invocable<std::invoke_result_t<Compute>> Flatten>
  void add_summary(const std::string& method, Compute compute, Flatten flatten) {
    // Behind std::function the optimiser cannot see that `run` drops the result.
    const std::function<std::invoke_result_t<Compute>()> opaque = std::move(compute);
    entries.push_back({method, [opaque] { opaque(); }, [=](Index) { return flatten(opaque()); }});
  }

  template <std::invocable Compute>
  void add_sum(const std::string& method, Compute compute) {
    add_summary(method, std::move(compute), [](double sum) { return Values{sum}; });
  }
};

/// The one symbol that a module exports. It adds an entry for each method it has for the contest.
extern "C" [[gnu::visibility("default")]] void enter(Contest& contest);

}  // namespace bench
