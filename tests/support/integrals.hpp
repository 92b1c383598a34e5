// What a density implies, found by quadrature alone: the reference for every closed form.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "support/any_density.hpp"
#include "support/grids.hpp"

namespace support {

class Integrals {
 public:
  Integrals(const AnyDensity& density, const Grid& grid)
      : mean_(grid.nodes.front().x.size()), tolerance_(grid.tolerance) {
    for (const Node& node : grid.nodes) {
      const Wide log_pdf = density.log_pdf(node.x);
      const Wide mass = node.weight * std::exp(log_pdf);
      if (mass == 0) continue;
      masses_.push_back({node.x, mass});
      total_ += mass;
      entropy_ -= mass * log_pdf;
      highest_log_pdf_ = std::max(highest_log_pdf_, log_pdf);
      for (std::size_t i = 0; i < mean_.size(); ++i) mean_[i] += mass * node.x[i];
    }
    for (std::size_t i = 0; i < mean_.size(); ++i) variance_.push_back(covariance(i, i));
  }

  [[nodiscard]] Wide total() const { return total_; }
  [[nodiscard]] Wide entropy() const { return entropy_; }
  [[nodiscard]] Wide highest_log_pdf() const { return highest_log_pdf_; }
  [[nodiscard]] const Point& mean() const { return mean_; }
  [[nodiscard]] const Point& variance() const { return variance_; }
  [[nodiscard]] Wide tolerance() const { return tolerance_; }
  [[nodiscard]] bool is_discrete() const { return tolerance_ == 0; }

  [[nodiscard]] Point covariance() const {
    Point entries;
    for (std::size_t col = 0; col < mean_.size(); ++col) {
      for (std::size_t row = 0; row < mean_.size(); ++row) entries.push_back(covariance(row, col));
    }
    return entries;
  }

  [[nodiscard]] Point mean_log() const {
    Point sums(mean_.size());
    for (const auto& [x, mass] : masses_) {
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += mass * std::log(x[i]);
    }
    return sums;
  }

  [[nodiscard]] Wide moment_about(Wide centre, int order) const {
    Wide sum = 0;
    for (const auto& [x, mass] : masses_) sum += mass * std::pow(x[0] - centre, order);
    return sum;
  }

 private:
  [[nodiscard]] Wide covariance(std::size_t i, std::size_t j) const {
    Wide sum = 0;
    for (const auto& [x, mass] : masses_) sum += mass * (x[i] - mean_[i]) * (x[j] - mean_[j]);
    return sum;
  }

  std::vector<Node> masses_;
  Point mean_;
  Point variance_;
  Wide tolerance_;
  Wide total_ = 0;
  Wide entropy_ = 0;
  Wide highest_log_pdf_ = -infinity;
};

// The mass of (lower, upper] under a scalar density.
inline Wide mass_between(const AnyDensity& density, Wide lower, Wide upper, bool is_discrete) {
  Wide sum = 0;
  if (is_discrete) {
    for (auto label = static_cast<int>(std::floor(lower)) + 1; label <= upper; ++label) {
      sum += density.pdf({static_cast<Wide>(label)});
    }
    return sum;
  }
  for (const auto& [x, weight] : unit_interval({.reach = 4.6L, .steps = 60}).nodes) {
    sum += (upper - lower) * weight * density.pdf({lower + (upper - lower) * x[0]});
  }
  return sum;
}

}  // namespace support
