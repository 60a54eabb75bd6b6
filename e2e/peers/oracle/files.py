"""Files that other tools write for Bifocal, or read from it."""

import shutil
from pathlib import Path

import onnx
import onnxruntime
import timm
import torch
from huggingface_hub import hf_hub_download

from . import Arrays, image

RESNET = "timm/resnet50.a1_in1k"


@torch.no_grad()
def resnet(given: Arrays, folder: str) -> Arrays:
    """The five stages of timm's pretrained ResNet-50. Leaves its published file and a state dict in the folder."""
    shutil.copy(hf_hub_download(RESNET, "model.safetensors"), Path(folder, "published"))
    model = timm.create_model(f"hf-hub:{RESNET}", pretrained=True).eval()
    wrapped = torch.nn.DataParallel(model).to(memory_format=torch.channels_last)
    torch.save(wrapped.state_dict(), Path(folder, "saved"), pickle_protocol=5)
    mean, deviation = (torch.tensor(timm.data.resolve_model_data_config(model)[key]) for key in ("mean", "std"))
    x = (image(given["rgb"]) - mean[:, None, None]) / deviation[:, None, None]
    stages = model.double().forward_intermediates(x.double(), intermediates_only=True)
    return {f"stage{i}": stage.permute(0, 2, 3, 1) for i, stage in enumerate(stages, 1)}


def exported(given: Arrays, file: str) -> Arrays:
    """Checks an ONNX file in full, and runs it."""
    onnx.checker.check_model(file, full_check=True)
    session = onnxruntime.InferenceSession(file, providers=["CPUExecutionProvider"])
    results = session.run(None, {each.name: given[each.name].byte().numpy() for each in session.get_inputs()})
    return {each.name: torch.from_numpy(x) for each, x in zip(session.get_outputs(), results, strict=True)}
