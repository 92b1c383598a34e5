// The element-by-element loops that contestants without a batch call share.
#pragma once

#include <concepts>
#include <string>

#include "contest/contest.hpp"

namespace bench {

/// Calls `body` with a zero of the contest's floating-point type.
template <std::invocable<double> Body>
void with_real(const Contest& contest, Body body) {
  if (contest.form.element == Element::float32) {
    body(0.0F);
  } else {
    body(0.0);
  }
}

/// Enters `out[i] = draw()`.
template <Number T, std::invocable Draw>
void add_draw_loop(Contest& contest, const std::string& method, Draw draw) {
  contest.add<T>(method, [draw, out = contest.output<T>(), count = contest.form.count]() mutable {
    for (Index i = 0; i < count; ++i) {
      out[i] = static_cast<T>(draw());
    }
  });
}

/// Enters `out[i] = function(row i)`, or their sum where the contest is for a log likelihood.
template <std::floating_point Real, std::invocable<const Real*> Function>
void add_row_loop(Contest& contest, const std::string& method, Function function) {
  const Real* in = contest.input<Real>();
  const Index count = contest.form.count;
  const Index width = contest.input_width;
  if (contest.operation == "log_likelihood") {
    contest.add_sum(method, [=]() mutable {
      double sum = 0;
      for (Index i = 0; i < count; ++i) {
        sum += function(in + (i * width));
      }
      return sum;
    });
    return;
  }
  contest.add<Real>(method, [=, out = contest.output<Real>()]() mutable {
    for (Index i = 0; i < count; ++i) {
      out[i] = static_cast<Real>(function(in + (i * width)));
    }
  });
}

/// Enters `out[i] = function(label i)`.
template <std::invocable<int> Function>
void add_label_loop(Contest& contest, const std::string& method, Function function) {
  contest.add<double>(method, [function, in = contest.input<int>(), out = contest.output<double>(),
                               count = contest.form.count]() mutable {
    for (Index i = 0; i < count; ++i) {
      out[i] = function(in[i]);
    }
  });
}

}  // namespace bench
