#include "levelscope/analysis/evaluation.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <unordered_map>

#include "analysis/compare/comparer.hpp"
#include "analysis/compare/samples.hpp"
#include "analysis/run_similarity.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/games/play.hpp"
#include "levelscope/metrics/join.hpp"
#include "levelscope/similarity/gameplay.hpp"

namespace levelscope {
namespace {

/// The cells of the levels that a page stores: those of 12,500 Mario levels.
constexpr std::size_t kMaxDrawnCells = 40'000'000;
/// The rows of all resamples together, which bounds their time, and the range of their number.
constexpr std::size_t kResampledRows = 200'000;
constexpr std::size_t kMinResamples = 20;
constexpr std::size_t kMaxResamples = 100;

bool has_same_symbols(const Level& a, const Level& b) {
  const auto is_same_symbol = [&](std::uint16_t left, std::uint16_t right) {
    return a.symbols[left] == b.symbols[right];
  };
  return a.width == b.width && a.is_staggered == b.is_staggered && a.padded_cells == b.padded_cells &&
         ((a.symbols == b.symbols && a.cells == b.cells) ||
          std::ranges::equal(a.cells, b.cells, is_same_symbol));
}

bool is_same_set(const LevelSet& a, const LevelSet& b) {
  return a.name == b.name && a.game->name == b.game->name && a.game->source == b.game->source &&
         std::ranges::equal(a.malformed_samples, b.malformed_samples, {}, &MalformedSample::name,
                            &MalformedSample::name) &&
         std::ranges::equal(a.levels, b.levels, [](const Level& left, const Level& right) {
           return left.name == right.name && has_same_symbols(left, right);
         });
}

/// Evaluation::measured_rows. Metrics may read symbols, so levels of equal kinds are told apart by those.
Rows list_measured_rows(const std::vector<LevelRef>& levels, const Context& context) {
  constexpr std::size_t kMaxSpellings = 16;
  Rows rows = find_first_identical(levels, context);
  std::unordered_map<std::size_t, Rows> spellings;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (rows[row] == row) continue;
    Rows& known = spellings.try_emplace(rows[row], Rows{rows[row]}).first->second;
    const auto same = std::ranges::find_if(known, [&](std::size_t other) {
      return levels[other].set->game == levels[row].set->game &&
             has_same_symbols(*levels[other].level, *levels[row].level);
    });
    rows[row] = same == known.end() ? row : *same;
    if (rows[row] == row && known.size() < kMaxSpellings) known.push_back(row);
  }
  return rows;
}

/// The metrics, with the named ones giving a missing value.
std::vector<Metric> skip_metrics(std::vector<Metric> metrics, const Texts& names) {
  for (Metric& metric : metrics) {
    if (std::ranges::contains(names, metric.name)) metric.compute = [](MetricContext&) { return kMissing; };
  }
  return metrics;
}

/// The exact diameter takes dozens of searches of the whole level: on a cave of 4,096 x 4,096, ten times as
/// long as all else together. As a default it is missing for such levels.
void limit_default_diameter(std::vector<Metric>& metrics, const EvaluationScope& scope,
                            const std::vector<LevelRef>& levels, const Context& context) {
  constexpr std::string_view kName = "longest_shortest_path";
  constexpr std::size_t kMaxCellCount = 2'000'000;
  const auto metric = std::ranges::find(metrics, kName, &Metric::name);
  const auto named = scope.metrics | std::views::drop(scope.default_metric_count);
  if (metric == metrics.end() || scope.default_metric_count == 0 || std::ranges::contains(named, kName))
    return;
  const auto is_too_large = [](const Level& level) { return level.cells.size() > kMaxCellCount; };
  if (std::ranges::none_of(levels, [&](const LevelRef& level) { return is_too_large(*level.level); })) return;
  metric->compute = [is_too_large, compute = metric->compute](MetricContext& metric_context) {
    return is_too_large(metric_context.level()) ? kMissing : compute(metric_context);
  };
  context.log_message(format_text("{} is empty for levels of over {} cells, unless the metrics name it",
                                  kName, format_thousands(kMaxCellCount)));
}

}  // namespace

