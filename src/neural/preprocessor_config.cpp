// Reads the preprocessor_config.json of Transformers. The file omits settings that equal its processor
// class's defaults, and a class decides what a plain-number size means, so each supported class has a row
// here.

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>
#include <utility>

#include "levelscope/core/file_error.hpp"
#include "levelscope/core/text.hpp"
#include "levelscope/system/file.hpp"
#include "neural/preprocess.hpp"

namespace levelscope {
namespace {

using Json = nlohmann::json;

constexpr int kMaxInputSide = 4096;

enum class ResizeRule {
  square,         ///< A plain-number size is the height and the width.
  shortest_edge,  ///< A plain-number size is the shortest edge.
  convnext,       ///< Resizes to size / crop_pct and crops to size; from 384 pixels on, stretches instead.
  poolformer,     ///< Resizes to size / crop_pct.
  levit,          ///< Resizes to size * 256 / 224.
};

using ChannelValues = std::array<double, 3>;
struct Normalization {
  ChannelValues mean;
  ChannelValues deviation;
};
constexpr Normalization kHalfRange{{0.5, 0.5, 0.5}, {0.5, 0.5, 0.5}};
constexpr Normalization kImageNet{{0.485, 0.456, 0.406}, {0.229, 0.224, 0.225}};
constexpr Normalization kOpenAiClip{{0.48145466, 0.4578275, 0.40821073},
                                    {0.26862954, 0.26130258, 0.27577711}};

/// The defaults of one class, as of Transformers 5.
struct ProcessorClass {
  std::string_view name;
  ResizeRule rule;
  int size;       ///< 0 if the file must give it.
  int crop_size;  ///< 0 if it does not crop by default.
  Resampling resampling;
  const Normalization* normalization;  ///< Null if it does not normalise.
};

constexpr auto kProcessorClasses = std::to_array<ProcessorClass>({
    {"Beit", ResizeRule::square, 224, 0, Resampling::bicubic, &kHalfRange},
    {"Bit", ResizeRule::shortest_edge, 224, 224, Resampling::bicubic, &kOpenAiClip},
    {"Blip", ResizeRule::square, 384, 0, Resampling::bicubic, &kOpenAiClip},
    {"ChineseCLIP", ResizeRule::shortest_edge, 224, 224, Resampling::bicubic, &kOpenAiClip},
    {"CLIP", ResizeRule::shortest_edge, 224, 224, Resampling::bicubic, &kOpenAiClip},
    {"ConvNext", ResizeRule::convnext, 384, 0, Resampling::bicubic, &kHalfRange},
    {"DeiT", ResizeRule::square, 256, 224, Resampling::bicubic, &kHalfRange},
    {"DINOv3ViT", ResizeRule::square, 224, 0, Resampling::bilinear, &kImageNet},
    {"EfficientNet", ResizeRule::square, 346, 0, Resampling::bicubic, &kHalfRange},
    {"Levit", ResizeRule::levit, 224, 224, Resampling::bicubic, &kImageNet},
    {"MobileNetV1", ResizeRule::shortest_edge, 256, 224, Resampling::bilinear, &kHalfRange},
    {"MobileNetV2", ResizeRule::shortest_edge, 256, 224, Resampling::bilinear, &kHalfRange},
    {"MobileViT", ResizeRule::shortest_edge, 224, 256, Resampling::bicubic, nullptr},
    {"PoolFormer", ResizeRule::poolformer, 224, 224, Resampling::bicubic, &kImageNet},
    {"Pvt", ResizeRule::square, 224, 0, Resampling::bicubic, &kImageNet},
    {"Segformer", ResizeRule::square, 512, 0, Resampling::bilinear, &kImageNet},
    {"Siglip", ResizeRule::square, 224, 0, Resampling::bicubic, &kHalfRange},
    {"ViT", ResizeRule::square, 224, 0, Resampling::bilinear, &kHalfRange},
});

/// Settings that do not change the pixels of an RGB image.
constexpr std::array kIrrelevantSettings{"_valid_processor_keys", "data_format",         "device",
                                         "disable_grouping",      "do_convert_rgb",      "do_reduce_labels",
                                         "input_data_format",     "processor_class",     "reduce_labels",
                                         "return_tensors",        "transformers_version"};

/// The settings of the file. Reading one removes it, so that those left over can be refused.
class ProcessorSettings {
 public:
  explicit ProcessorSettings(const Json& config) {
    for (const auto& [key, value] : config.get<Json::object_t>()) {
      if (!value.is_null() && !std::ranges::contains(kIrrelevantSettings, key)) unread_[key] = value;
    }
  }
  [[nodiscard]] bool contains(const char* key) const { return unread_.contains(key); }
  Json take_value(const char* key, const Json& fallback) {
    const auto node = unread_.extract(key);
    return node ? node.mapped() : fallback;
  }
  void require_all_read() const {
    for (const auto& [key, value] : unread_) {
      if (value != false)
        fail("the setting {} = {} is not implemented; remove it if the model does not need it", key,
             value.dump());
    }
  }

