// expect: cannot forget
// expect: remove(x)
#include "../support/uniform_pair.hpp"

void mistake(conjugacy::Belief<user::UniformFromZero>& belief) { belief.forget(1.0); }
