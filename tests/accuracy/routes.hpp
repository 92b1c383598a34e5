#pragma once

// A route is one way to ask the library for a number: the scalar call, or a batch call on one
// CPU target. Every route must meet the bound.

#include <conjugacy/conjugacy.hpp>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "accuracy/inputs.hpp"

namespace accuracy {

struct Outcome {
  std::string route;
  long double value;
};

using Outcomes = std::vector<Outcome>;

// By subject, the function that answers a row.
template <class Real>
using Evaluators = std::map<std::string, Outcomes (*)(Inputs<Real>&)>;

template <class Number>
Outcomes scalar_outcome(Number value) {
  return {{"scalar", static_cast<long double>(value)}};
}

inline Outcomes on_every_target(const std::function<Outcomes()>& compute) {
  const cj::CpuTarget original = cj::cpu_target();
  Outcomes outcomes;
  for (const cj::CpuTarget target : cj::supported_cpu_targets()) {
    cj::set_cpu_target(target);
    for (const auto& [route, value] : compute()) {
      outcomes.push_back({route + "/" + std::string{cj::to_string(target)}, value});
    }
  }
  cj::set_cpu_target(original);
  return outcomes;
}

template <class Distribution>
Outcomes log_pdf_routes(const Distribution& d, const typename Distribution::value_type& x) {
  // Enough to fill the widest pack twice and leave a remainder.
  constexpr int copies = 35;
  const std::vector<typename Distribution::value_type> xs(copies, x);
  Outcomes outcomes = on_every_target([&] {
    const auto each = cj::log_pdf_each(d, xs);
    return Outcomes{{"first", each[0]},
                    {"last", each[copies - 1]},
                    {"sum", static_cast<long double>(cj::log_likelihood(d, xs)) / copies}};
  });
  outcomes.push_back({"scalar", d.log_pdf(x)});
  return outcomes;
}

}  // namespace accuracy
