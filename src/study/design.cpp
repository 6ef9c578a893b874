#include "levelscope/study/design.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

#include "levelscope/core/file_error.hpp"
#include "levelscope/core/random.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/io/level_names.hpp"
#include "levelscope/io/png.hpp"
#include "levelscope/render/render.hpp"
#include "levelscope/similarity/level_images.hpp"
#include "levelscope/study/judgements.hpp"
#include "levelscope/study/select.hpp"
#include "levelscope/system/file.hpp"

namespace levelscope {
namespace {

constexpr std::size_t kUsualQuestions = 25;
constexpr std::size_t kAnswersPerTriplet = 5;
/// About the longer side of a colour pattern, in pixels.
constexpr int kPatternPixels = 800;

/// Every triplet once, in a random order that keeps the levels in balance. With the levels on a circle, each
/// pair of offsets (i, j) gives a round of triplets (r, r + i, r + j), in which every level is the reference
/// once and an option twice.
class TripletSampler {
 public:
  TripletSampler(std::uint32_t levels, Random& random) : circle_(levels), seed_(random.bits()) {
    std::iota(circle_.begin(), circle_.end(), 0);
    random.shuffle(circle_);
    for (std::uint32_t i = 1; i < levels; ++i) {
      for (std::uint32_t j = i + 1; j < levels; ++j)
        rounds_.push_back(random.chance(0.5) ? std::pair(i, j) : std::pair(j, i));
    }
    random.shuffle(rounds_);
    order_ = circle_;
  }

  /// After the last triplet the deck starts again, with the sides swapped.
  Trial next() {
    const std::size_t levels = circle_.size();
    const std::size_t round = dealt_ / levels % rounds_.size();
    if (dealt_ % levels == 0) {
      std::iota(order_.begin(), order_.end(), 0);
      Random(seed_, round).shuffle(order_);
    }
    const std::uint32_t place = order_[dealt_ % levels];
    auto [left, right] = rounds_[round];
    if (dealt_++ / (levels * rounds_.size()) % 2 == 1) std::swap(left, right);
    return {circle_[place], circle_[(place + left) % levels], circle_[(place + right) % levels]};
  }

 private:
  std::vector<std::uint32_t> circle_;
  std::uint64_t seed_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> rounds_;
  std::vector<std::uint32_t> order_;  ///< Of the references in this round.
  std::size_t dealt_ = 0;
};

struct StudySize {
  std::size_t participants = 0;
  std::size_t questions = 0;
  std::size_t checks = 0;
};

StudySize study_size(std::size_t levels, std::size_t conditions, const DesignOptions& options) {
  if (levels < 3 || levels > kMaxStimuli) {
    fail("a study has 3 to {} stimuli, not {}; `study select` picks some for `stimuli=`", kMaxStimuli,
         levels);
  }
  const std::size_t triplets = levels * (levels - 1) * (levels - 2) / 2;
  const std::size_t questions = options.questions.value_or(std::min(kUsualQuestions, triplets));
  if (questions < 1 || questions > triplets) {
    fail("{} give {}, so ask 1 to {} questions, not {}", format_count(levels, "level"),
         format_count(triplets, "triplet"), triplets, questions);
  }
  const std::size_t participants =
      options.participants.value_or((kAnswersPerTriplet * triplets + questions - 1) / questions);
  if (participants < 1) fail("a study needs at least one participant");
  if (1.0 * participants * conditions * (1.0 * questions + options.checks) > kMaxTrials) {
    fail(
        "{} would be asked more than {} in all; give fewer `participants=`, or fewer levels by `study "
        "select`",
        format_count(participants, "participant"), format_count(kMaxTrials, "question"));
  }
  return {participants, questions, options.checks};
}

std::vector<std::vector<Trial>> deal_trials(std::uint32_t levels, const StudySize& size, Random random) {
  TripletSampler sampler(levels, random);
  std::vector<std::vector<Trial>> hands(size.participants);
  for (std::vector<Trial>& hand : hands) {
    for (std::size_t question = 0; question < size.questions; ++question) hand.push_back(sampler.next());
    // The right answer changes sides, so that always pressing one key fails.
    bool is_left = random.chance(0.5);
    for (std::size_t check = 0; check < size.checks; ++check, is_left = !is_left) {
      const std::uint32_t same = random.below(levels);
      const std::uint32_t other = (same + 1 + random.below(levels - 1)) % levels;
      hand.push_back(is_left ? Trial{same, same, other} : Trial{same, other, same});
    }
    random.shuffle(hand);
  }
  return hands;
}

std::vector<LevelRef> list_chosen_stimuli(const Corpus& corpus, const std::optional<Table>& stimuli) {
  return stimuli ? find_levels_by_name(list_level_names(*stimuli), corpus) : corpus.levels();
}

Texts list_condition_names(const DesignOptions& options) {
  const Texts known{std::string(kPatternCondition), std::string(kImageCondition)};
  if (options.conditions.empty()) return {known[options.images.empty() ? 0 : 1]};
  for (const std::string& name : options.conditions) {
    if (std::ranges::count(known, name) == 0) fail_unknown("condition", name, known);
    if (std::ranges::count(options.conditions, name) > 1) fail("the condition {} is given twice", name);
    if (name == kImageCondition && options.images.empty())
      fail("the condition image needs screenshots; give `images=`");
  }
  return options.conditions;
}

/// Nobody could pass a check question whose options look the same.
void require_distinct_images(const DesignedCondition& condition, const Texts& levels) {
  std::map<std::string_view, std::string_view> owners;
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const auto [first, is_new] = owners.try_emplace(condition.images[level], levels[level]);
    if (!is_new) {
      fail("{} and {} look the same in the condition {}; leave one out", first->second, levels[level],
           condition.name);
    }
  }
}

}  // namespace

