#include "levelscope/similarity/recent.hpp"

#include <algorithm>
#include <utility>

#include "levelscope/core/error.hpp"

namespace levelscope {

RecentLevels::RecentLevels(GamePtr game, std::size_t capacity, SimilarityOptions options)
    : set_{.name = "recent", .game = std::move(game)},
      capacity_(capacity),
      options_(std::move(options)),
      scorer_(make_scorer(options_)) {
  if (capacity == 0) fail("there must be room for 1 recent level or more");
  require_distance(options_);
}

/// A scorer cannot forget, so it is made afresh from the levels held once most of its features are stale.
std::uint32_t RecentLevels::enter(const Level& level) {
  constexpr std::size_t kSlack = 16;
  const Context one_thread{.threads = 1};
  std::unique_ptr<Scorer> scorer = std::move(scorer_);
  if (!scorer || scorer->size() > 2 * levels_.size() + kSlack) {
    std::vector<LevelRef> held;
    held.reserve(levels_.size());
    for (const Level& kept : levels_) held.push_back({&set_, &kept});
    scorer = make_scorer(options_);
    ids_ = scorer->add(held, one_thread);
  }
  const LevelRef newcomer{&set_, &level};
  const std::uint32_t id = scorer->add({&newcomer, 1}, one_thread).front();
  scorer_ = std::move(scorer);
  return id;
}

void RecentLevels::add(Level level) {
  const std::uint32_t id = enter(level);
  ids_.insert(ids_.begin(), id);
  levels_.push_front(std::move(level));
  if (levels_.size() > capacity_) {
    ids_.pop_back();
    levels_.pop_back();
  }
}

std::optional<Neighbour> RecentLevels::nearest(const Level& level) {
  if (levels_.empty()) return std::nullopt;
  const std::uint32_t id = enter(level);
  return find_nearest_neighbours(*scorer_, {&id, 1}, ids_, 1, {.threads = 1}).front().front();
}

}  // namespace levelscope
