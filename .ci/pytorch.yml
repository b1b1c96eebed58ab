# Only the tests use PyTorch. PyPI's brings gigabytes of CUDA libraries, and this does not.
name: pytorch
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - numpy=2.4.6
  - pytorch=2.13.0=cpu_generic*
