#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "levelscope/core/context.hpp"
#include "levelscope/core/corpus.hpp"
#include "levelscope/game/game.hpp"

namespace levelscope {

/// The two ways to show levels: as squares of their tiles' colours, or by screenshots.
inline constexpr std::string_view kPatternCondition = "pattern";
inline constexpr std::string_view kImageCondition = "image";

/// In all conditions together, check questions included.
inline constexpr std::size_t kMaxTrials = 2'000'000;

struct DesignOptions {
  /// The levels to show, by its columns `level` and optionally `set`, as from select_stimuli. By default all.
  std::optional<Table> stimuli;
  std::filesystem::path images;  ///< Screenshots, as ImageDirectory reads them.
  /// In the order in which they are shown. By default "image" if there are screenshots, and else "pattern".
  Texts conditions;
  /// By default enough for five answers to every triplet.
  std::optional<std::size_t> participants;
  /// For each participant in each condition. By default 25, or every triplet if there are fewer.
  std::optional<std::size_t> questions;
  std::size_t checks = 3;  ///< Questions in which one option is the reference itself; in addition to those.
};

/// Positions in StudyDesign::levels.
struct Trial {
  std::uint32_t reference = 0;
  std::uint32_t left = 0;
  std::uint32_t right = 0;

  [[nodiscard]] bool is_check() const { return left == reference || right == reference; }
};

struct DesignedCondition {
  std::string name;
  std::vector<std::string> images;         ///< The bytes of a PNG file for each level.
  std::vector<std::vector<Trial>> trials;  ///< For each participant, in the order of asking.
};

struct StudyDesign {
  Texts levels;  ///< Named "level", or "set/level" if the corpus has several sets.
  std::vector<DesignedCondition> conditions;
};

/// Deals the triplets so that, in each condition and for any first few participants, no triplet is asked
/// twice more than another, no level is the reference twice more than another, and nobody is asked one twice.
StudyDesign design_study(const Corpus& corpus, const DesignOptions& options = {},
                         const Context& context = {});

/// `participant, condition, trial, reference, left, right, check`. Participants and trials count from 1.
Table make_triplets_table(const StudyDesign& design);

/// The bytes of a PNG file for each level: its screenshot, or without a directory its colour pattern.
std::vector<std::string> make_stimulus_images(const std::vector<LevelRef>& levels,
                                              const std::filesystem::path& images);

}  // namespace levelscope
