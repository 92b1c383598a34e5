// Quadrature rules over each kind of support. They know the support, and nothing of the density.
#pragma once

#include <cmath>
#include <cstddef>
#include <numbers>
#include <vector>

#include "support/points.hpp"

namespace support {

struct Node {
  Point x;
  Wide weight;
};

struct Grid {
  std::vector<Node> nodes;
  Wide tolerance = 0;  // Of the rule, on the densities that the tests give it. 0 for a finite sum.

  [[nodiscard]] bool is_discrete() const { return tolerance == 0; }
};

inline Grid labels(int count) {
  Grid grid;
  for (int label = 0; label < count; ++label) grid.nodes.push_back({{static_cast<Wide>(label)}, 1});
  return grid;
}

// The trapezoid rule in t, where x = centre + scale sinh(t) and |t| <= reach.
struct Axis {
  Wide centre = 0;
  Wide scale = 1;
  Wide reach = 4;
  int steps = 120;
  Wide tolerance = 1e-15L;
};

inline Grid real_line(const Axis& axis = {.reach = 10, .steps = 200}) {
  Grid grid{{}, axis.tolerance};
  const Wide step = axis.reach / axis.steps;
  for (int i = -axis.steps; i <= axis.steps; ++i) {
    grid.nodes.push_back({{axis.centre + axis.scale * std::sinh(i * step)},
                          axis.scale * std::cosh(i * step) * step});
  }
  return grid;
}

// The axis is that of log x.
inline Grid half_line(const Axis& axis = {}) {
  Grid grid = real_line(axis);
  for (Node& node : grid.nodes) {
    node.x[0] = std::exp(node.x[0]);
    node.weight *= node.x[0];
  }
  return grid;
}

// The axis is that of the log odds.
inline Grid unit_interval(const Axis& axis = {}) {
  Grid grid = half_line(axis);
  for (Node& node : grid.nodes) {
    const Wide total = 1 + node.x[0];
    node.x[0] /= total;
    node.weight /= total * total;
  }
  return grid;
}

inline Grid operator*(const Grid& left, const Grid& right) {
  Grid grid{{}, left.tolerance + right.tolerance};
  for (const Node& first : left.nodes) {
    for (const Node& second : right.nodes) {
      Node& node = grid.nodes.emplace_back(first);
      node.x.insert(node.x.end(), second.x.begin(), second.x.end());
      node.weight *= second.weight;
    }
  }
  return grid;
}

inline Grid plane() {
  const Grid line = real_line({.reach = 5, .steps = 36, .tolerance = 1e-12L});
  return line * line;
}

inline Grid half_plane() {
  return real_line({.scale = 0.5, .reach = 5, .steps = 36, .tolerance = 1e-12L}) *
         half_line({.scale = 0.5, .reach = 3.5, .steps = 36, .tolerance = 1e-12L});
}

inline Grid unit_square() {
  const Grid side = unit_interval({.reach = 3.3L, .steps = 30, .tolerance = 1e-12L});
  return side * side;
}

// Three probabilities, by breaking a stick twice.
inline Grid triangle() {
  Grid grid = unit_square();
  for (Node& node : grid.nodes) {
    const Wide rest = 1 - node.x[0];
    node.x = {node.x[0], rest * node.x[1], rest * (1 - node.x[1])};
    node.weight *= rest;
  }
  return grid;
}

// Positive definite 2 by 2 matrices near the identity, as [[a, a b], [a b, a b^2 + c]].
inline Grid cone() {
  const Axis axis{.scale = 0.5, .reach = 2.2L, .steps = 10, .tolerance = 3e-6L};
  Grid grid = half_line(axis) * real_line(axis) * half_line(axis);
  for (Node& node : grid.nodes) {
    const Wide a = node.x[0];
    const Wide b = node.x[1];
    node.x = {a, a * b, a * b, a * b * b + node.x[2]};
    node.weight *= a;
  }
  return grid;
}

// Puts a mean before each matrix of the cone. Five full axes would be too many nodes, so the mean
// gets the Gauss-Hermite rule, which is exact to second moments if it is N(delta, Sigma / gamma).
inline Grid means_over_cone(Wide gamma, const Point& delta) {
  Grid grid = labels(2) * labels(2) * cone();
  for (Node& node : grid.nodes) {
    Point& x = node.x;
    const Wide l00 = std::sqrt(x[2] / gamma);
    const Wide l10 = x[3] / gamma / l00;
    const Wide l11 = std::sqrt(x[5] / gamma - l10 * l10);
    const Wide z0 = 2 * x[0] - 1;
    const Wide z1 = 2 * x[1] - 1;
    x[0] = delta[0] + l00 * z0;
    x[1] = delta[1] + l10 * z0 + l11 * z1;
    node.weight *= l00 * l11 * std::numbers::pi_v<Wide> * std::numbers::e_v<Wide> / 2;
  }
  return grid;
}

}  // namespace support
