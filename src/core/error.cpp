#include "levelscope/core/error.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "levelscope/core/text.hpp"

namespace levelscope {
namespace {

constexpr std::size_t kMaxChoicesListed = 20;
constexpr std::size_t kNearestChoicesListed = 5;

/// Levenshtein's distance.
std::size_t compute_edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replaced, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

void throw_failed_precondition(std::string_view expectation, std::source_location location) {
  throw std::logic_error(format_text("{}: expected that {}", location.function_name(), expectation));
}

void fail_unknown(std::string_view what, std::string_view name, const std::vector<std::string>& choices) {
  if (choices.size() <= kMaxChoicesListed)
    fail("there is no {} '{}'; choose from {}", what, name, join(choices));

  const std::string typed = to_lower_case(name);
  std::vector<std::pair<std::size_t, std::string>> by_distance;
  by_distance.reserve(choices.size());
  for (const std::string& choice : choices) {
    by_distance.emplace_back(choice.contains(typed) ? 1 : compute_edit_distance(typed, choice), choice);
  }
  std::ranges::sort(by_distance);
  std::vector<std::string> nearest(kNearestChoicesListed);
  for (std::size_t i = 0; i < nearest.size(); ++i) nearest[i] = by_distance[i].second;
  fail("there is no {} '{}'; the nearest of {} names are {}", what, name, choices.size(), join(nearest));
}

}  // namespace levelscope
