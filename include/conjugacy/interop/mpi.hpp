// Statistics across machines, through MPI's C interface.
#pragma once

#include <mpi.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "conjugacy/conjugacy.hpp"
#include "conjugacy/interop/detail/byte_fields.hpp"

namespace conjugacy {

namespace detail {

inline void check_mpi(int status) {
  if (status != MPI_SUCCESS) {
    std::array<char, MPI_MAX_ERROR_STRING> text{};
    int length = 0;
    MPI_Error_string(status, text.data(), &length);
    fail(ErrorKind::runtime_error, "all_reduce: MPI failed: ", text.data());
  }
}

/// One rank's statistics, after a byte that says whether every merge so far has succeeded.
template <Likelihood L>
struct Message {
  static constexpr std::byte sound{1};

  static std::vector<std::byte> of(const Statistics<L>& statistics) {
    std::vector<std::byte> bytes{sound};
    pack<StatisticsOf<L>>(statistics, bytes);
    return bytes;
  }

  static Statistics<L> read(const std::byte* bytes) {
    return Statistics<L>(unpack<StatisticsOf<L>>(++bytes));
  }

  /// An `MPI_User_function`. No exception may cross MPI, so a failure travels on in the message.
  // NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature
  static void merge(void* earlier, void* later, int* count, MPI_Datatype* type) noexcept {
    int size = 0;
    MPI_Type_size(*type, &size);
    for (Index k = 0; k < *count; ++k) {
      const std::byte* const in = static_cast<const std::byte*>(earlier) + k * size;
      std::byte* const out = static_cast<std::byte*>(later) + k * size;
      const bool merged = *in == sound && *out == sound && succeeds([&] {
        Statistics<L> total = read(in);
        total += read(out);
        std::ranges::copy(of(total), out);
      });
      *out = merged ? sound : std::byte{};
    }
  }
};

/// Every rank learns the least and the greatest of each fact, so all fail together or none does.
template <Likelihood L>
void require_agreement(const Statistics<L>& statistics, std::size_t bytes, MPI_Comm communicator) {
  std::int64_t dimension = 1;
  if constexpr (requires { statistics.dimension(); }) {
    dimension = statistics.dimension();
  }
  std::uint64_t type = std::numeric_limits<typename Statistics<L>::scalar_type>::digits;
  for (const char letter : type_name<Statistics<L>>()) {
    type = SplitMix::mix(type + static_cast<unsigned char>(letter)) >> 1;
  }
  std::array<std::int64_t, 6> most{static_cast<std::int64_t>(type), dimension,
                                   static_cast<std::int64_t>(bytes)};
  std::transform(most.begin(), most.begin() + 3, most.begin() + 3, [](auto x) { return -x; });
  check_mpi(MPI_Allreduce(MPI_IN_PLACE, most.data(), 6, MPI_INT64_T, MPI_MAX, communicator));
  if (most[0] == -most[3] && most[1] != -most[4]) {
    fail(ErrorKind::invalid_argument, "all_reduce: the ranks disagree on the dimension, from ",
         -most[4], " to ", most[1], "; here it is ", dimension);
  }
  if (most[0] != -most[3] || most[2] != -most[5]) {
    fail(ErrorKind::invalid_argument,
         "all_reduce: the ranks disagree on the type or its precision; here it is ",
         type_name<Statistics<L>>());
  }
  if (most[2] > std::numeric_limits<int>::max()) {
    fail(ErrorKind::invalid_argument, "all_reduce: the statistics take ", most[2],
         " bytes, but must take less than 2^31");
  }
}

}  // namespace detail

/// The statistics of all ranks together, with the same bits on each. Every rank of the communicator
/// must call it. If they disagree on the type or the dimension, every rank gets the error.
template <Likelihood L>
[[nodiscard]] Statistics<L> all_reduce(const Statistics<L>& own,
                                       MPI_Comm communicator = MPI_COMM_WORLD) {
  using Message = detail::Message<L>;
  int started = 0;
  int finished = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&finished);
  if (started == 0 || finished != 0) {
    detail::fail(ErrorKind::runtime_error, "all_reduce: call it between MPI_Init and MPI_Finalize");
  }
  const std::vector<std::byte> sent = Message::of(own);
  detail::require_agreement(own, sent.size(), communicator);

  // One element of an opaque type, so that MPI cannot split it. MPI_Allreduce may join the ranks in
  // another order for each, so one rank's result is sent to all.
  std::vector<std::byte> total(sent.size());
  MPI_Datatype type = MPI_DATATYPE_NULL;
  MPI_Op merge = MPI_OP_NULL;
  detail::check_mpi(MPI_Type_contiguous(static_cast<int>(sent.size()), MPI_BYTE, &type));
  detail::check_mpi(MPI_Type_commit(&type));
  detail::check_mpi(MPI_Op_create(Message::merge, 0, &merge));
  int status = MPI_Reduce(sent.data(), total.data(), 1, type, merge, 0, communicator);
  status = status == MPI_SUCCESS ? MPI_Bcast(total.data(), 1, type, 0, communicator) : status;
  MPI_Op_free(&merge);
  MPI_Type_free(&type);
  detail::check_mpi(status);
  if (total[0] != Message::sound) {
    detail::fail(
        ErrorKind::domain_error,
        "all_reduce: the statistics of the ranks cannot be merged: together they would overflow");
  }
  return Message::read(total.data());
}

}  // namespace conjugacy
