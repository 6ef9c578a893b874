#pragma once

#include <map>

#include "levelscope/analysis/evaluation.hpp"
#include "report/packing.hpp"

// A level's animation, in the forms that web/src/report/data.ts describes.
namespace levelscope {

/// Sprite positions are rounded to this fraction of a cell. Most then move by the same whole number at each
/// step, which compresses well.
inline constexpr int kMotionScale = 64;

/// The sprite kinds of all of an evaluation's models, in one list.
class SpriteKindTable {
 public:
  explicit SpriteKindTable(const Evaluation& evaluation);
  [[nodiscard]] int get_first_index(const GameModel& model) const { return first_indices_.at(&model); }
  [[nodiscard]] Json serialize_kinds() const;

 private:
  std::vector<SpriteKind> kinds_;
  std::map<const GameModel*, int> first_indices_;
};

IntegerList make_route_list(const CachedResult& result, const Game& game);

/// The frames of a row's trajectory. Empty if its game has no states, or the frames have over
/// `max_sprite_count` sprites in all.
IntegerList make_motion_list(const Evaluation& evaluation, std::size_t row,
                             const SpriteKindTable& sprite_kinds, std::size_t max_sprite_count);

}  // namespace levelscope
