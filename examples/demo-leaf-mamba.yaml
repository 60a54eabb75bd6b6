# The saliency half of `./bifocal demo`, which generates the dataset.
name: demo-leaf-mamba
model: {name: leaf-mamba, preset: nano}
data: {train: demo-saliency/train, test: [demo-saliency/test]}
training: {epochs: 5, imageSize: 64}
robustness: {overexposure: [1, 2, 3, 4, 5], scenes: true}
export: {onnx: true}
