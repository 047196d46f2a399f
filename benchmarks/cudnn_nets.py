#!/usr/bin/env python3
"""Times cuDNN, through PyTorch, on the layers that oclvision runs. The benchmarks start it.

Each line of standard input is a JSON object with a mode and a list of layers (see LayerList.java),
and gets a line with the median milliseconds, or with the reason why there are none.

A network has random weights and runs as a CUDA graph with its input and output on the device,
after cuDNN's autotuner has chosen its kernels. For tf32 and fp16, channels are padded to multiples
of 8 and stored last, which tensor cores need. ReLU is tried fused and unfused; the faster counts.
"""

import argparse
import json
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

WARM_UP_RUNS = 3
FEWEST_RUNS = 5
SECONDS = 0.05

Layer = dict[str, Any]

# In place, even where another layer reads the input: only the time counts.
ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "NONE": lambda x: x,
    "RELU": torch.relu_,
    "ELU": functional.elu_,
    "CLIP": lambda x: x.clamp_(0, 6),
    "SIGMOID": torch.sigmoid_,
    "TANH": torch.tanh_,
}
FORMULAS: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "ADD": torch.add,
    "SUBTRACT": torch.sub,
    "MULTIPLY": torch.mul,
    "DIVIDE": torch.div,
    "MAXIMUM": torch.maximum,
    "POWER": torch.pow,
    "EXP": lambda x, _: x.exp(),
    "SQRT": lambda x, _: x.sqrt(),
}
REDUCTIONS: dict[str, Callable[[Tensor, int], Tensor]] = {
    "SUM": lambda x, axis: x.sum(axis, keepdim=True),
    "MEAN": lambda x, axis: x.mean(axis, keepdim=True),
    "MAXIMUM": lambda x, axis: x.amax(axis, keepdim=True),
    "SQUARES": lambda x, axis: x.square().sum(axis, keepdim=True),
}


@dataclass(frozen=True)
class Mode:
    """How cuDNN is asked to compute."""

    dtype: torch.dtype
    tensor_cores: bool


MODES = {
    "fp32": Mode(torch.float32, tensor_cores=False),
    "tf32": Mode(torch.float32, tensor_cores=True),
    "fp16": Mode(torch.float16, tensor_cores=True),
}


def both(settings: Layer, name: str) -> list[int]:
    """A property of a window, down and across."""
    return [settings["rows"][name], settings["columns"][name]]


