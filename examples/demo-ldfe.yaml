# The detection half of `./bifocal demo`, which generates the dataset.
name: demo-ldfe
model: {name: ldfe, preset: nano}
data: {train: demo-detection/train, test: [demo-detection/test]}
training:
  epochs: 6
  imageSize: 96
  learningRate: 0.003
  warmup: {batches: 20}
  augmentation: {mosaic: 0, scale: 0.2}
robustness: {overexposure: [1, 2, 3, 4, 5], scenes: true}
export: {onnx: true}