std::vector<GamePtr> list_games(const Corpus& corpus, const Corpus& reference) {
  std::vector<GamePtr> games = list_games(corpus);
  for (const GamePtr& game : list_games(reference)) {
    if (!std::ranges::contains(games, game)) games.push_back(game);
  }
  return games;
}

bool is_own_metric(const MeasureOptions& options, const std::string& name) {
  return std::ranges::contains(options.own_metrics, name, &Metric::name) ||
         options.joined.find(name) != nullptr;
}

EvaluationScope make_comparison_scope(const EvaluationOptions& options, const std::vector<GamePtr>& games) {
  const MeasureOptions& measure = options.measure;
  const auto is_playable = [&](const GamePtr& game) { return can_play(*game, measure.play); };
  EvaluationScope scope{.solves_levels = !options.compare.no_play && std::ranges::any_of(games, is_playable)};
  Texts requested = measure.metrics;
  std::erase_if(requested, [&](const std::string& name) { return is_own_metric(measure, name); });
  if (!requested.empty() || measure.metrics.empty()) {
    for (const Metric& metric : select_metrics(requested, games, measure.play)) {
      if (scope.solves_levels || !requested.empty() || metric.category == MetricCategory::structure)
        scope.metrics.push_back(metric.name);
    }
    if (requested.empty()) scope.default_metric_count = scope.metrics.size();
  }
  scope.keeps_results = scope.solves_levels && is_gameplay(options.compare.similarity);
  if (scope.solves_levels && std::ranges::none_of(scope.metrics, is_default_fitness))
    scope.metrics.emplace_back("playability");
  for (const std::string& axis : {options.compare.x, options.compare.y}) {
    if (!axis.empty() && !is_own_metric(measure, axis))
      scope.metrics.push_back(select_metrics({axis}, games, measure.play).front().name);
  }
  return scope;
}

Comparison compare(const Corpus& corpus, const Corpus& reference, const EvaluationOptions& options,
                   const Context& context) {
  constexpr std::size_t kMinSlowLevelCount = 20'000;
  const EvaluationScope scope = make_comparison_scope(options, list_games(corpus, reference));
  if (scope.solves_levels && corpus.size() >= kMinSlowLevelCount) {
    context.log_message(
        format_text("solving {}, which `no_play=` skips", format_count(corpus.size(), "level")));
  }
  return Evaluation(corpus, reference, options, scope, context).get_comparison();
}

std::vector<std::size_t> EvaluatedSet::list_rows() const { return list_row_range(first_row, size()); }

Evaluation::Evaluation(const Corpus& corpus, const Corpus& reference, const EvaluationOptions& options,
                       const EvaluationScope& scope, const Context& context)
    : corpus_(corpus),
      reference_(reference),
      options_(options),
      context_(context),
      solves_levels_(scope.solves_levels || scope.keeps_results || scope.keeps_play_table) {
  validate_compare_options(options.compare);
  if (options.compare.bounds == BoundsSource::reference && reference.size() == 0)
    fail("`bounds=` is 'reference', but there is no reference; give one with `reference=`");
  gather_sets();
  measure_levels(scope);
}

void Evaluation::gather_sets() {
  const auto add_set = [&](const LevelSet& set, const LevelSet& input) {
    sets.push_back({&set, &input, levels.size()});
    for (const Level& level : set.levels) levels.push_back({&set, &level});
  };
  const auto is_taken = [&](const std::string& name) {
    return std::ranges::contains(sets, name, &EvaluatedSet::name);
  };
  for (const LevelSet& set : corpus_.sets) add_set(set, set);
  for (const LevelSet& set : reference_.sets) {
    const auto same =
        std::ranges::find_if(corpus_.sets, [&](const LevelSet& own) { return is_same_set(own, set); });
    if (same == corpus_.sets.end() && is_taken(set.name)) {
      LevelSet& copy = renamed_sets_.emplace_back(set);
      while (is_taken(copy.name)) copy.name += " (reference)";
      add_set(copy, set);
    } else if (same == corpus_.sets.end()) {
      add_set(set, set);
    }
    EvaluatedSet& evaluated = same == corpus_.sets.end() ? sets.back() : sets[same - corpus_.sets.begin()];
    evaluated.is_reference = true;
    reference_rows.append_range(evaluated.list_rows());
  }
}

