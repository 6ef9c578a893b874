#include "levelscope/study/judgements.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>
#include <unordered_map>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope {
namespace {

/// The name of a condition that is pooled from the files of single participants.
constexpr const char* kPooledCondition = "all";

struct Answer {
  std::string reference;
  std::string chosen;
  std::string other;
  std::string participant;
  bool operator==(const Answer&) const = default;

  [[nodiscard]] bool is_check() const { return reference == chosen || reference == other; }
};

/// What one participant, or nobody in particular, answered in one condition.
struct ParticipantSession {
  const JudgementSource* source = nullptr;
  std::vector<Answer> answers;
};
using ParticipantSessions = std::map<std::string, ParticipantSession>;  ///< By participant.

/// The column's cells, or nothing if there is no such column.
Texts get_cells_of(const JudgementSource& source, std::string_view name) {
  const Column* column = source.table.find(name);
  Texts cells;
  for (std::size_t row = 0; column != nullptr && row < column->size(); ++row) {
    cells.push_back(column->text(row));
    if (cells.back().empty()) {
      fail("{}: judgement {} has no '{}'; fill it in or remove the row", source.name, row + 1, name);
    }
  }
  return cells;
}

/// Finds the rows that a server stored twice because a participant's file was posted twice. It applies only
/// to the survey's columns, since other tables may repeat a question on purpose.
class RepeatedTrialFilter {
 public:
  explicit RepeatedTrialFilter(const JudgementSource& source)
      : source_(source),
        trials_(source.table.find("participant") != nullptr && source.table.find("milliseconds") != nullptr
                    ? source.table.find("trial")
                    : nullptr) {}

  /// Throws Error if the trial has an earlier row with another answer.
  bool is_repeat(std::size_t row, const std::string& condition, const Answer& answer) {
    if (trials_ == nullptr) return false;
    const auto [first_option, second_option] = std::minmax(answer.chosen, answer.other);
    const auto [entry, is_new] = choices_.try_emplace(
        {answer.participant, condition, trials_->text(row), answer.reference, first_option, second_option},
        answer.chosen);
    if (entry->second != answer.chosen) {
      fail(
          "{}: judgement {} is a second, different answer of participant {} to trial {}; remove one of "
          "their two submissions",
          source_.name, row + 1, answer.participant, trials_->text(row));
    }
    return !is_new;
  }

