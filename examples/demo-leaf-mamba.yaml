# The saliency half of `./bifocal demo`, which generates the dataset.
name: demo-leaf-mamba
model: {name: leaf-mamba, preset: nano}
data: {train: demo-saliency/train, test: [demo-saliency/test]}
training: {epochs: 6, imageSize: 64, seed: 1}
robustness: {overexposure: [1, 3, 5], scenes: true}
export: {onnx: true}
