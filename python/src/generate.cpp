#include <nanobind/stl/pair.h>

#include "binding.hpp"
#include "levelscope/generate/cma_es.hpp"
#include "levelscope/generate/generated_level_writer.hpp"
#include "levelscope/report/sweep_page.hpp"
#include "levelscope/sweep/sweep.hpp"

namespace levelscope::python {
namespace {

using NamedTexts = std::vector<std::pair<std::string, std::string>>;

GeneratorConfig read_generator_config(const std::string& generator, Call& call) {
  GeneratorConfig config{.generator = generator};
  call.read("n", config.output.count);
  call.read("playable", config.output.playable);
  call.read("patience", config.output.max_consecutive_rejections);
  call.read(config.output.play);
  call.read("game", config.game);
  call.read("train", config.training);
  call.read("model", config.model);
  call.read(list_generator_parameters(config));
  return config;
}

Corpus make_corpus_of_set(LevelSet set) {
  Corpus corpus;
  corpus.sets.push_back(std::move(set));
  return corpus;
}

nb::tuple call_generate(const std::string& generator,
                        const std::vector<std::pair<std::string, double>>& targets,
                        const nb::dict& keywords) {
  Call call(keywords);
  GeneratorConfig config = read_generator_config(generator, call);
  for (const auto& [metric, value] : targets) config.steering.targets.push_back({metric, value});
  std::optional<std::filesystem::path> output;
  bool replace = false;
  call.read("output", output);
  call.read("replace", replace);
  Paths inputs;
  call.read("inputs", inputs);
  Generated result = call.run([&](const Context& context) {
    std::optional<GeneratedLevelWriter> directory;
    if (output) directory.emplace(*output, replace, inputs);
    Generated generated = generate(config, context);
    if (directory) directory->write(generated.set, context);
    return generated;
  });
  return nb::make_tuple(make_corpus_of_set(std::move(result.set)), result.rejected);
}

GanModel call_train(const Corpus& training, const nb::dict& keywords) {
  Call call(keywords);
  GanTrainingOptions options;
  call.read(list_parameters(options));
  call.read("checkpoint", options.checkpoint);
  std::optional<std::filesystem::path> output;
  call.read("output", output);
  return call.run([&](const Context& context) {
    return output ? train_gan_to_file(training, *output, options, context)
                  : train_gan(training, options, context);
  });
}

Corpus call_decode(const GanModel& model, nb::handle latents, int width, const nb::dict& keywords) {
  const Numbers values = from_array(latents);
  return Call(keywords).run([&](const Context& context) {
    const GanGenerator gan(model, {.width = width});
    LevelSet set{gan.name(), gan.game(),
                 gan.decode(std::vector<float>(values.begin(), values.end()), context)};
    number_levels(set.levels);
    return make_corpus_of_set(std::move(set));
  });
}

SweepGrid read_grid(Call& call) {
  SweepGrid grid;
  std::vector<std::pair<std::string, Texts>> parameters;
  call.read("parameters", parameters);
  for (auto& [name, values] : parameters) grid.parameters.push_back({std::move(name), std::move(values)});
  call.read("seeds", grid.seeds);
  call.read("keep", grid.keep);
  return grid;
}

SweepOptions read_sweep_options(Call& call) {
  SweepOptions options;
  NamedTexts targets;
  call.read("target", targets);
  for (auto& [metric, value] : targets) options.targets.push_back({std::move(metric), std::move(value)});
  call.read("metrics", options.measure.metrics);
  call.read("x", options.x);
  call.read("y", options.y);
  call.read(options.measure.play);
  return options;
}

Sweep sweep_generator(const std::string& generator, const nb::dict& keywords) {
  Call call(keywords);
  const SweepOptions options = read_sweep_options(call);
  const SweepGrid grid = read_grid(call);
  GeneratorConfig config = read_generator_config(generator, call);
  config.output.play = options.measure.play;
  return call.run([&](const Context& context) { return sweep(config, grid, options, context); });
}

Sweep sweep_command(std::vector<std::string> arguments, const nb::dict& keywords) {
  Call call(keywords);
  const SweepOptions options = read_sweep_options(call);
  const SweepGrid grid = read_grid(call);
  ExternalCommand command{.arguments = std::move(arguments)};
  call.read("timeout", command.timeout);
  call.read("jobs", command.jobs);
  call.read(command.read);
  return call.run([&](const Context& context) { return sweep(command, grid, options, context); });
}

Sweep sweep_join(const Corpus& corpus, nb::handle table, const nb::dict& keywords) {
  Call call(keywords);
  const SweepOptions options = read_sweep_options(call);
  const Table parameters = call.table(table);
  return call.run([&](const Context& context) { return sweep(corpus, parameters, options, context); });
}

nb::bytes bytes_from(const std::string& text) { return nb::bytes(text.data(), text.size()); }

void bind_generate(nb::module_& module) {
  nb::class_<GanModel>(module, "GanModel")
      .def("encode", [](const GanModel& model) { return bytes_from(model.encode()); })
      .def("game", &GanModel::game)
      .def("symbols", &GanModel::symbols)
      .def("window",
           [](const GanModel& model) { return std::pair(model.window().height, model.window().width); })
      .def("latent_size", &GanModel::latent_size)
      .def("epochs", &GanModel::epochs)
      .def("decode", call_decode);
  module.def("load_model", GanModel::load);
  module.def("generate", call_generate);
  module.def("train", call_train);

  nb::class_<CmaEs>(module, "CmaEs")
      .def("__init__", [](CmaEs* self, nb::handle start, double step,
                          std::uint64_t seed) { new (self) CmaEs(from_array(start), step, Random(seed)); })
      .def("ask",
           [](CmaEs& self) {
             Numbers points = self.ask();
             const std::size_t dimensions = points.size() / self.population();
             return to_array(std::move(points), {self.population(), dimensions});
           })
      .def("tell", [](CmaEs& self, nb::handle costs) { self.tell(from_array(costs)); });

  nb::class_<Sweep>(module, "Sweep")
      .def("corpus", [](const Sweep& result) { return result.corpus; })
      .def("tables",
           [](const Sweep& result) {
             nb::dict tables;
             for (const auto& [name, table] : result.tables()) tables[name.c_str()] = to_frame(*table);
             return tables;
           })
      .def("page", [](const Sweep& result) {
        return bytes_from(call_without_gil([&] { return make_sweep_page(result); }));
      });
  module.def("sweep_generator", sweep_generator);
  module.def("sweep_command", sweep_command);
  module.def("sweep_join", sweep_join);
}

const Submodule kGenerate("generate", bind_generate);

}  // namespace
}  // namespace levelscope::python
