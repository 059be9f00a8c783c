# The Valgrind tool, built against the installed SDK that pkg-config finds.

valgrind_variable = $(shell pkg-config --variable=$(1) valgrind 2>/dev/null)
VALGRIND_ARCH := $(call valgrind_variable,arch)
VALGRIND_OS := $(call valgrind_variable,os)
VALGRIND_PLATFORM := $(call valgrind_variable,platform)
VALGRIND_PREFIX := $(call valgrind_variable,prefix)
VALGRIND_TOOL_DIR := $(patsubst %/,%,$(dir $(firstword $(wildcard $(foreach place,libexec lib \
    lib/* lib64,$(VALGRIND_PREFIX)/$(place)/valgrind/none-$(VALGRIND_PLATFORM))))))

TOOL_DIR := $(BUILD)/libexec/beachcache
TOOL := $(TOOL_DIR)/beachcache-$(VALGRIND_PLATFORM)
TOOL_SOURCES := $(filter-out tool/client/% tool/arch/%,$(call sources_in,tool)) \
    $(call sources_in,tool/arch/$(VALGRIND_ARCH))
TOOL_OBJECTS := $(patsubst %.c,$(BUILD)/tool-objects/%.o,$(TOOL_SOURCES) $(FREESTANDING_SOURCES))

# Valgrind reads the tool's own debug information, and 3.19 cannot read clang's DWARF 5.
TOOL_CFLAGS := -gdwarf-4 -ffreestanding -fno-strict-aliasing -fno-stack-protector -fno-pie \
    -fcf-protection=none -U_FORTIFY_SOURCE \
    $(patsubst -I%,-isystem %,$(shell pkg-config --cflags valgrind 2>/dev/null)) \
    -DVGA_$(VALGRIND_ARCH)=1 -DVGO_$(VALGRIND_OS)=1 -DVGP_$(VALGRIND_ARCH)_$(VALGRIND_OS)=1 \
    -DVGPV_$(VALGRIND_ARCH)_$(VALGRIND_OS)_vanilla=1

# The core's functions that the tool stands in front of, as its sources name them.
TOOL_WRAPPED = $(sort $(shell sed -n 's/^WRAPPER.[^,]*, *\([A-Za-z0-9_]*\),.*/\1/p' $(TOOL_SOURCES)))
TOOL_LDFLAGS = -static -nodefaultlibs -nostartfiles -u _start -Wl,--build-id=none \
    -Wl,-Ttext-segment=$(call valgrind_variable,valt_load_address) \
    $(foreach name,$(TOOL_WRAPPED),-Xlinker --wrap=$(name))

all: $(TOOL)

$(BUILD)/tool-objects/%.o: %.c Makefile
	@mkdir -p $(@D)
	$(CC) $(COMMON_FLAGS) $(CFLAGS) $(TOOL_CFLAGS) -c -o $@ $<

$(BUILD)/tool-objects/tool/simulate/misses.o: TOOL_CFLAGS += -mgeneral-regs-only

# VALGRIND_LIB hides Valgrind's own directory, so everything in there is linked here.
$(TOOL): $(TOOL_OBJECTS)
	@mkdir -p $(@D)
	@for file in $(VALGRIND_TOOL_DIR)/*; do \
	    case $$file in */beachcache-*) ;; *) ln -sf "$$file" $(@D)/ ;; esac; \
	done
	@echo link $@
	@$(CC) $(TOOL_LDFLAGS) -o $@ $^ $(shell pkg-config --libs valgrind)

# The parts that need no Valgrind have unit tests.
$(BUILD)/unit/runner: $(BUILD)/unit/tool/code/debug_info/line_table.o
