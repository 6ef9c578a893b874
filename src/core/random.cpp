#include "levelscope/core/random.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace levelscope {

// Box and Muller (1958).
double Random::normal() {
  const double radius = std::sqrt(-2 * std::log(1 - uniform()));
  return radius * std::cos(2 * std::numbers::pi * uniform());
}

// Selection sampling: Knuth's Algorithm S.
std::vector<std::size_t> Random::sample(std::size_t population, std::size_t count) {
  std::vector<std::size_t> chosen;
  chosen.reserve(std::min(population, count));
  for (std::size_t index = 0; index < population && chosen.size() < count; ++index) {
    if (below(population - index) < count - chosen.size()) chosen.push_back(index);
  }
  return chosen;
}

}  // namespace levelscope
