// The one driver that adds any form of data, with or without weights, to statistics.
#pragma once

#include <vector>

#include "conjugacy/inference/adapter.hpp"

namespace conjugacy::detail {

struct NoWeights {};

/// Hands out weights in order, from a range or an Eigen vector, and 0 after the last.
template <Scalar T, class Weights>
class WeightReader {
 public:
  static constexpr bool given = true;

  WeightReader(const char* owner, const Weights& weights)
      : subject_{owner, "weights"},
        weights_(weights),
        count_(length(subject_, weights)),
        source_(start(weights)) {}

  T one(Index i) {
    if (i >= count_) {
      return 0;
    }
    if constexpr (EigenDense<Weights>) {
      return static_cast<T>(weights_.cols() == 1 ? source_(i, 0) : source_(0, i));
    } else if constexpr (std::ranges::random_access_range<const Weights>) {
      return static_cast<T>(plain(source_[i]));
    } else {
      return static_cast<T>(plain(*source_++));
    }
  }

  RowWeights<T, true> block(Index first, Index rows) {
    if constexpr (InMemory<const Weights>) {
      const auto found = strided<Shape::scalar>({subject_.owner, 1}, subject_.name, weights_);
      if (found.row_step == 1 && rows % granule == 0 && first + rows <= count_) {
        if constexpr (std::same_as<ElementOf<Weights>, T>) {
          return {found.data + first, rows};
        }
        buffer_.resize(static_cast<std::size_t>(rows));
        convert(found.data + first, rows, buffer_.data());
        return {buffer_.data(), rows};
      }
    }
    buffer_.resize(static_cast<std::size_t>(round_up(rows)));
    for (Index i = 0; i < round_up(rows); ++i) {
      buffer_.data()[i] = i < rows ? one(first + i) : T{0};
    }
    return {buffer_.data(), rows};
  }

  void require_count(Index observations) const { require_size(subject_, count_, observations); }

 private:
  static auto start(const Weights& weights) {
    if constexpr (EigenDense<Weights>) {
      return Entries<Weights>(weights);
    } else {
      return std::ranges::begin(weights);
    }
  }

  Parameter subject_;
  const Weights& weights_;
  Index count_;
  decltype(start(std::declval<const Weights&>())) source_;
  std::vector<T> buffer_;
};

template <Scalar T>
class WeightReader<T, NoWeights> {
 public:
  static constexpr bool given = false;

  WeightReader(const char* /*owner*/, NoWeights /*weights*/) {}
  static T one(Index /*i*/) { return 1; }
  static RowWeights<T, false> block(Index /*first*/, Index rows) { return {nullptr, rows}; }
  static void require_count(Index /*observations*/) {}
};

/// Statistics that take blocks of numbers, and data that can be cut into them.
template <class S, class Data>
concept InBlocks = HasAccumulator<S> && (PlainRange<Data> || EigenDense<Data>) &&
                   requires { typename S::template block_type<ElementOf<Data>>; };

/// Calls `add_block(block, first_row)` on the data, in the form that the statistics ask for.
template <Shape Form, bool Weighted, class S, class Data, class AddBlock>
CONJUGACY_INLINE void for_each_block_of(S& statistics, Expected expected, Data& data,
                                        bool removable, const AddBlock& add_block) {
  using Element = typename S::template block_type<ElementOf<Data>>;
  BlockRows most = S::block_rows(statistics.dimension(), removable);
  if constexpr (Weighted) {
    most.in_place = std::min<Index>(most.in_place, 4 * block_capacity);  // to stay in the cache
  }
  if constexpr (Form == Shape::other) {
    if constexpr (std::ranges::sized_range<Data>) {
      most.copied = std::clamp<Index>(round_up(std::ranges::ssize(data)), granule, most.copied);
    }
    ++expected.size;  // a row holds the features and the response
    for_each_block<Element, Form>(expected, data, most, add_block,
                                  [](const auto& x) { return S::as_row(x); });
  } else {
    for_each_block<Element, Form>(expected, data, most, add_block);
  }
}

/// Adds data to statistics, which an error leaves half filled. Observations that are `removable`
/// may be taken out again, which needs more digits.
template <Likelihood L, class Data, class Weights>
void absorb(StatisticsOf<L>& statistics, Data& data, const Weights& weights, bool removable) {
  using S = StatisticsOf<L>;
  using T = Wide<RealOfPair<L>>;
  using Reader = WeightReader<T, Weights>;
  static_assert(!Reader::given || Adapter<L>::has_weights,
                "this pair takes no weights: its statistics_type has no add(x, weight)");
  constexpr Shape shape = observation_shape<L>;
  const Expected expected = expected_of<L>(statistics);
  Reader reader(expected.owner, weights);
  Index count = 0;
  const auto add_one = [&](const auto& x, Index i, T weight) {
    const Parameter subject{expected.owner, "data", i};
    const T checked =
        Reader::given ? require_non_negative({expected.owner, "weights", i}, weight) : 1;
    Adapter<L>::try_add(statistics, x, Adapter<L>::change_by(statistics, checked), subject)
        .raise_if_any(subject);
    count = i + 1;
  };
  if constexpr (InBlocks<S, Data>) {
    auto& held = Access::accumulator(statistics);
    if constexpr (requires {
                    requires S::takes_row_major && !Reader::given && std::integral<ElementOf<Data>>;
                    requires may_be_row_major<shape, Data>;
                  }) {
      const auto table = strided<shape>(expected, "data", data);
      if (table.column_step == 1 && table.row_step == table.columns && table.rows > 0 &&
          held.add_block(table, reader.block(0, table.rows), removable)) {
        return;
      }
    }
    const auto add_block = [&](auto block, Index first) {
      const auto each = reader.block(first, block.rows);
      const bool added = held.add_block(block, each, removable);
      for (Index i = 0; i < block.rows && !added; ++i) {
        const T weight = Reader::given ? each.data[i] : T{1};
        if constexpr (shape == Shape::scalar) {
          add_one(block(i, 0), first + i, weight);
        } else if constexpr (shape == Shape::vector) {
          add_one(row_of(block, i), first + i, weight);
        } else {
          const auto features =
              decltype(block){block.data, block.stride, block.rows, expected.size};
          add_one(std::pair{row_of(features, i), block(i, expected.size)}, first + i, weight);
        }
      }
      count = first + block.rows;
    };
    for_each_block_of<shape, Reader::given>(statistics, expected, data, removable, add_block);
  } else {
    for_each_value<shape>(expected, data,
                          [&](const auto& x, Index i) { add_one(x, i, reader.one(i)); });
  }
  reader.require_count(count);
}

}  // namespace conjugacy::detail
