#include "work.hpp"

mixed_flags::Results mixed_flags::work_with_native_flags(conjugacy::Rng& rng) { return work(rng); }
