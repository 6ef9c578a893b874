#include "report/motion.hpp"

#include <array>
#include <cmath>

#include "levelscope/game/game_rules.hpp"
#include "levelscope/play/replay.hpp"

namespace levelscope {
namespace {

std::int32_t quantize_coordinate(float cells, int scale) {
  return static_cast<std::int32_t>(std::lround(cells * scale));
}

/// Writes each frame as its difference from the one before.
class FrameEncoder {
 public:
  FrameEncoder(const Level& level, int first_kind_index)
      : level_(level), first_kind_index_(first_kind_index), is_cleared_(level.cells.size()) {}

  void add_frame(Frame frame) {
    list_.add(static_cast<std::int32_t>(frame.sprites.size()));
    previous_sprites_.resize(std::max(previous_sprites_.size(), frame.sprites.size()));
    for (std::size_t index = 0; index < frame.sprites.size(); ++index) {
      const auto& [appearance, center] = frame.sprites[index];
      const EncodedSprite sprite{appearance < 0 ? appearance - first_kind_index_ : appearance,
                                 quantize_coordinate(center.x, kMotionScale),
                                 quantize_coordinate(center.y, kMotionScale)};
      for (std::size_t item = 0; item < sprite.size(); ++item)
        list_.add(sprite[item] - previous_sprites_[index][item]);
      previous_sprites_[index] = sprite;
    }
    std::erase_if(frame.cleared_cells,
                  [&](Cell cell) { return is_cleared_[level_.index(cell.column, cell.row)]; });
    list_.add(static_cast<std::int32_t>(frame.cleared_cells.size()));
    for (const Cell cell : frame.cleared_cells) {
      is_cleared_[level_.index(cell.column, cell.row)] = true;
      list_.add(cell.column);
      list_.add(cell.row);
    }
  }

  IntegerList take_list() && { return std::move(list_); }

 private:
  using EncodedSprite = std::array<std::int32_t, 3>;

  const Level& level_;
  int first_kind_index_;
  IntegerList list_;
  std::vector<EncodedSprite> previous_sprites_;
  std::vector<bool> is_cleared_;
};

}  // namespace

SpriteKindTable::SpriteKindTable(const Evaluation& evaluation) {
  for (const EvaluatedSet& set : evaluation.sets) {
    const GameModel* model = evaluation.find_model(*set.source);
    if (model != nullptr && first_indices_.emplace(model, kinds_.size()).second)
      kinds_.append_range(model->get_info().sprite_kinds);
  }
}

Json SpriteKindTable::serialize_kinds() const {
  Json list = Json::array();
  for (const SpriteKind& kind : kinds_)
    list.push_back({{"name", kind.name}, {"color", kind.color}, {"shape", kind.shape}});
  return list;
}

IntegerList make_route_list(const CachedResult& result, const Game& game) {
  const auto quantize = [](float cells) { return quantize_coordinate(cells, CachedResult::kPositionScale); };
  IntegerList list;
  list.add(game.movement && game.movement->wraps_horizontally ? 1 : 0);
  const Point stop = result.stop.value_or(Point{});
  for (const std::int32_t item : {result.stop ? 1 : 0, quantize(stop.x), quantize(stop.y)}) list.add(item);
  Point previous;
  for (const Point point : result.unpack_trajectory().positions) {
    list.add(quantize(point.x) - quantize(previous.x));
    list.add(quantize(point.y) - quantize(previous.y));
    previous = point;
  }
  return list;
}

IntegerList make_motion_list(const Evaluation& evaluation, std::size_t row,
                             const SpriteKindTable& sprite_kinds, std::size_t max_sprite_count) {
  if (!evaluation.results[row]) return {};
  const LevelRef& level = evaluation.levels[row];
  const GameModel& model = *evaluation.find_model(*level.set);
  const std::vector<Action> actions = evaluation.results[row]->unpack_trajectory().actions;
  if (actions.empty()) return {};
  const std::unique_ptr<State> state = select_start(
      model.create_initial_states(*level.level, level.game(), evaluation.get_options().measure.play),
      actions);
  if (!state) return {};
  FrameEncoder encoder(*level.level, sprite_kinds.get_first_index(model));
  std::size_t sprite_count = 0;
  for (std::size_t step = 0;; ++step) {
    Frame frame = state->get_frame();
    sprite_count += frame.sprites.size();
    if (sprite_count > max_sprite_count) return {};
    encoder.add_frame(std::move(frame));
    if (step == actions.size() || apply_actions(*state, {&actions[step], 1}) == 0) break;
  }
  return std::move(encoder).take_list();
}

}  // namespace levelscope
