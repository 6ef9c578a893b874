#include "generate/gan/network.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "levelscope/core/error.hpp"
#include "levelscope/core/text.hpp"

namespace levelscope::gan {
namespace {

constexpr int kFirstChannels = 64;
constexpr int kSmallestSide = 4;
constexpr float kCriticSlope = 0.2F;
constexpr double kInitialDeviation = 0.02;

/// From the canvas down to 4 x 4.
std::vector<MapShape> map_shapes(const Architecture& architecture) {
  std::vector<MapShape> shapes{architecture.canvas()};
  for (int channels = kFirstChannels; shapes.back().side > kSmallestSide; channels *= 2) {
    shapes.push_back({shapes.back().side / 2, channels});
  }
  return shapes;
}

auto& get_part(auto& parameter, Part part) {
  if (part == Part::weights) return parameter.value;
  return part == Part::gradients ? parameter.gradient : parameter.mean_square;
}

/// A tensor's shape, and where an array of the network keeps each of its elements.
struct TensorLayout {
  std::vector<std::size_t> shape;
  std::vector<std::size_t> places;
};

TensorLayout get_channel_layout(std::size_t channels) {
  TensorLayout layout{{channels}, std::vector<std::size_t>(channels)};
  std::iota(layout.places.begin(), layout.places.end(), 0);
  return layout;
}

TensorLayout get_weight_layout(const Convolution& convolution, std::size_t fine_channels) {
  const std::size_t coarse_channels = convolution.coarse().shape().channels;
  TensorLayout layout{.shape = {coarse_channels, fine_channels, 4, 4}};
  layout.places.reserve(coarse_channels * fine_channels * 16);
  for (int coarse = 0; coarse < coarse_channels; ++coarse) {
    for (int fine = 0; fine < fine_channels; ++fine) {
      for (int cell = 0; cell < 16; ++cell) {
        layout.places.push_back(convolution.get_weight_index(coarse, fine, cell / 4, cell % 4));
      }
    }
  }
  return layout;
}

}  // namespace

MapShape Architecture::canvas() const { return {side, std::max(tiles, kLanes)}; }

Network Network::generator(const Architecture& architecture) {
  Network network("generator", architecture);
  const std::vector<MapShape> shapes = map_shapes(architecture);
  int channels = architecture.latent;
  for (std::size_t i = shapes.size(); i-- > 0; channels = shapes[i].channels) {
    Activation activation;
    if (i > 0) activation.normalization.emplace(shapes[i].channels);
    network.layers_.push_back({Convolution(Direction::up, shapes[i], channels), std::move(activation)});
  }
  return network;
}

Network Network::critic(const Architecture& architecture) {
  Network network("critic", architecture);
  const std::vector<MapShape> shapes = map_shapes(architecture);
  for (std::size_t i = 1; i < shapes.size(); ++i) {
    Activation activation{.slope = kCriticSlope};
    if (i > 1) activation.normalization.emplace(shapes[i].channels);
    network.layers_.push_back(
        {Convolution(Direction::down, shapes[i - 1], shapes[i].channels), std::move(activation)});
  }
  network.layers_.push_back({Convolution(Direction::down, shapes.back(), 1), {.slope = 1}});
  return network;
}

template <typename Self, typename Visit>
void Network::for_each_array(Self& network, Part part, const Visit& visit) {
  const std::string_view extension = part == Part::weights     ? ""
                                     : part == Part::gradients ? ".grad"
                                                               : ".square_avg";
  int module = 0;
  const auto name = [&](std::string_view field) {
    return format_text("{}.{}.{}{}", network.name_, module, field, extension);
  };
  for (auto& [convolution, activation] : network.layers_) {
    const MapShape fine = convolution.fine().shape();
    const int channels =
        fine.side == network.architecture_.side ? network.architecture_.tiles : fine.channels;
    visit(name("weight"), get_part(convolution.weights(), part), get_weight_layout(convolution, channels));
    if (auto& normalization = activation.normalization) {
      const TensorLayout layout = get_channel_layout(normalization->running_mean.size());
      ++module;
      visit(name("weight"), get_part(normalization->scale, part), layout);
      visit(name("bias"), get_part(normalization->shift, part), layout);
      if (part == Part::weights) {
        visit(name("running_mean"), normalization->running_mean, layout);
        visit(name("running_var"), normalization->running_variance, layout);
      }
    }
    module += 2;  // The ReLU is a module too.
  }
}

void Network::prepare() {
  for (Layer& layer : layers_) layer.convolution.prepare();
}

void Network::initialize(Random& random, float clip) {
  for_each_array(
      *this, Part::weights, [&](const std::string& name, auto& values, const TensorLayout& layout) {
        if (!name.ends_with(".weight")) return;
        const double mean = layout.shape.size() == 1 ? 1 : 0;
        for (const std::size_t place : layout.places) {
          values[place] = std::clamp<float>(mean + kInitialDeviation * random.normal(), -clip, clip);
        }
      });
  prepare();
}

void Network::store(Part part, Tensors& tensors) const {
  for_each_array(*this, part, [&](const std::string& name, const auto& values, const TensorLayout& layout) {
    Tensor& tensor = tensors[name] = {.shape = layout.shape};
    tensor.values.reserve(layout.places.size());
    for (const std::size_t place : layout.places) tensor.values.push_back(values[place]);
  });
}

void Network::restore(Part part, const Tensors& tensors) {
  for_each_array(*this, part, [&](const std::string& name, auto& values, const TensorLayout& layout) {
    const auto found = tensors.find(name);
    if (found == tensors.end()) fail("the tensor {} is missing", name);
    const Tensor& tensor = found->second;
    if (tensor.shape != layout.shape) fail("the tensor {} has the wrong shape", name);
    if (!std::ranges::all_of(tensor.values, [](float value) { return std::isfinite(value); })) {
      fail("the tensor {} holds a value that is not finite", name);
    }
    for (std::size_t i = 0; i < layout.places.size(); ++i) values[layout.places[i]] = tensor.values[i];
  });
  prepare();
}

}  // namespace levelscope::gan
