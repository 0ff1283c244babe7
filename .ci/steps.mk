# CI's job graph. Each step can use every core, so the second slot only fills the time in which the
# first uses one or none. It runs at a low priority, and never two sets of tests that
# watch the clock run at once.
SHELL := bash
.PHONY: all test sanitize sanitize-build sanitize-threads lint synthesize
timed = TIMEFORMAT='step $@: %0R s, with %0U s of user and %0S s of system time'; time env -u MAKEFLAGS

all: test lint synthesize sanitize-build sanitize sanitize-threads

test:
	@$(timed) scripts/test
lint:
	@$(timed) nice scripts/lint
synthesize:
	@$(timed) nice scripts/synthesize
sanitize-build:
	@$(timed) nice scripts/sanitize --show-only --quiet
sanitize: test sanitize-build
	@$(timed) scripts/sanitize
sanitize-threads: test
	@$(timed) nice scripts/sanitize-threads
