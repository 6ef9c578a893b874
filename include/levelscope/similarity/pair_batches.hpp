#pragma once

#include <algorithm>
#include <span>
#include <string_view>
#include <vector>

#include "levelscope/core/corpus.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/game/game.hpp"

namespace levelscope {

/// Calls study(i) for each level on the context's threads, and merge(i, its result) in order on this one,
/// which is where shared numbers can be given out repeatably. Only a batch of results is held at a time.
template <typename Study, typename Merge>
void study_then_merge(std::span<const LevelRef> levels, const Context& context, const Study& study,
                      const Merge& merge) {
  constexpr std::size_t kBatchCells = std::size_t{1} << 21;
  constexpr std::size_t kBatchLevels = 1024;
  Progress progress(context, "Finding features", levels.size());
  for (std::size_t first = 0; first < levels.size();) {
    std::size_t count = 0;
    for (std::size_t cells = 0;
         first + count < levels.size() && count < kBatchLevels && cells < kBatchCells;) {
      cells += levels[first + count++].level->cells.size();
    }
    std::vector<decltype(study(first))> results(count);
    parallel_for(context, count, [&](std::size_t index) { results[index] = study(first + index); });
    for (std::size_t index = 0; index < count; ++index) merge(first + index, results[index]);
    first += count;
    progress.update(first);
  }
}

}  // namespace levelscope
