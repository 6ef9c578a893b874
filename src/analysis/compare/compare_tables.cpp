#include "analysis/sampling.hpp"
#include "levelscope/analysis/compare.hpp"

namespace levelscope {
namespace {

/// Adds an estimate's value and the ends of its interval.
template <typename Item>
void add_estimates(Table& table, const std::string& name, const std::vector<Item>& items,
                   Estimate Item::* estimate) {
  table.add(name, items, [&](const Item& item) { return (item.*estimate).value; });
  table.add(name + "_low", items, [&](const Item& item) { return (item.*estimate).low; });
  table.add(name + "_high", items, [&](const Item& item) { return (item.*estimate).high; });
}

double compute_share_of_set(std::size_t count, const SetComparison& set) {
  return static_cast<double>(count) / static_cast<double>(set.levels);
}

void add_reference_columns(const Comparison& comparison, Table& table) {
  using Set = SetComparison;
  const std::vector<Set>& sets = comparison.sets;
  const auto add_count = [&](const char* name, const auto& get_count) {
    table.add(name, sets,
              [&](const Set& set) { return set.is_compared ? std::invoke(get_count, set) : kMissing; });
  };
  const auto get_longest = [&](const Set& set) {
    return set.longest_copy_row ? comparison.copying[*set.longest_copy_row].substring : CommonSubstring{};
  };
  add_estimates(table, "energy_distance", sets, &Set::energy_distance);
  table.add("energy_distance_baseline", sets, &Set::energy_distance_baseline);
  table.add("energy_p", sets, &Set::energy_p);
  add_estimates(table, "pattern_kl", sets, &Set::pattern_kl);
  table.add("pattern_kl_baseline", sets, &Set::pattern_kl_baseline);
  table.add("pattern_kl_missing", sets, &Set::pattern_kl_missing);
  table.add("pattern_kl_invented", sets, &Set::pattern_kl_invented);
  add_estimates(table, "precision", sets, &Set::precision);
  add_estimates(table, "coverage", sets, &Set::coverage);
  add_estimates(table, "reference_distance", sets, &Set::reference_distance);
  add_count("exact_copies", &Set::exact_copies);
  add_count("copying_levels", &Set::copying_levels);
  add_count("copying_share", [](const Set& set) { return compute_share_of_set(set.copying_levels, set); });
  add_count("longest_copy", [&](const Set& set) { return get_longest(set).length; });
  add_count("longest_copy_span", [&](const Set& set) { return get_longest(set).span; });
  table.add("is_reference", sets, &Set::is_reference);
}

}  // namespace

Table Comparison::table(bool includes_reference) const {
  using Set = SetComparison;
  Table table;
  table.add("set", sets, &Set::name);
  table.add("levels", sets, &Set::levels);
  table.add("sample_size", sets, &Set::sample_size);
  table.add("malformed_samples", sets, &Set::malformed_count);
  add_estimates(table, "well_formed_share", sets, &Set::well_formed_share);
  add_estimates(table, "won_share", sets, &Set::won_share);
  add_estimates(table, "defect_share", sets, &Set::defect_share);
  add_estimates(table, "effective_level_count", sets, &Set::effective_level_count);
  add_estimates(table, "distinct_share", sets, &Set::distinct_share);
  add_estimates(table, "mean_distance", sets, &Set::mean_distance);
  add_estimates(table, "won_mean_distance", sets, &Set::won_mean_distance);
  add_estimates(table, "nearest_distance", sets, &Set::nearest_distance);
  add_estimates(table, "vendi", sets, &Set::vendi);
  table.add("duplicates", sets, &Set::duplicates);
  table.add("near_duplicates", sets, &Set::near_duplicates);
  table.add("near_duplicate_share", sets,
            [](const Set& set) { return compute_share_of_set(set.near_duplicates, set); });
  add_estimates(table, "range_coverage", sets, &Set::range_coverage);
  table.add("range_x", sets, [&](const Set&) { return axes.x; });
  table.add("range_y", sets, [&](const Set&) { return axes.y; });
  if (has_reference) add_reference_columns(*this, table);
  return includes_reference ? table
                            : table.select_rows(list_row_range(0, sets.size() - reference_only_set_count));
}

Table Comparison::make_shifts_table() const {
  std::vector<MetricShift> shifts;
  Texts set_names;
  for (const SetComparison& set : sets) {
    shifts.insert(shifts.end(), set.shifts.begin(), set.shifts.end());
    set_names.resize(shifts.size(), set.name);
  }
  Table table;
  table.add("set", std::move(set_names));
  table.add("metric", shifts, &MetricShift::metric);
  table.add("mean", shifts, &MetricShift::mean);
  table.add("reference_mean", shifts, &MetricShift::reference_mean);
  table.add("difference", shifts, [](const MetricShift& shift) { return shift.mean - shift.reference_mean; });
  add_estimates(table, "effect", shifts, &MetricShift::effect);
  table.add("direction", shifts, &MetricShift::get_direction);
  table.add("missing", shifts, &MetricShift::missing);
  table.add("p_adjusted", shifts, &MetricShift::p_adjusted);
  return table;
}

Table Comparison::make_levels_table(const Corpus& corpus, const Corpus& reference) const {
  Table table = make_level_table(corpus);
  const std::vector<LevelRef> levels = corpus.levels();
  const auto add_first_levels = [&](const char* name, const std::vector<std::size_t>& first_rows) {
    Texts names(levels.size());
    for (std::size_t row = 0; row < levels.size(); ++row) {
      if (first_rows.at(row) != row) names[row] = levels[first_rows[row]].level->name;
    }
    table.add(name, std::move(names));
  };
  add_first_levels("duplicate_of", duplicates.exact);
  add_first_levels("near_duplicate_of", duplicates.near);
  add_first_levels("variant_of", duplicates.variants);
  if (!has_reference) return table;

  const std::vector<LevelRef> sources = reference.levels();
  const auto make_position_getter = [](int CommonSubstring::* member) {
    return [member](const LevelCopying& level) {
      return level.substring.length > 0 ? level.substring.*member : kMissing;
    };
  };
  table.add("nearest_reference", copying,
            [&](const LevelCopying& level) { return sources.at(level.nearest.index).full_name(); });
  table.add("reference_similarity", copying,
            [](const LevelCopying& level) { return level.nearest.similarity; });
  table.add("copy_length", copying, [](const LevelCopying& level) { return level.substring.length; });
  table.add("copy_span", copying, [](const LevelCopying& level) { return level.substring.span; });
  table.add("copy_start", copying, make_position_getter(&CommonSubstring::start));
  table.add("copy_source", copying, [&](const LevelCopying& level) {
    return level.source || level.substring.length > 0 ? sources.at(level.substring.reference).full_name()
                                                      : std::string();
  });
  table.add("copy_source_start", copying, make_position_getter(&CommonSubstring::reference_start));
  table.add("copy_symmetry", copying, [](const LevelCopying& level) { return level.substring.symmetry; });
  table.add("near_copy", copying, [](const LevelCopying& level) { return level.source.has_value(); });
  return table;
}

}  // namespace levelscope
