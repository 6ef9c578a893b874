// The numbering of nodes, and the tables that MoveRules keeps. The moves themselves are in moves.cpp.
#include "games/grid/move_rules.hpp"

#include <algorithm>
#include <cstdlib>
#include <numeric>

namespace levelscope::grid_model {
namespace {

constexpr int kMaxSearchedCells = 1 << 25;
/// A Flood keeps one byte for each cell and class.
constexpr std::int64_t kMaxCellClasses = std::int64_t{1} << 28;
/// About 200 x 200 cells with all three abilities.
constexpr std::int64_t kMaxSmallCellClasses = std::int64_t{1} << 21;

/// Both directions of every portal and passage, as sorted pairs of cell indices.
std::vector<std::pair<int, int>> list_links(const Terrain& terrain) {
  const KindGrid& grid = terrain.grid();
  std::vector<std::pair<int, int>> links;
  const auto add_link = [&](int a, int b) {
    if (terrain.is_open(a) && terrain.is_open(b)) links.insert(links.end(), {{a, b}, {b, a}});
  };

  std::vector<std::optional<int>> last_portal(grid.roles.size());
  for (const int cell_index : terrain.find_tiles(terrain.movement().portals)) {
    std::optional<int>& last = last_portal[terrain.get_kind(terrain.get_cell(cell_index))];
    if (last) add_link(*last, cell_index);
    last = cell_index;
  }
  for (const Passage& passage : terrain.movement().passages) {
    if (passage.uncertain && terrain.approximation() == Approximation::strict) continue;
    for (const int cell_index : terrain.find_tiles(passage.through)) {
      const Cell first = terrain.get_cell(cell_index);
      for (const Cell step : {Cell{1, 0}, Cell{0, 1}}) {
        const auto get_cell = [&](int count) {
          return Cell{first.column + count * step.column, first.row + count * step.row};
        };
        const Cell from = get_cell(-1);
        const Cell to = get_cell(passage.across);
        if (from.column < 0 || from.row < 0 || to.column >= grid.width || to.row >= grid.height) continue;
        if (!passage.tiles.has(terrain.get_kind(from)) || !passage.tiles.has(terrain.get_kind(to))) continue;
        int length = 1;
        while (length < passage.across && passage.through.has(terrain.get_kind(get_cell(length)))) ++length;
        if (length == passage.across) add_link(terrain.get_index(from), terrain.get_index(to));
      }
    }
  }
  std::ranges::sort(links);
  return links;
}

}  // namespace

MoveRules::MoveRules(const Terrain& terrain, Jumps jumps, RuleOptions options)
    : terrain_(terrain),
      movement_(terrain.movement()),
      jumps_(jumps),
      full_reach_(movement_.jump_length + 1),
      arc_(jumps == Jumps::arcs && movement_.jump_height > 0 ? std::optional(Arc(movement_)) : std::nullopt),
      first_falling_(kFirstRising + std::max(movement_.jump_height, 1) +
                     (!arc_ && movement_.air_jumps > 0 ? 1 : 0)),
      first_dash_(first_falling_ + (arc_ ? arc_->pace() : 1) + 1),
      first_trench_(first_dash_ + 2 * std::max(movement_.dash_length - 1, 0)),
      first_script_(first_trench_ + (movement_.dig ? 2 * kTrenchMotionCount : 0)),
      motion_count_(terrain.has_gravity() ? first_script_ + (options.allows_scripts ? kScriptMotionCount : 0)
                                          : 1),
      dash_stride_(movement_.wall_jump == Movement::WallJump::alternating ? 3 : 1),
      air_jump_stride_(dash_stride_ * (movement_.dash_length > 0 ? 2 : 1)),
      resource_count_(air_jump_stride_ * (movement_.air_jumps + 1)),
      airborne_class_count_((std::min(first_trench_, motion_count_) - kFirstRising) * resource_count_),
      script_moves_(options.allows_scripts ? terrain.cell_count() : 0) {
  find_links();
  tabulate_dominance(jumps == Jumps::loose || options.prunes_loosely);
}

bool MoveRules::is_searchable() const {
  return terrain_.cell_count() <= kMaxSearchedCells &&
         std::int64_t{terrain_.cell_count()} * class_count() <= kMaxCellClasses;
}

bool MoveRules::is_large() const {
  return movement_.get_abilities() != 0 &&
         std::int64_t{terrain_.cell_count()} * class_count() > kMaxSmallCellClasses;
}

void MoveRules::find_links() {
  if (movement_.passages.empty() && movement_.portals.empty()) return;
  const std::vector<std::pair<int, int>> links = list_links(terrain_);
  if (links.empty()) return;
  first_link_.resize(terrain_.cell_count() + 1);
  for (const auto& [source, target] : links) {
    ++first_link_[source + 1];
    link_targets_.push_back(target);
  }
  max_move_count_ += std::ranges::max(first_link_);
  std::partial_sum(first_link_.begin(), first_link_.end(), first_link_.begin());
}

std::optional<int> MoveRules::get_reach_margin(Node node, Node other, bool is_loose) const {
  if (node.air_jump_count > other.air_jump_count || node.dash_count > other.dash_count ||
      (node.last_wall != 0 && node.last_wall != other.last_wall))
    return std::nullopt;
  const auto get_zero_if = [](bool dominates) { return dominates ? std::optional(0) : std::nullopt; };
  // A loose dash can end anywhere, so a longer one or a new one covers what is left of another.
  if (node.motion >= first_dash_) {
    return get_zero_if(node.motion == other.motion ||
                       (is_loose && other.motion >= first_dash_ && other.motion < node.motion &&
                        (node.motion - other.motion) % 2 == 0));
  }
  if (other.motion >= first_dash_) return get_zero_if(is_loose && node.dash_count == 0);
  // A loose air jump can begin with any step, and restores the reach.
  if (is_loose && node.air_jump_count < other.air_jump_count) return full_reach_;
  if (node.motion >= first_falling_) return get_zero_if(node.motion <= other.motion);
  if (other.motion >= first_falling_) return get_zero_if(is_loose || other.motion > first_falling_);
  return get_zero_if(is_loose ? node.motion >= other.motion : node.motion == other.motion);
}

void MoveRules::tabulate_dominance(bool is_loose) {
  std::vector<Node> nodes(airborne_class_count_);
  for (int index = 0; index < airborne_class_count_; ++index) {
    const int resources = index % resource_count_;
    nodes[index] = {.motion = static_cast<std::uint8_t>(kFirstRising + index / resource_count_),
                    .air_jump_count = static_cast<std::uint8_t>(resources / air_jump_stride_),
                    .dash_count = static_cast<std::uint8_t>(resources % air_jump_stride_ / dash_stride_),
                    .last_wall = static_cast<std::uint8_t>(resources % dash_stride_)};
  }
  reach_deficits_.reserve(nodes.size() * nodes.size());
  for (const Node node : nodes) {
    for (const Node other : nodes) {
      const std::optional<int> margin = get_reach_margin(node, other, is_loose);
      reach_deficits_.push_back(margin ? full_reach_ - *margin : UINT8_MAX);
    }
  }
}

bool MoveRules::dominates(Node node, Node other) const {
  if (node.cell_index != other.cell_index) return false;
  const int row = get_class(node) - resource_count_;
  const int column = get_class(other) - resource_count_;
  if (std::min(row, column) < 0 || std::max(row, column) >= airborne_class_count_) return row == column;
  return node.reach + full_reach_ - reach_deficits_[row * airborne_class_count_ + column] >= other.reach;
}

Action MoveRules::get_action(Node from, Node to) const {
  if (from.motion >= first_script_ || to.motion >= first_script_) {
    return std::ranges::find_if(
               script_moves_[from.cell_index],
               [&](const ScriptMove& move) { return move.source_motion == from.motion && move.target == to; })
        ->action;
  }
  const Cell source = terrain_.get_cell(from.cell_index);
  const Cell target = terrain_.get_cell(to.cell_index);
  Cell offset{target.column - source.column, target.row - source.row};
  const int width = terrain_.grid().width;
  if (movement_.wraps_horizontally && width > 2 && std::abs(offset.column) == width - 1)
    offset.column = offset.column > 0 ? -1 : 1;
  return encode_step(offset);
}

bool MoveRules::add_script(int source_index, std::span<const ScriptStep> steps) {
  // Built from the last step, so that a script that does not fit leaves nothing that can be entered.
  Node target{steps.back().cell_index};
  for (std::size_t index = steps.size() - 1; index > 0; --index) {
    std::vector<ScriptMove>& moves = script_moves_[steps[index - 1].cell_index];
    if (moves.size() >= kScriptMotionCount) return false;
    const auto motion = static_cast<std::uint8_t>(first_script_ + moves.size());
    moves.push_back({motion, steps[index].action, target});
    target = {steps[index - 1].cell_index, motion};
  }
  script_moves_[source_index].push_back({Node::kResting, steps.front().action, target});
  ++max_move_count_;
  return true;
}

}  // namespace levelscope::grid_model
