#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "games/grid/jump_arc.hpp"

namespace levelscope::test {

/// The platformer of docs/games.md by brute force, on the text of a level in the symbols of grid_game(). It
/// shares only Arc with the model, and prunes nothing. The pick-ups are j, d and w, and the moving platforms
/// ~.
class ReferencePlatformer {
 public:
  struct Player {
    int column = 0;
    int row = 0;
    std::uint32_t taken = 0;  ///< Bits of `objects_`.
    bool is_resting = false;
    bool is_falling = false;
    int rise = 0;
    int reach = 0;
    int wait = 0;  ///< The rows to fall before a sideways step.
    int dash = 0;  ///< The cells left of a dash, signed by its direction.
    int air_jump_count = 0;
    bool has_dashed = false;
    int last_wall = 0;
    auto operator<=>(const Player&) const = default;
  };

  ReferencePlatformer(std::vector<std::string> rows, const Movement& movement, bool is_loose)
      : rows_(std::move(rows)), movement_(movement), arc_(movement), is_loose_(is_loose) {
    for (int row = 0; row < std::ssize(rows_); ++row) {
      for (int column = 0; column < get_width(); ++column) {
        if (std::string_view("ckKjdw").contains(rows_[row][column])) objects_.push_back({column, row});
        if (rows_[row][column] == 'S') start_ = {column, row};
      }
    }
  }

  /// Empty if there is no room.
  [[nodiscard]] std::vector<Player> list_starts() const {
    std::vector<Player> starts;
    if (!is_touching(start_, "K")) add_step(start_, 0, starts);
    return starts;
  }

  [[nodiscard]] bool has_won(const Player& player) const {
    return count_taken(player, 'c') == count_taken({.taken = ~0U}, 'c') && is_touching(player, "G");
  }

  [[nodiscard]] std::vector<Player> list_successors(const Player& player) const {
    std::vector<Player> next;
    if (player.dash != 0) {
      add_dash(player, next);
      return next;
    }
    const int full_reach = movement_.jump_length + 1;
    Player base = player;
    if (player.is_resting) base.reach = full_reach - 1;
    if (get_symbol(player.column, player.row + 1) != '=') {
      Player falling = base;
      falling.is_falling = true;
      falling.rise = 0;
      falling.wait = std::max(base.wait - 1, 0);
      add_flight(falling, 0, 1, next);
    }
    for (const int direction : {-1, 1}) {
      if (player.is_resting) {
        add_step(player, direction, next);
      } else {
        add_steering(player, direction, next);
      }
      if (has_ability(player, 'd', movement_.dash_length > 0) && !player.has_dashed) {
        Player dashing = base;
        dashing.dash = direction * movement_.dash_length;
        dashing.has_dashed = true;
        add_dash(dashing, next);
      }
      const Player side{player.column + direction, player.row};
      if (!player.is_resting && has_ability(player, 'w', movement_.wall_jump != Movement::WallJump::none) &&
          player.last_wall != direction && is_touching(side, is_loose_ ? "#K" : "#")) {
        Player jumping = is_loose_ ? Player{player.column, player.row, player.taken} : player;
        if (movement_.wall_jump == Movement::WallJump::alternating) jumping.last_wall = direction;
        add_rise(start_jump(jumping), next);
      }
    }
    if (player.is_resting) {
      add_rise(start_jump(player), next);
      add_rides(player, next);
    } else if (player.rise > 0) {
      add_rise(player, next);
    }
    if (!player.is_resting && has_ability(player, 'j', true) && player.air_jump_count < movement_.air_jumps) {
      Player jumping = start_jump(player);
      ++jumping.air_jump_count;
      add_rise(jumping, next);
      for (const int direction : {-1, 1}) {
        if (is_loose_) add_steering(jumping, direction, next);
      }
    }
    return next;
  }

