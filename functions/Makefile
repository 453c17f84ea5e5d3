# Run by `sam build` for each function. All have the same code; their libraries are in the layer.
LAMBDA_PYTHON ?= 3.13

.SILENT:

build-%:
	cp -R vibegrade_functions "$(ARTIFACTS_DIR)/"
	find "$(ARTIFACTS_DIR)" -name __pycache__ -prune -exec rm -rf {} +
	uv run --quiet --no-project --python "$(LAMBDA_PYTHON)" python -m compileall -q \
		--invalidation-mode unchecked-hash -s "$(ARTIFACTS_DIR)" -p /var/task "$(ARTIFACTS_DIR)"
