#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "levelscope/core/random.hpp"

namespace levelscope {

/// A Markov chain of any order over numbered tokens.
class TokenChain {
 public:
  using Sequence = std::vector<std::uint32_t>;

  /// No sequence may be empty.
  TokenChain(const std::vector<Sequence>& sequences, int order);

  /// Whether some walk from a start has this many tokens.
  [[nodiscard]] bool can_walk(std::size_t length) const { return reach_[kStart] >= length; }
  /// Fills `tokens`, drawing among the steps after which the rest can still be filled. If there are none, it
  /// draws among all, and starts again at a dead end.
  void walk(std::span<std::uint32_t> tokens, Random& random) const;

 private:
  /// A state is the last `order` tokens, or all of them near the start of a sequence.
  static constexpr std::uint32_t kStart = 0;
  struct Step {
    std::uint32_t token;
    std::uint32_t state;
  };

  void find_reach();

  /// By state, each as often as it was seen, those that reach furthest first.
  std::vector<std::vector<Step>> steps_;
  /// By state, the most steps that can follow.
  std::vector<std::size_t> reach_;
};

}  // namespace levelscope
