# The only build. Each folder states its own targets in a build.mk; all output goes under $(BUILD).

VERSION := 0.2.0
BUILD ?= build
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local
PACKAGES ?= $(BUILD)
JOBS ?= $(shell nproc)

# Only the default prefix reaches outside itself, into Valgrind's own directory.
LINK_INTO_VALGRIND ?= $(if $(filter file,$(origin PREFIX)),yes,no)

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wundef -Wwrite-strings
COMMON_FLAGS = -std=gnu11 -I. -MMD -MP -DBEACHCACHE_VERSION='"$(VERSION)"' $(WARNINGS) $(WERROR)

sources_in = $(sort $(shell find $(1) -name '*.c' 2>/dev/null))

# Code without libc, which the tool, the command and the unit tests all compile.
FREESTANDING_SOURCES := $(call sources_in,cachemodel formatter/profile/write formatter/text)

# What the build needs, as NAME:DEBIAN-PACKAGE. Each build.mk adds its own.
PROGRAMS := $(firstword $(CC)):$(if $(findstring clang,$(CC)),clang,gcc) pkg-config:pkg-config
LIBRARIES := valgrind:valgrind

MAKEFLAGS += --no-print-directory
SUBMAKE_JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

.DELETE_ON_ERROR:
.PHONY: all help setup install uninstall dist deb clean
all:

include $(wildcard */build.mk tool/client/build.mk) .scripts/lint.mk

packages_without = $(foreach need,$(2),$(if $(shell $(1) $(firstword $(subst :, ,$(need))) \
    >/dev/null 2>&1 && echo found),,$(lastword $(subst :, ,$(need)))))
MISSING_PROGRAMS = $(call packages_without,command -v,$(PROGRAMS))
MISSING_PACKAGES = $(sort $(MISSING_PROGRAMS) \
    $(call packages_without,pkg-config --exists,$(LIBRARIES)))

# These goals build nothing, or install what is missing and then start make again.
SELF_SUFFICIENT_GOALS := help setup demo test test-programs bench lint uninstall dist clean
ifneq ($(filter-out $(SELF_SUFFICIENT_GOALS),$(or $(MAKECMDGOALS),all)),)
ifneq ($(MISSING_PACKAGES),)
$(error Missing: $(MISSING_PACKAGES). On Debian or Ubuntu, "make setup" installs what is missing)
endif
endif

help:
	@echo 'make            build'
	@echo 'make setup      install the Debian or Ubuntu packages that the build lacks'
	@echo 'make demo       set up, build, and profile a sum by rows and by columns [SIZE=10000]'
	@echo 'make test       set up, build, and run every test'
	@echo 'make install    install [PREFIX=/usr/local] [DESTDIR=]; make uninstall undoes it'
	@echo 'make bench      time beachcache beside its peers [TOPICS=] [WORKLOADS=] [REPEATS=3]'
	@echo 'make lint       run the linters'
	@echo 'make dist, deb  make a source archive, or a Debian package [PACKAGES=$(BUILD)]'

setup:
	@.scripts/install-packages $(MISSING_PACKAGES) $(if $(MISSING_PROGRAMS),libc6-dev)

install: all
	@.scripts/install "$(BUILD)" "$(DESTDIR)" "$(PREFIX)" $(LINK_INTO_VALGRIND)

uninstall:
	@.scripts/uninstall "$(DESTDIR)" "$(PREFIX)"

dist:
	@mkdir -p $(PACKAGES)
	git archive --prefix=beachcache-$(VERSION)/ -o $(PACKAGES)/beachcache-$(VERSION).tar.gz HEAD

deb: all
	@.scripts/make-deb "$(BUILD)" $(VERSION) "$(PACKAGES)"

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' -type f 2>/dev/null)
