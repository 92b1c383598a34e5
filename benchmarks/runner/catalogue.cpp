#include "runner/catalogue.hpp"

#include <algorithm>
#include <concepts>
#include <functional>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "contest/contest.hpp"
#include "runner/families.hpp"

namespace bench {
namespace {

constexpr Index few = 16;

using Forms = std::vector<Form>;

/// Gives the forms that differ from the base along one axis.
using Axis = std::function<Forms(const Form& base, Kind kind)>;

template <std::copyable T>
Forms vary(const Form& base, T Form::* member, const std::vector<T>& values) {
  Forms forms;
  for (const T& value : values) {
    forms.push_back(base);
    forms.back().*member = value;
  }
  return forms;
}

template <std::copyable T>
Axis axis(T Form::* member, const std::vector<T>& values) {
  return [=](const Form& base, Kind) { return vary(base, member, values); };
}

/// The two large sizes count numbers, not rows, and are the scaling check's pair.
Forms sizes(const Form& base, Kind kind) {
  const Index million = 1'000'000 / value_width(kind, base.dimension);
  return vary(base, &Form::count, {few, million, 10 * million});
}

Axis dimensions(bool fixed, const std::vector<int>& values) {
  return [=](Form base, Kind kind) {
    base.fixed = fixed;
    Forms forms = vary(base, &Form::dimension, values);
    for (Form& form : forms) {
      constexpr Index most_numbers = Index{1} << 19;
      form.count = std::min(form.count, most_numbers / value_width(kind, form.dimension));
    }
    return forms;
  };
}

/// Small and large D take different code, so this varies an axis around one base of each.
Axis also_at_dynamic_16(const Axis& inner) {
  return [=](Form base, Kind kind) {
    Forms forms = inner(base, kind);
    base.dimension = 16;
    base.fixed = false;
    std::ranges::copy(inner(base, kind), std::back_inserter(forms));
    return forms;
  };
}

using TargetRule = std::function<Target(const Form&)>;

TargetRule always(const std::string& title, double ratio, bool against_bytes = false) {
  return [=](const Form&) { return Target{title, ratio, against_bytes}; };
}

Target gamma_sampling(const Form& form) {
  return form.shape < 1 ? Target{"Sampling built on gamma variates, shapes below 1", 2}
                        : Target{"Sampling built on gamma variates", 4};
}

Target multivariate(const Form& form) {
  return form.dimension <= 8 ? Target{"Multivariate `log_pdf` and `posterior`, D up to 8", 2}
                             : Target{"Multivariate `log_pdf` and `posterior`, D above 8", 1.2};
}

struct Workload {
  std::string operation;
  std::vector<std::string> families;
  TargetRule target;
  Form base;
  std::vector<Axis> axes;
};

std::vector<Workload> workloads() {
  const Form scalar;
  const Form vector{.dimension = 3, .fixed = true};
  const Form bits{.element = Element::uint8};
  const Form bit_vectors{.element = Element::uint8, .dimension = 16};
  const Form label{.element = Element::int32};
  const Form ten_labels{.element = Element::int32, .dimension = 10};

  const Form cluster{.count = 256, .dimension = 3, .fixed = true};
  const Form wide_rows{.count = 20'000, .dimension = 64};

  const Axis online = dimensions(false, {3, 16, 64});
  const Axis floats = axis(&Form::element, {Element::float32});
  const Axis ints = axis(&Form::element, {Element::int32});
  const Axis shapes = axis(&Form::shape, {small_shape, huge_shape});
  const Axis labels = dimensions(false, {3, 128, 10'000});
  const Axis dynamic = dimensions(false, {2, 3, 8, 16, 128});
  const Axis fixed = dimensions(true, {2, 8, 16, 128});
  const Axis fixed_8 = dimensions(true, {8});
  const Axis row_major = axis(&Form::layout, {Layout::rows});
  const Axis orders = also_at_dynamic_16(row_major);
  const Axis layouts = also_at_dynamic_16(axis(&Form::layout, {Layout::rows, Layout::range}));
  const Axis wide_floats = also_at_dynamic_16(floats);

  const TargetRule sampling = always("Other sampling", 2);
  const TargetRule density = always("`log_pdf` that takes logarithms", 2);
  const TargetRule summed = always("`log_likelihood` of the same", 5);
  const TargetRule bytes = always("Normal `log_pdf`; `posterior` from scalars or bits", 0.8, true);
  const TargetRule one_call = always("Construct and make one call", 2);
  const TargetRule two_cores = always("Two threads, against our own one", 1.7);
  const TargetRule level = always("`posterior` from labels", 1);

  const std::vector<std::string> with_logs{"beta", "gamma", "inv_gamma", "student_t",
                                           "norm_inv_gamma"};
  const std::vector<std::string> wisharts{"wishart", "inv_wishart", "norm_inv_wishart"};
  const std::string mvn = "multivariate_normal";
  const std::string mvt = "multivariate_student_t";
  const std::vector<Axis> shaped{sizes, floats, shapes};
  const std::vector<Axis> vector_draws{sizes, wide_floats, shapes, fixed_8, dynamic, orders};
  const std::vector<Axis> vector_data{sizes, wide_floats, shapes, fixed_8, dynamic, layouts};

  // clang-format off
  return {
      {"sample", {"gamma", "beta", "norm_inv_gamma"}, gamma_sampling, scalar, shaped},
      {"sample", {"dirichlet"}, gamma_sampling, vector, vector_draws},
      {"sample", wisharts, gamma_sampling, vector, {sizes, floats, shapes, fixed_8, dynamic}},
      {"sample", {"normal"}, sampling, scalar, {sizes, floats}},
      {"sample", {"student_t"}, sampling, scalar, shaped},
      {"sample", {mvn}, sampling, vector, {sizes, wide_floats, fixed, dynamic, orders}},
      {"sample", {mvt}, sampling, vector, vector_draws},
      {"sample", {"bernoulli"}, sampling, label, {sizes}},
      {"sample", {"categorical"}, sampling, ten_labels, {sizes, labels}},
      {"sample", {"poisson", "binomial", "negative_binomial"}, always("Sampling counts", 2), label, {sizes, shapes}},
      {"log_pdf", with_logs, density, scalar, shaped},
      {"log_pdf", {"dirichlet"}, density, vector, vector_data},
      {"log_likelihood", with_logs, summed, scalar, shaped},
      {"log_likelihood", {"dirichlet"}, summed, vector, vector_data},
      {"log_pdf", {mvn}, multivariate, vector, {sizes, wide_floats, fixed, dynamic, layouts}},
      {"log_pdf", {mvt}, multivariate, vector, vector_data},
      {"posterior", {mvn}, multivariate, vector, {sizes, wide_floats, fixed, dynamic, layouts}},
      {"log_pdf", {"normal"}, bytes, scalar, {sizes, floats}},
      {"posterior", {"normal"}, bytes, scalar, {sizes, floats}},
      {"posterior", {"bernoulli"}, bytes, bits, {sizes, ints}},
      {"posterior", {"multivariate_bernoulli"}, bytes, bit_vectors, {sizes, row_major}},
      {"posterior", {"categorical"}, level, ten_labels, {sizes, labels}},
      {"new_sample", {"beta"}, one_call, scalar, {floats, shapes}},
      {"new_log_pdf", {"beta"}, one_call, scalar, {floats, shapes}},
      {"new_sample", {"normal"}, one_call, scalar, {floats}},
      {"gibbs_step", {mvn}, always("`Belief`: forget, score and observe", 2), cluster, {online}},
      {"leave_one_out", {mvn}, always("`Belief`: the leave-one-out score", 4), cluster, {online}},
      {"label_step", {"categorical"}, always("`Belief` over labels", 1), ten_labels, {axis(&Form::dimension, {100'000})}},
      {"thompson_sample", {"beta"}, always("Thompson sampling over 10,000 beliefs", 2), {.count = 10'000}, {}},
      {"probability_greater", {"beta"}, always("Comparing two Betas, against 100,000 draws", 20), {.count = 2}, {shapes}},
      {"naive_bayes", {"categorical"}, always("Naive Bayes over 100,000 words", 2), {.count = 1'000'000, .element = Element::int32, .dimension = 100'000}, {}},
      {"regression", {mvn}, always("Regression, against a QR solve", 2), {.dimension = 4}, {dimensions(false, {17, 65})}},
      {"parallel_sample", {"gamma"}, two_cores, {.count = 4'000'000}, {}},
      {"parallel_log_pdf", {mvn}, two_cores, wide_rows, {}},
      {"parallel_posterior", {mvn}, two_cores, wide_rows, {}},
  };
  // clang-format on
}

}  // namespace

std::string Row::name() const {
  std::string text = operation + "/" + family + "/";
  if (form.dimension > 1) {
    text += "D=" + std::to_string(form.dimension) + (form.fixed ? ",fixed," : ",dynamic,");
  }
  text += "n=" + std::to_string(form.count);
  const std::vector<std::pair<bool, std::string>> notes{
      {form.element == Element::float32, ",float"}, {form.element == Element::int32, ",int"},
      {form.element == Element::uint8, ",uint8"},   {form.shape < ordinary_shape, ",small"},
      {form.shape > ordinary_shape, ",huge"},       {form.layout == Layout::rows, ",row-major"},
      {form.layout == Layout::range, ",range"}};
  for (const auto& [applies, note] : notes) {
    text += applies ? note : "";
  }
  return text;
}

std::vector<Row> catalogue() {
  std::vector<Row> rows;
  for (const Workload& workload : workloads()) {
    for (const std::string& family : workload.families) {
      Forms forms{workload.base};
      for (const Axis& along : workload.axes) {
        std::ranges::copy(along(workload.base, find_family(family).kind),
                          std::back_inserter(forms));
      }
      for (const Form& form : forms) {
        const Target target = form.count == few ? Target{"16 elements", 1} : workload.target(form);
        rows.push_back({workload.operation, family, form, target});
      }
    }
  }
  return rows;
}

}  // namespace bench
