#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>

#include "conjugacy/core/config.hpp"
#include "conjugacy/core/scalar.hpp"

// A kernel is a template over `Lanes`: a plain number, or a `Pack` of them. This file gives both
// the same operations. Those that need a target's own instructions are in the target's header.

namespace conjugacy::detail {

template <class V>
struct LaneTraits {
  using Lane = V;
  template <class U>
  using With = U;
  static constexpr int width = 1;
};

template <class V>
concept Packed = requires { typename V::Instructions; };

template <class V>
concept Lanes = Number<V> || Packed<V>;

/// The types that have a vectorised path.
template <class T>
concept Vectorisable = std::same_as<T, float> || std::same_as<T, double>;

template <Lanes V>
using Lane = typename LaneTraits<V>::Lane;
template <Lanes V>
inline constexpr int width = LaneTraits<V>::width;

/// The unsigned integer as wide as T, and lanes of it.
template <Number T>
using Word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
template <Lanes V>
using Bits = typename LaneTraits<V>::template With<Word<Lane<V>>>;

#ifdef CONJUGACY_VECTOR_LANES

/// One register of a CPU target.
template <Number T, class Target>
struct alignas(Target::bytes) Pack {
  using Instructions = Target;
  using Native [[gnu::vector_size(Target::bytes)]] = T;
  Native native;

