# Run by `sam build`, from the top of the repository.
# Bytecode needs the runtime's own Python. uv fetches one unless LAMBDA_PYTHON gives a path.
LAMBDA_PYTHON ?= 3.13
RUNTIME = $(shell uv run --quiet --no-project --python "$(LAMBDA_PYTHON)" python -c 'import sys; print(sys.executable)')
LAYER := $(ARTIFACTS_DIR)/python

.SILENT:

build-CoreLayer:
	mkdir -p "$(LAYER)"
	uv export --quiet --frozen --no-dev --no-emit-project --python "$(RUNTIME)" \
		--output-file "$(ARTIFACTS_DIR)/requirements.txt"
	uv pip install --quiet --python "$(RUNTIME)" \
		--python-platform x86_64-manylinux_2_34 --only-binary :all: \
		--link-mode copy --target "$(LAYER)" --requirement "$(ARTIFACTS_DIR)/requirements.txt"
	cp -R layers/core/vibegrade "$(LAYER)/"
	rm -rf "$(ARTIFACTS_DIR)/requirements.txt" "$(LAYER)/bin" "$(LAYER)/.lock"
	find "$(LAYER)" -name __pycache__ -prune -exec rm -rf {} +
	"$(RUNTIME)" -W ignore -m compileall -q -j 0 \
		--invalidation-mode unchecked-hash -s "$(ARTIFACTS_DIR)" -p /opt "$(LAYER)"
