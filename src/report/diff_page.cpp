// The data of web/src/diff; its types are in data.ts there.

#include <utility>

#include "levelscope/report/documents.hpp"
#include "levelscope/report/page.hpp"
#include "report/motion.hpp"
#include "report/packing.hpp"
#include "report/report_json.hpp"

namespace levelscope {
namespace {

/// Changes past this many cells of levels are listed without images.
constexpr std::size_t kMaxDiffCells = 40'000'000;

/// The lengths of alternating runs of unchanged and changed cells, row by row.
IntegerList make_changed_cell_list(const LevelVersion& version, const LevelVersion* other) {
  IntegerList list;
  if (other == nullptr || other->level == nullptr) return list;
  bool is_in_changed_run = false;
  std::int32_t length = 0;
  for (const bool is_changed : list_changed_cells(version, *other)) {
    if (is_changed != is_in_changed_run) list.add(std::exchange(length, 0));
    is_in_changed_run = is_changed;
    ++length;
  }
  list.add(length);
  return list;
}

}  // namespace

std::string make_diff_page(const Diff& diff, const Context& context) {
  std::vector<std::pair<const LevelVersion*, const LevelVersion*>> drawn;
  std::vector<LevelRef> levels;
  std::size_t cell_count = 0;
  Json changes = Json::array();
  for (const LevelChange& change : diff.changes) {
    const bool is_drawn = cell_count < kMaxDiffCells;
    const auto serialize_version = [&](const std::optional<LevelVersion>& version,
                                       const std::optional<LevelVersion>& other) {
      if (!version) return Json();
      Json json{{"status", version->status},
                {"reason", strip_absolute_directories(version->reason)},
                {"image", Json()}};
      if (version->level == nullptr || !is_drawn) return json;
      json["image"] = levels.size();
      levels.push_back({version->set, version->level});
      drawn.emplace_back(&*version, other ? &*other : nullptr);
      cell_count += version->level->cells.size();
      return json;
    };
    changes.push_back({{"name", change.name},
                       {"change", to_string(change.change)},
                       {"changedCellCount", change.changed_cell_count},
                       {"before", serialize_version(change.old_version, change.new_version)},
                       {"after", serialize_version(change.new_version, change.old_version)}});
  }
  const auto make_route = [&](std::size_t index) {
    const std::optional<CachedResult>& result = drawn[index].first->result;
    return result ? make_route_list(*result, levels[index].game()) : IntegerList();
  };
  const auto make_changed_cells = [&](std::size_t index) {
    return make_changed_cell_list(*drawn[index].first, drawn[index].second);
  };
  const Json data{{"totals", diff.format_totals()},
                  {"changes", changes},
                  {"levels", pack_levels(levels, context)},
                  {"routes", pack_lists(levels.size(), make_route, context)},
                  {"routeScale", CachedResult::kPositionScale},
                  {"changedCells", pack_lists(levels.size(), make_changed_cells, context)}};
  return make_page("diff", dump_json(data), {.title = diff.format_totals() + " · levelscope"});
}

}  // namespace levelscope