void Evaluation::measure_levels(const EvaluationScope& scope) {
  const MeasureOptions& options = options_.measure;
  const std::vector<GamePtr> games = list_games(corpus_, reference_);
  validate_play_options(options.play, games);
  if (options.play.external_model)
    context_.log_message("verdicts come from the " + options.play.external_model->get_info().source);
  if (!scope.metrics.empty()) metrics = select_metrics(scope.metrics, games, options.play);
  limit_default_diameter(metrics, scope, levels, context_);
  append_own_metrics(metrics, options.own_metrics);
  const std::vector<Column> joined =
      levels.empty() ? std::vector<Column>() : join_columns(options.joined, levels, metrics, context_);

  // The options may name columns, so they are tried on a table without rows.
  Table header;
  for (const Metric& metric : metrics) header.add(metric.name, Numbers{});
  for (const Column& column : joined) header.add(column.name, Numbers{});
  for (const std::string& name : options_.pairs.columns) static_cast<void>(header.column(name));
  find_fitness_column(header, options_.pairs);

  compute_columns(scope);
  for (const Column& column : joined) {
    const auto described = std::ranges::find(options.own_metrics, column.name, &Metric::name);
    metrics.push_back(described == options.own_metrics.end() ? Metric{.name = column.name} : *described);
    table.add(column);
  }
  for (const Metric& metric : metrics) {
    const Numbers& column = get_values(metric);
    const auto infinite = std::ranges::find_if(column, [](double value) { return std::isinf(value); });
    if (infinite != column.end()) {
      fail("'{}' is infinite for {}; leave a value that does not exist empty", metric.name,
           levels[infinite - column.begin()].full_name());
    }
  }
}

