"""Takes a request on each line of standard input, and prints a line when it has written the answer's file."""

import json
import sys
from contextlib import redirect_stdout
from importlib import import_module

import torch
from safetensors.torch import load_file, save_file

for line in sys.stdin:
    request = json.loads(line)
    module, function = request["question"].split(".")
    torch.manual_seed(1)
    with redirect_stdout(sys.stderr):
        question = getattr(import_module(f"oracle.{module}"), function)
        answer = question(load_file(request["given"]), **request["settings"])
    save_file({name: value.detach().float().contiguous() for name, value in answer.items()}, request["answer"])
    print("answered", flush=True)
