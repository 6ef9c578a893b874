#include "levelscope/analysis/diff.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>

#include "levelscope/analysis/table_rows.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/games/defects.hpp"

namespace levelscope {
namespace {

constexpr std::array<std::string_view, 5> kChangeNames = {"broken", "fixed", "changed", "added", "removed"};

using NamedVersions = std::vector<std::pair<std::string, LevelVersion>>;

NamedVersions list_versions(const Corpus& corpus, const Texts& locations, bool uses_locations) {
  NamedVersions versions;
  std::size_t level_count = 0;
  std::size_t malformed_count = 0;
  for (std::size_t index = 0; index < corpus.sets.size(); ++index) {
    const LevelSet& set = corpus.sets[index];
    const std::string prefix = uses_locations && !locations[index].empty() ? locations[index] + "/" : "";
    for (const Level& level : set.levels)
      versions.emplace_back(prefix + level.name, LevelVersion{&set, &level, level_count++});
    for (const MalformedSample& sample : set.malformed_samples)
      versions.emplace_back(prefix + sample.name,
                            LevelVersion{&set, nullptr, malformed_count++, "malformed", sample.reason});
  }
  return versions;
}

/// The name that all samples have before their number, if there is one.
std::optional<std::string> find_common_stem(const NamedVersions& versions) {
  if (versions.empty()) return std::nullopt;
  const auto get_stem = [](const auto& version) { return version.first.substr(0, version.first.find('#')); };
  const std::string stem = get_stem(versions.front());
  const bool is_common =
      std::ranges::all_of(versions, [&](const auto& version) { return get_stem(version) == stem; });
  return is_common ? std::optional(stem) : std::nullopt;
}

/// A LevelChange for each name on either side, without the statuses of levels.
std::vector<LevelChange> pair_levels(const Corpus& old_levels, const Corpus& new_levels,
                                     const InputLayout& layout) {
  const bool uses_locations = old_levels.sets.size() > 1 || new_levels.sets.size() > 1;
  NamedVersions old_versions =
      list_versions(old_levels, list_locations(old_levels, layout.reference_locations), uses_locations);
  const NamedVersions new_versions =
      list_versions(new_levels, list_locations(new_levels, layout.locations), uses_locations);
  // Two files are versions of each other, whatever they are called.
  const auto old_stem = find_common_stem(old_versions);
  const auto new_stem = find_common_stem(new_versions);
  if (layout.has_single_files && old_stem && new_stem) {
    for (auto& [name, version] : old_versions) name.replace(0, old_stem->size(), *new_stem);
  }

  std::vector<LevelChange> pairs;
  std::unordered_map<std::string, std::size_t> indices;
  const auto add_versions = [&](const NamedVersions& versions,
                                std::optional<LevelVersion> LevelChange::* side) {
    for (const auto& [name, version] : versions) {
      const auto [entry, is_new] = indices.try_emplace(name, pairs.size());
      if (is_new) pairs.push_back({.name = name});
      if (pairs[entry->second].*side)
        fail("two levels are named '{}', so they cannot be paired by name", name);
      pairs[entry->second].*side = version;
    }
  };
  add_versions(new_versions, &LevelChange::new_version);
  add_versions(old_versions, &LevelChange::old_version);
  return pairs;
}

void count_changed_cells(LevelChange& pair) {
  if (!pair.old_version || !pair.new_version || !pair.old_version->level || !pair.new_version->level) return;
  const Level& old_level = *pair.old_version->level;
  const Level& new_level = *pair.new_version->level;
  const std::size_t overlap =
      1UZ * std::min(old_level.width, new_level.width) * std::min(old_level.height, new_level.height);
  pair.changed_cell_count =
      std::ranges::count(list_changed_cells(*pair.new_version, *pair.old_version), true) +
      old_level.cells.size() - overlap;
}

void set_status_from_defects(LevelVersion& version) {
  Texts names;
  for (const Defect& defect : find_defects(*version.level, *version.set->game)) {
    if (!std::ranges::contains(names, defect.name)) names.push_back(defect.name);
  }
  version.status = names.empty() ? "valid" : "defective";
  version.reason = join(names);
}

void set_status(const Evaluation& evaluation, std::size_t row, LevelVersion& version) {
  if (!evaluation.verdicts[row]) return set_status_from_defects(version);
  version.status = to_string(*evaluation.verdicts[row]);
  version.result = evaluation.results[row];
  if (version.result) version.reason = version.result->reason;
}

/// Classifies the pairs, and drops those that are unchanged.
Diff classify_pairs(std::vector<LevelChange> pairs) {
  Diff result;
  for (LevelChange& pair : pairs) {
    const auto& old_version = pair.old_version;
    const auto& new_version = pair.new_version;
    if (!old_version || !new_version) {
      pair.change = new_version ? Change::added : Change::removed;
    } else if (old_version->is_working() != new_version->is_working()) {
      pair.change = new_version->is_working() ? Change::fixed : Change::broken;
    } else if (old_version->status == new_version->status && !(pair.changed_cell_count > 0)) {
      ++result.unchanged_count;
      continue;
    }
    result.changes.push_back(std::move(pair));
  }
  std::ranges::stable_sort(result.changes, {}, &LevelChange::change);
  return result;
}

}  // namespace

std::string_view to_string(Change change) { return kChangeNames[static_cast<std::size_t>(change)]; }

std::vector<bool> list_changed_cells(const LevelVersion& level, const LevelVersion& other) {
  const Level& own = *level.level;
  const Level& theirs = *other.level;
  const auto list_tiles = [](const LevelVersion& version) {
    const Game& game = *version.set->game;
    Texts tiles;
    for (const Symbol& symbol : version.level->symbols) {
      const auto kind = game.find_kind(symbol);
      tiles.push_back(kind ? '\n' + game.kinds[*kind].name : symbol);
    }
    return tiles;
  };
  std::unordered_map<std::string, std::size_t> codes;
  const auto list_codes = [&](const LevelVersion& version) {
    std::vector<std::size_t> palette;
    for (const std::string& tile : list_tiles(version))
      palette.push_back(codes.try_emplace(tile, codes.size()).first->second);
    return palette;
  };
  const std::vector<std::size_t> own_codes = list_codes(level);
  const std::vector<std::size_t> their_codes = list_codes(other);
  std::vector<bool> is_changed(own.cells.size(), true);
  for (int row = std::max(own.height - theirs.height, 0); row < own.height; ++row) {
    for (int column = 0; column < std::min(own.width, theirs.width); ++column) {
      is_changed[own.index(column, row)] =
          own_codes[own.cells[own.index(column, row)]] !=
          their_codes[theirs.cells[theirs.index(column, row + theirs.height - own.height)]];
    }
  }
  return is_changed;
}

Diff compute_diff(const Evaluation& evaluation) {
  std::vector<LevelChange> pairs =
      pair_levels(evaluation.get_reference(), evaluation.get_corpus(), evaluation.get_options().layout);
  parallel_for(evaluation.get_context(), pairs.size(), [&](std::size_t index) {
    count_changed_cells(pairs[index]);
    if (auto& version = pairs[index].old_version; version && version->level)
      set_status(evaluation, evaluation.reference_rows[version->index], *version);
    if (auto& version = pairs[index].new_version; version && version->level)
      set_status(evaluation, version->index, *version);
  });
  return classify_pairs(std::move(pairs));
}

Diff diff(const Corpus& old_levels, const Corpus& new_levels, const EvaluationOptions& options,
          const Context& context) {
  std::vector<LevelChange> pairs = pair_levels(old_levels, new_levels, options.layout);
  parallel_for(context, pairs.size(), [&](std::size_t index) { count_changed_cells(pairs[index]); });
  const auto needs_solving = [&](const LevelChange& pair) {
    return pair.changed_cell_count != 0 || options.measure.play.external_model ||
           pair.old_version->set->game->source != pair.new_version->set->game->source ||
           pair.old_version->level->is_staggered != pair.new_version->level->is_staggered ||
           pair.old_version->level->padded_cells != pair.new_version->level->padded_cells;
  };
  // The levels to solve keep the names of their sets, by which an external model may look them up.
  Corpus selected;
  std::vector<LevelVersion*> versions;
  for (const auto side : {&LevelChange::old_version, &LevelChange::new_version}) {
    for (LevelChange& pair : pairs) {
      std::optional<LevelVersion>& version = pair.*side;
      if (!version || !version->level || !needs_solving(pair)) continue;
      if (versions.empty() || versions.back()->set != version->set)
        selected.sets.push_back({.name = version->set->name, .game = version->set->game});
      selected.sets.back().levels.push_back(*version->level);
      versions.push_back(&*version);
    }
  }
  // An empty set for each game lets the options be validated also where nothing differs.
  for (const GamePtr& game : list_games(old_levels, new_levels)) selected.sets.push_back({.game = game});
  const Corpus no_reference;
  const Evaluation evaluation(selected, no_reference, options, {.keeps_results = true}, context);
  for (std::size_t row = 0; row < versions.size(); ++row) set_status(evaluation, row, *versions[row]);
  Diff result = classify_pairs(std::move(pairs));
  if (!result.has_pairs()) context.log_message("no level has the same name on both sides");
  return result;
}

std::size_t Diff::count_changes(Change change) const {
  return std::ranges::count(changes, change, &LevelChange::change);
}

bool Diff::has_pairs() const {
  return unchanged_count > 0 || (!changes.empty() && changes.front().change < Change::added);
}

std::string Diff::format_totals() const {
  Texts parts;
  for (std::size_t index = 0; index < kChangeNames.size(); ++index) {
    if (const std::size_t count = count_changes(static_cast<Change>(index)); count > 0 || index == 0)
      parts.push_back(format_text("{} {}", format_thousands(count), kChangeNames[index]));
  }
  parts.push_back(format_text("{} unchanged", format_thousands(unchanged_count)));
  return join(parts);
}

Table Diff::table() const {
  TableRows rows({{"level", Texts()},
                  {"change", Texts()},
                  {"old_status", Texts()},
                  {"new_status", Texts()},
                  {"changed_cells"},
                  {"reason", Texts()}});
  for (const LevelChange& level : changes) {
    const auto get_status = [](const std::optional<LevelVersion>& version) {
      return version ? version->status : "";
    };
    const bool explains_old = level.change == Change::fixed || level.change == Change::removed;
    rows.add(level.name, std::string(to_string(level.change)), get_status(level.old_version),
             get_status(level.new_version), level.changed_cell_count,
             (explains_old ? level.old_version : level.new_version)->reason);
  }
  return std::move(rows).finish();
}

}  // namespace levelscope
