PYTHON ?= python3
BIN := .venv/bin

# Each is COMMAND:PACKAGE, by Debian's names.
TEST_NEEDS := mkfs.ext4:e2fsprogs mount:mount git:git
MATRIX_NEEDS := $(TEST_NEEDS) mkfs.xfs:xfsprogs mkfs.btrfs:btrfs-progs
CHECK_NEEDS := $(MATRIX_NEEDS) setpriv:util-linux valgrind:valgrind cc:build-essential node:nodejs coreutils:rust-coreutils rsync:rsync jq:jq strace:strace inotifywait:inotify-tools watchman:watchman chromium:chromium
BENCH_NEEDS := $(CHECK_NEEDS) fatrace:fatrace

IS_ROOT := $(filter 0,$(shell id -u))
# Under `sudo make`, the virtual environment still belongs to the user whose checkout this is.
AS_USER := $(if $(IS_ROOT),$(if $(filter $(SUDO_UID),$(shell stat -c %u .)),sudo -u '$(SUDO_USER)' env PATH="$$PATH"))
# sudo drops the environment, and root must leave no bytecode behind.
CHOICES := FA2JSON FILESYSTEM TIMEOUT KNOWN_FAILURES LACKS SURROUNDINGS THOROUGH SEED OPERATIONS SHRINK_TIME ENDURANCE
from = $(strip $(foreach name,$(2),$(if $(filter $(1),$(firstword $(origin $(name)))),$(name))))
AS_ROOT := $(if $(IS_ROOT),,sudo) env PATH="$$PATH" PYTHONDONTWRITEBYTECODE=1 \
	$(foreach name,$(call from,environment,$(CHOICES)),$(name)="$$$(name)")

# Every other NAME=VALUE goes to the suite as it was typed. The suite knows a misspelt name.
TYPED := $(filter-out PYTHON ARGS PYTEST_ARGS BENCH TOOL JOBS CAUSE AFTER_THE_FIRST,$(call from,command,$(.VARIABLES)))
$(foreach name,$(TYPED),$(eval override export $(name) := $$(value $(name))))
VARIABLES := $(foreach name,$(TYPED),--variable "$(name):$$$(name)")
$(foreach goal,$(MAKECMDGOALS),$(if $(findstring :,$(goal)),\
	$(error Write $(subst :,=,$(goal)): make takes NAME=VALUE, where Robot takes NAME:VALUE)))
JUDGE := $(BIN)/python -m Fa2jsonLibrary
FILESYSTEMS := ext4 xfs btrfs tmpfs
IN_JOBS := $(if $(JOBS),--jobs '$(JOBS)')
# What these tags judge is the same on every filesystem.
SLOW_TAGS := leaks overflow burst races signals output start-up arguments names

