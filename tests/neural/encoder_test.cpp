// What needs no model. tests/cli/test_encoders.py runs real ones.

#include "levelscope/core/text.hpp"
#include "levelscope/neural/similarity_inputs.hpp"
#include "neural/preprocess.hpp"
#include "support/support.hpp"

namespace levelscope {
namespace {

Preprocessing preprocessing_from(const std::string& json) {
  const test::TemporaryDirectory directory;
  return read_preprocessing(directory.write(kPreprocessorFile, json));
}

TEST(Preprocessing, ReadsPlainSizesAsEachFamilyMeansThem) {
  const Preprocessing clip = preprocessing_from(R"({"size": 336, "crop_size": 336, "do_center_crop": true})");
  EXPECT_EQ(clip.get_resized_size({256, 176}).width, 488);
  EXPECT_EQ(clip.input.width, 336);
  EXPECT_EQ(preprocessing_from(R"({"size": 224})").get_resized_size({256, 176}).width, 224);
  const Preprocessing resnet = preprocessing_from(R"({"size": 224, "crop_pct": 0.875})");
  EXPECT_EQ(resnet.get_resized_size({256, 176}).height, 256);
  EXPECT_EQ(resnet.input.height, 224);
}

TEST(Preprocessing, FollowsTheProcessorClass) {
  const auto get_resized_size = [](std::string_view type) {
    const ImageSize size =
        preprocessing_from(
            format_text(R"({{"feature_extractor_type": "{}", "size": 224, "crop_size": 224}})", type))
            .get_resized_size({300, 200});
    return std::pair(size.width, size.height);
  };
  EXPECT_EQ(get_resized_size("DeiTFeatureExtractor"), std::pair(224, 224));
  EXPECT_EQ(get_resized_size("CLIPFeatureExtractor"), std::pair(336, 224));
  EXPECT_EQ(get_resized_size("PoolFormerImageProcessor"), std::pair(372, 248));
  EXPECT_EQ(get_resized_size("LevitImageProcessorFast"), std::pair(384, 256));
  const Preprocessing mobilevit = preprocessing_from(
      R"({"image_processor_type": "MobileViTImageProcessor", "size": 1, "crop_size": 1, "do_rescale": false})");
  EXPECT_THAT(preprocess({1, 1, {10, 20, 30}}, mobilevit), ::testing::ElementsAre(30, 20, 10));
}

TEST(Preprocessing, RefusesWhatItCannotFollow) {
  EXPECT_ERROR(preprocessing_from(R"({"size": 8, "do_pad": true})"), "do_pad = true is not implemented");
  EXPECT_ERROR(preprocessing_from(R"({"size": 8, "do_resize": false})"), "do_resize");
  EXPECT_ERROR(preprocessing_from(R"({"size": {"shortest_edge": 8, "longest_edge": 9}})"),
               "size.longest_edge");
  EXPECT_ERROR(preprocessing_from(R"({"image_processor_type": "DetrImageProcessor"})"), "DetrImageProcessor");
  EXPECT_ERROR(preprocessing_from("{"), "does not describe an image processor");
  EXPECT_ERROR(preprocessing_from(R"({"size": 0})"), "1 to 4096");
  EXPECT_ERROR(preprocessing_from(R"({"size": 8, "crop_size": 9})"), "larger than size");
  EXPECT_ERROR(preprocessing_from(R"({"size": {"shortest_edge": 8}})"), "no fixed size");
  EXPECT_ERROR(preprocessing_from(R"({"size": 8, "resample": 0})"), "resample is 0");
}

TEST(Preprocessing, CropsTheMiddleAndPutsChannelsFirst) {
  const Preprocessing steps = preprocessing_from(
      R"({"size": 1, "crop_size": 1, "rescale_factor": 0.5, "image_mean": [1, 2, 3], "image_std": 2})");
  EXPECT_THAT(preprocess({3, 1, {0, 0, 0, 10, 20, 30, 255, 255, 255}}, steps),
              ::testing::ElementsAre(2, 4, 6));
}

TEST(Preprocessing, KeepsAFlatImageFlatAtAnySize) {
  const Image flat{7, 3, std::vector<std::uint8_t>(63, 200)};
  for (const Resampling filter : {Resampling::lanczos, Resampling::bilinear, Resampling::bicubic}) {
    EXPECT_THAT(resize_and_crop(flat, {2, 19}, {2, 10}, filter).rgb, ::testing::Each(200));
  }
}

TEST(SimilarityInputs, AreNeverIgnored) {
  EXPECT_ERROR(choose_similarity({"hamming"}, {.weights = get_default_perceptual_weights()}),
               "has no weights");
  EXPECT_ERROR(choose_similarity({"hamming"}, {.images = "images"}), "does not look at images");
  EXPECT_ERROR(choose_similarity({"perceptual"}, {.greyscale = true}), "for image encoders");
  EXPECT_FALSE(choose_similarity({"hamming"}, {}).scorer);
}

}  // namespace
}  // namespace levelscope