  Pack() = default;
  // Outside the target's own functions, g++ would fill the lanes one by one.
  CONJUGACY_INLINE Pack(T x) : Pack(Target::broadcast(x)) {}  // NOLINT(*-explicit-*)
  CONJUGACY_INLINE explicit Pack(const Native& x) : native(x) {}
  // A user-provided copy makes the ABI pass packs in memory, whatever instructions the caller and
  // the callee were compiled for. Inlining removes the cost.
  CONJUGACY_INLINE Pack(const Pack& x) : native(x.native) {}  // NOLINT(*-equals-default)
  Pack& operator=(const Pack&) = default;
  ~Pack() = default;

#define CONJUGACY_OPERATOR(op)                                             \
  CONJUGACY_INLINE friend Pack operator op(const Pack& a, const Pack& b) { \
    return Pack(a.native op b.native);                                     \
  }
  CONJUGACY_OPERATOR(+)
  CONJUGACY_OPERATOR(-)
  CONJUGACY_OPERATOR(*)
  CONJUGACY_OPERATOR(/)
  CONJUGACY_OPERATOR(&)
  CONJUGACY_OPERATOR(|)
  CONJUGACY_OPERATOR(^)
#undef CONJUGACY_OPERATOR
  CONJUGACY_INLINE friend Pack operator-(const Pack& a) { return Pack(-a.native); }
  CONJUGACY_INLINE friend Pack operator<<(const Pack& a, int n) { return Pack(a.native << n); }
  CONJUGACY_INLINE friend Pack operator>>(const Pack& a, int n) { return Pack(a.native >> n); }
  CONJUGACY_INLINE friend auto operator<(const Pack& a, const Pack& b) {
    return Target::less(a, b);
  }
  CONJUGACY_INLINE friend auto operator==(const Pack& a, const Pack& b) {
    return Target::equal(a, b);
  }
};

template <Number T, class Target>
struct LaneTraits<Pack<T, Target>> {
  using Lane = T;
  template <class U>
  using With = Pack<U, Target>;
  static constexpr int width = Target::bytes / static_cast<int>(sizeof(T));
};

/// Lanes `First`, `First + 1`, ... of a and of b, in turn.
template <int First, Packed V, int... I>
CONJUGACY_INLINE V interleave(const V& a, const V& b, std::integer_sequence<int, I...> /*lanes*/) {
  return V(__builtin_shufflevector(a.native, b.native, (First + I / 2 + I % 2 * width<V>)...));
}

/// Pack `K` of the transpose of a `Height` by `Width` table that `packs` hold row by row.
template <int K, int Height, int Width, std::size_t From = 1, Packed V, std::size_t N, int... I>
CONJUGACY_INLINE V transposed_pack(const std::array<V, N>& packs,
                                   std::integer_sequence<int, I...> lanes,
                                   const V* so_far = nullptr) {
  constexpr auto choose = [](int lane) {
    const int place = K * width<V> + lane;
    const int source = place % Height * Width + place / Height;
    const int pack = source / width<V>;
    return pack == From ? width<V> + source % width<V> : From == 1 && pack == 0 ? source : lane;
  };
  const V merged(__builtin_shufflevector((From == 1 ? packs[0] : *so_far).native,
                                         packs[From].native, choose(I)...));
  if constexpr (From + 1 == N) {
    return merged;
  } else {
    return transposed_pack<K, Height, Width, From + 1>(packs, lanes, &merged);
  }
}

/// Each lane swapped with the one `Distance` away.
template <int Distance, Packed V, int... I>
CONJUGACY_INLINE V exchange_lanes(const V& a, std::integer_sequence<int, I...> /*lanes*/) {
  return V(__builtin_shufflevector(a.native, a.native, (I ^ Distance)...));
}

#endif

/// Reads `width<V>` lanes from memory of any alignment.
template <Lanes V>
CONJUGACY_INLINE V load(const void* source) {
  V result;
  if constexpr (Packed<V>) {
    typename V::Native native;
    std::memcpy(&native, source, sizeof native);
    result.native = native;
  } else if constexpr (std::is_arithmetic_v<V>) {
    std::memcpy(&result, source, sizeof result);
  } else {
    result = *static_cast<const V*>(source);
  }
  return result;
}

template <Lanes V>
CONJUGACY_INLINE void store(void* destination, const V& x) {
  if constexpr (Packed<V>) {
    const typename V::Native native = x.native;
    std::memcpy(destination, &native, sizeof native);
  } else if constexpr (std::is_integral_v<V>) {
    std::memcpy(destination, &x, sizeof x);
  } else {
    *static_cast<V*>(destination) = x;
  }
}

/// Reads `width<V>` numbers of another type, and converts them.
template <Lanes V, Number From>
CONJUGACY_INLINE V load_converted(const From* source) {
  if constexpr (!Packed<V>) {
    return static_cast<V>(*source);
  } else if constexpr (requires { V{V::Instructions::load_widened(source)}; }) {
    return V::Instructions::load_widened(source);
  } else if constexpr (sizeof(From) < 4) {
    // No target converts narrow integers directly, and compilers then go lane by lane.
    using Small = std::conditional_t<std::same_as<From, bool>, std::uint8_t, From>;
    using Narrow [[gnu::vector_size(sizeof(From) * width<V>)]] = Small;
    using Short = std::conditional_t<std::is_signed_v<From>, std::int16_t, std::uint16_t>;
    using Shorts [[gnu::vector_size(2 * width<V>)]] = Short;
    using Int = std::conditional_t<Packed<V>, std::int32_t, V>;
    using Ints [[gnu::vector_size(4 * width<V>)]] = Int;
    Narrow x;
    std::memcpy(&x, source, sizeof x);
    return V(__builtin_convertvector(
        __builtin_convertvector(__builtin_convertvector(x, Shorts), Ints), typename V::Native));
  } else {
    using Source [[gnu::vector_size(sizeof(From) * width<V>)]] = From;
    Source x;
    std::memcpy(&x, source, sizeof x);
    return V(__builtin_convertvector(x, typename V::Native));
  }
}

/// The same bits as another type.
template <Lanes To, Lanes From>
CONJUGACY_INLINE To reinterpret(const From& x) {
  if constexpr (Packed<From>) {
    return To(reinterpret_cast<typename To::Native>(x.native));
  } else {
    return std::bit_cast<To>(x);
  }
}

/// Integers below 2^31, as `float`.
template <Lanes V>
CONJUGACY_INLINE V from_small_integer(const Bits<V>& x) {
  if constexpr (Packed<V>) {
    using Signed = typename LaneTraits<V>::template With<std::int32_t>;
    return V(__builtin_convertvector(reinterpret<Signed>(x).native, typename V::Native));
  } else {
    return static_cast<V>(x);
  }
}

template <Lanes V>
using Same = std::type_identity_t<V>;

/// a * b + c, fused where the target can. It is one expression because Clang fuses only those.
template <Lanes V>
CONJUGACY_INLINE V mul_add(const V& a, const Same<V>& b, const Same<V>& c) {
  if constexpr (Packed<V>) {
    return V(a.native * b.native + c.native);
  } else {
    return a * b + c;
  }
}

/// a * b + c with a single rounding, on every target.
template <Lanes V>
CONJUGACY_INLINE V fused(const V& a, const V& b, const V& c) {
  if constexpr (Packed<V>) {
    return V::Instructions::fused(a, b, c);
  } else {
    return std::fma(a, b, c);
  }
}

/// `yes` in the lanes where a comparison holds, and `no` in the others.
template <class Mask, Lanes V>
CONJUGACY_INLINE V select(const Mask& mask, const V& yes, const Same<V>& no) {
  if constexpr (Packed<V>) {
    return V::Instructions::select(mask, yes, no);
  } else if constexpr (Vectorisable<V>) {  // no branch to mispredict
    const auto otherwise = std::bit_cast<Word<V>>(no);
    return std::bit_cast<V>(
        otherwise ^ ((Word<V>{0} - Word<V>{mask}) & (otherwise ^ std::bit_cast<Word<V>>(yes))));
  } else {
    return mask ? yes : no;
  }
}

/// One bit for each lane in which a comparison of V's fails.
template <Lanes V, class Mask>
CONJUGACY_INLINE unsigned failing_lanes(const Mask& mask) {
  if constexpr (Packed<V>) {
    return V::Instructions::lane_bits(mask) ^ ((1U << width<V>)-1);
  } else {
    return mask ? 0 : 1;
  }
}

/// The smaller of the two; b if either is NaN.
template <Lanes V>
CONJUGACY_INLINE V min(const V& a, const Same<V>& b) {
  if constexpr (Packed<V>) {
    return V::Instructions::min(a, b);
  } else {
    return a < b ? a : b;
  }
}

/// The larger of the two; b if either is NaN.
template <Lanes V>
CONJUGACY_INLINE V max(const V& a, const Same<V>& b) {
  if constexpr (Packed<V>) {
    return V::Instructions::max(a, b);
  } else {
    return b < a ? a : b;
  }
}

/// x moved into [low, high]. NaN becomes `low`.
template <Lanes V>
CONJUGACY_INLINE V clamp(const V& x, const Same<V>& low, const Same<V>& high) {
  return detail::min(detail::max(x, low), high);
}

using conjugacy::abs, conjugacy::sqrt;

template <Packed V>
CONJUGACY_INLINE V sqrt(const V& x) {
  return V::Instructions::sqrt(x);
}

template <Packed V>
CONJUGACY_INLINE V abs(const V& x) {
  return reinterpret<V>(reinterpret<Bits<V>>(x) & (~Word<Lane<V>>{0} >> 1));
}

/// The sum of the lanes.
template <Lanes V, int Distance = width<V> / 2>
CONJUGACY_INLINE Lane<V> lane_sum(const V& x) {
  if constexpr (!Packed<V>) {
    return x;
  } else if constexpr (Distance == 0) {
    return x.native[0];
  } else {
    constexpr std::make_integer_sequence<int, width<V>> lanes;
    return lane_sum<V, Distance / 2>(x + exchange_lanes<Distance>(x, lanes));
  }
}

/// 0, 1, 2, ...
template <Lanes V>
CONJUGACY_INLINE V lane_numbers() {
  // NOLINTNEXTLINE(*-avoid-c-arrays)
  static const Lane<V> numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load<V>(numbers);
}

/// x in the first `count` lanes, and 0 in the rest.
template <Lanes V>
CONJUGACY_INLINE V first_lanes(const V& x, Index count) {
  return select(lane_numbers<V>() < V(static_cast<Lane<V>>(count)), x, Lane<V>{0});
}

}  // namespace conjugacy::detail