void Evaluation::compute_columns(const EvaluationScope& scope) {
  const MeasureOptions& options = options_.measure;
  // An external model, like the caller's own metrics, may look a level up by its name.
  measured_rows =
      options.play.external_model ? list_row_range(0, levels.size()) : list_measured_rows(levels, context_);
  std::vector<Metric> own_metrics;
  append_own_metrics(own_metrics, options.own_metrics);
  const std::vector<Metric> reference_metrics = skip_metrics(metrics, scope.corpus_only_metrics);
  const std::vector<Metric> unsampled_metrics = skip_metrics(metrics, {scope.sampled_metric});
  std::vector<bool> is_sampled(levels.size());
  std::vector<bool> is_measured_for_sample(levels.size());
  for (const EvaluatedSet& set : sets) {
    for (const std::size_t row :
         levelscope::sample_rows(set.first_row, set.size(), scope.sample_size, context_.seed))
      is_sampled[row] = is_measured_for_sample[measured_rows[row]] = true;
  }
  const std::size_t corpus_size = corpus_.size();
  const std::size_t solved_row_count = !solves_levels_          ? 0
                                       : scope.solves_reference ? levels.size()
                                                                : corpus_size;

  std::vector<Numbers> columns(metrics.size(), Numbers(levels.size()));
  verdicts.resize(levels.size());
  results.resize(levels.size());
  ResultColumns play_columns(scope.keeps_play_table ? levels.size() : 0);
  const auto measure_row = [&](std::size_t row) {
    const bool is_first = measured_rows[row] == row;
    if (!is_first && own_metrics.empty()) return;
    const LevelRef& level = levels[row];
    MetricContext metric_context(*level.level, level.game(), options.play, {context_.seed, level.set->name});
    const std::vector<Metric>& corpus_metrics = is_measured_for_sample[row] ? metrics : unsampled_metrics;
    const std::vector<Metric>& first_metrics = row < corpus_size ? corpus_metrics : reference_metrics;
    const Numbers values = measure(metric_context, is_first ? first_metrics : own_metrics);
    for (std::size_t index = 0; index < values.size(); ++index)
      columns[columns.size() - values.size() + index][row] = values[index];
    if (!is_first || row >= solved_row_count || metric_context.get_model() == nullptr) return;
    const SolveResult& result = metric_context.get_solve_result();
    verdicts[row] = result.verdict;
    if (scope.keeps_results) results[row].emplace(result);
    if (scope.keeps_play_table) play_columns.set_row(row, *level.level, *metric_context.get_model(), result);
  };
  parallel_for(context_, levels.size(), measure_row, "Measuring");

  for (std::size_t row = 0; row < levels.size(); ++row) {
    const std::size_t first = measured_rows[row];
    if (first == row) continue;
    for (Numbers& column : std::span(columns).first(columns.size() - own_metrics.size()))
      column[row] = column[first];
    verdicts[row] = verdicts[first];
    results[row] = results[first];
  }
  std::move(play_columns).move_into(play_table);
  if (scope.keeps_play_table) play_table = play_table.select_rows(measured_rows);
  table.add("set", levels, [](const LevelRef& level) { return level.set->name; });
  table.add("level", levels, [](const LevelRef& level) { return level.level->name; });
  for (std::size_t index = 0; index < metrics.size(); ++index) {
    for (std::size_t row = 0; row < levels.size() && metrics[index].name == scope.sampled_metric; ++row) {
      if (!is_sampled[row]) columns[index][row] = kMissing;
    }
    table.add(metrics[index].name, std::move(columns[index]));
  }
}

std::vector<std::size_t> Evaluation::sample_rows(std::size_t count) const {
  return draw_balanced_sample(Rows(std::from_range, sets | std::views::transform(&EvaluatedSet::size)), count,
                              context_.seed);
}

const GameModel* Evaluation::find_model(const LevelSet& set) const {
  return find_game_model(*set.game, options_.measure.play);
}

bool Evaluation::is_solved(const EvaluatedSet& set) const {
  return set.size() > 0 ? verdicts[set.first_row].has_value()
                        : solves_levels_ && find_model(*set.source) != nullptr;
}

Summary Evaluation::summarize_metric(const Metric& metric, const EvaluatedSet& set) const {
  return summarize(set.get_part(get_values(metric)));
}

RangeAxis Evaluation::compute_axis(const std::string& metric) const {
  const CompareOptions& options = options_.compare;
  const Column& column = table.column(metric);
  for (const auto& [name, bounds] :
       {std::tie(options.x, options.x_range), std::tie(options.y, options.y_range)}) {
    if (bounds && table.find(name) == &column) return {bounds->min, bounds->max, options_.pairs.bins};
  }
  return compute_range_axis(options.bounds == BoundsSource::reference
                                ? select_items(column.numbers(), reference_rows)
                                : column.numbers(),
                            options_.pairs.bins, options_.pairs.grid);
}

std::size_t Evaluation::count_verdicts(const EvaluatedSet& set, Verdict verdict) const {
  return std::ranges::count(set.get_part(verdicts), verdict);
}

std::vector<std::size_t> Evaluation::list_independent_units(std::span<const std::size_t> rows) const {
  if (!options_.layout.has_windows) return list_row_range(0, rows.size());
  std::map<std::pair<const LevelSet*, std::string_view>, std::size_t> numbers;
  Rows units;
  for (const std::size_t row : rows) {
    const std::pair key(levels[row].set, strip_level_number(levels[row].level->name));
    units.push_back(numbers.try_emplace(key, numbers.size()).first->second);
  }
  return units;
}