class Network:
    """Applies layers in order. Weights are drawn on the first pass and then kept."""

    def __init__(self, layers: list[Layer], mode: Mode, device: str, fuse_relu: bool) -> None:
        self.layers = layers
        self.mode = mode
        self.device = device
        self.fuse_relu = fuse_relu
        self.weights: dict[tuple[int, str], Tensor] = {}
        self.values: dict[int, Tensor] = {}
        self.position = 0
        self.last_readers = {i: at for at, layer in enumerate(layers) for i in layer["inputs"]}

    def run(self) -> None:
        for position, layer in enumerate(self.layers):
            self.position = position
            value = self.apply(layer)
            if [*value.shape[:1], *value.shape[2:]] != layer["shape"][:1] + layer["shape"][2:]:
                raise ValueError(f"a {layer['kind']} gave {value.shape}, not {layer['shape']}")
            self.values[position] = value
            # Memory that is reused stays in the cache.
            for read in set(layer["inputs"]):
                if self.last_readers[read] == position:
                    del self.values[read]

    def padded(self, channels: int) -> int:
        return (channels + 7) // 8 * 8 if self.mode.tensor_cores else channels

    def weight(self, role: str, bound: float, *shape: int) -> Tensor:
        key = (self.position, role)
        if key not in self.weights:
            values = (torch.rand(shape, device=self.device) * 2 - 1) * bound
            last = self.mode.tensor_cores and len(shape) == 4
            layout = torch.channels_last if last else torch.contiguous_format
            self.weights[key] = values.to(self.mode.dtype).contiguous(memory_format=layout)
        return self.weights[key]

    def unpadded(self, position: int) -> Tensor:
        value, shape = self.values[position], self.layers[position]["shape"]
        return value.narrow(1, 0, shape[1]) if len(shape) == 4 else value

    def apply(self, layer: Layer) -> Tensor:
        kind, shape, settings = layer["kind"], layer["shape"], layer["settings"]
        it = settings.get("it", {})
        wide = [self.values[i] for i in layer["inputs"]]
        exact = [self.unpadded(i) for i in layer["inputs"]]
        match kind:
            case "Input":
                return self.weight("input", 0.5, shape[0], self.padded(shape[1]), *shape[2:])
            case "Constant":
                return self.weight("constant", 1, *shape)
            case "Convolve":
                return self.convolve(layer, wide, exact[0])
            case "Pool":
                return self.pool(wide[0], it, shape)
            case "Pointwise":
                x = wide[0]
                if settings["affine"]:
                    each = [x.shape[1]] + [1] * (x.dim() - 2)
                    shift, scale = self.weight("shift", 0.1, *each), self.weight("scale", 1, *each)
                    x = torch.addcmul(shift, x, scale)
                return self.activate(x, settings["activation"])
            case "Combine":
                operands = wide if wide[0].shape == wide[1].shape else exact
                result = FORMULAS[settings["formula"]](*operands)
                return self.activate(result, settings["activation"])
            case "Concat":
                return torch.cat(wide if it["axis"] == 1 else exact, it["axis"])
            case "Reduce":
                return REDUCTIONS[it["kind"]](exact[0], it["axis"])
            case "Softmax":
                return exact[0].softmax(it["axis"])
            case "Reshape":
                return exact[0].reshape(shape)
            case "Permute":
                return exact[0].permute(it["order"])
            case "Slice" if it["step"] == 1:
                source = exact[0] if it["axis"] == 1 else wide[0]
                return source.narrow(it["axis"], it["first"], it["count"])
        raise KeyError(kind)

    def activate(self, x: Tensor, kind: str) -> Tensor:
        if kind == "PRELU":
            return functional.prelu(x, self.weight("slopes", 0.2, x.shape[1]))
        return ACTIVATIONS[kind](x)

    def convolve(self, layer: Layer, inputs: list[Tensor], exact: Tensor) -> Tensor:
        settings, x, residuals = layer["settings"], inputs[0], inputs[1:]
        groups, outputs = settings["groups"], layer["shape"][1]
        if groups == 1:
            outputs = self.padded(outputs)
        elif groups == outputs == exact.shape[1]:
            groups = outputs = x.shape[1]
        else:
            x = exact
        kernel, stride, dilation = (both(settings, it) for it in ("kernel", "stride", "dilation"))
        padding, after = both(settings, "padBefore"), both(settings, "padAfter")
        bound = (6 * groups / (x.shape[1] * kernel[0] * kernel[1])) ** 0.5
        bias = self.weight("bias", 0.1, outputs)
        if settings["transposed"]:
            weight = self.weight("filter", bound, x.shape[1], outputs // groups, *kernel)
            y = functional.conv_transpose2d(x, weight, bias, stride, padding, 0, groups, dilation)
            return self.activate(y, settings["activation"])
        if padding != after:
            x, padding = functional.pad(x, [padding[1], after[1], padding[0], after[0]]), [0, 0]
        weight = self.weight("filter", bound, outputs, x.shape[1] // groups, *kernel)
        window = (stride, padding, dilation, groups)
        early = residuals[0] if settings["residual"] else None
        fused = self.fuse_relu and settings["activation"] == "RELU"
        if fused and early is None:
            y = torch.cudnn_convolution_relu(x, weight, bias, *window)
        elif fused and early.shape[1] == outputs:
            y = torch.cudnn_convolution_add_relu(x, weight, early, 1, bias, *window)
        else:
            y = functional.conv2d(x, weight, bias, *window)
            y = self.activate(y if early is None else add(y, early), settings["activation"])
        return add(y, residuals[-1]) if settings["lateResidual"] else y

    @staticmethod
    def pool(x: Tensor, settings: Layer, shape: list[int]) -> Tensor:
        window = [both(settings, name) for name in ("kernel", "stride", "padBefore")]
        function = functional.max_pool2d if settings["kind"] == "MAXIMUM" else functional.avg_pool2d
        return function(x, *window, ceil_mode=True)[:, :, : shape[2], : shape[3]]


def add(first: Tensor, second: Tensor) -> Tensor:
    """The two may differ in their padding."""
    channels = min(first.shape[1], second.shape[1])
    return first[:, :channels] + second[:, :channels]


def median_ms(network: Network) -> float:
    """From the launch of one pass until the device has finished it."""
    # A graph can be captured only after a warm-up on another stream.
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(WARM_UP_RUNS):
            network.run()
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        network.run()
    times: list[float] = []
    while len(times) < WARM_UP_RUNS + FEWEST_RUNS or sum(times) < SECONDS:
        start = time.perf_counter()
        graph.replay()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return 1e3 * statistics.median(times[WARM_UP_RUNS:])


def answer(layers: list[Layer], mode: Mode) -> dict[str, float | str]:
    torch.backends.cudnn.allow_tf32 = mode.tensor_cores
    has_relu = any(layer["settings"].get("activation") == "RELU" for layer in layers)
    times = []
    problem = ""
    for fuse_relu in (False, True) if has_relu else (False,):
        try:
            times.append(median_ms(Network(layers, mode, "cuda", fuse_relu)))
        except KeyError as missing:
            return {"absent": f"cudnn_nets.py has no {missing}"}
        except (RuntimeError, ValueError) as error:
            problem = str(error).partition("\n")[0]
            print(f"cudnn_nets.py, fused {fuse_relu}: {problem}", file=sys.stderr)
    return {"ms": min(times)} if times else {"failure": problem}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", required=True, help="the name of a CUDA device")
    wanted = parser.parse_args().device
    names = [torch.cuda.get_device_name(i) for i in range(torch.cuda.device_count())]
    if wanted not in names:
        parser.exit(1, f"PyTorch finds no {wanted}, only {names}\n")
    torch.cuda.set_device(names.index(wanted))
    torch.backends.cudnn.benchmark = True
    torch.set_grad_enabled(False)
    print(f"PyTorch {torch.__version__}, cuDNN {torch.backends.cudnn.version()}", file=sys.stderr)
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps(answer(request["layers"], MODES[request["mode"]])), flush=True)


if __name__ == "__main__":
    main()
