#!/usr/bin/env python3
"""Times cuDNN, through PyTorch, on the networks of `./oclvision bench net`.

Each network has seeded weights and runs as a CUDA graph with its input and output on the device,
after cuDNN's autotuner has chosen its kernels. For tf32 and fp16, channels are padded to multiples
of 8 and stored last, which tensor cores need. ReLU is tried fused and unfused; the faster counts.
"""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

import torch
from torch import Tensor
from torch.nn import functional

WARM_UP_RUNS = 10
POOL = 0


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


class Layers:
    """Applies layers in order. A layer's weights are drawn on the first pass and then kept."""

    def __init__(self, mode: Mode, device: str, fuse_relu: bool) -> None:
        self.mode = mode
        self.device = device
        self.fuse_relu = fuse_relu
        self.generator = torch.Generator().manual_seed(1)
        self.weights: dict[int, tuple[Tensor, Tensor, Tensor]] = {}
        self.numbers: Iterator[int] = count()

    def run(self, net: "Net", image: Tensor) -> Tensor:
        self.numbers = count()
        return net(self, image)

    def padded(self, channels: int) -> int:
        return (channels + 7) // 8 * 8 if self.mode.tensor_cores else channels

    def uniform(self, bound: float, *shape: int) -> Tensor:
        values = (torch.rand(*shape, generator=self.generator) * 2 - 1) * bound
        values = values.to(self.device, self.mode.dtype)
        if self.mode.tensor_cores and len(shape) == 4:
            return values.contiguous(memory_format=torch.channels_last)
        return values

    def conv(
        self,
        x: Tensor,
        outputs: int,
        kernel: int,
        activation: str = "relu",
        stride: int = 1,
        dilation: int = 1,
        groups: int = 1,
    ) -> Tensor:
        number = next(self.numbers)
        if number not in self.weights:
            inputs, outputs = x.shape[1] // groups, self.padded(outputs)
            self.weights[number] = (
                self.uniform((6 / inputs) ** 0.5 / kernel, outputs, inputs, kernel, kernel),
                self.uniform(0.1, outputs),
                self.uniform(0.1, outputs) + 0.2,
            )
        weight, bias, slopes = self.weights[number]
        window = ([stride] * 2, [kernel // 2 * dilation] * 2, [dilation] * 2, groups)
        if activation == "relu" and self.fuse_relu:
            return torch.cudnn_convolution_relu(x, weight, bias, *window)
        y = functional.conv2d(x, weight, bias, *window)
        if activation == "prelu":
            return functional.prelu(y, slopes)
        if activation == "elu":
            return functional.elu_(y)
        return functional.relu_(y) if activation == "relu" else y

    def head(self, x: Tensor, hidden: int, outputs: int, activation: str = "relu") -> Tensor:
        return self.conv(self.conv(x, hidden, 1, activation), outputs, 1, "none")


Net = Callable[[Layers, Tensor], Tensor]


def vgg_features(layers: Layers, x: Tensor, last_activations: str) -> Tensor:
    for width in (64, 64, POOL, 128, 128, POOL, 256, 256, 256, 256, POOL, 512):
        if width == POOL:
            x = functional.max_pool2d(x, 2, ceil_mode=True)
        else:
            x = layers.conv(x, width, 3)
    for width in (512, 256, 128):
        x = layers.conv(x, width, 3, last_activations)
    return x


def coco(layers: Layers, image: Tensor) -> Tensor:
    def branch(x: Tensor, first: bool, outputs: int) -> Tensor:
        for _ in range(3 if first else 5):
            x = layers.conv(x, 128, 3 if first else 7)
        return layers.head(x, 512 if first else 128, outputs)

    features = vgg_features(layers, image, "relu")
    fields, maps = branch(features, True, 38), branch(features, True, 19)
    for _ in range(5):
        joined = torch.cat([fields, maps, features], 1)
        fields, maps = branch(joined, False, 38), branch(joined, False, 19)
    return torch.cat([maps, fields], 1)


def body_25(layers: Layers, image: Tensor) -> Tensor:
    def stage(x: Tensor, first: bool, outputs: int) -> Tensor:
        for _ in range(5):
            chain = [x]
            for _ in range(3):
                chain.append(layers.conv(chain[-1], 96 if first else 128, 3, "prelu"))
            x = torch.cat(chain[1:], 1)
        return layers.head(x, 256 if first else 512, outputs, "prelu")

    features = vgg_features(layers, image, "prelu")
    fields = stage(features, True, 52)
    for _ in range(3):
        fields = stage(torch.cat([features, fields], 1), False, 52)
    maps = stage(torch.cat([features, fields], 1), True, 26)
    maps = stage(torch.cat([features, maps, fields], 1), False, 26)
    return torch.cat([maps, fields], 1)


def lightweight(layers: Layers, image: Tensor) -> Tensor:
    x = layers.conv(image, 32, 3, stride=2)
    for i, width in enumerate((64, 128, 128, 256, 256, 512, 512, 512, 512, 512, 512), start=1):
        stride, dilation, channels = 2 if i in (2, 4) else 1, 2 if i == 7 else 1, x.shape[1]
        x = layers.conv(layers.conv(x, channels, 3, "relu", stride, dilation, channels), width, 1)
    aligned = layers.conv(x, 128, 1, "elu")
    x = layers.conv(aligned, 128, 1, "elu")
    for _ in range(3):
        x = layers.conv(layers.conv(x, 128, 3, "elu", groups=128), 128, 1, "elu")
    x = features = layers.conv(aligned + x, 128, 3)
    for _ in range(3):
        x = layers.conv(x, 128, 3)
    x = torch.cat([layers.head(x, 512, 38), layers.head(x, 512, 19), features], 1)
    for _ in range(5):
        narrow = layers.conv(x, 128, 1)
        x = narrow + layers.conv(layers.conv(narrow, 128, 3), 128, 3, dilation=2)
    return torch.cat([layers.head(x, 128, 19), layers.head(x, 128, 38)], 1)


NETS: dict[str, Net] = {"body_25": body_25, "coco": coco, "lightweight": lightweight}


def median_ms(net: Net, layers: Layers, width: int, height: int, runs: int) -> float:
    """From the launch of one pass until the device has finished it."""
    image = layers.uniform(0.5, 1, layers.padded(3), height, width)
    # A graph can be captured only after a warm-up on another stream.
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for _ in range(WARM_UP_RUNS):
            layers.run(net, image)
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        layers.run(net, image)
    times = []
    for _ in range(WARM_UP_RUNS + runs):
        start = time.perf_counter()
        graph.replay()
        torch.cuda.synchronize()
        times.append(1e3 * (time.perf_counter() - start))
    return statistics.median(times[WARM_UP_RUNS:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nets", nargs="+", choices=NETS, default=list(NETS))
    parser.add_argument("--modes", nargs="+", choices=MODES, default=list(MODES))
    parser.add_argument("--width", type=int, default=656)
    parser.add_argument("--height", type=int, default=368)
    parser.add_argument("--runs", type=int, default=100)
    options = parser.parse_args()
    if min(options.width, options.height, options.runs) < 1:
        parser.error("--width, --height and --runs must be positive")
    if not torch.cuda.is_available():
        parser.exit(1, "PyTorch finds no CUDA device\n")

    torch.backends.cudnn.benchmark = True
    torch.set_grad_enabled(False)
    versions = f"PyTorch {torch.__version__}, cuDNN {torch.backends.cudnn.version()}"
    print(f"{torch.cuda.get_device_name()}, {versions}")
    print(f"{options.width}x{options.height}, batch 1, median ms")
    for name in options.nets:
        for mode_name in options.modes:
            mode = MODES[mode_name]
            torch.backends.cudnn.allow_tf32 = mode.tensor_cores
            size = (options.width, options.height)
            unfused, fused = (
                median_ms(NETS[name], Layers(mode, "cuda", fuse), *size, options.runs)
                for fuse in (False, True)
            )
            both = f"(unfused {unfused:.2f}, fused {fused:.2f})"
            print(f"{name:12} {mode_name} {min(unfused, fused):8.2f}  {both}", flush=True)


if __name__ == "__main__":
    main()
