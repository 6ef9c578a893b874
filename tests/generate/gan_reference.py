"""The GAN in plain PyTorch: the reference for gan_reference_test.cpp, and the peer of bench/generate.py.

python tests/generate/gan_reference.py            rewrites the stored references, a few values of each tensor
python tests/generate/gan_reference.py DIRECTORY  writes whole tensors there; the test reads them if
                                               LEVELSCOPE_TWIN_REFERENCE names that directory
"""

import json
import struct
import sys
from pathlib import Path

import numpy as np
import torch
from torch import nn

LEARNING_RATE = 5e-5
CLIP = 0.01

# The same cases as in gan_reference_test.cpp: side, tiles, latent size.
CASES = [(32, 10, 32), (64, 3, 5)]
REAL, BATCH = 2, 3
STORED_VALUES = 24


def widths(side):
    return [64, 128, 256] if side == 32 else [64, 128, 256, 512]


def make_generator(side, tiles, latent):
    layers, inputs = [], latent
    for outputs in reversed(widths(side)):
        stride, padding = (2, 1) if layers else (1, 0)
        layers += [nn.ConvTranspose2d(inputs, outputs, 4, stride, padding, bias=False)]
        layers += [nn.BatchNorm2d(outputs), nn.ReLU(inplace=True)]
        inputs = outputs
    return nn.Sequential(
        *layers, nn.ConvTranspose2d(inputs, tiles, 4, 2, 1, bias=False), nn.ReLU(inplace=True)
    )


def make_critic(side, tiles):
    layers, inputs = [], tiles
    for outputs in widths(side):
        normalization = [nn.BatchNorm2d(outputs)] if layers else []
        layers += [
            nn.Conv2d(inputs, outputs, 4, 2, 1, bias=False),
            *normalization,
            nn.LeakyReLU(0.2, inplace=True),
        ]
        inputs = outputs
    return nn.Sequential(*layers, nn.Conv2d(inputs, 1, 4, bias=False))


class Twin:
    def __init__(self, side, tiles, latent):
        self.generator = make_generator(side, tiles, latent)
        self.critic = make_critic(side, tiles)
        self.generator_rule = torch.optim.RMSprop(self.generator.parameters(), LEARNING_RATE)
        self.critic_rule = torch.optim.RMSprop(self.critic.parameters(), LEARNING_RATE)

    def train_critic(self, real, noise):
        self.critic.requires_grad_(True).zero_grad()
        with torch.no_grad():
            fake = self.generator(noise)
        distance = self.critic(real).mean() - self.critic(fake).mean()
        (-distance).backward()
        self.critic_rule.step()
        for parameter in self.critic.parameters():
            parameter.data.clamp_(-CLIP, CLIP)
        return distance.detach()

    def train_generator(self, noise):
        self.critic.requires_grad_(False)
        self.generator.zero_grad()
        score = self.critic(self.generator(noise)).mean()
        (-score).backward()
        self.generator_rule.step()
        return score.detach()


def pattern(stream, *shape):
    """Values in [-1, 1) that C++ can repeat: SplitMix64's output function on a counter."""
    bits = np.arange(np.prod(shape), dtype=np.uint64) + np.uint64(stream << 32)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return torch.from_numpy((bits >> np.uint64(40)) / 2.0**23 - 1).reshape(shape)


def weights(name, network):
    return {
        f"{name}.{key}": value for key, value in network.state_dict().items() if value.is_floating_point()
    }


def weights_and_gradients(name, network):
    return weights(name, network) | {
        f"{name}.{key}.grad": value.grad for key, value in network.named_parameters()
    }


def patterned_twin(side, tiles, latent):
    twin = Twin(side, tiles, latent)
    tensors = weights("critic", twin.critic) | weights("generator", twin.generator)
    for index, (name, tensor) in enumerate(sorted(tensors.items())):
        is_scale = tensor.dim() == 1 and name.endswith(("weight", "running_var"))
        tensor.copy_(is_scale + 0.02 * pattern(10 + index, *tensor.shape))
    return twin


def trace(side, tiles, latent):
    """A sample and a step of each network, all from the same weights and in double precision."""
    torch.set_default_dtype(torch.float64)
    twin = patterned_twin(side, tiles, latent)
    results = {"sample": twin.generator.eval()(pattern(4, 1, latent, 1, 1)).detach().permute(0, 2, 3, 1)}

    twin = patterned_twin(side, tiles, latent)
    real = pattern(1, REAL, side, side, tiles).permute(0, 3, 1, 2)
    results["distance"] = twin.train_critic(real, pattern(2, BATCH, latent, 1, 1))
    results |= weights_and_gradients("critic", twin.critic)

    twin = patterned_twin(side, tiles, latent)
    results["score"] = twin.train_generator(pattern(3, BATCH, latent, 1, 1))
    return results | weights_and_gradients("generator", twin.generator)


def spread(values, count):
    """The values that the test picks too. The odd offsets keep them from sharing one place in the kernel."""
    if len(values) <= count:
        return values
    return values[[(i * (len(values) // count) + i * i) % len(values) for i in range(count)]]


def write_safetensors(path, tensors):
    header, data = {}, b""
    for name, values in tensors.items():
        chunk = values.astype("<f4").tobytes()
        header[name] = {
            "dtype": "F32",
            "shape": [len(values)],
            "data_offsets": [len(data), len(data) + len(chunk)],
        }
        data += chunk
    text = json.dumps(header, separators=(",", ":")).encode()
    path.write_bytes(struct.pack("<Q", len(text)) + text + data)


def main(directory=None):
    for side, tiles, latent in CASES:
        tensors = {name: tensor.numpy().ravel() for name, tensor in trace(side, tiles, latent).items()}
        if directory is None:
            tensors = {name: spread(values, STORED_VALUES) for name, values in tensors.items()}
        write_safetensors(
            Path(directory or Path(__file__).parent) / f"gan_reference_{side}.safetensors", tensors
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