std::vector<std::string> make_stimulus_images(const std::vector<LevelRef>& levels,
                                              const std::filesystem::path& images) {
  std::vector<std::string> encoded_images;
  if (images.empty()) {
    for (const LevelRef& level : levels) {
      const int tile_size =
          std::clamp(kPatternPixels / std::max(level.level->width, level.level->height), 1, 48);
      encoded_images.push_back(encode_png(render(*level.level, level.game(), tile_size, TileStyle::plain)));
    }
    return encoded_images;
  }
  for (const std::filesystem::path& file : ImageDirectory(images).find(levels)) {
    encoded_images.push_back(read_file(file));
    prefix_errors_with_file(file.string(), [&] { decode_png(encoded_images.back()); });
  }
  return encoded_images;
}

StudyDesign design_study(const Corpus& corpus, const DesignOptions& options, const Context& context) {
  const std::vector<LevelRef> levels = list_chosen_stimuli(corpus, options.stimuli);
  const Texts conditions = list_condition_names(options);
  const StudySize size = study_size(levels.size(), conditions.size(), options);

  StudyDesign design;
  for (const LevelRef& level : levels)
    design.levels.push_back(corpus.sets.size() > 1 ? level.full_name() : level.level->name);
  for (const std::string& name : conditions) {
    design.conditions.push_back(
        {name, make_stimulus_images(levels, name == kImageCondition ? options.images : ""),
         deal_trials(levels.size(), size, Random(context.seed, design.conditions.size()))});
    require_distinct_images(design.conditions.back(), design.levels);
  }
  context.log_message(format_text("{} will each answer {} and {} about {} in each condition",
                                  format_count(size.participants, "participant"),
                                  format_count(size.questions, "question"),
                                  format_count(size.checks, "check"), format_count(levels.size(), "level")));
  return design;
}

Table make_triplets_table(const StudyDesign& design) {
  auto [participants, conditions, references, lefts, rights] = std::array<Texts, 5>();
  Numbers positions;
  Numbers checks;
  for (std::size_t participant = 0; participant < design.conditions.front().trials.size(); ++participant) {
    int position = 0;
    for (const DesignedCondition& condition : design.conditions) {
      for (const Trial& trial : condition.trials[participant]) {
        participants.push_back(std::to_string(participant + 1));
        conditions.push_back(condition.name);
        positions.push_back(++position);
        references.push_back(design.levels[trial.reference]);
        lefts.push_back(design.levels[trial.left]);
        rights.push_back(design.levels[trial.right]);
        checks.push_back(trial.is_check() ? 1 : 0);
      }
    }
  }
  Table table;
  table.add("participant", std::move(participants));
  table.add("condition", std::move(conditions));
  table.add("trial", std::move(positions));
  table.add("reference", std::move(references));
  table.add("left", std::move(lefts));
  table.add("right", std::move(rights));
  table.add("check", std::move(checks));
  return table;
}

}  // namespace levelscope