double Evaluation::compute_independent_share(std::span<const std::size_t> rows) const {
  return rows.empty() ? 1 : (std::ranges::max(list_independent_units(rows)) + 1.0) / rows.size();
}

Table Evaluation::select_compared_columns() const {
  Table columns;
  for (const std::string& name : list_compared_metrics(*this)) columns.add(table.column(name));
  return columns;
}

const PairRanking& Evaluation::get_ranking() const {
  if (!ranking_)
    ranking_ = rank_pairs(select_compared_columns(), options_.pairs, {.threads = context_.threads});
  return *ranking_;
}

const RankingStability& Evaluation::get_stability() const {
  if (stability_) return *stability_;
  if (get_ranking().pairs.size() < 2) return stability_.emplace();
  const auto count =
      static_cast<int>(std::clamp(kResampledRows / levels.size(), kMinResamples, kMaxResamples));
  return stability_.emplace(
      count, compute_default_pair_stability(table, get_ranking(), options_.pairs, count, context_));
}

const GridAxes& Evaluation::get_axes() const {
  if (axes_) return *axes_;
  const CompareOptions& options = options_.compare;
  GridAxes axes;
  if (!options.x.empty()) {
    axes = {table.column(options.x).name, table.column(options.y).name};
  } else {
    const PairRanking ranking = options.bounds == BoundsSource::all
                                    ? get_ranking()
                                    : rank_pairs(select_compared_columns().select_rows(reference_rows),
                                                 options_.pairs, {.threads = context_.threads});
    if (ranking.pairs.empty()) return axes_.emplace();
    axes = {ranking.pairs[ranking.default_pair].x, ranking.pairs[ranking.default_pair].y};
  }
  return axes_.emplace(axes.x, axes.y, compute_axis(axes.x), compute_axis(axes.y));
}

const std::vector<GridAxes>& Evaluation::get_resampled_axes() const {
  constexpr int kResampleCount = 12;
  if (resampled_axes_) return *resampled_axes_;
  std::vector<GridAxes> axes;
  if (options_.compare.x.empty() && !get_axes().x.empty()) {
    const Rows rows =
        options_.compare.bounds == BoundsSource::all ? list_row_range(0, levels.size()) : reference_rows;
    const Table sample = table.select_rows(
        select_items(rows, levelscope::sample_rows(0, rows.size(), kPoolSize, context_.seed)));
    for (const RankedPair& pair :
         list_resampled_default_pairs(sample, get_ranking(), options_.pairs, kResampleCount, context_)) {
      if (!pair.x.empty()) axes.push_back({pair.x, pair.y, compute_axis(pair.x), compute_axis(pair.y)});
    }
  }
  return resampled_axes_.emplace(std::move(axes));
}

const ComparedSamples& Evaluation::get_samples() const {
  if (!samples_) samples_ = std::make_shared<const ComparedSamples>(draw_compared_samples(*this));
  return *samples_;
}

const Comparison& Evaluation::get_comparison() const {
  if (!comparison_) comparison_ = compare_sets(*this);
  return *comparison_;
}

const SimilarityMap& Evaluation::get_map() const {
  if (map_) return *map_;
  std::size_t cell_count = 0;
  for (const LevelRef& level : levels) cell_count += level.level->cells.size();
  const std::size_t max_count =
      std::min<std::size_t>(options_.max_drawn, kMaxDrawnCells * levels.size() / cell_count);
  const Rows rows = sample_rows(std::max(max_count, 1UZ));
  std::vector<LevelRef> inputs;
  Rows set_sizes;
  auto row = rows.begin();
  for (const EvaluatedSet& set : sets) {
    const auto end = std::lower_bound(row, rows.end(), set.first_row + set.size());
    set_sizes.push_back(end - row);
    for (; row != end; ++row) inputs.push_back({set.input, &set.input->levels[*row - set.first_row]});
  }
  return map_.emplace(
      map_levels(inputs, set_sizes, {.similarity = make_run_similarity(*this), .rows = rows}, context_));
}

}  // namespace levelscope
