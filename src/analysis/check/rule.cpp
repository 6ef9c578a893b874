#include "analysis/check/rule.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/game/game_rules.hpp"

namespace levelscope::checking {
namespace {

using Words = std::span<const std::string>;

constexpr std::string_view kSigns = "<>=!";
constexpr std::string_view kRuleExamples =
    R"(write a rule such as "99% won", "no broken_pipes" or "mean leniency >= 0.2")";
constexpr std::array<std::string_view, 6> kStatisticNames = {"mean", "median", "min", "max", "sum", "sd"};
/// Where one spelling begins another, the longer comes first.
constexpr std::array<std::pair<std::string_view, Relation>, 15> kRelationNames = {{
    {"=", Relation::equal},
    {"==", Relation::equal},
    {"is not", Relation::unequal},
    {"is", Relation::equal},
    {"!=", Relation::unequal},
    {"<", Relation::less},
    {"below", Relation::less},
    {"under", Relation::less},
    {"<=", Relation::at_most},
    {"at most", Relation::at_most},
    {">", Relation::greater},
    {"above", Relation::greater},
    {"over", Relation::greater},
    {">=", Relation::at_least},
    {"at least", Relation::at_least},
}};

constexpr auto kColumnAliases =
    std::to_array<std::pair<std::string_view, const char*>>({{"defects", kDefectTotal},
                                                             {"playable", "won"},
                                                             {"regression", "regressions"},
                                                             {"diversity", "mean_distance"}});

constexpr std::array<std::pair<std::string_view, Deviation>, 4> kDeviationNames = {
    {{"worse", Deviation::worse},
     {"lower", Deviation::lower},
     {"higher", Deviation::higher},
     {"different", Deviation::different}}};

/// Words in lower case. A run of signs is a word of its own, and brackets count as spaces.
std::vector<std::string> get_words(std::string_view text) {
  std::string spaced;
  bool in_signs = false;
  for (const char character : to_lower_case(text)) {
    const bool is_sign = kSigns.contains(character);
    if (is_sign != in_signs) spaced += ' ';
    in_signs = is_sign;
    if (character == '%') spaced.erase(spaced.find_last_not_of(' ') + 1);
    spaced += character == '(' || character == ')' || character == '\t' ? ' ' : character;
  }
  std::vector<std::string> words;
  for (const std::string_view word : split(spaced, ' ')) {
    if (!word.empty()) words.emplace_back(word);
  }
  return words;
}

std::string join_words(Words words, std::string_view separator) {
  return join({words.begin(), words.end()}, separator);
}

/// Drops the phrase from the front of the words, if it is there.
bool take_phrase(Words& words, std::string_view phrase) {
  const std::vector<std::string_view> parts = split(phrase, ' ');
  if (words.size() < parts.size() || !std::ranges::equal(parts, words.first(parts.size()))) return false;
  words = words.subspan(parts.size());
  return true;
}

std::optional<Relation> take_relation(Words& words) {
  for (const auto& [name, relation] : kRelationNames) {
    if (take_phrase(words, name)) return relation;
  }
  return std::nullopt;
}

std::optional<double> parse_finite_number(std::string_view text) {
  const auto number = parse_number(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<double> parse_percentage(std::string_view text) {
  return text.ends_with('%') ? parse_finite_number(text.substr(0, text.size() - 1)) : std::nullopt;
}

class RuleParser {
 public:
  RuleParser(std::string_view text, const std::vector<std::string>& columns)
      : rule_{.text = std::string(text)},
        columns_(columns),
        all_words_(get_words(text)),
        words_(all_words_) {}

  Rule parse() {
    if (read_test()) return rule_;
    const bool has_quantifier = read_quantifier();
    const Words rest = words_;
    std::optional<Relation> relation;
    std::size_t name_length = 0;
    for (; !words_.empty() && !(relation = take_relation(words_)); words_ = words_.subspan(1)) ++name_length;
    read_column(rest.first(name_length), has_quantifier);

    if (relation) {
      rule_.relation = *relation;
      read_limit();
    } else if (has_quantifier || (!rule_.statistic && (std::ranges::contains(kVerdictColumns, rule_.column) ||
                                                       rule_.column == "well_formed"))) {
      rule_.limit = 0;
    } else {
      rule_.reject(
          format_text(R"(it compares {0} with nothing; write "no {0}" or "{0} >= 1", and put a rule )"
                      "with < or > in quotes, or the shell takes it for a file",
                      rule_.column));
    }
    // "99% won" asks for at least so many, but "10% unwinnable" surely for at most.
    const bool names_a_state = !relation || rule_.column == "verdict";
    if (share_is_bare_ && names_a_state && rule_.column != "won" && rule_.column != "well_formed" &&
        rule_.word != "won") {
      rule_.reject(R"(begin it with "at most" or "at least")");
    }
    return rule_;
  }

 private:
  /// "[mean] COLUMN [is] not significantly worse [than [the] reference]". Without a column, that is `won`.
  bool read_test() {
    constexpr std::array<std::string_view, 2> kPhrase = {"not", "significantly"};
    const auto phrase = std::ranges::search(words_, kPhrase);
    if (phrase.empty()) return false;
    Words name(words_.begin(), phrase.begin());
    Words rest(phrase.end(), words_.end());
    for (const auto& [word, deviation] : kDeviationNames) {
      if (!rule_.deviation && take_phrase(rest, word)) rule_.deviation = deviation;
    }
    for (const char* word : {"than", "from", "the", "reference"}) take_phrase(rest, word);
    if (!rule_.deviation || !rest.empty())
      rule_.reject(R"(end it in "not significantly worse", "lower", "higher" or "different")");
    if (!name.empty() && name.back() == "is") name = name.first(name.size() - 1);
    rule_.column = "won";
    if (!name.empty()) read_column(name, false);
    if (rule_.statistic.value_or(Statistic::mean) != Statistic::mean)
      rule_.reject("only a mean can be tested");
    rule_.statistic.reset();
    return true;
  }

  bool read_quantifier() {
    if (take_phrase(words_, "all")) return true;
    if (take_phrase(words_, "no") || take_phrase(words_, "none")) return rule_.negated = true;
    Words after = words_;
    const Relation bound = take_relation(after).value_or(Relation::at_least);
    const auto percent = after.empty() ? std::nullopt : parse_percentage(after.front());
    if (!percent) return false;
    if (*percent < 0 || *percent > 100) rule_.reject("a share of levels lies between 0% and 100%");
    if (bound == Relation::equal || bound == Relation::unequal) {
      rule_.reject(R"(give the share as "at least" or "at most")");
    }
    // "At least 0%" would hold for any set, so a bare 0% can only mean none.
    const bool is_bare = after.size() == words_.size();
    const bool means_none = is_bare && *percent == 0;
    share_is_bare_ = is_bare && !means_none;
    rule_.names_share = true;
    rule_.negated = means_none || bound == Relation::less || bound == Relation::at_most;
    rule_.strictly_more = bound == Relation::less || bound == Relation::greater;
    rule_.percent = rule_.negated ? 100 - *percent : *percent;
    words_ = after.subspan(1);
    take_phrase(words_, "of levels");
    return true;
  }

  /// The column as it is spelled in `columns_`, if it is there.
  [[nodiscard]] std::string get_name(Words words) const {
    std::string name = join_words(words, "_");
    const auto get_key = [](const std::string& column) { return join_words(get_words(column), "_"); };
    if (const auto column = std::ranges::find(columns_, name, get_key); column != columns_.end())
      return *column;
    std::ranges::replace(name, '-', '_');
    const auto* alias =
        std::ranges::find(kColumnAliases, name, &std::pair<std::string_view, const char*>::first);
    return alias == kColumnAliases.end() ? name : alias->second;
  }

  void read_column(Words name, bool has_quantifier) {
    const auto is_column = [&](Words words) { return std::ranges::count(columns_, get_name(words)) > 0; };
    if (name.empty()) rule_.reject(format_text("it names no column; {}", kRuleExamples));
    const auto* statistic = std::ranges::find(kStatisticNames, name.front());
    if (statistic != kStatisticNames.end() && name.size() > 1 && !is_column(name)) {
      if (has_quantifier) rule_.reject("it asks for a share of levels and for a statistic; choose one");
      rule_.statistic = static_cast<Statistic>(statistic - kStatisticNames.begin());
      name = name.subspan(1);
    }
    rule_.column = get_name(name);
    if (is_column(name)) return;
    if (parse_finite_number(name.front()) || rule_.column.find_first_of(kSigns) != std::string::npos) {
      rule_.reject(format_text("it cannot be read; {}", kRuleExamples));
    }
    try {
      fail_unknown("column", rule_.column, columns_);
    } catch (const Error& error) {
      rule_.reject(error.what());
    }
  }

  void read_limit() {
    if (words_.empty()) rule_.reject("a value is missing at its end");
    rule_.word = join_words(words_, " ");
    if (rule_.column == "obstacle") std::ranges::replace(rule_.word, '_', ' ');
    const std::string compact = join_words(words_, "");
    constexpr std::string_view kReference = "reference";
    if (compact.starts_with(kReference)) {
      read_reference(std::string_view(compact).substr(kReference.size()));
    } else if (const auto percent = parse_percentage(rule_.word)) {
      rule_.limit = *percent / 100;
    } else {
      rule_.limit = parse_finite_number(rule_.word);
    }
  }

  void read_reference(std::string_view offset) {
    if (!rule_.statistic)
      rule_.reject(R"(only a statistic compares with the reference: "mean won >= reference")");
    rule_.reference = Rule::FromReference{};
    if (offset.empty()) return;
    const auto percent = parse_percentage(offset.substr(1));
    const auto amount = parse_finite_number(offset.substr(1));
    if ((offset[0] != '+' && offset[0] != '-') || (!percent && !amount)) {
      rule_.reject(R"(after "reference" comes + or - and a number or a percentage)");
    }
    const double sign = offset[0] == '-' ? -1 : 1;
    rule_.reference = {.amount = sign * amount.value_or(0), .share = sign * percent.value_or(0) / 100};
  }

  Rule rule_;
  const std::vector<std::string>& columns_;
  std::vector<std::string> all_words_;
  Words words_;                 ///< Those not yet read.
  bool share_is_bare_ = false;  ///< It says neither "at least" nor "at most".
};

}  // namespace

bool holds(double value, Relation relation, double limit) {
  switch (relation) {
    case Relation::equal:
      return value == limit;
    case Relation::unequal:
      return value != limit;
    case Relation::less:
      return value < limit;
    case Relation::at_most:
      return value <= limit;
    case Relation::greater:
      return value > limit;
    case Relation::at_least:
      return value >= limit;
  }
  return false;
}

void Rule::reject(std::string_view cause) const { fail("the rule \"{}\": {}", text, cause); }

std::vector<Rule> parse_rules(const std::vector<std::string>& texts,
                              const std::vector<std::string>& columns) {
  std::vector<Rule> rules;
  for (const std::string& text : texts) {
    for (const std::string_view part : split(text, ',')) {
      if (!trim(part).empty()) rules.push_back(RuleParser(trim(part), columns).parse());
    }
  }
  if (rules.empty()) fail("there is no rule to check; {}", kRuleExamples);
  return rules;
}

}  // namespace levelscope::checking
