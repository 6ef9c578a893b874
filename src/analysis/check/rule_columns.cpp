#include "analysis/check/rule_columns.hpp"

#include <algorithm>

#include "analysis/check/rule.hpp"
#include "analysis/sampling.hpp"
#include "levelscope/analysis/diff.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/game/game_rules.hpp"
#include "levelscope/games/defects.hpp"

namespace levelscope::checking {
namespace {

constexpr std::size_t kMaxListedDefects = 10;

constexpr const char* kMalformedVerdict = "malformed";

std::string list_defects(const LevelRef& ref, const std::string& name) {
  std::vector<std::string> locations;
  std::size_t unlisted = 0;
  for (const Defect& defect : find_defects(*ref.level, ref.game())) {
    if (defect.name != name && name != kDefectTotal) continue;
    if (locations.size() == kMaxListedDefects) {
      ++unlisted;
    } else if (defect.cell) {
      locations.push_back(
          format_text("{} at column {}, row {}", defect.name, defect.cell->column, defect.cell->row));
    } else {
      locations.push_back(defect.name);
    }
  }
  if (unlisted > 0) locations.push_back(format_text("and {} more", unlisted));
  return join(locations, "; ");
}

}  // namespace

ColumnCatalogue::ColumnCatalogue(const std::vector<GamePtr>& games, const MeasureOptions& options) {
  const auto add_table = [&](const Table& table, Source source, bool needs_reference) {
    for (const Column& column : table.columns()) {
      if (column.name != "set" && column.name != "level")
        add(column.name, {source, column.is_numeric(), needs_reference});
    }
  };
  add("verdict", {Source::outcome, false, false});
  for (const std::string_view verdict : kVerdictColumns)
    add(std::string(verdict), {Source::outcome, true, false});
  add("well_formed", {Source::outcome, true, false});
  add("regressions", {Source::outcome, true, true});
  add_table(play(Corpus{}), Source::play, false);
  const auto add_own = [&](const std::string& name) {
    if (std::ranges::contains(names_, name))
      fail("your column '{}' has the name of a column of `play`; rename it", name);
    add(name, {Source::own, true, false});
  };
  for (const Metric& metric : options.own_metrics) {
    if (metric.compute) add_own(metric.name);
  }
  for (const Column& column : options.joined.columns()) {
    const bool is_key = &column == options.joined.find("set") || &column == options.joined.find("level");
    if (column.is_meant_as_numbers() && !is_key && !column.name.empty()) add_own(column.name);
  }
  for (const Metric& metric : list_all_metrics(games)) add(metric.name, {Source::measure, true, false});
  for (const bool with_reference : {false, true}) {
    const Comparison nothing{.has_reference = with_reference};
    add_table(nothing.table(), Source::compare_sets, with_reference);
    add_table(nothing.make_levels_table({}), Source::compare_levels, with_reference);
  }
}

void ColumnCatalogue::add(const std::string& name, const Entry& entry) {
  if (std::ranges::count(names_, name) > 0) return;
  names_.push_back(name);
  entries_.push_back(entry);
}

const ColumnCatalogue::Entry& ColumnCatalogue::entry(const std::string& name) const {
  return entries_.at(std::ranges::find(names_, name) - names_.begin());
}

ColumnValues::ColumnValues(const std::vector<std::string>& columns,
                           const std::vector<std::string>& reference_columns,
                           const ColumnCatalogue& catalogue, const Corpus& corpus, const Corpus& reference,
                           EvaluationOptions options, const Context& context)
    : catalogue_(catalogue), options_(std::move(options)) {
  const auto has_source = [&](const std::vector<std::string>& names, Source source) {
    return std::ranges::contains(names, source,
                                 [&](const std::string& name) { return catalogue.source(name); });
  };
  const auto needs_verdicts = [&](const std::string& name) {
    return catalogue.source(name) == Source::play || name == "verdict" ||
           std::ranges::contains(kVerdictColumns, name);
  };
  const bool compares =
      has_source(columns, Source::compare_levels) || has_source(columns, Source::compare_sets);
  const bool has_regressions = std::ranges::contains(columns, "regressions");
  const bool plays = std::ranges::any_of(columns, needs_verdicts);
  const bool plays_reference = std::ranges::any_of(reference_columns, needs_verdicts);
  if (plays) {
    for (const GamePtr& game : plays_reference ? list_games(corpus, reference) : list_games(corpus))
      get_game_model(*game, options_.measure.play);
  }
  // Of the columns of `compare`, only the won shares and the choice of the axes depend on the solver.
  options_.compare.no_play =
      options_.compare.no_play || std::ranges::none_of(columns, [](const std::string& name) {
        return name.starts_with("won_") || name.starts_with("range_");
      });
  EvaluationScope scope =
      compares ? make_comparison_scope(options_, list_games(corpus, reference)) : EvaluationScope{};
  scope.solves_reference = scope.solves_levels || plays_reference || has_regressions;
  scope.keeps_play_table = plays || has_regressions;
  std::ranges::copy_if(columns, std::back_inserter(scope.metrics),
                       [&](const std::string& name) { return catalogue.source(name) == Source::measure; });

  static const Corpus kNoReference;
  const bool uses_reference = compares || has_regressions || !reference_columns.empty();
  evaluation_.emplace(corpus, uses_reference ? reference : kNoReference, options_, scope, context);
  add_outcomes(has_regressions);
  if (!compares) return;
  compared_sets_ = evaluation_->get_comparison().table(true);
  compared_levels_ = evaluation_->get_comparison().make_levels_table(corpus, reference);
}

void ColumnValues::add_outcomes(bool has_regressions) {
  Texts verdicts;
  for (const std::optional<Verdict>& verdict : evaluation_->verdicts)
    verdicts.emplace_back(verdict ? to_string(*verdict) : "");
  for (const EvaluatedSet& set : evaluation_->sets) {
    first_malformed_rows_.push_back(verdicts.size());
    for (const MalformedSample& sample : set.source->malformed_samples) {
      malformed_samples_.push_back(&sample);
      verdicts.emplace_back(kMalformedVerdict);
    }
  }
  for (const std::string_view name : kVerdictColumns)
    outcomes_.add(std::string(name), verdicts, [&](const std::string& verdict) { return verdict == name; });
  outcomes_.add("well_formed", verdicts,
                [](const std::string& verdict) { return verdict != kMalformedVerdict; });
  outcomes_.add("verdict", std::move(verdicts));
  if (!has_regressions) return;

  const Diff diff = compute_diff(*evaluation_);
  if (!diff.has_pairs()) {
    fail(
        "no level has the name of a level of the reference, so there can be no regressions; for sets that "
        "are not "
        "paired, require \"won not significantly worse\"");
  }
  evaluation_->get_context().log_message("against the reference: " + diff.format_totals());
  Numbers regressions(outcomes_.rows());
  for (const LevelChange& level : diff.changes) {
    if (level.change != Change::broken) continue;
    const LevelVersion& version = *level.new_version;
    const std::size_t row = version.index + (version.level != nullptr ? 0 : evaluation_->levels.size());
    regressions[row] = 1;
    old_statuses_[row] = level.old_version->status;
  }
  outcomes_.add("regressions", std::move(regressions));
}

const Column& ColumnValues::column(const std::string& name) const {
  const Table* const metrics = &evaluation_->table;
  const std::array<const Table*, 6> tables = {&outcomes_, &evaluation_->play_table, metrics,
                                              metrics,    &compared_levels_,        &compared_sets_};
  return tables[static_cast<int>(catalogue_.source(name))]->column(name);
}

std::vector<std::size_t> ColumnValues::list_rows(const std::string& name, std::size_t set) const {
  const EvaluatedSet& evaluated = evaluation_->sets[set];
  Rows rows = evaluated.list_rows();
  if (catalogue_.source(name) == Source::outcome)
    rows.append_range(list_row_range(first_malformed_rows_[set], evaluated.source->malformed_samples.size()));
  return rows;
}

const std::string& ColumnValues::get_level_name(std::size_t row) const {
  const std::vector<LevelRef>& levels = evaluation_->levels;
  return row < levels.size() ? levels[row].level->name : malformed_samples_[row - levels.size()]->name;
}

Numbers ColumnValues::get_reference_values(const std::string& name) const {
  Numbers values;
  for (std::size_t set = 0; set < evaluation_->sets.size(); ++set) {
    if (evaluation_->sets[set].is_reference)
      values.append_range(select_items(column(name).numbers(), list_rows(name, set)));
  }
  return values;
}

std::string ColumnValues::explain(const std::string& name, std::size_t row) const {
  switch (catalogue_.source(name)) {
    case Source::outcome:
    case Source::play: {
      const std::size_t level_count = evaluation_->levels.size();
      std::string text = outcomes_.column("verdict").text(row);
      if (text.empty()) text = list_defects(evaluation_->levels[row], kDefectTotal);
      const Table& played = evaluation_->play_table;
      const std::string reason = row >= level_count    ? malformed_samples_[row - level_count]->reason
                                 : row < played.rows() ? played.column("reason").text(row)
                                                       : "";
      if (!reason.empty()) text = reason.starts_with(text) ? reason : format_text("{}: {}", text, reason);
      const auto old_status = old_statuses_.find(row);
      return name == "regressions" && old_status != old_statuses_.end()
                 ? format_text("was {}, now {}", old_status->second, text)
                 : text;
    }
    case Source::measure:
      return list_defects(evaluation_->levels[row], name);
    case Source::own:
      return "";
    default:
      return describe_contribution("copying_levels", row).value_or("");
  }
}

std::optional<std::string> ColumnValues::describe_contribution(const std::string& name,
                                                               std::size_t row) const {
  const Comparison& comparison = evaluation_->get_comparison();
  const auto cell = [&](const char* column) { return compared_levels_.column(column).text(row); };
  if (name == "duplicates" && comparison.duplicates.exact[row] != row)
    return "repeats " + cell("duplicate_of");
  if (name.starts_with("near_duplicate") && comparison.duplicates.near[row] != row) {
    return "nearly repeats " + cell("near_duplicate_of");
  }
  if (name == "effective_level_count" && comparison.duplicates.variants[row] != row)
    return "is a variant of " + cell("variant_of");
  if (comparison.copying.empty()) return std::nullopt;
  const LevelCopying& copying = comparison.copying[row];
  const bool counts_substrings = name.starts_with("copying_");
  if (copying.is_exact && (counts_substrings || name == "exact_copies")) {
    return "is a copy of " + cell("nearest_reference");
  }
  const auto is_longest = [&](const SetComparison& set) { return set.longest_copy_row == row; };
  if ((counts_substrings && copying.is_copying) ||
      (name.starts_with("longest_copy") && std::ranges::any_of(comparison.sets, is_longest))) {
    const std::string_view symmetry = copying.substring.symmetry;
    return format_text("{} {}{}{}",
                       copying.source ? "is a near copy of"
                                      : format_text("copies a stretch of {} from", copying.substring.length),
                       cell("copy_source"), symmetry.empty() ? "" : ", ", symmetry);
  }
  return std::nullopt;
}

}  // namespace levelscope::checking