 private:
  const JudgementSource& source_;
  const Column* trials_;
  std::map<std::array<std::string, 6>, std::string> choices_;
};

std::map<std::string, ParticipantSessions> list_sessions(const JudgementSource& source, bool is_only_source,
                                                         const Context& context) {
  for (const char* name : {"reference", "chosen", "other"}) {
    if (source.table.find(name) == nullptr) {
      fail("{}: there is no column '{}' among {}; judgements need reference, chosen and other", source.name,
           name, join(source.table.names()));
    }
  }
  const auto [reference, chosen, other, participant, condition] = std::array{
      get_cells_of(source, "reference"), get_cells_of(source, "chosen"), get_cells_of(source, "other"),
      get_cells_of(source, "participant"), get_cells_of(source, "condition")};
  // Files that were appended to one another repeat their header.
  const auto is_header = [&](std::size_t row) {
    return reference[row].ends_with("reference") && chosen[row] == "chosen" && other[row] == "other";
  };
  std::set<std::string_view> participants;
  for (std::size_t row = 0; row < participant.size(); ++row) {
    if (!is_header(row)) participants.insert(participant[row]);
  }
  const bool is_pooled = !is_only_source && participants.size() == 1;
  const std::string unnamed =
      is_pooled ? kPooledCondition : std::filesystem::path(source.name).stem().string();

  std::map<std::string, ParticipantSessions> conditions;
  RepeatedTrialFilter filter(source);
  std::size_t repeat_count = 0;
  for (std::size_t row = 0; row < reference.size(); ++row) {
    if (is_header(row)) continue;
    if (chosen[row] == other[row]) {
      fail("{}: judgement {} has {} as both chosen and other; `other` is the option that was not chosen",
           source.name, row + 1, chosen[row]);
    }
    Answer answer{reference[row], chosen[row], other[row], participant.empty() ? "" : participant[row]};
    const std::string& condition_name = condition.empty() ? unnamed : condition[row];
    if (filter.is_repeat(row, condition_name, answer)) {
      ++repeat_count;
      continue;
    }
    ParticipantSession& session = conditions[condition_name][answer.participant];
    session.source = &source;
    session.answers.push_back(std::move(answer));
  }
  if (repeat_count > 0) {
    context.log_message(format_text("{}: left out {} that repeat a participant's trial", source.name,
                                    format_count(repeat_count, "row")));
  }
  return conditions;
}

/// A file that was downloaded or sent twice counts once.
void merge_sessions(const std::string& condition, ParticipantSessions& all, ParticipantSessions& more,
                    const Context& context) {
  all.merge(more);
  for (const auto& [participant, again] : more) {
    ParticipantSession& first = all.at(participant);
    if (first.answers == again.answers) continue;
    if (!participant.empty()) {
      fail("{} and {} hold different answers of participant {} in condition {}; remove one or rename them",
           first.source->name, again.source->name, participant, condition);
    }
    first.answers.insert(first.answers.end(), again.answers.begin(), again.answers.end());
    context.log_message(
        format_text("pooled {} with {} as condition {}", again.source->name, first.source->name, condition));
  }
}

/// Shorter first, so that numbers come in their own order.
bool numbers_in_order(const std::string& a, const std::string& b) {
  return std::pair(a.size(), std::string_view(a)) < std::pair(b.size(), std::string_view(b));
}

struct CheckRecord {
  double asked = 0;
  double failed = 0;
};
using CheckRecords = std::map<std::string, CheckRecord, decltype(&numbers_in_order)>;

CheckRecords count_checks(const std::map<std::string, ParticipantSessions>& conditions) {
  CheckRecords records(numbers_in_order);
  for (const auto& [condition, sessions] : conditions) {
    for (const auto& [participant, session] : sessions) {
      for (const Answer& answer : session.answers) {
        if (!answer.is_check()) continue;
        records[participant].asked += 1;
        records[participant].failed += answer.chosen != answer.reference ? 1 : 0;
      }
    }
  }
  return records;
}

/// Removes those who failed too many check questions, and returns Judgements::checks.
Table apply_checks(std::map<std::string, ParticipantSessions>& conditions, std::optional<int> max_failed,
                   const Context& context) {
  Texts participants;
  Texts failing;
  Numbers asked;
  Numbers failed;
  Numbers excluded;
  for (const auto& [participant, record] : count_checks(conditions)) {
    const bool is_excluded = max_failed && record.failed > *max_failed;
    if (is_excluded && participant.empty()) {
      fail("check questions were failed, but not by whom; add a `participant` column to leave anyone out");
    }
    for (auto& [name, sessions] : conditions) {
      if (is_excluded) sessions.erase(participant);
    }
    if (record.failed > 0) {
      failing.push_back(format_text("{} ({} of {})", participant.empty() ? "unnamed" : participant,
                                    record.failed, record.asked));
    }
    participants.push_back(participant);
    asked.push_back(record.asked);
    failed.push_back(record.failed);
    excluded.push_back(is_excluded ? 1 : 0);
  }
  if (const std::size_t count = failing.size(); count > 0) {
    constexpr std::size_t kListed = 10;
    failing.resize(std::min(count, kListed));
    context.log_message(format_text("{} failed check questions: {}{}; {}", format_count(count, "participant"),
                                    join(failing), count > kListed ? "..." : "",
                                    max_failed ? format_text("left out {}", std::ranges::count(excluded, 1))
                                               : "`max_failed_checks=` 0 leaves them out"));
  }
  Table table;
  table.add("participant", std::move(participants));
  table.add("checks", std::move(asked));
  table.add("failed", std::move(failed));
  table.add("excluded", std::move(excluded));
  return table;
}

Condition make_condition(const std::string& name, ParticipantSessions& sessions) {
  Condition condition{.name = name, .has_indices = true};
  std::unordered_map<std::string, std::uint32_t> positions;
  for (auto& [participant, session] : sessions) {
    std::erase_if(session.answers, std::mem_fn(&Answer::is_check));
    if (session.answers.empty()) continue;
    condition.participants.push_back(participant);
    condition.has_indices &= session.source->has_indices;
    for (const Answer& answer : session.answers) {
      for (const auto* level : {&answer.reference, &answer.chosen, &answer.other}) {
        if (positions.try_emplace(*level).second) condition.levels.push_back(*level);
      }
    }
  }
  if (positions.empty())
    fail("condition {} has no judgements besides check questions and those left out", name);
  std::ranges::sort(condition.levels, [&](const auto& a, const auto& b) {
    return condition.has_indices ? numbers_in_order(a, b) : a < b;
  });
  for (std::uint32_t index = 0; index < condition.levels.size(); ++index)
    positions[condition.levels[index]] = index;

  std::ranges::sort(condition.participants, numbers_in_order);
  for (std::uint32_t index = 0; index < condition.participants.size(); ++index) {
    for (const Answer& answer : sessions.at(condition.participants[index]).answers) {
      condition.judgements.push_back(
          {positions[answer.reference], positions[answer.chosen], positions[answer.other], index});
    }
  }
  if (condition.participants.front().empty()) {
    if (condition.participants.size() > 1) {
      fail("{}: it has no `participant` column, but other files of condition {} do; add one",
           sessions.at("").source->name, name);
    }
    condition.participants.clear();
  }
  return condition;
}

}  // namespace

Judgements collect_judgements(const std::vector<JudgementSource>& sources, const JudgementOptions& options,
                              const Context& context) {
  std::map<std::string, ParticipantSessions> conditions;
  for (const JudgementSource& source : sources) {
    for (auto& [name, sessions] : list_sessions(source, sources.size() == 1, context)) {
      merge_sessions(name, conditions[name], sessions, context);
    }
  }
  if (conditions.empty()) fail("there are no judgements; give rows of reference, chosen and other");

  Judgements result{.checks = apply_checks(conditions, options.max_failed_checks, context)};
  Texts names;
  for (auto& [name, sessions] : conditions) {
    names.push_back(name);
    if (options.condition.empty() || options.condition == name)
      result.conditions.push_back(make_condition(name, sessions));
  }
  if (result.conditions.empty()) fail_unknown("condition", options.condition, names);
  if (result.conditions.size() > 1) context.log_message(format_text("the conditions are {}", join(names)));
  return result;
}

Table find_rows_of_condition(const Table& table, const std::string& condition) {
  const Column* conditions = table.find("condition");
  if (conditions == nullptr) return table;
  std::vector<std::size_t> rows;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    if (conditions->text(row) == condition) rows.push_back(row);
  }
  return table.select_rows(rows);
}

}  // namespace levelscope
