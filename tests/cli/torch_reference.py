"""For test_encoders.py, under a Python with PyTorch: torch_reference.py MODEL PROGRAM DIRECTORY PICTURE...

Exports the model to DIRECTORY/exported, and saves what its publisher's code makes of the images as
DIRECTORY/reference.npy. DINOv2 is the published model. CLIP and DreamSim have their architecture and
preprocessing but two layers of random weights, so that the test needs no gigabytes.
"""

import runpy
import subprocess
import sys
from pathlib import Path
from unittest import mock

import numpy as np
import torch
import transformers
from PIL import Image

EXPORTER = Path(__file__).parents[2] / "src" / "neural" / "export_model.py"


def fetch(program, source, directory):
    subprocess.run(
        [program, "model", "fetch", source, "--python", sys.executable, "-o", directory], check=True
    )


def dinov2(program, directory, images):
    fetch(program, "dinov2", directory / "exported")
    processor = transformers.AutoImageProcessor.from_pretrained("facebook/dinov2-small")
    model = transformers.AutoModel.from_pretrained("facebook/dinov2-small")
    return model(**processor(images, return_tensors="pt")).pooler_output


def clip(program, directory, images):
    vision = {
        "hidden_size": 1024,
        "intermediate_size": 4096,
        "num_attention_heads": 16,
        "num_hidden_layers": 2,
    }
    vision |= {"image_size": 336, "patch_size": 14}
    config = transformers.CLIPConfig(
        vision_config=vision, text_config={"num_hidden_layers": 1}, projection_dim=768
    )
    model = transformers.CLIPModel(config).eval()
    processor = transformers.CLIPImageProcessor(size=336, crop_size=336)
    for part in (model, processor):
        part.save_pretrained(directory / "published")
    fetch(program, directory / "published", directory / "exported")
    return model.visual_projection(model.vision_model(**processor(images, return_tensors="pt")).pooler_output)


def dreamsim(_program, directory, images):
    import dreamsim.model as package
    import peft
    from dreamsim.feature_extraction.vision_transformer import VisionTransformer

    def backbone(model_type, _directory):
        model = VisionTransformer(patch_size=16, embed_dim=768, depth=2, num_heads=12, qkv_bias=True)
        # DreamSim reads the twelfth block, so the ten before these two pass their input on.
        model.blocks = torch.nn.ModuleList([*(torch.nn.Identity() for _ in range(10)), *model.blocks])
        return (model, torch.randn(768, 512)) if "clip" in model_type else model

    def download(cache_dir, dreamsim_type):
        torch.manual_seed(0)
        model = package.PerceptualModel(**package.dreamsim_args["model_config"][dreamsim_type], device="cpu")
        lora = peft.LoraConfig(r=16, target_modules=["qkv"], init_lora_weights=False)
        peft.get_peft_model(model, lora).save_pretrained(Path(cache_dir, "ensemble_lora"))

    with (
        mock.patch.object(package, "download_weights", download),
        mock.patch.object(package.ViTExtractor, "create_model", staticmethod(backbone)),
    ):
        runpy.run_path(str(EXPORTER))["main"]("dreamsim", directory / "exported")
        model, preprocess = package.dreamsim(pretrained=True, device="cpu", cache_dir=str(directory))
    return torch.cat([model.embed(preprocess(image)) for image in images])


if __name__ == "__main__":
    name, program, directory, *files = sys.argv[1:]
    torch.set_grad_enabled(False)
    reference = {"dinov2": dinov2, "clip": clip, "dreamsim": dreamsim}[name]
    vectors = reference(program, Path(directory), [Image.open(file) for file in files])
    np.save(Path(directory, "reference.npy"), vectors.numpy())
