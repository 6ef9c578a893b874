#pragma once

#include <deque>
#include <mutex>
#include <span>
#include <unordered_map>

#include "levelscope/play/solver.hpp"

namespace levelscope {

/// Numbers the names of a user's actions as they occur. Thread-safe; the numbers vary between runs, so they
/// may be compared for equality only.
class ActionNames {
 public:
  /// White space in `name` becomes underscores, since it separates actions.
  Action intern_name(std::string_view name);
  /// The names, separated by spaces.
  [[nodiscard]] std::string format_actions(std::span<const Action> actions) const;
  std::vector<Action> parse_actions(std::string_view text, std::string_view source);

 private:
  mutable std::mutex mutex_;
  std::deque<std::string> names_;
  std::unordered_map<std::string_view, Action> actions_;
};

}  // namespace levelscope