 private:
  Json::object_t unread_;
};

ProcessorClass find_processor_class(ProcessorSettings& settings) {
  const std::string type =
      settings.take_value("image_processor_type", settings.take_value("feature_extractor_type", ""));
  if (type.empty()) {  // Without a class, only the settings that are present apply.
    const bool has_crop_size = settings.contains("crop_size");
    const ResizeRule rule = settings.contains("crop_pct")
                                ? (has_crop_size ? ResizeRule::poolformer : ResizeRule::convnext)
                            : has_crop_size ? ResizeRule::shortest_edge
                                            : ResizeRule::square;
    return {"", rule, 0, has_crop_size ? 224 : 0, Resampling::bilinear, nullptr};
  }
  const std::string name =
      type.substr(0, std::min(type.find("ImageProcessor"), type.find("FeatureExtractor")));
  const auto* const found = std::ranges::find(kProcessorClasses, name, &ProcessorClass::name);
  if (found == kProcessorClasses.end()) {
    fail(
        "the image processor {} is not implemented, only those of {:n:s}; if it does no more than resize, "
        "crop "
        "and normalise, remove its name from the file",
        type, kProcessorClasses | std::views::transform(&ProcessorClass::name));
  }
  return *found;
}

int parse_side(double side) {
  if (!(side >= 1 && side <= kMaxInputSide)) fail("a size must be 1 to {}, not {}", kMaxInputSide, side);
  return static_cast<int>(side);
}

ImageSize parse_rectangle(const Json& size, double divisor = 1) {
  if (size.is_number()) return {parse_side(size), parse_side(size)};
  return {parse_side(size.at("width").get<double>() / divisor),
          parse_side(size.at("height").get<double>() / divisor)};
}

Json take_size(ProcessorSettings& settings, const ProcessorClass& processor) {
  if (processor.size == 0 && !settings.contains("size")) fail("it has no size; add a height and a width");
  Json size = settings.take_value("size", processor.size);
  const bool is_square = settings.take_value("default_to_square", processor.rule == ResizeRule::square);
  if (size.is_number())
    return is_square ? Json{{"height", size}, {"width", size}} : Json{{"shortest_edge", size}};
  if (size.is_array()) return {{"height", size.at(0)}, {"width", size.at(1)}};
  erase_if(size.get_ref<Json::object_t&>(), [](const auto& entry) { return entry.second.is_null(); });
  for (const auto& [key, value] : size.items()) {
    if (key != "shortest_edge" && key != "height" && key != "width")
      fail("the setting size.{} is not implemented; give size a shortest_edge, or a height and a width", key);
  }
  return size;
}

void read_geometry(ProcessorSettings& settings, const ProcessorClass& processor, Preprocessing& steps) {
  if (settings.take_value("do_resize", true) == false)
    fail("do_resize = false is not implemented, since the model needs one input size; set it to true");
  const Json size = take_size(settings, processor);
  const bool has_shortest_edge = size.contains("shortest_edge");
  const double edge = has_shortest_edge ? parse_side(size["shortest_edge"]) : 0;
  if (has_shortest_edge) {
    steps.shortest_edge = parse_side(processor.rule == ResizeRule::levit ? 256.0 / 224 * edge : edge);
  } else {
    steps.input = steps.resized = parse_rectangle(size);
  }

  if (processor.rule == ResizeRule::convnext && has_shortest_edge) {
    constexpr int kMinStretchedSize = 384;
    const double crop_share = settings.take_value("crop_pct", 0.875);
    steps.input = steps.resized = {steps.shortest_edge, steps.shortest_edge};
    steps.shortest_edge = edge < kMinStretchedSize ? parse_side(edge / crop_share) : 0;
  } else if (processor.rule == ResizeRule::poolformer) {
    const double crop_share = settings.take_value("crop_pct", 0.9);
    if (has_shortest_edge || steps.resized.width == steps.resized.height) {
      steps.shortest_edge = parse_side((has_shortest_edge ? edge : steps.resized.width) / crop_share);
    } else {
      steps.resized = parse_rectangle(size, crop_share);
    }
  }

  const Json crop_size =
      settings.take_value("crop_size", processor.crop_size != 0 ? processor.crop_size : 224);
  if (settings.take_value("do_center_crop", processor.crop_size != 0))
    steps.input = parse_rectangle(crop_size);
  if (steps.input.width == 0)
    fail("it gives images no fixed size; add a crop_size, or give the size a height and a width");
  const ImageSize smallest = steps.get_resized_size({1, 1});
  if (smallest.width < steps.input.width || smallest.height < steps.input.height)
    fail("crop_size is larger than size, and padding is not implemented; make crop_size smaller");
}

ChannelValues take_channel_values(ProcessorSettings& settings, const char* key,
                                  const ChannelValues& fallback) {
  const Json value = settings.take_value(key, fallback);
  return value.is_number() ? ChannelValues{value, value, value} : value.get<ChannelValues>();
}

void read_value_range(ProcessorSettings& settings, const ProcessorClass& processor, Preprocessing& steps) {
  const bool is_efficientnet = processor.name == "EfficientNet";
  const bool is_rescaled = settings.take_value("do_rescale", true);
  const double rescale_factor = settings.take_value("rescale_factor", 1.0 / 255);
  const bool has_offset = is_efficientnet && settings.take_value("rescale_offset", false) && is_rescaled;
  const bool divides_twice = is_efficientnet && settings.take_value("include_top", true);
  const bool is_normalized =
      settings.take_value("do_normalize", processor.name.empty() ? settings.contains("image_mean")
                                                                 : processor.normalization != nullptr);
  if (is_normalized && processor.normalization == nullptr &&
      !(processor.name.empty() && settings.contains("image_mean") && settings.contains("image_std"))) {
    fail("do_normalize = true needs image_mean and image_std, and a processor that normalises");
  }
  const Normalization& defaults = processor.normalization != nullptr ? *processor.normalization : kHalfRange;
  const ChannelValues mean = take_channel_values(settings, "image_mean", defaults.mean);
  const ChannelValues deviation = take_channel_values(settings, "image_std", defaults.deviation);
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const double divisor =
        (is_normalized ? deviation[channel] : 1) * (divides_twice ? deviation[channel] : 1);
    if (divisor <= 0) fail("image_std must be positive");
    steps.scale[channel] = (is_rescaled ? rescale_factor : 1) / divisor;
    steps.offset[channel] = -((has_offset ? 1 : 0) + (is_normalized ? mean[channel] : 0)) / divisor;
  }
}

Preprocessing parse_preprocessing(ProcessorSettings settings) {
  const ProcessorClass processor = find_processor_class(settings);
  Preprocessing steps;
  read_geometry(settings, processor, steps);
  const int resample = settings.take_value("resample", std::to_underlying(processor.resampling));
  if (resample < 1 || resample > 3)
    fail("resample is {}; use 1 (Lanczos), 2 (bilinear) or 3 (bicubic)", resample);
  steps.resampling = static_cast<Resampling>(resample);
  read_value_range(settings, processor, steps);
  steps.reverses_channels = settings.take_value("do_flip_channel_order", processor.name == "MobileViT");
  settings.require_all_read();
  return steps;
}

}  // namespace

Preprocessing read_preprocessing(const std::filesystem::path& file) {
  const std::string text = read_file(file);
  return prefix_errors_with_file(file.string(), [&] {
    try {
      return parse_preprocessing(ProcessorSettings(Json::parse(text)));
    } catch (const Json::exception& error) {
      fail("it does not describe an image processor ({}); it needs size, image_mean and image_std",
           error.what());
    }
  });
}

}  // namespace levelscope
