#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The language of `check`, which docs/check.md describes.
namespace levelscope::checking {

/// Each is a column that is 1 for the levels with that verdict, and 0 for the others.
inline constexpr std::array<std::string_view, 3> kVerdictColumns = {"won", "unwinnable", "undecided"};

enum class Relation { equal, unequal, less, at_most, greater, at_least };
enum class Statistic { mean, median, min, max, sum, sd };

/// What a "not significantly" rule forbids.
enum class Deviation { worse, lower, higher, different };

bool holds(double value, Relation relation, double limit);

/// A rule asks that a share of a set's levels meet a condition, or that one number of the set does.
struct Rule {
  std::string text;  ///< As it was typed.

  /// "At most" and "no" are kept as their opposites: at least the remaining share does not meet the
  /// condition.
  double percent = 100;
  bool strictly_more = false;  ///< Than `percent`.
  bool negated = false;
  bool names_share = false;  ///< The rule gives a percentage of levels.
  std::optional<Statistic> statistic;

  std::string column;
  Relation relation = Relation::unequal;
  std::string word;             ///< The right-hand side as text, in lower case.
  std::optional<double> limit;  ///< The right-hand side, if it is a number.

  /// The limit is the same statistic of the reference, moved by an amount and by a share of itself.
  struct FromReference {
    double amount = 0;
    double share = 0;
  };
  std::optional<FromReference> reference;
  /// If set, the rule is a test of the column's mean against the reference's.
  std::optional<Deviation> deviation;

  [[noreturn]] void reject(std::string_view cause) const;
};

/// Reads each text's rules, which commas part. `columns` are the names that a rule may use.
std::vector<Rule> parse_rules(const std::vector<std::string>& texts, const std::vector<std::string>& columns);

}  // namespace levelscope::checking
