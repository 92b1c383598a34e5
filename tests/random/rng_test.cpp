#include <array>
#include <bit>
#include <cstdint>
#include <random>
#include <sstream>
#include <vector>

#include "support/checks.hpp"

namespace support {
namespace {

using Bits = std::vector<std::uint64_t>;

static_assert(std::uniform_random_bit_generator<cj::Rng>);

// One xoshiro256++ generator, as Blackman and Vigna describe it.
struct Xoshiro {
  std::uint64_t operator()() {
    const std::uint64_t result = std::rotl(s[0] + s[3], 23) + s[0];
    const std::uint64_t shifted = s[1] << 17U;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = std::rotl(s[3], 45);
    return result;
  }

  std::array<std::uint64_t, 4> s;
};

Bits take(auto& engine, std::size_t count) {
  Bits words(count);
  for (std::uint64_t& word : words) word = engine();
  return words;
}

// The saved state of a fresh engine is a position, and then each word of each of eight generators.
Bits expected_words(const cj::Rng& fresh, std::size_t count) {
  std::istringstream saved{printed(fresh)};
  std::array<Xoshiro, 8> generators{};
  std::uint64_t position = 0;
  saved >> position;
  for (std::size_t word = 0; word < 4; ++word) {
    for (Xoshiro& generator : generators) saved >> generator.s[word];
  }
  REQUIRE(!saved.fail());
  Bits words;
  for (std::size_t i = 0; i < count; ++i) words.push_back(generators[i % 8]());
  return words;
}

}  // namespace

TEST_CASE("The tests' xoshiro256++ gives the reference implementation's output") {
  Xoshiro generator{{1, 2, 3, 4}};
  CHECK(take(generator, 5) ==
        Bits{41943041, 58720359, 3588806011781223, 3591011842654386, 9228616714210784205U});
}

TEST_CASE("Rng is eight xoshiro256++ generators in turn, on every CPU target") {
  const cj::Rng fresh = GENERATE(cj::Rng{0}, cj::Rng{42}, cj::Rng{~0ULL, 7});
  const Bits expected = expected_words(fresh, 1000);
  on_every_target([&] {
    cj::Rng rng = fresh;
    CHECK(take(rng, expected.size()) == expected);
    rng = fresh;
    Bits in_bulk(expected.size());
    rng.generate(in_bulk.data(), std::ssize(in_bulk));
    CHECK(in_bulk == expected);
  });
}

TEST_CASE("No two seeds, streams or lanes share a word") {
  Bits all;
  for (int seed = 0; seed < 12; ++seed) {
    for (int stream = 0; stream < 12; ++stream) {
      cj::Rng rng{seed, stream};
      const Bits words = take(rng, 128);
      all.insert(all.end(), words.begin(), words.end());
    }
  }
  std::ranges::sort(all);
  CHECK((std::ranges::adjacent_find(all) == all.end()));
}

TEST_CASE("A saved state continues with the same words") {
  cj::Rng rng{5, 6};
  take(rng, GENERATE(0U, 1U, 63U, 64U, 65U));
  std::stringstream saved;
  saved << std::hex << rng;
  cj::Rng restored{0};
  CHECK(restored != rng);
  saved >> restored;
  CHECK(restored == rng);
  CHECK(take(restored, 200) == take(rng, 200));
}

TEST_CASE("A damaged state is refused, and leaves the engine as it was") {
  const std::string whole = printed(cj::Rng{1});
  std::string zeros = "64";
  for (int word = 0; word < 32; ++word) zeros += " 0";
  for (const std::string& text :
       {std::string{}, whole.substr(0, whole.size() / 2), "x" + whole, "9" + whole, zeros}) {
    std::istringstream in{text};
    cj::Rng rng{2};
    CHECK((in >> rng).fail());
    CHECK(rng == cj::Rng{2});
  }
}

}  // namespace support
