BIN := .venv/bin

.PHONY: lab test bench
lab: .venv/.ready
	$(BIN)/motoreeg lab $(ARGS)

test: .venv/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal $(ARGS)

bench: .venv-peer/.ready
	.venv-peer/bin/python benchmarks/training.py
	$(BIN)/python benchmarks/reading.py
	$(BIN)/python benchmarks/lessons.py

# braindecode, laid over .venv so that both sides use one PyTorch. It imports torchaudio but needs none of its compiled
# parts, which do not load beside PyTorch's CPU build.
.venv-peer/.ready: .venv/.ready
	$(BIN)/python -m venv --clear .venv-peer
	$(BIN)/python -c 'import site; print(f"import site; site.addsitedir({site.getsitepackages()[0]!r})")' \
		> "$$(echo .venv-peer/lib/python3.*/site-packages)/motoreeg_env.pth"
	.venv-peer/bin/python -m pip install 'braindecode==1.8.*'
	find .venv-peer -path '*/torchaudio/*' -name '*.so' -delete
	touch $@

.venv/.ready: environment.yml pyproject.toml tools/make_env.sh
	sh tools/make_env.sh
	touch $@
