// The densities of any distribution, behind one interface over points.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "support/checks.hpp"
#include "support/points.hpp"

namespace support {

class AnyDensity {
 public:
  virtual ~AnyDensity() = default;
  [[nodiscard]] virtual Wide log_pdf(const Point& x) const = 0;
  [[nodiscard]] virtual Wide pdf(const Point& x) const = 0;
  [[nodiscard]] virtual Point log_pdf_each(const Points& xs) const = 0;
  [[nodiscard]] virtual Point log_pdf_into(const Points& xs, std::size_t room) const = 0;
  [[nodiscard]] virtual Wide log_likelihood(const Points& xs) const = 0;
};

template <class Distribution>
class DensityOf final : public AnyDensity {
 public:
  explicit DensityOf(Distribution distribution) : distribution_(std::move(distribution)) {}

  [[nodiscard]] Wide log_pdf(const Point& x) const override {
    return distribution_.log_pdf(as_value<Distribution>(x));
  }
  [[nodiscard]] Wide pdf(const Point& x) const override {
    return distribution_.pdf(as_value<Distribution>(x));
  }
  [[nodiscard]] Point log_pdf_each(const Points& xs) const override {
    return flatten(cj::log_pdf_each(distribution_, as_batch<Distribution>(xs)));
  }
  [[nodiscard]] Point log_pdf_into(const Points& xs, std::size_t room) const override {
    Vector<typename Distribution::scalar_type> out(static_cast<Eigen::Index>(room));
    cj::log_pdf_into(distribution_, as_batch<Distribution>(xs), out);
    return flatten(out);
  }
  [[nodiscard]] Wide log_likelihood(const Points& xs) const override {
    return cj::log_likelihood(distribution_, as_batch<Distribution>(xs));
  }

 private:
  Distribution distribution_;
};

inline Point log_pdf_one_by_one(const AnyDensity& density, const Points& xs) {
  Point values;
  for (const Point& x : xs) values.push_back(density.log_pdf(x));
  return values;
}

inline void check_batch_calls(const AnyDensity& density, const Points& xs, const Point& expected,
                              Wide tolerance, bool expects_nan = false) {
  const auto compare = [&](std::string_view what, const Point& got, const Point& right,
                           Wide within) {
    expects_nan ? check_near_or_nan(what, got, right, within)
                : check_near(what, got, right, within);
  };
  Wide sum = 0;
  for (const Wide value : expected) sum += value;
  compare("log_pdf_each", density.log_pdf_each(xs), expected, tolerance);
  compare("log_pdf_into", density.log_pdf_into(xs, xs.size()), expected, tolerance);
  compare("log_likelihood", {density.log_likelihood(xs)}, {sum},
          tolerance * std::sqrt(static_cast<Wide>(xs.size())));
}

}  // namespace support
