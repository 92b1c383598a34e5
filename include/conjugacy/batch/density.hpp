#pragma once

#include <vector>

#include "conjugacy/batch/density_blocks.hpp"
#include "conjugacy/batch/describe.hpp"
#include "conjugacy/batch/input.hpp"
#include "conjugacy/batch/output.hpp"

namespace conjugacy {
namespace detail {

/// A distribution with a vectorised density.
template <class D>
concept HasKernel = requires(const D& d) {
  { d.kernel() } -> DensityKernel;
};

/// The numbers that a distribution's densities are computed in. Counts need more than `float`
/// holds.
template <Distribution D>
struct DensityType {
  using type = typename D::scalar_type;
};
template <Distribution D>
  requires HasKernel<D>
struct DensityType<D> {
  using type = decltype(std::declval<const D&>().kernel().constant);
};

template <Distribution D, class X>
typename D::scalar_type log_pdf_of(const D& d, const Expected& expected, const X& x, Index i) {
  using Value = typename D::value_type;
  // The library's own take any form. A user's gets its value type, so that sizes are checked first.
  if constexpr (requires {
                  d.fields();
                  d.log_pdf(x);
                }) {
    return d.log_pdf(x);
  } else {
    if constexpr (std::integral<Value> && Scalar<X>) {
      using Limits = std::numeric_limits<Value>;
      if (!(floor(x) == x && x >= static_cast<X>(Limits::lowest()) &&
            x < static_cast<X>(Limits::max()) + 1)) {
        return narrow<typename D::scalar_type>(outside_support(x));
      }
    }
    return d.log_pdf(as_value<Value>({expected.owner, "data", i}, expected.size, x));
  }
}

template <HasKernel D, Scalar T>
void densities_of_block(const D& d, const DensityKernel auto& kernel, const Block<const T>& block,
                        T* out) {
  const auto redo = [&](Index i) -> T {
    if constexpr (shape_of<D> == Shape::scalar) {
      return d.log_pdf(block(i, 0));
    } else if constexpr (shape_of<D> == Shape::vector) {
      return d.log_pdf(row_of(block, i));
    } else {
      return d.log_pdf(typename D::value_type{block(i, 0), block(i, 1)});
    }
  };
  if constexpr (Composite<decltype(d.kernel())>) {
    Scratch<T, block_capacity> held(round_up(block.rows));  // since the output may be the input
    kernel.fill(block, held.data());
    for (Index i = 0; i < block.rows; ++i) {
      out[i] = is_finite(held[i]) ? held[i] : redo(i);
    }
  } else {
    block_densities(kernel, block, out, redo);
  }
}

/// Refuses a range with a vector of the wrong size before anything is written.
template <Shape S, class Data>
void require_sizes(const Expected& expected, Data& data) {
  if constexpr (S == Shape::vector && PlainRange<Data> && std::ranges::forward_range<Data> &&
                !InMemory<Data>) {
    for_each_value<S>(expected, data, [&](const auto& x, Index i) {
      const Parameter entry{expected.owner, "data", i};
      require_size(entry, length(entry, x), expected.size > 0 ? expected.size : length(entry, x));
    });
  }
}

/// Gives each log density to `put(rows, fill)`, where `fill(block)` makes that many.
template <Distribution D, class Data, class Put>
CONJUGACY_INLINE void make_densities(const D& d, Data& xs, const Put& put) {
  using T = typename DensityType<D>::type;
  const Expected expected = expected_by(d);
  if constexpr (HasKernel<D>) {
    const auto kernel = d.kernel();
    const BlockRows rows = density_rows<decltype(d.kernel())>(expected.size, 4 * granule);
    for_each_block<T, shape_of<D>>(expected, xs, rows, [&](const Block<const T>& block, Index) {
      put(block.rows, [&](const Block<T>& out) { densities_of_block(d, kernel, block, out.data); });
    });
  } else {
    for_each_value<shape_of<D>>(expected, xs, [&](const auto& x, Index i) {
      put(1, [&](const Block<T>& out) { *out.data = log_pdf_of(d, expected, x, i); });
    });
  }
}

template <Distribution D, Countable Data, Destination Out>
CONJUGACY_INLINE void write_densities(const D& d, Data& xs, Out& out) {
  const Expected expected = expected_by(d);
  Output<Shape::scalar, Out> output({expected.owner, 1}, out);
  require_size({expected.owner, "out"}, output.count(),
               count_of<shape_of<D>>(expected, "data", xs));
  make_densities(d, xs, [&](Index rows, const auto& fill) {
    output.template put_filled<typename DensityType<D>::type>(rows, 1, fill);
  });
}

}  // namespace detail

/// The log density of each observation in `xs`, as an Eigen vector.
template <Distribution D, class Data = detail::BracedValues<D>>
[[nodiscard]] Vector<typename D::scalar_type> log_pdf_each(const D& d, Data&& xs) {
  using T = typename D::scalar_type;
  Vector<T> result;
  if constexpr (detail::Countable<Data>) {
    result.resize(detail::count_of<detail::shape_of<D>>(detail::expected_by(d), "data", xs));
    detail::write_densities(d, xs, result);
  } else {
    using Computed = typename detail::DensityType<D>::type;
    std::vector<Computed> densities;
    detail::make_densities(d, xs, [&](Index rows, const auto& fill) {
      const std::size_t count = densities.size();
      densities.resize(count + static_cast<std::size_t>(detail::round_up(rows)));
      fill(detail::Block<Computed>{densities.data() + count, 0, rows, 1});
      densities.resize(count + static_cast<std::size_t>(rows));
    });
    result = Vector<Computed>::Map(densities.data(), std::ssize(densities)).template cast<T>();
  }
  return result;
}

/// Writes the log density of each observation to `out`, which has one place for each and may be
/// `xs` itself.
template <Distribution D, class Data = detail::BracedValues<D>, detail::Destination Out>
void log_pdf_into(const D& d, Data&& xs, Out&& out) {
  if constexpr (detail::Countable<Data>) {
    detail::require_sizes<detail::shape_of<D>>(detail::expected_by(d), xs);
    detail::write_densities(d, xs, out);
  } else {  // its length is known only once it has been read
    const auto densities = log_pdf_each(d, xs);
    detail::Output<detail::Shape::scalar, std::remove_reference_t<Out>> output({"log_pdf_into", 1},
                                                                               out);
    detail::require_size({"log_pdf_into", "out"}, output.count(), densities.size());
    std::for_each(densities.begin(), densities.end(), [&](auto density) { output.put(density); });
  }
}

/// The sum of the log densities, in at least `double`. One impossible observation makes it minus
/// infinity, whatever the others are, NaN apart.
template <Distribution D, class Data = detail::BracedValues<D>>
[[nodiscard]] Wide<typename D::scalar_type> log_likelihood(const D& d, Data&& xs) {
  using T = typename detail::DensityType<D>::type;
  const detail::Expected expected = detail::expected_by(d);
  detail::RunningSum<Wide<T>> total;
  if constexpr (detail::HasKernel<D>) {
    const auto kernel = d.kernel();
    const auto add_block = [&](const detail::Block<const T>& block, Index /*first*/) {
      Wide<T> sum = detail::not_a_number<Wide<T>>;
      if constexpr (!detail::Composite<decltype(d.kernel())>) {
        sum = detail::block_log_likelihood(kernel, block);
      }
      if (detail::is_finite(sum)) [[likely]] {
        total.add(sum);
      } else {
        detail::Scratch<T, 2 * detail::block_capacity> each(detail::round_up(block.rows));
        detail::densities_of_block(d, kernel, block, each.data());
        std::for_each_n(each.data(), block.rows, [&](T density) { total.add(density); });
      }
    };
    const auto rows =
        detail::density_rows<decltype(d.kernel())>(expected.size, 8 * detail::granule);
    detail::for_each_block<T, detail::shape_of<D>>(expected, xs, rows, add_block);
  } else {
    detail::for_each_value<detail::shape_of<D>>(expected, xs, [&](const auto& x, Index i) {
      total.add(detail::log_pdf_of(d, expected, x, i));
    });
  }
  return total.value();
}

}  // namespace conjugacy
