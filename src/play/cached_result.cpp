#include "levelscope/play/cached_result.hpp"

#include <cmath>

#include "levelscope/core/varint.hpp"

namespace levelscope {

CachedResult::CachedResult(const SolveResult& result)
    : verdict(result.verdict), obstacle(result.obstacle), reason(result.reason), stop(result.stop) {
  append_varint(packed_trajectory_, std::ssize(result.trajectory.actions));
  for (const Action action : result.trajectory.actions) append_varint(packed_trajectory_, action);
  append_varint(packed_trajectory_, std::ssize(result.trajectory.events));
  for (const Events events : result.trajectory.events) append_varint(packed_trajectory_, events);
  const auto quantize = [](float cells) { return std::lround(cells * kPositionScale); };
  Point previous;
  for (const Point position : result.trajectory.positions) {
    append_varint(packed_trajectory_, quantize(position.x) - quantize(previous.x));
    append_varint(packed_trajectory_, quantize(position.y) - quantize(previous.y));
    previous = position;
  }
  packed_trajectory_.shrink_to_fit();
}

Trajectory CachedResult::unpack_trajectory() const {
  std::string_view bytes = packed_trajectory_;
  Trajectory trajectory{.actions = std::vector<Action>(take_varint(bytes))};
  for (Action& action : trajectory.actions) action = take_varint(bytes);
  trajectory.events.resize(take_varint(bytes));
  for (Events& events : trajectory.events) events = static_cast<Events>(take_varint(bytes));
  for (std::int64_t x = 0, y = 0; !bytes.empty();) {
    x += take_varint(bytes);
    y += take_varint(bytes);
    trajectory.positions.push_back(
        {static_cast<float>(x) / kPositionScale, static_cast<float>(y) / kPositionScale});
  }
  return trajectory;
}

}  // namespace levelscope
