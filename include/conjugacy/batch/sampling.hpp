#pragma once

#include <vector>

#include "conjugacy/batch/describe.hpp"
#include "conjugacy/batch/output.hpp"
#include "conjugacy/random/labels.hpp"
#include "conjugacy/random/sampler.hpp"

namespace conjugacy {
namespace detail {

template <class D>
concept HasVectorSampler = Vectorisable<typename D::scalar_type> && requires(const D& d) {
  { d.sampler() } -> Sampler;
};

/// A sampler may depend on the number of draws, which must repay any table.
template <class D>
  requires requires(const D& d) { d.sampler(); } || requires(const D& d) { d.sampler(Index{}); }
decltype(auto) sampler_for(const D& d, [[maybe_unused]] Index count) {
  if constexpr (requires { d.sampler(); }) {
    return d.sampler();
  } else {
    return d.sampler(count);
  }
}

template <class D>
concept HasLabelSampler = requires(const D& d) {
  { sampler_for(d, 0) } -> LabelSampler<ElementOf<typename D::value_type>>;
};

/// How many numbers make one value.
template <Distribution D>
Index numbers_per_value(Index size) {
  if constexpr (shape_of<D> != Shape::other || MeanAndVariance<typename D::value_type>) {
    return size;
  } else {
    return requires { D::is_matrix_valued; } ? size * size : size * (size + 1);
  }
}

template <std::integral Size>
Index draw_count(Size n) {
  if (static_cast<Index>(n) < 0) {
    fail(ErrorKind::invalid_argument, "sample_n: n is ", n, ", but must be at least 0");
  }
  return static_cast<Index>(n);
}

}  // namespace detail

/// Fills `out` with draws: an Eigen object with one per row, or a range with one per element.
/// The draws depend on the engine and their number, and not on the form of `out`.
template <Distribution D, Engine G, detail::Destination Out>
void sample_into(const D& d, G& rng, Out&& out) {
  const detail::Expected expected = detail::expected_by(d);
  detail::Output<detail::shape_of<D>, std::remove_reference_t<Out>> output(expected, out);
  const Index count = output.count();
  if constexpr (detail::HasVectorSampler<D>) {
    using T = typename D::scalar_type;
    constexpr Index capacity = 32768 / sizeof(T);  // a block of variates stays in the first cache
    constexpr Index granule = detail::sampling_granule<T>;
    const auto sampler = d.sampler();
    const Index most = std::clamp(capacity / sampler.variates() / granule * granule, granule,
                                  detail::most_sampled_rows);
    detail::Scratch<T, capacity> variates(std::min(most, detail::round_up(count, granule)) *
                                          sampler.variates());
    for (Index first = 0; first < count; first += most) {
      output.template put_filled<T>(std::min(most, count - first),
                                    detail::numbers_per_value<D>(expected.size),
                                    [&](const detail::Block<T>& block) {
                                      detail::draw_block(sampler, rng, variates.data(), block);
                                    });
    }
  } else if constexpr (detail::HasLabelSampler<D>) {
    using Integer = detail::ElementOf<typename D::value_type>;
    const auto& sampler = detail::sampler_for(d, count);
    const Index most = detail::block_rows(expected.size, 8 * detail::granule);
    for (Index first = 0; first < count; first += most) {
      output.template put_filled<Integer>(
          std::min(most, count - first), expected.size,
          [&](const detail::Block<Integer>& block) { sampler.fill(rng, block); });
    }
  } else if constexpr (requires { d.sampler().components; }) {
    d.sampler().put_each(rng, count, [&](const auto& values) { output.put(values); });
  } else {
    for (Index i = 0; i < count; ++i) {
      output.put(static_cast<typename D::value_type>(d.sample(rng)));
    }
  }
}

/// n draws: an Eigen vector of scalars, an Eigen matrix with one vector per row, or else a
/// `std::vector`.
template <Distribution D, Engine G, std::integral Size>
[[nodiscard]] auto sample_n(const D& d, G& rng, Size n) {
  using Value = typename D::value_type;
  const Index count = detail::draw_count(n);
  const detail::Expected expected = detail::expected_by(d);
  if constexpr (detail::shape_of<D> == detail::Shape::scalar) {
    Vector<Value> draws(count);
    sample_into(d, rng, draws);
    return draws;
  } else if constexpr (detail::shape_of<D> == detail::Shape::vector) {
    Eigen::Matrix<typename Value::Scalar, Eigen::Dynamic, Value::SizeAtCompileTime> draws;
    if (expected.size > 0 || count == 0) {
      draws.resize(count, expected.size);
      sample_into(d, rng, draws);
    } else {  // only a draw can tell its size
      const Value first = d.sample(rng);
      draws.resize(count, first.size());
      detail::read_vector({expected.owner, "a draw"}, first, first.size(), draws.data(), count);
      sample_into(d, rng, draws.bottomRows(count - 1));
    }
    return draws;
  } else if constexpr (detail::HasVectorSampler<D>) {
    std::vector<Value> draws(static_cast<std::size_t>(count));
    sample_into(d, rng, draws);
    return draws;
  } else {
    std::vector<Value> draws;
    draws.reserve(static_cast<std::size_t>(count));
    std::generate_n(std::back_inserter(draws), count, [&] { return d.sample(rng); });
    return draws;
  }
}

}  // namespace conjugacy
