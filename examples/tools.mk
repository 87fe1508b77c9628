# Real tools: how each is installed and run, and what it does not promise.
TOOLS := inotifywait fsnotifywait fswatch watchman watchdog watchfiles chokidar

fsnotifywait_LACKS := past-paths
fswatch_LACKS := close-write,ondir,rename
watchman_LACKS := close-write,attrib,rename,order
watchfiles_LACKS := close-write,attrib,ondir,rename,order
chokidar_LACKS := close-write,attrib,rename,order

watchdog_VERSION := 7.1.1
watchfiles_VERSION := 1.3.0
chokidar_VERSION := 6.0.1

watchdog_PYTHON := .venv/watchdog/bin/python
watchfiles_PYTHON := .venv/watchfiles/bin/python
chokidar_COMMAND := node examples/chokidar_adapter.mjs
tool_command = $(or $($(TOOL)_COMMAND),$(or $($(TOOL)_PYTHON),$(BIN)/python) examples/$(TOOL)_adapter.py)

.PHONY: judge $(TOOLS:%=install-%)

judge: $(addprefix install-,$(filter $(TOOLS),$(TOOL))) ## Install a real watcher and judge it. TOOL=NAME says which
	$(if $(filter $(TOOLS),$(TOOL)),,$(error Give TOOL=NAME, with one of: $(TOOLS)))
	@$(MAKE) --no-print-directory test FA2JSON='$(tool_command)' LACKS=$(or $(LACKS),$($(TOOL)_LACKS),nothing) \
		KNOWN_FAILURES='$(or $(KNOWN_FAILURES),examples/known/$(TOOL).txt)'

install-inotifywait install-fsnotifywait:
	$(call install,inotifywait:inotify-tools)

install-fswatch install-watchman: install-%:
	$(call install,$*:$*)

install-watchdog install-watchfiles: install-%: .venv/.runtime
	@test -d .venv/$* || $(AS_USER) $(PYTHON) -m venv .venv/$*
	@$(AS_USER) .venv/$*/bin/pip install --quiet --disable-pip-version-check $*==$($*_VERSION)

install-chokidar:
	$(call install,node:nodejs npm:npm)
	@$(AS_USER) npm install --silent --no-save --no-audit --ignore-scripts --prefix examples chokidar@$(chokidar_VERSION)
