"""Downloads an image encoder from its publisher and exports it to ONNX: export_model.py SOURCE DIRECTORY.

`levelscope model fetch` runs this. It writes model.onnx and the
preprocessor_config.json that says how the model wants its images.
"""

import json
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest import mock

BICUBIC = 3
# DreamSim drops the batch axis of a single image, so it is exported for a fixed number of them.
DREAMSIM_BATCH = 4


def export(
    model: Any, embed: Callable[[Any], Any], shape: list[int], free_batch: bool, directory: Path
) -> None:
    import torch

    class Encoder(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, pixel_values: Any) -> Any:
            return embed(pixel_values)

    torch.onnx.export(
        Encoder().eval().requires_grad_(False),
        (torch.rand(shape),),
        directory / "model.onnx",
        input_names=["pixel_values"],
        output_names=["image_embeds"],
        dynamic_shapes=({0: "batch"},) if free_batch else None,
        opset_version=18,
        dynamo=True,
        verbose=False,
    )


def export_dreamsim(directory: Path) -> None:
    from dreamsim import dreamsim

    def normalize(pixels: Any, mean: Any, deviation: Any, _in_place: bool) -> Any:
        """torchvision's own branches on a tensor's value, which cannot be exported."""
        return (pixels - pixels.new_tensor(mean)[:, None, None]) / pixels.new_tensor(deviation)[:, None, None]

    with tempfile.TemporaryDirectory(dir=directory) as downloads:
        model, _ = dreamsim(pretrained=True, device="cpu", cache_dir=downloads, dreamsim_type="ensemble")
        with mock.patch("torchvision.transforms.functional.normalize", normalize):
            export(model, model.embed, [DREAMSIM_BATCH, 3, 224, 224], False, directory)
    # Each member of the ensemble normalises for itself, inside the model.
    steps = {"size": {"height": 224, "width": 224}, "resample": BICUBIC, "do_normalize": False}
    (directory / "preprocessor_config.json").write_text(json.dumps(steps))


def export_transformers(source: str, directory: Path) -> None:
    import transformers
    from PIL import Image

    # Its report would list every weight of CLIP's text half, which is left out on purpose.
    transformers.logging.set_verbosity_error()
    processor = transformers.AutoImageProcessor.from_pretrained(source)
    config = transformers.AutoConfig.from_pretrained(source)
    loader, output = transformers.AutoModel, "pooler_output"
    if config.model_type == "clip":
        config.vision_config.projection_dim = config.projection_dim
        loader, config, output = (
            transformers.CLIPVisionModelWithProjection,
            config.vision_config,
            "image_embeds",
        )
    model, loading = loader.from_pretrained(source, config=config, output_loading_info=True)
    # Transformers makes up missing weights at random. A classifier's checkpoint lacks the pooling layer.
    for key in sorted(loading["missing_keys"]):
        if "pooler" not in key:
            sys.exit(f"{source}: its files lack the weights {key}; download or save the model again")
        output = "last_hidden_state"
    if output != "image_embeds":
        model = getattr(model, "vision_model", model)
    shape = list(processor([Image.new("RGB", (64, 64))] * 2, return_tensors="pt")["pixel_values"].shape)
    export(model.float(), lambda pixels: model(pixel_values=pixels)[output], shape, True, directory)
    processor.to_json_file(directory / "preprocessor_config.json")


def main(source: str, destination: str) -> None:
    directory = Path(destination)
    directory.mkdir(exist_ok=True)
    try:
        if source == "dreamsim":
            export_dreamsim(directory)
        else:
            export_transformers(source, directory)
    except ImportError as error:
        packages = "torch torchvision onnx onnxscript pillow " + (
            source if source == "dreamsim" else "transformers"
        )
        sys.exit(f"{error}\nExporting needs PyTorch, once: {sys.executable} -m pip install {packages}")
    except (OSError, ValueError) as error:
        sys.exit(f"{source}: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
