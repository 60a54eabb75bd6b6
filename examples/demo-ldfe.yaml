# The detection half of `./bifocal demo`, which generates the dataset.
name: demo-ldfe
model: {name: ldfe, preset: nano}
data: {train: demo-detection/train, test: [demo-detection/test]}
training: {epochs: 8, imageSize: 128, seed: 1}
robustness: {overexposure: [1, 3, 5], scenes: true}
export: {onnx: true}
