#include "levelscope/generate/gan.hpp"

#include "generate/gan/safetensors.hpp"
#include "generate/gan/schedule.hpp"
#include "generate/gan/windows.hpp"
#include "levelscope/system/file.hpp"
#include "support/support.hpp"

// Training for longer, resuming after a kill and steering are tested on the program, in tests/cli.
namespace levelscope {
namespace {

Corpus tiny_rooms() {
  Random random(1);
  return test::corpus_of({test::random_level(random, 5, 4, "..#"), test::random_level(random, 6, 4, "..#o")},
                         "generic");
}

const GanModel& tiny_model() {
  static const GanModel model = train_gan(tiny_rooms(), {.epochs = 1, .batch = 2});
  return model;
}

TEST(Gan, WindowsSlideAlongTheBottomOfASideViewAndAnywhereElse) {
  const Level level = make_level_from_rows({"-----", "-----", "XXXXX"});
  EXPECT_EQ(gan::Windows(make_training_set(test::corpus_of({level}, "mario")), 3, 2).size(), 3);
  EXPECT_EQ(gan::Windows(make_training_set(test::corpus_of({level}, "generic")), 3, 2).size(), 6);
  EXPECT_ERROR(gan::Windows(make_training_set(test::corpus_of({level}, "mario")), 6, 2),
               "too small for a window");
  EXPECT_ERROR(gan::Windows(make_training_set(test::corpus_of({level}, "mario")), 65, 2), "from 1 to 64");
}

TEST(Gan, AWindowIsOneHotAtTheTopLeftAndPaddedWithEmpty) {
  const gan::Windows windows(
      make_training_set(test::corpus_of({make_level_from_rows({"XM", "X-"})}, "mario")), {}, {});
  EXPECT_THAT(windows.symbols(), ::testing::ElementsAre("-", "X"));
  std::vector<float> canvas(3 * 3 * 2, 7);
  windows.paint(0, {3, 2}, canvas.data());
  EXPECT_THAT(canvas, ::testing::ElementsAre(0, 1, 1, 0, 1, 0, 0, 1, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0));
}

TEST(Gan, ASavedModelMakesTheSameLevels) {
  const test::TemporaryDirectory directory;
  const GanModel loaded = GanModel::load(directory.write("model", tiny_model().encode()));
  EXPECT_EQ(loaded.symbols(), tiny_model().symbols());
  const Level level = GanGenerator(loaded, {.width = 12}).make(0, 1, {}).front();
  EXPECT_EQ(level.width, 12);
  EXPECT_EQ(level.height, 4);
  EXPECT_EQ(to_text(level), to_text(GanGenerator(tiny_model(), {.width = 12}).make(0, 1, {}).front()));
}

TEST(Gan, MoreWindowsGetFewerEpochsByDefault) {
  const auto announced = [](int width) {
    Random random(1);
    const Corpus training = test::corpus_of({test::random_level(random, width, 2, "-X")}, "mario");
    train_gan(training, {}, {.on_log_message = [](std::string_view note) { fail("{}", note); }});
  };
  EXPECT_ERROR(announced(202), "175 windows of 28 x 2 with 2 tiles, for 5,000 epochs");
  EXPECT_ERROR(announced(1947), "1,920 windows of 28 x 2 with 2 tiles, for 861 epochs");
}

TEST(Gan, TheGeneratorTakesThePapersStepsOnAnyNumberOfWindows) {
  const auto generator_steps = [](std::size_t windows) {
    const std::size_t batches = (windows + 31) / 32;
    int steps = 0;
    for (int epoch = gan::get_default_epochs(windows); epoch > 0; --epoch) {
      for (std::size_t batch = 0; batch < batches; ++steps)
        batch = gan::end_of_critic_turn(batch, batches, steps, 5);
    }
    return steps;
  };
  const int paper = generator_steps(173);
  EXPECT_NEAR(paper, 10'000, 50);
  for (const std::size_t windows : {200, 1'730, 17'300, 173'000}) {
    EXPECT_GE(generator_steps(windows), paper) << windows;
    EXPECT_LE(generator_steps(windows), 1.1 * paper) << windows;
  }
}

TEST(Gan, ADamagedModelIsRefused) {
  const test::TemporaryDirectory directory;
  const std::string bytes = tiny_model().encode();
  for (const std::size_t place : {std::size_t{0}, std::size_t{7}, std::size_t{8}, bytes.find("alphabet") + 11,
                                  bytes.find("data_offsets") + 15, bytes.size() / 2, bytes.size() - 1}) {
    std::string flipped = bytes;
    flipped[place] ^= 0x11;
    EXPECT_ERROR(GanModel::load(directory.write("flipped", flipped)), "damaged");
    EXPECT_ERROR(GanModel::load(directory.write("cut", bytes.substr(0, place))), "damaged");
  }
}

TEST(Gan, ANewerFormatIsNamed) {
  const test::TemporaryDirectory directory;
  gan::TensorFile file = gan::decode_safetensors(tiny_model().encode());
  file.metadata["format_version"] = "2";
  EXPECT_ERROR(GanModel::load(directory.write("newer", gan::encode_safetensors(file))), "update levelscope");
}

TEST(Safetensors, EveryTruncationAndEveryChangedByteIsReadOrRefused) {
  const gan::TensorFile file{{{"key", "value"}}, {{"a", {{2, 1}, {1, 2}}}, {"b", {{1}, {3}}}}};
  const std::string bytes = gan::encode_safetensors(file);
  EXPECT_EQ(gan::checksum(gan::decode_safetensors(bytes)), gan::checksum(file));
  for (std::size_t place = 0; place < bytes.size(); ++place) {
    EXPECT_THROW(gan::decode_safetensors(bytes.substr(0, place)), Error);
    std::string changed = bytes;
    changed[place] = '9';
    try {
      const gan::TensorFile read = gan::decode_safetensors(changed);
      EXPECT_TRUE(changed == bytes || gan::checksum(read) != gan::checksum(file)) << place;
    } catch (const Error& error) {
      EXPECT_STRNE(error.what(), "");
    }
  }
}

}  // namespace
}  // namespace levelscope
