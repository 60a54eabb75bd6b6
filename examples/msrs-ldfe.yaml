# LDFE on MSRS (Tang et al., Information Fusion 2022) with YOLO labels, small enough for a CPU.
#
#   ./bifocal dataset add msrs path/to/MSRS      # train/ and val/, each with vi/, ir/ and labels/
#   ./bifocal run examples/msrs-ldfe.yaml
name: msrs-ldfe
model: {name: ldfe, preset: nano}
data: {train: msrs/train, test: [msrs/val]}
training: {epochs: 60, imageSize: 320, seed: 1}
robustness: {overexposure: [1, 2, 3, 4, 5], scenes: true}
export: {onnx: true}