# Prints the packages whose commands are missing.
missing = for need in $(1); do \
		PATH="$$PATH:/usr/sbin:/sbin" command -v $${need%:*} >/dev/null || printf ' %s' $${need\#*:}; \
	done; \
	$(PYTHON) -c 'import ensurepip' 2>/dev/null || test -f .venv/.runtime || printf ' python3-venv'
require = @packages=$$($(call missing,$(1) $(if $(IS_ROOT),,$(2)))); test -z "$$packages" || \
	{ echo "Install these packages first:$$packages (on Debian, 'make packages' does)" >&2; exit 1; }
install = @packages=$$($(call missing,$(1))); test -z "$$packages" || { \
	$(AS_ROOT) apt-get update && \
	$(AS_ROOT) DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $$packages; }

.PHONY: test again prune test-rootless matrix soak check check-long lint unit bench docs packages clean help compiled
.NOTPARALLEL:

test: ## Run the suites. FA2JSON=COMMAND picks the watcher, JOBS=N shares out, ARGS=... goes to robot
	$(call require,$(TEST_NEEDS),sudo:sudo)
	@$(MAKE) --no-print-directory --silent compiled $(if $(JOBS),$(BIN)/pabot)
	@$(AS_ROOT) $(JUDGE) $(IN_JOBS) $(VARIABLES) $(ARGS)

again: compiled ## Run the last run's reproducers, or with CAUSE=NAME one of them
	@$(AS_ROOT) $(JUDGE) --again '$(CAUSE)' $(VARIABLES) $(ARGS)

prune: compiled ## Remove the cases that passed in the last run from its known failures
	@$(AS_USER) $(JUDGE) --prune $(ARGS)

test-rootless: ## Run the suites without root, on tmpfs in a user namespace
	$(call require,unshare:util-linux git:git)
	@printf '6.16\n%s\n' "$$(uname -r)" | sort -VC || { echo "Cannot run without root: only Linux \
	6.16 and later let a user namespace mark a filesystem, and this is $$(uname -r)." >&2; exit 1; }
	@unshare --map-root-user --mount true || { echo "Cannot run without root: this machine does not \
	let you make a user namespace with mounts of its own. Use 'make test'." >&2; exit 1; }
	@$(MAKE) --no-print-directory compiled
	@unshare --map-root-user --mount $(JUDGE) --variable FILESYSTEM:tmpfs $(VARIABLES) $(ARGS)

matrix: ## Run the suites on all four filesystems, and merge them into results/log.html
	$(call require,$(MATRIX_NEEDS),sudo:sudo)
	@$(MAKE) --no-print-directory compiled
	@rm -f $(FILESYSTEMS:%=results/%.xml) results/log.html results/report.html results/failures.txt
	@for name in $(FILESYSTEMS); do \
		$(AS_ROOT) $(JUDGE) --nostatusrc --name $$name --settag $$name --outputdir results \
			--output $$name.xml --log NONE --report NONE \
			$(VARIABLES) --variable FILESYSTEM:$$name --variable ONE_OF_MANY:yes $(ARGS) $$rest || exit; \
		rest='$(AFTER_THE_FIRST)'; \
	done
	@$(AS_USER) $(JUDGE) --summarise $(FILESYSTEMS:%=results/%.xml)

soak: ## Run the cases in other surroundings, then every race, long waits and long random workloads
	@for name in odd-mount old-tree; do \
		$(MAKE) --no-print-directory test SURROUNDINGS=$$name OPERATIONS=$(or $(OPERATIONS),400) \
			ARGS="--exclude races --exclude endurance $$ARGS" || exit; \
	done
	@$(MAKE) --no-print-directory test THOROUGH=yes ENDURANCE='$(or $(ENDURANCE),5min)' \
		SEED=$(or $(SEED),random) OPERATIONS=$(or $(OPERATIONS),200000) \
		ARGS="--include generated --include races --include endurance $$ARGS"

include examples/tools.mk

check: ## Test this project: lint, types, the suites on four filesystems, and its own tests
	$(call require,$(CHECK_NEEDS),sudo:sudo)
	@$(MAKE) --no-print-directory lint matrix unit AFTER_THE_FIRST='$(SLOW_TAGS:%=--exclude %)'

check-long: ## Test the rest: every case on each filesystem, and each dialect, word and tool alone
	$(call require,$(CHECK_NEEDS),sudo:sudo)
	@$(MAKE) --no-print-directory matrix unit PYTEST_ARGS='-m long $(PYTEST_ARGS)'

lint: .venv/.tools ## Run ruff, mypy and robocop
	$(AS_USER) $(BIN)/ruff check .
	$(AS_USER) $(BIN)/ruff format --check .
	$(AS_USER) $(BIN)/mypy
	$(AS_USER) $(BIN)/robocop check --no-cache suites resources

unit: .venv/.tools compiled ## Run pytest. PYTEST_ARGS=... goes to it
	$(AS_ROOT) $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup $(PYTEST_ARGS)

bench: .venv/.tools ## Measure speed. BENCH=... names some of those in docs/figures.md
	$(call require,$(BENCH_NEEDS),sudo:sudo)
	@$(MAKE) --no-print-directory compiled
	$(AS_ROOT) $(BIN)/python -m benchmarks $(BENCH)

docs: .venv/.runtime ## Build the keyword reference, results/keywords.html
	$(AS_USER) $(BIN)/python -m robot.libdoc Fa2jsonLibrary results/keywords.html

packages: ## Install the Debian packages that `make check` needs
	$(call install,$(CHECK_NEEDS))

clean: ## Remove the virtual environment, results and caches
	rm -rf .venv examples/node_modules results dist .mypy_cache .ruff_cache log.html report.html output.xml
	find . -name __pycache__ -prune -exec rm -r {} +

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-15s%s\n", $$1, $$2 }' $(MAKEFILE_LIST)

compiled: .venv/.runtime
	@$(AS_USER) $(BIN)/python -m compileall -q Fa2jsonLibrary fa2json tests/watchers

.venv/.runtime: requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 10))' || \
		{ echo "Python 3.10 or later is needed. Name one with PYTHON=..." >&2; exit 1; }
	$(AS_USER) $(PYTHON) -m venv .venv
	$(AS_USER) $(BIN)/pip install --quiet --requirement requirements.txt
	@$(AS_USER) touch $@

$(BIN)/pabot: .venv/.runtime
	$(AS_USER) $(BIN)/pip install --quiet "$$(grep pabot requirements-dev.txt)"
	@$(AS_USER) touch $@

.venv/.tools: requirements-dev.txt .venv/.runtime
	$(AS_USER) $(BIN)/pip install --quiet --requirement requirements-dev.txt
	@$(AS_USER) touch $@
