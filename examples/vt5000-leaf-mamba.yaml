# LEAF-Mamba fitted to a sample of VT5000 (Tu et al., TMM 2023), small enough for a CPU.
#
#   ./bifocal dataset add vt5000 path/to/sample  # RGB/, T/ and GT/
#   ./bifocal run examples/vt5000-leaf-mamba.yaml
#
# A folder without splits is the one split `all`, so these scores are on training data, and are
# labelled so. With train/ and test/ folders, name those splits and remove allowOverlap.
name: vt5000-leaf-mamba
model: {name: leaf-mamba, preset: nano}
data: {train: vt5000/all, test: [vt5000/all], allowOverlap: true}
training: {epochs: 150, imageSize: 128, seed: 1}
robustness: {overexposure: [1, 2, 3, 4, 5]}
export: {onnx: true}
