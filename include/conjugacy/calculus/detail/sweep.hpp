// The densities of several lines on shared panels. Their distribution functions then follow by
// integrating each panel's polynomial, at no further cost and with no special function.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "conjugacy/core/error.hpp"
#include "conjugacy/distributions/detail/line.hpp"
#include "conjugacy/math/panels.hpp"

namespace conjugacy::detail {

template <Scalar T>
class Sweep {
  using Sum = Compensated<T>;
  using Rule = PanelRule<T>;

 public:
  using Samples = typename Rule::Samples;

  /// Where a sweep starts: past where any line is negligible, or where the first one starts.
  enum class Cover : bool { overlap, all };

  /// Resolves every line down to exp(-depth) of its mass. Each panel is cut in `pieces`.
  Sweep(const char* owner, const std::vector<Line<T>>& lines, T depth, Cover cover, int pieces = 1)
      : owner_(owner), lines_(lines), floor_(exp(-depth)), totals_(lines.size()) {
    for (const Line<T>& line : lines) {
      ranges_.push_back({-line.reach(-1, depth), line.reach(1, depth)});
      if (line.mass(Line<T>::farthest, Line<T>::farthest) > T{1e-12}) {
        fail(ErrorKind::domain_error, owner, ": a distribution has mass beyond the largest number");
      }
    }
    Sum from = edge(0, 0);
    Sum to = edge(0, 1);
    for (std::size_t k = 1; k < lines.size(); ++k) {
      from = ((edge(k, 0) - from).high > 0) == (cover == Cover::overlap) ? edge(k, 0) : from;
      to = (edge(k, 1) - to).high > 0 ? edge(k, 1) : to;
    }
    for (std::size_t k = 0; k < lines.size(); ++k) {
      integrate_before(k, from);
    }
    run(from, to,
        [&](const Sum& start, T width) { return try_panel(start, width, cover, pieces); });
    for (Panel& panel : panels_) {
      for (std::size_t k = 0; k < lines.size(); ++k) {
        panel.parts[k].before = std::exchange(totals_[k], totals_[k] + panel.parts[k].mass);
      }
    }
    for (std::size_t p = panels_.size(); p-- > 1;) {
      for (std::size_t k = 0; k < lines.size(); ++k) {
        panels_[p - 1].parts[k].after = panels_[p].parts[k].after + panels_[p].parts[k].mass;
      }
    }
  }

  [[nodiscard]] std::size_t panels() const { return panels_.size(); }

  /// The density of line k at node i of panel p, where the panel is 1 wide.
  [[nodiscard]] T density(std::size_t p, std::size_t k, std::size_t i) const {
    return panels_[p].parts[k].values[i] / totals_[k];
  }

  /// The probability below that node, or above it.
  [[nodiscard]] T tail(std::size_t p, std::size_t k, std::size_t i, bool lower) const {
    const Part& part = panels_[p].parts[k];
    const T inside = std::clamp(Rule::get().partial(part.values, i, lower), T{0}, part.mass);
    return ((lower ? part.before : part.after) + inside) / totals_[k];
  }

  /// dx at each node of panel p.
  [[nodiscard]] Samples stretch(std::size_t p) const {
    return stretch(panels_[p].start, panels_[p].width);
  }

 private:
  struct Part {
    Samples values{};
    T mass = 0;
    T before = 0;
    T after = 0;
  };
  struct Panel {
    Sum start;
    T width;
    std::vector<Part> parts;
  };

  [[nodiscard]] Sum edge(std::size_t k, std::size_t side) const {
    return lines_[k].centre + Sum{ranges_[k][side]};
  }
  [[nodiscard]] T offset(std::size_t k, const Sum& t) const {
    return (t - lines_[k].centre).value();
  }

  template <std::predicate<Sum, T> Accept>
  void run(const Sum& from, const Sum& to, const Accept& accept) const {
    if (!cover_with_panels(from, to, 100'000, accept)) {
      fail(ErrorKind::domain_error, owner_, ": the quadrature does not converge");
    }
  }

  [[nodiscard]] Samples stretch(const Sum& start, T width) const {
    return Rule::get().sample(
        [&, s = offset(0, start)](T u) { return lines_[0].stretch(s + width * u) * width; });
  }

  /// Good to 12 digits, or fewer far out, where the rounding of the exponent is itself that large.
  [[nodiscard]] bool is_resolved(const Samples& values, T unit) const {
    const T top = *std::max_element(values.begin(), values.end());
    return top <= floor_ * unit ||
           Rule::get().mismatch(values) <=
               T{2e-12} * (1 + abs(log_quotient(top, unit))) * top + floor_ * unit;
  }

  [[nodiscard]] bool overlaps(std::size_t k, T s, T width) const {
    return s < ranges_[k][1] && s + width > ranges_[k][0];
  }

  [[nodiscard]] bool is_too_wide(std::size_t k, const Sum& start, T width) const {
    const T s = offset(k, start);
    return overlaps(k, s, width) && could_miss_peak(width, -s, lines_[k].width);
  }

  [[nodiscard]] Part part_of(std::size_t k, const Sum& start, T width) const {
    Part part;
    if (const T s = offset(k, start); overlaps(k, s, width)) {
      part.values = Rule::get().sample([&](T u) { return lines_[k].mass(s + width * u, width); });
      part.mass = Rule::get().integral(part.values);
    }
    return part;
  }

  void integrate_before(std::size_t k, const Sum& end) {
    run(edge(k, 0), end, [&](const Sum& start, T width) {
      if (is_too_wide(k, start, width)) {
        return false;
      }
      const Part part = part_of(k, start, width);
      const bool resolved = is_resolved(part.values, 1);
      totals_[k] += resolved ? part.mass : 0;
      return resolved;
    });
  }

  bool try_panel(const Sum& start, T width, Cover cover, int pieces) {
    for (std::size_t k = 0; k < lines_.size(); ++k) {
      if (is_too_wide(k, start, width)) {
        return false;
      }
    }
    if (cover == Cover::all &&
        !is_resolved(stretch(start, width), lines_[0].stretch(0) * lines_[0].width)) {
      return false;
    }
    Panel panel{start, width, {}};
    for (std::size_t k = 0; k < lines_.size(); ++k) {
      if (!is_resolved(panel.parts.emplace_back(part_of(k, start, width)).values, 1)) {
        return false;
      }
    }
    for (int piece = 0; piece < pieces; ++piece) {
      if (pieces > 1) {
        panel.width = width / static_cast<T>(pieces);
        panel.start = start + Sum::product(panel.width, static_cast<T>(piece));
        for (std::size_t k = 0; k < lines_.size(); ++k) {
          panel.parts[k] = part_of(k, panel.start, panel.width);
        }
      }
      panels_.push_back(panel);
    }
    return true;
  }

  const char* owner_;
  const std::vector<Line<T>>& lines_;
  T floor_;
  std::vector<T> totals_;
  std::vector<std::array<T, 2>> ranges_;
  std::vector<Panel> panels_;
};

}  // namespace conjugacy::detail
