Metadata-Version: 2.4
Name: {name}
Version: {version}
Summary: marchkit's gradient kernels and allreduce: for DLPack arrays, as a PyTorch backend and as TensorFlow operators
Requires-Python: >={python}
Classifier: Typing :: Typed
{license_files}
