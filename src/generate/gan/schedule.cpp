#include "generate/gan/schedule.hpp"

#include "levelscope/generate/gan.hpp"

namespace levelscope::gan {
namespace {

constexpr int kPaperEpochs = 5000;
constexpr std::size_t kPaperWindows = 173;

int generator_steps_after_epoch(std::size_t windows, int steps) {
  const GanTrainingOptions paper;
  const std::size_t batches = (windows + paper.batch - 1) / paper.batch;
  for (std::size_t batch = 0; batch < batches; ++steps) {
    batch = end_of_critic_turn(batch, batches, steps, paper.critic_steps);
  }
  return steps;
}

}  // namespace

int get_default_epochs(std::size_t windows) {
  int requested = 0;
  for (int epoch = 0; epoch < kPaperEpochs; ++epoch)
    requested = generator_steps_after_epoch(kPaperWindows, requested);
  int epochs = 0;
  for (int steps = 0; steps < requested && epochs < kPaperEpochs; ++epochs) {
    steps = generator_steps_after_epoch(windows, steps);
  }
  return epochs;
}

}  // namespace levelscope::gan
