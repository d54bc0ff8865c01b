BIN := .venv/bin

.PHONY: lab test book test-book bench results
lab: .venv/.ready
	$(BIN)/motoreeg lab $(ARGS)

test: .venv/.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal $(ARGS)

book: .venv/.ready
	$(BIN)/python tools/make_book.py

test-book: book
	$(BIN)/pytest tests/test_book.py

# ARGS may be "--jobs 8 --device cuda". What cannot resume goes last, and the distillation table needs a checkpoint.
results: .venv/.ready
	for name in recipe candidates models controls; do $(BIN)/python tools/make_$${name}_table.py $(ARGS) || exit; done
	for task in six-class legs; do $(BIN)/python tools/make_ablation_table.py $$task $(ARGS) || exit; done
	for name in weight methods build-up loso labels; do $(BIN)/python tools/make_transfer_table.py $$name $(ARGS) || exit; done
	$(BIN)/python tools/make_contest_table.py
	$(BIN)/python tools/make_checkpoints.py
	$(BIN)/python tools/make_distillation_table.py

# A missed target fails the whole, but only after every benchmark has run.
bench: .venv-peer/.ready
	.venv-peer/bin/python -m pytest tests/test_parity.py
	for name in training file_to_score startup; do .venv-peer/bin/python benchmarks/$$name.py || failed="$$failed $$name"; done; \
	for name in scaling reading lessons; do $(BIN)/python benchmarks/$$name.py || failed="$$failed $$name"; done; \
	test -z "$$failed" || { echo "Failed or missed a target:$$failed"; exit 1; }

# braindecode, laid over .venv so that both sides use one PyTorch. It imports torchaudio but needs none of its compiled
# parts, which do not load beside PyTorch's CPU build. It also asks for a montage by a name that MNE 1.14 dropped.
.venv-peer/.ready: .venv/.ready
	$(BIN)/python -m venv --clear .venv-peer
	$(BIN)/python -c 'import site; print(f"import site; site.addsitedir({site.getsitepackages()[0]!r})")' \
		> "$$(echo .venv-peer/lib/python3.*/site-packages)/motoreeg_env.pth"
	.venv-peer/bin/python -m pip install 'braindecode==1.8.*' 'mne<1.14'
	find .venv-peer -path '*/torchaudio/*' -name '*.so' -delete
	touch $@

.venv/.ready: .python-version environment.yml pyproject.toml tools/make_env.sh
	sh tools/make_env.sh
	touch $@
