// The image of many levels.

#include <algorithm>
#include <cmath>

#include "levelscope/core/error.hpp"
#include "levelscope/core/parallel.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/games/defects.hpp"
#include "levelscope/render/render.hpp"
#include "render/canvas.hpp"
#include "render/tiles.hpp"

namespace levelscope {
namespace {

constexpr int kUsualTileSize = 16;
/// The default tile size shrinks to keep the levels within this.
constexpr double kUsualMaxPixels = 40e6;
constexpr int kSheetGap = 12;
constexpr int kCaptionHeight = 2 * canvas::kLineHeight;
constexpr int kMinPanelWidth = 24 * canvas::kCharacterWidth;

/// A level's place on the sheet: its name, a line about it, and its image below them.
struct Panel {
  std::int64_t left = 0;
  std::int64_t top = 0;
  std::int64_t width = 0;
};

std::vector<LevelRef> list_levels_to_draw(const Corpus& corpus, std::size_t limit, const Context& context) {
  std::vector<LevelRef> all = corpus.levels();
  if (all.empty() || limit == 0) fail("there is no level to draw");
  if (all.size() <= limit) return all;
  context.log_message(format_text("Drawing {} of {}, evenly spaced; raise the limit for more.", limit,
                                  format_count(all.size(), "level")));
  std::vector<LevelRef> chosen(limit);
  for (std::size_t i = 0; i < limit; ++i) chosen[i] = all[i * all.size() / limit];
  return chosen;
}

double total_cells(const std::vector<LevelRef>& levels) {
  double cells = 0;
  for (const LevelRef& ref : levels) cells += static_cast<double>(ref.level->cells.size());
  return cells;
}

/// Fills rows from the left, to make a sheet about half as wide again as it is high.
Image lay_out(const std::vector<LevelRef>& levels, std::int64_t tile_size, std::vector<Panel>& panels) {
  double area = 0;
  for (const LevelRef& ref : levels) {
    panels.push_back({.width = std::max<std::int64_t>(ref.level->width * tile_size, kMinPanelWidth)});
    area += static_cast<double>(panels.back().width) *
            static_cast<double>(ref.level->height * tile_size + kCaptionHeight);
  }
  const std::int64_t row_width = std::llround(std::sqrt(1.5 * area)) + 4 * kSheetGap;
  std::int64_t left = kSheetGap;
  std::int64_t top = kSheetGap;
  std::int64_t right = 0;
  std::int64_t bottom = 0;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    if (left > kSheetGap && left + panels[i].width / 2 > row_width) {
      left = kSheetGap;
      top = bottom;
    }
    panels[i].left = left;
    panels[i].top = top;
    left += panels[i].width + kSheetGap;
    right = std::max(right, left);
    bottom = std::max(bottom, top + kCaptionHeight + levels[i].level->height * tile_size + kSheetGap);
  }
  return canvas::blank(right, bottom, canvas::kWhite);
}

/// What to draw over a level, and the same in words.
struct Findings {
  Overlay overlay;
  std::vector<std::string> words;
};

Findings examine(const LevelRef& ref, const RenderOptions& options, const Context& context) {
  Findings findings;
  if (options.route && can_play(ref.game(), options.play)) {
    SolveResult outcome = play(*ref.level, ref.game(), options.play, {context.seed, ref.set->name});
    findings.overlay = {std::move(outcome.trajectory.positions), outcome.stop};
    findings.words.emplace_back(to_string(outcome.verdict));
    if (!outcome.obstacle.empty()) findings.words.back() += ": " + outcome.obstacle;
  }
  if (options.defects) {
    const std::vector<Defect> defects = find_defects(*ref.level, ref.game());
    for (const Defect& defect : defects) {
      if (defect.cell) findings.overlay.defects.push_back(*defect.cell);
    }
    if (!defects.empty()) findings.words.push_back(format_count(defects.size(), "defect"));
  }
  return findings;
}

void write_caption(Image& sheet, const Panel& panel, std::string name, const std::string& remark) {
  const auto room = static_cast<std::size_t>(panel.width / canvas::kCharacterWidth);
  // Names tend to differ at their ends.
  if (name.size() > room) name = ".." + name.substr(name.size() - room + 2);
  const auto left = static_cast<int>(panel.left);
  const auto top = static_cast<int>(panel.top);
  canvas::text(sheet, left, top, name, canvas::kInk);
  canvas::text(sheet, left, top + canvas::kLineHeight, remark.substr(0, room),
               canvas::mix(canvas::kInk, canvas::kWhite, 0.35F));
}

}  // namespace

Image render(const Corpus& corpus, const RenderOptions& options, const Context& context) {
  validate_play_options(options.play, list_games(corpus));
  const std::vector<LevelRef> levels = list_levels_to_draw(corpus, options.limit, context);
  const int tile_size = options.tile_size.value_or(static_cast<int>(
      std::clamp<double>(std::sqrt(kUsualMaxPixels / total_cells(levels)), 1, kUsualTileSize)));
  check_tile_size(tile_size);
  const auto draw = [&](const LevelRef& ref, const Findings& findings) {
    return render(*ref.level, ref.game(), tile_size, options.style, findings.overlay);
  };
  if (levels.size() == 1) return draw(levels.front(), examine(levels.front(), options, context));

  std::vector<Panel> panels;
  Image sheet = lay_out(levels, tile_size, panels);
  const auto draw_panel = [&](std::size_t i) {
    const Findings findings = examine(levels[i], options, context);
    const bool set_tells_nothing = corpus.sets.size() == 1 || levels[i].set->name == levels[i].level->name;
    write_caption(sheet, panels[i], set_tells_nothing ? levels[i].level->name : levels[i].full_name(),
                  join(findings.words));
    canvas::paste(sheet, static_cast<int>(panels[i].left), static_cast<int>(panels[i].top + kCaptionHeight),
                  draw(levels[i], findings));
  };
  parallel_for(context, levels.size(), draw_panel, "Drawing");
  return sheet;
}

}  // namespace levelscope
