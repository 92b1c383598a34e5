// The batch calls on many threads, through oneTBB. Results have the same bits for any number of
// threads. Data without random access, such as a `std::list`, is read on one thread.
#pragma once

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_reduce.h>

#include <concepts>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <utility>

#include "conjugacy/conjugacy.hpp"
#include "conjugacy/interop/detail/chunks.hpp"

namespace conjugacy {

namespace detail {

/// `make(chunk)` of every chunk, joined along a tree whose shape depends only on their number.
template <std::invocable<Index> Make, class Part = std::invoke_result_t<Make, Index>,
          std::invocable<Part&, const Part&> Join>
Part reduce_chunks(const Chunks& chunks, const Make& make, const Join& join) {
  using Range = oneapi::tbb::blocked_range<Index>;
  using Total = std::optional<Part>;
  return *oneapi::tbb::parallel_deterministic_reduce(
      Range(0, chunks.size(), 1), Total{},
      [&](const Range& one, const Total& /*empty*/) { return Total{make(one.begin())}; },
      [&](Total left, const Total& right) {
        join(*left, *right);
        return left;
      });
}

/// A chunk knows only its own indices. So after an error the work is done again on one thread,
/// which reports the first bad observation by its place in the whole.
template <std::invocable Parallel, std::invocable Serial>
auto or_report(const Parallel& in_parallel, const Serial& serially) {
  try {
    return in_parallel();
  } catch (const std::logic_error&) {
    return serially();
  }
}

/// The statistics of `xs`, where `add(part, chunk, first, rows)` adds a chunk to a copy of `empty`.
template <Likelihood L, ReadableInParts Data, class Add>
Statistics<L> gather_statistics(const Statistics<L>& empty, Data& xs, const Add& add) {
  constexpr Shape shape = observation_shape<L>;
  const Expected expected = expected_of<L>(empty);
  Index size = 1;  // each chunk pays for a copy and a merge
  if constexpr (requires { empty.dimension(); }) {
    size = empty.dimension();
  }
  const auto chunks = Chunks::of(count_of<shape>(expected, "data", xs),
                                 std::max<Index>(expected.size, 1), 32 * size);
  const auto slice = slicer<shape>(expected, "data", xs);
  const auto make = [&](Index chunk) {
    Statistics<L> part = empty;
    auto values = slice(chunks.first(chunk), chunks.length(chunk));
    add(part, values, chunks.first(chunk), chunks.length(chunk));
    return part;
  };
  return chunks.size() == 0 ? empty
                            : reduce_chunks(chunks, make, [](auto& a, const auto& b) { a += b; });
}

template <Distribution D, ReadableInParts Data>
Chunks density_chunks(const D& d, Data& xs) {
  const Expected expected = expected_by(d);
  return Chunks::of(count_of<shape_of<D>>(expected, "data", xs),
                    numbers_per_value<D>(expected.size));
}

/// Whether data is many values that threads can share out.
template <class Data, Shape S>
concept Divisible = ReadableInParts<Data> && (S != Shape::other || PlainRange<Data>);

}  // namespace detail

namespace parallel {

/// `statistics.add_all(xs)`. On an error nothing is added.
template <Likelihood L, class Data>
void add_all(Statistics<L>& statistics, Data&& xs) {
  const auto serially = [&] { statistics.add_all(xs); };
  if constexpr (detail::Divisible<Data, detail::observation_shape<L>>) {
    const auto add = [](Statistics<L>& part, auto& values, Index, Index) { part.add_all(values); };
    const Statistics<L> empty(detail::no_statistics<L>(statistics));
    detail::or_report([&] { statistics += detail::gather_statistics(empty, xs, add); }, serially);
  } else {
    serially();
  }
}

/// `statistics.add_all(xs, weights)`.
template <Likelihood L, class Data, detail::VectorLike Weights>
void add_all(Statistics<L>& statistics, Data&& xs, const Weights& weights) {
  constexpr detail::Shape shape = detail::observation_shape<L>;
  const auto serially = [&] { statistics.add_all(xs, weights); };
  if constexpr (detail::Divisible<Data, shape> && detail::ReadableInParts<const Weights>) {
    const detail::Expected expected = detail::expected_of<L>(statistics);
    detail::require_size({expected.owner, "weights"},
                         detail::length({expected.owner, "weights"}, weights),
                         detail::count_of<shape>(expected, "data", xs));
    const auto slice =
        detail::slicer<detail::Shape::scalar>({expected.owner, 1}, "weights", weights);
    const auto add = [&](Statistics<L>& part, auto& values, Index first, Index rows) {
      part.add_all(values, slice(first, rows));
    };
    const Statistics<L> empty(detail::no_statistics<L>(statistics));
    detail::or_report([&] { statistics += detail::gather_statistics(empty, xs, add); }, serially);
  } else {
    serially();
  }
}

/// `conjugacy::posterior`.
template <Likelihood L, class Prior, class Data>
[[nodiscard]] auto posterior(const Prior& prior, Data&& xs) {
  using M = detail::Matched<L, Prior>;
  const auto serially = [&] { return conjugacy::posterior<L>(prior, xs); };
  if constexpr (detail::Divisible<Data, detail::observation_shape<M>>) {
    const auto add = [](Statistics<M>& part, auto& values, Index, Index) {
      detail::absorb<M>(part, values, detail::NoWeights{}, false);
    };
    const Statistics<M> empty(detail::no_statistics<M>(detail::checked_prior<L>(prior)));
    return detail::or_report(
        [&] { return conjugacy::posterior<L>(prior, detail::gather_statistics(empty, xs, add)); },
        serially);
  } else {
    return serially();
  }
}

/// `conjugacy::log_pdf_into`.
template <Distribution D, class Data, detail::Destination Out>
void log_pdf_into(const D& d, Data&& xs, Out&& out) {
  constexpr detail::Shape shape = detail::shape_of<D>;
  const auto serially = [&] { conjugacy::log_pdf_into(d, xs, out); };
  if constexpr (detail::Divisible<Data, shape> && detail::WritableInParts<Out>) {
    const detail::Expected expected = detail::expected_by(d);
    const detail::Expected single{expected.owner, 1};
    const detail::Chunks chunks = detail::density_chunks(d, xs);
    detail::require_sizes<shape>(expected, xs);
    detail::require_size({expected.owner, "out"},
                         detail::count_of<detail::Shape::scalar>(single, "out", out), chunks.count);
    const auto values = detail::slicer<shape>(expected, "data", xs);
    const auto places = detail::slicer<detail::Shape::scalar>(single, "out", out);
    oneapi::tbb::parallel_for(Index{0}, chunks.size(), [&](Index chunk) {
      conjugacy::log_pdf_into(d, values(chunks.first(chunk), chunks.length(chunk)),
                              places(chunks.first(chunk), chunks.length(chunk)));
    });
  } else {
    serially();
  }
}

/// `conjugacy::log_pdf_each`.
template <Distribution D, class Data>
[[nodiscard]] Vector<typename D::scalar_type> log_pdf_each(const D& d, Data&& xs) {
  if constexpr (detail::Divisible<Data, detail::shape_of<D>>) {
    Vector<typename D::scalar_type> result(detail::density_chunks(d, xs).count);
    parallel::log_pdf_into(d, xs, result);
    return result;
  } else {
    return conjugacy::log_pdf_each(d, xs);
  }
}

/// `conjugacy::log_likelihood`.
template <Distribution D, class Data>
[[nodiscard]] Wide<typename D::scalar_type> log_likelihood(const D& d, Data&& xs) {
  using T = Wide<typename D::scalar_type>;
  const auto serially = [&] { return conjugacy::log_likelihood(d, xs); };
  if constexpr (detail::Divisible<Data, detail::shape_of<D>>) {
    const detail::Chunks chunks = detail::density_chunks(d, xs);
    const auto values = detail::slicer<detail::shape_of<D>>(detail::expected_by(d), "data", xs);
    const auto in_parallel = [&] {
      Vector<T> sums(chunks.size());
      oneapi::tbb::parallel_for(Index{0}, chunks.size(), [&](Index chunk) {
        sums[chunk] =
            conjugacy::log_likelihood(d, values(chunks.first(chunk), chunks.length(chunk)));
      });
      return detail::accurate_sum<T>(sums.size(), sums);
    };
    return detail::or_report(in_parallel, serially);
  } else {
    return serially();
  }
}

/// `conjugacy::sample_into`. It takes one word from `rng` as a key, and chunk i draws from
/// `Rng{key, i}`, so the draws are not those of the serial call.
template <Distribution D, Engine G, detail::WritableInParts Out>
void sample_into(const D& d, G& rng, Out&& out) {
  constexpr detail::Shape shape = detail::shape_of<D>;
  const detail::Expected expected = detail::expected_by(d);
  const detail::Output<shape, std::remove_reference_t<Out>> checked(expected, out);
  const auto chunks =
      detail::Chunks::of(checked.count(), detail::numbers_per_value<D>(expected.size));
  const auto places = detail::slicer<shape>(expected, "out", out);
  const std::uint64_t key = detail::random_word(rng);
  oneapi::tbb::parallel_for(Index{0}, chunks.size(), [&](Index chunk) {
    Rng own{key, chunk};
    conjugacy::sample_into(d, own, places(chunks.first(chunk), chunks.length(chunk)));
  });
}

/// `conjugacy::sample_n`, with the draws of `parallel::sample_into`.
template <Distribution D, Engine G, std::integral Size>
[[nodiscard]] auto sample_n(const D& d, G& rng, Size n) {
  const Index count = detail::draw_count(n);
  detail::SplitMix spare(0);
  auto draws = conjugacy::sample_n(d, spare, std::min<Index>(count, 1));  // tells the type and size
  if constexpr (detail::EigenDense<decltype(draws)>) {
    draws.resize(count, draws.cols());
  } else {
    draws.resize(static_cast<std::size_t>(count));
  }
  parallel::sample_into(d, rng, draws);
  return draws;
}

}  // namespace parallel
}  // namespace conjugacy
