# What the lessons need, and all that Binder installs. The tools for working on the course are in pyproject.toml.
name: motoreeg
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  - einops
  - ipywidgets>=7.7
  - jaxtyping
  - joblib
  - jupyterlab>=4.2
  - lazy-loader
  - matplotlib-base>=3.10
  - mne-base>=1.13
  - numpy>=2.1
  - pandas>=2.2
  - plotly>=5.24
  - pooch
  - psutil
  - pyriemann>=0.12
  - pytorch-cpu>=2.6
  - safetensors
  - scikit-learn>=1.6
  - scipy>=1.15
  - tqdm
