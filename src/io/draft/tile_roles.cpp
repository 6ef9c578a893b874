#include "io/draft/tile_roles.hpp"

#include <algorithm>

#include "io/json.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::io {
namespace {

struct RoleWords {
  std::string_view words;  ///< Each between spaces.
  Roles from_above;
  Roles from_side = from_above;
};

/// The first entry that has a word of the name decides.
constexpr RoleWords kRoleWords[] = {
    {" enemy enemie mob monster foe boss slime bat zombie skeleton guard ", role::kEnemy},
    {" goal exit finish end flag transfer ", role::kGoal},
    {" door gate ", role::kDoor},
    {" key ", role::kKey},
    {" player start spawn spawnpoint hero ", role::kStart},
    {" ladder climbable vine ", role::kLadder},
    {" rope ", role::kRope},
    {" hazard spike lava trap acid damaging deadly kill death pit ", role::kHazard},
    {" powerup ", role::kReward | role::kPowerUp},
    {" coin gem gold chest treasure item pickup collectible collectable pickupable diamond star heart "
     "potion ",
     role::kReward},
    {" secret ", role::kSolid | role::kHidden},
    {" breakable diggable destructible crate ", role::kSolid | role::kBreakable},
    {" oneway solidtop semisolid ", role::kPlatform},
    {" void null ", role::kVoid},
    {" solid wall collision collide collider block blocked obstacle rock tree brick impassable cliff fence ",
     role::kSolid},
    {" water sea ocean ", role::kSolid, role::kHazard},
    {" ground dirt grass sand terrain floor platform bridge ", role::kEmpty, role::kSolid},
    {" empty air sky path road passable walkable ", role::kEmpty}};

bool has_word(std::string_view words, const std::string& word) {
  return words.contains(' ' + word + ' ') ||
         (word.ends_with('s') && words.contains(' ' + word.substr(0, word.size() - 1) + ' '));
}

/// A legend's tags describe one tile together, and each counts only as a whole.
Roles get_tag_roles(const Texts& tags) {
  Roles roles = 0;
  for (const std::string& tag : tags) {
    for (const RoleWords& entry : kRoleWords) {
      if (entry.from_above != role::kEmpty && has_word(entry.words, tag)) roles |= entry.from_above;
    }
    if (tag == "pipe") roles |= role::kPipe;
  }
  if ((roles & role::kEnemy) != 0 || std::ranges::contains(tags, "cannon")) roles &= ~role::kHazard;
  if ((roles & role::kRope) != 0) roles &= ~role::kLadder;
  if ((roles & (role::kDoor | role::kHazard)) != 0) roles &= ~role::kSolid;
  const bool is_open = std::ranges::contains(tags, "empty") || std::ranges::contains(tags, "floor") ||
                       std::ranges::contains(tags, "passable");
  return roles == 0 && is_open ? role::kEmpty : roles;
}

}  // namespace

std::vector<std::string> split_name(std::string_view name) {
  std::vector<std::string> words;
  char previous = ' ';
  const auto is_upper = [](char byte) { return byte >= 'A' && byte <= 'Z'; };
  const auto is_lower = [](char byte) { return byte >= 'a' && byte <= 'z'; };
  for (const char byte : name) {
    if (is_upper(byte) || is_lower(byte)) {
      if (is_lower(previous) ? is_upper(byte) : !is_upper(previous)) words.emplace_back();
      words.back() += static_cast<char>(byte | 0x20);
    } else if (byte >= '0' && byte <= '9') {
      if (previous < '0' || previous > '9') words.emplace_back();
      words.back() += byte;
    }
    previous = byte;
  }
  return words;
}

Roles guess_roles(std::string_view name, View view) {
  std::vector<std::string> words = split_name(name);
  words.push_back(join(words, ""));  // "one_way", "PowerUp"
  for (const RoleWords& entry : kRoleWords) {
    if (std::ranges::any_of(words, [&](const std::string& word) { return has_word(entry.words, word); }))
      return view == View::top ? entry.from_above : entry.from_side;
  }
  return 0;
}

bool is_decoration_name(std::string_view name) {
  constexpr std::string_view kWords =
      " background bg back backdrop deco decor decoration detail shadow parallax cloud top ";
  return std::ranges::any_of(split_name(name),
                             [&](const std::string& word) { return has_word(kWords, word); });
}

TileLegend read_vglc_legend(const std::filesystem::path& path) {
  std::error_code error;
  if (to_lower_case(path.extension().string()) != ".json" || !std::filesystem::is_regular_file(path, error) ||
      std::filesystem::file_size(path, error) > kMebibyte)
    return {};
  TileLegend legend;
  try {
    ByteStream bytes = ByteStream::open(path);
    bytes.begin_text();
    JsonParser parser;
    const std::optional<Json> tiles = find_field(parser.parse(bytes.rest()), "tiles");
    if (!tiles || !tiles->is_object()) return {};
    for (const auto [symbol, list] : simdjson::dom::object(*tiles)) {
      Texts tags;
      for (const Json tag : read_optional_list_field(*tiles, symbol))
        tags.push_back(to_lower_case(format_scalar(tag)));
      if (tags.empty() || count_characters(symbol) != 1) return {};
      const auto is_noun = [](const std::string& tag) {
        return !tag.ends_with("able") && !tag.ends_with("ing") && !tag.starts_with("solid");
      };
      const auto noun = std::ranges::find_if(tags, is_noun);
      legend[Symbol(symbol)] = {noun == tags.end() ? tags.back() : *noun, get_tag_roles(tags)};
    }
  } catch (const Error&) {
    return {};
  }
  return legend;
}

}  // namespace levelscope::io
