# The beachcache command. Every C file under formatter/ is part of it. A build.mk in a subfolder may
# add to COMMAND_PACKAGES (pkg-config name:Debian package), COMMAND_OBJECTS and COMMAND_CFLAGS.

COMMAND := $(BUILD)/bin/beachcache
COMMAND_PACKAGES := jansson:libjansson-dev libxml-2.0:libxml2-dev zlib:zlib1g-dev
COMMAND_SOURCES := $(sort $(FREESTANDING_SOURCES) $(call sources_in,formatter))
COMMAND_OBJECTS := $(COMMAND_SOURCES:%.c=$(BUILD)/host/%.o)

# `run` starts the Valgrind that the tool was built for.
COMMAND_CFLAGS := -D_GNU_SOURCE \
    -DVALGRIND_PREFIX='"$(shell pkg-config --variable=prefix valgrind 2>/dev/null)"'

include $(wildcard formatter/*/build.mk)

LIBRARIES += $(COMMAND_PACKAGES)
ask_about_packages = $(shell pkg-config $(1) \
    $(foreach package,$(COMMAND_PACKAGES),$(firstword $(subst :, ,$(package)))) 2>/dev/null)
COMMAND_CFLAGS += $(patsubst -I%,-isystem %,$(call ask_about_packages,--cflags))
COMMAND_LIBS += $(call ask_about_packages,--libs) -lm

$(BUILD)/host/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(COMMAND_CFLAGS) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

$(COMMAND): $(COMMAND_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(COMMAND_LIBS)

$(BUILD)/share/man/man1/beachcache.1: $(COMMAND)
	@mkdir -p $(@D)
	for name in $$($< help --format=names); do \
	    $< help --format=man $$name >$(@D)/beachcache-$$name.1 || exit; done
	$< help --format=man >$@

$(BUILD)/share/bash-completion/completions/beachcache: $(COMMAND)
	@mkdir -p $(@D)
	$< help --format=bash >$@

all: $(COMMAND) $(BUILD)/share/man/man1/beachcache.1 \
    $(BUILD)/share/bash-completion/completions/beachcache

include tests/fuzz/build.mk
