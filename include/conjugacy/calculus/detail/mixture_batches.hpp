// A mixture's batch calls, which run those of its components.
#pragma once

#include <algorithm>
#include <vector>

#include "conjugacy/batch/density.hpp"
#include "conjugacy/batch/sampling.hpp"
#include "conjugacy/distributions/categorical.hpp"

namespace conjugacy::detail {

/// Sums the components' densities block by block, each row about its own largest term.
template <HasKernel Component>
class MixtureKernel {
  using Part = decltype(std::declval<const Component&>().kernel());
  using T = decltype(Part::constant);

 public:
  T constant = 0;

  template <Scalar W>
  MixtureKernel(const Vector<W>& log_weights, const std::vector<Component>& components) {
    for (Index k = 0; const Component& component : components) {
      if (const W log_weight = log_weights[k++]; log_weight > -infinity<W>) {
        parts_.push_back(component.kernel());
        parts_.back().constant = narrow<T>(parts_.back().constant + log_weight);
      }
    }
  }

  /// Writes the log density of each row, or NaN where it must be redone alone.
  void fill(const Block<const T>& block, T* result) const {
    Scratch<T, block_capacity> memory(2 * round_up(block.rows));
    T* const terms = memory.data();
    T* const sums = terms + round_up(block.rows);
    for (const Part& part : parts_) {
      const bool is_first = &part == parts_.data();
      block_densities(part, block, is_first ? result : terms,
                      [](Index) { return not_a_number<T>; });
      std::fill((is_first ? result : terms) + block.rows,
                (is_first ? result : terms) + round_up(block.rows), T{0});
      dispatch<T>([&, rows = block.rows, is_last = &part == &parts_.back()]<Lanes V>()
                      CONJUGACY_INLINE_LAMBDA {
                        for (Index i = 0; i < rows; i += width<V>) {
                          V top = load<V>(result + i);
                          V sum = T{1};
                          if (!is_first) {
                            const V gap = load<V>(terms + i) - top;
                            const V smaller = exp(-abs(gap));
                            sum = select(gap < T{0}, load<V>(sums + i) + smaller,
                                         mul_add(load<V>(sums + i), smaller, T{1}));
                            top = select(gap < T{0}, top, load<V>(terms + i) + gap * T{0});
                          }
                          store(sums + i, sum);
                          store(result + i, is_last ? top + log(sum) : top);
                        }
                      });
    }
  }

 private:
  std::vector<Part> parts_;
};

/// Draws the labels of many values, and then from each component as many as it needs.
template <Distribution Component>
struct MixtureSampler {
  const Categorical<Wide<typename Component::scalar_type>>& labels;
  const std::vector<Component>& components;

  template <Engine G, class Put>
  void put_each(G& rng, Index count, const Put& put) const {
    const Index most = std::max<Index>(4096, 16 * std::ssize(components));
    std::vector<decltype(sample_n(components[0], rng, 0))> draws(components.size());
    for (Index first = 0; first < count; first += most) {
      const Vector<int> chosen = sample_n(labels, rng, std::min(most, count - first));
      Vector<Index> left = Vector<Index>::Zero(labels.size());
      std::for_each(chosen.begin(), chosen.end(), [&](int k) { ++left[k]; });
      for (Index k = 0; k < left.size(); ++k) {
        draws.data()[k] = sample_n(components.data()[k], rng, left[k]);
      }
      if constexpr (shape_of<Component> == Shape::other) {
        std::for_each(chosen.begin(), chosen.end(),
                      [&](int k) { put(draws.data()[k].data()[--left[k]]); });
      } else {
        auto mixed = draws[0];
        mixed.resize(chosen.size(), draws.data()[chosen[0]].cols());
        for (Index i = 0; i < chosen.size(); ++i) {
          mixed.row(i) = draws.data()[chosen[i]].row(--left[chosen[i]]);
        }
        using Element = typename decltype(mixed)::Scalar;
        put(Block<const Element>{mixed.data(), mixed.rows(), mixed.rows(), mixed.cols()});
      }
    }
  }
};

}  // namespace conjugacy::detail
