#pragma once

#include <algorithm>
#include <cstddef>

// When the critic learns and when the generator does, as in the code of Arjovsky et al. (2017).
namespace levelscope::gan {

inline constexpr int kSettlingSteps = 100;

/// The batch before which the generator next takes a step. The critic settles for longer at the start and now
/// and then, and the end of an epoch cuts its turn short.
inline std::size_t end_of_critic_turn(std::size_t batch, std::size_t batches, int generator_steps,
                                      int critic_steps) {
  constexpr int kSettleUntil = 25;
  constexpr int kSettleEvery = 500;
  const bool settles = generator_steps < kSettleUntil || generator_steps % kSettleEvery == 0;
  return std::min(batches, batch + (settles ? kSettlingSteps : critic_steps));
}

/// The fewest epochs in which, at the paper's settings, the generator takes as many steps as in the paper's
/// 5,000 on one level; and never more than those.
int get_default_epochs(std::size_t windows);

}  // namespace levelscope::gan