  /// The fewest steps to a win, or to one of `known_wins`.
  [[nodiscard]] std::optional<int> count_steps(std::vector<Player> layer,
                                               const std::set<Player>& known_wins = {}) const {
    std::set<Player> seen(layer.begin(), layer.end());
    for (int step_count = 0; !layer.empty(); ++step_count) {
      std::vector<Player> next_layer;
      for (const Player& player : layer) {
        if (has_won(player) || known_wins.contains(player)) return step_count;
        for (const Player& next : list_successors(player)) {
          if (seen.insert(next).second) next_layer.push_back(next);
        }
      }
      layer = std::move(next_layer);
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] int get_width() const { return static_cast<int>(rows_.front().size()); }
  [[nodiscard]] int wrap_column(int column) const {
    return movement_.wraps_horizontally ? (column + get_width()) % get_width() : column;
  }
  /// '|' beside the level, and '_' above and below it.
  [[nodiscard]] char get_symbol(int column, int row) const {
    column = wrap_column(column);
    if (column < 0 || column >= get_width()) return '|';
    return row < 0 || row >= std::ssize(rows_) ? '_' : rows_[row][column];
  }
  [[nodiscard]] bool is_touching(const Player& player, std::string_view symbols) const {
    for (int row = player.row; row > player.row - movement_.player_height; --row) {
      if (symbols.contains(get_symbol(player.column, row))) return true;
    }
    return false;
  }
  [[nodiscard]] bool can_stand(const Player& player) const {
    return is_touching(player, "H") ||
           std::string_view("#=H~K").contains(get_symbol(player.column, player.row + 1));
  }
  [[nodiscard]] int count_taken(const Player& player, char symbol) const {
    int count = 0;
    for (std::size_t bit = 0; bit < objects_.size(); ++bit)
      count += (player.taken >> bit & 1) != 0 && get_symbol(objects_[bit].column, objects_[bit].row) == symbol
                   ? 1
                   : 0;
    return count;
  }
  [[nodiscard]] bool has_ability(const Player& player, char pickup, bool is_declared) const {
    return is_declared && (movement_.pickups.empty() || count_taken(player, pickup) > 0);
  }

  /// Returns false if the player does not fit, or lacks a key.
  bool move_by(Player& player, int columns, int rows) const {
    const int key_count = count_taken(player, 'k');
    player.column = wrap_column(player.column + columns);
    player.row += rows;
    for (std::size_t bit = 0; bit < objects_.size(); ++bit) {
      const int height = player.row - objects_[bit].row;
      if (objects_[bit].column == player.column && height >= 0 && height < movement_.player_height)
        player.taken |= 1U << bit;
    }
    return !is_touching(player, "#^|_") && count_taken(player, 'K') <= key_count;
  }

  void add_step(Player player, int direction, std::vector<Player>& next) const {
    if (!move_by(player, direction, 0)) return;
    next.push_back(can_stand(player) ? Player{player.column, player.row, player.taken, true}
                                     : Player{player.column, player.row, player.taken, false, true, 0,
                                              movement_.jump_length, 1});
  }

  void add_flight(Player player, int columns, int rows, std::vector<Player>& next) const {
    if (!move_by(player, columns, rows)) return;
    if (can_stand(player)) next.push_back({player.column, player.row, player.taken, true});
    player.is_resting = false;
    if (!can_stand(player) || player.reach > 0 || player.rise > 0 || player.dash != 0) next.push_back(player);
  }

  [[nodiscard]] Player start_jump(Player player) const {
    player.is_falling = false;
    player.wait = 0;
    player.rise = movement_.jump_height;
    player.reach = movement_.jump_length + 1;
    return player;
  }

  void add_rise(Player player, std::vector<Player>& next) const {
    if (--player.rise == 0 && !is_loose_) player.reach = std::min(player.reach, arc_.reach_at_top());
    add_flight(player, 0, -1, next);
  }

  void add_steering(Player player, int direction, std::vector<Player>& next) const {
    if (player.wait > 0 || player.reach <= (is_loose_ || player.is_falling ? 0 : arc_.reserve(player.rise)))
      return;
    --player.reach;
    if (!is_loose_ && player.is_falling) player.wait = arc_.pace();
    if (!is_loose_ && player.rise > 0 && is_touching({player.column + direction, player.row - 1}, "#^|_K")) {
      player.rise = 0;
      player.reach = std::min(player.reach, arc_.reach_under_ceiling());
    }
    add_flight(player, direction, 0, next);
  }

  void add_dash(Player player, std::vector<Player>& next) const {
    const int direction = player.dash > 0 ? 1 : -1;
    player.dash -= direction;
    player.is_falling = true;
    player.rise = 0;
    player.wait = 1;
    add_flight(player, direction, 0, next);
    if (player.dash == 0 ||
        !(is_loose_ || is_touching({wrap_column(player.column + direction) + direction, player.row}, "#K|")))
      return;
    player.dash = 0;
    add_flight(player, direction, 0, next);
  }

  void add_rides(const Player& player, std::vector<Player>& next) const {
    if (get_symbol(player.column, player.row + 1) != '~') return;
    for (const int columns : {-1, 0, 1}) {
      for (const int rows : {-1, 1}) {
        Player rider = player;
        if (move_by(rider, columns, rows) && get_symbol(rider.column, rider.row + 1) == '~' &&
            (rows < 0 || get_symbol(rider.column, rider.row) != '='))
          next.push_back(rider);
      }
    }
  }

  std::vector<std::string> rows_;
  Movement movement_;
  grid_model::Arc arc_;
  bool is_loose_;
  std::vector<Cell> objects_;
  Player start_;
};

}  // namespace levelscope::test
