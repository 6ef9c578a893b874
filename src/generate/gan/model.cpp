#include "generate/gan/model.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <set>

#include "levelscope/core/error.hpp"
#include "levelscope/core/parameter.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/system/file.hpp"

namespace levelscope {
namespace gan {
namespace {

constexpr std::string_view kModelFormat = "levelscope-gan";
constexpr int kModelVersion = 1;
constexpr int kLargestNumber = std::numeric_limits<int>::max();
/// The largest checkpoint has a third of this.
constexpr std::uintmax_t kMaxModelBytes = std::uintmax_t{400} << 20;
/// No symbol holds one, since it ends a row.
constexpr char kSymbolSeparator = '\n';

bool is_builtin(const Game& game) {
  return std::ranges::any_of(list_builtin_games(),
                             [&](const GamePtr& other) { return other->source == game.source; });
}

Description description_from(const TensorFile& file) {
  Description description{.game = file.metadata.contains("game_file")
                                      ? parse_game(read_text_entry(file, "game_file"), "its game")
                                      : get_builtin_game(read_text_entry(file, "game")),
                          .window = {number_entry(file, "window_width", 1, kMaxGanWindow),
                                     number_entry(file, "window_height", 1, kMaxGanWindow)},
                          .level_width = number_entry(file, "level_width", 1, kLargestNumber),
                          .latent_size = number_entry(file, "latent_size", 1, kMaxLatentSize),
                          .epochs = number_entry(file, "epochs", 0, kLargestNumber)};
  const std::vector<std::string_view> symbols = split(read_text_entry(file, "alphabet"), kSymbolSeparator);
  const std::set<std::string_view> distinct(symbols.begin(), symbols.end());
  if (symbols.size() > kMaxGanTiles || distinct.size() < symbols.size() || distinct.contains("")) {
    fail("its alphabet is not a list of up to {} different symbols", kMaxGanTiles);
  }
  description.symbols.assign(symbols.begin(), symbols.end());
  return description;
}

}  // namespace

Architecture Description::architecture() const {
  const bool is_large = std::max(window.width, window.height) > kMaxGanWindow / 2;
  return {is_large ? kMaxGanWindow : kMaxGanWindow / 2, static_cast<int>(symbols.size()), latent_size};
}

const std::string& read_text_entry(const TensorFile& file, const std::string& key) {
  const auto found = file.metadata.find(key);
  if (found == file.metadata.end()) fail("its metadata lacks `{}`", key);
  return found->second;
}

int number_entry(const TensorFile& file, const std::string& key, int min, int max) {
  const std::string& text = read_text_entry(file, key);
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) fail("its `{}` is not a whole number", key);
  require_within(format_text("its `{}`", key), number, min, max);
  return number;
}

TensorFile model_file(const Description& description, const Network& generator) {
  TensorFile file{.metadata = {{"game", description.game->name},
                               {"alphabet", join(description.symbols, {&kSymbolSeparator, 1})},
                               {"window_width", std::to_string(description.window.width)},
                               {"window_height", std::to_string(description.window.height)},
                               {"level_width", std::to_string(description.level_width)},
                               {"latent_size", std::to_string(description.latent_size)},
                               {"epochs", std::to_string(description.epochs)}}};
  if (!is_builtin(*description.game)) file.metadata["game_file"] = description.game->source;
  generator.store(Part::weights, file.tensors);
  return file;
}

GanModel model_from(const TensorFile& file) {
  const Description description = description_from(file);
  Network generator = Network::generator(description.architecture());
  generator.restore(Part::weights, file.tensors);
  generator.layers().back().convolution.keep_fine_rows(description.window.height);
  return GanModel(std::make_shared<const Model>(Model{description, std::move(generator)}));
}

std::string seal(TensorFile file) {
  file.metadata["format"] = kModelFormat;
  file.metadata["format_version"] = std::to_string(kModelVersion);
  const std::uint32_t sum = checksum(file);
  file.metadata["crc32"] = std::to_string(sum);
  return encode_safetensors(file);
}

void unseal(const std::filesystem::path& path, const std::function<void(const TensorFile&)>& use) {
  std::error_code no_size;
  if (const auto size = std::filesystem::file_size(path, no_size); !no_size && size > kMaxModelBytes) {
    fail("{}: not a GAN from `train gan`, since none is over {} MB", path.string(), kMaxModelBytes >> 20);
  }
  const std::string bytes = read_file(path);
  int version = 0;
  try {
    TensorFile file = decode_safetensors(bytes);
    if (read_text_entry(file, "format") != kModelFormat) fail("it is another program's");
    version = number_entry(file, "format_version", 1, kLargestNumber);
    if (version == kModelVersion) {
      const std::string stored = read_text_entry(file, "crc32");
      file.metadata.erase("crc32");
      if (stored != std::to_string(checksum(file))) fail("its checksum does not match");
      use(file);
      return;
    }
  } catch (const Error& error) {
    fail("{}: damaged, or not a GAN from `train gan`: {}; copy it again, or train anew", path.string(),
         error.what());
  }
  fail("{}: the model's format is version {}, and this levelscope reads version {}; update levelscope",
       path.string(), version, kModelVersion);
}

}  // namespace gan

GanModel GanModel::load(const std::filesystem::path& path) {
  std::optional<GanModel> model;
  gan::unseal(path, [&](const gan::TensorFile& file) { model = gan::model_from(file); });
  return *model;
}

std::string GanModel::encode() const {
  return gan::seal(gan::model_file(model_->description, model_->generator));
}

GamePtr GanModel::game() const { return model_->description.game; }
const std::vector<Symbol>& GanModel::symbols() const { return model_->description.symbols; }
Generator::Shape GanModel::window() const { return model_->description.window; }
int GanModel::level_width() const { return model_->description.level_width; }
int GanModel::latent_size() const { return model_->description.latent_size; }
int GanModel::epochs() const { return model_->description.epochs; }

}  // namespace levelscope
