#!/bin/sh
# Build .venv, or bring it up to date in place, so that whatever else was installed there stays.
set -eu
env=$PWD/.venv
python=python$(cat .python-version)
# micromamba and conda are often shell functions, which a script cannot see; their variables name the programs.
conda=$(command -v micromamba || command -v mamba || command -v conda || echo "${MAMBA_EXE:-${CONDA_EXE:-}}")
export CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true

if [ -d "$env/conda-meta" ]; then
    [ -z "$conda" ] || "$conda" env update --prefix "$env" --file environment.yml
elif [ -f "$env/pyvenv.cfg" ] || "$python" -c "" 2>/dev/null; then
    [ -f "$env/pyvenv.cfg" ] || "$python" -m venv "$env"
    # On Linux, pip's usual torch brings 3 GB of CUDA, which is no use without an NVIDIA card.
    index=${TORCH_INDEX-https://download.pytorch.org/whl/cpu}
    if [ -n "$index" ] && [ "$(uname)" = Linux ] && ! command -v nvidia-smi >/dev/null; then
        # An extra index in the user's pip settings could outbid this one with a newer CUDA build.
        PIP_EXTRA_INDEX_URL=$index "$env/bin/python" -m pip install --no-deps --index-url "$index" torch ||
            echo "PyTorch's CPU build could not be fetched, so pip will take the larger usual one."
    fi
elif [ -n "$conda" ]; then
    "$conda" env create --prefix "$env" --file environment.yml
else
    echo "Building .venv needs $python, or micromamba, mamba or conda. Install one, or see docs/install.md." >&2
    exit 1
fi
"$env/bin/python" -m pip install --editable '.[dev]'
