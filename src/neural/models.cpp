#include "levelscope/neural/models.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "levelscope/core/embedded_file.hpp"
#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/system/atomic_directory.hpp"
#include "levelscope/system/subprocess.hpp"
#include "neural/preprocess.hpp"

namespace levelscope {

std::span<const EmbeddedFile> model_export_script();

namespace {

/// Raise its number when export_model.py comes to write something else.
constexpr const char* kModelsDirectory = "models-1";

struct KnownModel {
  const char* name;
  const char* source;  ///< What export_model.py loads.
  const char* meaning;
};

constexpr std::array kKnownModels{
    KnownModel{"clip", "openai/clip-vit-large-patch14-336",
               "CLIP ViT-L/14 at 336 pixels, as in Berns et al. 2024"},
    KnownModel{"clip_base", "openai/clip-vit-base-patch32",
               "CLIP ViT-B/32 at 224 pixels, a far lighter CLIP"},
    KnownModel{"dreamsim", "dreamsim", "The DreamSim ensemble (Fu et al. 2023), as in Berns et al. 2024"},
    KnownModel{"dinov2", "facebook/dinov2-small", "DINOv2 ViT-S/14 at 224 pixels, the smallest"}};

const KnownModel* find_known_model(std::string_view name) {
  const auto* found = std::ranges::find(kKnownModels, to_lower_case(trim(name)), &KnownModel::name);
  return found != kKnownModels.end() ? found : nullptr;
}

std::filesystem::path get_cached_model(const KnownModel& model) {
  return get_cache_directory() / kModelsDirectory / model.name;
}

bool holds_a_model(const std::filesystem::path& directory) {
  std::error_code ignored;
  return exists(directory / kPreprocessorFile, ignored);
}

}  // namespace

std::filesystem::path get_cache_directory() {
  for (const auto& [variable, below] :
       {std::pair("LEVELSCOPE_CACHE", ""), std::pair("XDG_CACHE_HOME", "levelscope"),
        std::pair("HOME", ".cache/levelscope")}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return std::filesystem::path(value) / below;
  }
  fail("there is no home directory to keep models in; set LEVELSCOPE_CACHE to a directory");
}

Table make_models_table() {
  Table table;
  table.add("name", kKnownModels, &KnownModel::name);
  table.add("fetched", kKnownModels,
            [](const KnownModel& model) { return holds_a_model(get_cached_model(model)) ? "yes" : "no"; });
  table.add("source", kKnownModels, &KnownModel::source);
  table.add("meaning", kKnownModels, &KnownModel::meaning);
  return table;
}

bool is_model_name(std::string_view metric) {
  return find_known_model(metric) != nullptr || metric.contains('/') || holds_a_model(metric);
}

std::filesystem::path get_model_directory(std::string_view model) {
  if (const KnownModel* known = find_known_model(model)) {
    if (holds_a_model(get_cached_model(*known))) return get_cached_model(*known);
    fail("the model {0} is not here yet; get it once with `levelscope model fetch {0}`", known->name);
  }
  if (holds_a_model(model)) return model;
  fail(
      "{}: this is no model's name (see `levelscope model list`), nor a directory with an ONNX model and its "
      "{}",
      model, kPreprocessorFile);
}

std::filesystem::path fetch_model(const std::string& model, const FetchOptions& options) {
  const KnownModel* known = find_known_model(model);
  if (known == nullptr && options.directory.empty()) {
    fail(
        "{} is not among the models of `levelscope model list`; "
        "to export another, give a directory for it with -o",
        model);
  }
  std::filesystem::path directory = options.directory.empty() ? get_cached_model(*known) : options.directory;
  if (options.directory.empty() && holds_a_model(directory)) return directory;
  require_empty_directory(directory, "remove it, or give a new directory");
  AtomicDirectory output;
  output.add(directory, [&](const std::filesystem::path& staged) {
    // -P keeps the working directory off the import path.
    Subprocess exporter({options.python, "-P", "-Wignore", "-c",
                         std::string(model_export_script().front().bytes),
                         known != nullptr ? known->source : model, staged.string()});
    if (!exporter.wait_for_exit()) fail("{} could not be fetched, for the reason above", model);
  });
  output.commit();
  return directory;
}

}  // namespace levelscope
